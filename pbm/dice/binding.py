"""Binding a letter to a market day whose figures nobody can know yet."""

from datetime import date, datetime, timedelta

from pbm.dice.calendar import new_york_date, next_trading_day, why_closed
from pbm.errors import PbmError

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
