"""Disruption, and the proficiency that it wears down."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.games.gulf.board import DISRUPTED, Board, names


def level(unit: Unit) -> int:
    return int(unit.marks.get(DISRUPTED, 0))


def inflict(board: Board, units: Sequence[Unit], count: int, rule: str) -> None:
    """A unit is lost when its disruptions reach its printed proficiency."""
    if not count or not (units := board.surviving(names(units))):
        return
    changes = [events.mark(unit.id, DISRUPTED, level(unit) + count) for unit in units]
    where = [[unit.side, unit.place] for unit in units]
    board.emit("disrupted", rule, changes, units=names(units), count=count, where=where)
    broken = [unit for unit in units if level(unit) + count >= board.counter(unit).proficiency]
    board.eliminate(broken, "Disruption")
