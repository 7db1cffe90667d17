"""`pbm referee`: rulings, rewinds, void and doubtful pages, players and resignations."""

import pytest

from pbm.referee.office import open_game
from tests.conftest import pbm
from tests.referee.test_adjudicate import TWO_ATTACKS


def passes(table):
    found = table.json("audit")
    assert found["ok"], found["problems"]
    return found


def test_a_ruling_moves_removes_and_restores_a_unit_for_all_to_see(table):
    table.act("move", "nk-i22", "0740", "--agreed", "south")
    table.act("remove", "SK-I8")
    assert (table.hex_of("NK-I22"), table.hex_of("SK-I8")) == ("0740", None)
    table.act("restore", "SK-I8", "0242")
    assert table.hex_of("SK-I8") == "0242"
    for side in ("north", "south"):
        written = " ".join((table.path / "reports" / f"002-{side}.txt").read_text().split())
        assert "THE REFEREE moves NK-I22 to 0740" in written
        assert "Reason: a <test> Agreed, he says, by: South." in written
    assert "a &lt;test&gt;" in table.report("north", "--html")
    table.play("north", "move NK-I22 0640 0641")
    passes(table)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("move", "NK-I22", "0440"), "holds SK-I8"),
        (("move", "NK-I22", "0439"), "would hold 4 land units"),
        (("move", "NK-F1", "0641"), "not an airbase open to NK-F1"),
        (("move", "NK-I22", "9999"), "no hex 9999"),
        (("move", "NK-I222", "0740"), "did you mean NK-I22"),
        (("restore", "NK-I22", "0740"), "has not been eliminated"),
        (("rewind", 3), "letter 3 has not been accepted"),
        (("void", "1978-06-06"), "has not been taken"),
        (("postpone",), "no page is due"),
        (("resign", "east"), "no side 'east'"),
        (("player", "north", "nobody"), "not a mail address"),
    ],
)
def test_an_impossible_act_is_refused_with_its_cause(table, words, cause):
    before, result = table.status, table.try_act(*words)
    assert result.exit_code in (1, 2) and cause in result.stderr
    assert table.status == before


def test_an_act_needs_a_reason(table):
    result = pbm("referee", "remove", table.path, "NK-I1", "--reason", " ")
    assert result.exit_code == 2 and "reason" in result.stderr


def test_no_ruling_is_made_once_the_dice_are_bound(table):
    table.play("north", TWO_ATTACKS)
    assert "while a roll or an answer is awaited" in table.try_act("remove", "NK-I1").stderr


def test_a_rewind_restores_the_position_and_reuses_no_number_or_stock(table):
    units = table.json("show")["units"]
    table.play("north", f"standing lose weakest\n{TWO_ATTACKS}")
    table.page(1, 1)
    asked, rolls = table.status["due"][0]["letter"], table.status["rolls"]
    table.act("rewind", 3, time="1978-06-07T10:00-04:00")

    assert table.json("show")["units"] == units
    assert table.status["due"] == [{"side": "north", "letter": asked + 1, "kind": "movement"}]
    assert "standing lose weakest" not in table.report("north").partition("UNITS")[2]
    table.play("north", TWO_ATTACKS, "1978-06-07T11:00-04:00")
    assert table.status["page_due"] == "1978-06-08"
    table.page(1, 1)
    found = passes(table)["rolls"]
    assert [roll["number"] for roll in found] == list(range(1, 2 * rolls + 1))
    assert [roll["thrown_away"] for roll in found] == [True] * rolls + [False] * rolls


def test_a_rewind_into_a_sealed_set_up_keeps_the_other_sides_letter(table):
    table.act("rewind", 2)
    assert [due["side"] for due in table.status["due"]] == ["south"]
    assert table.hex_of("NK-I1") is None
    table.play_on(letters=1)
    assert table.hex_of("NK-I1") == "0439"
    passes(table)


