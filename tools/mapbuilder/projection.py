"""Between degrees and the coordinates of the hex grid."""

import pyproj

from .grid import Point
from .recipe import Nudge, Window

_UNDO_STEPS = 60
"""Each step leaves at most 0.77 of the error, as a nudge is at most half its radius."""


class Projection:
    def __init__(self, window: Window) -> None:
        self._proj = pyproj.Proj(window.projection)
        self._width = window.hex_width
        self._stretch = window.stretch
        self._nudges = window.nudges
        self._shift = window.shift
        self._drift = window.drift
        self._west = window.bounds[0]

    def to_grid(self, longitude: float, latitude: float) -> Point:
        """Takes arrays too."""
        east, north = self._proj(longitude, latitude)
        north = north * self._stretch
        x, y = east / self._width + self._shift[0], north / self._width + self._shift[1]
        share = _fade(x, *self._drift.between)
        x, y = x + share * self._drift.shift[0], y + share * self._drift.shift[1]
        for nudge in self._nudges:
            dx, dy = _push(nudge, x, y)
            x, y = x + dx, y + dy
        return x, y

    def to_degrees(self, x: float, y: float) -> Point:
        for nudge in reversed(self._nudges):
            x, y = _undo(nudge, x, y)
        (dx, dy), (start, end) = self._drift.shift, self._drift.between
        share = _fade(x, start + dx, end)
        east = (x - share * dx - self._shift[0]) * self._width
        north = (y - share * dy - self._shift[1]) * self._width / self._stretch
        longitude, latitude = self._proj(east, north, inverse=True)
        return (longitude + 360 if longitude < self._west - 90 else longitude), latitude


def _push(nudge: Nudge, x: float, y: float) -> Point:
    """Branchless, for the sake of arrays."""
    within = 1 - ((x - nudge.at[0]) ** 2 + (y - nudge.at[1]) ** 2) / nudge.radius**2
    share = ((within + abs(within)) / 2) ** 2
    return share * nudge.by[0], share * nudge.by[1]


def _undo(nudge: Nudge, x: float, y: float) -> Point:
    start = x, y
    for _ in range(_UNDO_STEPS):
        dx, dy = _push(nudge, *start)
        if start == (x - dx, y - dy):
            break
        start = x - dx, y - dy
    return start


def _fade(x: float, start: float, end: float) -> float:
    """1 up to the start, falling evenly to 0 at the end. Branchless, for the sake of arrays."""
    return 0.5 + (abs(x - end) - abs(x - start)) / (2 * (end - start))
