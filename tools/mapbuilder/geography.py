"""The countries and shores of the period, as shapes on the grid."""

from collections.abc import Iterable
from dataclasses import dataclass

import shapely

from pbm.errors import PbmError, did_you_mean

from .grid import Grid, Point
from .natural_earth import NaturalEarth
from .projection import Projection
from .recipe import Recipe

_LANDFILL_RADIUS = 0.33
_INLAND_SEA = 1.0
"""In square hex widths. A smaller gap between countries is an enclave or a rounding error."""


@dataclass(frozen=True)
class Geography:
    countries: dict[str, shapely.Geometry]
    land: shapely.Geometry
    continents: shapely.Geometry
    """The land with its lakes and inland seas: all that is not open sea."""

    def country_at(self, point: Point) -> str:
        """The nearest, as a port's position is often just offshore."""
        spot = shapely.Point(point)
        holding = (name for name, area in self.countries.items() if area.intersects(spot))
        return next(holding, "") or min(
            self.countries, key=lambda n: self.countries[n].distance(spot)
        )


def gather(recipe: Recipe, grid: Grid, earth: NaturalEarth) -> Geography:
    countries = _countries(recipe, earth)
    fills = []
    for landfill in recipe.landfills:
        if landfill.country not in countries:
            hint = did_you_mean(landfill.country, countries)
            raise PbmError(f"a landfill names {landfill.country}, which is not a country{hint}")
        centres = [grid.centres[grid.find(number)] for number in landfill.hexes]
        spine = shapely.LineString(centres) if centres[1:] else shapely.Point(centres[0])
        fills.append(spine.buffer(_LANDFILL_RADIUS))
        countries[landfill.country] |= fills[-1]
    shapely.prepare(list(countries.values()))
    whole = _mended(shapely.union_all(list(countries.values())))
    lakes = [_without(lake, fills) for lake in _lakes(recipe, earth)]
    continents = [shapely.Polygon(part.exterior) for part in shapely.get_parts(whole)]
    return Geography(countries, _without(whole, lakes), shapely.union_all(continents))


def _countries(recipe: Recipe, earth: NaturalEarth) -> dict[str, shapely.Geometry]:
    parted = {n: earth.provinces(c.provinces) for n, c in recipe.countries.items() if c.provinces}
    countries = {}
    for name, country in recipe.countries.items():
        whole = earth.country(country.codes) if country.codes else shapely.Polygon()
        countries[name] = (
            whole | parted[name] if name in parted else _without(whole, parted.values())
        )
    return countries


def _without(area: shapely.Geometry, others: Iterable[shapely.Geometry]) -> shapely.Geometry:
    """An area that loses nothing is left untouched, down to the order of its points."""
    touching = [other for other in others if other.intersects(area)]
    return area - shapely.union_all(touching) if touching else area


def _mended(land: shapely.Geometry) -> shapely.Geometry:
    """Without the slivers that are left between countries."""
    return shapely.MultiPolygon(
        [
            shapely.Polygon(
                part.exterior, [r for r in part.interiors if shapely.Polygon(r).area > _INLAND_SEA]
            )
            for part in shapely.get_parts(land)
            if part.area
        ]
    )


def _lakes(recipe: Recipe, earth: NaturalEarth) -> list[shapely.Geometry]:
    projection, smallest = Projection(recipe.window), recipe.thresholds.lake
    lakes = [
        shapely.Polygon([projection.to_grid(*point) for point in lake.outline])
        for lake in recipe.lakes
    ]
    if smallest is not None:
        lakes += [lake for lake in shapely.get_parts(earth.lakes()) if lake.area >= smallest]
    return lakes
