import pytest

from pbm.engine import events
from pbm.engine.orders import Pass
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.wargame import stacking


@pytest.fixture
def play():
    play = Play(Position())
    for name, side, place in (("A", "red", "x"), ("B", "red", "x"), ("C", "red", "y")):
        play.change(events.create(name, side, "infantry", place))
    play.change(events.create("D", "blue", "infantry", "x"))
    return play


def test_a_unit_that_is_there_already_counts_once_and_an_enemy_not_at_all(play):
    stack = stacking.stack_with(play, "x", [play.unit("A"), play.unit("C")])
    assert [unit.id for unit in stack] == ["B", "A", "C"]


def test_a_hex_may_be_filled_to_the_limit(play):
    assert stacking.breaches(play, stacking.at_most(2, "8.0"), "red", "xyz") == {}
    assert list(stacking.breaches(play, stacking.at_most(1, "8.0"), "red", "xyz")) == ["x"]


def test_the_last_order_to_arrive_is_blamed(play):
    last_arrival = {"x": Pass(line=7), "y": Pass(line=8)}
    stacking.check_arrivals(play, stacking.at_most(1, "8.0"), "red", last_arrival)
    (fault,) = play.faults
    assert str(fault.remark) == "line 7: x would hold 2 units: A and B (8.0); the limit is 1"
    assert fault.carried_out
