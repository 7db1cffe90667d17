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
    if len(parts := _parts(cell)) != 3:
        return set()
    with suppress(ValueError, OverflowError):
        if not (parts[0].isdecimal() and len(parts[0]) == 4):
            return _parsed(f"{parts[0]}/{parts[1]}/{_year(parts[2]):04}")
        # Never year, day, month, though dateutil would take 2024-03-01 for January too.
        if parts[1].isdecimal():
            return {date(*map(int, parts))}
        return _parsed("/".join(parts))
    return set()


def _parsed(text: str) -> set[date]:
    from dateutil.parser import parse

    return {parse(text, dayfirst=is_day_first).date() for is_day_first in (False, True)}


def _parts(cell: str) -> list[str]:
    """The numbers and the month alone, since dateutil misreads 15. Januar 2024."""
    cell = _TIME_OF_DAY.sub("", cell)
    if packed := _NO_SEPARATORS.fullmatch(cell):
        return list(packed.groups())
    words = re.findall(r"\d+|[a-z]+", cell.lower())
    return [w if w.isdecimal() else w[:3] for w in words if w.isdecimal() or w[:3] in _MONTHS]


def _year(part: str) -> int:
    """dateutil goes by the clock, so that 74 has become 2074. A stored page must not change."""
    if len(part) > 2:
        return int(part)
    return _FIRST_SHORT_YEAR + (int(part) - _FIRST_SHORT_YEAR) % 100