def test_a_page_that_cannot_be_had_moves_the_dice_to_a_day_still_to_come(table):
    table.play("north", TWO_ATTACKS)
    table.act("postpone", time="1978-06-09T17:00-04:00")  # a Friday
    assert table.status["page_due"] == "1978-06-12"
    assert "moves the dice from 1978-06-06 to 1978-06-12" in table.report("south")
    table.page(1, 1)
    assert {roll["day"] for roll in passes(table)["rolls"]} == {"1978-06-12"}


def test_a_closure_known_beforehand_moves_the_dice_beyond_it(table):
    table.play("north", TWO_ATTACKS)
    table.act("postpone")
    assert table.status["page_due"] == "1978-06-07"


def test_a_void_page_is_rolled_again_with_the_same_orders(table):
    table.play("north", TWO_ATTACKS)
    bound = table.status["fingerprint"]
    table.page(1, 1)
    table.act("void", "1978-06-06", time="1978-06-08T09:00-04:00")
    assert (table.status["page_due"], table.hex_of("SK-I8")) == ("1978-06-09", "0440")
    assert table.status["fingerprint"] != bound  # a letter's number has been used up
    table.page(1, 1)
    assert "page of 1978-06-06 was void" in " ".join(passes(table)["trusted"])


def market(volume):
    """An invented listing of a real one's size, of which only the first stock gives a die."""
    rows = (f"Q{n:04},{100_000 + n}" for n in range(2500))
    return "\n".join(["symbol,volume", f"AA,{volume}", *rows])


def test_a_stale_page_is_refused_until_the_referee_overrules_the_doubt(table):
    table.play("north", TWO_ATTACKS)
    (table.path / "pages" / "1978-06-06.csv").write_text(market(12_600))
    (table.path / "pages" / "1978-06-07.csv").write_text(market(12_700))
    result = pbm("adjudicate", table.path)
    assert result.exit_code == 1 and "pbm referee overrule" in result.output
    assert table.status["page_due"] == "1978-06-07"

    assert pbm("referee", "overrule", table.path, "--reason", "checked by phone").exit_code == 0
    assert "His reason: checked by phone" in table.report("south")
    assert "checked by phone" in " ".join(passes(table)["trusted"])


def test_the_same_figures_saved_another_way_are_the_same_page(table):
    table.play("north", TWO_ATTACKS)
    (table.path / "pages" / "1978-06-06.csv").write_text("symbol,volume\nAA,12600\nBB,5")
    (table.path / "pages" / "1978-06-07.csv").write_text("Vol;Ticker\n5;bb\n12.600;aa")
    assert "was used for 1978-06-06" in pbm("adjudicate", table.path).output
    assert pbm("referee", "overrule", table.path, "--reason", "no").exit_code == 1


def test_a_new_player_gets_a_new_key_and_the_dice_stay_bound(table):
    with open_game(table.path) as office:
        old = office.referee.log.register("keys")
    table.play("north", TWO_ATTACKS)
    said = table.act("player", "south", "heir@example.org", time="1978-06-20T09:00-04:00").output
    table.act("key", "north")
    with open_game(table.path) as office:
        keys, players = (office.referee.log.register(name) for name in ("keys", "players"))
    assert players == {"south": "heir@example.org"} and keys["south"] in said
    assert set(keys.values()).isdisjoint(old.values())
    report = table.report("north")
    assert "new player" in report and "heir@" not in report and keys["south"] not in report
    assert table.status["page_due"] == "1978-06-06"
    table.page(1, 1)
    passes(table)


def test_a_resignation_ends_the_game_and_only_a_rewind_reopens_it(table):
    table.act("resign", "north")
    status = table.status
    assert (status["finished"], status["winner"], status["due"]) == (True, "south", [])
    assert "North resigns" in table.report("south")
    assert "the game is over" in table.try_act("resign", "south").stderr
    table.act("rewind", 2)
    assert not table.status["finished"]
    passes(table)
