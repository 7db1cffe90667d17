"""How the war stands in figures, for the book's charts."""

from pbm.games.ww3 import (
    industry,
)
from pbm.games.ww3.board import LOST, Board
from pbm.wargame.victory import losses


def scores(board: Board) -> dict[str, dict[str, int]]:
    return {
        "losses": losses(board, board.sides, LOST),
        "industry": {side: len(industry.working(board, side)) for side in board.sides},
    }
