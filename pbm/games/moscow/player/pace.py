"""How simulated players keep the Contemporary Campaign alive.

Players who only rush at each other end it at the first or second check of 20.4, and the later
turns would never be played. So the Soviet player gives ground to an invader who lags, and an
invader who is near his Victory Level stands still.
"""

from pbm.games.moscow import tallies
from pbm.games.moscow.board import Board

_LAGGING, _COASTING = 0.7, 0.8
"""As parts of the way from the level that sues to the level that wins."""


def _progress(board: Board, invader: str) -> float:
    levels = tallies.bounds(board, invader)
    return (tallies.level(board, invader) - levels.sues) / (levels.wins - levels.sues)


def _is_paced(board: Board) -> bool:
    """After the last check but one, the game is played out."""
    return bool(board.charts.levels) and tallies.next_check(board) < board.scenario.turns


def yields_to(board: Board, side: str) -> list[str]:
    if not _is_paced(board) or board.alliance(side) != "Soviet":
        return []
    return [foe for foe in board.foes(side) if _progress(board, foe) < _LAGGING]


def is_coasting(board: Board, side: str) -> bool:
    is_invader = _is_paced(board) and board.alliance(side) != "Soviet"
    return is_invader and _progress(board, side) > _COASTING
