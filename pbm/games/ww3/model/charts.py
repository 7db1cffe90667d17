"""3.4 The charts, read from the world into the values that the rules use."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from pbm.engine.figures import read_figure, read_whole
from pbm.engine.world import Cell, Chart, Column, World, one_of
from pbm.wargame.movement import TerrainCosts
from pbm.wargame.odds import ResultsTable, checked_columns

SEASONS = ("winter", "spring", "summer", "fall")

_NEEDED = {
    ("LAND", "build"),
    ("industry", "rebuild"),
    *((kind, "refit") for kind in ("SA", "SSBN", "ASW")),
}
"""The prices that the rules cannot do without."""
_NO_EFFECT = ("-", "\N{EN DASH}", "\N{EM DASH}", "\N{BULLET}")
_RESULT = re.compile(r"(\d{1,2}) ?(D?)", re.IGNORECASE)


@dataclass(frozen=True)
class Result:
    losses: int
    depletes: bool


def result_of(text: str) -> Result:
    if text in _NO_EFFECT:
        return Result(0, depletes=False)
    if not (found := _RESULT.fullmatch(text)):
        raise ValueError("is not a number of losses, with D after it if it depletes")
    return Result(int(found[1]), bool(found[2]))


def _results(chart: Chart) -> ResultsTable:
    """8.6, 15.4: each column is headed by the least differential that reaches it.

    Below zero it is the first, as for a counterattack (15.6.3).
    """
    least = [int(heading) for heading in chart.columns]
    spans = (f"+{a}" if b == a + 1 else f"+{a} to +{b - 1}" for a, b in pairwise(least))
    return ResultsTable(least, checked_columns(chart, [*spans, f"+{least[-1]} or more"], result_of))


def look_up(table: ResultsTable, attack: Fraction, defense: Fraction) -> Column:
    column = table.column(attack - defense)
    if attack < defense:
        return Column(f"{column.label}, but too weak to attack", column.cells)
    return column


@dataclass(frozen=True)
class Price:
    points: int
    turns: int
    is_stand_in: bool


Ratio = tuple[int, int]
"""So many ships at sea to so many in port."""


class Charts:
    def __init__(self, world: World) -> None:
        self.land = _results(world.chart("combat"))
        self.naval = _results(world.chart("naval-combat"))
        ships, terrain, turns = (world.chart(name) for name in ("ships", "terrain", "turns"))
        self.attack, self.defense = (_numbers(ships, column) for column in ("attack", "defense"))
        self.transit = _numbers(world.chart("transit"), "multiple")
        costs, rows = _numbers(terrain, "cost"), terrain.rows
        self.terrain_defense = {r.name: terrain.read(r, "defense", _at_least_one) for r in rows}
        self.terrain_costs = TerrainCosts(costs, {"mountain": costs["mountain"]})
        self.season = {int(r.name): turns.read(r, "season", one_of(*SEASONS)) for r in turns.rows}
        self.multiple = {int(r.name): turns.read(r, "multiple", read_figure) for r in turns.rows}
        self.prices = _prices(world.chart("production"))
        self.ratios = _ratios(world.chart("range"))
        self.confrontation = _confrontation(world.chart("confrontation"))


def _numbers(chart: Chart, column: str) -> dict[str, int]:
    return {row.name: chart.read(row, column, read_whole) for row in chart.rows}


def _at_least_one(text: str) -> Fraction:
    if (value := read_figure(text)) < 1:
        raise ValueError("is less than 1")
    return value


def _whole_from_one(text: str) -> int:
    _at_least_one(text)
    return read_whole(text)


def _prices(chart: Chart) -> dict[tuple[str, str], Price]:
    """By the kind of unit, and by `build`, `rebuild` or `refit`."""
    return {
        (row.name, work): Price(
            chart.read(row, f"{work} points", _whole_from_one),
            chart.read(row, f"{work} turns", _whole_from_one),
            any(row.cells[f"{work} {part}"].source == "stand-in" for part in ("points", "turns")),
        )
        for row in chart.rows
        for work in ("build", "rebuild", "refit")
        if (row.name, work) in _NEEDED or row.cells.keys() & {f"{work} points", f"{work} turns"}
    }


def _ratio(text: str) -> Ratio | None:
    if (word := text.casefold()) in ("any", "none"):
        return (1, 0) if word == "any" else None
    if not (found := re.fullmatch(r"([1-9]\d?)(?: to | ?: ?)([1-9]\d?)", word)):
        raise ValueError("is not `any`, `none`, or a ratio such as 2 to 1")
    return int(found[1]), int(found[2])


def _ratios(chart: Chart) -> dict[str, list[Ratio | None]]:
    """12.1: for each column, the ratio at every distance from 0. None is out of range."""
    ratios: dict[str, list[Ratio | None]] = {column: [(1, 0)] for column in chart.columns}
    for row in chart.rows:
        first, last = map(int, row.name.split(" to "))
        for column in chart.columns:
            ratios[column] += [chart.read(row, column, _ratio)] * (last - first + 1)
    return ratios


def _confrontation(chart: Chart) -> dict[tuple[int, int], Cell]:
    """23.3.1: by the Confrontation Total and the first chit."""
    return {
        (int(total), int(row.name)): chart.cell(row, total, "NE", "E")
        for row in chart.rows
        for total in chart.columns
    }
