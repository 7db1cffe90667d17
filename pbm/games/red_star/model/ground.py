"""The map as the rules see it: terrain, roads, edges, the scenario's zones, and lines of sight."""

from collections.abc import Container, Iterable
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from pbm.engine.grid.hexes import Axial, distance
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import spread
from pbm.engine.grid.sightlines import sightline
from pbm.games.red_star.model.charts import Charts
from pbm.games.red_star.model.counters import Counter
from pbm.games.red_star.model.scenario import Edge, Scenario, Zone
from pbm.wargame.movement import TerrainCosts

COVERING = ("woods", "wooded-hill", "town")
HILLS = ("hill", "wooded-hill")


class Hop(NamedTuple):
    """What it costs to enter a hex from one beside it, in half points."""

    cross_country: int
    by_road: int
    """For a unit that can use the road rate there."""


class Ground:
    def __init__(self, hexmap: HexMap, charts: Charts, scenario: Scenario) -> None:
        self.map, self._scenario = hexmap, scenario
        columns = ({n: t.cost[on_foot] for n, t in charts.terrain.items()} for on_foot in (0, 1))
        self._costs = [TerrainCosts(costs, {"river": costs["river"]}) for costs in columns]
        self.covering, self.hills = self._of(*COVERING), self._of(*HILLS)
        self.towns, self.lakes = self._of("town"), self._of("lake")
        self._zones: dict[str, frozenset[str]] = {}
        self._hops: dict[tuple[str, bool, bool], dict[str, Hop]] = {}

    def _of(self, *terrain: str) -> frozenset[str]:
        return frozenset(n for n, place in self.map.hexes.items() if place.terrain in terrain)

    @cached_property
    def roads(self) -> dict[str, list[str]]:
        """The hexes to which a road leads from each road hex."""
        roads: dict[str, list[str]] = {}
        for a, b in (pair.split() for pair, found in self.map.hexsides.items() if "road" in found):
            roads.setdefault(a, []).append(b)
            roads.setdefault(b, []).append(a)
        return roads

    @cached_property
    def east_bank(self) -> frozenset[str]:
        def dry(here: str) -> Iterable[str]:
            near = self.map.neighbours[here]
            return (n for n in near if "river" not in self.map.between(here, n))

        return frozenset(spread(self.edge("east"), dry))

    def edge(self, edge: Edge) -> list[str]:
        """The outermost row or column of the map."""
        lines = {n: self.map.grid(n)[edge in ("north", "south")] for n in self.map.hexes}
        outermost = (max if edge in ("south", "east") else min)(lines.values())
        return [number for number, line in lines.items() if line == outermost]

    def named(self, name: str) -> str:
        return next(number for number, place in self.map.hexes.items() if place.name == name)

    def town(self, name: str) -> list[str]:

        near = self.map.neighbours
        return sorted(spread([self.named(name)], lambda h: self.towns.intersection(near[h])))

    def around(self, hexes: Iterable[str], radius: int | None = None) -> dict[str, int]:
        """Each hex within a radius of any of these, with its distance from the nearest."""
        return spread(hexes, self.map.neighbours.__getitem__, radius)

    def zone(self, name: str) -> frozenset[str]:
        if name not in self._zones:
            self._zones[name] = frozenset(self._zone(self._scenario.zones[name]))
        return self._zones[name]

    def _zone(self, zone: Zone) -> set[str]:
        hexes = set(self._sectors(zone.sectors) or self.map.hexes)
        anchors = [*map(self.named, zone.near), *self._sectors(zone.beside)]
        if anchors := anchors + (self.edge(zone.edge) if zone.edge else []):
            hexes.intersection_update(self.around(anchors, zone.within))
        if zone.east_of:
            column = self.map.grid(self.named(zone.east_of))[0]
            hexes = {number for number in hexes if self.map.grid(number)[0] > column}
        if zone.west_of:
            column = self.map.grid(self.named(zone.west_of))[0]
            hexes = {number for number in hexes if self.map.grid(number)[0] < column}
        return hexes.intersection(self.roads) if zone.road else hexes

    def _sectors(self, sectors: Iterable[int]) -> list[str]:
        return self.map.having(*(f"sector-{number}" for number in sectors))

    @cached_property
    def area(self) -> frozenset[str]:
        return self.zone(self._scenario.area) if self._scenario.area else frozenset(self.map.hexes)

    def is_in_bounds(self, here: str, there: str) -> bool:
        """Sectors; and Scenario Five's rule that a unit which has entered the area stays in it."""
        approach = self.zone(self._scenario.approach) if self._scenario.approach else ()
        return there in self.area or (there in approach and here not in self.area)

    def hops(self, counter: Counter, here: str) -> dict[str, Hop]:
        """The hexes that a ground unit could enter from this one, if no unit were in its way."""
        key = here, counter.is_infantry, counter.is_hard
        if key not in self._hops:
            self._hops[key] = {
                there: self.hop(counter, there, self.map.between(here, there))
                for there in self.map.neighbours[here]
                if there not in self.lakes and self.is_in_bounds(here, there)
            }
        return self._hops[key]

    def hop(self, counter: Counter, there: str, hexside: frozenset[str]) -> Hop:
        """Terrain Effects Chart, and Movement J."""
        costs, terrain = self._costs[counter.is_infantry], self.map.hexes[there].terrain
        has_road = "road" in hexside or there in self.towns
        if "road" in hexside and not counter.is_hard:  # a bridge
            hexside -= {"river"}
        return Hop(costs.of(terrain, hexside), costs.of("road" if has_road else terrain, hexside))


FARTHEST = 10
"""Combat J and P: neither direct fire nor spotting reaches farther."""


@cache
def _offsets() -> list[Axial]:
    span = range(-FARTHEST, FARTHEST + 1)
    return [offset for offset in product(span, span) if distance((0, 0), offset) <= FARTHEST]


def _is_clear(end: Axial, blocking: Container[Axial]) -> bool:
    """A hexside blocks only between two blocking hexes. A corner is a doubt, and so it blocks."""
    line = sightline(end)
    if any(hex_ in blocking for hex_ in line.crossed + line.grazed):
        return False
    return not any(a in blocking and b in blocking for a, b in line.skirted)


class Sight:
    """Combat L, M and N"""

    def __init__(self, ground: Ground) -> None:
        self._axial, self._hills = ground.map.axial, ground.hills
        self._numbers = {axial: number for number, axial in self._axial.items()}
        self._blocking = ground.covering | ground.hills
        self._views: dict[str, frozenset[str]] = {}

    def view(self, hex_: str) -> frozenset[str]:
        """The hexes within ten that can be seen from a hex, and so can see it."""
        if hex_ not in self._views:
            q, r = self._axial[hex_]
            found = ((end, self._numbers.get((q + end[0], r + end[1]))) for end in _offsets())
            near = {end: number for end, number in found if number}
            hills = {end for end, number in near.items() if number in self._hills}
            blocking = {end for end, number in near.items() if number in self._blocking}
            self._views[hex_] = frozenset(
                number
                for end, number in near.items()
                if _is_clear(end, hills if hex_ in self._hills or end in hills else blocking)  # N
            )
        return self._views[hex_]
