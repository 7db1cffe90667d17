"""The map and the position, in this game's words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from pbm.engine import events
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Position, Unit
from pbm.errors import PbmError, did_you_mean
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.charts import Charts, Terrain
from pbm.games.gulf.model.counters import Aircraft, Counter, Kind, Piece
from pbm.games.gulf.model.scenario import NEUTRAL, Nation, Scenario, foe
from pbm.wargame.board import OpenlyMarked, taking_off
from pbm.wargame.movement import TerrainCosts

CITIES = ("major-city", "minor-city")
RIVERS = ("major-river", "minor-river")
HEIGHTS = ("mountain", "pass")


class Ground:
    def __init__(self, hexmap: HexMap, charts: Charts, scenario: Scenario) -> None:
        self._map, self._terrain = hexmap, charts.terrain
        self.having, self.within = cache(self._having), cache(self._within)
        self.steps, self._costs = cache(self._steps), cache(self._costs_for)
        self.union = lru_cache(maxsize=256)(frozenset[str]().union)
        self.country = {n: h.country for n, h in hexmap.hexes.items() if h.terrain != "sea"}
        self.land = frozenset(self.country)
        sea = hexmap.hexes.keys() - self.land
        self.open_sea = frozenset(h for h in sea if self.land.isdisjoint(hexmap.neighbours[h]))
        self.cities, self.ports = self.having(*CITIES), self.having("port", "island")
        self.prizes = self.cities | self.ports | self.having("airfield", "oilfield")
        theaters = scenario.theaters.items()
        self.theater = {hex_: name for name, t in theaters for hex_ in self.having(t.feature)}
        self._towns = {hex_.name: number for number, hex_ in hexmap.hexes.items() if hex_.name}
        if strays := sorted(hexmap.hexes.keys() - self.theater.keys()):
            raise PbmError(f"hex {strays[0]} is in no theater")

    def _having(self, *features: str) -> frozenset[str]:
        return frozenset(self._map.having(*features))

    def _within(self, *countries: str) -> frozenset[str]:
        return frozenset(hex_ for hex_, country in self.country.items() if country in countries)

    def find(self, town: str) -> str:
        """A hex, by its name or its number."""
        if town in self._towns:
            return self._towns[town]
        if (hex_ := self._map.respelt(town)) and hex_ in self.land:
            return hex_
        raise PbmError(f"the map has no town or land hex '{town}'{did_you_mean(town, self._towns)}")

    def terrain_name(self, hex_: str) -> str:
        return self._map.hexes[hex_].terrain

    def terrain(self, hex_: str) -> Terrain:
        return self._terrain[self.terrain_name(hex_)]

    def is_wilderness(self, hex_: str) -> bool:
        return self.terrain_name(hex_).startswith("wilderness")

    def is_across_water(self, a: str, b: str) -> bool:
        """A full sea or lake hexside, bridged or not."""
        return "sea" in self._map.between(a, b) or not self.land.issuperset((a, b))

    def river(self, a: str, b: str) -> str | None:
        """The Bosporus, a `strait`, is fought across as a major river."""
        features = self._map.between(a, b)
        rivers = (river for river in RIVERS if river in features)
        return "major-river" if "strait" in features else next(rivers, None)

    def _costs_for(self, kind: Kind) -> TerrainCosts:
        costs = {name: t.costs.get(_column(kind, name)) for name, t in self._terrain.items()}
        enter = {name: cost for name, cost in costs.items() if cost is not None}
        return TerrainCosts(enter, {river: enter[river] for river in RIVERS if river in enter})

    def _entered_as(self, hex_: str, by_pass: bool) -> str:
        name = self.terrain_name(hex_)
        return "mountain" if name == "pass" and not by_pass else name

    def entry_cost(self, kind: Kind, hex_: str, *, by_pass: bool = True) -> int | None:
        """None if the unit cannot enter."""
        return self._costs(kind).enter.get(self._entered_as(hex_, by_pass))

    def _steps(self, kind: Kind, here: str) -> dict[str, int]:
        """What terrain alone makes of each way out of a hex."""
        costs = ((there, self._cost(kind, here, there)) for there in self._map.neighbours[here])
        return {there: cost for there, cost in costs if cost is not None}

    def _cost(self, kind: Kind, here: str, there: str) -> int | None:
        side, flies = self._map.between(here, there), kind.mobility == "airmobile"
        crosses_water = flies or "amphibious" in kind.abilities or "bridge" in side
        leaves_a_pass = flies or "mountain" in kind.abilities or "pass" in side
        if "sea" in side and not crosses_water:
            return None
        if self.terrain_name(here) == "pass" and not leaves_a_pass:
            return None
        costs, terrain = self._costs(kind), self._entered_as(there, "pass" in side)
        return costs.of(terrain, side) if terrain in costs.enter else None


def _column(kind: Kind, terrain: str) -> str:
    if terrain == "mountain" and "mountain" in kind.abilities:
        return "specialist"
    if terrain.startswith("wilderness") and "light" in kind.abilities:
        return "light"
    if terrain.startswith("wilderness") and kind.abilities & {"overland", "ski", "mountain"}:
        return "specialist"
    return kind.mobility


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
        name = f"{unit.counter} {Mark.MOUNTAIN}" if Mark.MOUNTAIN in unit.marks else unit.counter
        return self.charts.counters[name]

    def aircraft(self, unit: Unit) -> Aircraft:
        return self.charts.aircraft[unit.counter]

    def likeness(self, unit: Unit) -> str:
        """Each unit has a row of its own in the charts, so this goes by what is printed."""
        if self.is_air(unit):
            return self.aircraft(unit).model
        c = self.counter(unit)
        printed = [c.nation, c.kind.name, c.points, c.attack, c.defense, c.proficiency, c.letters]
        return events.canonical([printed, unit.marks])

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
            self.emit(told.Eliminated(units=names(units), where=where, place=place), rule, changes)

    def disrupt(self, units: Sequence[Unit], count: int, rule: str) -> None:
        """A unit is lost when its disruptions reach its printed proficiency."""
        if not count or not (units := self.surviving(names(units))):
            return
        changes = [events.mark(u.id, Mark.DISRUPTED, disruptions_of(u) + count) for u in units]
        where = [[unit.side, unit.place] for unit in units]
        self.emit(told.Disrupted(units=names(units), count=count, where=where), rule, changes)
        self.eliminate([unit for unit in units if self.would_break(unit, count)], "Disruption")

    def would_break(self, unit: Unit, disruptions: int) -> bool:
        return disruptions_of(unit) + disruptions >= self.counter(unit).proficiency


def disruptions_of(unit: Unit) -> int:
    return int(unit.marks.get(Mark.DISRUPTED, 0))


def names(units: Iterable[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)
