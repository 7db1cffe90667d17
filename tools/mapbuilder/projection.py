"""Between degrees and the coordinates of the hex grid."""

import pyproj

from .grid import Point
from .recipe import Window


class Projection:
    def __init__(self, window: Window) -> None:
        self._proj = pyproj.Proj(window.projection)
        self._width = window.hex_width
        self._shift = window.shift
        self._drift = window.drift
        self._west = window.bounds[0]

    def to_grid(self, longitude: float, latitude: float) -> Point:
        """Takes arrays too."""
        east, north = self._proj(longitude, latitude)
        x, y = east / self._width + self._shift[0], north / self._width + self._shift[1]
        share = _fade(x, *self._drift.between)
        return x + share * self._drift.shift[0], y + share * self._drift.shift[1]

    def to_degrees(self, x: float, y: float) -> Point:
        (dx, dy), (start, end) = self._drift.shift, self._drift.between
        share = _fade(x, start + dx, end)
        east = (x - share * dx - self._shift[0]) * self._width
        north = (y - share * dy - self._shift[1]) * self._width
        longitude, latitude = self._proj(east, north, inverse=True)
        return (longitude + 360 if longitude < self._west - 90 else longitude), latitude


def _fade(x: float, start: float, end: float) -> float:
    """1 up to the start, falling evenly to 0 at the end. Branchless, for the sake of arrays."""
    return 0.5 + (abs(x - end) - abs(x - start)) / (2 * (end - start))
