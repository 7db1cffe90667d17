"""Stacking."""

from collections.abc import Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf import rivalry
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.scenario import NATO, PACT
from pbm.wargame.stacking import over_limit, stack_with

LOSS_OF_INTEGRITY = 3


def formation(board: Board, unit: Unit) -> str:
    """Its Pact army or NATO country. A Pact unit with no army fits in with any."""
    is_regular = unit.side != NATO and board.nation(unit).side == PACT
    return board.counter(unit).army if is_regular else rivalry.party(board, unit)


def limit(board: Board, hex_: str, units: Sequence[Unit]) -> int:
    terrain = board.ground.terrain(hex_)
    most = terrain.arctic_stacking if hex_ in board.ground.having("arctic") else terrain.stacking
    is_mixed = len({formation(board, unit) for unit in units} - {""}) > 1
    return max(most - LOSS_OF_INTEGRITY, 0) if is_mixed else most


def breach(board: Board, hex_: str, units: Sequence[Unit]) -> IllegalOrderError | None:
    if pair := rivalry.among(board, units):
        message = f"{listing(names(pair))} are rivals, and would share {hex_}"
        return IllegalOrderError("Rivalry", message, "keep them apart")
    if (points := board.points(units)) > (most := limit(board, hex_, units)):
        way_out = f"the limit for them is {most}"
        return over_limit("Stacking Limits", hex_, f"{points} stacking points", way_out, units)
    return None


def has_room(board: Board, hex_: str, arrivals: Sequence[Unit]) -> bool:
    return breach(board, hex_, stack_with(board, hex_, arrivals)) is None
