"""What the key explains: each thing that the picture shows, and nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pbm.engine.view import Symbol, UnitView
from pbm.reports.map import (
    areas,
    arrows,
    battles,
    counters,
    ground,
    insignia,
    lines,
    places,
    symbols,
)
from pbm.reports.map.counters import SHORT, Paint
from pbm.reports.map.scene import Scene
from pbm.reports.map.sheet import INK, Sheet, Style, safe

Entry = tuple[str, str]
"""A label, and a sample about the origin."""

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
    for unit in units:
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
        yield "hidden from the enemy", _small(card + counters.veil(_PLAIN, SHORT))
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
