"""5.1.4, 5.3 and 10.0 The seasons, and the Weather Area."""

from pbm.games.ww3.model.board import Board

ALLOWANCES = {"winter": 2, "spring": 1, "summer": 4, "fall": 3}  # 5.3, 10.2.2
FAIR_ALLOWANCE = 4  # 5.1.4, 10.2.1


def allowance(board: Board, start: str) -> int:
    """5.1.4: it goes by where the unit starts."""
    return ALLOWANCES[board.season] if board.ground.has_weather(start) else FAIR_ALLOWANCE


def defense_multiple(board: Board, hex_: str) -> int:
    return 2 if board.season == "spring" and board.ground.has_weather(hex_) else 1  # 10.2.3


def bars_landing(board: Board, hex_: str) -> bool:
    return board.season == "winter" and board.ground.has_weather(hex_)  # 5.5.7
