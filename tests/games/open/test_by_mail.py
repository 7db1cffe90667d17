"""An open game in a mail office."""

import json
import re
from datetime import timedelta
from email.message import EmailMessage
from itertools import count
from random import Random

import pytest

from pbm.dice.draws import read_draw
from pbm.dice.invented import invent_page
from pbm.mail.incoming import tnef
from pbm.mail.run import run_once
from tests.conftest import Table, pbm
from tests.dice.test_beacon import DUE, die, reply
from tests.games.open.test_play import verified
from tests.support.postbag import MONDAY, REFEREE, Postbag, address, form_in, said, text_of
from tests.support.served import visit
from tests.web.test_serve import SETTINGS, link_in

pytest_plugins = ["tests.support.mailservers"]

SIDES = "axis", "allies"
VLOG = bytes(range(256)) * 40
_numbers = count()


def reply_to(message, text, files=(), html=None):
    reply = EmailMessage()
    reply["From"], reply["To"], reply["Subject"] = message["To"], REFEREE, message["Subject"]
    reply["Message-ID"] = f"<{next(_numbers)}@example.org>"
    reply["In-Reply-To"] = message["Message-ID"].strip()
    quoted = "".join(f"> {line}\n" for line in text_of(message).splitlines())
    reply.set_content(f"{text}\n\nSam\n\nOn Monday, {REFEREE} wrote:\n{quoted}")
    if html:
        reply.add_alternative(html, subtype="html")
    for name, content in dict(files).items():
        reply.add_attachment(content, "application", "octet-stream", filename=name)
    return reply.as_bytes()


def files_of(message):
    return {part.get_filename(): part.get_content() for part in message.iter_attachments()}


class Club:
    def __init__(self, home, *options, sides=SIDES, settings=""):
        self.bag, self.last = Postbag(home, settings), {}
        self.game = self.bag.new("tobruk", *options, scenario="open", sides=sides)
        self.run()

    def run(self):
        sent = {m["To"].partition("@")[0]: m for m in self.bag.run()}
        self.last |= sent
        return sent

    def write(self, side, text, **more):
        self.bag.deliver(reply_to(self.last[side], text, **more))
        return self.run()


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path / "home")


def test_a_reply_goes_to_the_other_side_with_its_files(club):
    assert len(text_of(club.last["axis"]).split("\n")) < 80
    files = {"../turn 1.vlog": VLOG, "photo.jpg": Random(1).randbytes(7_000_000)}
    sent = club.write("axis", "Hi Pat,\n\nGame turn 1\nI go south.\nturn allies\nend", files=files)
    assert sent["allies"]["Subject"].startswith("tobruk: a letter from Axis; your move by")
    assert "| Hi Pat,\n  |\n  | Game turn 1\n  | I go south.\n" in text_of(sent["allies"])
    assert files_of(sent["allies"]) == {"turn 1.vlog": VLOG, "photo.jpg": files["photo.jpg"]}
    assert "is accepted" in said(sent["axis"]) and not files_of(sent["axis"])
    assert "| Sam" not in text_of(sent["allies"]) and club.bag.trouble == []


def test_the_form_works_in_a_new_message(club):
    form = form_in(club.last["axis"]).replace("\nend", "\nSide by side.\nKey hex: 1407\nend")
    club.bag.post("axis", form)
    assert "| Side by side. | Key hex: 1407" in said(club.run()["allies"])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("I go south. zebra", "no line `end`"),
        ("seal mines: zebra", "no line `end`"),
        ("I go south. seal mines: zebra\nend", "may be a sealed text"),
        ("zebra\nrol 2d6\nend", "nearly an order"),
        ("zebra\ncheck\nend", "only a check"),
        ("note to referee: zebra\nand more zebra", "passed on to referee"),
        ("zebra\nend\n\nPS 4 Indian to 1202", "under the first `end`"),
        ("Between us:\nnote to referee: zebra\nend", "leads into a private note"),
        ("status", "Any side may write"),
    ],
)
def test_what_is_not_passed_on_is_answered(club, text, told):
    sent = club.write("axis", text)
    assert told in said(sent["axis"]) and "allies" not in sent


