"""Sends a game's outbox. A letter's clock starts only once its form has gone."""

from collections.abc import Callable
from dataclasses import replace
from email.message import EmailMessage

from pbm.log.outbox import Parcel
from pbm.mail import copies
from pbm.mail.compose import Composer
from pbm.mail.office import MailOffice
from pbm.mail.transport import Carrier, RefusedError, TryLaterError
from pbm.mail.trouble import worded
from pbm.referee import clocks
from pbm.referee.clocks import GRACE, Clock

_BACKLOG = 5
"""Of reports, for a game that was refereed by hand until now. The others can be asked for."""


class Copier:
    """Keeps the mailbox's copy of a game up to date. A copy that is turned away stops no mail."""

    def __init__(self, mail: MailOffice, carrier: Carrier, tell: Callable[[str], None]) -> None:
        self._mail, self._carrier, self._tell = mail, carrier, tell
        self._log, self._has_failed = mail.referee.log, False

    def copy_entries(self) -> None:
        if copies.lacks_entries(self._log.db):
            self._copy()

    def copy_all(self) -> None:
        """With what has been sent, so that none of it goes again after a restore."""
        if copies.lacks_entries(self._log.db) or copies.lacks_mail(self._log.db):
            self._copy()

    def _copy(self) -> None:
        address, now = self._mail.settings.address, self._mail.referee.clock()
        try:
            if not self._has_failed:
                copies.send(self._log, self._carrier, address, now)
        except (RefusedError, TryLaterError) as error:
            if isinstance(error, TryLaterError) and error.everyone:
                raise
            self._has_failed = True
            self._tell(f"its copy for the mailbox was not taken, so make a backup: {error}")


def deliver(
    mail: MailOffice, carrier: Carrier, tell: Callable[[str], None], prepare: Callable[[], None]
) -> int:
    """Returns how many were sent. Raises TryLaterError if the server will take none.

    `prepare` is called before any that may carry the receipt of a new entry.
    """
    addresses, held, sent = mail.referee.log.register("players"), set[str](), 0
    waiting = mail.outbox.waiting()
    # Those that start a clock go last, so that no other carries the receipt of that entry.
    for parcel in sorted(waiting, key=lambda parcel: bool(mail.letter_owed(parcel.side))):
        now, address = mail.referee.clock(), addresses[parcel.side]
        if _is_outdated(mail, parcel, waiting):
            mail.outbox.close(parcel, "dropped")
        elif parcel.side in held or not parcel.is_ready(now):
            held.add(parcel.side)  # a side's messages keep their order
        elif (message := _composed(mail, parcel, address, tell)) is not None:
            if not sent or parcel.kind in ("welcome", "report"):
                prepare()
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
    if parcel.kind == "delay":
        return bool(parcel.details["draw"] != mail.referee.status.page_due)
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
