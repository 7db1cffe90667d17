"""Land and sea: each hex's country and terrain, the coast, and the outline to draw."""

from collections.abc import Mapping

import shapely

from .draft import SEA, Cell, Draft
from .grid import Grid, Point
from .projection import Projection
from .rasters import Rasters
from .recipe import Recipe, Thresholds
from .terrain import classify

_SAMPLES_ACROSS = 20


def survey(recipe: Recipe, grid: Grid, countries: Mapping[str, shapely.Geometry]) -> Draft:
    land = shapely.union_all(list(countries.values()))
    projection, rasters = Projection(recipe.window), Rasters()
    draft = Draft({n: Cell() for n in grid.centres}, {side: set() for side in grid.sides})
    for number, cell in draft.cells.items():
        hexagon = shapely.Polygon(grid.corners(number))
        ground = hexagon.intersection(land)
        share = ground.area / hexagon.area
        if share < recipe.thresholds.land:
            continue
        # By area, as many a coastal hex has its centre in the water.
        areas = {name: hexagon.intersection(area).area for name, area in countries.items()}
        cell.country = max(areas, key=areas.__getitem__)
        points = [projection.to_degrees(*point) for point in _sample(ground, grid.centres[number])]
        cell.terrain = classify(rasters.measure(points), recipe.terrain)
        if 1 - share >= recipe.thresholds.coast:
            cell.features.add("coast")
    _mark_shores(draft, grid, land, recipe.thresholds)
    draft.outline = _outline(grid, land, recipe.thresholds)
    return draft


def _sample(ground: shapely.Geometry, centre: Point) -> list[Point]:
    steps = [step / _SAMPLES_ACROSS for step in range(-_SAMPLES_ACROSS, _SAMPLES_ACROSS + 1)]
    shapely.prepare(ground)
    points = ((centre[0] + east, centre[1] + north) for east in steps for north in steps)
    return [point for point in points if shapely.contains_xy(ground, *point)]


def _mark_shores(draft: Draft, grid: Grid, land: shapely.Geometry, limits: Thresholds) -> None:
    for side, ends in grid.sides.items():
        if draft.is_land(*side):
            line = shapely.LineString(ends)
            if line.intersection(land).length < limits.crossing * line.length:
                draft.sides[side].add(SEA)
        else:
            for number in filter(draft.is_land, side):
                draft.cells[number].features.add("coast")


def _outline(grid: Grid, land: shapely.Geometry, limits: Thresholds) -> list[list[Point]]:
    # The margin keeps the cut edge, which is no coast, out of the picture.
    frame = shapely.MultiPoint(list(grid.centres.values())).envelope.buffer(0.8, join_style="mitre")
    parts = shapely.get_parts(land.intersection(frame).simplify(limits.detail).normalize())
    return [list(part.exterior.coords)[:-1] for part in parts if part.area >= limits.islet]
