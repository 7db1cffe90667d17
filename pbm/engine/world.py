"""The world that a game carries in its log: scenario, map, charts and options."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from pbm.engine import OPEN
from pbm.engine.figures import listing
from pbm.engine.grid.hexmap import HexMap, Source
from pbm.errors import PbmError

T = TypeVar("T")

SIDE_NAME = r"^[a-z][a-z0-9-]{0,30}$"
SideName = Annotated[str, Field(pattern=SIDE_NAME)]
"""It becomes part of a report's file name, and a world can come from a stranger's archive."""


class CellError(PbmError):
    def __init__(self, chart: str, row: str, column: str, reason: str) -> None:
        super().__init__(f"{chart}.csv, row {row}{column and f', column {column}'}: {reason}")
        self.chart, self.row, self.column, self.reason = chart, row, column, reason


@dataclass(frozen=True)
class Flaw:
    """What a game finds wrong with a world, and the way out. One other field says where it is."""

    message: str
    hex: str = ""
    """Its row of the map."""
    row: tuple[str, str] | None = None
    """A chart, and a row of it."""
    key: tuple[str | int, ...] = ()
    """A setting of the scenario."""
    word: str = ""
    """The last line of the scenario's files that has it."""


class Cell(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    value: str
    source: Source
    case: str = ""
    """The rule that a derived value comes from."""


@dataclass(frozen=True)
class Column:
    """One column of a results table, with its cells for die 1 to 6."""

    label: str
    cells: tuple[Cell, ...]


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    cells: dict[str, Cell]
    """By column. A column that does not apply to the row is left out."""


class Chart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    title: str
    notes: tuple[str, ...] = ()
    corner: str
    """The heading over the names of the rows."""
    columns: tuple[str, ...]
    rows: tuple[Row, ...]

    def read(self, row: Row, column: str, parse: Callable[[str], T]) -> T:
        """A cell as the game understands it. `parse` raises ValueError to say what is wrong."""
        cell = row.cells.get(column)
        try:
            return parse(cell.value if cell else "")
        except ValueError as error:
            found = f"'{cell.value}'" if cell else "an empty cell"
            raise CellError(self.name, row.name, column, f"{found} {error}") from None

    def cell(self, row: Row, column: str, *words: str) -> Cell:
        """A cell that must hold one of some words, spelt as they are here."""
        value = self.read(row, column, one_of(*words))
        return row.cells[column].model_copy(update={"value": value})


def one_of(*words: str) -> Callable[[str], str]:
    """A reader for a cell that must hold one of some words, in any case."""

    def read(text: str) -> str:
        for word in words:
            if word.casefold() == text.casefold():
                return word
        raise ValueError(f"is not one of {listing(filter(None, words), 'or')}")

    return read


class World(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    title: str
    source: Source
    briefing: str
    sides: tuple[SideName, ...]
    map: HexMap
    charts: tuple[Chart, ...]
    scenario: dict[str, Any]
    """The part of the scenario that only its game understands."""
    options: tuple[str, ...] = ()
    names: dict[str, str] = {}
    """How prose writes a side, where a capital letter is not enough: 'USSR'."""

    @property
    def game(self) -> str:
        return self.id.partition("/")[0]

    @property
    def is_open(self) -> bool:
        """Its game has no rules."""
        return self.game == OPEN

    def has_chart(self, name: str) -> bool:
        return any(chart.name == name for chart in self.charts)

    def chart(self, name: str) -> Chart:
        return {chart.name: chart for chart in self.charts}[name]
