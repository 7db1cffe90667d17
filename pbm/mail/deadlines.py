"""Keeps an eye on a game's clocks: reminds, warns, and imposes what the players agreed."""

from collections.abc import Callable, Collection
from datetime import datetime

from pbm.errors import PbmError
from pbm.mail import delays
from pbm.mail.games import misses
from pbm.mail.office import MailOffice
from pbm.referee import clocks
from pbm.referee.clocks import impose

Say = Callable[[str], None]


def watch_clocks(mail: MailOffice, read_at: datetime, unheard: Collection[str], tell: Say) -> None:
    """All mail up to `read_at` must have been dealt with, except from the `unheard` sides."""
    for side in mail.referee.log.register("players"):
        is_unsent = any(parcel.kind != "note" for parcel in mail.outbox.waiting_for(side))
        if mail.letter_owed(side) and not is_unsent and side not in unheard:
            _watch(mail, side, read_at, tell)


def tell_of_late_letters(mail: MailOffice, inform: Say) -> None:
    for due in mail.referee.status.due:
        if (clock := mail.clocks.of(due["letter"])) and delays.tell_of_lateness(mail, clock):
            is_pending = (
                mail.penalty(clock) in ("pass", "forfeit") and mail.referee.clock() < clock.until
            )
            outlook = (
                f"; the players are told, and the penalty falls due on {clock.until.date()}"
                if is_pending
                else ", and the game waits for it; the players are told. "
                "`pbm referee player`, `terms` or `resign` can end the wait"
            )
            inform(f"letter {clock.letter} from {clock.side} is late{outlook}")


def _watch(mail: MailOffice, side: str, read_at: datetime, tell: Say) -> None:
    referee, outage = mail.referee, mail.outage
    if (clock := clocks.running(referee, side)) is None:  # as in a game taken over from another
        mail.outbox.add(side, "report", letters=referee.status.letters)
        return
    if outage and misses(clock, outage):
        until, end = clock.until + (outage.end - outage.start), outage.end.isoformat()
        reason = "the referee did not read his mail for a time, or his machine's clock jumped"
        clocks.extend(referee, clock, until, reason, outage=end, stage=clock.stage)
        delays.tell_of_outage(mail, side)
        return
    match mail.clocks.next_stage(clock, read_at):
        case "reminder" | "overdue" as kind:
            mail.outbox.add(side, kind, letter=clock.letter)
        case "penalty":
            try:
                impose(referee, clock)
            except PbmError as error:
                tell(str(error))
