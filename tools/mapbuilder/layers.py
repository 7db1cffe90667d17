"""What a hex gets from the area that it lies in, such as its weather."""

import shapely

from .draft import Cell, Draft
from .grid import Grid, Point
from .projection import Projection
from .recipe import Area, Layer


def spread(draft: Draft, grid: Grid, projection: Projection, layer: Layer) -> None:
    for number, cell in draft.cells.items():
        if layer.having and not {cell.terrain, *cell.features}.intersection(layer.having):
            continue
        degrees = projection.to_degrees(*grid.centres[number])
        if area := next((area for area in layer.areas if _holds(area, cell, degrees)), None):
            cell.terrain = area.terrain or cell.terrain
            cell.features.update(area.add)


def _holds(area: Area, cell: Cell, degrees: Point) -> bool:
    if area.countries and cell.country not in area.countries:
        return False
    if area.box:
        west, south, east, north = area.box
        return west <= degrees[0] < east and south <= degrees[1] < north
    return not area.outline or bool(shapely.contains_xy(shapely.Polygon(area.outline), *degrees))
