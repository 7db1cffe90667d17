"""Disruption, and the proficiency that it wears down."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board, Mark, names


def level(unit: Unit) -> int:
    return int(unit.marks.get(Mark.DISRUPTED, 0))


def inflict(board: Board, units: Sequence[Unit], count: int, rule: str) -> None:
    """A unit is lost when its disruptions reach its printed proficiency."""
    if not count or not (units := board.surviving(names(units))):
        return
    changes = [events.mark(unit.id, Mark.DISRUPTED, level(unit) + count) for unit in units]
    where = [[unit.side, unit.place] for unit in units]
    board.tell(told.Disrupted(units=names(units), count=count, where=where), rule, changes)
    broken = [unit for unit in units if level(unit) + count >= board.counter(unit).proficiency]
    board.eliminate(broken, "Disruption")
