"""5.0 Which land units are free to move."""

from pbm.engine.position import Unit
from pbm.games.moscow import (
    restrictions,
)
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Mark


def free_units(board: Board, side: str) -> list[Unit]:
    """The land units, on the map or on the grid, that nothing keeps in place."""
    units, pinned = (*board.land_units(side), *board.boxed(side)), board.special.pinned(board, side)
    waiting = {*pinned, *(unit.id for unit in units if Mark.ORBITAL in unit.marks)}
    return [unit for unit in units if unit.id not in waiting and not restrictions.why_tied(unit)]


def can_march(board: Board, unit: Unit) -> bool:
    box = board.scenario.grid.get(unit.place)
    return not box or bool(box.gateway)


def mechanized_units(board: Board, side: str) -> list[Unit]:
    units = free_units(board, side)
    return [unit for unit in units if board.counter(unit).is_mechanized and can_march(board, unit)]
