"""Lays a letter out so that no mail program has cause to wrap it."""

from collections.abc import Iterable, Iterator

from pbm.letters.vocabulary import continues_an_order

WIDTH = 68


def folded(lines: Iterable[str]) -> list[str]:
    """Each long order goes on in indented lines, which start only with words that continue one."""
    return [piece for line in lines for piece in _pieces(line)]


def _pieces(line: str) -> Iterator[str]:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    while len(line) > WIDTH and "#" not in line and (at := _last_break(line)):
        yield line[:at]
        line = indent + line[at + 1 :]
    yield line


def _last_break(line: str) -> int | None:
    start = len(line) - len(line.lstrip())
    blanks = (at for at in range(WIDTH, start, -1) if line[at] == " ")
    return next((at for at in blanks if _may_break(line[:at], line[at:])), None)


def _may_break(before: str, after: str) -> bool:
    is_half_a_name = before.split()[-1].casefold() == "stack"
    return not is_half_a_name and continues_an_order(next(iter(after.split()), ""))
