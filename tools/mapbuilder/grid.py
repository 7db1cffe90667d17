"""The hexes of a window, in the coordinates of `hexes.centre`."""

import math
from collections.abc import Iterable, Sequence

from pbm.engine.grid import hexes
from pbm.engine.grid.numbering import NUMBERINGS
from pbm.errors import PbmError

from .recipe import Sheet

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
    """All the sheets as one map. A hex that two share goes by its number on the first."""

    def __init__(
        self, numbering: str, window: Sequence[str], sheets: Iterable[Sheet] = (Sheet(),)
    ) -> None:
        self.window = window
        at: dict[hexes.Axial, str] = {}
        self._names: dict[str, str] = {}
        for sheet in sheets:
            for number in window:
                q, r = NUMBERINGS[numbering].locate((int(number[2:]), int(number[:2])))
                name, place = sheet.prefix + number, (q + sheet.offset[0], r + sheet.offset[1])
                self._names[name] = at.setdefault(place, name)
        self.centres = {number: hexes.centre(place) for place, number in at.items()}
        self.sides: dict[Side, tuple[Point, Point]] = {}
        """The two ends of each hexside."""
        for place, number in at.items():
            corners = self.corners(number)
            for index, beside in enumerate(hexes.around(place)):
                if beside in at:
                    self.sides[side(number, at[beside])] = corners[index - 1], corners[index]

    def __contains__(self, number: str) -> bool:
        return number in self._names

    def find(self, number: str) -> str:
        """The number that a hex goes by, given its number on any sheet."""
        if number not in self:
            raise PbmError(f"the recipe names {number}, which is not in the window")
        return self._names[number]

    def corners(self, number: str) -> list[Point]:
        """Rounded, so that the three hexes at a corner agree on where it is."""
        x, y = self.centres[number]
        angles = (math.radians(30 + 60 * index) for index in range(6))
        return [
            (round(x + _RADIUS * math.cos(a), 6), round(y + _RADIUS * math.sin(a), 6))
            for a in angles
        ]

    def nearest(self, point: Point, among: Iterable[str], within: float = _RADIUS) -> str | None:
        """Of these hexes, the one whose centre is nearest to a point, if it is near enough."""
        distance, number = min(
            ((math.dist(self.centres[n], point), n) for n in among), default=(math.inf, "")
        )
        return number if distance <= within else None
