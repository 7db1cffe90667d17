"""A map while it is being built."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .grid import Point, Side
from .recipe import Sheet

SEA = "sea"
LAND = "land"
BLOCKED = "blocked"
MOUNTAIN = "mountain"

_OUTRANKS = {
    "major-airbase": "minor-airbase",
    "major-port": "minor-port",
    "major-river": "minor-river",
    "primary-rail": "secondary-rail",
}


@dataclass
class Cell:
    terrain: str = SEA
    country: str = ""
    name: str = ""
    features: set[str] = field(default_factory=set)


@dataclass
class Draft:
    cells: dict[str, Cell]
    sides: dict[Side, set[str]]
    outline: list[list[Point]] = field(default_factory=list)

    def is_land(self, *numbers: str) -> bool:
        return all(self.cells[number].terrain != SEA for number in numbers)

    def is_border(self, side: Side) -> bool:
        a, b = side
        return self.is_land(a, b) and self.cells[a].country != self.cells[b].country

    def keep_the_greater(self) -> None:
        """Where two towns share a hex or two lines a hexside, drops the lesser of a kind."""
        for features in (*(cell.features for cell in self.cells.values()), *self.sides.values()):
            features -= {lesser for greater, lesser in _OUTRANKS.items() if greater in features}


class Atlas(NamedTuple):
    """The finished sheets, and the hexsides between them."""

    sheets: dict[Sheet, Draft]
    joins: dict[Side, set[str]]
