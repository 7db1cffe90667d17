"""Copies countries from a map that is already built, so that the two cannot disagree."""

from collections.abc import Collection

from pbm.engine.grid.hexmap import HexMap

from .draft import Cell, Draft
from .grid import Grid, side
from .recipe import Inset


def paste_hexes(draft: Draft, grid: Grid, inset: Inset, source: HexMap) -> dict[str, str]:
    """Returns the hex of each place that came with the countries."""
    places = {}
    for number in _members(source, inset.countries):
        place, name = source.hexes[number], grid.find(inset.prefix + number)
        draft.cells[name] = Cell(place.terrain, place.country, place.name, set(place.features))
        if place.name:
            places[place.name] = name
    return places


def paste_hexsides(draft: Draft, grid: Grid, inset: Inset, source: HexMap) -> None:
    for a in _members(source, inset.countries):
        for b in source.neighbours[a]:
            pair = side(grid.find(inset.prefix + a), grid.find(inset.prefix + b))
            draft.sides[pair] = set(source.between(a, b))


def _members(source: HexMap, countries: Collection[str]) -> list[str]:
    return [number for number, place in source.hexes.items() if place.country in countries]
