"""A letter's times, and the dice day that they give it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from pbm.dice.calendar import new_york_date
from pbm.dice.draws import Draw
from pbm.dice.sources import Source
from pbm.engine.letter import Letter, Remark
from pbm.errors import PbmError

_FURTHEST_AHEAD = timedelta(days=400)
"""A postmark beyond this is a slip in the year, and would stop the game until then."""


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


@dataclass(frozen=True)
class Times:
    postmark: datetime
    accepted: datetime
    declared: bool


@dataclass(frozen=True)
class Arrival:
    """How a letter came by mail."""

    time: datetime
    """When it reached the mailbox."""
    raw: bytes
    about: Mapping[str, str | None]
    """Its sender, and what the provider said of him."""


def accepted_at(arrival: Arrival | None, clock: datetime) -> datetime:
    """Never before the letter came: a slow clock could otherwise bind dice that are known."""
    if arrival and arrival.time > clock + timedelta(days=1):
        raise PbmError(
            f"a letter reached the mailbox at {arrival.time.isoformat()}, and this machine's clock "
            f"says {clock.date()}; put the clock right"
        )
    return max(clock, arrival.time.astimezone(UTC)) if arrival else clock


def times_of(declared: datetime | None, clock: datetime, arrival: Arrival | None = None) -> Times:
    if declared is None:
        return Times(arrival.time if arrival else clock, clock, declared=False)
    if declared.utcoffset() is None:
        raise PbmError(f"the postmark {declared.isoformat()} needs an offset, such as -05:00 or Z")
    if new_york_date(declared) > clock.date() + _FURTHEST_AHEAD:
        raise PbmError(f"the postmark {declared.date()} is over a year ahead; check the year")
    return Times(declared, declared, declared=True)


def named_day(letter: Letter) -> date | None:
    if letter.dice is None:
        return None
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", letter.dice):
            return date.fromisoformat(letter.dice)
    except ValueError:
        pass
    raise PbmError(f"'{letter.dice}' is not a date; write `dice YYYY-MM-DD`, or leave the line out")


def bind(
    source: Source[Any], letter: Letter, times: Times, last_page: Draw | None, clock: datetime
) -> tuple[Draw | None, list[Remark]]:
    """The letter's dice day, or None with a fault."""
    line = letter.envelope_lines.get("dice", 0)
    try:
        named = named_day(letter)
        day = source.bind(named, times.postmark, times.accepted, last_page)
    except PbmError as error:
        return None, [Remark("fault", line, str(error))]
    doubts = []
    if named and named != day:
        doubts.append(f"{named} has come already, so the dice day moves to {day}")
    if isinstance(last_page, date) and new_york_date(times.postmark) < last_page:
        doubts.append(f"the postmark is earlier than the last page used, {last_page}")
    if times.postmark > clock + timedelta(days=1):
        doubts.append(f"the postmark is in the future, and no page can be taken before {day}")
    return day, [Remark("warning", line, doubt) for doubt in doubts]
