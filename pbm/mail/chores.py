"""What a game needs besides its letters: its pages, and an eye on its clocks."""

from collections.abc import Callable, Collection
from datetime import datetime

from pbm.dice import vendors
from pbm.dice.draws import Draw, called
from pbm.errors import PbmError
from pbm.mail.games import misses, time_to_fetch
from pbm.mail.office import MailOffice
from pbm.referee import clocks, penalties
from pbm.referee.fetching import fetch_due
from pbm.referee.pages import file_name, page_files
from pbm.referee.post import Round

Say = Callable[[str], None]


def take_pages(mail: MailOffice, say: Say, tell: Say) -> None:
    office, said = mail.office, list[str]()
    while draw := mail.referee.status.draw_due:
        if draw not in page_files(office.folder.pages) and not _fetch(mail, draw, tell):
            return
        post = Round(office, said.append)
        post.take_pages()
        if post.refused:
            tell(" ".join(line.strip() for line in said))
        if mail.referee.status.draw_due == draw:
            return
        say(" ".join(said))
        said.clear()


def _fetch(mail: MailOffice, draw: Draw, tell: Say) -> bool:
    founding, settings = mail.referee.log.founding, mail.settings.pages
    if mail.referee.clock() < time_to_fetch(draw):
        return False
    has_source = isinstance(draw, int) or vendors.vendor_named(founding.method.vendor)
    if not (settings.fetch and has_source):
        tell(f"{called(draw)} is due; save it as {mail.office.folder.pages / file_name(draw)}")
        return False
    try:
        fetch_due(mail.office, settings.url)
    except PbmError as error:
        tell(f"{called(draw)} could not be fetched: {error}")
        return False
    return True


def watch_clocks(mail: MailOffice, read_at: datetime, unheard: Collection[str], tell: Say) -> None:
    """All mail up to `read_at` must have been dealt with, except from the `unheard` sides."""
    for side in mail.referee.log.register("players"):
        is_unsent = any(parcel.side == side for parcel in mail.outbox.waiting())
        is_cut_off = is_unsent or side in unheard or mail.outbox.was_refused(side)
        if mail.letter_owed(side) and not is_cut_off:
            _watch(mail, side, read_at, tell)


def _watch(mail: MailOffice, side: str, read_at: datetime, tell: Say) -> None:
    referee, outage = mail.referee, mail.outage
    if (clock := clocks.running(referee, side)) is None:  # as in a game taken over from another
        mail.outbox.add(side, "report", letters=referee.status.letters)
        return
    if outage and misses(clock, outage):
        until, end = clock.until + (outage.end - outage.start), outage.end.isoformat()
        reason = "the referee did not read his mail for a time, or his machine's clock jumped"
        clocks.extend(referee, clock, until, reason, outage=end, stage=clock.stage)
        return
    match mail.clocks.next_stage(clock, read_at):
        case "reminder" | "overdue" as kind:
            mail.outbox.add(side, kind, letter=clock.letter)
        case "penalty":
            try:
                penalties.impose(referee, clock)
            except PbmError as error:
                tell(str(error))
