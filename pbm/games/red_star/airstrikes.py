"""Airstrikes."""

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star.board import Board
from pbm.games.red_star.fire import Gunnery
from pbm.wargame.odds import Term

STRENGTH = 40


def left(board: Board, side: str) -> int:
    return board.scenario.strikes.get(side, 0) - int(board.track(f"strikes:{side}", 0))


def check_supply(board: Board, side: str, strikes: int) -> None:
    if strikes > left(board, side):
        message = f"that makes {strikes} air strikes, and you have {left(board, side)}"
        raise IllegalOrderError("Airstrikes B", message, "ask for fewer")


def can_find(board: Board, gunnery: Gunnery, hex_: str) -> bool:
    """E: only a target in cover has to be spotted."""
    return hex_ not in board.ground.covering or gunnery.guides_a_strike(hex_)


def check_target(board: Board, gunnery: Gunnery, hex_: str) -> None:
    if not can_find(board, gunnery, hex_):
        message = f"{hex_} is covering terrain, and is not spotted by a unit of yours"
        raise IllegalOrderError("Airstrikes E", message, "strike elsewhere")


def expend(board: Board, side: str, strikes: int) -> list[Term]:
    """A and B: each strike adds its whole strength to one attack."""
    if strikes:
        used = board.track(f"strikes:{side}", 0) + strikes
        board.change_under("Airstrikes B", events.track(f"strikes:{side}", used))
    return [Term("air strike", STRENGTH)] * strikes
