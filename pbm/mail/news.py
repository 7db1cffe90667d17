"""Decides what a side's next message holds, from what is new since its last one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pbm.log.entries import ROUTINE, Act, Entry, LetterTaken, PageTaken
from pbm.mail.office import MailOffice
from pbm.referee import clocks
from pbm.referee.outbox import Parcel, Told

_MOST_LETTERS = 12
"""In one story, for a game that was refereed by hand until now. The others can be asked for."""

_ANSWERED_AT_ONCE = frozenset(("cards-dealt", "cards-turned", "sealed-letter-opened"))

Extent = Literal["receipt", "results", "report"]
"""A few lines; the story as well; or all, with the map, the units and any form."""


@dataclass(frozen=True)
class News:
    extent: Extent
    letters: int
    """The number of the report."""
    last: int
    """Its last entry."""
    told: Told
    """What it need not repeat."""
    attached: Sequence[int] = ()
    """The reports that go as web pages."""
    is_latest: bool = True

    def once_sent(self, picture: str) -> Told:
        """`picture` stands for the whole map, if that went."""
        told = replace(self.told, receipts=self.last)
        if self.extent != "receipt":
            told = replace(told, story=self.last)
        if self.extent == "report":
            told = replace(told, pages=self.last)
        return replace(told, map=self.last, picture=picture) if picture else told


def bundle(mail: MailOffice, ready: Sequence[Parcel]) -> list[Parcel]:
    """Those that go in one message. An earlier report that was asked for is a message itself."""
    earlier = [parcel for parcel in ready if _is_for_an_earlier_report(mail, parcel)]
    others = [parcel for parcel in ready if parcel not in earlier]
    return others if any(parcel.is_report for parcel in others) else [*others, *earlier[:1]]


def _is_for_an_earlier_report(mail: MailOffice, parcel: Parcel) -> bool:
    return "asked" in parcel.details and parcel.details["letters"] < mail.referee.status.letters


def news_for(mail: MailOffice, parcels: Sequence[Parcel]) -> News | None:
    """None if the game's news can wait for the side's next message."""
    if not (reports := [parcel for parcel in parcels if parcel.is_report]):
        return None
    log, side, letters = mail.referee.log, parcels[0].side, mail.referee.status.letters
    if _is_for_an_earlier_report(mail, reports[0]):
        span = log.span(number := reports[0].details["letters"])
        return News("report", number, span[-1], Told.up_to(span[0] - 1), [number], is_latest=False)
    numbers = [parcel.details.get("letters", letters) for parcel in reports]
    told, last = _told(mail, reports, min(numbers)), log.span(letters)[-1]
    whole = {n for n, p in zip(numbers, reports, strict=True) if _is_wanted_whole(p)}
    if whole:
        told = told.or_less(Told.up_to(log.span(letters)[0] - 1))
        return News("report", letters, last, told, sorted(whole))
    entries = [log.entry(number) for number in range(told.receipts + 1, last + 1)]
    extent = _extent(mail, side, entries)
    if extent is None and len(reports) == len(parcels):
        return None
    return News(extent or "receipt", letters, last, told)


def _is_wanted_whole(parcel: Parcel) -> bool:
    return parcel.kind == "welcome" or "asked" in parcel.details


def _told(mail: MailOffice, reports: Sequence[Parcel], first: int) -> Told:
    log, letters = mail.referee.log, mail.referee.status.letters
    told = mail.outbox.told(reports[0].side) or Told.up_to(log.span(first)[0] - 1)
    for bounced in (parcel.details["told"] for parcel in reports if "told" in parcel.details):
        told = told.or_less(Told(**bounced))
    return told.or_more(log.span(max(letters - _MOST_LETTERS + 1, 0))[0] - 1)


def _has_more_than_his_letter(entries: Sequence[Entry], side: str) -> bool:
    """In an open game, where he may answer anything at once. A deal is news to him too."""
    events = (event.kind for entry in entries for event in entry.events)
    causes = (entry.cause for entry in entries if not isinstance(entry.cause, Act))
    is_his_alone = all(isinstance(cause, LetterTaken) and cause.side == side for cause in causes)
    return not is_his_alone or not _ANSWERED_AT_ONCE.isdisjoint(events)


def _extent(mail: MailOffice, side: str, entries: Sequence[Entry]) -> Extent | None:
    status, causes = mail.referee.status, [entry.cause for entry in entries]
    acts = {cause.kind for cause in causes if isinstance(cause, Act)}.difference(ROUTINE)
    lacks_his_form = clocks.running(mail.referee, side) is None or "ruling" in acts
    if status.finished or (mail.letter_owed(side) and lacks_his_form):
        return "report"
    if status.is_open and _has_more_than_his_letter(entries, side):
        return "report"
    if acts or any(isinstance(cause, PageTaken) for cause in causes):
        return "results"
    has_written = any(isinstance(cause, LetterTaken) and cause.side == side for cause in causes)
    return "receipt" if has_written or (entries and status.page_due) else None
