"""Between degrees and the coordinates of the hex grid."""

import pyproj

from .grid import Point
from .recipe import Window


class Projection:
    def __init__(self, window: Window) -> None:
        self._proj = pyproj.Proj(window.projection)
        self._width = window.hex_width
        self._shift = window.shift

    def to_grid(self, longitude: float, latitude: float) -> Point:
        x, y = self._proj(longitude, latitude)
        return x / self._width + self._shift[0], y / self._width + self._shift[1]

    def to_degrees(self, x: float, y: float) -> Point:
        east, north = (x - self._shift[0]) * self._width, (y - self._shift[1]) * self._width
        longitude, latitude = self._proj(east, north, inverse=True)
        return longitude, latitude
