"""The charts, read from the world into the values that the rules use."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, starmap

from pbm.engine.figures import read_figure, read_whole
from pbm.engine.world import Cell, Chart, Column, Row, World, one_of
from pbm.errors import PbmError
from pbm.games.moscow.model.counters import read_counter
from pbm.wargame.odds import ResultsTable, read_columns

KINDS = {"C": "clouds", "R": "rain", "S": "snow", "F": "freeze"}
AREAS = "1234567890"

_ENTRY = re.compile(r"([CRSF])(\d(?:-\d)?(?:,\d(?:-\d)?)*)")

Forecast = dict[str, list[str]]
"""The kinds of weather in each area that is not clear."""

RESULTS = ("Ae", "A3", "A2", "A1", "Ex", "D1", "D2", "D3", "De")
NUCLEAR_RESULTS = ("none", "half", "e")
"""12.4. The second is printed 1/2e, which a spreadsheet would take for a number."""

POINT = 12
"""Movement is counted in twelfths of a point, so that halves and thirds are exact and quick."""


@dataclass(frozen=True)
class WeatherCharts:
    additions: dict[int, tuple[int, int]]
    """By turn: what is added to the first die, and to the second."""
    cells: dict[tuple[int, int], tuple[Forecast, Cell]]
    """By the two modified rolls."""
    stand_in_turns: frozenset[int]


def read_weather(world: World) -> WeatherCharts:
    table, chart = world.chart("weather-table"), world.chart("weather")
    additions = {
        int(row.name): (table.read(row, "first", read_whole), table.read(row, "second", read_whole))
        for row in table.rows
    }
    cells = {
        (first, int(column)): (chart.read(row, column, _forecast), row.cells[column])
        for row in chart.rows
        for first in _rolls(row)
        for column in chart.columns
    }
    _check_reach(table, additions, max(cells))
    ours = (row for row in table.rows if any(c.source == "stand-in" for c in row.cells.values()))
    return WeatherCharts(additions, cells, frozenset(int(row.name) for row in ours))


def _rolls(row: Row) -> range:
    first, _, last = row.name.partition(" to ")
    return range(int(first), int(last or first) + 1)


def _check_reach(
    table: Chart, additions: dict[int, tuple[int, int]], most: tuple[int, int]
) -> None:
    for turn, added in additions.items():
        for column, addition, highest in zip(table.columns, added, most, strict=True):
            if addition + 6 > highest:
                raise PbmError(
                    f"{table.name}.csv, row {turn}, column {column}: {addition} would take a die "
                    f"beyond {highest}, where the Weather Chart ends"
                )


def _forecast(text: str) -> Forecast:
    forecast: Forecast = {}
    entries = [] if text.casefold() == "clear" else re.split("[;/]", "".join(text.upper().split()))
    for entry in entries:
        if not (found := _ENTRY.fullmatch(entry)):
            raise ValueError("is not `clear`, or a list such as C9,0; F1-7")
        for run in found[2].split(","):
            if not (areas := AREAS[AREAS.index(run[0]) : AREAS.index(run[-1]) + 1]):
                raise ValueError(f"has the areas {run} backward")
            for area in areas:
                forecast[area] = sorted({*forecast.get(area, ()), KINDS[found[1]]})
    if any(kinds[1:] and kinds != ["clouds", "freeze"] for kinds in forecast.values()):
        raise ValueError("gives an area two kinds of weather; only clouds and freeze go together")
    return forecast


@dataclass(frozen=True)
class Terrain:
    mechanized: int
    infantry: int
    defense: Fraction
    attack: Fraction
    nuclear: int
    """The columns by which a nuclear attack is shifted to the left."""
    stand_in: bool
    """Its effect on combat is not the publisher's."""


@dataclass(frozen=True)
class Levels:
    """20.4: at one check, the level that wins and the level that sues for peace."""

    wins: int
    sues: int
    stand_in: bool


