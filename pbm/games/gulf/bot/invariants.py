"""What must hold between phases. Simulations check it; the limits are restated, not imported."""

from collections.abc import Iterator

from pbm.engine.position import Unit
from pbm.engine.steps import Step
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules.sequence import EndOfTurn, Impulse

_PASSING_MARKS = {Mark.HITS, Mark.TASKED, Mark.LANDING, Mark.MOVED, Mark.REARGUARD, Mark.RETREATED}


def _of_troops(board: Board, unit: Unit) -> Iterator[str]:
    if unit.place not in board.ground.land:
        yield f"{unit.id} is at sea"
    elif unit.place in board.ground.prizes and board.holder(unit.place) == foe(unit.side):
        yield f"{unit.place} is not held by the side of {unit.id}"
    if unit.marks.get(Mark.DISRUPTED, 0) >= board.counter(unit).proficiency:
        yield f"{unit.id} has outlived its proficiency"


def broken(board: Board, done: Step[Board]) -> Iterator[str]:
    if not isinstance(done, Impulse | EndOfTurn):
        return
    for hex_ in sorted(board.hexes_of(PACT) & board.hexes_of(NATO)):
        yield f"{hex_} holds units of both sides"
    for unit in (*board.troops(PACT), *board.troops(NATO)):
        yield from _of_troops(board, unit)
    for unit in board.position.units.values():
        if marks := _PASSING_MARKS.intersection(unit.marks):
            yield f"{unit.id} is still marked {min(marks)}"
