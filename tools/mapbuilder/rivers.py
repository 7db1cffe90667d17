"""Moves a river onto the unbroken chain of hexsides that follows it best."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise

import shapely

from pbm.errors import PbmError

from .draft import SEA, Draft
from .grid import Grid, Point
from .paths import Graph
from .recipe import River

_STEP = 0.02
"""The cost of any hexside, so that the chain does not follow every meander."""
_ON_BORDER = 0.1
_VALLEY = 2
"""How far from its course, in hex widths, a river may be laid."""


def lay_river(
    draft: Draft, grid: Grid, river: River, course: shapely.Geometry, ends: Sequence[Point] = ()
) -> None:
    shapely.prepare(course)
    near = shapely.dwithin(course, shapely.points([a for a, _ in grid.sides.values()]), _VALLEY)
    sides = {
        corners: side
        for (side, corners), is_near in zip(grid.sides.items(), near, strict=True)
        if is_near and draft.is_land(*side)
    }
    costs = {
        corners: (_STEP + course.distance(shapely.LineString(corners).centroid) ** 2)
        * (_ON_BORDER if river.frontier and draft.is_border(side) else 1)
        for corners, side in sides.items()
    }
    stops = sorted({corner for corners in sides for corner in corners})
    source, mouth = (min(stops, key=lambda c: math.dist(c, end)) for end in ends or _tips(course))
    chain = Graph(costs).cheapest(source, mouth)
    if not chain:
        raise PbmError(f"no chain of hexsides follows the {river.name} from end to end")
    for a, b in pairwise(chain):
        features = draft.sides[sides.get((a, b)) or sides[b, a]]
        if SEA not in features:
            features.add(river.feature)


def _tips(course: shapely.Geometry) -> tuple[Point, Point]:
    """A river comes in pieces and in no order: its ends are the two tips farthest apart."""
    tips: list[Point] = [part.coords[i] for part in shapely.get_parts(course) for i in (0, -1)]
    return max(combinations(sorted(tips), 2), key=lambda pair: math.dist(*pair))
