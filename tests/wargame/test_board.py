"""Marking units, and taking them off the map."""

from pbm.engine import events
from pbm.engine.position import Position, Unit
from pbm.wargame.board import OpenlyMarked, taking_off


def board_with(*units):
    position = Position()
    for unit in units:
        position.put(unit)
    return OpenlyMarked(position)


def test_a_mark_that_is_there_already_makes_no_event():
    board = board_with(Unit("A", "red", "foot", "0101"))
    board.mark([board.unit("A")], "moved")
    board.mark([board.unit("A")], "moved")
    assert [event.changes for event in board.events] == [(events.mark("A", "moved"),)]


def test_marks_come_off_one_side_only():
    board = board_with(*(Unit(side, side, "foot", side, {"moved": True}) for side in "ab"))
    board.unmark("moved", side="a")
    assert (board.unit("a").marks, board.unit("b").marks) == ({}, {"moved": True})


def test_a_unit_that_leaves_the_map_keeps_only_its_lasting_marks():
    board = board_with(Unit("A", "red", "foot", "0101", {"moved": True, "rebel": True}))
    board.change(*taking_off([board.unit("A")], "dead", lasting=["rebel"]))
    assert board.unit("A") == Unit("A", "red", "foot", "dead", {"rebel": True})
