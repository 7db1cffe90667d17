"""6.2 Supply sources: the hexes to which each nation's units trace."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pbm.games.moscow.board import Board
from pbm.games.moscow.scenario import NEUTRAL
from pbm.wargame.supply import Web, networks

Purpose = Literal["movement", "combat"]

REFINERY_LINE = 5  # 6.23
PORT_CAPACITY = {"major-port": 5, "minor-port": 2}  # 6.22
RAILROADS = {  # 6.26: the nations whose railroads an alliance may use, while they are its own
    "Soviet": ("SU", "PL", "EG", "CZ", "HY", "RM", "FI"),
    "Chinese": ("PRC", "NK"),
}


@dataclass(frozen=True)
class Network:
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


def railroad_land(board: Board, side: str) -> frozenset[str]:
    """6.26, 9.11"""
    usable = RAILROADS.get(board.alliance(side), ())
    owners = board.scenario.nation_of_country.items()
    return board.ground.within(c for c, n in owners if n in usable and board.side_of(n) == side)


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
        # 6.21: an edge is friendly by its country, whoever was last in the hex.
        edges = self._ground.friendly_edges
        return self._by_road(edge for edge in edges if self._board.home_side(edge) == self._side)

    def harbours(self) -> Iterator[Harbour]:
        """6.22. A port is a source even where no road leaves it."""
        ports = set(self._friendly(self._ground.ports))
        for joined in networks(ports, lambda port: self.trace([port], self._ground.road_net)):
            features = (f for port in ports & joined for f in self._board.map.hexes[port].features)
            yield Harbour(joined, sum(PORT_CAPACITY.get(feature, 0) for feature in features))

    def _of_nation(self, nation: str) -> Network:
        scenario = self._board.scenario
        if nation in scenario.supply:  # 21.4
            cities = self._friendly(scenario.supply[nation])
            return Network(self.trace(cities, self._ground.road_net))
        details = scenario.nations[nation]
        ends = self._cities_in(details.countries)  # 16.11, 19.36
        if not details.supplies_itself:
            home = self._ground.within(details.countries)
            ends += [edge for edge in self._ground.edges if edge in home]
        return self._by_road(ends)

    def _refineries(self) -> Network:
        """6.23"""
        refineries = self._friendly(self._ground.refineries)
        near = self.trace(refineries, self._ground.open_country, REFINERY_LINE)
        return Network(self._by_rail(near).sources, served=near)

    def _by_road(self, ends: Iterable[str]) -> Network:
        return Network(self.trace(filter(self._ground.roads.get, ends), self._ground.road_net))

    def _by_rail(self, ends: Iterable[str]) -> Network:
        ground, land = self._ground, railroad_land(self._board, self._side)
        stations = filter(ground.rails.get, land.intersection(ends))
        return Network(self.trace(stations, ground.rail_net(land)))

    def _cities_in(self, countries: Iterable[str]) -> list[str]:
        inside = self._ground.within(countries)
        return self._friendly(filter(inside.__contains__, self._ground.cities))

    def _friendly(self, hexes: Iterable[str]) -> list[str]:
        holder, friends = self._board.holder, (self._side, *self._board.allies(self._side))
        return [h for h in hexes if h not in self._blocked and holder(h) in friends]

    def trace(self, starts: Iterable[str], ways: Web, limit: int | None = None) -> frozenset[str]:
        return ways.trace(starts, self._blocked, limit)
