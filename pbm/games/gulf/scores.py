"""How the war stands in figures, for the book's charts."""

from pbm.games.gulf import (
    victory,
)
from pbm.games.gulf.board import ELIMINATED, Board
from pbm.games.gulf.scenario import NATO, PACT


def scores(board: Board) -> dict[str, dict[str, int]]:
    lost = {side: board.points(board.stack(side, ELIMINATED)) for side in (PACT, NATO)}
    return {"losses": lost, "points": {PACT: int(victory.points(board))}}
