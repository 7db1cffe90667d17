"""Charts as CSV: those that ship, the copies that an owner corrects, and his corrections."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import cast
from unicodedata import normalize

from pbm import limits
from pbm.engine.grid.hexmap import Source
from pbm.engine.world import Cell, Chart, Row
from pbm.errors import PbmError, did_you_mean
from pbm.files import spreadsheet
from pbm.files.spreadsheet import looks_like_a_date, without_exponent
from pbm.files.text import read_bytes
from pbm.worlds.faults import Faults

_MARKED = re.compile(r"(.*)\[\s*+(printed|derived|stand-in|owner)([\w. ]*+)\]", re.I)
_REMARKS = re.compile(r"(remark|note|comment)s?", re.I)
"""The only extra columns that are passed over: any other might hold figures meant for play."""


def read_chart(path: Path, name: str, faults: Faults | None = None) -> Chart:
    """A title and notes, if any, and then a table in which each cell may name its source."""
    rows, noted = chart_rows(path), Faults() if faults is None else faults
    start = heading_in(rows, path)
    title, *notes = [row.cells[0] for row in rows[:start]] or [name.capitalize()]
    (corner, *columns), table, lines = rows[start].cells, [], dict[str, int]()
    for row in rows[start + 1 :]:
        where = f"{path}, line {row.line}"
        if (first := lines.setdefault(row.cells[0], row.line)) != row.line:
            noted.add(f"{where}: {row.cells[0]} is already on line {first}; keep one, or rename it")
        if len(row.cells) > len(columns) + 1:
            noted.add(f"{where}: there are more cells than columns; put quotes round a comma")
        filled = [(c, text) for c, text in zip(columns, row.cells[1:], strict=False) if text]
        cells = {c: _cell(text) for c, text in filled if not _REMARKS.fullmatch(c)}
        table.append(Row(name=row.cells[0], cells=cells))
    if faults is None:
        noted.raise_any()
    return Chart(
        name=name,
        title=title,
        notes=tuple(notes),
        corner=corner,
        columns=tuple(column for column in columns if not _REMARKS.fullmatch(column)),
        rows=tuple(table),
    )


def heading_in(rows: Sequence[spreadsheet.Row], path: Path) -> int:
    if (start := next((i for i, row in enumerate(rows) if len(row.cells) > 1), None)) is None:
        raise PbmError(f"{path}, line 1: there is no table; it needs a row of headings")
    return start


def chart_as_csv(chart: Chart) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([line] for line in (chart.title, *chart.notes))
    writer.writerow([chart.corner, *chart.columns])
    for row in chart.rows:
        writer.writerow([row.name, *(_written(row.cells.get(c)) for c in chart.columns)])
    return text.getvalue()


def corrected(charts: Sequence[Chart], folder: Path) -> tuple[Chart, ...]:
    """The charts, each replaced by the owner's if the folder holds a CSV file of its name."""
    if not folder.is_dir():
        raise PbmError(f"{folder} is not a folder; name the one that `pbm charts` wrote")
    names = [f"{chart.name}.csv" for chart in charts]
    files = {}
    for path in sorted(folder.iterdir()):
        # Office programs leave lock files such as ~$combat.csv beside an open one.
        if path.is_dir() or path.name.startswith((".", "~")):
            continue
        if path.name.casefold() in names:
            files[path.stem.casefold()] = path
        elif path.suffix.casefold() == ".csv":
            hint = did_you_mean(path.name, names) or f"; the charts are {', '.join(names)}"
            raise PbmError(f"{path} is not a chart of this scenario{hint}")
    for path in sorted(folder.iterdir()):
        if f"{path.stem.casefold()}.csv" in names and _is_newer(path, files):
            raise PbmError(f"{path} is not CSV; open it and use Save As, CSV")
    if not files:
        raise PbmError(f"{folder} holds none of the charts: {', '.join(names)}")
    return tuple(_owners(c, files[c.name]) if c.name in files else c for c in charts)


def _is_newer(path: Path, files: dict[str, Path]) -> bool:
    """Corrections that were saved only as a workbook must not be passed over in silence."""
    saved = files.get(path.stem.casefold())
    return saved is None or path.stat().st_mtime > saved.stat().st_mtime


def chart_rows(path: Path) -> list[spreadsheet.Row]:
    rows = spreadsheet.read_rows(read_bytes(path, limits.CHART_BYTES), str(path))
    return spreadsheet.without_comments(rows)


