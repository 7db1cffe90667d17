"""Time limits (Objective: Moscow 23.33). A letter's clock is the last of its `clock` acts."""

import json
import math
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from pbm.dice.calendar import closing_time
from pbm.engine.due import QUESTION
from pbm.engine.events import Json
from pbm.errors import PbmError
from pbm.log.entries import Act, Entry, LetterTaken, PageTaken, Terms
from pbm.log.store import Log
from pbm.referee.referee import Referee

GRACE = timedelta(days=2)
"""For a returned letter; between a reminder and the deadline; and before a penalty."""

Stage = Literal["running", "reminded", "overdue", "stopped"]

_LAST_NEW_KEY = """
    SELECT coalesce(max(new.entry), 0) FROM acts AS new WHERE new.kind IN ('player', 'key')
    AND json_extract(new.details, '$.leaked') IS NULL
    AND json_extract(new.details, '$.side') = json_extract(acts.details, '$.side')
"""


@dataclass(frozen=True)
class Outage:
    """A time in which the mailbox was not read, or by which the machine's clock jumped."""

    start: datetime
    end: datetime


@dataclass(frozen=True)
class Clock:
    side: str
    letter: int
    stage: Stage
    until: datetime
    """The deadline; once overdue, the time of the penalty."""
    outage: str | None
    """The end of the last outage that it allows for."""
    graced: bool = False


class Clocks:
    """Reads them without opening the game, since a mail run looks at every game it serves."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def _acts(self, kind: str, where: str = "1", *values: object) -> list[dict[str, Json]]:
        query = f"SELECT details FROM acts WHERE kind = ? AND {where} ORDER BY entry"
        return [json.loads(row[0]) for row in self._db.execute(query, [kind, *values])]

    @property
    def terms(self) -> Terms:
        (first,) = self._db.execute("SELECT terms FROM game").fetchone()
        return Terms(**[json.loads(first), *self._acts("terms")][-1])

    def of(self, letter: int) -> Clock | None:
        """It starts afresh for a new player, with a key from the referee, and once stopped."""
        where = f"json_extract(details, '$.letter') = ? AND entry > ({_LAST_NEW_KEY})"
        for details in self._acts("clock", where, letter)[-1:]:
            if details["stage"] != "stopped":
                return Clock(**{**details, "until": datetime.fromisoformat(details["until"])})
        return None

    def has_had_another_player(self, side: str) -> bool:
        return bool(self._acts("player", "json_extract(details, '$.side') = ?", side))

    def given_up(self) -> list[str]:
        """The sides that have resigned, or forfeited."""
        forfeits = self._acts("missed", "json_extract(details, '$.policy') = 'forfeit'")
        return [details["side"] for details in (*self._acts("resignation"), *forfeits)]

    def _absences(self, side: str) -> list[dict[str, Json]]:
        return self._acts("away", "json_extract(details, '$.side') = ?", side)

    def back_at(self, side: str, now: datetime) -> datetime:
        return max([now, *(datetime.fromisoformat(away["end"]) for away in self._absences(side))])

    def days_away_left(self, side: str) -> int:
        return max(self.terms.away - sum(int(away["days"]) for away in self._absences(side)), 0)

    def deadline(self, side: str, letter: int, now: datetime) -> datetime:
        """As it stands, or as it would if the clock started now."""
        clock = self.of(letter)
        return clock.until if clock else self.back_at(side, now) + timedelta(days=self.terms.days)

    def _has_new_terms(self, clock: Clock) -> bool:
        last = (
            "SELECT max(entry) FROM acts "
            "WHERE kind = 'clock' AND json_extract(details, '$.letter') = ?"
        )
        return bool(self._acts("terms", f"entry > ({last})", clock.letter))

    def next_stage(
        self, clock: Clock, now: datetime
    ) -> Literal["reminder", "overdue", "penalty", ""]:
        terms = self.terms
        if clock.stage == "overdue" and terms.late != "wait" and self._has_new_terms(clock):
            return "overdue"  # he has yet to be told of this penalty
        if clock.stage == "overdue":
            return "penalty" if now >= clock.until and terms.late != "wait" else ""
        if now >= clock.until:
            return "overdue"
        return "reminder" if clock.stage == "running" and now >= self._reminder(clock) else ""

    def next_time(self, clock: Clock, now: datetime) -> datetime | None:
        """When it will next have a stage to go to, if nothing happens meanwhile."""
        times = (now, self._reminder(clock), clock.until)
        return next((time for time in times if self.next_stage(clock, time)), None)

    def _reminder(self, clock: Clock) -> datetime:
        return clock.until - min(GRACE, timedelta(days=self.terms.days) / 2)


def in_words(moment: datetime, zone: ZoneInfo) -> str:
    there = moment.astimezone(zone)
    name = f" ({zone.key})" if zone.key != there.tzname() else ""
    return f"{there:%A} {there.day} {there:%B %Y, %H:%M %Z}{name}"


def deadline_in_a_report(log: Log, side: str, letter: int, asking: Entry) -> str:
    """Where no clock has started, the agreed days count from the entry that asked for it."""
    clocks = Clocks(log.db)
    if clock := clocks.of(letter):
        until = clock.until - GRACE * (clock.stage == "overdue")
    else:
        until = clocks.deadline(side, letter, _time_of(asking))
    return in_words(until, ZoneInfo(log.register("zones").get(side, "UTC")))


def _time_of(entry: Entry) -> datetime:
    """By the game's own calendar, which is another if its times are declared."""
    match entry.cause:
        case LetterTaken(accepted=moment) | Act(at=moment):
            return moment
        case PageTaken(day=date() as day) if (
            entry.cause.dated_by == "declared" or entry.cause.invented
        ):
            return closing_time(day)
    return entry.time


