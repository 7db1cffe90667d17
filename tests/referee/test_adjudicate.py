"""Letters and pages through `pbm check` and `pbm adjudicate`."""

import json
import sqlite3
from datetime import datetime
from unittest.mock import Mock

import pytest

from pbm.errors import PbmError
from pbm.log.store import Log
from pbm.referee import postmarks
from pbm.referee.office import open_game
from tests.conftest import POSTMARK, SETUPS, Table, pbm

TWO_ATTACKS = """
    pass
    phase combat
    attack 0440 with NK-I4
    attack 0542 with NK-I7 NK-I8 NK-I9
"""
"""The first is at 1-2: a 6 eliminates the attacker, and a 1 makes the defender choose a retreat."""


def stored(table):
    return (table.path / "log.db").read_bytes()


def test_a_sealed_set_up_shows_nowhere_until_both_are_in(fresh):
    fresh.play("north", SETUPS["north"])
    assert fresh.hex_of("NK-A1", "--side", "south") is None
    assert "NK-A1 NK-A2" not in fresh.report("south")
    assert [due["side"] for due in fresh.status["due"]] == ["south"]
    fresh.play("south", SETUPS["south"])
    assert fresh.hex_of("NK-A1") == "0539"
    assert fresh.hex_of("NK-A1", "--at", 1) is None


def test_a_bad_letter_comes_back_with_every_fault_and_stores_nothing(table):
    before = stored(table)
    body = "move NK-A11 0538\nmve NK-A2 0538\nmove NK-I1 0440\nmove NK-I22 0640\nfly NK-F1 9999"
    result = table.send(table.letter("north", body))
    assert result.exit_code == 1
    assert "5 faults" in result.output
    assert "line 4: there is no unit NK-A11; did you mean NK-A1?" in result.output
    assert "line 5: 'mve' does not start an order; did you mean move?" in result.output
    assert "line 6:" in result.output and "(5.12)" in result.output
    assert "line 7: 0640 would hold 4 land units" in result.output
    assert "line 8: there is no hex 9999" in result.output
    assert stored(table) == before
    assert "5 | mve NK-A2 0538" in (table.path / "reports" / "returned-3-north.txt").read_text()


def test_check_gives_the_odds_and_the_uncovered_results_and_changes_nothing(table):
    table.play("north", "pass")
    before = {path: path.read_bytes() for path in table.path.rglob("*") if path.is_file()}
    result = pbm("check", table.path, table.letter("north", "attack 0440 with NK-I4 NK-I5 NK-I6"))
    assert result.exit_code == 0
    assert "die 1-6:" in result.output and "no retreat covers" in result.output
    assert {path: path.read_bytes() for path in table.path.rglob("*") if path.is_file()} == before


def test_a_check_does_not_betray_the_enemys_waiver(tmp_path):
    verdicts = []
    for folder, waiver in (("a", ""), ("b", "standing no interception")):
        table = Table(tmp_path / folder / "korea")
        pbm("new", table.path, "--scenario", "moscow/korea")
        table.play("north", SETUPS["north"])
        table.play("south", SETUPS["south"] + waiver)
        letter = table.letter("north", "fly NK-F1 0440\nphase combat\nattack 0440 with NK-F1")
        verdicts.append((pbm("check", table.path, letter).output, table.status["fingerprint"]))
    assert verdicts[0] == verdicts[1]


def test_the_same_letter_again_changes_nothing_however_it_is_spelt(table):
    letter = table.letter("north", "move NK-I22 0640 0740")
    table.send(letter)
    before = stored(table)
    letter.write_text("Hello again\n\n" + letter.read_text().upper().replace(" ", "   "))
    result = table.send(letter, "1978-06-07T09:00Z")
    assert (result.exit_code, stored(table)) == (0, before)
    assert "accepted before" in result.output


