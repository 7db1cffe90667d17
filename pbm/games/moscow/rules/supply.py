"""6.0 Supply: each nation's sources, and which units can trace a line to one."""

from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import NOWHERE, Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Favoured
from pbm.games.moscow.model.orders import Favour
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import doctrine, special_units
from pbm.wargame.supply import Web, networks, with_relays

Purpose = Literal["movement", "combat"]
IsSupplied = Callable[[str], bool]
"""Takes a unit's name."""

REFINERY_LINE = 5  # 6.23
PORT_CAPACITY = {"major-port": 5, "minor-port": 2}  # 6.22
RAILROADS = {  # 6.26: the nations whose railroads an alliance may use, while they are its own
    "Soviet": ("SU", "PL", "EG", "CZ", "HY", "RM", "FI"),
    "Chinese": ("PRC", "NK"),
}

HQ_LINE = 3  # 6.0
CHINESE_INFANTRY_ALLOWANCE = 2  # 6.25


class Network(NamedTuple):
    sources: Set[str]
    served: Set[str] = frozenset()
    """Hexes in which a unit is supplied, though no line can be traced to them."""


@dataclass
class Harbour:
    """6.22: the friendly ports that one stretch of road joins, and how many more they can feed."""

    sources: set[str]
    capacity: int


def china(board: Board) -> tuple[str, ...]:
    """22.6: in 1998 Korea is part of it."""
    nation = board.scenario.nations.get("PRC")
    return nation.countries if nation else ()


@cached(reads=("side",))
def railroad_land(board: Board, side: str) -> frozenset[str]:
    """6.26, 9.11"""
    usable = RAILROADS.get(board.alliance(side), ())
    owners = board.scenario.nation_of_country.items()
    return board.ground.within(c for c, n in owners if n in usable and board.side_of(n) == side)


@cached(reads=("side",))
def _friendly_edges(board: Board, side: str) -> list[str]:
    """6.21: an edge is friendly by its country, whoever was last in the hex."""
    return [edge for edge in board.ground.friendly_edges if board.home_side(edge) == side]


class Sources:
    def __init__(self, board: Board, side: str, purpose: Purpose) -> None:
        self._board, self._ground, self._side, self._purpose = board, board.ground, side, purpose

    @cached_property
    def _blocked(self) -> Set[str]:
        """6.27: enemy units block a line, and zones do not. Nor does one pass through a neutral."""
        board, side = self._board, self._side
        if side == NEUTRAL:
            return frozenset()
        neutral = board.ground.within(board.neutral_countries())
        return neutral.union(board.enemy_hexes(side), board.hexes_at_peace(side))

    def names_for(self, nation: str) -> list[str]:
        """The networks on which a nation may draw: its own, its alliance's, or both (16.12)."""
        board, details = self._board, self._board.scenario.nations[nation]
        if nation in board.scenario.supply or details.supplies_itself or self._side == NEUTRAL:
            return [nation]
        return ["alliance", nation] if details.alliance == NEUTRAL else ["alliance"]

    def network(self, name: str) -> Network:
        if name != "alliance":
            return self._of_nation(name)
        match self._board.alliance(self._side), self._purpose:
            case "Soviet", "movement":
                return self._refineries()
            case "Soviet", "combat":
                return self._by_rail(self._cities_in(["USSR"]))  # 6.24
            case "Chinese", _:
                return self._by_rail(self._cities_in(china(self._board)))  # 6.25
        return self._by_road(_friendly_edges(self._board, self._side))

    def harbours(self) -> Iterator[Harbour]:
        """6.22. A port is a source even where no road leaves it."""
        ports = self._friendly(self._ground.ports) - self._blocked
        for joined in networks(ports, lambda port: self.trace([port], self._ground.road_net)):
            features = (f for port in ports & joined for f in self._board.map.hexes[port].features)
            yield Harbour(joined, sum(PORT_CAPACITY.get(feature, 0) for feature in features))

    def _of_nation(self, nation: str) -> Network:
        scenario = self._board.scenario
        if nation in scenario.supply:  # 21.4
            cities = (h for h in scenario.supply[nation] if self._board.is_friendly(h, self._side))
            return Network(self.trace(cities, self._ground.road_net))
        details = scenario.nations[nation]
        ends = self._cities_in(details.countries)  # 16.11, 19.36
        if not details.supplies_itself:
            home = self._ground.within(details.countries)
            ends |= home.intersection(self._ground.edges)
        return self._by_road(ends)

    def _refineries(self) -> Network:
        """6.23"""
        refineries, ways = self._friendly(self._ground.refineries), self._ground.open_country
        # One by one, since few of their lines change from one phase to the next.
        near = NOWHERE.union(*(self.trace([hex_], ways, REFINERY_LINE) for hex_ in refineries))
        return Network(self._by_rail(near).sources, served=near)

    def _by_road(self, ends: Iterable[str]) -> Network:
        return Network(self.trace(filter(self._ground.roads.get, ends), self._ground.road_net))

    def _by_rail(self, ends: Iterable[str]) -> Network:
        ground, land = self._ground, railroad_land(self._board, self._side)
        stations = ground.stations(land).intersection(ends)
        return Network(self.trace(stations, ground.rail_net(land)))

    def _cities_in(self, countries: Iterable[str]) -> frozenset[str]:
        return self._friendly(self._ground.cities) & self._ground.within(countries)

    def _friendly(self, prizes: Iterable[str]) -> frozenset[str]:
        return self._board.friendly(self._side).intersection(prizes)

    def trace(self, starts: Iterable[str], ways: Web, limit: int | None = None) -> frozenset[str]:
        return ways.trace(starts, self._blocked, limit)


