"""The day that a page states in its date column, or in a title."""

import re
from contextlib import suppress
from datetime import date, timedelta

from pbm.dice.pages import PageError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME_OF_DAY = re.compile(r"[ T]\d\d?:\d\d.*")
_NO_SEPARATORS = re.compile(r"(\d{4})(\d\d)(\d\d)")
_FIRST_SHORT_YEAR = 1970
# A spreadsheet saves a date that has lost its format as a count of days.
_SERIAL = re.compile(r"[2-6]\d{4}")
_SERIAL_ZERO = date(1899, 12, 30)

_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE_IN_TEXT = re.compile(
    r"(?<![\da-z])(?:"
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d{6}"
    r"|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    rf"|{_MONTH} {_DAY},? \d{{4}}|{_DAY}\.?[- ]{_MONTH},?[- ]\d{{4}}|\d\d?-{_MONTH}-\d\d"
    r")(?!\d)",
    re.IGNORECASE,
)
# A file is made, and a morning paper printed, after the day whose trading it shows.
_ANOTHER_DAY = re.compile(
    r"\b(download|export|generat|print|sav|retriev|creat|updat|typ|fetch|prepar|publish)(ed|e)?\b"
    r"|\b(report|times|journal|post|tribune|globe|herald|news|(news)?paper|edition)\b",
    re.IGNORECASE,
)


def stated_day(line_of_cell: dict[str, int]) -> date | None:
    """The one day that a column's cells state, or None if they do not settle it (01/02/2024)."""
    possible: set[date] = set()
    for cell, line in line_of_cell.items():
        days = readings(cell)
        if days and possible and not days & possible:
            raise PageError(
                f"the date {cell!r} differs from the dates above it; save one day's figures only",
                line,
            )
        possible = (days & possible) or days or possible
    return possible.pop() if len(possible) == 1 else None


def day_in_titles(titles: list[str]) -> date | None:
    """The one trading day that the titles can mean, or None."""
    days = {day for title in titles if not _ANOTHER_DAY.search(title) for day in _days_in(title)}
    return days.pop() if len(days) == 1 else None


def _days_in(text: str) -> set[date]:
    """Every day that the dates in a line of text could mean."""
    return {day for found in _DATE_IN_TEXT.findall(text) for day in readings(found)}


def readings(cell: str) -> set[date]:
    """Every day that a cell could mean."""
    if _SERIAL.fullmatch(cell):
        return {_SERIAL_ZERO + timedelta(days=int(cell))}
    days = set()
    for year, month, day in _orders(_parts(cell)):
        with suppress(ValueError, OverflowError):
            days.add(date(_year(year), _month(month), int(day)))
    return days


def _parts(cell: str) -> list[str]:
    cell = _TIME_OF_DAY.sub("", cell)
    if packed := _NO_SEPARATORS.fullmatch(cell):
        return list(packed.groups())
    words = re.findall(r"\d+|[a-z]+", cell.lower())
    return [word for word in words if word.isdecimal() or word.startswith(_MONTHS)]


def _orders(parts: list[str]) -> list[tuple[str, str, str]]:
    """The ways to take three parts as year, month and day."""
    if len(parts) != 3:
        return []
    first, second, third = parts
    if first.isdecimal() and len(first) == 4:
        return [(first, second, third)]
    return [(third, first, second), (third, second, first)]


def _year(part: str) -> int:
    if len(part) > 2:
        return int(part)
    return _FIRST_SHORT_YEAR + (int(part) - _FIRST_SHORT_YEAR) % 100


def _month(part: str) -> int:
    return int(part) if part.isdecimal() else _MONTHS.index(part[:3]) + 1
