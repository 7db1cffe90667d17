"""When the New York Stock Exchange is open."""

import re
from datetime import date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from pbm.errors import PbmError

NEW_YORK = ZoneInfo("America/New_York")
_OPENING, _USUAL_CLOSE = time(9, 30), time(16)
_WEEKEND = {5: "a Saturday", 6: "a Sunday"}
# The exchange traded on Saturdays until 1952, and `holidays` stops at 2100.
_KNOWN_YEARS = range(1953, 2101)


def new_york_date(moment: datetime) -> date:
    """The date in New York at `moment`, which must carry its offset."""
    if moment.utcoffset() is None:
        raise ValueError(f"{moment} has no offset from UTC")
    if moment.year not in _KNOWN_YEARS:
        raise PbmError(
            f"{moment.date()} is outside the market calendar, which runs from "
            f"{_KNOWN_YEARS[0]} to {_KNOWN_YEARS[-1]}; check the year"
        )
    return moment.astimezone(NEW_YORK).date()


def why_closed(day: date) -> str | None:
    """'a Saturday', 'Thanksgiving Day' and so on, or None for a trading day."""
    return _WEEKEND.get(day.weekday()) or _special_days(day.year, "public").get(day)


def is_trading_day(day: date) -> bool:
    return why_closed(day) is None


def next_trading_day(after: date) -> date:
    day = after + timedelta(days=1)
    while not is_trading_day(day):
        day += timedelta(days=1)
    return day


def previous_trading_day(before: date) -> date:
    day = before - timedelta(days=1)
    while not is_trading_day(day):
        day -= timedelta(days=1)
    return day


def opening_time(day: date) -> datetime:
    return datetime.combine(day, _OPENING, NEW_YORK)


def closing_time(day: date) -> datetime:
    """The moment at which trading ends on `day`."""
    # `holidays` gives an early close only in the day's name: "... (markets close at 1:00pm)".
    early = re.search(r"(\d+):(\d\d)pm", _special_days(day.year, "half_day").get(day, ""))
    close = time(int(early[1]) % 12 + 12, int(early[2])) if early else _USUAL_CLOSE
    return datetime.combine(day, close, NEW_YORK)


@cache
def _special_days(year: int, category: str) -> dict[date, str]:
    import holidays  # Slow to import, and most commands never need it.

    # Without a language, the names would follow the machine's locale.
    return dict(
        holidays.financial_holidays("XNYS", years=year, categories=(category,), language="en_US")
    )
