"""20.0 and 24.0 The victory conditions of each scenario."""

from fractions import Fraction

from pbm.engine.steps import Action
from pbm.games.ww3.model.board import LOST, Board
from pbm.games.ww3.model.counters import MS
from pbm.games.ww3.model.scenario import EAST, WEST
from pbm.games.ww3.rules import production
from pbm.wargame.victory import leader, losses

HEXES_TO_RETAKE = 3  # 24.3.6
MERCHANTS_TO_SINK, EXCHANGE_RATE = 15, 2  # 24.4.3


def _started_with(board: Board, side: str) -> list[str]:
    return list(board.track("industry", {}).get(side, []))


def _conquered(board: Board, side: str) -> int:
    held = board.ground.industry & board.territory(side)
    return sum(board.owner(hex_) != side for hex_ in held.difference(_started_with(board, side)))


def standing(board: Board) -> dict[str, object]:
    """The figures that decide this scenario."""
    match board.scenario.victory:
        case "industry":
            return {"linked": _linked(board)}
        case "invasion":
            return {"retaken": _retaken(board), "needed": HEXES_TO_RETAKE}
        case "tonnage":
            lost = losses(board, board.sides, LOST)
            return {"lost": lost, "merchants": len(board.at(LOST, WEST, MS))}
    return {"ratios": {side: _record(board, side) for side in board.sides}}


def _linked(board: Board) -> dict[str, int]:
    return {side: len(production.linked_industry(board, side)) for side in board.sides}


def _retaken(board: Board) -> int:
    return sum(board.holder(hex_) == WEST for hex_ in _started_with(board, EAST))


def _record(board: Board, side: str) -> dict[str, int]:
    started = _started_with(board, side)
    lost = sum(board.holder(hex_) != side for hex_ in started)
    return {"conquered": _conquered(board, side), "started": len(started), "lost": lost}


def _by_tonnage(board: Board) -> str | None:
    """24.4.3: one of the East's two aims makes a draw."""
    aims = (
        len(board.at(LOST, WEST)) >= EXCHANGE_RATE * len(board.at(LOST, EAST)),
        len(board.at(LOST, WEST, MS)) >= MERCHANTS_TO_SINK,
    )
    if all(aims):
        return EAST
    return None if any(aims) else WEST


def _by_ratio(board: Board) -> str | None:
    """24.5.3, 24.6.2: among the blocs that have all their own hexes."""
    records = {side: _record(board, side) for side in board.sides}
    ratios = {s: Fraction(r["conquered"], max(r["started"], 1)) for s, r in records.items()}
    return leader({side: ratio for side, ratio in ratios.items() if not records[side]["lost"]})


def winner(board: Board) -> str | None:
    match board.scenario.victory:
        case "industry":  # 24.1.4, 24.2.3
            return leader(_linked(board))
        case "invasion":  # 24.3.6
            return WEST if _retaken(board) >= HEXES_TO_RETAKE else EAST
        case "tonnage":
            return _by_tonnage(board)
    return _by_ratio(board)


class Verdict(Action[Board]):
    name = "verdict"

    def run(self, board: Board) -> None:
        board.end(winner(board), "4.3", **standing(board))
