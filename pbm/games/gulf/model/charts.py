"""The charts, read into the values that the rules use: cards, odds, terrain and the rest."""

import re
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from pbm.engine.figures import read_whole
from pbm.engine.world import Cell, Chart, Row, World, one_of
from pbm.games.gulf.model.counters import MOBILITIES, read_aircraft, read_counter, read_kind, words
from pbm.games.gulf.model.scenario import NATO, PACT, Scenario
from pbm.wargame.odds import ResultsTable, checked_columns

ALERT, MOBILIZE, BLANK = 9, 11, 12
CARD_NEEDS = ("", "crisis", "alert", "conflict", "kurdistan", "SY", "JO", "IL")
CARD_EFFECTS = ("", "alert", "invade", "mobilize", "kurdistan", "SY", "JO", "IL")
_TOWARD = {"US": 1, "SOVIET": -1}


@dataclass(frozen=True)
class Influence:
    """Boxes toward the US end of the track."""

    boxes: int
    instead: int = 0
    if_irg: str = ""
    """`instead` is used if the Islamic Republic is committed to this side."""

    def given(self, irg: str | None) -> int:
        return self.instead if irg == self.if_irg else self.boxes


@dataclass(frozen=True)
class Card:
    title: str
    needs: str
    does: str
    influence: dict[str, Influence]
    stand_in: bool


def read_boxes(text: str) -> int:
    if not (found := re.fullmatch(r"0|(\d) ?(US|SOVIET)", text.strip().upper())):
        raise ValueError("is not 0, or boxes and a direction, such as 2 US or 1 Soviet")
    return int(found[1]) * _TOWARD[found[2]] if found[1] else 0


def _influence(text: str) -> Influence:
    usual, _, other = text.replace(",", ";").partition(";")
    if not other:
        return Influence(read_boxes(usual))
    instead, _, side = other.upper().partition(" IF IRG ")
    if side not in _TOWARD:
        raise ValueError("is not like: 2 US; 1 Soviet if IRG US")
    return Influence(read_boxes(usual), read_boxes(instead), NATO if side == "US" else PACT)


def read_card(chart: Chart, row: Row, markers: tuple[str, ...]) -> Card:
    return Card(
        title=chart.read(row, "title", str),
        needs=chart.read(row, "needs", one_of(*CARD_NEEDS)),
        does=chart.read(row, "does", one_of(*CARD_EFFECTS)),
        influence={m: chart.read(row, m, _influence) for m in markers if m in row.cells},
        stand_in=any(cell.source == "stand-in" for cell in row.cells.values()),
    )


LOWEST_ODDS, HIGHEST_ODDS = -4, 10
"""The levels of 1:5 and 10:1. 1:1 is level 0, and 1.5:1 is level 1."""
_BEYOND_ANY_SHIFT = 99


def odds_level(attack: Fraction, defense: Fraction) -> int:
    """Rounded in the defender's favour."""
    if not attack or not defense:
        return _BEYOND_ANY_SHIFT if attack else -_BEYOND_ANY_SHIFT
    ratio = attack / defense
    if ratio < 1:
        return 1 - ceil(1 / ratio)
    return floor(ratio) if ratio >= 2 else int(ratio >= Fraction(3, 2))


def odds_label(level: int) -> str:
    if abs(level) == _BEYOND_ANY_SHIFT:
        return "hopeless" if level < 0 else "overwhelming"
    return f"1:{1 - level}" if level <= 0 else "1.5:1" if level == 1 else f"{level}:1"


