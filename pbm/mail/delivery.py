"""Sends a game's outbox. A letter's clock starts only once its form has gone."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from email.message import EmailMessage

from pbm.log.status import Status
from pbm.mail import copies, delays
from pbm.mail.compose import Composer, new_message, text_alone
from pbm.mail.incoming import read_message
from pbm.mail.office import MailOffice
from pbm.mail.settings import Settings
from pbm.mail.state import State
from pbm.mail.transport import Carrier, RefusedError, TryLaterError
from pbm.mail.trouble import worded
from pbm.referee import clocks
from pbm.referee.clocks import GRACE, Clock
from pbm.referee.outbox import Parcel
from pbm.reports.templates import Templates

_BACKLOG = 5
"""Of reports, for a game that was refereed by hand until now. The others can be asked for."""


class Copier:
    """Keeps the mailbox's copy of a game up to date. A copy that is turned away stops no mail."""

    def __init__(
        self,
        mail: MailOffice,
        carrier: Carrier,
        tell: Callable[[str], None],
        note: Callable[[Status], None],
    ) -> None:
        self._mail, self._carrier, self._tell, self._note = mail, carrier, tell, note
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
                self._note(self._mail.referee.status)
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
    parcels = mail.outbox.waiting()
    # Those that start a clock go last, so that no other carries the receipt of that entry.
    for parcel in sorted(parcels, key=lambda parcel: bool(mail.letter_owed(parcel.side))):
        address = addresses[parcel.side]
        if _is_outdated(mail, parcel, parcels):
            mail.outbox.close(parcel, "dropped")
            continue
        if parcel.side not in held and parcel.is_ready(mail.referee.clock()):
            if (message := _composed(mail, parcel, address, tell)) is None:
                continue
            if not sent or parcel.kind in ("welcome", "report"):
                prepare()
            if _send(mail, parcel, message, carrier, tell):
                sent += 1
                continue
        held.update([parcel.side] * parcel.holds_up_others)
    return sent


def _send(
    mail: MailOffice,
    parcel: Parcel,
    message: EmailMessage,
    carrier: Carrier,
    tell: Callable[[str], None],
) -> bool:
    """No message is given up: a full mailbox is emptied, and a filter changes its mind."""
    address = mail.referee.log.register("players")[parcel.side]
    try:
        try:
            carrier.send(message, address)
        except RefusedError as error:
            if not (error.of_the_content and message.is_multipart()):
                raise
            carrier.send(text_alone(message), address)
            tell(f"mail to {address} has gone without its attachments: {error}")
    except (RefusedError, TryLaterError) as error:
        if isinstance(error, TryLaterError) and error.everyone:
            raise
        was_refused = isinstance(error, RefusedError)
        mail.outbox.put_off(parcel, mail.referee.clock(), was_refused=was_refused)
        if (was_refused or parcel.is_undelivered) and parcel.holds_up_others:
            clocks.stop(mail.referee, parcel.side)
            delays.tell_of_undelivered(mail, parcel.side)
        done = "was refused" if was_refused else "is put off"
        tell(f"mail to {address} {done}, and will be tried again: {error}")
        return False
    _has_gone(mail, parcel)
    return True


def _composed(
    mail: MailOffice, parcel: Parcel, address: str, tell: Callable[[str], None]
) -> EmailMessage | None:
    try:
        return Composer(mail, parcel, address).message()
    except Exception as error:  # one bad message must hold up no other
        tell(f"a {parcel.kind} for {parcel.side} cannot be written, and is kept: {worded(error)}")
        return None


def _is_outdated(mail: MailOffice, parcel: Parcel, parcels: list[Parcel]) -> bool:
    if parcel.kind in ("reminder", "overdue"):
        clock = clocks.running(mail.referee, parcel.side)
        stage = clock and mail.clocks.next_stage(clock, mail.referee.clock())
        return not clock or (clock.letter, stage) != (parcel.details["letter"], parcel.kind)
    if parcel.kind == "waiting" and parcel.details["cause"] == "late":
        return bool(mail.letter_owed(parcel.details["about"]) != parcel.details["letter"])
    if parcel.kind == "delay":
        return bool(parcel.details["draw"] != mail.referee.status.page_due)
    later = [p for p in parcels if (p.side, p.kind) == (parcel.side, "report") and p.id > parcel.id]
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


_PATIENCE = timedelta(hours=1)
"""Most that holds a message up is gone by the next run."""


def acknowledge(
    state: State, settings: Settings, carrier: Carrier, players: Collection[str], now: datetime
) -> None:
    """Once for each message that is still pending. Raises TryLaterError."""
    registered = {address.casefold(): address for address in players}
    fresh = [
        (n, time)
        for n, time, raw in state.pending()
        if not (copies.tag_in(raw) or state.may_be_answered(time))
    ]
    for number, time in fresh:
        if now - time < _PATIENCE:
            return
        incoming = read_message(state.raw(number))
        address = None if incoming.automatic else registered.get(incoming.sender)
        if (
            address
            and state.answers(now.date(), incoming.sender, proven=False) < settings.daily_cap
        ):
            name = f"kept.{number}.{time.timestamp():.0f}"
            message = new_message(settings.address, address, "Your message is kept", name, now)
            message["X-PBM-Kind"] = "kept"
            values = {"arrived": f"{time:%Y-%m-%d %H:%M %Z}"}
            message.set_content(Templates().render("mail/kept.txt.j2", values))
            with suppress(RefusedError):
                carrier.send(message, address)
            state.count_answer(now.date(), incoming.sender, proven=False)
        state.note_acknowledged(time)