def _cell(text: str) -> Cell:
    if marked := _MARKED.fullmatch(text):
        source = cast(Source, marked[2].lower())
        return Cell(value=marked[1].strip(), source=source, case=marked[3].strip())
    return Cell(value=without_exponent(text), source="owner")


def _written(cell: Cell | None) -> str:
    if cell is None:
        return ""
    text = f"{cell.value} [{f'{cell.source} {cell.case}'.strip()}]"
    return f"'{text}" if text[0] in "=+-@" else text  # or a spreadsheet would run it


def _key(heading: str) -> str:
    """Headings match in any case, 1.00 as 1, and odds whether written 1 to 4, 1-4 or 1:4."""
    plain = " ".join(without_exponent(normalize("NFKC", heading)).casefold().split())
    plain = re.sub(r"^\+?(\d+)(?:[.,]0+)?$", r"\1", plain)
    plain = plain.replace("\u2019", "'")  # a spreadsheet curls an apostrophe
    return re.sub(r"^(\d+|1\.5) ?(?:to|[-:\u2013]) ?(\d+)\+?$", r"\1 to \2", plain)


def _owners(chart: Chart, path: Path) -> Chart:
    """The same rows and columns, in any order. A cell that differs from ours is the owner's."""
    rows = chart_rows(path)
    start = next((i for i, r in enumerate(rows) if chart.corner in map(_key, r.cells)), None)
    if start is None:
        raise PbmError(f"{path} has no heading '{chart.corner}'; start from `pbm charts`")
    heads = rows[start]
    wanted = (chart.corner, *chart.columns)
    used = [i for i, cell in enumerate(heads.cells) if not _REMARKS.fullmatch(cell)]
    columns = _match([(heads.line, heads.cells[i]) for i in used], wanted, "column", path)
    table = []
    for row in rows[start + 1 :]:
        if len(row.cells) > len(heads.cells):
            raise PbmError(f"{path}, line {row.line}: there are more cells than columns")
        values = [cell for i, cell in enumerate(row.cells) if i in used]
        table.append((row.line, dict(zip(columns, values, strict=False))))
    labels = [(line, cells.get(chart.corner, "")) for line, cells in table]
    names = _match(labels, [row.name for row in chart.rows], "row", path)
    theirs = dict(zip(names, table, strict=True))
    mended = tuple(_mended(chart, row, path, *theirs[row.name]) for row in chart.rows)
    return chart.model_copy(update={"rows": mended})


def _match(found: list[tuple[int, str]], wanted: Sequence[str], what: str, path: Path) -> list[str]:
    """Our name for each of the owner's headings, once it is clear that he has each just once."""
    ours = {_key(name): name for name in wanted}
    names: dict[str, None] = {}
    for line, text in found:
        where = f"{path}, line {line}"
        if not text:
            raise PbmError(f"{where}: a {what} has no heading; give it its own, or delete it")
        if _key(text) not in ours:
            hint = did_you_mean(text, wanted) or "; keep those that `pbm charts` wrote"
            if looks_like_a_date(text):
                hint = "; a spreadsheet seems to have made it a date, so write odds as 1 to 4"
            raise PbmError(f"{where}: the chart has no {what} '{text}'{hint}")
        if ours[_key(text)] in names:
            raise PbmError(f"{where}: there is a second {what} '{text}'; keep one")
        names[ours[_key(text)]] = None
    if missing := [name for name in wanted if name not in names]:
        raise PbmError(f"{path}: the {what} '{missing[0]}' is missing; put it back")
    return list(names)


def _mended(chart: Chart, row: Row, path: Path, line: int, theirs: dict[str, str]) -> Row:
    cells = {}
    for column in chart.columns:
        cell, ours = _cell(theirs.get(column, "")), row.cells.get(column)
        kept = ours and (cell.value.casefold(), cell.source) == (ours.value.casefold(), ours.source)
        if ours and kept:
            cells[column] = ours
        elif looks_like_a_date(cell.value):
            raise PbmError(
                f"{path}, line {line}, column {column}: a spreadsheet seems to have made "
                f"'{cell.value}' a date; format the cell as text, and type it again"
            )
        elif cell.value:
            cells[column] = Cell(value=cell.value, source="owner")
    return Row(name=row.name, cells=cells)