def _results(chart: Chart) -> ResultsTable:
    """11.53"""
    least = [Fraction(heading.replace(" to ", "/")) for heading in chart.columns]
    labels = [*starmap(_label, pairwise(least)), f"{least[-1]}-1+"]
    columns = read_columns(chart, labels, lambda row, heading: chart.cell(row, heading, *RESULTS))
    hopeless = (Cell(value="Ae", source="printed"),) * len(chart.rows)
    return ResultsTable(least, columns, below=Column(f"less than {labels[0]}", hopeless))


def _label(odds: Fraction, higher: Fraction) -> str:
    if odds < 1:
        return f"1-{odds.denominator}"
    return ", ".join(f"{n}-1" for n in range(int(odds), int(higher)))


class Charts:
    def __init__(self, world: World) -> None:
        self.results = _results(world.chart("combat"))
        terrain, counters = world.chart("terrain"), world.chart("counters")
        self.terrain = {row.name: _terrain(terrain, row) for row in terrain.rows}
        self.counters = {row.name: read_counter(counters, row) for row in counters.rows}
        reaction, radius = world.chart("reaction"), world.chart("radius")
        self.rating = {int(r.name): reaction.read(r, "rating", read_whole) for r in reaction.rows}
        self.radius = {r.name: radius.read(r, "radius", read_whole) for r in radius.rows}
        self.nuclear = _nuclear(world.chart("nuclear")) if world.has_chart("nuclear") else {}
        self.policy = _policy(world) if world.has_chart("policy") else {}
        """16.22: the countries and regions open to each nation that is not free to go anywhere."""
        self.weather = read_weather(world) if world.has_chart("weather") else None
        self.levels = _levels(world.chart("victory")) if world.has_chart("victory") else {}


def _nuclear(chart: Chart) -> dict[int, list[Cell]]:
    """By Nuclear Points, the cells for die 1 to 6."""
    return {int(c): [chart.cell(r, c, *NUCLEAR_RESULTS) for r in chart.rows] for c in chart.columns}


def _levels(chart: Chart) -> dict[int, dict[str, Levels]]:
    """By turn and alliance."""

    def pair(row: Row, alliance: str) -> Levels:
        columns = f"{alliance} victory", f"{alliance} sue"
        wins, sues = (chart.read(row, column, read_whole) for column in columns)
        return Levels(wins, sues, any(row.cells[c].source == "stand-in" for c in columns))

    return {int(row.name): {a: pair(row, a) for a in ("US", "Chinese")} for row in chart.rows}


def _policy(world: World) -> dict[str, tuple[str, ...]]:
    chart, nations = world.chart("policy"), world.scenario["nations"].values()
    countries = [country for nation in nations for country in nation.get("countries", ())]
    place = one_of("any", "none", *world.scenario.get("regions", ()), *countries)

    def places(text: str) -> tuple[str, ...]:
        return tuple(place(name.strip()) for name in text.replace(",", ";").split(";"))

    allowed = {row.name: chart.read(row, "may enter", places) for row in chart.rows}
    return {nation: names for nation, names in allowed.items() if "any" not in names}


def _terrain(chart: Chart, row: Row) -> Terrain:
    effects = [row.cells[column] for column in ("defense", "attack") if column in row.cells]
    return Terrain(
        mechanized=chart.read(row, "mechanized", _cost),
        infantry=chart.read(row, "infantry", _cost),
        defense=chart.read(row, "defense", _factor),
        attack=chart.read(row, "attack", _factor),
        nuclear=chart.read(row, "nuclear", lambda text: read_whole(text or "0")),
        stand_in=any(cell.source == "stand-in" for cell in effects),
    )


def _cost(text: str) -> int:
    twelfths = read_figure(text) * POINT
    # A spreadsheet saves a third as 0.333333.
    if abs(twelfths - round(twelfths)) > Fraction(1, 20):
        raise ValueError("is not a cost in whole points, halves, thirds or quarters")
    return round(twelfths)


def _factor(text: str) -> Fraction:
    factor = read_figure(text or "1")
    if not factor:
        raise ValueError("would wipe out a strength; write 1 for no effect")
    return factor
