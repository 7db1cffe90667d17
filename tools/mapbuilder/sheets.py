"""Cuts each sheet out of the whole map, so that sheets agree wherever they meet."""

from collections.abc import Iterable

import shapely
from shapely.affinity import translate

from pbm.engine.grid import hexes

from .draft import Draft
from .grid import Grid, Point, Side, side
from .recipe import Sheet, Thresholds

_MARGIN = 0.8
"""Keeps the cut edge, which is no coast, out of the picture."""


def cut(
    whole: Draft, grid: Grid, sheet: Sheet, land: shapely.Geometry, limits: Thresholds
) -> Draft:
    own = {grid.find(sheet.prefix + number): number for number in grid.window}
    frame = shapely.MultiPoint([grid.centres[name] for name in own]).envelope
    (x, y), (x0, y0) = hexes.centre(sheet.offset), hexes.centre((0, 0))
    shown = translate(land & frame.buffer(_MARGIN, join_style="mitre"), x0 - x, y0 - y)
    return Draft(
        {number: whole.cells[name] for name, number in own.items()},
        {side(own[a], own[b]): f for (a, b), f in whole.sides.items() if a in own and b in own},
        _outline(shown, limits),
    )


def joins(whole: Draft, grid: Grid, sheets: Iterable[Sheet]) -> dict[Side, set[str]]:
    """The hexsides that lie between two sheets, and so are on neither."""
    hexes_of = [{grid.find(sheet.prefix + number) for number in grid.window} for sheet in sheets]
    return {p: f for p, f in whole.sides.items() if not any(h.issuperset(p) for h in hexes_of)}


def _outline(land: shapely.Geometry, limits: Thresholds) -> list[list[Point]]:
    """A lake's ring runs the other way round, which makes it a hole when drawn."""
    return [
        list(ring.coords)[:-1]
        for part in shapely.get_parts(land.simplify(limits.detail).normalize())
        if part.area >= limits.islet
        for ring in (part.exterior, *part.interiors)
    ]
