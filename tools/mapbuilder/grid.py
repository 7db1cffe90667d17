"""The hexes of a window, in the coordinates of `hexes.centre`."""

import math
from collections.abc import Iterable

from pbm.engine import hexes

Point = tuple[float, float]
Side = tuple[str, str]

_RADIUS = 1 / math.sqrt(3)


def side(a: str, b: str) -> Side:
    """The one name of the hexside between two hexes."""
    return (a, b) if a < b else (b, a)


def numbers(rows: tuple[int, int], columns: tuple[int, int]) -> list[str]:
    return [
        f"{row:02}{column:02}"
        for row in range(rows[0], rows[1] + 1)
        for column in range(columns[0], columns[1] + 1)
    ]


class Grid:
    def __init__(self, numbering: str, window: Iterable[str]) -> None:
        axial = {number: hexes.NUMBERINGS[numbering](number) for number in window}
        at = {place: number for number, place in axial.items()}
        self.centres = {number: hexes.centre(place) for number, place in axial.items()}
        self.sides: dict[Side, tuple[Point, Point]] = {}
        """The two ends of each hexside."""
        for number, place in axial.items():
            corners = self.corners(number)
            for index, beside in enumerate(hexes.around(place)):
                if beside in at:
                    self.sides[side(number, at[beside])] = corners[index - 1], corners[index]

    def corners(self, number: str) -> list[Point]:
        """Rounded, so that the three hexes at a corner agree on where it is."""
        x, y = self.centres[number]
        angles = (math.radians(30 + 60 * index) for index in range(6))
        return [
            (round(x + _RADIUS * math.cos(a), 6), round(y + _RADIUS * math.sin(a), 6))
            for a in angles
        ]

    def locate(self, point: Point) -> str | None:
        """The hex that holds a point, or None if it is well outside the window."""
        number = min(self.centres, key=lambda n: math.dist(self.centres[n], point))
        return number if math.dist(self.centres[number], point) <= _RADIUS else None