class Supply:
    """One side's supply at one instant. Make a new one when units have moved."""

    def __init__(self, board: Board, side: str, purpose: Purpose) -> None:
        self._board, self._side, self._purpose = board.as_of_now(), side, purpose
        self._sources = Sources(self._board, side, purpose)
        self._lines: dict[tuple[str, int, bool], Set[str]] = {}
        self._bare = cache(self._sources.network)
        self._networks: dict[str, Network] = {}
        self._relays: list[Unit] | None = None
        """Not looked for until some unit needs one."""

    def _find_relays(self) -> None:
        """6.0: an HQ passes supply on, even to an ally, only if it has supply of its own."""
        board = self._board
        self._relays = [unit for unit in board.land_units(self._side) if board.counter(unit).is_hq]
        while cut_off := [hq for hq in self._relays if not self._has_ample_supply(hq)]:
            self._relays = [hq for hq in self._relays if hq not in cut_off]
            if any(hq.place in net.sources for hq in cut_off for net in self._networks.values()):
                self._networks.clear()

    def reaches(self, unit: Unit) -> bool:
        return self._has_ample_supply(unit) or self._claim(unit) in self._fed_by_ports

    def reaches_hex(self, hex_: str, nation: str, length: int = 0, *, hovers: bool = False) -> bool:
        """Whether a source without a limit could supply a unit there."""
        length = length or self._board.scenario.supply_line
        names = self._sources.names_for(nation)
        for name in names:
            if self._is_served(hex_, length, self._bare(name), hovers):
                return True
        if self._relays is None:
            self._find_relays()
        return any(self._is_served(hex_, length, self._network(name), hovers) for name in names)

    def _has_ample_supply(self, unit: Unit) -> bool:
        board = self._board
        if Mark.REBEL in unit.marks or board.special.is_denied_supply(board, unit):  # 16.52
            return False
        if self._needs_no_line(unit):
            return True
        # 6.41: an air unit is in supply if its base is.
        hovers = special_units.is_hovercraft(board, unit)
        return self.reaches_hex(unit.place, board.nation(unit), self._length(unit), hovers=hovers)

    def _needs_no_line(self, unit: Unit) -> bool:
        board, counter = self._board, self._board.counter(unit)
        if unit.place not in board.ground.land:  # 6.33, 9.24, 19.27
            return True
        if board.is_dropping(unit) or Mark.DROPPED in unit.marks:  # 13.23
            return True
        # 13.73, 13.54
        if Mark.STOCKED in unit.marks or special_units.is_supplied_by_sea(board, unit):
            return True
        if self._purpose == "movement" and board.alliance(self._side) == "Chinese":  # 6.25
            return not counter.is_air and counter.movement == CHINESE_INFANTRY_ALLOWANCE
        return is_marine_on_coast(board, unit)  # 13.82

    def _length(self, unit: Unit) -> int:
        """6.41: an airbase traces as far as a land unit, which in 1998 is four hexes (22.6)."""
        board = self._board
        if board.predates(2) and board.is_air(unit):
            return 1
        return HQ_LINE if board.counter(unit).is_hq else board.scenario.supply_line

    def _line(self, hex_: str, length: int, hovers: bool) -> Set[str]:
        if (key := (hex_, length, hovers)) not in self._lines:
            ground = self._board.ground
            ways = ground.hover_country if hovers else ground.open_country  # 13.53
            self._lines[key] = self._sources.trace([hex_], ways, length)
        return self._lines[key]

    def _is_served(self, hex_: str, length: int, network: Network, hovers: bool = False) -> bool:
        if hex_ in network.sources or hex_ in network.served:
            return True
        return not network.sources.isdisjoint(self._line(hex_, length, hovers))

    def _network(self, name: str) -> Network:
        """A network, with the HQs that it supplies added to its sources."""
        if name not in self._networks:
            bare, hqs = self._bare(name), (hq.place for hq in self._relays or ())

            def is_fed(hq: str, sources: Set[str]) -> bool:
                return self._is_served(hq, HQ_LINE, Network(sources, bare.served))

            self._networks[name] = Network(with_relays(bare.sources, hqs, is_fed), bare.served)
        return self._networks[name]

    def _claim(self, unit: Unit) -> str:
        """6.41: an airbase draws supply as one unit, for all the air units on it."""
        return unit.place if self._board.is_air(unit) else unit.id

    @cached_property
    def _fed_by_ports(self) -> set[str]:
        """6.22: the claims that the ports can meet, taken in order until they are full."""
        if self._board.alliance(self._side) != "US":
            return set()
        waiting, fed = self._claimants(), set[str]()
        harbours = list(self._sources.harbours()) if waiting else []
        while found := self._next_to_feed(waiting, harbours):
            unit, harbour = found
            harbour.capacity -= 1
            fed.add(self._claim(unit))
            if self._board.counter(unit).is_hq:
                harbour.sources.add(unit.place)
            waiting = [other for other in waiting if self._claim(other) not in fed]
        return fed

    def _claimants(self) -> list[Unit]:
        """Those that the player has favoured, then HQs, then the strongest."""
        board, side = self._board, self._side
        wanting = [
            unit
            for unit in (*board.land_units(side), *board.air_units(side))
            if "alliance" in self._sources.names_for(board.nation(unit))
            and Mark.REBEL not in unit.marks
            and not self._has_ample_supply(unit)
        ]
        rank = {name: number for number, name in enumerate(favoured(board, side))}
        return sorted(
            doctrine.by_worth(board, wanting, strongest=True),
            key=lambda unit: (rank.get(unit.id, len(rank)), not board.counter(unit).is_hq),
        )

    def _next_to_feed(
        self, waiting: list[Unit], harbours: list[Harbour]
    ) -> tuple[Unit, Harbour] | None:
        for unit in waiting:
            hovers = special_units.is_hovercraft(self._board, unit)
            line = self._line(unit.place, self._length(unit), hovers)
            if near := [h for h in harbours if h.capacity and not h.sources.isdisjoint(line)]:
                return unit, max(near, key=lambda harbour: harbour.capacity)
        return None


