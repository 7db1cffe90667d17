"""A referee's mail folder without servers: messages are files, and the clock is the test's."""

import os
import re
import shutil
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime
from functools import partial
from unittest.mock import patch

from pbm.mail.run import run_once
from pbm.referee.office import open_game
from pbm.referee.referee import found
from tests.conftest import SETUPS, Table, pbm

REFEREE = "referee@example.org"
MONDAY = datetime(2026, 3, 2, 23, tzinfo=UTC)
"""Six in the evening in New York, six days before its clocks go forward."""


def address(side):
    return f"{side}@example.org"


def text_of(message):
    return message.get_body(("plain",)).get_content().replace("\r\n", "\n")


def said(message):
    """Its text on one line, to search for words that may have been wrapped."""
    return " ".join(text_of(message).split())


def form_in(message):
    return re.search(r"(?ms)^game .*?^end$", text_of(message))[0]


def filled(form, orders):
    return form.replace("\nend", f"\n{orders}\nend")


def bounce_of(message, status="5.2.2"):
    """As a server returns it (RFC 3464)."""
    head = "".join(f"{name}: {message[name]}\n" for name in ("To", "Subject", "Message-ID"))
    return (
        "From: Mail Delivery System <MAILER-DAEMON@example.org>\nSubject: Undelivered Mail\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        "--b\n\nThe mailbox is full.\n--b\nContent-Type: message/delivery-status\n\n"
        f"Final-Recipient: rfc822; {message['To']}\nAction: failed\nStatus: {status}\n"
        f"--b\nContent-Type: text/rfc822-headers\n\n{head}\n--b--\n"
    ).encode()


def mail_from(sender, body, message_id, subject="orders", **headers):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, REFEREE, subject
    message["Message-ID"] = f"<{message_id}@example.org>"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    return message


class Postbag:
    def __init__(self, home, settings=""):
        self.home, self.now, self.trouble = home, MONDAY, []
        self._posted, self._read = 0, set()
        (home / "in").mkdir(parents=True)
        tables = '[files]\npath = "in"\n[pages]\nfetch = false\n'
        (home / "mail.toml").write_text(f'address = "{REFEREE}"\n{settings}\n{tables}')

    def copied(self, home):
        """Another office in the same state, to which a message that goes again is new."""
        twin = deepcopy(self)
        twin.home = shutil.copytree(self.home, home, ignore=shutil.ignore_patterns("outbox"))
        twin._read.clear()
        return twin

    def new(self, name, *options, scenario="moscow/korea", sides=tuple(SETUPS)):
        players = [f"--player={side}={address(side)}" for side in sides]
        with patch("pbm.referee.office.found", partial(found, clock=lambda: self.now)):
            result = pbm("new", self.home / name, "--scenario", scenario, *players, *options)
        assert result.exit_code == 0, result.output
        return Table(self.home / name)

    def key(self, side, game="korea"):
        with open_game(self.home / game) as office:
            return office.referee.log.register("keys")[side]

    def letter(self, side, body, game="korea", *, numbered=True):
        due = [d["letter"] for d in Table(self.home / game).status["due"] if d["side"] == side]
        number = f"letter {due[0]}\n" if due and numbered else ""
        return f"game {game}\nside {side}\n{number}key {self.key(side, game)}\n{body}\nend\n"

    def post(self, sender, body, *, arrived=None, message_id=None, **headers):
        """`sender` is a side or an address."""
        number, self._posted = self._posted, self._posted + 1
        sender = sender if "@" in sender else address(sender)
        message = mail_from(sender, body, message_id or f"m{number}", **headers)
        stamp = f"Received: by mx.example.org id {number}; {format_datetime(arrived or self.now)}\n"
        return self.put(f"{number:04}.eml", stamp.encode() + message.as_bytes())

    def reply(self, to, body, **headers):
        """As a mail program does it, with the message quoted underneath."""
        quoted = "".join(f"> {line}\n" for line in text_of(to).splitlines())
        text = f"{body}\n\nOn Monday, {REFEREE} wrote:\n{quoted}"
        thread = {"subject": f"Re: {to['Subject']}", "In_Reply_To": to["Message-ID"].strip()}
        return self.post(headers.pop("sender", to["To"]), text, **thread | headers)

    def deliver(self, raw):
        number, self._posted = self._posted, self._posted + 1
        stamp = f"Received: by mx.example.org id {number}; {format_datetime(self.now)}\n"
        return self.put(f"{number:04}.eml", stamp.encode() + raw)

    def put(self, name, raw):
        path = self.home / "in" / name
        path.write_bytes(raw)
        os.utime(path, (0, 0))  # long since written in full
        return path

    def run(self):
        """The messages that this run sent."""
        run_once(self.home, lambda _: None, self.trouble.append, lambda: self.now)
        paths = sorted((self.home / "outbox").glob("*.eml"), key=lambda p: p.stat().st_mtime_ns)
        fresh = [path for path in paths if path.name not in self._read]
        self._read.update(path.name for path in fresh)
        return [message_from_bytes(path.read_bytes(), policy=policy.default) for path in fresh]

    def ask(self, side, body, **more):
        """Send a letter, and return the reply."""
        self.post(side, self.letter(side, body, **more))
        return next(message for message in self.run() if message["To"] == address(side))

    def wait(self, days):
        """With a run each day, as cron would make. Returns the kinds and addresses of the mail."""
        sent = []
        for _ in range(days):
            self.now += timedelta(days=1)
            sent += [(m["X-PBM-Kind"], m["To"].partition("@")[0]) for m in self.run()]
        return sent

    def set_up(self, *options):
        """A game named korea that waits for letter 3, the North's first move."""
        game = self.new("korea", *options)
        for side, orders in SETUPS.items():
            self.post(side, self.letter(side, orders))
        self.run()
        return game
