"""The steps of a build, in order."""

from collections.abc import Mapping
from pathlib import Path

import shapely

from pbm.worlds.maps import read_map

from .draft import Atlas, Draft
from .edges import mark_rim, part_islands
from .geography import gather
from .grid import Grid, numbers
from .insets import paste_hexes, paste_hexsides
from .land import bar_ships, survey
from .layers import spread
from .natural_earth import NaturalEarth
from .overrides import override_hexes, override_hexsides
from .passes import PASS, open_passes
from .places import settle
from .projection import Projection
from .recipe import Recipe
from .rivers import lay_river
from .routes import PRIMARY, ROAD, SECONDARY, Surveyor, clear_zones
from .sheets import cut, joins


def build(recipe: Recipe, natural_earth: Path, root: Path) -> Atlas:
    """`root` is the folder that the recipe's own folders are relative to."""
    window = recipe.window
    grid = Grid(window.numbering, numbers(window.rows, window.columns), window.sheets)
    earth = NaturalEarth(natural_earth, window)
    geography = gather(recipe, grid, earth)
    insets = {inset: read_map(root / inset.folder) for inset in recipe.insets}

    draft = survey(recipe, grid, geography)
    # Places, rivers and routes follow borders and terrain, so these are corrected first.
    override_hexes(draft, grid, recipe.overrides)
    places = settle(draft, grid, geography, recipe)
    for inset, source in insets.items():
        places |= paste_hexes(draft, grid, inset, source)
    for layer in recipe.layers:
        spread(draft, grid, Projection(window), layer)
    mark_rim(draft, recipe.window.columns[0], recipe.rim)
    part_islands(draft)

    _lay_rivers(draft, grid, earth, recipe)
    for inset, source in insets.items():
        paste_hexsides(draft, grid, inset, source)
    if recipe.thresholds.channel is not None:
        bar_ships(draft, grid, geography, recipe.thresholds.channel)
    override_hexsides(draft, grid, recipe.overrides)
    _lay_routes(draft, grid, earth, recipe, places)
    draft.keep_the_greater()
    sheets = {s: cut(draft, grid, s, geography.land, recipe.thresholds) for s in window.sheets}
    return Atlas(sheets, joins(draft, grid, window.sheets))


def _lay_rivers(draft: Draft, grid: Grid, earth: NaturalEarth, recipe: Recipe) -> None:
    projection = Projection(recipe.window)
    for river in recipe.rivers:
        if river.course:
            course = shapely.LineString([projection.to_grid(*point) for point in river.course])
        else:
            course = earth.river(river.natural_earth)
        lay_river(draft, grid, river, course, [projection.to_grid(*e) for e in river.ends or ()])


def _lay_routes(
    draft: Draft, grid: Grid, earth: NaturalEarth, recipe: Recipe, places: Mapping[str, str]
) -> None:
    if recipe.primary_rail or recipe.secondary_rail:
        railways = Surveyor(draft, grid, earth.railways(), places)
        railways.lay(recipe.primary_rail, (PRIMARY, ROAD))
        railways.lay(recipe.secondary_rail, (SECONDARY, ROAD))
    if recipe.roads:
        Surveyor(draft, grid, earth.roads(), places).lay(recipe.roads, (ROAD,))
    if recipe.passes:
        Surveyor(draft, grid, earth.roads(), places).lay(recipe.passes, (PASS,))
        open_passes(draft)
    clear_zones(draft)
