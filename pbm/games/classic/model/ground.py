"""What the settings make of the map: the cost of each step, contact, cover and sight."""

from collections.abc import Iterator
from functools import cache

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import Links
from pbm.engine.grid.sightlines import sightline
from pbm.games.classic.model import settings
from pbm.games.classic.model.settings import Hexside, Settings, exact
from pbm.wargame.places import Gazetteer

POINT = 12
"""Costs are counted in twelfths of a movement point."""


def points(value: float) -> int:
    return round(exact(value) * POINT)


class Ground:
    def __init__(self, hexmap: HexMap, rules: Settings) -> None:
        self._map, self._rules = hexmap, rules
        self.gazetteer = Gazetteer(hexmap, rules.places)
        self.hexes = cache(self.gazetteer.hexes)
        self.steps = {
            here: {t: cost for t in near if (cost := self._cost(here, t)) is not None}
            for here, near in hexmap.neighbours.items()
        }
        """From each hex: those that a unit can step into, with the cost."""
        self.contact: Links = {
            here: tuple(
                t for t in near if not any(s.blocks_zones for s in self._uncrossed(here, t))
            )
            for here, near in hexmap.neighbours.items()
        }
        """Those that its zone covers, and that it can attack."""
        self._numbers = {place: number for number, place in hexmap.axial.items()}

    def in_hex(self, hex_: str) -> Iterator[tuple[str, settings.Ground]]:
        place, rules = self._map.hexes[hex_], self._rules
        yield place.terrain, rules.terrain[place.terrain]
        yield from (
            (word, rules.features[word]) for word in place.features if word in rules.features
        )

    def on_hexside(self, a: str, b: str) -> Iterator[tuple[str, Hexside]]:
        known = self._rules.hexsides
        return ((word, known[word]) for word in sorted(self._map.between(a, b)) if word in known)

    def _uncrossed(self, a: str, b: str) -> list[Hexside]:
        found = dict(self.on_hexside(a, b))
        crossed = {word for side in found.values() for word in side.crosses}
        return [side for word, side in found.items() if word not in crossed]

    def is_barred(self, hex_: str) -> bool:
        return any(ground.cost == "barred" for _, ground in self.in_hex(hex_))

    def is_open(self, hex_: str) -> bool:
        """Whether a unit can stand there."""
        return not self.is_barred(hex_) or bool(self.steps[hex_])

    def _cost(self, here: str, there: str) -> int | None:
        sides = self._uncrossed(here, there)
        if any(side.cost == "barred" for side in sides):
            return None
        ways = [points(side.route) for side in sides if side.route is not None]
        if not (self.is_barred(here) or self.is_barred(there)):
            terrain, *features = (ground.cost for _, ground in self.in_hex(there))
            ways.append(
                sum(points(float(c or 0)) for c in (1 if terrain is None else terrain, *features))
            )
        extra = sum(points(float(side.cost or 0)) for side in sides)
        return min(ways) + extra if ways else None

    def why_barred(self, here: str, there: str) -> tuple[str, str]:
        """The word of what closes a step, and its rule."""
        found = (*self.on_hexside(here, there), *self.in_hex(there), *self.in_hex(here))
        return next((word, ground.rule) for word, ground in found if ground.cost == "barred")

    def sees(self, a: str, b: str) -> bool:
        """A line along a hexside is blocked only if the hexes on both sides block."""
        (q, r), end = self._map.axial[a], self._map.axial[b]
        line = sightline((end[0] - q, end[1] - r))

        def blocks(offset: tuple[int, int]) -> bool:
            hex_ = self._numbers.get((q + offset[0], r + offset[1]))
            return bool(hex_ and any(ground.blocks_sight for _, ground in self.in_hex(hex_)))

        return not any(map(blocks, line.crossed)) and not any(
            all(map(blocks, p)) for p in line.skirted
        )
