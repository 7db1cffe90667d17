"""The steps of a build, in order."""

from pathlib import Path

import shapely

from .draft import Draft
from .grid import Grid, numbers
from .land import survey
from .natural_earth import NaturalEarth
from .overrides import override_hexes, override_hexsides
from .places import settle
from .projection import Projection
from .recipe import Recipe
from .rivers import lay_river
from .roads import lay_roads


def build(recipe: Recipe, natural_earth: Path) -> Draft:
    window = recipe.window
    grid = Grid(window.numbering, numbers(window.rows, window.columns))
    projection, earth = Projection(window), NaturalEarth(natural_earth, window)
    countries = {name: earth.country(codes) for name, codes in recipe.countries.items()}
    draft = survey(recipe, grid, countries)
    # Rivers and roads follow borders and terrain, so these are corrected first.
    override_hexes(draft, recipe.overrides)
    places = settle(draft, grid, projection, recipe.places)
    for river in recipe.rivers:
        if river.course:
            course = shapely.LineString([projection.to_grid(*point) for point in river.course])
        else:
            course = earth.river(river.natural_earth)
        lay_river(draft, grid, course, river.feature)
    override_hexsides(draft, recipe.overrides)
    lay_roads(draft, grid, earth.roads(), recipe.roads, places)
    return draft
