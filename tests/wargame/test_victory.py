"""Who holds a hex, and who has won."""

import pytest

from pbm.engine import events
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.wargame.victory import Control, leader, level_reached, losses


def test_a_hex_that_its_owner_takes_back_leaves_nothing_on_the_tracks():
    play, control = Play(Position()), Control("held", rule="7.1")
    control.capture(play, "0101", "blue", "red")
    assert control.captor(play, "0101") == "blue"
    control.capture(play, "0101", "red", "red")
    assert play.position.tracks == {}
    told = [(event.kind, event.rule, event.facts["side"]) for event in play.events]
    assert told == [("captured", "7.1", "blue"), ("captured", "7.1", "red")]


def test_losses_are_the_units_in_the_box():
    play = Play(Position())
    play.change(events.create("A", "red", "", "dead"), events.create("B", "blue", "", "0101"))
    assert losses(play, ["red", "blue"], "dead") == {"red": 1, "blue": 0}


def test_a_tie_at_the_top_is_a_draw():
    assert leader({"a": 3, "b": 1, "c": 1}) == "a"
    assert leader({"a": 3, "b": 3, "c": 1}) is None
    assert leader({}) is None


@pytest.mark.parametrize(("score", "level"), [(-4, "loss"), (4, "loss"), (5, "draw"), (99, "win")])
def test_the_highest_level_whose_floor_is_reached_counts(score, level):
    floors = {"win": 10, "loss": 0, "draw": 5}
    assert level_reached(floors, floors.get, score) == level