def as_of_now(board: Board, side: str, units: Iterable[Unit]) -> IsSupplied:
    """For movement. No line is traced for a unit until it is asked about."""
    supply, by_name = Supply(board, side, "movement"), {unit.id: unit for unit in units}
    return cache(lambda name: name in by_name and supply.reaches(by_name[name]))


def for_combat(board: Board) -> dict[str, Supply]:
    return {side: Supply(board, side, "combat") for side in board.sides}


def note_the_cut_off(board: Board, side: str) -> None:
    """Tell a letter's writer which units it leaves out of supply. Orders in advance tell nobody."""
    if not (board.strict and board.advises):
        return
    units = [unit for unit in board.units_of(side) if unit.place in board.ground.land]
    moving, fighting = Supply(board, side, "movement"), Supply(board, side, "combat")
    lacks: dict[str, list[str]] = {}
    for unit in units:
        can_move = moving.reaches(unit)
        can_fight = can_move if board.is_air(unit) else fighting.reaches(unit)
        if not (can_move and can_fight):
            purpose = " for combat" if can_move else " for movement" if can_fight else ""
            lacks.setdefault(purpose, []).append(f"{unit.id} at {unit.place}")
    for purpose, names in lacks.items():
        board.note(None, f"left out of supply{purpose}: {listing(names)}", "6.3")


def favoured(board: Board, side: str) -> list[str]:
    return list(board.track(f"favoured:{side}", []))


def favour(board: Board, side: str, order: Favour) -> None:
    """6.22 leaves it to the player which units a port supplies."""
    with board.judging(order):
        if board.alliance(side) != "US":
            raise IllegalOrderError("6.22", "only US-allied units draw on ports", "drop this line")
        units = [board.own(side, name, "6.22").id for name in dict.fromkeys(order.units)]
        change = events.track(f"favoured:{side}", units or None)
        board.emit(Favoured(side=side, units=units), "6.22", [change])


def is_us_marine(board: Board, unit: Unit) -> bool:
    counter = board.counter(unit)
    is_marine = counter.kind == "marine" and counter.nation == "US"
    return is_marine and board.ground.is_eastern(unit.place)  # 13.83


def is_marine_on_coast(board: Board, unit: Unit) -> bool:
    return is_us_marine(board, unit) and "coast" in board.map.hexes[unit.place].features
