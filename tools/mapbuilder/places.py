"""Towns and airfields: which hex each is in, and what it brings to that hex."""

from collections.abc import Iterable

from pbm.errors import PbmError

from .draft import Cell, Draft
from .gazetteer import Gazetteer
from .geography import Geography
from .grid import Grid, Point
from .projection import Projection
from .recipe import Rank, Recipe

_FARTHEST = 1.4
"""How far, in hex widths, a place may be from the centre of the hex that it is put in."""


def settle(draft: Draft, grid: Grid, geography: Geography, recipe: Recipe) -> dict[str, str]:
    """Puts the places on the map, and returns the hex of each. The first in a hex names it."""
    gazetteer, projection = Gazetteer(), Projection(recipe.window)
    found: dict[str, str] = {}
    for place in recipe.places:
        if place.name in found:
            raise PbmError(f"two places are called {place.name}")
        if place.hex:
            number: str | None = grid.find(place.hex)
        else:
            point = projection.to_grid(*(place.at or gazetteer.look_up(place).degrees))
            number = _home(draft, grid, geography, point)
        if not number or not draft.is_land(number):
            raise PbmError(f"{place.name} is in no land hex of its country; pin it to one")
        cell = draft.cells[number]
        if place.label and not cell.name:
            cell.name = place.name
        cell.features.update(place.features)
        if place.town:
            weight = recipe.towns.weights.get(place.town[1], 1)
            _rank(cell, weight * gazetteer.look_up(place).population, recipe.towns.ranks)
        found[place.name] = number
    return found


def _home(draft: Draft, grid: Grid, geography: Geography, point: Point) -> str | None:
    """A town on a shore or a border stays in its own country."""
    country = geography.country_at(point)
    among = (number for number, cell in draft.cells.items() if cell.country == country)
    return grid.nearest(point, among, _FARTHEST)


def _rank(cell: Cell, population: float, ranks: Iterable[Rank]) -> None:
    if rank := next((rank for rank in ranks if population >= rank.population), None):
        cell.terrain = rank.terrain or cell.terrain
        cell.features.update(rank.add)
