"""Dice, seals, decks, turns and results in an open game."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256

import pytest

from pbm.dice.invented import invent_page
from pbm.dice.pages import Method
from pbm.dice.sources import Market
from tests.conftest import pbm, rezip
from tests.games.open.conftest import OpenTable


def hundreds_of(day):
    """The first figures of an invented page."""
    from datetime import date

    day = date.fromisoformat(day)
    return [stock.hundreds for stock in Market(Method()).read(invent_page(day, 1), "", day).rolls()]


def owing(game):
    return [(due["side"], due["kind"]) for due in game.status["due"]]


def test_a_d6_is_the_stock_die_and_other_dice_come_from_six_figures(game):
    told = game.write("axis", "roll 3d6+2 for Tobruk\nroll 2d20 for the convoy")
    assert "Its dice day is 1978-06-06" in told
    assert "With the next dice: roll 3d6+2 for Tobruk" in game.said_to("allies")
    game.take_page()
    figures = hundreds_of("1978-06-06")
    sixes, seed = [n % 6 or 6 for n in figures[:3]], " ".join(map(str, figures[3:9]))
    twenties = [int(sha256(f"{seed}/{n}".encode()).hexdigest(), 16) % 20 + 1 for n in (1, 2)]
    assert f"Tobruk: {' + '.join(map(str, sixes))} + 2 = {sum(sixes) + 2}." in game.said_to(
        "allies"
    )
    rolls = [(roll["die"], roll["purpose"]) for roll in game.audited()["rolls"]]
    assert rolls == [
        *((die, "3d6+2 for Tobruk") for die in sixes),
        *((die, "2d20 for the convoy") for die in twenties),
    ]


@pytest.mark.parametrize(
    ("dice", "row", "result"),
    [("d6-9", "1 or less", "EX"), ("d2+2", "2 to 4", "DR"), ("d6+9", "5+", "DE")],
)
def test_a_total_is_looked_up(game, dice, row, result):
    assert "needs `column" in game.returned("axis", f"roll {dice} on crt for it")
    assert "did you mean crt" in game.returned("axis", f"roll {dice} on ctr column 3:1 for it")
    game.write("axis", f"roll {dice} on CRT column 3:1 for it")
    game.take_page()
    assert f"On crt, column 3:1, row {row}: {result}." in game.said_to("allies")


def test_a_later_letter_neither_moves_the_dice_nor_uses_them(game):
    game.write("axis", "roll 1d6 for the first")
    game.wait(2)
    assert "dice day" not in game.write("allies", "I have seen the market.")
    assert "Its dice day is 1978-06-08" in game.write("allies", "roll 1d6 for the second")
    assert game.status["page_due"] == "1978-06-06"
    game.take_page()
    assert game.status["page_due"] == "1978-06-08" and game.status["rolls"] == 1
    game.take_page()
    rolls = [(roll["day"], roll["purpose"]) for roll in game.audited()["rolls"]]
    assert rolls == [("1978-06-06", "1d6 for the first"), ("1978-06-08", "1d6 for the second")]


def test_letters_of_one_day_share_its_page(game):
    game.write("axis", "roll 1d6 for the first")
    game.write("allies", "roll 1d6 for the second")
    game.take_page()
    assert [roll["die"] for roll in game.audited()["rolls"]] == [
        n % 6 or 6 for n in hundreds_of("1978-06-06")[:2]
    ]


def test_a_sealed_text_is_its_writers_until_he_shows_it(game, tmp_path):
    game.write("axis", "I dig in.\nseal Minefield: zebra at 1407,\n\n  and at 1408")
    assert "zebra" in game.seen_by("axis") and "zebra" not in game.seen_by("allies")
    assert "I dig in." in game.seen_by("allies")
    pbm("export", game.path, tmp_path / "public.zip"), pbm("report", game.path, "--book")
    pbm("import", tmp_path / "public.zip", tmp_path / "copy")
    public = [*(tmp_path / "copy").rglob("*.*"), *(game.path / "book").iterdir()]
    assert len(public) > 5 and not any(b"zebra" in path.read_bytes() for path in public)
    assert "no sealed text" in game.returned("allies", "reveal minefield")
    assert "already" in game.returned("axis", "seal minefield: elsewhere")
    (commitment,) = set(re.findall(r"Its commitment:\s+(\w{64})", game.seen_by("allies")))
    game.write("axis", "reveal minefield")
    salt = re.search(r"Salt: (\w+)", game.said_to("allies"))[1]
    assert sha256(f"{salt}\nzebra at 1407,\n\n  and at 1408".encode()).hexdigest() == commitment
    game.audited()


def test_sealed_letters_open_together(three):
    three.write("west", "sealed\nzebra goes north\nroll 1d6 for zebra")
    assert owing(three) == [("east", "sealed"), ("south", "sealed")]
    assert "still due" in three.write("east", "Thinking.")
    three.write("east", "Hello.\nSealed\nokapi goes south")
    assert not re.search("zebra|okapi", three.seen_by("south"))
    three.write("south", "pass")
    assert re.search("okapi goes south.*zebra goes north.*says `pass`", three.said_to("south"))
    three.take_page()
    assert len(three.audited()["rolls"]) == 1 and owing(three) == []


def test_a_sealed_letter_that_is_sent_again_without_the_word_comes_back(three):
    three.write("west", "sealed\nzebra goes north\nokapi stays put\nSam")
    assert "sealed letter" in three.returned("west", "Zebra  goes north\nokapi goes east\nSam")
    three.write("west", "Are you two still there?\nSam")
    assert not re.search("(?i)zebra|okapi", three.seen_by("south"))


def test_a_sealed_letter_cannot_use_dice_that_were_out(game):
    game.write("axis", "sealed\nroll 1d6 for mine")
    game.write("axis", "roll 1d6 for the weather")
    game.wait(2)
    game.write("allies", "sealed\nroll 1d6 for his")
    game.take_page()
    game.take_page()
    assert [roll["day"] for roll in game.audited()["rolls"]] == ["1978-06-06", *["1978-06-08"] * 2]


def hand_of(game, side):
    return re.search(r"Your hand: (.*?)\.", game.said_to(side))[1].split(", ")


def test_a_deck_is_dealt_in_secret(game):
    cards = [f"Card-{letter}" for letter in "ABCDE"]
    game.write("axis", f"deck ops: {', '.join(cards)}\n\ndeal 2 from ops to each")
    assert "hold no card" in game.returned("axis", "play Card-A")
    game.take_page()
    mine, his = hand_of(game, "axis"), hand_of(game, "allies")
    assert len({*mine, *his}) == 4 and {*mine, *his} < set(cards)
    assert not any(card in game.said_to("allies").partition("shuffled")[2] for card in mine)
    assert "hold no card" in game.returned("axis", f"play {his[0]}")
    assert "has 1 left" in game.returned("axis", "deal 2 from ops")
    game.write("axis", f"play {mine[0].lower()}\ndeal 1 from ops face up")
    (last,) = set(cards) - {*mine, *his}
    assert f"Discarded: {mine[0]}, {last}." in game.said_to("allies")
    game.write("allies", "shuffle ops\ndeal 2 from ops")
    game.take_page()
    assert set(hand_of(game, "allies")) == {*his, mine[0], last}
    game.audited()


def test_a_turn_is_a_letter_that_is_owed(three):
    three.write("east", "turn west")
    (due,) = three.status["due"]
    three.write("south", "A remark.")
    assert three.status["due"] == [due]  # so its clock runs on
    three.write("west", "roll 1d6 for it")
    assert owing(three) == []
    three.take_page()
    assert owing(three) == [("west", "move")]
    three.write("west", "pass")
    assert owing(three) == [("south", "move")]
    three.write("east", "turn nobody")
    assert owing(three) == []
    three.audited()


def test_the_players_agree_on_the_result(three):
    three.write("east", "result east wins")
    three.write("west", "roll 1d6 for one more try")
    three.take_page()
    three.write("west", "result east wins")
    three.write("south", "result east wins")
    assert not three.status["finished"]  # the dice ended East's own word
    three.write("east", "result east wins")
    assert three.status["winner"] == "east" and "game is over" in three.returned("west", "Oh.")
    assert pbm("report", three.path, "--book").exit_code == 0
    assert "East wins" in (three.path / "book/005.html").read_text()
    three.audited()


def test_the_others_play_on_without_a_side_that_resigns(three):
    three.write("east", "sealed\nzebra")
    three.write("west", "sealed\nokapi")
    assert pbm("referee", "resign", three.path, "south", "--reason", "asked").exit_code == 0
    assert "zebra" in three.said_to("west") and "left the game" in three.returned("south", "Hi.")
    assert pbm("referee", "resign", three.path, "west", "--reason", "asked").exit_code == 0
    assert three.status["winner"] == "east"
    three.audited()


def test_a_rewind_takes_back_a_letter_and_its_dice(game):
    game.write("axis", "turn allies\nseal a: b")
    game.write("allies", "roll 1d6 for it")
    assert pbm("referee", "rewind", game.path, "2", "--reason", "a slip").exit_code == 0
    assert owing(game) == [("allies", "move")] and not game.status["page_due"]
    game.write("allies", "roll 1d6 for it")
    game.audited()


def test_practice_dice_come_at_once(tmp_path):
    game = OpenTable(tmp_path / "quick", "--dice", "practice")
    game.write("axis", "draw 2 of a, b, c\nroll d% for it")
    assert re.search(r"Axis draws [abc] and [abc]\..*1d100 for it: \d+\.", game.said_to("allies"))
    game.audited()


def verified(archive, folder):
    from zipfile import ZipFile

    ZipFile(archive).extract("verify.py", folder)
    command = [sys.executable, "-I", folder / "verify.py", archive]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("target", "lie"),
    [
        (None, None),
        ("pbm.engine.dice.dice_from", lambda *_: [11]),
        ("pbm.engine.dealer.shuffled", lambda *_, **__: ["z"]),
    ],
)
def test_verify_works_the_dice_out_again(game, tmp_path, monkeypatch, target, lie):
    if target:
        monkeypatch.setattr(target, lie)
    game.write("axis", "roll 2d6 for a\nroll d10 for b\ndraw 1 of a, b, c\n\nseal c: d")
    game.take_page()
    game.write("axis", "reveal c")
    assert pbm("export", game.path, tmp_path / "a.zip").exit_code == 0
    done = verified(tmp_path / "a.zip", tmp_path)
    assert (done.returncode, "is not what the figures" in done.stdout) == (bool(target),) * 2


@pytest.mark.parametrize("change", ["name = 'b'", "owner = 'axis'", "content = x'00'", "entry = 0"])
def test_a_change_to_an_attachment_fails_the_audit(game, tmp_path, change):
    (tmp_path / "a.vlog").write_bytes(b"\1\2\3")
    game.write("axis", "See the log.", "--attach", tmp_path / "a.vlog")
    with closing(sqlite3.connect(game.path / "log.db")) as db, db:
        db.execute(f"UPDATE files SET {change}")
    assert pbm("audit", game.path).exit_code == 1


def test_verify_finds_a_changed_attachment(game, tmp_path):
    (tmp_path / "a.vlog").write_bytes(b"\1\2\3")
    game.write("axis", "See the log.", "--attach", tmp_path / "a.vlog")
    pbm("export", game.path, archive := tmp_path / "a.zip")
    forged = rezip(archive, tmp_path, {"files/000001-0-a.vlog": b"other"})
    assert "the file a.vlog has been changed" in verified(forged, tmp_path).stdout
