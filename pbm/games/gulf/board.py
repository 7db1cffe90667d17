"""The position in this game's words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pbm.engine import events
from pbm.engine.hexmap import HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Position, Unit
from pbm.games.gulf import events as told
from pbm.games.gulf.charts import Charts
from pbm.games.gulf.counters import Aircraft, Counter, Piece
from pbm.games.gulf.ground import CITIES, Ground
from pbm.games.gulf.scenario import NEUTRAL, Nation, Scenario, foe
from pbm.wargame.board import OpenlyMarked, taking_off

WAITING, ELIMINATED, REMOVED = "waiting", "eliminated", "removed"
"""Only the eliminated count as losses."""

SLOTS_IN_A_TURN = 10
"""The clock gives each movement phase of the game a number, so that "one full turn" is a sum."""


class Mark(StrEnum):
    MOUNTAIN = "mountain"  # organized as a mountain division
    REBEL = "rebel"
    DISRUPTED = "disrupted"  # how many times
    UNSUPPLIED = "unsupplied"
    EXPEDITION = "expedition"  # an Iraqi unit lent to a side; true once it has reached Iran
    CALLED = "called"  # a territorial whose roll has succeeded
    AWAY = "away"  # the clock at which it is back, and by which sea, if not by the off-map net
    HAVEN = "haven"  # it has not left the haven where it set up
    SUSTAINED = "sustained"  # it came by air or sea; the clock until which it needs no line
    BUSY = "busy"  # it has moved or attacked in this impulse, and so cannot regroup
    ENGAGED = "engaged"  # it began a second echelon or a reserve impulse in a zone
    MOVED = "moved"  # it has had its move in this phase, of whatever kind
    LEFT = "left"  # the movement points that it has left in this phase
    REARGUARD = "rearguard"  # left in a port from which others sailed under fire; one must stay
    EMBARKED = "embarked"  # it has set out by air or by sea in this phase
    CARRIED = "carried"  # transported, so that it may not attack in this phase
    TURNED_BACK = "turned-back"
    LANDING = "landing"  # the hex of its opposed landing
    FOUGHT = "fought"  # it has attacked in this combat phase
    RETREATED = "retreated"  # in this combat phase
    BOX = "box"  # an air unit's box, unless it is available
    PATROL = "patrol"  # the theater of its air superiority box
    BOUND = "bound"  # the theater of its transfer
    TASKED = "tasked"  # it has a mission
    HITS = "hits"  # the results that it has suffered on its mission


@dataclass(frozen=True)
class Setting:
    """All that stays the same throughout a game."""

    map: HexMap
    ground: Ground
    charts: Charts
    scenario: Scenario
    options: frozenset[str]


class Board(OpenlyMarked):
    def __init__(self, position: Position, setting: Setting) -> None:
        super().__init__(position)
        self.map, self.ground, self.charts = setting.map, setting.ground, setting.charts
        self.scenario, self.options = setting.scenario, setting.options

    def set_track(self, name: str, value: object) -> None:
        if self.track(name) != value:
            self.change(events.track(name, value))

    def change_under(self, rule: str, *changes: events.Change, audience: str | None) -> None:
        """A change that cites its rule, with nothing for a report to say."""
        self.repeat(events.Event(events.SILENT, rule, {}, changes, audience))

    def since(self, event: str) -> int | None:
        """How many turns ago something happened, such as a side's mobilization."""
        turn: int | None = self.track(f"when:{event}")
        return None if turn is None else self.turn - turn

    @property
    def war_turn(self) -> int:
        """0 for any pre-war turn."""
        return self.since("mobilization:pact") or 0

    @property
    def clock(self) -> int:
        return int(self.track("clock", 0))

    def home(self, side: str) -> str:
        return self.ground.find(self.scenario.homes[side])

    def side_of(self, nation: str) -> str:
        return str(self.track(f"side:{nation}") or self.scenario.nations[nation].side)

    def side_of_country(self, country: str) -> str:
        nation = self.scenario.government.get(country)
        return self.side_of(nation) if nation else NEUTRAL

    @cached
    def neutral_countries(self) -> frozenset[str]:
        countries = set(self.ground.country.values())
        return frozenset(c for c in countries if self.side_of_country(c) == NEUTRAL)

    def holder(self, hex_: str) -> str:
        """Of a city, port, airfield or oilfield."""
        held = self.track(f"held:{hex_}")
        return str(held[0]) if held else self.side_of_country(self.ground.country[hex_])

    def fell_this_impulse(self, hex_: str) -> bool:
        held = self.track(f"held:{hex_}")
        return bool(held and held[1] >= self.track("impulse", 0))

    @cached
    def cities(self) -> frozenset[str]:
        """A devastated one is a city no more."""
        return self.ground.cities - self.ruins()

    @cached
    def ruins(self) -> frozenset[str]:
        return frozenset(city for city in self.ground.cities if self.track(f"devastated:{city}"))

    def terrain_of(self, hex_: str) -> list[str]:
        """Its rows of the terrain effects chart: the ground, and any city."""
        features = self.map.hexes[hex_].features if hex_ in self.cities() else ()
        return [self.ground.terrain_name(hex_), *(city for city in CITIES if city in features)]

    def is_major_city(self, hex_: str) -> bool:
        return hex_ in self.ground.having("major-city") and hex_ in self.cities()

    def is_air(self, unit: Unit) -> bool:
        return unit.counter in self.charts.aircraft

    def counter(self, unit: Unit) -> Counter:
        is_mountain = Mark.MOUNTAIN in unit.marks
        return self.charts.counters[
            f"{unit.counter} {Mark.MOUNTAIN}" if is_mountain else unit.counter
        ]

    def aircraft(self, unit: Unit) -> Aircraft:
        return self.charts.aircraft[unit.counter]

    def piece(self, unit: Unit) -> Piece:
        return self.aircraft(unit) if self.is_air(unit) else self.counter(unit)

    def code(self, unit: Unit) -> str:
        """Its nation's."""
        return self.piece(unit).nation

    def nation(self, unit: Unit) -> Nation:
        return self.scenario.nations[self.code(unit)]

    def is_at_home(self, unit: Unit, hex_: str = "") -> bool:
        return self.ground.country.get(hex_ or unit.place) == self.nation(unit).country

    def points(self, units: Iterable[Unit]) -> int:
        return sum(1 if self.is_air(unit) else self.counter(unit).points for unit in units)

    def surviving(self, names_: Iterable[str]) -> list[Unit]:
        return [u for name in names_ if (u := self.unit(name)).place not in (ELIMINATED, REMOVED)]

    @cached
    def troops(self, side: str) -> list[Unit]:
        """Its ground units on the map."""
        units = self.position.units.values()
        return [unit for unit in units if unit.side == side and unit.place in self.map.hexes]

    @cached
    def hexes_of(self, side: str) -> frozenset[str]:
        return frozenset(unit.place for unit in self.troops(side))

    def stack(self, side: str, hex_: str) -> list[Unit]:
        """Units that nobody controls are ignored for every purpose but strikes."""
        return [unit for unit in self.position.at(hex_) if unit.side == side]

    def enemies_at(self, hex_: str, side: str) -> list[Unit]:
        return self.stack(foe(side), hex_)

    def of_nation(self, nation: str) -> list[Unit]:
        return [unit for unit in self.position.units.values() if self.code(unit) == nation]

    def own(self, side: str, name: str, *, air: bool = False) -> Unit:
        unit, way_out = self.unit(name), "leave it out"
        if unit.side != side:
            raise IllegalOrderError("", f"you do not control {name}", way_out)
        if self.is_air(unit) != air:
            raise IllegalOrderError("", f"{name} is {'not ' if air else ''}an air unit", way_out)
        if unit.place in (ELIMINATED, REMOVED):
            raise IllegalOrderError("", f"{name} has been {unit.place}", way_out)
        return unit

    def eliminate(self, units: Sequence[Unit], rule: str, place: str = ELIMINATED) -> None:
        if units := self.surviving(names(units)):
            changes = taking_off(units, place, (Mark.MOUNTAIN, Mark.REBEL))
            where = [[unit.side, unit.place] for unit in units]
            self.tell(told.Eliminated(units=names(units), where=where, place=place), rule, changes)


def names(units: Iterable[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)
