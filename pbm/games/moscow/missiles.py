"""13.6 Cruise missile brigades."""

from collections.abc import Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow.board import Board


def is_brigade(board: Board, unit: Unit) -> bool:
    return board.kind(unit) == "cruise missile"


def _is_supporting(board: Board, brigade: Unit, attackers: Sequence[Unit]) -> bool:
    beside = (unit for unit in attackers if unit.place == brigade.place and not board.mission(unit))
    return any(board.counter(unit).attack for unit in beside)


def shift(board: Board, attackers: Sequence[Unit]) -> int:
    """13.63: one column for each brigade that is stacked with an attacking land unit."""
    return sum(is_brigade(board, u) and _is_supporting(board, u, attackers) for u in attackers)


def check_supports(board: Board, unit: Unit, attackers: Sequence[Unit]) -> None:
    if is_brigade(board, unit) and not _is_supporting(board, unit, attackers):
        message = f"{unit.id} is not stacked with a land unit that makes this attack"
        raise IllegalOrderError("13.63", message, f"add one from {unit.place}, or leave it out")


def check_support(board: Board, attackers: Sequence[Unit]) -> None:
    for unit in attackers:
        check_supports(board, unit, attackers)
