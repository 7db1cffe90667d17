"""The position in this game's words, and what the map means (3.1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from pbm.engine import events
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Position, Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.charts import Charts
from pbm.games.ww3.model.counters import MS, NAVAL, OCCUPIERS, TROOPS
from pbm.games.ww3.model.events import Eliminated, Moved
from pbm.games.ww3.model.scenario import NEUTRAL, Nation, Scenario
from pbm.wargame.board import OpenlyMarked, taking_off
from pbm.wargame.movement import links_into
from pbm.wargame.victory import Control

HexSet = frozenset[str]

WEATHER_ROWS = range(21, 31)  # 5.3


class Ground:
    def __init__(self, hexmap: HexMap) -> None:
        self._map, self.neighbours = hexmap, hexmap.neighbours
        self.having, self.open_exits = cache(self._having), cache(self._open_exits)
        self.country = {n: h.country for n, h in hexmap.hexes.items() if h.terrain != "sea"}
        self.land, self.countries = frozenset(self.country), sorted(set(self.country.values()))
        self.coast, self.communications = self.having("coast"), self.having("comm")
        self.ports, self.industry = self.having("port"), self.having("industrial")
        self.restricted, self.canals = self.having("restricted"), self.having("canal")
        self.water = self.coast.union(hexmap.hexes.keys() - self.land)
        self.exits = links_into(hexmap, self.land, {"sea"})
        """From each hex, those that a land unit could enter."""
        self.lanes = links_into(hexmap, self.water, {"land"})
        """12.6: those that a ship could."""
        self.within = cache(self._within)
        self.by_sea = lru_cache(maxsize=1024)(self._by_sea)

    def _having(self, *features: str) -> HexSet:
        return frozenset(self._map.having(*features))

    def _within(self, *countries: str) -> HexSet:
        return frozenset(hex_ for hex_, country in self.country.items() if country in countries)

    def _by_sea(self, start: str, limit: int, closed: HexSet = frozenset()) -> dict[str, int]:
        return spread([start], self.lanes.__getitem__, limit, avoid=closed)

    def is_mountain(self, a: str, b: str) -> bool:
        return "mountain" in self._map.between(a, b)

    def _open_exits(self, hex_: str) -> list[str]:
        """Those that are not across a Blocked hexside."""
        return [there for there in self.exits[hex_] if not self.is_mountain(hex_, there)]

    def has_weather(self, hex_: str) -> bool:
        return self._map.row(hex_) in WEATHER_ROWS

    def check_step(self, here: str, there: str, rule: str) -> None:
        """Raise unless a land unit could go, or attack, from one hex into the other."""
        if there in (ways := self.exits[here]):
            return
        way_out = f"{here} leads to {' '.join(ways)}" if ways else "it is an island"
        if there not in self._map.neighbours[here]:
            raise IllegalOrderError(rule, f"{there} is not next to {here}", way_out)
        raise IllegalOrderError(rule, f"the sea lies between {here} and {there}", way_out)


# The places off the map: to be set up, in production, to appear now, stockpiled, destroyed.
POOL, TRACK, DUE, STOCK, LOST = "pool", "track", "due", "stock", "lost"

CONTROL = Control("held", rule="19.0")


@dataclass(frozen=True)
class Setting:
    """All that stays the same throughout a game."""

    sides: tuple[str, ...]
    map: HexMap
    ground: Ground
    charts: Charts
    scenario: Scenario
    options: frozenset[str]


class Board(OpenlyMarked):
    def __init__(self, position: Position, setting: Setting) -> None:
        super().__init__(position)
        self.sides, self.map, self.ground = setting.sides, setting.map, setting.ground
        self.charts, self.scenario, self.options = setting.charts, setting.scenario, setting.options

    @property
    def season(self) -> str:
        return self.charts.season[max(self.turn, self.scenario.first_turn)]

    def foes(self, side: str) -> list[str]:
        """With three blocs, each is at war with both the others."""
        return [other for other in self.sides if other != side]

    def home(self, side: str) -> str:
        return self.scenario.blocs[side].home

    def nation(self, unit: Unit) -> Nation:
        return self.scenario.nations[counters.nation(unit)]

    def side_of(self, nation: str) -> str:
        joined: list[str] | None = self.track(f"joined:{nation}")
        return joined[0] if joined else self.scenario.first_side.get(nation, NEUTRAL)

    def owner(self, hex_: str) -> str:
        """The side of the country that a land hex is in."""
        return self.side_of(self.scenario.nation_of(self.ground.country[hex_]))

    def holder(self, hex_: str) -> str:
        """The side whose land units were last in a land hex; if none were, its owner."""
        return CONTROL.captor(self, hex_) or self.owner(hex_)

    def holds(self, side: str, hex_: str) -> bool:
        return hex_ in self.ground.land and self.holder(hex_) == side

    @cached
    def territory(self, side: str) -> HexSet:
        """All the land hexes that it holds."""
        return frozenset(hex_ for hex_ in self.ground.land if self.holder(hex_) == side)

    def leader(self, side: str) -> str:
        """The nation that builds its ships."""
        return self.scenario.blocs[side].nations[0]

    def is_struck(self, hex_: str) -> bool:
        """23.3.4: it has lost its port, industry and communications for now."""
        return f"struck:{hex_}" in self.position.tracks

    def is_at_home(self, unit: Unit) -> bool:
        return self.ground.country.get(unit.place) in self.nation(unit).countries

    @cached
    def neutral_land(self) -> HexSet:
        countries, nation_of = self.ground.countries, self.scenario.nation_of
        neutral = (country for country in countries if self.side_of(nation_of(country)) == NEUTRAL)
        return self.ground.within(*neutral)

    @cached
    def ports(self, side: str) -> HexSet:
        """Its friendly ports that are working. A neutral's are open to nobody (21.5)."""
        built = self.track("ports", ())
        ports = (port for port in (*self.ground.ports, *built) if not self.is_struck(port))
        return frozenset(port for port in ports if self.holder(port) == side)

    def surviving(self, ids_: Iterable[str]) -> list[Unit]:
        return [unit for name in ids_ if (unit := self.unit(name)).place != LOST]

    @cached
    def on_map(self, side: str, *kinds_: str) -> list[Unit]:
        return [unit for kind, unit in self._fielded(side) if kind in kinds_]

    @cached
    def _fielded(self, side: str) -> list[tuple[str, Unit]]:
        units, hexes = self.position.units.values(), self.map.hexes
        return [(counters.kind(u), u) for u in units if u.side == side and u.place in hexes]

    def at(self, place: str, side: str, *kinds_: str) -> list[Unit]:
        """A side's units of some kinds, or of all."""
        units = [unit for unit in self.position.at(place) if unit.side == side]
        return counters.of(units, *kinds_) if kinds_ else units

    def others_at(self, hex_: str, side: str, *kinds_: str) -> list[Unit]:
        """Enemy and neutral."""
        return counters.of((unit for unit in self.position.at(hex_) if unit.side != side), *kinds_)

    def enemies_at(self, hex_: str, side: str, *kinds_: str) -> list[Unit]:
        return [unit for unit in self.others_at(hex_, side, *kinds_) if unit.side != NEUTRAL]

    @cached
    def troop_hexes(self, *sides: str) -> HexSet:
        return frozenset(unit.place for side in sides for unit in self.on_map(side, *TROOPS))

    @cached
    def enemy_ship_hexes(self, side: str) -> HexSet:
        """12.6: merchant ships are not really in their hex."""
        solid = [kind for kind in NAVAL if kind != MS]
        return frozenset(u.place for foe in self.foes(side) for u in self.on_map(foe, *solid))

    @cached
    def enemy_hexes(self, side: str) -> HexSet:
        """5.2, 8.7.1, 9.4.1: those that the enemy occupies."""
        return frozenset(u.place for foe in self.foes(side) for u in self.on_map(foe, *OCCUPIERS))

    def move(self, units: Sequence[Unit], path: Sequence[str], how: str, rule: str) -> None:
        """The units start in one hex."""
        side, start = units[0].side, units[0].place
        changes = [events.place(unit.id, path[-1]) for unit in units]
        moved = Moved(side=side, units=label_counts(units), start=start, path=path, how=how)
        self.emit(moved, rule, changes)

    def eliminate(self, units: Sequence[Unit], rule: str, cause: str) -> None:
        groups: dict[tuple[str, str], list[Unit]] = {}
        for unit in self.surviving(ids(units)):
            groups.setdefault((unit.side, unit.place), []).append(unit)
        for (side, place), group in groups.items():
            lost = Eliminated(side=side, hex=place, units=label_counts(group), cause=cause)
            self.emit(lost, rule, taking_off(group, LOST))


def ids(units: Iterable[Unit]) -> tuple[str, ...]:
    return tuple(unit.id for unit in units)


def label(unit: Unit) -> str:
    """Its nation and type, as a letter writes them: `SU` for mobile land, or `US-SSN`."""
    face = counters.face(unit)
    return counters.nation(unit) if face == counters.LAND else f"{counters.nation(unit)}-{face}"


def label_counts(units: Iterable[Unit]) -> list[tuple[int, str]]:
    """For an event: how many there are of each label."""
    labels = sorted(map(label, units))
    return [(labels.count(name), name) for name in dict.fromkeys(labels)]
