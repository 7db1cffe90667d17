"""5.3, 5.4 and 6.1 What the map means: where land units can go, and at what cost."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from pbm.engine.hexmap import HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.errors import PbmError
from pbm.games.moscow.charts import Charts, Terrain
from pbm.games.moscow.scenario import Scenario

PORTS = ("major-port", "minor-port")
AIRBASES = ("major-airbase", "minor-airbase")
WORKS = ("industrial", "refinery", "aircraft-factory")
RIVERS = ("major-river", "minor-river")
_BARRIERS = frozenset({"blocked", "sea"})

Links = dict[str, tuple[str, ...]]
"""From each hex, the neighbours that some kind of way leads to."""


class Ground:
    def __init__(self, hexmap: HexMap, charts: Charts, scenario: Scenario) -> None:
        self._map, self._terrain = hexmap, charts.terrain
        self.country = {
            number: hex_.country
            for number, hex_ in hexmap.hexes.items()
            if hex_.terrain != "sea" and hex_.country in scenario.nation_of_country
        }
        self.land = frozenset(self.country)
        """The hexes that are in play."""
        for number in self.country:
            if (terrain := hexmap.hexes[number].terrain) not in self._terrain:
                raise PbmError(f"hex {number} is '{terrain}', which the terrain chart lacks")
        self._costs: dict[tuple[str, bool], dict[str, int]] = {}
        self._within: dict[frozenset[str], frozenset[str]] = {}

    @cached_property
    def exits(self) -> Links:
        """From each hex, the neighbours that a land unit could enter (5.32)."""
        return {
            here: tuple(
                there
                for there in around
                if there in self.land and not self._map.between(here, there) & _BARRIERS
            )
            for here, around in self._map.neighbours.items()
        }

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
        return {
            here: tuple(
                there
                for there in self.exits[here]
                if (here in zones and there in zones) or ways & self._map.between(here, there)
            )
            for here in self._map.hexes
        }

    def having(self, *features: str) -> list[str]:
        return [number for number in self._map.having(*features) if number in self.land]

    @cached_property
    def airbases(self) -> list[str]:
        return self.having(*AIRBASES)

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

    def terrain(self, hex_: str) -> Terrain:
        return self._terrain[self._map.hexes[hex_].terrain]

    def river(self, a: str, b: str) -> Terrain | None:
        features = self._map.between(a, b)
        return next((self._terrain[river] for river in RIVERS if river in features), None)

    def river_factor(self, a: str, b: str) -> Fraction:
        """11.42"""
        river = self.river(a, b)
        return river.attack if river else Fraction(1)

    def costs_from(self, here: str, *, mechanized: bool) -> dict[str, int]:
        """The terrain cost of each way out of a hex, in twelfths of a point."""
        key = here, mechanized
        if key not in self._costs:
            self._costs[key] = {t: self._cost(here, t, mechanized) for t in self.exits[here]}
        return self._costs[key]

    def _cost(self, here: str, there: str, mechanized: bool) -> int:
        def price(terrain: Terrain | None) -> int:
            return 0 if not terrain else terrain.mechanized if mechanized else terrain.infantry

        across_country = price(self.terrain(there)) + price(self.river(here, there))  # 5.31
        if there in self.roads[here]:
            return min(across_country, price(self._terrain["road"]))
        return across_country

    def check_land(self, hex_: str, rule: str) -> None:
        if hex_ not in self.land:
            place = self._map.hexes[hex_]
            what = "sea" if place.terrain == "sea" else f"in {place.country}, which is out of play"
            raise IllegalOrderError(rule, f"{hex_} is {what}", "keep to the land that is in play")

    def check_step(self, here: str, there: str, rule: str) -> None:
        """Raise unless a land unit could go, or attack, from one hex into the other."""
        if there in self.exits[here]:
            return
        way_out = f"{here} leads to {' '.join(self.exits[here])}"
        if there not in self._map.neighbours[here]:
            raise IllegalOrderError(rule, f"{there} is not next to {here}", way_out)
        self.check_land(there, rule)
        raise IllegalOrderError(rule, f"the hexside from {here} to {there} is closed", way_out)
