"""Roads and railways. Real ones touch nearly every hex, so only the recipe's routes are kept."""

from collections.abc import Collection, Mapping
from itertools import pairwise

import shapely

from pbm.errors import PbmError, did_you_mean

from .draft import BLOCKED, MOUNTAIN, SEA, Draft
from .grid import Grid, side
from .paths import Graph
from .recipe import Routes

ROAD, PRIMARY, SECONDARY = "road", "primary-rail", "secondary-rail"
_ZONE = "comm-zone"

_NO_REAL_LINE = 1.5
_BORDER = 0.5
_CLIMB = {"rough": 0.3, MOUNTAIN: 0.5}
_PASS = 3.0
"""A route crosses a blocked hexside only to save a long way round, and then opens it."""
_SHARED = 0.8
"""The cost of a stretch already laid: routes merge rather than run side by side."""


class Surveyor:
    """Lays routes, preferring the hexsides that real lines of their kind cross."""

    def __init__(
        self, draft: Draft, grid: Grid, real: shapely.Geometry, places: Mapping[str, str]
    ) -> None:
        self._draft, self._grid, self._places = draft, grid, places
        shapely.prepare(real)
        costs = {
            pair: (1.0 if real.intersects(shapely.LineString(ends)) else _NO_REAL_LINE)
            + _BORDER * draft.is_border(pair)
            + sum(_CLIMB.get(draft.cells[number].terrain, 0) for number in pair)
            + _PASS * (BLOCKED in draft.sides[pair])
            for pair, ends in grid.sides.items()
            if draft.is_land(*pair) and SEA not in draft.sides[pair]
        }
        self._graph = Graph(costs | {pair: _SHARED for pair in costs if ROAD in draft.sides[pair]})

    def lay(self, routes: Routes, features: Collection[str]) -> None:
        for start, end in (leg for route in routes for leg in pairwise(route)):
            for a, b in pairwise(self._path(start, end)):
                self._draft.sides[side(a, b)].update(features)
                self._draft.sides[side(a, b)].discard(BLOCKED)
                self._graph.join(a, b, _SHARED)

    def _path(self, start: str, end: str) -> list[str]:
        cells, ends = self._draft.cells, (self._find(start), self._find(end))
        # A line that cut the corner of a third country would be of no use for supply.
        countries = {cells[number].country for number in ends}
        path = self._graph.cheapest(*ends, lambda number: cells[number].country in countries)
        if not path:
            raise PbmError(f"no route can run from {start} ({ends[0]}) to {end} ({ends[1]})")
        return path

    def _find(self, stop: str) -> str:
        if stop in self._grid:
            return self._grid.find(stop)
        if stop not in self._places:
            raise PbmError(f"a route passes {stop}, not a place{did_you_mean(stop, self._places)}")
        return self._places[stop]


def clear_zones(draft: Draft) -> None:
    """Within a communication zone, roads and secondary rail go without saying."""
    for pair, features in draft.sides.items():
        if all(_ZONE in draft.cells[number].features for number in pair):
            features -= {ROAD, SECONDARY}