def proficiency_shift(difference: Fraction) -> int:
    """One level for any difference, and one more for each full two, up to four."""
    levels = min(int(abs(difference) // 2) + 1, 4) if difference else 0
    return levels if difference > 0 else -levels


@dataclass(frozen=True)
class Effect:
    """What a result does to one side."""

    disruptions: int = 0
    eliminates: bool = False
    retreats: bool = False


@dataclass(frozen=True)
class Result:
    attacker: Effect
    defender: Effect
    is_exchange: bool = False


def _effect(text: str) -> Effect:
    if text in ("NIL", "-", "\N{EM DASH}", "\N{EN DASH}", "E"):
        return Effect(eliminates=text == "E")
    if not text or not (found := re.fullmatch(r"(?:([1-4]?)(D))?(R?)", text)):
        raise ValueError("is not EX, or a pair such as nil/R, D/3DR or E/nil")
    return Effect(int(found[1] or 1) if found[2] else 0, retreats=bool(found[3]))


def result_of(text: str) -> Result:
    if (text := "".join(text.upper().split())) == "EX":
        return Result(Effect(1), Effect(eliminates=True), is_exchange=True)
    ours, _, theirs = text.partition("/")
    if (result := Result(_effect(ours), _effect(theirs))).attacker.retreats:
        raise ValueError("has the attacker retreat, which only the defender does")
    return result


def _read_results(chart: Chart) -> ResultsTable:
    """By level, which is shifted before it is capped."""
    levels = range(LOWEST_ODDS, HIGHEST_ODDS + 1)
    return ResultsTable(levels, checked_columns(chart, map(odds_label, levels), result_of))


AIR_RESULTS = ("nil", "H", "A", "SH", "SX")
ASSAULT_RESULTS = ("nil", "AD", "A2D")
NUCLEAR_WEAPONS = ("artillery", "air", "missile")


@dataclass(frozen=True)
class Terrain:
    costs: dict[str, int]
    """By column. One that is left out cannot enter."""
    stacking: int
    arctic_stacking: int
    shift: int
    halves: frozenset[str]
    """The classes whose attack is halved into it, or across it; and `air`."""
    stops_advance: bool


Table = dict[str, list[Cell]]
"""By column, the cells from die 1 upward."""


class Charts:
    def __init__(self, world: World, scenario: Scenario) -> None:
        nations, theaters = tuple(scenario.nations), tuple(scenario.theaters)
        types, units, air, terrain = map(world.chart, ("types", "units", "aircraft", "terrain"))
        kinds = {row.name: read_kind(types, row) for row in types.rows}
        self.counters = {row.name: read_counter(units, row, nations, kinds) for row in units.rows}
        self.aircraft = {row.name: read_aircraft(air, row, nations, theaters) for row in air.rows}
        self.terrain = {row.name: _terrain(terrain, row) for row in terrain.rows}
        self.results = _read_results(world.chart("combat"))
        self.air_combat = _table(world.chart("air-combat"), {})
        self.air_defense = _table(world.chart("air-defense"), {"airborne assault": ASSAULT_RESULTS})
        weather = {"first": ("clear", "poor"), "second": ("overcast", "storms", "severe storms")}
        self.weather = _table(world.chart("weather"), weather)
        track, deck = world.chart("influence"), world.chart("cards")
        self.influence = {r.name: track.read(r, "start", read_boxes) for r in track.rows}
        self.track_ends, markers = _numbers(track, "end"), tuple(self.influence)
        self.cards = {row.name: read_card(deck, row, markers) for row in deck.rows}
        losses, nuclear, victory = map(world.chart, ("critical-losses", "nuclear", "victory"))
        self.shaken, self.demoralized = _numbers(losses, "shaken"), _numbers(losses, "demoralized")
        self.escalation = _numbers(nuclear, "escalates on")
        self.restraint = _numbers(nuclear, "restraint")
        columns = (f"{side} {weapon}" for side in (PACT, NATO) for weapon in NUCLEAR_WEAPONS)
        self.nuclear_points = {column: _numbers(nuclear, column) for column in columns}
        self.levels = _numbers(victory, scenario.levels)
        """By name, the least Victory Points for each."""


def _numbers(chart: Chart, column: str) -> dict[str, int]:
    return {row.name: chart.read(row, column, read_whole) for row in chart.rows}


def _table(chart: Chart, allowed: dict[str, tuple[str, ...]]) -> Table:
    return {
        column: [chart.cell(row, column, *allowed.get(column, AIR_RESULTS)) for row in chart.rows]
        for column in chart.columns
    }


def _classes(text: str) -> frozenset[str]:
    return frozenset(map(one_of(*MOBILITIES, "air"), words(text)))


def _terrain(chart: Chart, row: Row) -> Terrain:
    def number(column: str) -> int:
        return chart.read(row, column, lambda text: read_whole(text or "0"))

    return Terrain(
        costs={c: number(c) for c in (*MOBILITIES, "specialist", "light") if c in row.cells},
        stacking=number("stacking"),
        arctic_stacking=number("arctic stacking"),
        shift=number("shift left"),
        halves=chart.read(row, "halves", _classes),
        stops_advance=chart.read(row, "stops advance", one_of("yes", "no", "")) == "yes",
    )
