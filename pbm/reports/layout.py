"""Lays out plain text so that mail programs leave it alone. Templates use these as filters."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from textwrap import TextWrapper

WIDTH = 76
FORM_WIDTH = 68
"""Mail programs wrap at 72, and the tail of a wrapped comment would read as an order."""

_Rows = list[list[str]]

_GAP = "  "
_GLUE = "\N{NO-BREAK SPACE}"


def unbroken(text: str) -> str:
    """Words that `wrap` and `comment` keep on one line."""
    return text.replace(" ", _GLUE)


def wrap(text: str, hang: int = 0) -> str:
    """Each line keeps its indent, and what runs over is indented `hang` further."""
    return "\n".join(_fill(line, WIDTH, lead, lead + " " * hang) for lead, line in _lines(text))


def comment(text: str) -> str:
    """As comment lines of a letter."""
    lines = ((lead, line) for lead, line in _lines(text) if line)
    return "\n".join(
        _fill(line, FORM_WIDTH, f"# {lead}", f"# {lead}{lead[:2]}") for lead, line in lines
    )


def columns(rows: Sequence[Sequence[object]]) -> str:
    """A table whose first row is its headings, no wider than a mail's lines.

    One that is too wide has its headings folded, and then comes in parts, each with the first
    column. If it is mostly blank it comes as a list.
    """
    headings, *body = [[str(cell) for cell in row] for row in rows]
    if _width([headings, *body]) <= WIDTH or len(headings) == 1:
        return _ruled([headings, *body])
    if 2 * sum(row.count("") for row in body) > len(rows) * len(headings):
        return "\n".join(_as_list(headings, row) for row in body)
    return "\n\n".join(map(_ruled, _in_parts([*_folded(headings), *body])))


def _widths(rows: _Rows) -> list[int]:
    return [max(map(len, column)) for column in zip(*rows, strict=True)]


def _width(rows: _Rows) -> int:
    return sum(width + len(_GAP) for width in _widths(rows)) - len(_GAP)


def _ruled(rows: _Rows) -> str:
    widths = _widths(rows)
    return "\n".join(_GAP.join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _folded(headings: list[str]) -> _Rows:
    """Two rows, with each heading's last word in the second. Odds such as `1 to 4` stay whole."""
    halves = [("", "", text) if text[:1].isdigit() else text.rpartition(" ") for text in headings]
    return [[upper for upper, _, _ in halves], [lower for _, _, lower in halves]]


def _in_parts(rows: _Rows) -> Iterator[_Rows]:
    """A part leaves out the rows that are blank in it."""
    first, *widths = _widths(rows)
    start = 1
    while widths:
        ends = accumulate(width + len(_GAP) for width in widths)
        count = max(1, sum(first + end <= WIDTH for end in ends))
        parts = ([row[0], *row[start : start + count]] for row in rows)
        yield [row for row in parts if any(row[1:]) or (start == 1 and row[0])]
        start, widths = start + count, widths[count:]


def _as_list(headings: list[str], row: list[str]) -> str:
    pairs = zip(headings[1:], row[1:], strict=True)
    listed = ", ".join(unbroken(f"{heading}: {cell}") for heading, cell in pairs if cell)
    return wrap(f"{row[0]}  {listed}", 4)


def _lines(text: str) -> Iterator[tuple[str, str]]:
    for line in text.rstrip("\n").split("\n"):
        yield line[: len(line) - len(line.lstrip())], line.strip()


def _fill(line: str, width: int, first: str, rest: str) -> str:
    if len(first + line) <= width and line.replace(_GLUE, " ").isprintable():  # as most lines are
        return line and (first + line).replace(_GLUE, " ")
    wrapper = TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(line).replace(_GLUE, " ")
