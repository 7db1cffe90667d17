"""What the map means, and what its terrain costs each class of unit."""

from functools import cache, lru_cache

from pbm.engine.hexmap import HexMap
from pbm.errors import PbmError, did_you_mean
from pbm.games.gulf.charts import Charts, Terrain
from pbm.games.gulf.counters import Kind
from pbm.games.gulf.scenario import Scenario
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
        if hex_ := self._towns.get(town) or (town.zfill(4) if town.zfill(4) in self.land else ""):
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
