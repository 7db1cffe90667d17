"""What a newcomer is told, where it once misled him."""

import re

import pytest

from tests.conftest import Table, pbm

ATTACK = "pass\nphase combat\nattack 0340 with NK-I1 NK-I2 NK-I3"


def test_a_check_says_how_to_mend_a_letter_and_a_receipt_does_not(table):
    letter = table.letter("north", ATTACK)
    assert "retreats` and a path" in pbm("check", table.path, letter).stdout
    receipt = table.send(letter).stdout
    assert "warning: line 6" in receipt and "retreats` and a path" not in receipt
    assert "stands as you wrote it" in receipt


def test_the_set_up_form_gives_an_airbases_room_and_is_short(fresh):
    form = pbm("draft", fresh.path, "--side", "north").stdout
    assert "room for 5" in form and "that hold" not in form
    assert "NK-I9..NK-I22 1-1-4" in form and len(form.splitlines()) <= 30


@pytest.fixture
def delay(tmp_path):
    """A game of Red Star whose Soviets must march on."""
    game = Table(tmp_path / "delay")
    assert pbm("new", game.path, "--scenario", "red-star/01-tank-battle").exit_code == 0
    while [(d["side"], d["kind"]) for d in game.status["due"]] != [("ussr", "movement")]:
        game.play_on(letters=1)
    return game


def test_red_star_cites_no_other_games_rule(delay):
    answer = delay.send(delay.letter("ussr", "pass", number=1)).stdout
    answer += delay.send(delay.letter("us", "pass", number=delay.status["due"][0]["letter"])).stdout
    assert "is not due" in answer and "23.2" not in answer


def test_red_star_takes_enter_for_a_move_onto_the_map(delay):
    fault = pbm("check", delay.path, delay.letter("ussr", "pass")).stdout
    unit, hex_ = re.search(r"`move (\S+) (\d+)`", fault).groups()
    moved, entered = (
        pbm("check", delay.path, delay.letter("ussr", order)).stdout
        for order in (f"move {unit} {hex_}", f"enter {unit} at {hex_}")
    )
    assert entered == moved and f"{unit} goes {hex_}" in moved
