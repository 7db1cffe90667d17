"""5.3, 5.4 and 6.1 What the map means: where land units can go, and at what cost."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from heapq import heappop, heappush

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import Links
from pbm.engine.letter import IllegalOrderError
from pbm.errors import PbmError
from pbm.games.moscow.model.charts import POINT, Charts, Terrain
from pbm.games.moscow.model.scenario import Scenario
from pbm.wargame.movement import TerrainCosts, links_into
from pbm.wargame.supply import Web

PORTS = ("major-port", "minor-port")
AIRBASES = ("major-airbase", "minor-airbase")
WORKS = ("industrial", "refinery", "aircraft-factory")
EASTERN_SHEETS = ("NE", "SE")
RIVERS = ("major-river", "minor-river")
BARRIERS = frozenset({"blocked", "sea"})
_LINES_CACHED, _NETWORKS_CACHED, _FLIGHTS_CACHED = 4096, 128, 16_384


class Ground:
    def __init__(self, hexmap: HexMap, charts: Charts, scenario: Scenario) -> None:
        self._map, self._terrain, self._sheet = hexmap, charts.terrain, scenario.sheet
        self._scenario, self.rail_net = scenario, cache(self._rail_net)
        self.stations = cache(lambda land: frozenset(filter(self.rails.get, land)))
        self.has_way_round = lru_cache(_FLIGHTS_CACHED)(self._has_way_round)
        self.sheet_of = cache(lambda hex_: hexmap.sheet_of(hex_) or scenario.sheet)
        self._columns = {fast: _column(charts, mechanized=fast) for fast in (False, True)}
        self.country = {
            number: hex_.country
            for number, hex_ in hexmap.hexes.items()
            if hex_.terrain != "sea" and hex_.country in scenario.nation_of_country
        }
        self.nation = {
            n: scenario.nation_of_country.get(h.country) for n, h in hexmap.hexes.items()
        }
        self.land = frozenset(self.country)
        """The hexes that are in play."""
        for number in self.country:
            if (terrain := hexmap.hexes[number].terrain) not in self._terrain:
                raise PbmError(f"hex {number} is '{terrain}', which the terrain chart lacks")
        self._costs: dict[tuple[str, bool], dict[str, int]] = {}
        self._within: dict[frozenset[str], frozenset[str]] = {}
        self._abroad: dict[tuple[str, ...], frozenset[str]] = {}
        self._airspace: dict[frozenset[str], frozenset[str]] = {}

    def hex_on(self, sheet: str, number: str) -> str:
        """What this map calls a hex of one sheet."""
        return number if sheet == self._sheet else sheet + number

    def is_eastern(self, place: str) -> bool:
        return place in self._map.hexes and self.sheet_of(place) in EASTERN_SHEETS

    def half_of(self, hex_: str) -> str:
        return "East" if self.is_eastern(hex_) else "West"

    @cached_property
    def sea(self) -> frozenset[str]:
        return frozenset(n for n, hex_ in self._map.hexes.items() if hex_.terrain == "sea")

    @cached_property
    def weather_area(self) -> dict[str, str]:
        words = ((n, word) for n, hex_ in self._map.hexes.items() for word in hex_.features)
        return {number: word[-1] for number, word in words if word.startswith("weather-")}

    @cached_property
    def exits(self) -> Links:
        """From each hex, the neighbours that a land unit could enter (5.32)."""
        return links_into(self._map, self.land, BARRIERS)

    @cached_property
    def hover_exits(self) -> Links:
        """13.53: blocked hexsides do not stop a hovercraft."""
        return links_into(self._map, self.land, {"sea"})

    @cached_property
    def frozen_zones(self) -> Links:
        """7.13, 17.21: where the zone from each hex reaches when the rivers are ice."""
        return links_into(self._map, self.land, {"blocked"})

    @cached_property
    def zones(self) -> Links:
        """7.13: only blocked hexsides and major rivers stop a zone. An all-sea hexside does not."""
        return links_into(self._map, self.land, {"blocked", "major-river"})

    @cached_property
    def open_country(self) -> Web:
        return Web(self.exits, _LINES_CACHED)

    @cached_property
    def hover_country(self) -> Web:
        return Web(self.hover_exits, _LINES_CACHED)

    @cached_property
    def road_net(self) -> Web:
        return Web(self.roads, _NETWORKS_CACHED)

    def _rail_net(self, land: frozenset[str]) -> Web:
        """The railroads that lie within some land."""
        inside = land.__contains__
        return Web({h: tuple(filter(inside, self.rails[h])) for h in land}, _NETWORKS_CACHED)

    @cached_property
    def roads(self) -> Links:
        return self._links({"road"}, self._communication_zones)

    @cached_property
    def rails(self) -> Links:
        return self._links({"primary-rail", "secondary-rail"}, self._communication_zones)

    @cached_property
    def primary_rails(self) -> Links:
        return self._links({"primary-rail"}, frozenset())

    @cached_property
    def _communication_zones(self) -> frozenset[str]:
        """6.1: roads and secondary railroads join all their hexes."""
        return frozenset(self.having("comm-zone"))

    def _links(self, ways: set[str], zones: frozenset[str]) -> Links:
        links: Links = dict.fromkeys(self._map.hexes, ())
        sides = self._map.sides_having(ways)
        for here in zones.union(here for here, _ in sides):
            links[here] = tuple(
                there
                for there in self.exits[here]
                if (here in zones and there in zones) or (here, there) in sides
            )
        return links

    def having(self, *features: str) -> list[str]:
        return [number for number in self._map.having(*features) if number in self.land]

    @cached_property
    def airbases(self) -> list[str]:
        return self.having(*AIRBASES)

    @cached_property
    def airbases_beside(self) -> dict[str, list[str]]:
        """For each hex that has any: those in it or next to it."""
        beside: dict[str, list[str]] = {}
        for base in self.airbases:
            for hex_ in (base, *self._map.neighbours[base]):
                beside.setdefault(hex_, []).append(base)
        return beside

    @cached_property
    def pact_capitals(self) -> dict[str, str]:
        """By nation, those that are on this map."""
        cities, members = self.named_cities, self._scenario.nations.items()
        return {code: cities[n.pact_capital] for code, n in members if n.pact_capital in cities}

    @cached_property
    def ports(self) -> list[str]:
        return self.having(*PORTS)

    @cached_property
    def cities(self) -> list[str]:
        return sorted(n for n in self.land if self._map.hexes[n].terrain == "urban")

    @cached_property
    def named_cities(self) -> dict[str, str]:
        return {name: city for city in self.cities if (name := self._map.hexes[city].name)}

    @cached_property
    def refineries(self) -> list[str]:
        return self.having("refinery")

    @cached_property
    def friendly_edges(self) -> list[str]:
        return self.having("friendly-edge")

    @cached_property
    def edges(self) -> list[str]:
        return sorted(n for n in self.land if len(self._map.neighbours[n]) < 6)

    @cached_property
    def prizes(self) -> frozenset[str]:
        """The hexes for which it matters who held them last."""
        return frozenset((*self.cities, *self.airbases, *self.ports, *self.having(*WORKS)))

    def within(self, countries: Iterable[str]) -> frozenset[str]:
        if (key := frozenset(countries)) not in self._within:
            self._within[key] = frozenset(n for n, c in self.country.items() if c in key)
        return self._within[key]

    def abroad(self, nation: str, allowed: Iterable[str] = ()) -> frozenset[str]:
        """The countries in play, less a nation's own and some other countries or regions."""
        if (key := (nation, *allowed)) not in self._abroad:
            scenario = self._scenario
            exempt = scenario.countries(key[1:]).union(scenario.nations[nation].countries)
            self._abroad[key] = frozenset(scenario.nation_of_country) - exempt
        return self._abroad[key]

    def airspace(self, countries: Iterable[str]) -> frozenset[str]:
        """Like `within`, for countries that may be out of play."""
        if (key := frozenset(countries)) not in self._airspace:
            land = ((n, hex_) for n, hex_ in self._map.hexes.items() if hex_.terrain != "sea")
            self._airspace[key] = frozenset(n for n, hex_ in land if hex_.country in key)
        return self._airspace[key]

    def _has_way_round(self, airspace: frozenset[str], base: str, hex_: str, reach: int) -> bool:
        left, neighbours = self._map.distances_to(hex_), self._map.neighbours
        flown, frontier = {base: 0}, [(left(base), 0, base)]
        while frontier:  # nearest the target first, since any way within range will do
            _, length, here = heappop(frontier)
            for there in (t for t in neighbours[here] if t not in airspace):
                if length + 1 < flown.get(there, reach + 1) and length + 1 + left(there) <= reach:
                    if there == hex_:
                        return True
                    flown[there] = length + 1
                    heappush(frontier, (left(there), length + 1, there))
        return False

    def terrain(self, hex_: str) -> Terrain:
        return self._terrain[self._map.hexes[hex_].terrain]

    def river(self, a: str, b: str) -> Terrain | None:
        features = self._map.between(a, b)
        return next((self._terrain[river] for river in RIVERS if river in features), None)

    def river_factor(self, a: str, b: str) -> Fraction:
        """11.42"""
        river = self.river(a, b)
        return river.attack if river else Fraction(1)

    @cached_property
    def cheapest_step(self) -> int:
        """No step on the map costs less, for any unit in any weather."""
        entered = (kind for name, kind in self._terrain.items() if name not in RIVERS)
        return min(POINT, *(min(kind.mechanized, kind.infantry) for kind in entered))

    def costs_from(self, here: str, *, mechanized: bool) -> dict[str, int]:
        """The terrain cost of each way out of a hex, in twelfths of a point."""
        key = here, mechanized
        if key not in self._costs:
            self._costs[key] = {t: self._cost(here, t, mechanized) for t in self.exits[here]}
        return self._costs[key]

    def _cost(self, here: str, there: str, mechanized: bool) -> int:
        return self.by_road_if_less(here, there, mechanized, self.across(here, there, mechanized))

    def across(self, here: str, there: str, mechanized: bool, *, frozen: bool = False) -> int:
        """5.31: the cost of a step across country. 17.21: a frozen major river adds nothing."""
        hexside = self._map.between(here, there)
        is_ice = frozen and "major-river" in hexside
        terrain = self._map.hexes[there].terrain
        return self._columns[mechanized].of(terrain, frozenset() if is_ice else hexside)

    def by_road_if_less(self, here: str, there: str, mechanized: bool, cost: int) -> int:
        has_road = there in self.roads[here]
        return min(cost, self._columns[mechanized].enter["road"]) if has_road else cost

    def check_land(self, hex_: str, rule: str) -> None:
        if hex_ not in self.land:
            place = self._map.hexes[hex_]
            what = "sea" if place.terrain == "sea" else f"in {place.country}, which is out of play"
            raise IllegalOrderError(rule, f"{hex_} is {what}", "keep to the land that is in play")

    def check_step(self, here: str, there: str, rule: str, exits: Links | None = None) -> None:
        """Raise unless a land unit could go, or attack, from one hex into the other."""
        if there in (ways := (exits or self.exits)[here]):
            return
        way_out = f"{here} leads to {' '.join(ways)}"
        if there not in self._map.neighbours[here]:
            raise IllegalOrderError(rule, f"{there} is not next to {here}", way_out)
        self.check_land(there, rule)
        raise IllegalOrderError(rule, f"the hexside from {here} to {there} is closed", way_out)


def _column(charts: Charts, *, mechanized: bool) -> TerrainCosts:
    costs = {n: t.mechanized if mechanized else t.infantry for n, t in charts.terrain.items()}
    return TerrainCosts(costs, {river: costs[river] for river in RIVERS})
