"""Sends the office a message, and watches the mailbox for it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from email.message import EmailMessage
from secrets import token_hex

from pbm.errors import PbmError
from pbm.mail import peeking, transport
from pbm.mail.checkup.finding import Finding
from pbm.mail.checkup.verdict import check_verdict
from pbm.mail.compose import new_message
from pbm.mail.incoming.authentication import provider_name
from pbm.mail.incoming.headers import Headers
from pbm.mail.settings import Settings
from pbm.mail.transport import Arrived

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 15.0
"""Each look is a login, and providers limit those."""
_CLOCKS_MAY_DIFFER = timedelta(minutes=10)
_TEXT = "This tests the referee's mailbox. It needs no answer, and can be deleted.\n"


class _NoWayOut:
    """A test message must not be left in outbox/, among the mail that is to be sent by hand."""

    def send(self, message: EmailMessage, recipient: str) -> None:
        raise transport.RefusedError("the mailbox's folder cannot be written to; check its mode")


class RoundTrip:
    def __init__(
        self,
        settings: Settings,
        seconds: int,
        clock: Callable[[], datetime],
        sleep: Callable[[float], object],
    ) -> None:
        self._settings, self._seconds, self._clock, self._sleep = settings, seconds, clock, sleep
        self._token, self._cursor = token_hex(8), ""
        self._other_mail: bytes | None = None  # the latest that bears a verdict

    def check(self) -> Iterator[Finding]:
        settings, arrived = self._settings, None
        try:  # what a run has read need not be fetched again
            self._cursor = peeking.mailbox_state(settings.home).cursor
        except PbmError as error:
            yield Finding("mend", str(error))
        yield (reading := self._read())
        is_read = reading.level == "ok"
        if not settings.smtp:
            yield self._check_outbox()
        if settings.smtp or (is_read and (settings.files or settings.maildir)):
            try:
                yield self._send()
                if is_read:
                    arrived = self._wait()
                    yield from self._check_arrival(arrived)
            except PbmError as error:
                yield Finding("mend", str(error))
        if is_read:
            test = arrived.raw if arrived and self._is_the_test(arrived) else None
            yield check_verdict(settings.sender_check, test, self._mail_with_a_verdict)

    def _new_mail(self) -> Iterator[Arrived]:
        """Raises MailboxError if there is more than can be read in the time allowed."""
        end = self._clock() + timedelta(seconds=self._seconds)
        for arrived in transport.arrivals(self._settings, self._cursor):
            self._cursor = arrived.cursor
            if not self._is_the_test(arrived) and provider_name(arrived.raw) is not None:
                self._other_mail = arrived.raw
            yield arrived
            if self._clock() > end:
                raise transport.MailboxError(
                    f"the mailbox holds more new mail than can be read in {self._seconds} seconds; "
                    "give a longer --wait"
                )

    def _read(self) -> Finding:
        try:
            count = sum(1 for _ in self._new_mail())
        except PbmError as error:
            return Finding("mend", str(error))
        imap = self._settings.imap
        done = f"logged in to {imap.host}, and read {imap.folder}" if imap else "read the mailbox"
        return Finding("ok", f"{done}; messages since the last run: {count}")

    def _check_outbox(self) -> Finding:
        outbox = self._settings.home / "outbox"
        if not os.access(outbox if outbox.exists() else outbox.parent, os.W_OK | os.X_OK):
            return Finding("mend", f"{outbox} cannot be written to; check its mode")
        return Finding("note", f"there is no [smtp], so mail is left in {outbox} for you to send")

    def _send(self) -> Finding:
        """From the office's own address and marked as automatic: a run passes over either."""
        settings, address, name = self._settings, self._settings.address, f"check.{self._token}"
        message = new_message(address, address, "pbm's test message", name, self._clock())
        # A provider may replace the Message-ID.
        message["X-PBM-Kind"], message["X-PBM-Check"] = "check", self._token
        message.set_content(_TEXT)
        if not (smtp := settings.smtp):
            transport.carrier_to_self(settings, _NoWayOut()).send(message, address)
            return Finding("ok", "put a test message in the mailbox")
        with transport.carrier(settings, settings.home) as carrier:
            carrier.send(message, address)
        done = f"logged in to {smtp.host}" if smtp.secret_source else f"reached {smtp.host}"
        return Finding("ok", f"{done}, and sent a test message to {address}")

    def _wait(self) -> Arrived | None:
        """The test message, or one that quotes it."""
        end, pause = self._clock() + timedelta(seconds=self._seconds), _FIRST_PAUSE
        left = float(self._seconds)  # counted down too, in case the clock is put back
        while True:
            for arrived in self._new_mail():
                if self._token.encode() in arrived.raw:
                    return arrived
            if (left := min(left, (end - self._clock()).total_seconds())) <= 0:
                return None
            self._sleep(min(pause, left))
            left, pause = left - pause, min(2 * pause, _LONGEST_PAUSE)

    def _is_the_test(self, arrived: Arrived) -> bool:
        return Headers(arrived.raw).first("x-pbm-check") == self._token

    def _check_arrival(self, arrived: Arrived | None) -> Iterator[Finding]:
        address = self._settings.address
        advice = f"check that mail for {address} reaches this mailbox"
        if arrived is None:
            late = f"the test message did not arrive in {self._seconds} seconds"
            yield Finding("mend", f"{late}; {advice}, and not its spam, or give a longer --wait")
            return
        if not self._is_the_test(arrived):
            yield Finding("mend", f"the test message came back undelivered; {advice}")
            return
        yield Finding("ok", "the test message arrived")
        if (sender := Headers(arrived.raw).sender) != address.lower():
            changed = f"the provider changed its sender to {sender or 'nobody'}"
            yield Finding("mend", f"{changed}; let the account send as {address}, or set address")
        if (gap := abs(arrived.time - self._clock())) > _CLOCKS_MAY_DIFFER:
            minutes = f"{gap // timedelta(minutes=1):,} minutes"
            yield Finding("note", f"this machine's clock is {minutes} from the mailbox's; set it")

    def _mail_with_a_verdict(self) -> bytes | None:
        if self._other_mail is None:
            self._cursor = ""
            with suppress(PbmError):
                next((arrived for arrived in self._new_mail() if self._other_mail), None)
        return self._other_mail
