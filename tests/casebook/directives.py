"""Ties the lines of a case to methods, by pattern, and reads and compares their words."""

import re
from collections.abc import Callable, Container
from functools import cache

_HEX = r"(?:[NS][EW])?\d{4}"
_PARTS = {
    "HEXES": rf"({_HEX}(?:[ -]{_HEX})*)",
    "UNITS": r"([A-Z][\w-]*(?: [A-Z][\w-]*)*)",
    "RULE": r"(\d[\d.]*|[A-Z][a-z]+(?: [A-Z][a-z]*)?)",
    "WORD": r"([\w./-]+)",
    "NUMBER": r"(\d+(?:\.\d+)?)",
    "QUOTE": r'"([^"]+)"',
}


class CaseError(Exception):
    """The case is badly written."""


def directive(pattern: str) -> Callable:
    """The method takes the pattern's groups. `[...]` after a word, space first, is optional."""
    pattern = re.sub(r"\[( [^]]*)\]", r"(?:\1)?", pattern)
    compiled = re.compile(re.sub("|".join(_PARTS), lambda m: _PARTS[m[0]], pattern), re.DOTALL)

    def tag(method: Callable) -> Callable:
        method.pattern = compiled
        return method

    return tag


@cache
def _directives(kind: type) -> list[Callable]:
    return [method for name in dir(kind) if hasattr(method := getattr(kind, name), "pattern")]


def find(kind: type, text: str) -> tuple[Callable, tuple[str | None, ...]] | None:
    found = [(m, match.groups()) for m in _directives(kind) if (match := m.pattern.fullmatch(text))]
    if len(found) > 1:
        raise CaseError("this can be read in two ways")
    return found[0] if found else None


def same(found: object, expected: object) -> None:
    assert found == expected, f"found {found}, and not {expected}"


def among(names: str, known: Container[str]) -> list[str]:
    """The units that a line names."""
    if strangers := [name for name in names.split() if name not in known]:
        raise CaseError(f"there is no unit {strangers[0]}")
    return names.split()


def hexes(text: str) -> list[str]:
    """Hexes, and blocks of them named by two corners: `0101-0305`, or `NW0101-0305`."""
    numbers = []
    for word in text.split():
        corner = word.partition("-")[0]
        sheet, first, last = corner[:-4], corner[-4:], word[-4:]
        rows = range(int(first[:2]), int(last[:2]) + 1)
        columns = range(int(first[2:]), int(last[2:]) + 1)
        if not rows or not columns:
            raise CaseError(f"{word} is empty; name the lowest corner first")
        numbers += [f"{sheet}{row:02}{column:02}" for row in rows for column in columns]
    return numbers
