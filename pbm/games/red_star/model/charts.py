"""The charts, read from the world into the values that the rules use."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from pbm.engine.figures import read_figure, read_whole
from pbm.engine.world import Cell, Chart, Column, Row, World
from pbm.games.red_star.model.counters import above_zero, read_counter
from pbm.wargame import odds

NO_EFFECT, CRIPPLED = "none", "X"
RESULTS = (NO_EFFECT, "D0", "D1", "D2", "D3", "D4", CRIPPLED)
ODDS = ("1-2", *(f"{n}-1" for n in range(1, 13)))
TOO_WEAK = "less than 1-2"

POINT = 2
"""Movement is counted in half points."""


@dataclass(frozen=True)
class Terrain:
    """Each pair is for other units, then for infantry, so `is_infantry` picks from it."""

    cost: tuple[int, int]
    defense: tuple[int, int]


@dataclass(frozen=True)
class AirDefense:
    radius: int
    die: int
    """This roll or less brings a helicopter down."""


def ratio(label: str) -> Fraction:
    return Fraction(label.replace("-", "/"))


class Charts:
    def __init__(self, world: World, two_point: Collection[str]) -> None:
        combat, terrain = world.chart("combat"), world.chart("terrain")
        columns = odds.read_columns(combat, ODDS, partial(_result, combat))
        idle = Column(TOO_WEAK, (Cell(value=NO_EFFECT, source="stand-in"),) * len(combat.rows))
        self.results = odds.ResultsTable([*map(ratio, ODDS)], columns, below=idle)
        self.columns = {column.label: column for column in (*columns, idle)}
        self.terrain = {row.name: _terrain(terrain, row) for row in terrain.rows}
        counters, flak = world.chart("counters"), world.chart("air-defense")
        self.counters = {row.name: read_counter(counters, row, two_point) for row in counters.rows}
        self.air_defense = {
            row.name: AirDefense(*(flak.read(row, c, read_whole) for c in ("radius", "die")))
            for row in flak.rows
        }
        blast, nuclear = world.chart("blast"), world.chart("nuclear")
        self.blast = {
            row.name: {c: blast.read(row, c, read_whole) for c in blast.columns if c in row.cells}
            for row in blast.rows
        }
        """By weapon and readiness: the greatest distance in each column of results."""
        self.nuclear = {
            c: [nuclear.cell(row, c, "E", "o") for row in nuclear.rows] for c in nuclear.columns
        }

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        """Combat, Procedure: rounded down."""
        return self.results.column(odds.ratio(attack, defense))


def _result(chart: Chart, row: Row, heading: str) -> Cell:
    if (cell := row.cells.get(heading)) and cell.value in ("\N{BULLET}", "-", "."):
        return cell.model_copy(update={"value": NO_EFFECT})  # as the box prints it
    return chart.cell(row, heading, *RESULTS)


def _terrain(chart: Chart, row: Row) -> Terrain:
    def cost(column: str) -> int:
        return 0 if row.name == "entrenched" else chart.read(row, column, _halves)

    def defense(column: str) -> int:
        return chart.read(row, f"{column} defense", lambda text: above_zero(text or "1"))

    return Terrain((cost("others"), cost("infantry")), (defense("others"), defense("infantry")))


def _halves(text: str) -> int:
    halves = read_figure(text) * POINT
    if halves.denominator != 1 or not halves:
        raise ValueError("is not a cost in whole or half points")
    return int(halves)
