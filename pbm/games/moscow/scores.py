"""How the war stands in figures, for the book's charts."""

from pbm.games.moscow import victory
from pbm.games.moscow.board import ELIMINATED, Board
from pbm.wargame.victory import losses


def scores(board: Board) -> dict[str, dict[str, int]]:
    lost = losses(board, board.sides, ELIMINATED)
    if board.scenario.is_for_capitals:
        return {"losses": lost, "capital": _distances(board)}
    if board.scenario.quotas:
        return {"losses": lost, "cities": {side: _cities(board, side) for side in board.sides}}
    return {"losses": lost, "points": {s: victory.points(board, s) for s in board.sides}}


def _cities(board: Board, side: str) -> int:
    return len(set(victory.conquests(board, side)).intersection(board.ground.cities))


def _distances(board: Board) -> dict[str, int]:
    """21.4: without Victory Points, the capitals decide."""
    return {
        side: min(board.map.distance(unit.place, board.home(board.foe(side))) for unit in units)
        for side in board.sides
        if (units := board.land_units(side))
    }