def test_a_file_with_a_key_or_the_letter_itself_is_not_passed_on(club):
    key = club.bag.key("axis", "tobruk")
    sent = club.write("axis", "Look.\nend", files={"report.html": f"<p>{key}</p>".encode()})
    assert "report.html has a key in it" in said(sent["axis"]) and "allies" not in sent
    letter = f"game tobruk\nside axis\nkey {key}\nI go.\nseal a: zebra\nend\n".encode()
    sent = club.write("axis", "Attached.", files={"move.txt": letter})
    assert "| I go." in said(sent["allies"]) and not files_of(sent["allies"])


def test_what_may_be_meant_as_a_secret_is_not_passed_on(club):
    form = form_in(club.last["axis"]).replace("\nend", "\nzebra\nend")
    for text, files, told in (
        ("See the file.\nend", {"a.txt": b"I go.\nseal a: zebra\nend"}, "a.txt holds orders"),
        ("note to allies: look\nend", {"plan.png": VLOG}, "even with a private note"),
        (f"sealed\n\n{form}", {}, "above the `game` line"),
    ):
        sent = club.write("axis", text, files=files)
        assert told in said(sent["axis"]) and "allies" not in sent
    club.bag.post("axis", form, subject="Sealed")
    assert "only the subject" in said(club.run()["axis"]) and club.game.status["letters"] == 0


def test_html_keeps_its_links_and_what_is_struck_out(club):
    html = '<p><s>To 1501</s> See <a href="https://example.org/A.vlog">my log</a></p><p>end</p>'
    told = said(club.write("axis", "To 1501 See my log\nend", html=html)["allies"])
    assert "~~To 1501~~ See my log <https://example.org/A.vlog>" in told


def test_a_private_note_goes_to_one_side(tmp_path):
    club = Club(tmp_path / "home", sides=("east", "west", "south"))
    sent = club.write("east", "I wait.\nnote to west: zebra\n\nand more zebra\nend")
    assert "and more zebra" in said(sent["west"]) and "I wait." in said(sent["south"])
    assert b"zebra" not in sent["south"].as_bytes()


@pytest.mark.parametrize("head", ["", "game tobruk\nside west\n"])
def test_a_plain_answer_to_a_private_note_is_not_passed_on(tmp_path, head):
    club = Club(tmp_path / "home", sides=("east", "west", "south"))
    club.write("east", "note to west: shall we both attack South?\nend")
    sent = club.write("west", f"{head}Yes, zebra.\nend")
    assert list(sent) == ["west"] and "private note" in said(sent["west"])
    assert "zebra" in said(club.write("west", f"{head}Yes, zebra.\nend")["south"])


@pytest.mark.parametrize(
    ("reply", "readers"),
    [("note to east: zebra\nend", {"east"}), ("zebra waits\nturn east\nend", {"east", "south"})],
)
def test_a_note_or_a_move_can_answer_a_private_note(tmp_path, reply, readers):
    club = Club(tmp_path / "home", sides=("east", "west", "south"))
    club.write("east", "note to west: shall we both attack South?\nend")
    sent = club.write("west", reply)
    assert {side for side in sent if "zebra" in said(sent[side])} - {"west"} == readers


def test_a_pass_can_answer_a_private_note(tmp_path):
    club = Club(tmp_path / "home", sides=("east", "west", "south"))
    club.write("east", "turn west\nnote to west: just pass\nend")
    club.write("west", "pass")
    assert [due["side"] for due in club.game.status["due"]] == ["south"]


def test_only_a_turn_starts_a_clock(tmp_path):
    club = Club(tmp_path / "home", "--late", "pass")
    assert club.bag.wait(12) == []
    club.write("axis", "turn allies\nend")
    assert ("reminder", "allies") in club.bag.wait(10)
    assert [due["side"] for due in club.game.status["due"]] == ["axis"]
    assert club.game.json("audit")["ok"]