def set_clock(referee: Referee, clock: Clock, reason: str) -> None:
    referee.record("clock", reason, {**asdict(clock), "until": clock.until.isoformat()})


def running(referee: Referee, side: str) -> Clock | None:
    """The clock of the letter that a side owes, if it has started."""
    clocks = Clocks(referee.log.db)
    owed = (due["letter"] for due in referee.status.due if due["side"] == side)
    return next(filter(None, map(clocks.of, owed)), None)


def extend(referee: Referee, clock: Clock, until: datetime, reason: str, **changes: Json) -> None:
    """A player who has been told that he is late gets the time, and not the notice again."""
    stage = "overdue" if clock.stage == "overdue" else "running"
    set_clock(
        referee, Clock(**{**asdict(clock), "stage": stage, "until": until, **changes}), reason
    )


def stop(referee: Referee, side: str) -> None:
    """Until the form is sent again."""
    if clock := running(referee, side):
        set_clock(referee, replace(clock, stage="stopped"), "mail to the player has not arrived")


def give_grace(referee: Referee, side: str, letter: int) -> None:
    """Once for each letter, or a player could put off his turn for ever."""
    clock, until = running(referee, side), referee.clock() + GRACE
    if clock and clock.letter == letter and not clock.graced and clock.until < until:
        extend(referee, clock, until, "a returned letter has two days' grace", graced=True)


def absence(referee: Referee, side: str, last_day: date, zone: tzinfo) -> tuple[datetime, int]:
    """When it would end, and how many days of the allowance it would take."""
    clocks = Clocks(referee.log.db)
    start, left = clocks.back_at(side, referee.clock()), clocks.days_away_left(side)
    first = start.astimezone(zone).date()
    if 0 <= (last_day - first).days <= left:
        end = datetime.combine(last_day + timedelta(days=1), time(), zone)
        if (days := max(math.floor((end - start) / timedelta(days=1)), 1)) <= left:
            return end, days
    raise PbmError(
        f"you have {left} days of absence left, counted from {first}; name a day within them"
    )


def go_away(referee: Referee, side: str, last_day: date, zone: tzinfo) -> None:
    """His clock stops until he is back."""
    start = Clocks(referee.log.db).back_at(side, referee.clock())
    end, days = absence(referee, side, last_day, zone)
    details = {"side": side, "day": last_day.isoformat(), "end": end.isoformat(), "days": days}
    referee.record("away", "he has asked for it", details)
    if clock := running(referee, side):
        extend(referee, clock, max(clock.until, start) + (end - start), "the player is away")


def _others_late(referee: Referee, side: str) -> list[str]:
    clocks = (running(referee, due["side"]) for due in referee.status.due if due["side"] != side)
    return [clock.side for clock in clocks if clock and clock.stage == "overdue"]


def _has_player_in_time(referee: Referee, late: list[str]) -> bool:
    """Of three sides, one may have written. A player of two sides is late if either is."""
    players = referee.log.register("players")
    absent = {players.get(s, s).casefold() for s in (*late, *Clocks(referee.log.db).given_up())}
    return any(players.get(s, s).casefold() not in absent for s in referee.game.world.sides)


def _pass(referee: Referee, clock: Clock) -> bytes:
    status = referee.status
    kind = next(due["kind"] for due in status.due if due["letter"] == clock.letter)
    orders = "answer 1" if kind == QUESTION else "pass"  # the doctrine's answer is listed first
    return f"game {status.game}\nside {clock.side}\nletter {clock.letter}\n{orders}\nend\n".encode()


def why_not_passed(referee: Referee, clock: Clock) -> str:
    """Nothing, if the rules allow the letter to be passed."""
    faults = referee.check(_pass(referee, clock), "the pass").faults
    return faults[0].reason if faults else ""


def impose(referee: Referee, clock: Clock) -> None:
    """Raises PbmError where the rules do not allow the side to pass, or no side deserves a win."""
    policy = Clocks(referee.log.db).terms.late
    others = _others_late(referee, clock.side)
    if policy == "forfeit" and others and not _has_player_in_time(referee, [clock.side, *others]):
        raise PbmError(
            f"letter {clock.letter} from {clock.side} is overdue, but {others[0]} is late too; "
            "the game waits for one of them, or for `pbm referee`"
        )
    if policy == "pass" and (reason := why_not_passed(referee, clock)):
        raise PbmError(
            f"letter {clock.letter} from {clock.side} is overdue, and the rules do not allow it to "
            f"be passed: {reason}; the game waits for him, or for `pbm referee`"
        )
    details = {"side": clock.side, "letter": clock.letter, "policy": policy}
    with referee.log.db.atomic():
        referee.record("missed", "the letter has not come in time", details)
        if policy == "pass":
            referee.take_letter(_pass(referee, clock), "the pass")
