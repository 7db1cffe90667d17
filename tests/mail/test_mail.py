"""`pbm mail`, on a mailbox of files: what is taken, what is answered, and what is sent."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta
from html import unescape
from threading import Thread
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import pytest
from filelock import FileLock

from pbm.mail import state
from pbm.mail.compose import Composer
from pbm.mail.desk import Desk
from pbm.mail.incoming import read_message
from pbm.referee.office import Office
from pbm.referee.outbox import Outbox
from tests.conftest import SETUPS, pbm
from tests.dice.test_beacon import DUE
from tests.dice.test_beacon import reply as round_1000
from tests.dice.test_fetch import Site
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import REFEREE, Postbag, address, filled, form_in, said, text_of

pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture
def bag(tmp_path):
    return Postbag(tmp_path / "home")


@pytest.fixture
def game(bag):
    return bag.set_up()


def kinds(messages):
    return sorted((m["X-PBM-Kind"], m["To"].partition("@")[0]) for m in messages)


def test_the_welcome_has_the_key_the_form_and_a_link_that_opens_it(bag, monkeypatch):
    monkeypatch.undo()
    bag.new("korea")
    north, south = sorted(bag.run(), key=lambda message: message["To"])
    assert f"needs yours, {bag.key('north')}" in said(north)
    assert f"letter 1\nkey {bag.key('north')}\n" in form_in(north)
    assert bag.key("south") not in str(north) + said(north) and bag.key("north") not in said(south)
    html = north.get_body(("html",)).get_content()
    link = urlsplit(unescape(re.search(r'href="(mailto:[^"]+)"', html)[1]))
    assert link.path == REFEREE
    assert f"key {bag.key('north')}\r\n" in parse_qs(link.query)["body"][0]
    assert not re.search(r"<(svg|script|link)\b|flex|data:", html)
    (picture,) = (part for part in north.walk() if part.get_content_type() == "image/png")
    assert f"cid:{picture['Content-ID'][1:-1]}" in html
    assert picture.get_content().startswith(b"\x89PNG")
    assert bag.run() == []


def test_a_sealed_letter_gets_a_receipt_in_the_games_thread(bag, tmp_path):
    game, welcomes = bag.new("korea"), {m["To"]: m for m in bag.run()}
    welcome = welcomes[address("north")]
    bag.post("north", filled(form_in(welcome), SETUPS["north"]), message_id="mine")
    sent = bag.run()
    assert kinds(sent) == [("reply", "north")]
    (reply,) = (m for m in sent if m["X-PBM-Kind"] == "reply")
    assert "is accepted" in said(reply) and "| place NK-I22 0641" in text_of(reply)
    assert (reply["In-Reply-To"], reply["Auto-Submitted"]) == ("<mine@example.org>", "auto-replied")
    for message in sent:
        root = welcomes[message["To"]]
        assert message["References"].split()[0] == root["References"].split()[0]
        assert message["Subject"] == "korea: letter accepted; waiting for South"
        assert "NK-I22 0641" not in said(message) or message["To"] == address("north")
        (tmp_path / "kept.txt").write_text(text_of(message))
        assert "anchored" in game.json("audit", "--receipt", tmp_path / "kept.txt")["grades"]


def test_the_postmark_is_the_time_of_arrival_and_the_dice_follow_the_receipt(bag, game):
    arrived, bag.now = bag.now, bag.now + timedelta(days=1)
    date = "Mon, 1 Jan 2001 00:00:00 +0000"
    path = bag.post("north", bag.letter("north", TWO_ATTACKS), arrived=arrived, Date=date)
    bag.run()
    with closing(sqlite3.connect(game.path / "log.db")) as db:
        row = db.execute(
            "SELECT entry, postmark, declared FROM letters WHERE number = 3"
        ).fetchone()
        kept = db.execute("SELECT raw FROM secrets WHERE entry = ? AND raw NOT NULL", row[:1])
        assert row[1:] == (arrived.isoformat(), 0) and kept.fetchone() == (path.read_bytes(),)
    assert game.status["page_due"] == "2026-03-04"


def test_the_page_is_asked_for_then_taken_and_sent_as_proof(bag, game):
    bag.ask("north", TWO_ATTACKS)
    assert bag.trouble == []
    bag.now += timedelta(days=1, hours=3)
    assert bag.run() == [] and bag.run() == []
    (notice,) = bag.trouble
    assert "the page of 2026-03-03 is due; save it as" in notice
    page = b"Invented page\r\nsymbol,volume\r\nZZA,12600\r\nZZB,12600\r\n"
    (game.path / "pages" / "2026-03-03.csv").write_bytes(page)
    reports = bag.run()
    assert kinds(reports) == [("report", "north"), ("report", "south")]
    assert all("ZZA sold 12,600 shares" in said(report) for report in reports)
    for side in SETUPS:  # the page comes with a side's next form, or when it asks for the report
        bag.post(side, "report")
    files = [(m["To"], p.get_content()) for m in reports + bag.run() for p in m.iter_attachments()]
    assert all((address(side), page) in files for side in SETUPS)
    assert game.json("audit")["ok"]


def test_a_bad_letter_comes_back_with_its_faults_in_a_form_that_cannot_be_taken(bag, game):
    reply = bag.ask("north", "move NK-I22 to 0144\nmove NK-X9 0640\nnote never sent")
    assert "returned with 2 faults" in said(reply) and "(5.12)" in said(reply)
    assert "7 | note never sent" in said(reply)
    assert game.status["letters"] == 2 and bag.run() == []
    assert not re.search(r"(?m)^\s*game ", text_of(reply))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: re.sub(r"key .*\n", "", text), "It has no key"),
        (lambda text: re.sub(r"key .*\n", "key plum-1\n", text), "Its key is not yours"),
        (lambda text: text.replace("side north", "side south"), "you play north"),
        (lambda text: text.replace("game korea", "game corea"), "You play in korea"),
        (lambda text: text.replace("\nend", ""), "cut off"),
        (lambda text: "Is it my move now?", "found no orders"),
        (lambda text: "".join(f"> {line}\n" for line in text.split("\n")), "inside the quoted"),
        (lambda text: text + text.replace("pass", "move NK-I22 0640"), "Nothing in your message"),
        (lambda text: text.replace("pass", "pass\naway until soon"), "away until YYYY-MM-DD"),
        (lambda text: text.replace("pass", "pass\nresign"), "`resign` stands beside orders"),
    ],
)
def test_what_cannot_be_taken_is_explained_to_the_registered_address(bag, game, change, words):
    bag.post("north", change(bag.letter("north", "pass")), Reply_To="thief@example.net")
    (reply,) = bag.run()
    assert reply["To"] == address("north") and words in said(reply)
    assert game.status["letters"] == 2


def test_the_other_players_key_does_not_make_a_letter_his(bag, game):
    seen = bag.key("north")
    bag.post("south", bag.letter("north", "pass"))
    told = dict.fromkeys(SETUPS, "")
    for message in bag.run():
        told[message["To"].partition("@")[0]] += said(message)
    assert "you play south" in told["south"] and bag.key("north") not in told["south"]
    assert game.status["letters"] == 2 and seen != bag.key("north") in told["north"]


@pytest.mark.parametrize("marks", ["> ", ""])
def test_replying_above_any_of_our_messages_submits_nothing(bag, game, marks):
    sent = [bag.ask("north", body) for body in ("check\npass", "report", "move NK-I22 to 0144")]
    for ours in sent:
        quoted = "".join(f"{marks}{line}\n" for line in text_of(ours).split("\n"))
        bag.post("north", f"Thanks!\n\n{quoted}")
        bag.post("north", f"Thanks!\n\n{quoted}", In_Reply_To=ours["Message-ID"].strip())
    bag.run()
    assert game.status["letters"] == 2


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        ("stranger@example.net", {}),
        (REFEREE, {}),
        ("north", {"Auto_Submitted": "auto-replied"}),
        ("north", {"Return_Path": "<>"}),
        ("north", {"List_Id": "<games.example.org>"}),
    ],
)
def test_robots_strangers_and_the_referee_himself_get_no_answer(bag, game, sender, headers):
    letter = bag.letter("north", "pass")
    bag.post(sender, letter.replace("key ", "key x") if "stranger" in sender else letter, **headers)
    assert bag.run() == [] and game.status["letters"] == 2
    assert bool(bag.trouble) == sender.startswith("stranger")


def test_our_own_messages_count_as_automatic(bag):
    bag.new("korea")
    assert all(read_message(message.as_bytes()).automatic for message in bag.run())


def test_a_forger_uses_up_only_the_cap_for_mail_without_a_key(tmp_path):
    bag = Postbag(tmp_path, "daily_cap = 3")
    game = bag.set_up()
    for number in range(6):
        bag.post("north", f"hello {number}")
    assert [said(answer).count("found no orders") for answer in bag.run()] == [3]
    for number in range(3):  # his set-up took one
        bag.post("north", bag.letter("north", f"move NK-X{number} 0640"))
    assert [said(answer).count("is returned") for answer in bag.run()] == [2]
    assert "is accepted" in said(bag.ask("north", "pass"))
    assert game.status["letters"] == 3


@pytest.mark.parametrize(
    ("result", "letters"), [("dmarc=pass header.from=example.org", 1), ("dmarc=fail", 0)]
)
def test_the_providers_verdict_is_required_and_kept(tmp_path, result, letters):
    bag = Postbag(tmp_path, '[sender_check]\nauthserv_id = "mx.example.org"')
    game, verdict = bag.new("korea"), f"mx.example.org; {result}"
    bag.post("north", bag.letter("north", SETUPS["north"]), Authentication_Results=verdict)
    sent = " ".join(map(said, bag.run()))
    assert game.status["letters"] == letters and ("could not confirm" in sent) != bool(letters)
    assert (b'"provider":"pass"' in (game.path / "log.db").read_bytes()) == bool(letters)


def test_help_status_and_a_report_again(bag, game):
    bag.post("south", "Help!")
    bag.post("south", "status")
    bag.post("south", bag.letter("south", "report 1"))
    bag.post("south", bag.letter("south", "report 9"))
    sent = " ".join(map(said, bag.run()))
    for words in (
        "away until",
        "waiting for letter 3 from north",
        "Report 1 of korea",
        "no report 9",
    ):
        assert words in sent


def test_a_check_commits_to_nothing(bag, game):
    before = game.status
    assert "only a check" in said(bag.ask("north", f"check\nnote hello\n{TWO_ATTACKS}"))
    assert game.status == before


def test_a_note_reaches_the_opponent_as_text_without_the_writers_key(bag, game):
    note = f"note <b>Good luck</b>: {bag.key('north').upper()} # a bluff\n\nnote game korea"
    bag.post("north", bag.letter("north", note))
    (passed,) = (message for message in bag.run() if message["To"] == address("south"))
    assert "| <b>Good luck</b>: [key]\n| game korea" in text_of(passed)
    assert "bluff" not in text_of(passed)
    assert game.status["letters"] == 2


def test_standing_orders_are_filed_out_of_turn_in_secret_until_the_dice_are_bound(bag, game):
    assert "(9.4)" in said(bag.ask("south", "standing ferry to 0242"))
    bag.post("south", bag.letter("south", "standing retreat toward 0144"))
    (reply,) = bag.run()
    assert "| standing retreat toward 0144" in text_of(reply)
    assert "standing" not in game.report("north").partition("YOUR FORM")[0]
    bag.ask("north", TWO_ATTACKS)
    assert "frozen" in said(bag.ask("south", "standing auto"))
    game.page(1, 6)
    assert "follows South's standing orders" in game.report("north")
    assert game.json("audit")["ok"]


def test_a_player_resigns(bag, game):
    bag.post("south", bag.letter("south", "resign"))
    assert kinds(bag.run()) == [("reply", "south"), ("report", "north")]
    assert game.status["winner"] == "north" and game.json("audit")["ok"]
    assert bag.wait(12) == []


def test_a_json_letter_carries_its_key(bag, game):
    letter = {"game": "korea", "side": "north", "letter": 3, "key": bag.key("north"), "orders": []}
    bag.post("north", json.dumps(letter, indent=1))
    bag.run()
    assert game.status["letters"] == 3


def test_what_the_referee_does_by_hand_is_mailed_too(bag, game):
    old = bag.key("south")
    game.act("player", "south", "heir@example.org")
    sent = {message["To"]: message for message in bag.run()}
    assert bag.key("south") in said(sent["heir@example.org"]) and bag.key("south") != old
    assert "new player" in said(sent[address("north")]) and address("south") not in sent


def test_a_message_delivered_twice_is_applied_and_answered_once(bag, game):
    for _ in range(2):
        bag.post("south", bag.letter("south", "note once"), message_id="same")
    assert kinds(bag.run()) == [("note", "north"), ("reply", "south")]
    (bag.home / "mail.db").unlink()
    assert bag.run() == []


def test_a_second_run_at_once_leaves_the_work_to_the_first(bag, game):
    bag.post("north", bag.letter("north", "pass"))
    with FileLock(bag.home / ".mail.lock"):
        assert bag.run() == [] and game.status["letters"] == 2
    assert bag.run() and game.status["letters"] == 3


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    ("owner", "method"),
    [(state.State, "store"), (Outbox, "add"), (state.State, "settle"), (Outbox, "close")],
)
def test_a_run_that_dies_at_any_step_is_finished_by_the_next(bag, game, monkeypatch, owner, method):
    def die(*_, **__):
        raise Killed

    bag.post("north", bag.letter("north", "pass\nnote once"))
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, method, die)
        bag.run()
    sent = bag.run()
    assert kinds(sent) == [("reply", "north"), ("report", "south")]
    assert [said(message).count("| once") for message in sent] == [1, 1]
    assert game.status["letters"] == 3 and game.json("audit")["ok"]


def test_a_run_that_dies_before_it_writes_the_reports_leaves_them_to_the_next(bag, game):
    bag.post("north", bag.letter("north", "pass"))
    with patch.object(Office, "write_reports", side_effect=Killed), pytest.raises(Killed):
        bag.run()
    assert len(bag.run()) == 1 and (game.path / "reports" / "003-south.html").exists()


def test_an_idle_games_log_is_not_opened_and_a_reminder_redraws_nothing(bag, game):
    bag.run()
    with patch("pbm.log.database.opened", side_effect=Killed):
        assert bag.wait(4) == []
    with patch.object(Office, "report", side_effect=Killed):
        assert bag.wait(1) == [("reminder", "north")]
    bag.ask("north", TWO_ATTACKS)
    bag.run()
    with patch("pbm.log.database.opened", side_effect=Killed):
        bag.now += timedelta(hours=45, minutes=10)  # just after Monday's close
        assert bag.run() == []
    (game.path / "pages" / f"{game.status['page_due']}.csv").write_text(
        "Invented page\nsymbol,volume\nZZA,12600\nZZB,12600\n"
    )
    assert kinds(bag.run()) == [("report", "north"), ("report", "south")]


def test_a_message_that_names_no_game_is_not_answered_again_by_another(bag, game):
    bag.new("other")
    bag.post("south", "status")
    bag.post("south", bag.letter("south", "resign"))
    bag.run()
    (bag.home / "mail.db").unlink()
    assert bag.run() == []


@pytest.mark.parametrize("damaged", ["log.db", "templates/mail/reply.txt.j2"])
def test_a_broken_game_holds_up_no_other_and_loses_no_letter(tmp_path, damaged):
    bag = Postbag(tmp_path, 'tell = "me@example.org"')
    first, second = bag.set_up(), bag.new("other")
    bag.post("north", bag.letter("north", "pass"))
    bag.post("north", bag.letter("north", SETUPS["north"], "other"))
    (bag.home / "in" / "junk.eml").write_bytes(bytes(range(256)) * 9)
    whole = (first.path / damaged).read_bytes()
    (first.path / damaged).write_bytes(b"{% junk" * 999)
    (notice,) = (message for message in bag.run() if message["To"] == "me@example.org")
    assert "korea is held up" in said(notice) and second.status["letters"] == 1
    assert bag.run() == []

    (first.path / damaged).write_bytes(whole)
    bag.run()
    assert first.status["letters"] == 3


def test_a_saved_message_is_adjudicated_only_from_its_player_with_his_key(bag, game):
    letter = bag.letter("north", "pass")
    for sender, text, cause in [
        ("south", letter, "does not play north"),
        ("north", letter.replace("key ", "key x"), "lacks north's key"),
    ]:
        result = pbm("adjudicate", game.path, bag.post(sender, text))
        assert result.exit_code == 1 and cause in result.output
    path = bag.post("north", letter)
    assert "would be accepted" in pbm("check", game.path, path).output
    assert pbm("adjudicate", game.path, path).exit_code == 0 and game.status["letters"] == 3


def test_the_command_says_what_it_did_and_exits_with_1_for_trouble(bag):
    bag.new("korea")
    result = pbm("mail", bag.home)
    assert result.exit_code == 0 and "korea: 2 sent" in result.output
    (bag.home / "korea" / "log.db").write_bytes(b"junk")
    assert pbm("mail", bag.home).exit_code == 1


def test_a_message_that_always_fails_holds_up_no_later_one(tmp_path, monkeypatch):
    bag, judge = Postbag(tmp_path, "daily_cap = 3"), Desk._judge
    game = bag.set_up("--days", 1, "--late", "forfeit")
    monkeypatch.setattr(
        Desk, "_judge", lambda d, w, a: 1 / 0 if "move" in w.text else judge(d, w, a)
    )
    bag.post("north", bag.letter("north", "move NK-I22 0640"))
    bag.wait(4)
    assert "ZeroDivisionError" in bag.trouble[0] and not game.status["finished"]
    assert bag.run() == bag.run() == []
    assert "only a check" in said(bag.ask("north", "check\npass"))  # the tries cost him no answer
    assert "is accepted" in said(bag.ask("north", "pass"))
    monkeypatch.setattr(Desk, "_judge", judge)
    assert bag.run() == []  # his later letter has taken its place


def test_a_message_from_the_far_future_is_told_of_once_a_day_and_stops_nothing(bag, game):
    bag.post("south", bag.letter("south", "pass"), arrived=bag.now + timedelta(days=900))
    bag.run()
    bag.now += timedelta(minutes=5)
    assert "is accepted" in said(bag.ask("north", "pass")) and len(bag.trouble) == 1


def test_a_message_that_cannot_be_worded_holds_up_no_later_one(bag, game, monkeypatch):
    word = Composer._words
    with monkeypatch.context() as patch:
        patch.setattr(Composer, "_words", lambda c, p: 1 / 0 if p.kind == "note" else word(c, p))
        bag.ask("south", "note hello")
        assert "is accepted" in said(bag.ask("north", "pass")) and len(bag.trouble) == 1
    assert ["| hello" in said(message) for message in bag.run()] == [True]


def test_mail_from_before_the_game_is_not_answered(bag):
    for text in ("Shall we play?", "game korea\nside north\nletter 1\nkey old-1\npass\nend"):
        bag.post("north", text, arrived=bag.now - timedelta(days=9))
    bag.new("korea")
    assert kinds(bag.run()) == [("welcome", "north"), ("welcome", "south")]


def test_a_game_takes_its_folders_accents_as_mail_programs_write_them(bag):
    assert bag.new("core\N{COMBINING ACUTE ACCENT}e").status["game"] == "cor\xe9e"


def test_a_games_name_cannot_add_a_header(bag):
    name = "=?utf-8?q?a=0D=0AX-Added=3A_b?="
    bag.new(name)
    assert [(m["X-Added"], "X-Added=3A" in m["Subject"]) for m in bag.run()] == [(None, True)] * 2


def test_a_long_message_id_is_answered_as_it_was_written(bag, game):
    path = bag.post("north", "status", message_id="short")
    path.write_bytes(path.read_bytes().replace(b"<short", b"<" + b"a" * 120))
    bag.run()
    wanted = b"In-Reply-To: <" + b"a" * 120 + b"@example.org>"
    assert any(wanted in sent.read_bytes() for sent in (bag.home / "outbox").glob("*.eml"))


def test_a_beacon_game_gets_its_round_from_the_relay(bag):
    def give(handler):
        handler.send_response(200)
        handler.end_headers()
        handler.wfile.write(round_1000())

    with Site([give]) as relay:
        Thread(target=relay.serve_forever, args=(0.01,), daemon=True).start()
        settings = bag.home / "mail.toml"
        settings.write_text(settings.read_text().replace("fetch = false", f'url = "{relay.url}"'))
        bag.now = DUE - timedelta(minutes=1)
        game = bag.set_up("--dice", "beacon")
        bag.ask("north", TWO_ATTACKS)
        assert relay.asked == []
        bag.now = DUE + timedelta(minutes=1)
        sent = bag.run()
        relay.shutdown()
    assert kinds(sent) == [("report", "north"), ("report", "south")] and bag.trouble == []
    assert game.status["last_page"] == 1000
