"""Words the changes to a JSON value or a chart. The game's may be a stranger's."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from pbm.engine.figures import read_figure
from pbm.engine.world import Cell, Chart, Row
from pbm.worlds.parts import as_json

NOTHING: Any = object()
"""In place of a value that one side lacks, since null is a value."""

_LONGEST = 160
_MOST_PAIRS = 4_000_000
"""Lining up two lists takes time in proportion to both their lengths."""


def shown(value: object, most: int = _LONGEST) -> str:
    """On one short line, with nothing that a terminal would obey."""
    if value is NOTHING:
        return "nothing"
    text = json.dumps(value, ensure_ascii=False)
    safe = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text[: most + 1])
    return safe if len(safe) <= most else f"{safe[:most]}..."


def contrast(where: str, theirs: str, ours: str) -> str:
    return f"{where}: the game has {theirs}, where pbm ships {ours}."


def value_changes(where: str, theirs: Any, ours: Any) -> Iterator[str]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in ours | theirs:
            pair = theirs.get(key, NOTHING), ours.get(key, NOTHING)
            if not _is_same(*pair):
                yield from value_changes(f"{where}, {shown(key)}", *pair)
        common = [shown(k) for k in theirs if k in ours], [shown(k) for k in ours if k in theirs]
        yield from reordering(where, *common)
    elif isinstance(theirs, list) and isinstance(ours, list):
        yield from _list_changes(where, theirs, ours)
    elif not _is_same(theirs, ours):
        if isinstance(theirs, str) and isinstance(ours, str):
            theirs, ours = _from_the_change(theirs, ours)
        yield contrast(where, shown(theirs), shown(ours))


def reordering(where: str, theirs: Sequence[str], ours: Sequence[str]) -> Iterator[str]:
    """Of the same things, as they are shown, the first that is out of its place."""
    for one, other in zip(theirs, ours, strict=True):
        if one != other:
            yield f"{where}: the order differs, and the game has {one} where pbm ships {other}."
            return


def _is_same(theirs: object, ours: object) -> bool:
    """Python's own test takes true for 1, and passes over the order of keys."""
    return theirs == ours and as_json(theirs) == as_json(ours)


def _from_the_change(theirs: str, ours: str) -> tuple[str, str]:
    """Long texts are cut short, and the change must be in what is left."""
    change = next(i for i, (a, b) in enumerate(zip_longest(theirs, ours)) if a != b)
    start = change - _LONGEST // 4
    return (f"...{theirs[start:]}", f"...{ours[start:]}") if start > 0 else (theirs, ours)


def _list_changes(where: str, theirs: list[Any], ours: list[Any]) -> Iterator[str]:
    their_texts, our_texts = [as_json(item) for item in theirs], [as_json(item) for item in ours]
    if sorted(their_texts) == sorted(our_texts):
        yield from reordering(where, [shown(i) for i in theirs], [shown(i) for i in ours])
        return
    for their_run, our_run in _unlike_runs(their_texts, our_texts):
        for i, j in zip_longest(their_run, our_run):
            if j is None:
                yield f"{where}: the game adds {shown(theirs[i])}, as item {i + 1}."
            elif i is None:
                yield f"{where}: the game lacks pbm's item {j + 1}, {shown(ours[j])}."
            else:
                hint = f" ({shown(ours[j], 80)})" if isinstance(ours[j], dict) else ""
                yield from value_changes(f"{where}, item {j + 1}{hint}", theirs[i], ours[j])


def _unlike_runs(theirs: list[str], ours: list[str]) -> list[tuple[range, range]]:
    """Lined up, so that one item put in does not make all that follow it differ."""
    if len(theirs) * len(ours) > _MOST_PAIRS:
        return [(range(len(theirs)), range(len(ours)))]
    steps = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    return [(range(a, b), range(c, d)) for step, a, b, c, d in steps if step != "equal"]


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
