"""Land and sea: each hex's country and terrain, the coast, and the hexsides that are water."""

from collections import defaultdict
from collections.abc import Mapping

import shapely

from pbm.errors import PbmError, did_you_mean

from .draft import LAND, SEA, Cell, Draft
from .geography import Geography
from .grid import Grid, Point
from .projection import Projection
from .rasters import Rasters
from .recipe import Recipe, Thresholds
from .terrain import classify

_HAIR = 1e-5


def survey(recipe: Recipe, grid: Grid, geography: Geography) -> Draft:
    limits, projection, rasters = recipe.thresholds, Projection(recipe.window), Rasters()
    draft = Draft({n: Cell() for n in grid.centres}, {side: set() for side in grid.sides})
    hexagons = {number: shapely.Polygon(grid.corners(number)) for number in grid.centres}
    grounds = _cut_up(geography.land, hexagons)
    shares = {name: _cut_up(area, hexagons) for name, area in geography.countries.items()}
    claimed = _claimed(recipe, grid, grounds)
    for number, ground in grounds.items():
        if claimed.get(number, ground.area >= limits.land * hexagons[number].area):
            cell = draft.cells[number]
            # By area, as many a coastal hex has its centre in the water.
            areas = {name: parts[number].area for name, parts in shares.items() if number in parts}
            cell.country = claimed.get(number) or max(areas, key=areas.__getitem__)
            points = _sample(ground, grid.centres[number], limits.samples)
            measures = rasters.measure([projection.to_degrees(*point) for point in points])
            cell.terrain = classify(measures, recipe.terrain)
    inland = {
        number
        for number, part in _cut_up(geography.continents, hexagons).items()
        if 1 - part.area / hexagons[number].area < limits.coast
    }
    _mark_coast(draft, inland)
    _mark_water(draft, grid, grounds, limits)
    return draft


def _claimed(recipe: Recipe, grid: Grid, grounds: Mapping[str, shapely.Geometry]) -> dict[str, str]:
    claimed: dict[str, str] = {}
    for claim in recipe.claims:
        if claim.country and claim.country not in recipe.countries:
            hint = did_you_mean(claim.country, recipe.countries)
            raise PbmError(f"a claim names {claim.country}, which is not a country{hint}")
        for number in map(grid.find, claim.hexes):
            if number in claimed:
                raise PbmError(f"{number} is claimed twice")
            if claim.country and number not in grounds:
                raise PbmError(f"a claim names {number}, which has no land; it needs a landfill")
            claimed[number] = claim.country
    return claimed


def _cut_up(
    area: shapely.Geometry, hexagons: Mapping[str, shapely.Geometry]
) -> dict[str, shapely.Geometry]:
    """The part of an area in each hex that it touches. Cutting rows first is far quicker."""
    shapely.prepare(area)
    parts = {}
    rows: defaultdict[float, list[str]] = defaultdict(list)
    for number, hexagon in hexagons.items():
        if area.contains(hexagon):
            parts[number] = hexagon
        elif area.intersects(hexagon):
            rows[hexagon.bounds[1]].append(number)
    for row in rows.values():
        strip = area & shapely.box(*shapely.total_bounds([hexagons[number] for number in row]))
        parts |= {number: strip & hexagons[number] for number in row}
    return parts


def _sample(ground: shapely.Geometry, centre: Point, across: int) -> list[Point]:
    steps = [step / across for step in range(-across, across + 1)]
    points = [(centre[0] + east, centre[1] + north) for east in steps for north in steps]
    inside = shapely.contains_xy(ground, points)
    found = [point for point, is_land in zip(points, inside, strict=True) if is_land]
    return found or [ground.representative_point().coords[0]]


def _mark_coast(draft: Draft, inland: set[str]) -> None:
    """A lake's shore is no coast, since no fleet can reach it."""
    open_sea = {number for number in draft.cells.keys() - inland if not draft.is_land(number)}
    beside = {number for side in draft.sides if open_sea.intersection(side) for number in side}
    for number in filter(draft.is_land, (draft.cells.keys() - inland) | beside):
        draft.cells[number].features.add("coast")


def _mark_water(
    draft: Draft, grid: Grid, grounds: Mapping[str, shapely.Geometry], limits: Thresholds
) -> None:
    # Without `straits`, a hex with land on both shores of a strait or lake is a bridge.
    footing = {
        number: (_largest(ground) if limits.straits else ground).buffer(_HAIR, quad_segs=1)
        for number, ground in grounds.items()
        if draft.is_land(number)
    }
    for (a, b), ends in grid.sides.items():
        if draft.is_land(a, b):
            line = shapely.LineString(ends)
            if (line & footing[a] & footing[b]).length < limits.crossing * line.length:
                draft.sides[a, b].add(SEA)


def bar_ships(draft: Draft, grid: Grid, geography: Geography, channel: float) -> None:
    """Only the largest water of a hex counts, so that an isthmus is no passage."""
    hexagons = {
        number: shapely.Polygon(grid.corners(number))
        for number, cell in draft.cells.items()
        if "coast" in cell.features
    }
    grounds = _cut_up(geography.continents, hexagons)
    waters = {}
    for number, hexagon in hexagons.items():
        water = hexagon - grounds.get(number, shapely.Polygon())
        waters[number] = water if water.is_empty else _largest(water).buffer(_HAIR, quad_segs=1)
    for (a, b), ends in grid.sides.items():
        if a in waters and b in waters:
            line = shapely.LineString(ends)
            if (line & waters[a] & waters[b]).length < channel * line.length:
                draft.sides[a, b].add(LAND)


def _largest(ground: shapely.Geometry) -> shapely.Geometry:
    return max(shapely.get_parts(ground), key=lambda part: part.area)
