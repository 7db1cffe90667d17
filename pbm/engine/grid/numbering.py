"""How a map's hexes are named: from a printed name to a place, and back."""

import re
from functools import cached_property
from string import ascii_uppercase
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from pbm.engine.grid.hexes import Axial

Style = Literal["1", "01", "001", "0001", "A", "AB"]
"""Figures, padded so. After Z, `A` goes on AA, BB, CC, and `AB` goes on AA, AB, AC."""
Cell = tuple[int, int]
"""The printed column and row. The letter A counts as 1."""


class Numbering(BaseModel):
    """Columns are counted across the map as it lies on the table, and rows up or down it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    tops: Literal["flat", "pointed"] = "flat"
    first: Literal["column", "row"] = "column"
    columns: Style = "01"
    rows: Style = "01"
    between: Literal["", "-", ".", "/"] = ""
    columns_run: Literal["right", "left"] = "right"
    rows_run: Literal["down", "up"] = "down"
    stagger: Literal["even", "odd", "rising", "falling"] = "even"
    """Which columns lie half a hex lower; with pointed tops, which rows lie half a hex to the
    right. Or else equal numbers lie on diagonals, which rise or fall to the right."""

    @model_validator(mode="after")
    def _parts_can_be_told_apart(self) -> Self:
        first, second = self.styles
        are_alike = first.isalpha() == second.isalpha()
        if are_alike and not self.between and (second.isalpha() or second == "1"):
            raise ValueError("a name could be read in two ways; set `between`")
        return self

    @property
    def styles(self) -> tuple[Style, Style]:
        """In the order in which they are written."""
        return (self.columns, self.rows) if self.first == "column" else (self.rows, self.columns)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        one, other = ("[A-Z]{1,9}" if style.isalpha() else "[0-9]{1,4}" for style in self.styles)
        if one == other and not self.between:
            other = f"[0-9]{{{len(self.styles[1])}}}"
        return re.compile(f"({one}){re.escape(self.between)}({other})")

    def read(self, name: str) -> Cell | None:
        """In capitals. Leading zeros may be lacking, where the parts can still be told apart."""
        if not (found := self._pattern.fullmatch(name)):
            return None
        (one, other), (a, b) = self.styles, found.groups()
        first, second = _value(a, one), _value(b, other)
        if first is None or second is None:
            return None
        return (first, second) if self.first == "column" else (second, first)

    def name(self, cell: Cell) -> str | None:
        """None for a place that lies before the first column or row."""
        values = cell if self.first == "column" else cell[::-1]
        parts = [_label(value, style) for value, style in zip(values, self.styles, strict=True)]
        name = self.between.join(parts)
        return name if all(parts) and self.read(name) == cell else None

    def locate(self, cell: Cell) -> Axial:
        """Flat tops are pointed ones, mirrored in the diagonal from the top left."""
        right = cell[0] if self.columns_run == "right" else -cell[0]
        down = cell[1] if self.rows_run == "down" else -cell[1]
        line, along = (right, down) if self.tops == "flat" else (down, right)
        return (2 * along + self._halves(line) + line - 1) // 2, -line

    def cell_at(self, place: Axial) -> Cell:
        line = -place[1]
        along = place[0] - (self._halves(line) + line - 1) // 2
        right, down = (line, along) if self.tops == "flat" else (along, line)
        return (
            right if self.columns_run == "right" else -right,
            down if self.rows_run == "down" else -down,
        )

    def _halves(self, line: int) -> int:
        """How many half hexes a straight line of hexes is pushed along itself."""
        if self.stagger in ("even", "odd"):
            return (line + (self.stagger == "even")) % 2
        return line if self.stagger == "falling" else -line


USUAL = "rows-up-even-right"
NUMBERINGS = {USUAL: Numbering(tops="pointed", first="row", rows_run="up")}
"""Those that a map may give by name."""


def _value(label: str, style: Style) -> int | None:
    if not style.isalpha():
        return int(label)
    letters = [ascii_uppercase.index(letter) + 1 for letter in label]
    if style == "AB":
        return sum(letter * 26**power for power, letter in enumerate(reversed(letters)))
    return 26 * (len(letters) - 1) + letters[0] if len(set(letters)) == 1 else None


def _label(value: int, style: Style) -> str:
    if not style.isalpha():
        return str(value).zfill(len(style)) if value >= 0 else ""
    if value < 1:
        return ""
    laps, letter = divmod(value - 1, 26)
    if style == "AB":
        return _label(laps, style) + ascii_uppercase[letter]
    return ascii_uppercase[letter] * min(laps + 1, 10)
