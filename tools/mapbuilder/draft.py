"""A map while it is being built."""

from dataclasses import dataclass, field

from .grid import Point, Side

SEA = "sea"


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
