"""One counter: its name, its symbol, its strengths or model, and its markers."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pbm.engine.view import UnitView
from pbm.reports.map import insignia
from pbm.reports.map.sheet import INK, fitted, safe

SIZE = 64


class Paint(NamedTuple):
    face: str
    lettering: str
    line: str
    """For the side's arrows."""


# After Okabe and Ito's palette. Neighbours in the list also differ in lightness and in the colour
# of their lettering, so that sides can be told apart in grey.
_PAINTS = (
    Paint("#f59a3c", "#000", "#f08a1c"),
    Paint("#0a4f8f", "#fff", "#0a4f8f"),
    Paint("#f0e442", "#000", "#f0e442"),
    Paint("#00664b", "#fff", "#00664b"),
    Paint("#e3a9c9", "#000", "#e3a9c9"),
    Paint("#333", "#fff", "#333"),
)
_NO_SIDE = Paint("#fff", "#000", "#999")
"""For a unit that is on none of the world's sides, such as a neutral's."""
_SKY = "#c9f1ff"


class Cut(NamedTuple):
    """A shape of counter. In a stack they lose height, so that the lettering can keep its size."""

    height: int
    name: tuple[float, float]
    """Baseline and font size."""
    symbol: tuple[float, float, float]
    """Centre and scale."""
    caption: tuple[float, float, float, float]
    """Centre, baseline, font size and room."""


SQUARE = Cut(SIZE, (-18.5, 13.5), (0, -2.5, 1), (0, 26.5, 18, 58))
SHORT = Cut(46, (-10.5, 13), (0, -1, 0.62), (0, 19.5, 15, 58))
SLIM = Cut(31, (-3, 12.5), (-20, 6.5, 0.52), (10.5, 11.5, 13, 38))


def paint(side: str, sides: Sequence[str]) -> Paint:
    return _PAINTS[sides.index(side) % len(_PAINTS)] if side in sides else _NO_SIDE


def in_paint_order(sides: Sequence[str], units: Iterable[UnitView]) -> list[str]:
    """The sides, in the order that gives the red force orange and the blue force blue."""
    order = list(sides)
    forces = {str(unit.force): unit.side for unit in units if unit.side in sides}
    for force, seat in (("red", 0), ("blue", 1)):
        if force in forces and seat < len(order):
            old = order.index(forces[force])
            order[old], order[seat] = order[seat], order[old]
    return order


def face(unit: UnitView, sides: Sequence[str]) -> str:
    """One counter, SIZE square, about the origin. It needs `symbols.DEFINITIONS` in the page."""
    drawn = draw(unit, in_paint_order(sides, [unit]))
    return f'<g font-weight="bold" text-anchor="middle">{drawn}</g>'


def draw(unit: UnitView, sides: Sequence[str], cut: Cut = SQUARE, x: int = 0, y: int = 0) -> str:
    colours = paint(unit.side, sides)
    tip = ", ".join((f"{unit.id} {unit.kind}", *unit.notes))
    if unit.model and unit.strengths:
        tip += f", {unit.strengths}"
    figures = str(unit.count) if unit.count else unit.model or unit.strengths
    picture, caption = cut.symbol, fitted(figures, *cut.caption)
    if unit.symbol == "back":
        picture, caption = (0, round(cut.height * 0.18), round(cut.height / 52, 2)), ""
    place = f' transform="translate({x} {y})"' if x or y else ""
    if unit.picture:
        return f"<g{place}><title>{safe(tip)}</title>{_pictured(unit, colours)}</g>"
    return (
        f'<g fill="{colours.lettering}"{place}><title>{safe(tip)}</title>'
        + card(colours, cut, is_aloft=unit.is_aloft)
        + (stripe(cut) if unit.is_reduced else "")
        + (hidden_mark(colours, cut) if unit.is_concealed else "")
        + fitted(unit.label or unit.id, 0, *cut.name, SIZE - (12 if unit.is_aloft else 6))
        + insignia.use(unit.symbol, *picture, colours.lettering)
        + caption
        + _markers(unit, cut)
        + "</g>"
    )


def _pictured(unit: UnitView, colours: Paint) -> str:
    """The owner's counter, under a strip with the name that letters know it by."""
    return (
        card(colours, SQUARE, is_aloft=unit.is_aloft)
        + f'<use href="#{unit.picture}" transform="translate(0 5.5)scale(49)"/>'
        + f'<g fill="{colours.lettering}">{fitted(unit.id, 0, -21, 11.5, SIZE - 6)}</g>'
        + _markers(unit, SQUARE)
    )


def card(colours: Paint, cut: Cut, *, is_aloft: bool = False) -> str:
    """The blank counter. One that is in the air is rounded, and edged with sky."""
    box = f'x="-31" y="{1 - cut.height / 2:g}" width="62" height="{cut.height - 2}"'
    if not is_aloft:
        return f'<rect {box} rx="3" fill="{colours.face}" stroke="{INK}"/>'
    box += f' rx="{cut.height // 4 + 2}"'
    return (
        f'<g><rect {box} fill="none" stroke="{INK}" stroke-width="6"/></g>'
        f'<rect {box} fill="{colours.face}" stroke="{_SKY}" stroke-width="3.5"/>'
    )


def stripe(cut: Cut) -> str:
    """The band behind the symbol of a reduced counter."""
    _, y, scale = cut.symbol
    height, width = (16, 21) if cut == SLIM else (16 * scale + 2, 61)
    return f'<path d="M-30.5 {y - height / 2:.1f}h{width}v{height:.1f}h-{width}z" fill="#fff"/>'


def hidden_mark(colours: Paint, cut: Cut) -> str:
    """Hatching beside the symbol, on a counter that the enemy sees from the back."""
    _, y, scale = cut.symbol
    reach = 10 * scale
    columns = (-29, -24, 19, 24) if cut == SQUARE else (-29, -24, -19, 14, 19, 24)
    if cut == SLIM:
        return (
            '<path d="M-29-12.5h58v25h-58z" fill="none" stroke-dasharray="1 4"'
            f' stroke="{colours.lettering}" stroke-width="1.5"/>'
        )
    lines = "".join(f"M{x} {y + reach:.1f}l5 {-2 * reach:.1f}" for x in columns)
    return f'<path d="{lines}" stroke="{colours.lettering}" stroke-width="1.8"/>'


def marker(letters: str, x: float, y: float) -> str:
    return (
        f'<g fill="#000" transform="translate({x:g} {y:g})">'
        '<path d="M-8.5-8h17v16h-17z" fill="#ffef5a" stroke="#000"/>'
        f"{fitted(letters, 0, 4.7, 13, 15)}</g>"
    )


def _markers(unit: UnitView, cut: Cut) -> str:
    """To the right of the symbol, and then to its left. Any more share the second place."""
    letters = [found.letters for found in unit.markers]
    if cut == SLIM:
        return marker("".join(letters), -23, 7) if letters else ""
    shown = (letters[:1], letters[1:])
    return "".join(
        marker("".join(some), x, cut.symbol[1])
        for some, x in zip(shown, (23.5, -23.5), strict=True)
        if some
    )
