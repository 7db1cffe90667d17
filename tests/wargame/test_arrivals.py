"""Units that wait for their turn, and enter at certain places."""

import pytest

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.wargame.arrivals import Arrivals

ARRIVALS = Arrivals("waiting", rule="9.1")


def test_only_the_sides_own_units_in_the_box_are_waiting():
    play = Play(Position())
    units = [("A", "red", "waiting"), ("B", "blue", "waiting"), ("C", "red", "0101")]
    play.change(*(events.create(name, side, "foot", place) for name, side, place in units))
    assert [unit.id for unit in ARRIVALS.waiting(play, "red")] == ["A"]


def test_a_unit_may_come_late_but_not_early():
    play = Play(Position(tracks={"turn": 2}))
    may_come = [allows(ARRIVALS.check_turn, play, "A", turn) for turn in (1, 2, 3)]
    assert may_come == [True, True, False]


@pytest.mark.parametrize(
    ("places", "way_out"), [(["0102"], "it can enter at 0102"), ([], "it must wait")]
)
def test_a_refusal_says_where_the_unit_can_enter(places, way_out):
    with pytest.raises(IllegalOrderError, match="A cannot enter at 0101") as refusal:
        ARRIVALS.check_place("A", "0101", places)
    assert refusal.value.way_out == way_out
