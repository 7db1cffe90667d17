"""Moves a river onto the unbroken chain of hexsides that follows it best."""

import math
from itertools import combinations, pairwise

import shapely

from .draft import SEA, Draft
from .grid import Grid, Point
from .paths import cheapest

_STEP = 0.02
"""The cost of any hexside, so that the chain does not follow every meander."""
_ON_BORDER = 0.1
"""A river that is a frontier should stay one, though the hexes have moved the frontier."""


def lay_river(draft: Draft, grid: Grid, course: shapely.Geometry, feature: str) -> None:
    sides = {ends: side for side, ends in grid.sides.items() if draft.is_land(*side)}
    costs = {
        ends: (_STEP + course.distance(shapely.LineString(ends).centroid) ** 2)
        * (_ON_BORDER if draft.is_border(side) else 1)
        for ends, side in sides.items()
    }
    corners = sorted({corner for ends in sides for corner in ends})
    source, mouth = (min(corners, key=lambda c: math.dist(c, end)) for end in _ends(course))
    for a, b in pairwise(cheapest(costs, source, mouth)):
        features = draft.sides[sides.get((a, b)) or sides[b, a]]
        if SEA not in features:
            features.add(feature)


def _ends(course: shapely.Geometry) -> tuple[Point, Point]:
    """A river comes in pieces and in no order: its ends are the two tips farthest apart."""
    tips: list[Point] = [part.coords[i] for part in shapely.get_parts(course) for i in (0, -1)]
    return max(combinations(sorted(tips), 2), key=lambda pair: math.dist(*pair))
