"""When the New York Stock Exchange is open, and the day to which a letter is bound."""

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


_MOST_DAYS_AHEAD = 14


def dice_day(
    named: date | None, postmark: datetime, accepted: datetime, last_page: date | None
) -> date:
    """The day whose page gives a letter's rolls.

    `named` is the day that the letter asks for, and `last_page` the latest page the game has used.
    """
    known_until = max(new_york_date(accepted), last_page or date.min)
    first = next_trading_day(known_until)
    if named is None:
        return first
    latest = known_until + timedelta(days=_MOST_DAYS_AHEAD)
    if fault := _fault(named, new_york_date(postmark), last_page, latest):
        raise PbmError(
            f"the dice day {named} {fault}; name a trading day from {first} to {latest}, "
            f"or name none and get {first}"
        )
    # A day that passed while the letter waited for the referee is not the writer's fault.
    return max(named, first)


def _fault(named: date, posted: date, last_page: date | None, latest: date) -> str | None:
    if named <= posted:
        return f"is not later than the postmark, {posted} in New York (23.22)"
    if last_page and named <= last_page:
        return f"is not later than the last page used, {last_page}"
    if named > latest:
        return f"is more than {_MOST_DAYS_AHEAD} days ahead"
    if reason := why_closed(named):
        return f"is {reason}, when the market is closed"
    return None
