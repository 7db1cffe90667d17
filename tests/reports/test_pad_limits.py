"""What the pad offers the referee accepts, and what is still owed the pad lists."""

import re

import pytest

from tests.conftest import Table, pbm
from tests.reports import test_pad
from tests.reports.test_pad import check, send
from tests.support.browser import DESKTOP, PHONE, Pad
from tools.pad_monkey import positions
from tools.pad_monkey.trial import try_one

chromium, open_pad, at_war = test_pad.chromium, test_pad.open_pad, test_pad.at_war

READY = "Ready to send."


def new(tmp_path, scenario):
    game = Table(tmp_path / "game")
    assert pbm("new", game.path, "--scenario", scenario).exit_code == 0
    return game


def test_a_set_up_counts_stacking_and_the_border(fresh, open_pad):
    pad = open_pad(fresh, "north")
    assert "The border needs 9 more infantry" in pad.owed
    pad.chip("NK-I1")
    pad.hex("0439", "0439", "0439")
    assert "0439" not in pad.marked() and "The border needs 6 more infantry" in pad.owed
    pad.press("Do all")
    assert pad.owed == READY
    send(fresh, pad)


def test_an_interception_works_down_from_the_top(table, open_pad):
    table.play("north", "fly NK-F1 NK-F2 to 0440")
    pad = open_pad(table, "south")
    pad.hex("0440")
    assert "Intercept NK-F1" in pad.panel and "Intercept NK-F2" not in pad.panel
    pad.press("Intercept NK-F1 and NK-F2")
    pad.chip("SK-F1")
    assert "must be met at 1-1" in pad.owed
    pad.press("Do it")
    assert pad.owed == READY
    check(table, pad)


def test_a_unit_that_stops_on_the_road_slows_the_next(tmp_path, open_pad):
    game = new(tmp_path, "red-star/01-tank-battle")
    for side in ("us", "ussr"):
        game.play(side, "pass")
    game.page(6, 1)  # the US moves first
    pad = open_pad(game, "us")
    pad.chip("US-401")
    free = pad.marked()
    farthest = min(free, key=lambda hex_: pad.data["hexes"][hex_][0])
    pad.hex(farthest)
    path = re.search(r"US-401 goes ([\d ]+),", check_anyway(game, pad))[1].split()
    pad.press("Undo")
    pad.chip("US-402")
    pad.hex(path[2])
    pad.chip("US-401")
    assert farthest not in pad.marked() and pad.marked() < free
    letter = game.letter("us", f"move US-402 {' '.join(path[:3])}\nmove US-401 {' '.join(path)}")
    assert f"the road is taken by US-402 in {path[2]}" in pbm("check", game.path, letter).output


def check_anyway(game, pad):
    """With the units that must enter sent on too, and then taken back."""
    pad.press("Do all")
    said = check(game, pad)
    pad.press("Undo")
    return " ".join(said.split())


def test_ships_stay_in_port_to_relieve_those_at_sea(tmp_path, open_pad):
    game = new(tmp_path, "ww3/standard")
    pad = open_pad(game, "east")
    pad.page.fill("#find", "SU-SSN-2827")
    assert "2419" not in pad.marked()
    pad.hex("2419")
    assert "would stay in 2827" in pad.panel and pad.orders == ["pass"]
    pad.how_many("SU-SSN-2827", 1)
    pad.hex("2419")
    assert pad.orders == ["sail 1xSU-SSN-2827 to 2419"]
    check(game, pad)


def test_an_escort_is_clicked_in_world_war_3(tmp_path, open_pad):
    game = new(tmp_path, "ww3/standard")
    game.play("east", "pass")
    pad = open_pad(game, "west")
    pad.page.fill("#find", "US-ASW-1639")
    pad.press("escort", "to 1639")
    assert pad.orders == ["escort 1639 with 1xUS-ASW-1639"]
    check(game, pad)


def test_a_question_is_shown_and_answered_on_the_map(at_war, open_pad):
    at_war.play("north", "attack 0440 with NK-A2 NK-I4")
    at_war.page(3)  # A1, with no path given
    pad = open_pad(at_war, "south")
    assert "must retreat" in pad.page.inner_text("#question") and "Choose an answer" in pad.owed
    ends = [lines[0].split()[-1] for lines in pad.data["answers"]]
    assert pad.marked() == set(ends) and pad.page.locator(".arrow.retreat").count() == len(ends)
    pad.hex(ends[1])
    assert pad.orders == ["answer 2"] and pad.owed == READY


def test_standing_orders_are_switches(table, open_pad):
    table.play("north", "standing no interception\nmove NK-I22 to 0740")
    pad = open_pad(table, "north")
    pad.page.click("#switches summary")
    pad.page.get_by_label("standing no interception").uncheck()
    pad.page.get_by_label("standing auto").check()
    assert pad.letter.endswith("\npass\nstanding auto\nstanding cancel interception\nend\n")
    check(table, pad)


