"""Whole turns by mail, through a real Dovecot and a real SMTP server, with TLS."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from datetime import timedelta
from itertools import count

import pytest

from pbm.dice.draws import read_draw
from pbm.dice.invented import invent_page
from pbm.mail.run import run_once
from pbm.referee.office import open_game
from tests.conftest import SETUPS, Table, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import (
    MONDAY,
    address,
    bounce_of,
    filled,
    form_in,
    mail_from,
    said,
    text_of,
)

pytest_plugins = ["tests.support.mailservers"]

GAMES = ("korea-a", "korea-b")


class Club:
    """Two games on one mailbox. The players see nothing but their mail."""

    def __init__(self, servers, home):
        self.servers, self.home, self.now, self.trouble = servers, home, MONDAY, []
        self._ids = count()
        servers.smtp.clock = lambda: self.now
        servers.write_settings(home, "[pages]\nfetch = false")
        players = [f"--player={side}={address(side)}" for side in SETUPS]
        for name in GAMES:
            assert pbm("new", home / name, "--scenario", "moscow/korea", *players).exit_code == 0

    def run(self):
        return run_once(self.home, lambda _: None, self.trouble.append, lambda: self.now)

    def status(self, game):
        return Table(self.home / game).status

    def inbox(self, side, game, *kinds):
        messages = self.servers.smtp.messages(address(side))
        of_game = (message for message in messages if game in message["Subject"])
        return [message for message in of_game if not kinds or message["X-PBM-Kind"] in kinds]

    def write(self, side, game, orders):
        """Fills in the form of the last report, above a quotation of it."""
        report = [m for m in self.inbox(side, game) if "\nkey " in text_of(m)][-1]
        quoted = "".join(f"> {line}\n" for line in form_in(report).split("\n"))
        body = f"Here you are.\n\n{filled(form_in(report), orders)}\n\nYou wrote:\n{quoted}"
        raw = mail_from(address(side), body, next(self._ids), report["Subject"]).as_bytes()
        self.servers.smtp.post(raw, address(side))
        return raw

    def set_up(self):
        assert self.run()
        for game in GAMES:
            for side, orders in SETUPS.items():
                self.write(side, game, orders)


@pytest.fixture
def club(mailservers, tmp_path, no_pictures):
    return Club(mailservers, tmp_path / "home")


@pytest.mark.slow
def test_two_games_are_played_at_once_from_welcome_to_report(club):
    club.set_up()
    assert club.run()
    for game in GAMES:
        club.write("north", game, TWO_ATTACKS)
    assert club.run()
    assert all(
        "-----BEGIN PBM RECEIPT" in said(club.inbox("south", g, "report")[-1]) for g in GAMES
    )

    while min(club.status(game)["turn"] for game in GAMES) < 3:
        club.now += timedelta(days=1)
        for seed, game in enumerate(GAMES):
            status = club.status(game)
            if day := status["page_due"]:
                (club.home / game / "pages" / f"{day}.csv").write_bytes(
                    invent_page(read_draw(day), seed)
                )
            for due in status["due"]:
                club.write(due["side"], game, "answer 1" if due["kind"] == "question" else "pass")
        assert club.run(), club.trouble

    for game in GAMES:
        replies = [m for side in SETUPS for m in club.inbox(side, game, "reply")]
        assert len(replies) == club.status(game)["letters"]
        assert all("is accepted" in said(reply) for reply in replies)
        assert any("Attack 1 on 0440" in said(m) for m in club.inbox("south", game, "report"))
        assert Table(club.home / game).json("audit")["ok"]


def assert_each_set_up_was_taken_and_answered_once(club):
    for game in GAMES:
        assert club.status(game)["letters"] == 2 and Table(club.home / game).json("audit")["ok"]
        for side in SETUPS:
            # One that was sent just before a kill goes again, under the same Message-ID.
            assert len({m["Message-ID"] for m in club.inbox(side, game, "reply")}) == 1
        assert any("Report 2 of" in said(m) for m in club.inbox("north", game))


@pytest.mark.parametrize(
    ("answer", "at"),
    [
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "DATA"),
        ("552 5.2.2 The mailbox is over quota", "RCPT"),
        ("554 5.7.1 Looks like spam", "DATA"),
    ],
)
def test_a_message_that_is_refused_goes_later(club, answer, at):
    club.servers.smtp.answer(answer, to=address("north"), at=at)
    assert not club.run() and not club.inbox("north", GAMES[0], "welcome")
    club.servers.smtp.accept()
    club.now += timedelta(hours=2)
    assert club.run() and len(club.inbox("north", GAMES[0], "welcome")) == 1


@pytest.mark.parametrize(
    ("answer", "at", "is_of_the_address"),
    [
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "DATA", False),
        ("552 5.2.2 The mailbox is over quota", "RCPT", True),
    ],
)
def test_only_a_refusal_of_the_address_is_laid_to_the_player(club, answer, at, is_of_the_address):
    club.servers.smtp.answer(answer, to=address("north"), at=at)
    club.run()
    club.servers.smtp.accept()
    club.now += timedelta(hours=2)
    club.run()
    told = " ".join(map(said, club.inbox("south", GAMES[0])))
    assert ("not reaching North" in told) == is_of_the_address


def test_a_refusal_of_the_address_stops_a_running_clock(club):
    def deadlines():
        first, _ = json.loads(pbm("status", club.home, "--json").stdout)
        return {due["side"]: due["deadline"] for due in first["due"]}

    club.run()
    assert all(deadlines().values())
    club.servers.smtp.answer("552 5.2.2 The mailbox is over quota", to=address("north"))
    club.write("north", GAMES[0], "status")
    club.run()
    assert deadlines()["north"] is None and deadlines()["south"]


def test_a_message_whose_attachment_is_refused_goes_without_it(club):
    club.servers.smtp.refuses_attachments = True
    club.run()
    (welcome,) = club.inbox("north", GAMES[0], "welcome")
    assert not welcome.is_multipart() and "letter 1" in form_in(welcome)
    assert "without its attachments" in club.trouble[0]


def test_a_bounce_through_the_servers_is_matched_and_sent_again(club):
    club.run()
    (welcome,) = club.inbox("north", GAMES[1], "welcome")
    club.servers.smtp.post(bounce_of(welcome), "<>")
    club.run()
    assert "not reaching North" in said(club.inbox("south", GAMES[1], "waiting")[0])
    club.now += timedelta(hours=6)
    club.run()
    assert [len(club.inbox("north", game, "welcome")) for game in GAMES] == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(("megabytes", "words"), [(7, "accepted"), (25, "accepted"), (31, "large")])
def test_a_letter_with_a_photo_is_taken_or_at_least_answered(club, megabytes, words):
    with open_game(club.home / GAMES[1]) as office:  # mail without a key must be later
        club.now = office.referee.log.entry(0).time + timedelta(hours=1)
    club.run()
    form = form_in(club.inbox("north", GAMES[0], "welcome")[0])
    message = mail_from(address("north"), filled(form, SETUPS["north"]), "photo", GAMES[0])
    message.add_attachment(bytes(megabytes * 10**6), "image", "jpeg", filename="board.jpg")
    club.servers.smtp.post(message.as_bytes(), address("north"))
    club.run()
    (reply,) = club.inbox("north", GAMES[0], "reply")
    assert words in said(reply) and (club.home / GAMES[0] / "log.db").stat().st_size < 10**6


def test_servers_that_are_down_or_busy_lose_nothing(club):
    imap, smtp = club.servers.imap, club.servers.smtp
    club.set_up()
    imap.stop()
    assert not club.run() and "mailbox cannot be read" in club.trouble[-1]
    imap.start()
    smtp.stop()
    assert not club.run() and "cannot be sent" in club.trouble[-1]
    smtp.start()
    smtp.answer("451 greylisted", to=address("south"))
    assert not club.run() and club.inbox("north", GAMES[0], "reply")
    smtp.accept()
    club.now += timedelta(minutes=5)
    assert club.run()
    assert_each_set_up_was_taken_and_answered_once(club)


def test_a_changed_uidvalidity_and_a_second_delivery_apply_nothing_twice(club):
    club.set_up()
    club.run()
    raw = club.write("north", GAMES[0], "note hello")
    club.run()
    sent = Counter({to: len(kept) for to, kept in club.servers.smtp.kept.items()})
    club.now += timedelta(minutes=1)
    club.servers.smtp.post(raw, address("north"))
    club.servers.imap.change_uidvalidity()
    assert club.run()
    assert {to: len(kept) for to, kept in club.servers.smtp.kept.items()} == sent


@pytest.mark.slow
def test_a_backup_and_the_mailbox_bring_back_a_lost_office(club, tmp_path):
    club.set_up()
    assert pbm("backup", club.home, tmp_path / "backup.zip").exit_code == 0
    assert club.run()
    club.write("north", GAMES[0], TWO_ATTACKS)
    assert club.run()
    before = [club.status(game) for game in GAMES]
    had = {side: len(club.servers.smtp.messages(address(side))) for side in SETUPS}
    club.write("north", GAMES[1], "pass")  # while the referee has no disk

    shutil.rmtree(club.home)
    club.now += timedelta(days=1)
    assert pbm("restore", tmp_path / "backup.zip", club.home).exit_code == 0
    club.servers.write_settings(club.home, "[pages]\nfetch = false")  # the password
    assert club.run(), club.trouble
    assert club.status(GAMES[0]) == before[0] and club.status(GAMES[1])["letters"] == 3
    for side in SETUPS:
        assert all(
            GAMES[1] in m["Subject"] for m in club.servers.smtp.messages(address(side))[had[side] :]
        )
        for game in GAMES:
            kept = tmp_path / "kept.txt"
            kept.write_text("".join(map(text_of, club.inbox(side, game, "report", "reply"))))
            assert "anchored" in Table(club.home / game).json("audit", "--receipt", kept)["grades"]


def test_what_is_signed_while_the_quota_is_spent_is_not_lost_with_the_disk(club, tmp_path):
    club.set_up()
    assert club.run() and pbm("backup", club.home, tmp_path / "backup.zip").exit_code == 0
    club.write("north", GAMES[0], TWO_ATTACKS)
    club.write("north", GAMES[1], "pass")
    club.servers.smtp.answer("554 5.2.0 SubmissionQuotaExceededException", at="DATA")
    assert not club.run()
    before = [club.status(game)["head"] for game in GAMES]

    shutil.rmtree(club.home)
    club.now += timedelta(days=1)
    assert pbm("restore", tmp_path / "backup.zip", club.home).exit_code == 0
    club.servers.write_settings(club.home, "[pages]\nfetch = false")
    club.run()
    assert [club.status(game)["head"] for game in GAMES] == before


KILLER = """
import os, signal, sys
from pathlib import Path
from pbm.referee.outbox import Outbox
from pbm.log.store import Log
from pbm.mail import compose
from pbm.mail.run import run_once
from pbm.mail.state import State

compose.to_png, left = lambda *_, **__: b"", int(sys.argv[2])

def fatal(method):
    def counted(*args, **options):
        global left
        if (left := left - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        result = method(*args, **options)
        if (left := left - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return result
    return counted

for owner, names in {State: "store settle", Log: "append", Outbox: "add close"}.items():
    for name in names.split():
        setattr(owner, name, fatal(getattr(owner, name)))
run_once(Path(sys.argv[1]), print, print)
"""


@pytest.mark.slow
def test_killed_again_and_again_it_finishes_the_job(club):
    club.set_up()
    for step in count(1):
        run = subprocess.run([sys.executable, "-c", KILLER, club.home, str(step)], check=False)
        if run.returncode == 0:
            break
        assert run.returncode == -9
    assert step > 8
    assert_each_set_up_was_taken_and_answered_once(club)


def test_two_runs_at_once_apply_nothing_twice(club):
    club.set_up()
    command = [sys.executable, "-m", "pbm", "mail", club.home]
    assert [run.wait() for run in [subprocess.Popen(command) for _ in range(2)]] == [0, 0]
    assert_each_set_up_was_taken_and_answered_once(club)
    assert len(club.inbox("north", GAMES[0], "reply")) == 1
