"""Whoever writes gets an answer, and nobody is penalised over mail that did not reach him."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.conftest import SETUPS, pbm
from tests.mail.test_mail import kinds
from tests.support.postbag import Postbag, address, bounce_of, mail_from, said

pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture
def bag(tmp_path):
    return Postbag(tmp_path / "home", 'tell = "me@example.org"\ndaily_cap = 4')


def to(side, messages):
    return [message for message in messages if message["To"].startswith(side)]


def told(side, messages):
    return " ".join(map(said, to(side, [m for m in messages if "X-PBM-Copy" not in m])))


def test_a_player_whose_mail_bounces_does_not_forfeit_and_all_are_told(bag):
    game, sent = bag.set_up("--days", 1, "--late", "forfeit"), []
    for _ in range(12):
        bag.now += timedelta(days=1)
        sent += (today := bag.run())
        for message in to("north", today):
            bag.deliver(bounce_of(message))
    assert not game.status["finished"] and "has bounced (5.2.2)" in told("me", sent)
    assert 2 <= told("south", sent).count("not reaching North") <= 4
    # He empties his mailbox, and still does not write.
    assert ("report", "north") in bag.wait(3) and not game.status["finished"]
    bag.wait(3)
    assert game.status["winner"] == "south" and game.json("audit")["ok"]


def test_a_bounce_counts_once_and_a_vacation_reply_or_a_strangers_not_at_all(bag):
    bag.new("korea")
    (welcome,) = to("north", bag.run())
    headers = {"Auto_Submitted": "auto-replied", "In_Reply_To": welcome["Message-ID"]}
    bag.post("north", f"I am away.\nMessage-ID: {welcome['Message-ID']}", **headers)
    bag.deliver(bounce_of(mail_from("a@example.org", "", "pbm.0123456789abcdef")))
    assert bag.run() == []
    bag.deliver(bounce_of(welcome, "5.7.0"))
    bag.deliver(bounce_of(welcome, "5.7.0"))
    bag.run()
    bag.now += timedelta(hours=6)
    (again,) = bag.run()
    assert again["Message-ID"] != welcome["Message-ID"] and not again.is_multipart()


def test_a_player_who_writes_gets_at_once_what_had_bounced(bag):
    bag.new("korea")
    bag.deliver(bounce_of(to("north", bag.run())[0]))
    bag.run()
    bag.post("north", bag.letter("north", "status"))
    (message,) = bag.run()
    assert "HOW TO WIN" in said(message) and "0 letters accepted" in said(message)


@pytest.mark.parametrize("sender", ["north+games@example.org", "elsewhere@example.net"])
def test_a_keyed_letter_from_another_address_is_answered_at_the_registered_one(bag, sender):
    game = bag.set_up()
    bag.post(sender, bag.letter("north", "pass"))
    sent = bag.run()
    assert {message["To"] for message in sent} == {address("north"), "me@example.org"}
    assert f"`address {sender}`" in told("north", sent) and game.status["letters"] == 2
    assert "may now write" in said(bag.ask("north", f"address {sender}", numbered=False))
    bag.post(sender, bag.letter("north", "pass"))
    assert sender not in [message["To"] for message in bag.run()]
    assert game.status["letters"] == 3 and game.json("audit")["ok"]


def test_gmails_dots_and_a_lost_key(bag):
    game = bag.set_up()
    game.act("player", "north", "no.rth@gmail.com")
    bag.run()
    bag.post("north@gmail.com", "help")
    assert "It came from north@gmail.com" in told("no.rth@", bag.run())
    bag.post("no.rth@gmail.com", "I lost my key")
    assert f"Your key is {bag.key('north')}" in told("no.rth@", bag.run())


def test_a_second_address_is_no_other_players_and_goes_with_its_player(bag):
    game = bag.set_up()
    assert "cannot be" in said(bag.ask("north", f"address {address('south')}", numbered=False))
    game.act("address", "north", "work@example.net")
    game.act("player", "north", "heir@example.org")
    bag.post("work@example.net", bag.letter("north", "pass"))
    bag.run()
    assert game.status["letters"] == 2


def test_a_keyed_letter_that_the_provider_does_not_vouch_for_is_told_of(tmp_path):
    bag = Postbag(tmp_path, 'tell = "me@example.org"\n[sender_check]\nauthserv_id = "mx"')
    bag.new("korea")
    bag.run()
    bag.post("north", bag.letter("north", SETUPS["north"]))
    sent = bag.run()
    assert "could not confirm" in told("north", sent) and "[sender_check]" in told("me", sent)


def test_notes_and_answers_past_the_cap_come_the_next_day(bag):
    bag.set_up()
    for number in range(6):
        bag.post("south", bag.letter("south", f"note number {number}"))
    today = bag.run()
    assert kinds(today) == [("note", "north"), ("reply", "south")]
    assert "number 2" in told("north", today) and "number 3" not in told("north", today)
    assert "is accepted" in said(bag.ask("north", "pass"))
    bag.now += timedelta(days=1)
    late = bag.run()
    assert kinds(late) == kinds(today) and "number 5" in told("north", late)


@pytest.mark.parametrize("copied", [address("south"), "South <south+x@example.org>"])
def test_a_key_that_is_copied_to_the_opponent_is_changed_at_once(bag, copied):
    game = bag.new("korea")
    bag.run()
    seen = bag.key("north")
    bag.post("north", bag.letter("north", SETUPS["north"]), Cc=copied)
    sent, new = bag.run(), bag.key("north")
    assert new != seen and game.status["letters"] == 1 and game.json("audit")["ok"]
    assert f"any sealed or secret orders in it. Your key has been changed: it is now {new}" in told(
        "north", sent
    )
    assert new not in told("south", sent)


def test_a_key_in_a_quotation_is_seen_too_and_its_change_buys_no_time(bag):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    bag.wait(2)
    seen = bag.key("north")
    bag.post("north", "Well played!", Cc=address("south"))
    bag.post("north", bag.letter("north", "status"), Cc="friend@example.net")
    bag.run()
    assert bag.key("north") == seen
    bag.post("north", f"Well played!\n\n> key {seen}", Cc=address("south"))
    bag.wait(1)
    assert bag.key("north") != seen
    bag.wait(1)
    assert game.status["finished"]


def test_a_letter_to_a_damaged_game_is_acknowledged_once(bag):
    game = bag.set_up()
    bag.post("north", bag.letter("north", "pass"))
    whole = (game.path / "log.db").read_bytes()
    (game.path / "log.db").write_bytes(b"junk")
    assert bag.wait(3).count(("kept", "north")) == 1
    (game.path / "log.db").write_bytes(whole)
    bag.run()
    assert game.status["letters"] == 3 and pbm("audit", game.path).exit_code == 0


def test_an_idle_game_of_an_older_release_is_made_private_by_the_next_run(bag):
    game = bag.set_up()
    bag.run()
    files = [game.path / "log.db", *(game.path / "reports").iterdir(), bag.home / "outbox"]
    for path in files:
        path.chmod(0o755 if path.is_dir() else 0o644)
    with closing(sqlite3.connect(bag.home / "mail.db")) as db, db:
        db.execute("UPDATE glances SET stamp = 'older'")
    assert bag.run() == [] and not any(path.stat().st_mode & 0o077 for path in files)


@pytest.mark.parametrize("header", [{"Auto_Submitted": "auto-generated"}, {"Precedence": "bulk"}])
def test_a_keyed_letter_that_is_marked_as_automatic_is_answered(bag, header):
    game = bag.set_up()
    bag.post("north", bag.letter("north", "pass"), **header)
    assert "automatic or bulk" in told("north", bag.run()) and game.status["letters"] == 2


def test_a_warning_that_quotes_only_the_address_and_the_subject_stops_the_clock(bag):
    bag.set_up()
    text = f"Not yet delivered to {address('north')}\nThe subject is: Re: korea: Objective"
    bag.post("Mailer-Daemon@example.org", text)
    assert "not reaching North" in told("south", bag.run())
