"""A referee's ruling. It needs no movement points, but must leave a position that could arise."""

from pbm.engine import events
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf import borders, control, stacking, theaters
from pbm.games.gulf.board import ELIMINATED, REMOVED, Board, Mark
from pbm.games.gulf.scenario import NEUTRAL
from pbm.wargame.rulings import check_verb
from pbm.wargame.stacking import stack_with


def apply(board: Board, ruling: Ruling) -> None:
    unit = board.unit(ruling.unit)
    check_verb(ruling, "is out of play", "is in play", is_gone=unit.place in (ELIMINATED, REMOVED))
    if Mark.TASKED in unit.marks:
        raise IllegalOrderError("", f"{unit.id} has a mission", "wait until it is flown, or rewind")
    if ruling.verb == "remove":
        board.eliminate([unit], "")
        return
    _check_place(board, unit, ruling.place)
    board.change(events.place(unit.id, ruling.place))
    if unit.side != NEUTRAL:
        control.capture(board, unit.side, ruling.place)


def _check_place(board: Board, unit: Unit, place: str) -> None:
    if board.is_air(unit):
        theaters.check_theater(board, place)
        return
    if place not in board.ground.land or board.enemies_at(place, unit.side):
        message = f"{place} is not land that is free of the enemy"
        raise IllegalOrderError("", message, "name another hex")
    borders.check_may_enter(board, unit, place)
    if error := stacking.breach(board, place, stack_with(board, place, [unit])):
        raise error
