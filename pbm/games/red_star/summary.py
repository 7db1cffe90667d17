"""The public facts that no unit shows, for each report's summary."""

from pbm.games.red_star import airstrikes, spotting, victory
from pbm.games.red_star.board import Board
from pbm.games.red_star.scenario import US


def of(board: Board) -> dict[str, object]:
    """Under hidden movement the score is a secret until the end."""
    return {
        "standing": victory.standing(board) if board.turn and not board.is_hidden else None,
        "air": spotting.has_air_superiority(board, US),
        "strikes": {side: airstrikes.left(board, side) for side in board.scenario.strikes},
        "turns": board.scenario.turns,
    }