def test_two_tabs_share_one_draft(table, open_pad):
    one = open_pad(table, "north")
    other = Pad(one.page.context, table.path / "reports" / "002-north-pad.html")
    for pad, unit, start, goal in (
        (one, "NK-I22", "0641", "0740"),
        (other, "NK-I19", "0438", "0538"),
    ):
        pad.page.bring_to_front()
        pad.counter(unit, start)
        pad.hex(goal)
        for each in (one, other):
            each.page.locator("#letter", has_text=f"{unit} to {goal}").wait_for()
    assert one.orders == other.orders == ["move NK-I22 to 0740", "move NK-I19 to 0538"]


def test_stacks_go_towards_a_hex_and_their_orders_can_change_places(table, open_pad):
    pad = open_pad(table, "north")
    pad.counter("NK-I22", "0641")
    pad.press("Add stacks")
    pad.hex("0438", "0837")
    moved = {word for line in pad.orders for word in line.split() if word.startswith("NK")}
    assert moved == {"NK-I22", "NK-I19", "NK-I20", "NK-I21"}
    *others, last = pad.orders
    pad.press("Earlier")
    assert pad.orders[-2:] == [last, others[-1]]
    assert pad.page.evaluate("document.activeElement.closest('#work') !== null")
    pad.press("Next unit")
    assert re.search(r"marked hex for (\S+)\.", pad.panel)[1] not in moved
    check(table, pad)


def test_a_hex_that_is_not_marked_says_why_and_the_unit_stays_in_hand(table, open_pad):
    pad = open_pad(table, "north")
    pad.counter("NK-A1", "0539")
    pad.hex("0440")
    assert "0440 (Uijongbu) is held by SK-" in pad.panel
    pad.hex("0837")
    assert "is out of reach, or closed to NK-A1" in pad.panel
    pad.hex("0538")
    assert pad.orders == ["move NK-A1 to 0538"]


def test_room_is_made_in_a_full_hex_and_the_move_into_it_is_kept(table, open_pad):
    pad = open_pad(table, "north")
    pad.counter("NK-A1", "0539")
    pad.counter("NK-I1", "0439")
    pad.press("Send NK-A1 there, and move others out")
    assert pad.panel.count("can hold 3 land units") == 1
    pad.press("Do it")
    assert pad.owed == READY and pad.orders[0] == "move NK-A1 to 0439" and len(pad.orders) == 2
    check(table, pad)


def test_on_a_phone_a_double_click_commits_one_aircraft(tmp_path, open_pad):
    game = new(tmp_path, "gulf/war")
    while "air" not in [due["kind"] for due in game.status["due"]]:
        game.play_on(letters=1)
    pad = open_pad(game, game.status["due"][0]["side"], PHONE)
    assert pad.page.locator("h1 i").is_visible() and pad.page.locator("h1 span").is_visible()
    pad.page.locator(".tray .chip").first.click()
    button = pad.page.locator("#hand button").first
    assert "marked hex" not in pad.panel and "`" not in pad.panel
    assert button.bounding_box()["y"] + 20 < PHONE["viewport"]["height"]
    button.dblclick()
    assert len(re.findall(r"\b[A-Z]{2}-\w+", " ".join(pad.orders))) == 1


def test_without_scripts_the_page_has_advice_the_map_and_the_form(table, chromium):
    with chromium.new_context(**DESKTOP, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((table.path / "reports" / "002-north-pad.html").as_uri())
        text = page.inner_text("body")
        assert "reply to the referee's message" in text and "game korea\nside north" in text
        assert page.locator("#overlay use").first.bounding_box()["width"] > 10


@pytest.mark.slow
def test_the_soviet_first_move_is_suggested_whole(tmp_path, open_pad):
    game = new(tmp_path, "moscow/nato")
    while [(d["side"], d["kind"]) for d in game.status["due"]] != [("ussr", "movement")]:
        game.play_on(letters=1)
    pad = open_pad(game, "ussr")
    assert "must end next to the enemy (19.16)" in pad.owed
    pad.press("Suggest")
    assert pad.owed == READY and len(pad.orders) > 50
    check(game, pad)


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario", ["moscow/korea", "red-star/01-tank-battle", "ww3/land", "gulf/war"]
)
def test_a_monkeys_letters_are_accepted(scenario, chromium, tmp_path):
    positions.keep(positions.Game(scenario, letters=10), 1, tmp_path)
    for seed, folder in enumerate(sorted(tmp_path.glob("*/*/*/trial"))[::2]):
        trial = try_one(chromium, folder, seed)
        assert (trial.verdict, trial.played.elsewhere) == ("accepted", []), trial
