"""The panel under the map: its title, its key, its crowded hexes and its credits."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pbm.engine.view import Symbol, UnitView
from pbm.reports.map import (
    areas,
    arrows,
    battles,
    counters,
    ground,
    insignia,
    lines,
    locator,
    places,
    symbols,
)
from pbm.reports.map.counters import SHORT, Paint
from pbm.reports.map.sheet import INK, Sheet, Style, safe, text_width
from pbm.reports.map.stacks import Scene

Entry = tuple[str, str]
"""A label, and a sample about the origin."""

_EDGE = 20
_COLUMN, _ROW = 222, 42
"""An entry takes as many columns as its label needs."""
_LABEL, _SAMPLE = 19, 68
_LONGEST_LINE = 2400
_LETTER_WIDTH = 0.52
"""Of the font size, allowing for a wide fallback font."""


def draw(scene: Scene, parts: Sequence[Sheet], top: int) -> tuple[str, int]:
    """The panel under the pictures of these parts, and the height of the page with it."""
    sheet, width = scene.sheet, max(part.width for part in parts)
    panel = _Panel(top, width - _EDGE)
    if sheet.is_cropped:
        corner, framed = (width - _EDGE, top + 12), [part.at for part in parts]
        inset, height = locator.draw(sheet, scene.units, scene.sides, corner, framed)
        panel.set_aside(inset, locator.ROOM + _EDGE, height + 16)
    panel.prose(sheet.map.title, 28, ' font-weight="bold"')
    panel.prose(scene.caption, 19)
    panel.y += 6
    for group in (
        of_action(scene),
        of_units(scene),
        () if scene.art.has_board else of_ground(sheet),
    ):
        panel.key(dict.fromkeys(group))
    panel.crowds(scene)
    panel.y += 8
    panel.prose(sheet.map.note, 16)
    panel.prose(sheet.map.credits, 12, ' fill="#555"')
    bottom = max(panel.y, panel.inset_ends) + _EDGE
    paper = f'<path d="M0 {top}H{width}V{bottom}H0z" fill="#fff"/>'
    drawn = f'<g text-anchor="start" font-size="{_LABEL}">{paper}{"".join(panel.parts)}</g>'
    return drawn, bottom


class _Panel:
    """Fills the page downward. `y` is the bottom of what it holds."""

    def __init__(self, top: int, right: int) -> None:
        self.y, self.inset_ends = top, top
        self.parts: list[str] = []
        self._full, self._beside = right, right

    def set_aside(self, inset: str, width: int, height: int) -> None:
        self.parts.append(inset)
        self._beside, self.inset_ends = self._full - width, self.y + height

    @property
    def _right(self) -> int:
        return min(self._beside if self.y < self.inset_ends else self._full, _LONGEST_LINE)

    def prose(self, text: str, size: int, style: str = "") -> None:
        for line in textwrap.wrap(text, int((self._right - _EDGE) / (size * _LETTER_WIDTH))):
            self.y += round(size * 1.35)
            self.parts.append(
                f'<text x="{_EDGE}" y="{self.y}" font-size="{size}"{style}>{safe(line)}</text>'
            )

    def key(self, found: Iterable[Entry]) -> None:
        pieces = [
            (
                f'<g transform="translate(30 0)">{sample}</g>'
                f'<text x="{_SAMPLE}" y="7">{safe(label)}</text>',
                _COLUMN * math.ceil((_SAMPLE + text_width(label, _LABEL) * 0.93 + 8) / _COLUMN),
            )
            for label, sample in found
        ]
        self._flow(pieces, _ROW)

    def crowds(self, scene: Scene) -> None:
        """A stack too large to read in its hex is laid out in full."""
        pieces, step = [], counters.SIZE + 2
        most = (min(self._beside, _LONGEST_LINE) - 110) // step
        for number, stack in scene.stacks.items():
            units = stack.units if stack.is_crowded else []
            for start in range(0, len(units), most):
                some = units[start : start + most]
                faces = "".join(
                    counters.draw(unit, scene.sides, x=90 + index * step)
                    for index, unit in enumerate(some)
                )
                label = f'<text x="26" y="7">{safe(number)}</text>'
                row = f'<g class="crowd" font-weight="bold" text-anchor="middle">{label}{faces}</g>'
                pieces.append((row, 84 + len(some) * step))
        self._flow(pieces, step + 6)

    def _flow(self, pieces: list[tuple[str, int]], height: int) -> None:
        """Under a rule, in rows."""
        if not pieces:
            return
        self.y += 7
        self.parts.append(f'<path d="M{_EDGE} {self.y}H{self._right}" stroke="#ccc"/>')
        self.y += 5
        x = _EDGE
        for piece, width in pieces:
            if x > _EDGE and x + width > self._right + _EDGE:
                x, self.y = _EDGE, self.y + height
            self.parts.append(f'<g transform="translate({x} {self.y + height // 2})">{piece}</g>')
            x += width
        self.y += height


_PLAIN = Paint("#b9b9b2", "#000", "#666")
_ACTIONS = {
    "move": "move",
    "retreat": "retreat",
    "flight": "by air",
    "voyage": "by sea",
    "attack": "attack",
    "elimination": "units eliminated",
    "loss": "units weakened",
}


def of_action(scene: Scene) -> Iterator[Entry]:
    for kind, label in _ACTIONS.items():
        found = [trace for trace in scene.traces if trace.kind == kind]
        if kind in battles.LOSSES:
            if found:
                yield label, battles.tally(kind, _PLAIN, 1)
            continue
        drawn = [trace for trace in found if len(set(trace.hexes)) > 1]
        for side in sorted({trace.side for trace in drawn}):
            whose = label if kind == "attack" else f"{scene.called(side)}: {label}"
            yield whose, arrows.sample(kind, arrows.colour_of(kind, side, scene.sides))
        if found and kind == "attack":
            for side in sorted({side for side, _ in arrows.advances(scene.traces)}):
                yield "attack and advance", arrows.advance_sample(side, scene.sides)
            yield "hex attacked", battles.ring(0, 0, 0.25)


def of_units(scene: Scene) -> Iterator[Entry]:
    units = [unit for stack in scene.stacks.values() for unit in stack.units]
    present = {unit.side for unit in units} | {trace.side for trace in scene.traces}
    for side in (*scene.sides, *sorted(present.difference(scene.sides))):
        yield scene.called(side), _small(counters.card(counters.paint(side, scene.sides), SHORT))
    kinds: defaultdict[Symbol, set[str]] = defaultdict(set)
    for unit in (unit for unit in units if not unit.picture):
        kinds[unit.symbol].add(unit.kind)
    for symbol in insignia.PICTURES:
        if symbol in kinds:
            yield ", ".join(sorted(kinds[symbol])), insignia.use(symbol, 0, 0, 1.15, INK)
    yield from _of_states(units)


def _of_states(units: Sequence[UnitView]) -> Iterator[Entry]:
    card = counters.card(_PLAIN, SHORT)
    if any(unit.count for unit in units):
        sample = '<text y="7" text-anchor="middle" font-weight="bold">3</text>'
        yield "how many", _small(card) + sample
    if untried := sorted(unit.strengths for unit in units if "untried" in unit.notes):
        sample = f'<text y="7" text-anchor="middle" font-weight="bold">{safe(untried[-1])}</text>'
        yield "untried: only its movement is known", sample
    if any(unit.is_aloft for unit in units):
        yield "in the air", _small(counters.card(_PLAIN, SHORT, is_aloft=True))
    if any(unit.is_reduced for unit in units):
        yield "reduced", _small(card + counters.stripe(SHORT))
    if any(unit.is_concealed for unit in units):
        yield "hidden from the enemy", _small(card + counters.hidden_mark(_PLAIN, SHORT))
    for letters, meaning in sorted({marker for unit in units for marker in unit.markers}):
        sample = counters.marker(letters, 0, 0)
        yield (
            meaning,
            f'<g transform="scale(1.4)" text-anchor="middle" font-weight="bold">{sample}</g>',
        )


def of_ground(sheet: Sheet) -> Iterator[Entry]:
    shown = [sheet.map.hexes[number] for number in sheet.at]
    for label, style in _used(sheet, "terrain", {place.terrain for place in shown}):
        marks = f'<g transform="scale(.42)">{symbols.pattern(style, 0, -2)}</g>'
        yield label, _swatch(ground.colour(style)) + marks
    for label, style in _used(sheet, "features", set(areas.covered(sheet))):
        if "symbol" in style:
            yield label, f'<g transform="scale(1.2)">{symbols.badge(style, 0, 0)}</g>'
        elif "tint" in style:
            yield label, _swatch("#f1ecd0") + areas.tint("M-29-17h58v34h-58z", style)
        elif "outline" in style:
            yield label, lines.stroke("M-26 0h52", areas.pen(style))
    hexsides = {feature for _, _, found in sheet.hexsides for feature in found}
    for label, style in _used(sheet, "hexsides", hexsides):
        yield label, lines.stroke("M-26 0h52", style)
    if len({place.country for place in shown} - {""}) > 1:
        yield "border", lines.stroke("M-22 0h44", lines.border(sheet))
    if any(map(sheet.is_faded, sheet.at)):
        yield "out of play", _swatch("#f0efe5")
    if letters := sorted(place.name for place in shown if places.is_letter(place.name)):
        yield "lettered hex", places.letter(letters[0], 0, 0)


def _used(sheet: Sheet, table: str, names: set[str]) -> Iterator[tuple[str, Style]]:
    for name, style in sheet.styles(table).items():
        if name in names:
            yield style.get("label", name.replace("-", " ")), style


def _small(counter: str) -> str:
    return f'<g transform="scale(.75)">{counter}</g>'


def _swatch(colour: str) -> str:
    return f'<rect x="-29" y="-17" width="58" height="34" fill="{colour}" stroke="#777"/>'
