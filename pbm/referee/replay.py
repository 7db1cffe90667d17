"""Adjudicates one stored entry again, from the stored position before it."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import zip_longest

from pbm.dice.binding import dice_day
from pbm.dice.calendar import next_trading_day
from pbm.dice.pages import read_page
from pbm.dice.stocks import StockRoll, rolls_of
from pbm.engine import loop
from pbm.engine.due import letters_due
from pbm.engine.events import Event, canonical
from pbm.engine.judge import judge
from pbm.engine.orders import lines_of
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log.chain import Rows
from pbm.log.entries import Entry, Founding, LetterTaken, PageTaken
from pbm.log.status import Status
from pbm.referee import filing, pages
from pbm.worlds.catalogue import game_for


class _MismatchError(Exception):
    """The rules do not give what is stored."""


class Replay:
    """Give it a game's entries in order: first to `dice_faults`, then to `rule_faults`."""

    def __init__(self, founding: Founding) -> None:
        self.founding, self.orders = founding, 0
        self._game = game_for(founding.world)
        self._before: Entry | None = None
        self._page_before: date | None = None
        """The last page used when the entry before this one was made."""
        self._days_of_pages: dict[str, date] = {}
        self._stocks: Sequence[StockRoll] = ()
        self._revision = 0

    def dice_faults(self, entry: Entry, status: Status | None, rows: Rows) -> Iterator[str]:
        cause = entry.cause
        if isinstance(cause, PageTaken) and status:
            self._stocks = ()
            try:
                yield from self._check_day(cause.day)
                yield from self._check_page(entry, cause, rows["pages"][0]["sha256"])
                yield from self._check_rolls(entry, cause.day, status.rolls + 1)
            except PbmError as error:
                yield str(error)
        elif entry.rolls:
            yield "it has rolls, and no page"
        if isinstance(cause, LetterTaken) and not cause.declared and cause.accepted != entry.time:
            yield "the letter's time of acceptance is not the entry's, and is not declared"
        self._before = entry
        self._page_before = (
            date.fromisoformat(status.last_page) if status and status.last_page else None
        )

    def _check_day(self, day: date) -> Iterator[str]:
        """Only a day that was used is worked out again, since calendars get corrected."""
        assert self._before
        cause, bound = self._before.cause, self._before.dice_day
        if isinstance(cause, LetterTaken):
            proper = dice_day(cause.named_day, cause.postmark, cause.accepted, self._page_before)
        elif isinstance(cause, PageTaken):
            proper = next_trading_day(cause.day)
        else:
            proper = dice_day(None, self._before.time, self._before.time, None)
        if not day == bound == proper:
            yield f"entry {self._before.number} names {bound}, and its times give {proper}"

    def _check_page(self, entry: Entry, taken: PageTaken, sha256: str) -> Iterator[str]:
        page = read_page(taken.content, "the stored page")
        self._stocks = rolls_of(page, self.founding.method)
        if (sha256, taken.invented) != (taken.sha256, page.invented):
            yield "the stored page is not the one that its row describes"
        if (used := self._days_of_pages.setdefault(taken.sha256, taken.day)) != taken.day:
            yield f"the same page was used for {used}"
        pages.check_page(page, "the stored page", taken.day, entry.time)

    def _check_rolls(self, entry: Entry, day: date, first: int) -> Iterator[str]:
        for index, roll in enumerate(entry.rolls):
            if (roll.number, roll.day) != (first + index, day.isoformat()):
                yield f"roll {first + index} of {day} should come where roll {roll.number} does"
                return
            if index >= len(self._stocks):
                yield f"the page has no stock left for roll {roll.number}"
                return
            stock = self._stocks[index]
            if (roll.symbol, roll.volume, roll.die) != (stock.symbol, stock.volume, stock.die):
                yield (
                    f"roll {roll.number} is stored as {roll.symbol}, {roll.volume} shares, die "
                    f"{roll.die}; the page gives {stock.symbol}, {stock.volume}, die {stock.die}"
                )

    def rule_faults(self, entry: Entry, status: Status | None, position: Position) -> Iterator[str]:
        if entry.revision < self._revision:
            yield f"the rules' revision goes down, from {self._revision} to {entry.revision}"
        self._revision = entry.revision
        if entry.revision not in (revision.number for revision in self._game.revisions):
            yield f"this pbm does not know revision {entry.revision} of the rules; upgrade it"
            return
        try:
            _compare(entry.events, self._adjudicate(entry, status, position))
        except _MismatchError as mismatch:
            yield f"{mismatch}{self._changes_since(entry.revision)}"

    def _adjudicate(self, entry: Entry, status: Status | None, position: Position) -> list[Event]:
        cause = entry.cause
        if status is None:
            return list(loop.begin(self._game).events)
        if isinstance(cause, LetterTaken):
            return self._letter(entry, cause, position)
        if not isinstance(cause, PageTaken) or not loop.needs_roll(position):
            raise _MismatchError("the game was not waiting for this")
        play, rolls = pages.roll_on(self._game, position, cause.day, self._stocks, status.rolls + 1)
        _compare(entry.events, play.events)
        if [(r.purpose, r.spent) for r in rolls] != [(r.purpose, r.spent) for r in entry.rolls]:
            raise _MismatchError("its rolls are not those that the rules call for")
        return play.events

    def _letter(self, entry: Entry, taken: LetterTaken, position: Position) -> list[Event]:
        due = {(d.side, d.letter, d.kind): d for d in letters_due(position)}
        if (wanted := due.get((taken.side, taken.number, taken.kind))) is None:
            raise _MismatchError("this letter was not due")
        letter = filing.letter_in(entry, self._game, self.founding.name)
        orders = [*letter.standing, *(o for section in letter.sections for o in section.orders)]
        self.orders += len(list(lines_of(orders)))
        judgment = judge(self._game, position, wanted, letter)
        if judgment.faults:
            raise _MismatchError(f"the rules return this letter: {judgment.faults[0].reason}")
        loop.run(self._game, judgment.play)
        return list(judgment.play.events)

    def _changes_since(self, number: int) -> str:
        revisions = self._game.revisions
        changes = [f'"{r.change}" (revision {r.number})' for r in revisions if r.number > number]
        if not changes:
            return ""
        release = next(r.release for r in revisions if r.number == number)
        return (
            f". It was adjudicated under revision {number}, which pbm {release} can confirm. "
            f"Changed since: {'; '.join(changes)}"
        )


def _compare(stored: Sequence[Event], replayed: Sequence[Event]) -> None:
    for old, new in zip_longest(stored, replayed):
        if old is None or new is None or not _agrees(old, new):
            found, proper = _brief(old), _brief(new)
            proper = "one with other details" if proper == found else proper
            raise _MismatchError(f"the log has {found} where the rules give {proper}")


def _agrees(old: Event, new: Event) -> bool:
    """A later release may reword a reason, or report more facts, without changing a rule."""
    facts = all(new.facts.get(key) == value for key, value in old.facts.items() if key != "why")
    same = (old.kind, old.rule, old.audience) == (new.kind, new.rule, new.audience)
    return same and facts and canonical(old.changes) == canonical(new.changes)


def _brief(event: Event | None) -> str:
    if event is None:
        return "no more events"
    if event.audience:
        return f"a private event of {event.audience}"
    plain = {k: v for k, v in event.facts.items() if len(canonical(v)) < 40 and k != "why"}
    details = ", ".join(f"{key} {_worded(value)}" for key, value in plain.items())
    return f"`{event.kind}` ({details})" if details else f"`{event.kind}`"


def _worded(value: object) -> str:
    return " ".join(map(_worded, value)) if isinstance(value, list) else str(value)
