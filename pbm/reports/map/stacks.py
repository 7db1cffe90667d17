"""A scene, and the units of each hex in it, laid side by side so that none hides another."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from pbm.engine.view import Trace, UnitView
from pbm.reports.map import counters
from pbm.reports.map.art import NO_ART, Art
from pbm.reports.map.counters import SHORT, SIZE, SLIM, SQUARE, Cut
from pbm.reports.map.sheet import Sheet

_LEGIBLE = 6
_ACROSS, _DOWN = 128, 93
_LONE = 1.2


@dataclass
class Stack:
    units: list[UnitView] = field(default_factory=list)
    tallies: list[str] = field(default_factory=list)
    """Drawings of the losses here. Each takes a counter's place, and so covers nothing."""

    @property
    def size(self) -> int:
        return len(self.units) + len(self.tallies)

    @property
    def is_crowded(self) -> bool:
        """It shrinks to fit its hex, and is shown again beside the key."""
        return self.size > _LEGIBLE and bool(self.units)

    @property
    def extent(self) -> tuple[float, float]:
        """Half its width and half its height."""
        if not self.units and self.size <= 1:
            return 24 * self.size, 12 * self.size
        cut, columns, scale = self.layout
        return columns * SIZE * scale / 2, math.ceil(self.size / columns) * cut.height * scale / 2

    @property
    def layout(self) -> tuple[Cut, int, float]:
        """An owner's pictures stay square, and shrink instead."""
        if self.size <= 2 or not any(unit.picture for unit in self.units):
            return _layout(self.size)
        columns = math.ceil(math.sqrt(self.size))
        return (
            SQUARE,
            columns,
            min(_ACROSS / columns, _DOWN / math.ceil(self.size / columns)) / SIZE,
        )


Stacks = Mapping[str, Stack]


def gather(sheet: Sheet, units: Sequence[UnitView], tallies: Iterable[tuple[str, str]]) -> Stacks:
    """By hex. Whatever is in the air comes first, and each side keeps together."""
    stacks: defaultdict[str, Stack] = defaultdict(Stack)
    for unit in sorted(units, key=lambda unit: (not unit.is_aloft, unit.side)):
        if unit.hex is not None:
            stacks[unit.hex].units.append(unit)
    for number, tally in tallies:
        stacks[number].tallies.append(tally)
    return {number: stacks[number] for number in sorted(stacks) if number in sheet.at}


def _layout(count: int) -> tuple[Cut, int, float]:
    """The shape of the counters, how many go in a row, and their scale."""
    if count <= 2:
        return SQUARE, count, _LONE if count == 1 else 1
    if count <= 4:
        return SHORT, 2, 1

    def scale(columns: int) -> float:
        return min(1, _ACROSS / columns / SIZE, _DOWN / math.ceil(count / columns) / SLIM.height)

    columns = max(range(2, count), key=scale)
    return SLIM, columns, scale(columns)


def draw(sheet: Sheet, stacks: Stacks, sides: Sequence[str]) -> str:
    drawn = "\n".join(_stack(stack, sides, *sheet.at[n]) for n, stack in stacks.items())
    return f'<g font-weight="bold">{drawn}</g>'


def _stack(stack: Stack, sides: Sequence[str], x: int, y: int) -> str:
    cut, columns, scale = stack.layout
    rows = [columns] * (stack.size // columns)
    if odd := stack.size % columns:
        # The short row goes on top if that keeps those in the air apart from the rest.
        aloft = sum(unit.is_aloft for unit in stack.units)
        rows.insert(0 if aloft % columns == odd else len(rows), odd)
    spots = [
        ((2 * across + 1 - count) * SIZE // 2, (2 * down + 1 - len(rows)) * cut.height // 2)
        for down, count in enumerate(rows)
        for across in range(count)
    ]
    parts = [counters.draw(u, sides, cut, *at) for u, at in zip(stack.units, spots, strict=False)]
    for tally, (across, down) in zip(stack.tallies, spots[len(stack.units) :], strict=True):
        parts.append(f'<g transform="translate({across} {down})">{tally}</g>')
    size = f"scale({scale:.2f})" if scale != 1 else ""
    return f'<g transform="translate({x} {y}){size}">{"".join(parts)}</g>'


@dataclass(frozen=True)
class Scene:
    sheet: Sheet
    sides: Sequence[str]
    names: Mapping[str, str]
    units: Sequence[UnitView]
    """Also those outside the picture."""
    stacks: Stacks
    traces: Sequence[Trace]
    """Those that touch the picture."""
    caption: str
    art: Art = NO_ART

    def called(self, side: str) -> str:
        return self.names.get(side, side.capitalize())
