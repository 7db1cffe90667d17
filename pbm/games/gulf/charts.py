"""The charts, read from the world into the values that the rules use."""

from dataclasses import dataclass

from pbm.engine.figures import read_whole
from pbm.engine.world import Cell, Chart, Row, World, one_of
from pbm.games.gulf import cards
from pbm.games.gulf.counters import MOBILITIES, read_aircraft, read_counter, read_kind, words
from pbm.games.gulf.odds import read_table
from pbm.games.gulf.scenario import NATO, PACT, Scenario

AIR_RESULTS = ("nil", "H", "A", "SH", "SX")
ASSAULT_RESULTS = ("nil", "AD", "A2D")
NAPS = ("artillery", "air", "missile")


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
        self.results = read_table(world.chart("combat"))
        self.air_combat = _table(world.chart("air-combat"), {})
        self.air_defense = _table(world.chart("air-defense"), {"airborne assault": ASSAULT_RESULTS})
        weather = {"first": ("clear", "poor"), "second": ("overcast", "storms", "severe storms")}
        self.weather = _table(world.chart("weather"), weather)
        track, deck = world.chart("influence"), world.chart("cards")
        self.influence = {r.name: track.read(r, "start", cards.read_boxes) for r in track.rows}
        self.track_ends, markers = _numbers(track, "end"), tuple(self.influence)
        self.cards = {row.name: cards.read_card(deck, row, markers) for row in deck.rows}
        losses, nuclear, victory = map(world.chart, ("critical-losses", "nuclear", "victory"))
        self.shaken, self.demoralized = _numbers(losses, "shaken"), _numbers(losses, "demoralized")
        self.escalation = _numbers(nuclear, "escalates on")
        self.restraint = _numbers(nuclear, "restraint")
        self.naps = {(s, n): _numbers(nuclear, f"{s} {n}") for s in (PACT, NATO) for n in NAPS}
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