def test_a_private_link_takes_a_letter(tmp_path):
    from pbm.web.serve import Serve

    club = Club(tmp_path / "home", settings=SETTINGS)
    client = Serve(club.bag.home, 8979, lambda _: None, pytest.fail).app.test_client()
    links = {side: link_in(club.last[side]) for side in SIDES}
    assert "<textarea" in visit(client, links["axis"]).text
    letter = {"letter": "game tobruk\nside axis\nI go <south>.\nseal a: zebra\nend\n"}
    origin = {"Origin": "https://games.example.org"}
    assert client.post(f"{links['axis']}letter", json=letter, headers=origin).status_code == 200
    for page in ("results", "report"):
        shown = visit(client, links["allies"] + page).text
        assert "I go &lt;south&gt;." in shown and "zebra" not in shown


def test_the_example_game_runs_on_real_servers(mailservers, tmp_path):
    home, now, trouble = tmp_path / "home", [MONDAY], []
    mailservers.smtp.clock = lambda: now[0]
    mailservers.write_settings(home, "[pages]\nfetch = false")
    players = [f"--player={side}={address(side)}" for side in SIDES]
    assert pbm("new", home / "tobruk", "--scenario", "open", *players).exit_code == 0
    game = Table(home / "tobruk")

    def run():
        assert run_once(home, lambda _: None, trouble.append, lambda: now[0]), trouble
        return {side: mailservers.smtp.messages(address(side))[-1] for side in SIDES}

    def write(last, side, text, **more):
        mailservers.smtp.post(reply_to(last[side], text, **more), address(side))
        return run()

    first = "deck events: 1..20, 2x Sandstorm\ndeal 3 from events to each\nturn axis"
    last = write(run(), "allies", f"I dig in.\n{first}\nseal minefield: 1407 and 1408\nend")
    rolls = "roll 3d6+1 for the attack on Tobruk\nroll d20 for the convoy"
    last = write(
        last, "axis", f"15 Panzer attacks.\n{rolls}\nturn allies\nend", files={"t1.vlog": VLOG}
    )
    assert files_of(last["allies"])["t1.vlog"] == VLOG
    day, now[0] = game.status["page_due"], now[0] + timedelta(days=1)
    (game.path / "pages" / f"{day}.csv").write_bytes(invent_page(read_draw(day), 1))
    last = run()
    assert all(
        re.search(r"attack on Tobruk: \d \+ \d \+ \d \+ 1 = ", said(m)) for m in last.values()
    )
    assert not any("1407 and" in said(m) for m in mailservers.smtp.messages(address("axis")))
    card = re.search(r"Your hand: (\w+)", said(last["allies"]))[1]
    last = write(last, "allies", f"reveal minefield\nplay {card}\nresult allies wins\nend")
    assert "| 1407 and 1408" in said(last["axis"]) and f"plays {card}" in said(last["axis"])
    last = write(last, "axis", "result allies wins\nend")
    assert last["allies"]["Subject"] == "tobruk: Allies won"

    assert pbm("export", game.path, archive := tmp_path / "tobruk.zip").exit_code == 0
    assert json.loads(pbm("audit", archive, "--json").stdout)["ok"]
    assert verified(archive, tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("long.txt", b"I-go-on-and-on.\n" * 10_000 + b"seal a: zebra\n", "long.txt holds orders"),
        ("winmail.dat", tnef.SIGNATURE + b"damaged", "winmail.dat cannot be read"),
    ],
    ids=["a seal in a long file", "files that Outlook packed"],
)
def test_a_file_is_neither_passed_on_unread_nor_dropped_in_silence(club, name, content, told):
    sent = club.write("axis", "See the file.\nend", files={name: content})
    assert told in said(sent["axis"]) and "allies" not in sent


def test_the_beacon_rolls_in_a_minute_and_a_later_letter_waits_for_its_own_round(tmp_path):
    bag = Postbag(tmp_path)
    bag.now = DUE - timedelta(minutes=1)
    game = bag.new("tobruk", "--dice", "beacon", scenario="open", sides=SIDES)
    bag.ask("axis", "roll 2d6 for mine", game="tobruk")
    bag.now = DUE  # round 1000 is out, and a round takes three seconds
    assert "round 1020" in said(bag.ask("allies", "roll 1d6 for his", game="tobruk"))
    (game.path / "pages" / "1000.json").write_bytes(reply())
    bag.run()
    found = game.json("audit")
    assert found["ok"] and [roll["die"] for roll in found["rolls"]] == [die(1), die(2)]
    assert game.status["page_due"] == 1020
