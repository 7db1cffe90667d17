"""`pbm mail --check`: tries all that a run depends on, and changes no game."""

import os
import shlex
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path
from secrets import token_hex
from typing import Literal, NamedTuple

from pbm.dice import beacon, history_check, vendors
from pbm.dice.calendar import is_trading_day, new_york_date, previous_trading_day
from pbm.errors import PbmError
from pbm.log.store import Log
from pbm.mail import games, readonly, transport
from pbm.mail.compose import new_message
from pbm.mail.incoming.authentication import outcomes, provider_name, sender_verdict
from pbm.mail.incoming.headers import Headers
from pbm.mail.settings import SenderCheck, Server, Settings, read_settings
from pbm.mail.transport import Arrived
from pbm.mail.transport.access import fetch_secret
from pbm.mail.trouble import worded
from pbm.referee.fetching import source_name
from pbm.referee.folder import Folder


class Finding(NamedTuple):
    level: Literal["ok", "note", "mend"]
    """A note is advice: the office works without it."""
    text: str


_LARGEST_PASSWORD_FILE = 100_000


def check_precautions(settings: Settings) -> Iterator[Finding]:
    if not settings.tell:
        advice = 'add tell = "your own address" at the top of mail.toml'
        yield Finding("note", f"nobody is mailed when there is trouble; {advice}")
    elif settings.tell.casefold() == settings.address.casefold():
        yield Finding("note", "tell is the office's own mailbox; name one that you read")
    servers = [server for server in (settings.imap, settings.smtp) if server]
    for path in sorted({path for one in servers for path in _open_secrets(one, settings.home)}):
        chmod = shlex.join(["chmod", "600", str(path)])
        yield Finding("note", f"other users can read the password's file; run `{chmod}`")


def _open_secrets(server: Server, home: Path) -> Iterator[Path]:
    """A command's words may also name a script or an encrypted file, which anyone may read."""
    if os.name == "nt":  # its modes say nothing of other users
        return
    for word in server.password_command or server.token_command or ():
        with suppress(OSError, PbmError):  # the login tells of a command that fails
            status = (path := home / word).stat()
            is_small = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_PASSWORD_FILE
            is_open = is_small and status.st_mode & (stat.S_IRGRP | stat.S_IROTH)
            if is_open and fetch_secret(server, home).encode() in path.read_bytes():
                yield path


def check_verdict(
    check: SenderCheck | None, test: bytes | None, other_mail: Callable[[], bytes | None]
) -> Finding:
    """A provider may not judge mail from an account to itself; other mail then shows its name."""
    is_test = test is not None and provider_name(test) is not None
    raw = test if is_test else other_mail()
    name = provider_name(raw) if raw else None
    if raw is None or not name:
        return _without_a_name(check, has_verdict=raw is not None)
    is_right = bool(check and outcomes(raw, check.authserv_id))
    used = check.authserv_id if check and is_right else name
    verdict, grounds = sender_verdict(raw, used), ", ".join(outcomes(raw, used)) or "no checks"
    what = "the test message" if is_test else "other mail in the mailbox"
    said = f"the provider's verdict on {what}: {verdict} ({grounds})"
    if check is None:
        use = f'add [sender_check] with authserv_id = "{name}"'
        return Finding("note", f"{said}; to refuse forged senders, {use}")
    if not is_right and check.authserv_id.lower() != name:
        use = f'set authserv_id = "{name}" in [sender_check]'
        return Finding("mend", f"{said}, but not from {check.authserv_id}; {use}")
    if is_test and verdict != "pass":
        risk = "the office's mail may be taken for spam; set up SPF and DKIM for its domain"
        return Finding("mend" if verdict == "fail" else "note", f"{said}; {risk}")
    return Finding("ok", said)


def _without_a_name(check: SenderCheck | None, *, has_verdict: bool) -> Finding:
    if has_verdict:
        said, way_out = "the provider's verdicts bear no name, so pbm cannot trust them", ""
    else:
        said = "the provider has put no verdict on any message in the mailbox"
        way_out = "write to the office from another provider and check again, or "
    if check and check.require:
        return Finding("mend", f"{said}; no letter would pass, so {way_out}remove [sender_check]")
    return Finding("note", f"{said}; a letter rests on its sender's address and key")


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
            self._cursor = readonly.mailbox_state(settings.home).cursor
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


_SURELY_OUT = timedelta(minutes=-1)


def check_dice_sources(settings: Settings, now: datetime) -> Iterator[Finding]:
    served, needed = set[str](), set[str]()
    for path in games.folders_in(settings.home):
        try:
            with readonly.game_log(Folder(path)) as db:
                log = Log(db)
                if log.register("players"):
                    served.add(source := source_name(*log.dice_source()))
                    needed |= set() if log.status().finished else {source}
        except Exception as error:  # one broken game must hide no other
            yield Finding("mend", f"{path.name} cannot be read: {worded(error)}")
    if not settings.pages.fetch:
        yield Finding("note", "fetch is false in [pages], so you save each page by hand")
        return
    served = served or {vendors.NASDAQ.name}
    for source in sorted(needed or served):
        # With every source, as in a run: they decide whether `url` may be given a key.
        yield _check_source(source, settings.pages.url_for(source, served), now)


def _check_source(source: str, url: str | None, now: datetime) -> Finding:
    vendor = vendors.VENDORS.get(source)
    if source == "practice":
        return Finding("note", "a game has practice dice, which prove nothing")
    if vendor is None and source != "beacon":
        return Finding("note", "a game has a source that pbm cannot fetch; save its pages by hand")
    title = vendor.title if vendor else "the beacon"
    try:
        given = _ask_vendor(vendor, url, now) if vendor else _ask_beacon(url, now)
    except PbmError as error:
        advice = f"check the network, and {'the address' if url else f'{source}_url'} in [pages]"
        return Finding("mend", f"no dice from {title}: {error}; if that lasts, {advice}")
    return Finding("ok", f"{title} gave {given}")


def _ask_beacon(url: str | None, now: datetime) -> str:
    beacon.fetch_round(number := beacon.round_after(now, _SURELY_OUT), url)
    return f"round {number}, with a good signature"


def _ask_vendor(vendor: vendors.Vendor, url: str | None, now: datetime) -> str:
    from pbm.dice.reader import read_page

    day = _last_settled_day(vendor, now)
    page = read_page(vendors.fetch_listing(vendor, day, now, url), "the reply")
    listing = f"a listing of {len(page.listings):,} stocks"
    if vendor.dated:
        return listing
    span = vendors.span_for(day, new_york_date(now))
    histories = vendors.fetch_histories(vendor, history_check.busiest(page), span, url)
    return f"{listing}, and dated histories up to {max(histories)}"


def _last_settled_day(vendor: vendors.Vendor, now: datetime) -> date:
    today = new_york_date(now)
    is_settled = is_trading_day(today) and now >= vendor.settled(today)
    return today if is_settled else previous_trading_day(today)


def check_office(
    home: Path, seconds: int, clock: Callable[[], datetime], sleep: Callable[[float], object]
) -> Iterator[Finding]:
    """`seconds` is the longest wait for the test message."""
    settings = read_settings(home)
    yield from check_precautions(settings)
    yield from RoundTrip(settings, seconds, clock, sleep).check()
    yield from check_dice_sources(settings, clock())
