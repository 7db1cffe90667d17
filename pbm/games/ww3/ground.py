"""3.1 What the map means."""

from functools import cache, lru_cache

from pbm.engine.hexmap import HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import spread
from pbm.wargame.movement import links_into

WEATHER_ROWS = range(21, 31)  # 5.3


class Ground:
    def __init__(self, hexmap: HexMap) -> None:
        self._map, self.neighbours = hexmap, hexmap.neighbours
        self.having, self.open_exits = cache(self._having), cache(self._open_exits)
        self.country = {
            n: hex_.country for n, hex_ in hexmap.hexes.items() if hex_.terrain != "sea"
        }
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

    def _having(self, *features: str) -> frozenset[str]:
        return frozenset(self._map.having(*features))

    def _within(self, *countries: str) -> frozenset[str]:
        return frozenset(hex_ for hex_, country in self.country.items() if country in countries)

    def _by_sea(
        self, start: str, limit: int, closed: frozenset[str] = frozenset()
    ) -> dict[str, int]:
        return spread([start], self.lanes.__getitem__, limit, avoid=closed)

    def is_mountain(self, a: str, b: str) -> bool:
        return "mountain" in self._map.between(a, b)

    def _open_exits(self, hex_: str) -> list[str]:
        """Those that are not across a Blocked hexside."""
        return [there for there in self.exits[hex_] if not self.is_mountain(hex_, there)]

    def has_weather(self, hex_: str) -> bool:
        return int(hex_[:2]) in WEATHER_ROWS

    def check_step(self, here: str, there: str, rule: str) -> None:
        """Raise unless a land unit could go, or attack, from one hex into the other."""
        if there in (ways := self.exits[here]):
            return
        way_out = f"{here} leads to {' '.join(ways)}" if ways else "it is an island"
        if there not in self._map.neighbours[here]:
            raise IllegalOrderError(rule, f"{there} is not next to {here}", way_out)
        raise IllegalOrderError(rule, f"the sea lies between {here} and {there}", way_out)
