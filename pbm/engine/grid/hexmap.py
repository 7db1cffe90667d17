"""A map: hexes and hexsides with features whose meaning is the game's business."""

import math
from collections.abc import Callable, Iterable, Set
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from pbm.engine.grid.hexes import Axial, around, centre, distance
from pbm.engine.grid.numbering import NUMBERINGS, USUAL, Cell, Numbering

Source = Literal["printed", "derived", "stand-in", "owner"]

_BARE: frozenset[str] = frozenset()


class Hex(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    terrain: str
    country: str = ""
    name: str = ""
    features: tuple[str, ...] = ()


class HexMap(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    source: Source
    note: str = ""
    credits: str = ""
    numbering: str | Numbering
    hexes: dict[str, Hex]
    hexsides: dict[str, tuple[str, ...]] = {}
    """Features by the two hexes that share the side, as in '0341 0440'."""
    drawing: dict[str, Any] = {}
    """What only the picture needs, such as colours and the coastline. No rule reads it."""
    sheets: dict[str, Axial] = {}
    """On a joined map, how far each sheet is moved. A hex's number starts with its sheet."""
    numberings: dict[str, Numbering] = {}
    """Of the sheets that are not numbered as the map is."""
    aliases: dict[str, str] = {}
    """Where sheets overlap, the number by which each hex goes, under its other number."""
    girth: int = 0
    """For a map of the whole globe: the number of columns after which it starts again."""

    def numbering_of(self, sheet: str = "") -> Numbering:
        own = self.numberings.get(sheet, self.numbering)
        return NUMBERINGS[own] if isinstance(own, str) else own

    @property
    def is_flat(self) -> bool:
        """Whether its hexes have flat tops."""
        return self.numbering_of().tops == "flat"

    def read(self, name: str) -> tuple[str, Cell] | None:
        """The sheet, column and row of any word that is shaped like one of this map's hexes."""
        name = name.upper()
        for sheet in sorted(self.sheets, key=len, reverse=True) or [""]:
            if name.startswith(prefix := sheet.upper()) and (
                cell := self.numbering_of(sheet).read(name[len(prefix) :])
            ):
                return sheet, cell
        return None

    def respelt(self, name: str) -> str | None:
        """Such a word as it is printed, whether or not the map reaches that far."""
        if not (found := self.read(name)):
            return None
        number = self.numbering_of(found[0]).name(found[1])
        return number and found[0] + number

    def meant_by(self, word: str) -> list[str]:
        """The hexes that a word can stand for, in any case, and without its sheet or a zero."""
        names = (self.respelt(sheet + word) for sheet in ("", *self.sheets))
        numbers = dict.fromkeys(self.aliases.get(name, name) for name in names if name)
        return [number for number in numbers if number in self.hexes]

    def _parts(self, number: str) -> tuple[str, Cell]:
        if (found := self.read(number)) is None:
            raise ValueError(f"{number} is not in the map's numbering")
        return found

    def sheet_of(self, number: str) -> str:
        return self._parts(number)[0] if self.sheets else ""

    def column(self, number: str) -> int:
        """As it is printed."""
        return self._parts(number)[1][0]

    def row(self, number: str) -> int:
        return self._parts(number)[1][1]

    def locate(self, number: str) -> Axial:
        if self.numbering == USUAL and not self.numberings:  # every run asks it of every hex
            row, (right, up) = int(number[-4:-2]), self.sheets.get(number[:-4], (0, 0))
            return int(number[-2:]) - (row + 1) // 2 + right, row + up
        sheet, cell = self._parts(number)
        (q, r), (right, up) = self.numbering_of(sheet).locate(cell), self.sheets.get(sheet, (0, 0))
        return q + right, r + up

    def spot(self, number: str) -> tuple[float, float]:
        """Where a hex lies on the table, in hex widths: so far to the right, and so far down."""
        along, up = centre(self.locate(number))
        return (-up, along) if self.is_flat else (along, -up)

    def place_at(self, spot: tuple[float, float]) -> Axial:
        """The nearest, whether or not the map reaches that far."""
        along, up = (spot[1], -spot[0]) if self.is_flat else (spot[0], -spot[1])
        r = round(up * 2 / math.sqrt(3))
        near = (guess := (round(along - (r + 1) / 2), r), *around(guess))
        return min(near, key=lambda place: math.dist(centre(place), (along, up)))

    def grid(self, number: str) -> tuple[int, int]:
        """Its column from the left and its row from the top, where a column or row may zigzag."""
        q, r = self.axial[number]
        along = q + (r + 1 + (self.numbering_of().stagger == "odd")) // 2
        return (-r, along) if self.is_flat else (along, -r)

    @cached_property
    def axial(self) -> dict[str, Axial]:
        return {number: self.locate(number) for number in self.hexes}

    @cached_property
    def neighbours(self) -> dict[str, tuple[str, ...]]:
        """The hexes next to each hex, lowest number first."""
        numbers = {axial: number for number, axial in self.axial.items()}
        for shift in (-self.girth, self.girth) if self.girth else ():
            numbers |= {(q + shift, r): number for number, (q, r) in self.axial.items()}
        return {
            number: tuple(sorted(filter(None, map(numbers.get, around(axial)))))
            for number, axial in self.axial.items()
        }

    @cached_property
    def _sides(self) -> dict[tuple[str, str], frozenset[str]]:
        sides = {}
        for pair, features in self.hexsides.items():
            a, b = pair.split()
            sides[a, b] = sides[b, a] = frozenset(features)
        return sides

    def between(self, a: str, b: str) -> frozenset[str]:
        """The features on or across the hexside that two hexes share."""
        return self._sides.get((a, b), _BARE)

    def sides_having(self, features: Set[str]) -> set[tuple[str, str]]:
        """The hexsides with any of these features, each in both directions."""
        return {pair for pair, found in self._sides.items() if not found.isdisjoint(features)}

    def distance(self, a: str, b: str) -> int:
        start, end = self.axial[a], self.axial[b]
        if not self.girth:
            return distance(start, end)
        shifts = (-self.girth, 0, self.girth)
        return min(distance(start, (end[0] + shift, end[1])) for shift in shifts)

    def nearest(self, hexes: Iterable[str], to: str) -> list[str]:
        """The nearest first; ties by number."""
        return sorted(hexes, key=lambda hex_: (self.distance(hex_, to), hex_))

    def distances_to(self, goal: str, step: int = 1) -> Callable[[str], int]:
        """`distance` times the cost of a step, for a search that asks it of many hexes."""
        if self.girth:
            return lambda hex_: step * self.distance(hex_, goal)
        axial, end = self.axial, self.axial[goal]
        return lambda hex_: step * distance(axial[hex_], end)

    def part(self, *features: str) -> "HexMap":
        """The hexes with any of these features, as a map of their own. With none, the whole."""
        if not features:
            return self
        hexes = {number: self.hexes[number] for number in self.having(*features)}
        sides = {p: found for p, found in self.hexsides.items() if hexes.keys() >= set(p.split())}
        header = self.model_dump(exclude={"hexes", "hexsides"})
        return HexMap(**header, hexes=hexes, hexsides=sides)

    def having(self, *features: str) -> list[str]:
        """The hexes with any of these features, lowest number first."""
        return sorted({number for f in features for number in self._by_feature.get(f, ())})

    @cached_property
    def _by_feature(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for number, hex_ in self.hexes.items():
            for feature in hex_.features:
                found.setdefault(feature, []).append(number)
        return found
