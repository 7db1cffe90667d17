"""5.3 and 5.4 What the map means: where land units can go, and at what cost."""

from fractions import Fraction
from functools import cached_property

from pbm.engine.hexmap import HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.errors import PbmError
from pbm.games.moscow.charts import Charts, Terrain
from pbm.games.moscow.scenario import Scenario

PORTS = ("major-port", "minor-port")
AIRBASES = ("major-airbase", "minor-airbase")
RIVERS = ("major-river", "minor-river")
_BARRIERS = frozenset({"blocked", "sea"})


class Ground:
    def __init__(self, hexmap: HexMap, charts: Charts, scenario: Scenario) -> None:
        self._map, self._terrain = hexmap, charts.terrain
        self.land = frozenset(
            number
            for number, hex_ in hexmap.hexes.items()
            if hex_.terrain != "sea" and hex_.country in scenario.side_of_country
        )
        """The hexes that are in play."""
        for number in sorted(self.land):
            if (terrain := hexmap.hexes[number].terrain) not in self._terrain:
                raise PbmError(f"hex {number} is '{terrain}', which the terrain chart lacks")
        self._costs: dict[tuple[str, bool], dict[str, int]] = {}

    @cached_property
    def exits(self) -> dict[str, tuple[str, ...]]:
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
    def airbases(self) -> list[str]:
        return [number for number in self._map.having(*AIRBASES) if number in self.land]

    @cached_property
    def ports(self) -> list[str]:
        return [number for number in self._map.having(*PORTS) if number in self.land]

    @cached_property
    def prizes(self) -> frozenset[str]:
        """The hexes for which it matters who held them last."""
        cities = [n for n in self.land if self._map.hexes[n].terrain == "urban"]
        return frozenset((*cities, *self.airbases, *self.ports))

    def terrain(self, hex_: str) -> Terrain:
        return self._terrain[self._map.hexes[hex_].terrain]

    def river(self, a: str, b: str) -> Terrain | None:
        features = self._map.between(a, b)
        return next((self._terrain[river] for river in RIVERS if river in features), None)

    def river_factor(self, a: str, b: str) -> Fraction:
        """11.42"""
        river = self.river(a, b)
        return river.attack if river else Fraction(1)

    def has_road(self, a: str, b: str) -> bool:
        return "road" in self._map.between(a, b)

    def roads_from(self, hex_: str) -> list[str]:
        return [there for there in self.exits[hex_] if self.has_road(hex_, there)]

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
        if self.has_road(here, there):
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