def test_an_accepted_letter_is_final(table):
    table.play("north", "pass")
    result = table.send(table.letter("north", "move NK-I22 0740", number=3))
    assert result.exit_code == 1
    assert "final" in result.output
    assert table.hex_of("NK-I22") == "0641"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game korea\nside south\nletter 3\npass\nend", "waiting for letter 3 from north"),
        ("game korea\nside north\nletter 9\npass\nend", "waiting for letter 3 from north"),
        ("game other\nside north\nletter 3\npass\nend", "this game is korea"),
        ("game korea\nside north\nletter 3\npass\n", "cut off"),
        ("game korea\nside north\nletter 3\nend", "write `pass`"),
        ("game korea\nside north\nletter 3\ndice 1978-06-10\npass\nend", "Saturday"),
        ("game korea\nside north\nletter 3\ndice 1978-06-05\npass\nend", "postmark"),
        ("game korea\nside north\nletter 3\ndice 1978-07-05\npass\nend", "14 days"),
        ("game korea\nside north\nletter 3\ndice 6/7/78\npass\nend", "YYYY-MM-DD"),
        ("Dear referee, how are you?", "no letter found"),
        ("", "no letter found"),
    ],
)
def test_a_letter_that_is_not_the_one_due_is_refused_with_the_cause(table, text, cause):
    file = table.path.parent / "letter.txt"
    file.write_text(text)
    checked = pbm("check", table.path, file, "--postmark", POSTMARK)
    for result in (checked, table.send(file)):
        assert result.exit_code == 1
        assert cause in result.output
    assert table.status["letters"] == 2


def test_the_inbox_is_taken_in_order_of_letter_numbers_and_cleared(table):
    inbox = table.path / "inbox"
    table.letter("north", "pass", number=4).rename(inbox / "a.txt")
    table.letter("north", "pass", number=3).rename(inbox / "b.txt")
    (inbox / "c.txt").write_text("no orders here")
    (inbox / ".DS_Store").write_bytes(b"\0")
    assert pbm("adjudicate", table.path).exit_code == 1
    assert table.status["letters"] == 4
    assert sorted(path.name for path in (inbox / "taken").iterdir()) == ["a.txt", "b.txt"]
    assert (inbox / "returned" / "c.txt").read_text() == "no orders here"
    assert pbm("adjudicate", table.path).exit_code == 0


def test_a_letter_that_is_ahead_of_a_page_waits_in_the_inbox(table):
    table.play("north", TWO_ATTACKS)
    early = table.letter("north", "pass", number=4).rename(table.path / "inbox" / "next.txt")
    assert pbm("adjudicate", table.path).exit_code == 0
    assert early.exists()


@pytest.mark.parametrize(
    ("postmark", "dice", "day"),
    [
        ("1978-06-05T18:00-04:00", "", "1978-06-06"),
        ("1978-06-06T02:00Z", "", "1978-06-06"),  # still Monday in New York
        ("1978-06-06T00:01-04:00", "", "1978-06-07"),
        ("1978-06-30T12:00-04:00", "", "1978-07-03"),
        ("1978-07-03T12:00-04:00", "", "1978-07-05"),
        ("1978-06-05T18:00-04:00", "dice 1978-06-19", "1978-06-19"),
    ],
)
def test_the_dice_day_follows_the_postmark(table, postmark, dice, day):
    table.play("north", f"{dice}\n{TWO_ATTACKS}", postmark)
    assert (table.status["page_due"], table.status["due"]) == (day, [])


def test_a_page_is_not_taken_before_the_close(table, monkeypatch):
    monday = datetime.fromisoformat("1978-06-05T22:00Z")
    monkeypatch.setattr(postmarks, "datetime", Mock(wraps=datetime, now=lambda _: monday))
    pbm("adjudicate", table.path, table.letter("north", TWO_ATTACKS))
    assert table.status["page_due"] == "1978-06-06"
    result = table.page(1, 1)
    assert (result.exit_code, table.status["rolls"]) == (0, 0)
    assert "the market does not close until" in result.output
    with open_game(table.path, write=True) as office, pytest.raises(PbmError, match="not close"):
        office.referee.take_page(b"symbol,volume\nZZA,12100\n", "page")


