"""Sends a game's outbox. A letter's clock starts only once its form has gone."""

from collections.abc import Callable
from dataclasses import replace
from email.message import EmailMessage

from pbm.log.outbox import Parcel
from pbm.mail.compose import Composer
from pbm.mail.office import MailOffice
from pbm.mail.transport import Carrier, RefusedError, TryLaterError
from pbm.mail.trouble import worded
from pbm.referee import clocks
from pbm.referee.clocks import GRACE, Clock

_BACKLOG = 5
"""Of reports, for a game that was refereed by hand until now. The others can be asked for."""


def deliver(mail: MailOffice, carrier: Carrier, tell: Callable[[str], None]) -> int:
    """Returns how many were sent. Raises TryLaterError if the server will take none."""
    addresses, held, sent = mail.referee.log.register("players"), set[str](), 0
    waiting = mail.outbox.waiting()
    for parcel in waiting:
        now, address = mail.referee.clock(), addresses[parcel.side]
        if _is_outdated(mail, parcel, waiting):
            mail.outbox.close(parcel, "dropped")
        elif parcel.side in held or not parcel.is_ready(now):
            held.add(parcel.side)  # a side's messages keep their order
        elif (message := _composed(mail, parcel, address, tell)) is not None:
            try:
                carrier.send(message, address)
            except TryLaterError as error:
                if error.everyone:
                    raise
                mail.outbox.put_off(parcel, now)
                held.add(parcel.side)
                tell(f"mail to {address} is put off, and will be tried again: {error}")
            except RefusedError as error:
                mail.outbox.close(parcel, "refused")
                tell(f"mail to {address} was refused: {error}; `pbm referee player` sends it anew")
            else:
                _has_gone(mail, parcel)
                sent += 1
    return sent


def _composed(
    mail: MailOffice, parcel: Parcel, address: str, tell: Callable[[str], None]
) -> EmailMessage | None:
    try:
        return Composer(mail, parcel, address).message()
    except Exception as error:  # one bad message must hold up no other
        tell(f"a {parcel.kind} for {parcel.side} cannot be written, and is kept: {worded(error)}")
        return None


def _is_outdated(mail: MailOffice, parcel: Parcel, waiting: list[Parcel]) -> bool:
    if parcel.kind in ("reminder", "overdue"):
        clock = clocks.running(mail.referee, parcel.side)
        stage = clock and mail.clocks.next_stage(clock, mail.referee.clock())
        return not clock or (clock.letter, stage) != (parcel.details["letter"], parcel.kind)
    later = [p for p in waiting if (p.side, p.kind) == (parcel.side, "report") and p.id > parcel.id]
    return parcel.kind == "report" and len(later) >= _BACKLOG


def _has_gone(mail: MailOffice, parcel: Parcel) -> None:
    referee, side, now = mail.referee, parcel.side, mail.referee.clock()
    owed, clock = mail.letter_owed(side), clocks.running(referee, side)
    is_latest = parcel.details.get("letters", referee.status.letters) == referee.status.letters
    with referee.log.db.atomic():
        mail.outbox.close(parcel, "sent")
        if parcel.kind in ("welcome", "report") and is_latest and owed and not clock:
            outage = mail.outage.end.isoformat() if mail.outage else None
            started = Clock(side, owed, "running", mail.clocks.deadline(side, owed, now), outage)
            clocks.set_clock(referee, started, "the form has been sent")
        elif clock and parcel.kind == "reminder":
            clocks.set_clock(referee, replace(clock, stage="reminded"), "a reminder has been sent")
        elif clock and parcel.kind == "overdue":
            overdue = replace(clock, stage="overdue", until=now + GRACE)
            clocks.set_clock(referee, overdue, "the player has been told that he is late")
