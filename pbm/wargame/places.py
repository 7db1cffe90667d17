"""Sets of hexes as a gamebox names them: `0101..0110, Smolensk, west-edge`."""

from collections.abc import Mapping

from pbm.engine.grid.hexmap import HexMap
from pbm.errors import did_you_mean

_EDGES = {"west": (0, min), "east": (0, max), "north": (1, min), "south": (1, max)}


class Gazetteer:
    """`own` holds the gamebox's names for sets. Each may use those before it."""

    def __init__(self, hexmap: HexMap, own: Mapping[str, str] | None = None) -> None:
        self._map, self._own = hexmap, dict(own or {})
        self._named: dict[str, set[str]] = {}
        for number, place in hexmap.hexes.items():
            for word in (place.country, place.terrain, *place.features):
                self._named.setdefault(word.casefold(), set()).add(number)
        towns: dict[str, set[str]] = {}
        for number, place in hexmap.hexes.items():
            towns.setdefault(place.name.casefold(), set()).add(number)
        self._named |= towns

    def hexes(self, text: str, within: tuple[str, ...] = ()) -> frozenset[str]:
        """Raises ValueError for a word that names none."""
        parts = filter(None, map(str.strip, text.split(",")))
        return frozenset[str]().union(*(self._part(part, within) for part in parts))

    def _part(self, part: str, within: tuple[str, ...]) -> set[str] | frozenset[str]:
        if part in self._own and part not in within:
            return self.hexes(self._own[part], (*within, part))
        if (edge := part.removesuffix("-edge")) != part and edge in _EDGES:
            axis, outermost = _EDGES[edge]
            lines = {number: self._map.grid(number)[axis] for number in self._map.hexes}
            last = outermost(lines.values(), default=0)
            return {number for number, line in lines.items() if line == last}
        if part.casefold() in self._named:
            return self._named[part.casefold()]
        return {number for word in part.split() for number in self._block(word, part)}

    def _block(self, word: str, part: str) -> list[str]:
        hexmap, ends = self._map, [self._map.meant_by(end) for end in word.split("..")]
        if len(ends) > 2 or any(len(end) != 1 for end in ends):
            is_hex = any(map(hexmap.read, word.split("..")))
            names = (*self._own, *(place.name for place in hexmap.hexes.values()))
            hint = did_you_mean(part, filter(None, names)) or "; name a hex, a town or an edge"
            what = f"hex {word} is not on the map" if is_hex else f"the map has no place '{part}'"
            raise ValueError(f"{what}{'; name one that is' if is_hex else hint}")
        if len(ends) == 1:
            return ends[0]
        (a,), (b,) = ends
        columns, rows = (
            range(min(ends), max(ends) + 1)
            for ends in ((hexmap.column(a), hexmap.column(b)), (hexmap.row(a), hexmap.row(b)))
        )
        sheet = (number for number in hexmap.hexes if hexmap.sheet_of(number) == hexmap.sheet_of(a))
        return [n for n in sheet if hexmap.column(n) in columns and hexmap.row(n) in rows]