def test_a_page_that_runs_out_goes_on_with_the_next_trading_day(table):
    table.play("north", TWO_ATTACKS, "1978-06-08T18:00-04:00")
    table.page(6)
    assert table.status["page_due"] == "1978-06-12"
    table.page(2, 3)
    rolls = [(r["day"], r["symbol"], r["die"], r["purpose"]) for r in table.json("audit")["rolls"]]
    assert rolls == [
        ("1978-06-09", "ZZA", 6, "attack 1 on 0440"),
        ("1978-06-12", "ZZA", 2, "attack 2 on 0542"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("symbol,volume\nZZA,12600\n", "was used for 1978-06-06"),
        ("symbol,date,volume\nZZA,1978-06-01,12100\n", "holds the sales of 1978-06-01"),
        ("symbol,volume\nZZA,121\n", "no stock with 100 to 999"),
        ("<html>Not found</html>", "web page"),
    ],
)
def test_a_wrong_page_is_refused_and_the_day_stays_due(table, text, cause):
    table.play("north", TWO_ATTACKS)
    (table.path / "pages" / "1978-06-06.csv").write_text("symbol,volume\nZZA,12600\n")
    (table.path / "pages" / "1978-06-07.csv").write_text(text)
    result = pbm("adjudicate", table.path)
    assert result.exit_code == 1
    assert cause in result.output
    assert (table.status["page_due"], table.status["rolls"]) == ("1978-06-07", 1)


def test_two_different_pages_for_one_day_are_not_chosen_between(table):
    table.play("north", TWO_ATTACKS)
    (table.path / "pages" / "1978-06-06.txt").write_text("symbol,volume\nZZA,12300\n")
    result = table.page(1, 1)
    assert (result.exit_code, table.status["rolls"]) == (1, 0)
    assert "keep one" in result.output


def test_after_a_question_the_rolls_still_to_come_take_a_fresh_day(table):
    table.play("north", TWO_ATTACKS)
    table.page(1, 1, 1)
    assert table.status["due"] == [{"side": "south", "letter": 4, "kind": "question"}]
    assert "answer 1:" in pbm("draft", table.path, "--side", "south").stdout
    table.play("south", "answer 1", "1978-06-06T19:00-04:00")
    assert (table.status["page_due"], table.status["rolls"]) == ("1978-06-07", 1)


def test_a_letter_in_json_is_the_same_letter(table):
    move = {"order": "move", "units": ["NK-I22"], "path": ["0640", "0740"]}
    file = table.path.parent / "letter.json"
    file.write_text(json.dumps({"game": "korea", "side": "north", "letter": 3, "orders": [move]}))
    assert table.send(file).exit_code == 0
    assert table.hex_of("NK-I22") == "0740"
    again = table.send(table.letter("north", "move NK-I22 0640 0740", number=3))
    assert "accepted before" in again.output


def test_a_failure_in_the_middle_of_an_entry_stores_none_of_it(table, monkeypatch):
    insert = Log.insert

    def fail_at_the_secrets(log, name, rows):
        if name == "secrets":
            raise sqlite3.OperationalError("database or disk is full")
        insert(log, name, rows)

    letter = table.letter("north", "move NK-I22 to 0740")
    with monkeypatch.context() as patch:
        patch.setattr(Log, "insert", fail_at_the_secrets)
        assert "disk is full" in table.send(letter).output
    assert table.status["letters"] == 2 and table.json("audit")["ok"]
    assert table.send(letter).exit_code == 0


def test_control_codes_in_a_letter_do_not_reach_the_terminal(table):
    result = table.send(table.letter("north", "\x1b]0;owned\x1b\\ NK-A1"))
    assert result.exit_code == 1
    assert "\x1b" not in result.output
