"""17.22 and 17.33 The Weather Table and the Weather Chart."""

import re
from dataclasses import dataclass

from pbm.engine.figures import read_whole
from pbm.engine.world import Cell, Chart, Row, World
from pbm.errors import PbmError

KINDS = {"C": "clouds", "R": "rain", "S": "snow", "F": "freeze"}
AREAS = "1234567890"

_ENTRY = re.compile(r"([CRSF])(\d(?:-\d)?(?:,\d(?:-\d)?)*)")

Forecast = dict[str, list[str]]
"""The kinds of weather in each area that is not clear."""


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
