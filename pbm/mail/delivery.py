"""Sends a game's outbox. A letter's clock starts only once its form has gone."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from pbm.log.status import Status
from pbm.mail import copies, delays, news
from pbm.mail.compose import Composer, Draft, new_message, text_alone
from pbm.mail.incoming import read_message
from pbm.mail.office import MailOffice
from pbm.mail.settings import Settings
from pbm.mail.state import State
from pbm.mail.transport import Carrier, RefusedError, TryLaterError
from pbm.mail.trouble import worded
from pbm.referee import clocks
from pbm.referee.clocks import GRACE, Clock
from pbm.referee.outbox import Kind, Parcel
from pbm.reports.templates import Templates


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


class Courier:
    """For one game in one run, in which it sends each side one message at most."""

    def __init__(
        self,
        mail: MailOffice,
        carrier: Carrier,
        tell: Callable[[str], None],
        prepare: Callable[[], None],
    ) -> None:
        """`prepare` is called before any message that may carry the receipt of a new entry."""
        self._mail, self._carrier, self._tell, self._prepare = mail, carrier, tell, prepare
        self._tried: set[str] = set()
        self.sent = 0

    def deliver(self, *, only: Kind | None = None) -> None:
        """To the sides that have a parcel of one kind, or to all. Raises TryLaterError."""
        mail = self._mail
        sides = dict.fromkeys(p.side for p in mail.outbox.waiting() if only in (None, p.kind))
        # Those whose clocks start go last, so that no other gets the receipt of that entry.
        for side in sorted(sides, key=lambda side: bool(mail.letter_owed(side))):
            if side not in self._tried and (parcels := news.bundle(mail, self._ready(side))):
                self._send_what_can_be_written(parcels)

    def _ready(self, side: str) -> Sequence[Parcel]:
        mail, ready = self._mail, []
        for parcel in mail.outbox.waiting_for(side):
            if _is_outdated(mail, parcel):
                mail.outbox.close(parcel, "dropped")
            elif parcel.is_ready(mail.referee.clock()):
                ready.append(parcel)
            elif parcel.holds_up_others:
                break
        return ready

    def _send_what_can_be_written(self, parcels: list[Parcel]) -> None:
        """A broken template holds up no parcel that can do without it."""
        mail, side = self._mail, parcels[0].side
        notices = [parcel for parcel in parcels if not parcel.is_report]
        replies = [parcel for parcel in notices if parcel.kind == "reply"]
        for some in filter(None, {len(p): p for p in (parcels, notices, replies)}.values()):
            try:
                draft = Composer(mail, some).draft()
            except Exception as error:  # one bad message must hold up no other
                self._tell(f"mail for {side} cannot be written, and is kept: {worded(error)}")
                continue
            if draft is None:  # the side's next message will have its news
                for parcel in some:
                    mail.outbox.close(parcel, "dropped")
            else:
                self._tried.add(side)
                self._prepare()
                self._send(some, draft)
            return

    def _send(self, parcels: list[Parcel], draft: Draft) -> None:
        """No message is given up: a full mailbox is emptied, and a filter changes its mind."""
        mail, message = self._mail, draft.message
        address = mail.referee.log.register("players")[parcels[0].side]
        try:
            try:
                self._carrier.send(message, address)
            except RefusedError as error:
                if not (error.of_the_content and message.is_multipart()):
                    raise
                self._carrier.send(text_alone(message), address)
                self._tell(f"mail to {address} has gone without its attachments: {error}")
        except (RefusedError, TryLaterError) as error:
            if isinstance(error, TryLaterError) and error.everyone:
                raise
            was_refused = isinstance(error, RefusedError)
            _put_off(mail, parcels, was_refused=was_refused)
            done = "was refused" if was_refused else "is put off"
            self._tell(f"mail to {address} {done}, and will be tried again: {error}")
        else:
            _has_gone(mail, parcels, draft)
            self.sent += 1


def _put_off(mail: MailOffice, parcels: list[Parcel], *, was_refused: bool) -> None:
    now = mail.referee.clock()
    for parcel in parcels:
        mail.outbox.put_off(parcel, now, was_refused=was_refused)
    if any((was_refused or p.is_undelivered) and p.holds_up_others for p in parcels):
        clocks.stop(mail.referee, parcels[0].side)
        delays.tell_of_undelivered(mail, parcels[0].side)


def _is_outdated(mail: MailOffice, parcel: Parcel) -> bool:
    if parcel.kind in ("reminder", "overdue"):
        clock = clocks.running(mail.referee, parcel.side)
        stage = clock and mail.clocks.next_stage(clock, mail.referee.clock())
        return not clock or (clock.letter, stage) != (parcel.details["letter"], parcel.kind)
    if parcel.kind == "waiting" and parcel.details["cause"] == "late":
        return bool(mail.letter_owed(parcel.details["about"]) != parcel.details["letter"])
    return parcel.kind == "delay" and parcel.details["draw"] != mail.referee.status.page_due


def _has_gone(mail: MailOffice, parcels: list[Parcel], draft: Draft) -> None:
    referee, side, now = mail.referee, parcels[0].side, mail.referee.clock()
    owed, clock = mail.letter_owed(side), clocks.running(referee, side)
    kinds = {parcel.kind for parcel in parcels}
    with referee.log.db.atomic():
        mail.outbox.note_message(parcels, draft.told_before, draft.told_after)
        if draft.has_form and owed and not clock:
            outage = mail.outage.end.isoformat() if mail.outage else None
            started = Clock(side, owed, "running", mail.clocks.deadline(side, owed, now), outage)
            clocks.set_clock(referee, started, "the form has been sent")
        elif clock and "overdue" in kinds:
            overdue = replace(clock, stage="overdue", until=now + GRACE)
            clocks.set_clock(referee, overdue, "the player has been told that he is late")
        elif clock and "reminder" in kinds:
            clocks.set_clock(referee, replace(clock, stage="reminded"), "a reminder has been sent")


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
