"""A contingency that is drawn on the pad, or filled in, is played for its own units and results."""

import re

from tests.conftest import Table, pbm
from tests.games.gulf import test_gulf_reports
from tests.referee.test_advice import fill
from tests.reports import test_pad
from tests.reports.test_pad import check, send
from tests.reports.test_rare_reports import played

chromium, open_pad, at_war = test_pad.chromium, test_pad.open_pad, test_pad.at_war
dawn, front = test_gulf_reports.dawn, test_gulf_reports.front

TWO_HEXES = "attack 0440 with NK-A2 NK-I4"
"""From 0439 and 0540, which both touch 0539. It is 1-1, where a 3 is A1."""


def retreats(text):
    return dict(re.findall(r"attacker retreats (NK-\S+) (\d+)", text))


def test_a_retreat_drawn_from_one_hex_is_not_taken_from_another(at_war, open_pad):
    pad = open_pad(at_war, "north")
    pad.hex("0440")
    pad.chip("NK-A2", "NK-I4")
    pad.press("Retreat from 0439")
    pad.hex("0539")
    assert re.search("no retreat covers A1, A2 or A3 for .*NK-I4", send(at_war, pad))
    assert pad.orders == [TWO_HEXES, "  attacker retreats NK-A2 0539"]


def test_one_who_joins_the_attack_later_retreats_with_his_hex(at_war, open_pad):
    pad = open_pad(at_war, "north")
    pad.hex("0440")
    pad.chip("NK-A2")
    pad.press("Retreat from 0439")
    pad.hex("0539")
    pad.chip("NK-A1", "NK-I4")
    assert pad.orders[1:] == ["  attacker retreats NK-A1 NK-A2 0539"]


def test_fill_gives_each_hex_its_own_retreat(at_war):
    text, verdict = fill(at_war, TWO_HEXES)
    assert list(retreats(text)) == ["NK-A2", "NK-I4"] and verdict.exit_code == 0


def test_fill_adds_a_retreat_for_those_whom_the_writer_s_leaves_out(at_war):
    for given in ("NK-A2 0539", "0438"):  # 0438 does not touch 0540
        text, _ = fill(at_war, f"{TWO_HEXES}\n  attacker retreats {given}")
        assert text.count("attacker retreats") == 2 and "NK-I4" in retreats(text)
    text, _ = fill(at_war, "attack 0440 with NK-A1 NK-A2\n  attacker retreats NK-A1 0539")
    assert list(retreats(text)) == ["NK-A1", "NK-A2"]


def test_fill_does_not_overrule_a_retreat_that_the_writer_gave_to_all(at_war):
    text, _ = fill(at_war, f"{TWO_HEXES}\n  attacker retreats 0539")
    assert text.count("attacker retreats") == 1


def pursuing(game, open_pad):
    """NK-A1 and NK-I4 attack at 1-1, and the defender's path is drawn."""
    pad = open_pad(game, "north")
    pad.hex("0440")
    pad.chip("NK-A1", "NK-I4")
    pad.press("Defender retreats")
    pad.hex("0341", "0342", "0242")
    return pad


def test_the_farthest_advance_that_is_drawn_for_a_result_is_tried_first(at_war, open_pad):
    """11.83: a mechanized unit may go the length of the path. Lines are tried from the top."""
    pad = pursuing(at_war, open_pad)
    pad.press("Advance into 0440", "NK-I4", "D1", "D2", "Pursue on D2 or D3")
    pad.hex("0341")
    pad.press("Pursue on D3")
    pad.hex("0342")
    assert pad.orders[2:] == [
        "  on D3 advance NK-A1 to 0342",
        "  on D2 D3 advance NK-A1 to 0341",
        "  on D1 D2 advance NK-A1 to 0440",
    ]
    check(at_war, pad)


def test_a_pursuit_goes_with_the_path_that_it_followed(at_war, open_pad):
    """11.84: an advance may not stray from the path of retreat."""
    pad = pursuing(at_war, open_pad)
    pad.press("Pursue on D2 or D3")
    pad.hex("0341")
    pad.page.get_by_role("button", name="Remove this line").first.click()
    assert pad.orders == ["attack 0440 with NK-A1 NK-I4"]
    assert pad.page.locator(".arrow.retreat").count() == 0


def test_in_the_gulf_a_unit_has_one_advance(front, open_pad):
    """The first line that names a unit is played, so a second would be drawn in vain."""
    pad = open_pad(front, "pact")
    pad.counter("SU-23R", front.hex_of("SU-23R"))
    pad.hex("4619")
    pad.counter("SU-104a", "5520")
    pad.press("drop")
    pad.hex("4718", "4618")
    pad.chip("SU-23R", "SU-104a")
    pad.press("Advance beyond")
    pad.hex("4518")
    pad.press("Fill in the rest")
    assert pad.orders[3:] == ["  advance SU-104a", "  advance SU-23R to 4518"]
    check(front, pad)
    pad.press("advance SU-104a", "SU-23R")
    assert pad.orders[3:] == ["  advance SU-104a SU-23R"]


def test_two_like_parts_of_a_force_both_advance(tmp_path, open_pad):
    """8.5.1: all, some or none of the attackers."""
    game = Table(tmp_path / "war")
    assert pbm("new", game.path, "--scenario", "ww3/standard").exit_code == 0
    game.play("east", "pass")
    game.play("west", "pass")
    pad = open_pad(game, "east")
    pad.hex("2324")
    pad.chip("SU-2325")
    for _ in range(2):
        pad.press("Advance")
        pad.how_many("SU-2325", 2)
    assert pad.orders[1:] == ["  advance 2xSU-2325"] * 2
    check(game, pad)


def test_in_the_gulf_no_second_hex_is_offered_where_the_terrain_stops_an_advance():
    for terrain, is_offered in (((), True), (("terrain swamp 0506",), False)):
        table = played("gulf", "advance", *terrain, "expect SU-A at 0505")
        offers = table.game.offers(table.board, "pact", table.game.next_step(table.position))
        assert ("Advance beyond" in [r.label for r in offers.targets[0].clauses]) == is_offered
