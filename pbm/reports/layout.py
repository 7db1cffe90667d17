"""Lays out plain text so that mail programs leave it alone. Templates use these as filters."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from textwrap import TextWrapper

WIDTH = 76
FORM_WIDTH = 68
"""Mail programs wrap at 72, and the tail of a wrapped comment would read as an order."""

_WIDEST_TABLE, _SHORT_TABLE = 100, 12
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
    """A short and very wide table comes in parts, each with the first column.

    A long one that is very wide and mostly blank comes as a list.
    """
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    ends = [end - 2 for end in accumulate(width + 2 for width in widths)]
    if len(rows) <= _SHORT_TABLE and ends[2:] and ends[-1] > _WIDEST_TABLE:
        return "\n\n".join(_in_parts(cells, widths))
    if ends[-1:] > [_WIDEST_TABLE] and 2 * sum(row.count("") for row in cells) > len(cells) * len(
        widths
    ):
        return "\n".join(_as_list(cells[0], row) for row in cells[1:])
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _as_list(headings: list[str], row: list[str]) -> str:
    pairs = zip(headings[1:], row[1:], strict=True)
    listed = ", ".join(unbroken(f"{heading}: {cell}") for heading, cell in pairs if cell)
    return wrap(f"{row[0]}  {listed}", 4)


def _in_parts(cells: list[list[str]], widths: list[int]) -> Iterator[str]:
    start = 1
    while start < len(widths):
        ends = accumulate(width + 2 for width in widths[start:])
        stop = start + max(1, sum(widths[0] + end <= WIDTH for end in ends))
        yield columns([[row[0], *row[start:stop]] for row in cells])
        start = stop


def _lines(text: str) -> Iterator[tuple[str, str]]:
    for line in text.rstrip("\n").split("\n"):
        yield line[: len(line) - len(line.lstrip())], line.strip()


def _fill(line: str, width: int, first: str, rest: str) -> str:
    wrapper = TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(line).replace(_GLUE, " ")
