"""Checks each entry's dice day against its times, and each roll against its page."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from pbm.dice import history_check
from pbm.dice.draws import Draw, read_draw
from pbm.dice.sources import DiceSupply, Source
from pbm.engine.open_game import deferred_to
from pbm.errors import PbmError
from pbm.log.chain import Rows
from pbm.log.entries import Act, Entry, Founding, LetterTaken, PageTaken
from pbm.log.status import Status
from pbm.referee import acts, pages


def _binds_dice(entry: Entry, before: Status | None) -> bool:
    """Only an open game takes a letter while dice are awaited."""
    if isinstance(entry.cause, Act):
        return acts.binds_dice(entry.cause, before)
    return not (isinstance(entry.cause, LetterTaken) and before and before.page_due)


class DiceCheck:
    """Give it a game's entries in order. `sheet` is the page of the last, if that could be read."""

    def __init__(self, founding: Founding) -> None:
        self._source, self._by_mail = founding.source, founding.source_by_mail
        self.sheet: DiceSupply | None = None
        self._binder: tuple[Entry, Draw, Draw | None] | None = None
        """The last entry to bind the dice, with the draws bound and last used before it."""
        self._is_declared = False
        self._days_of_pages: dict[str, Draw] = {}

    def faults(self, entry: Entry, status: Status | None, rows: Rows) -> Iterator[str]:
        cause, self.sheet = entry.cause, None
        try:
            if isinstance(cause, PageTaken) and status:
                yield from self._check_day(cause.day)
                yield from self._check_page(entry, cause, rows["pages"][0]["sha256"])
                yield from self._check_rolls(entry, cause.day, status.rolls + 1)
            elif entry.rolls:
                yield "it has rolls, and no page"
            yield from self._check_times(entry, status)
        except PbmError as error:
            yield str(error)
        bound = self._binder[0].dice_day if self._binder else entry.dice_day
        if isinstance(cause, LetterTaken) or (isinstance(cause, Act) and entry.dice_day != bound):
            self._is_declared = cause.declared
        if _binds_dice(entry, status):
            self._binder = entry, bound, status.last_draw if status else None
        elif entry.dice_day != bound:
            yield f"it moves the dice from {bound} to {entry.dice_day}, which it may not"

    def _check_times(self, entry: Entry, status: Status | None) -> Iterator[str]:
        cause = entry.cause
        if not isinstance(cause, LetterTaken | Act):
            return
        time = cause.accepted if isinstance(cause, LetterTaken) else cause.at
        if not cause.declared and time != entry.time:
            yield "its time of acceptance is not the entry's, and is not declared"
        if isinstance(cause, LetterTaken):
            if cause.postmark > cause.accepted:
                yield "the letter was accepted before its postmark"
            later = deferred_to(entry.events)
            day = entry.dice_day if _binds_dice(entry, status) else later and read_draw(later)
            if day and self._source.begins(day) <= time:
                yield f"its dice, of {day}, were not still to come at {time.isoformat()}"

    def _check_day(self, day: Draw) -> Iterator[str]:
        """Only a day that was used is worked out in full, since calendars get corrected."""
        assert self._binder
        binder, proper = self._binder[0], self._day_given_by(self._source)
        if day != binder.dice_day or (day != proper and day != self._day_given_by(self._by_mail)):
            yield f"entry {binder.number} names {binder.dice_day}, and its times give {proper}"

    def _day_given_by(self, source: Source[Any]) -> Draw:
        assert self._binder
        binder, bound, last = self._binder
        day: Draw
        match binder.cause:
            case LetterTaken() as letter:
                day = source.bind(letter.named_day, letter.postmark, letter.accepted, last)
            case PageTaken() as page:
                day = pages.day_after(source, page.day, binder.events)
            case Act() as act:
                day = acts.dice_day(source, act, bound, last)
            case Founding():
                day = source.bind(None, binder.time, binder.time, None)
        return day

    def _check_page(self, entry: Entry, taken: PageTaken, sha256: str) -> Iterator[str]:
        self.sheet = sheet = self._source.read(taken.content, "the stored page", taken.day)
        if (sha256, taken.invented, taken.figures) != (taken.sha256, sheet.invented, sheet.figures):
            yield "the stored page is not the one that its row describes"
        if (used := self._days_of_pages.setdefault(sheet.figures, taken.day)) != taken.day:
            yield f"the same page was used for {used}"
        if early := self._source.why_early(taken.day, entry.time):
            yield f"it was taken too soon: {early}"
        if sheet.page and isinstance(taken.day, date) and not self._is_dated(taken, taken.day):
            yield f"it is stored as dated by `{taken.dating}`, and that does not date it"

    def _is_dated(self, taken: PageTaken, day: date) -> bool:
        assert self.sheet and self.sheet.page
        page = self.sheet.page
        if taken.dating == "history":
            return not history_check.why_not_of(
                day, page, history_check.read_evidence(taken.evidence or "")
            )
        grounds = {"itself": page.day, "declared": self._is_declared, "overruled": taken.overruled}
        return taken.dating is None or bool(grounds.get(taken.dating))

    def _check_rolls(self, entry: Entry, day: Draw, first: int) -> Iterator[str]:
        """From the top of the page, with none skipped and none used twice."""
        assert self.sheet
        stocks = iter(self.sheet.rolls())
        for number, roll in enumerate(entry.rolls, start=first):
            if (roll.number, roll.day) != (number, str(day)):
                yield f"roll {number} of {day} should come where roll {roll.number} does"
                return
            if (stock := next(stocks, None)) is None:
                yield f"the page has no stock left for roll {roll.number}"
                return
            if (roll.symbol, roll.volume, roll.die) != (stock.symbol, stock.volume, stock.die):
                yield (
                    f"roll {roll.number} is stored as {roll.symbol}, {roll.volume} shares, die "
                    f"{roll.die}; the page gives {stock.symbol}, {stock.volume}, die {stock.die}"
                )
