"""Whether a file is the page that a game is waiting for, and what shows it."""

from dataclasses import replace
from datetime import date, datetime

from pbm.dice import history_check, vendors
from pbm.dice.doubts import FEWEST_TO_JUDGE, doubts_about
from pbm.dice.draws import Draw, called
from pbm.dice.pages import Page
from pbm.dice.sources import DiceSupply
from pbm.errors import PbmError
from pbm.log.entries import Act, Dating, LetterTaken, PageTaken
from pbm.log.store import Log
from pbm.referee.friends.notes import has_borrowed_time


class DoubtfulPageError(PbmError):
    """The page can be read, but may not be the day's. The referee can overrule this."""

    def __init__(self, name: str, draw: Draw, doubts: list[str]) -> None:
        super().__init__(f"{name} may not be {called(draw)}: {' '.join(doubts)}")


def examine(
    log: Log, draw: Draw, data: bytes, name: str, evidence: str | None, now: datetime
) -> tuple[DiceSupply, PageTaken, list[str]]:
    """The page as read and as it would be stored, and the doubts that must be overruled first."""
    source = log.founding.source
    if early := source.why_early(draw, now):
        raise PbmError(f"{name}: {early}")
    sheet = source.read(data, name, draw)
    if used := log.day_of_page(sheet.figures):
        raise PbmError(f"{name} is the page that was used for {used}; get the one for {draw}")
    taken = PageTaken(draw, sheet.invented, data, sheet.figures)
    if sheet.page is None or not isinstance(draw, date):
        return sheet, taken, []
    vendor = vendors.vendor_named(log.founding.method.vendor)
    doubts = doubts_about(sheet.page, draw, _last_page(log), vendor.name if vendor else None)
    if sheet.invented:
        return sheet, taken, doubts
    dated_by, doubt = _dating(log, sheet.page, draw, evidence)
    taken = replace(taken, dating=dated_by)
    if dated_by == "history" and evidence:
        taken = replace(
            taken, evidence=history_check.evidence_for(draw, history_check.read_evidence(evidence))
        )
    return sheet, taken, [*doubts, *filter(None, [doubt])]


def _last_page(log: Log) -> tuple[date, Page] | None:
    from pbm.dice.reader import read_page

    last = log.status().last_draw
    if isinstance(last, date) and (number := log.entry_of_page(last)):
        return last, read_page(log.rows(number)["pages"][0]["content"], called(last))
    return None


def _dating(log: Log, page: Page, day: date, evidence: str | None) -> tuple[Dating, str | None]:
    if evidence is not None and len(page.listings) >= FEWEST_TO_JUDGE:
        if fault := history_check.why_not_of(day, page, history_check.read_evidence(evidence)):
            return "overruled", f"The vendor's histories do not date it: {fault}."
        return "history", None
    if page.day:
        return "itself", None
    if is_declared(log):
        return "declared", None
    return "overruled", "Nothing shows which day it holds: it states none, and no history dates it."


def is_declared(log: Log) -> bool:
    """Whether the dice that are due were bound at a declared time, as in an old or trial game."""
    for number in range(log.status().entry, 0, -1):
        entry = log.entry(number)
        if isinstance(entry.cause, LetterTaken):
            return entry.cause.declared and not has_borrowed_time(entry)
        if isinstance(entry.cause, Act) and entry.dice_day != log.entry(number - 1).dice_day:
            return entry.cause.declared and not has_borrowed_time(entry)
    return False
