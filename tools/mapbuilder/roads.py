"""Roads. Real ones touch nearly every hex, so only those between the recipe's places are kept."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import shapely

from pbm.errors import PbmError, did_you_mean

from .draft import Draft
from .grid import Grid, side
from .paths import cheapest

_NO_REAL_ROAD = 1.5
_BORDER = 0.5
_ROUGH = 0.3
_SHARED = 0.8
"""The cost of a stretch already laid: routes merge rather than run side by side."""


def lay_roads(
    draft: Draft,
    grid: Grid,
    real: shapely.Geometry,
    routes: Sequence[Sequence[str]],
    places: Mapping[str, str],
) -> None:
    shapely.prepare(real)
    costs = {
        pair: (1.0 if real.intersects(shapely.LineString(ends)) else _NO_REAL_ROAD)
        + _BORDER * draft.is_border(pair)
        + _ROUGH * sum(draft.cells[number].terrain == "rough" for number in pair)
        for pair, ends in grid.sides.items()
        if draft.is_land(*pair) and not draft.sides[pair] & {"sea", "blocked"}
    }
    for route in routes:
        for name in route:
            if name not in places:
                raise PbmError(f"a road passes {name}, not a place{did_you_mean(name, places)}")
        for start, end in pairwise(route):
            path = cheapest(costs, places[start], places[end])
            if not path:
                raise PbmError(f"no road can run from {start} to {end}")
            for a, b in pairwise(path):
                draft.sides[side(a, b)].add("road")
                costs[side(a, b)] = _SHARED
