"""Changes a gamebox's CSV files cell by cell. Every other line stays as its owner left it."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from pbm import limits
from pbm.files.atomic import save_bytes
from pbm.files.spreadsheet import Row, separator_of, split_rows, without_comments
from pbm.files.text import decode, read_bytes

Key = tuple[str, ...]
Cells = dict[str, str]


def as_line(cells: Iterable[str], separator: str = ",") -> str:
    """A spreadsheet runs none of them."""
    text = io.StringIO()
    guarded = (f"'{cell}" if cell.startswith(tuple("=+-@'#")) else cell for cell in cells)
    csv.writer(text, delimiter=separator, lineterminator="\n").writerow(
        " ".join(cell.split()) for cell in guarded
    )
    return text.getvalue()


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, str]], title: str = "") -> bytes:
    lines = (as_line(row.get(column, "") for column in columns) for row in rows)
    return encoded("".join([f"{title}\n" * bool(title), as_line(columns), *lines]))


def encoded(text: str) -> bytes:
    """Excel needs the mark, to read more than ASCII."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


class TableFile:
    """`heading_in` finds the row of headings, and `key_of` tells which row some cells are."""

    def __init__(
        self, path: Path, heading_in: Callable[[Sequence[Row]], int], key_of: Callable[[Cells], Key]
    ) -> None:
        data = read_bytes(path, limits.MAP_BYTES)
        text = decode(data, str(path))
        self._path, self._newline = path, "\r\n" if b"\r\n" in data else "\n"
        self._lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
        self._separator, self._is_changed = separator_of(text), False
        rows = without_comments(split_rows(text, str(path)))
        heads, *rows = rows[heading_in(rows) :]
        self.columns = [cell.casefold() for cell in heads.cells]
        self._rows: dict[Key, tuple[int, Cells]] = {}
        for row in rows:
            cells = dict.fromkeys(self.columns, "") | dict(
                zip(self.columns, row.cells, strict=False)
            )
            self._rows.setdefault(key_of(cells), (row.line - 1, cells))

    @property
    def rows(self) -> dict[Key, Cells]:
        return {key: dict(cells) for key, (_, cells) in self._rows.items()}

    def get(self, key: Key) -> Cells | None:
        return dict(self._rows[key][1]) if key in self._rows else None

    def put(self, key: Key, changed: Cells | None) -> None:
        """A row that is new goes at the end. None deletes one."""
        if key not in self._rows:
            self._rows[key] = len(self._lines), dict.fromkeys(self.columns, "")
            self._lines.append("")
        index, cells = self._rows.pop(key)
        reader = csv.reader(self._lines[index:], delimiter=self._separator, skipinitialspace=True)
        beyond = next(reader, [])[len(self.columns) :]
        self._lines[index : index + reader.line_num] = [""] * reader.line_num
        if changed is not None:
            self._rows[key] = index, (cells := cells | changed)
            values = [*(cells[column] for column in self.columns), *beyond]
            self._lines[index] = as_line(values, self._separator)
        self._is_changed = True

    def save(self) -> None:
        if self._is_changed:
            save_bytes(self._path, encoded("".join(self._lines).replace("\n", self._newline)))
