"""Words the changes to a chart's cells, rows and columns."""

from collections import Counter
from collections.abc import Iterator

from pbm.engine.figures import read_figure
from pbm.engine.world import Cell, Chart, Row
from pbm.worlds.value_changes import contrast, reordering, shown, value_changes

_MOST_CONFIRMED = 8


def chart_changes(
    where: str, theirs: Chart, ours: Chart, *, values: bool, sources: bool
) -> Iterator[str]:
    """Changed values first. Either they or the sources are left out if they are as released."""
    their_rows, our_rows = _rows(theirs), _rows(ours)
    if values:
        yield from value_changes(f"{where}, its columns", [*theirs.columns], [*ours.columns])
        yield from _row_changes(where, their_rows, our_rows)
    confirmed, marked = [], []
    for place, cell, our_cell in _cells(their_rows, our_rows):
        if not (cell and our_cell and _means_the_same(cell, our_cell)) and values:
            yield contrast(f"{where}, {place}", _with_source(cell), _with_source(our_cell))
        elif cell and our_cell and cell.source == "owner" and _means_the_same(cell, our_cell):
            spelling = "" if cell.value == our_cell.value else f" (written {shown(cell.value)})"
            confirmed.append(place + spelling)
        elif sources and cell and our_cell and _source(cell) != _source(our_cell):
            marked.append(
                f"{where}, {place}: the game marks it {_source(cell)}, "
                f"where pbm marks it {_source(our_cell)}."
            )
    yield from marked
    if confirmed:
        count = "1 cell" if len(confirmed) == 1 else f"{len(confirmed)} cells"
        more = "; and others" if confirmed[_MOST_CONFIRMED:] else ""
        places = "; ".join(confirmed[:_MOST_CONFIRMED]) + more
        yield f"{where} keeps pbm's value in {count} marked as confirmed by an owner: {places}."


def _rows(chart: Chart) -> dict[str, Row]:
    """By their names as shown. A second row of one name must not hide behind the first."""
    rows, seen = {}, Counter[str]()
    for row in chart.rows:
        name = shown(row.name)
        seen[name] += 1
        rows[name if seen[name] == 1 else f"{name} again (number {seen[name]})"] = row
    return rows


def _row_changes(where: str, theirs: dict[str, Row], ours: dict[str, Row]) -> Iterator[str]:
    for name, row in (ours | theirs).items():
        if name not in theirs:
            yield f"{where} lacks the row {name}."
        elif name not in ours:
            cells = {column: cell.value for column, cell in row.cells.items()}
            yield f"{where} adds the row {name}: {shown(cells)}."
    common = [name for name in theirs if name in ours], [name for name in ours if name in theirs]
    yield from reordering(f"{where}, its rows", *common)


def _cells(
    theirs: dict[str, Row], ours: dict[str, Row]
) -> Iterator[tuple[str, Cell | None, Cell | None]]:
    """Those that differ in any way, in the rows that both charts have."""
    for name in filter(theirs.__contains__, ours):
        for column in ours[name].cells | theirs[name].cells:
            cell, our_cell = theirs[name].cells.get(column), ours[name].cells.get(column)
            if cell != our_cell:
                yield f"row {name}, column {shown(column)}", cell, our_cell


def _means_the_same(cell: Cell, ours: Cell) -> bool:
    """An owner may type DE for De, and his spreadsheet may save 2 as 2.00."""
    if cell.value == ours.value or cell.source != "owner":
        return cell.value == ours.value
    try:
        return read_figure(cell.value) == read_figure(ours.value)
    except ValueError:
        return cell.value.casefold() == ours.value.casefold()


def _source(cell: Cell) -> str:
    return f"{cell.source} {shown(cell.case)}" if cell.case else cell.source


def _with_source(cell: Cell | None) -> str:
    return f"{shown(cell.value)} ({_source(cell)})" if cell else "nothing"
