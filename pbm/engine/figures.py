"""Exact numbers, read and written as players do."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

_FIGURE = re.compile(r"(?:([0-9]{1,6}) )?([0-9]{1,6}/[1-9][0-9]?|[0-9]{0,6}\.?[0-9]{1,15})")


def figure(value: Fraction | float | str) -> str:
    """2, 2.5 or 2 1/3: never rounded. A float is a setting, in which 0.33 means a third."""
    value = Fraction(value).limit_denominator(12) if isinstance(value, float) else Fraction(value)
    if 1000 % value.denominator == 0:
        return str(Decimal(value.numerator) / value.denominator)
    whole, part = divmod(value, 1)
    return f"{whole} {part}" if whole else str(part)


@lru_cache(1024)  # a chart repeats a few figures hundreds of times
def read_figure(text: str) -> Fraction:
    """Reads 2, 2.5, 2,5, 5/2 or 2 1/2."""
    found = _FIGURE.fullmatch(text.strip().replace(",", "."))
    if not found or (found[1] and "/" not in found[2]):
        raise ValueError("is not a number such as 2 or 0.5 (a spreadsheet turns 1/2 into a date)")
    return int(found[1] or 0) + Fraction(found[2])


def read_whole(text: str) -> int:
    value = read_figure(text)
    if value.denominator != 1:
        raise ValueError("is not a whole number")
    return int(value)


def some_of(items: Iterable[str], most: int = 12) -> str:
    """'A, B or C', cut short if there are too many to read."""
    first = list(items)
    more = [f"{len(first) - most} others"] if len(first) > most + 1 else first[most:]
    return listing([*first[:most], *more], "or")


def listing(items: Iterable[str], last: str = "and") -> str:
    """'A', 'A and B', 'A, B and C'."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
