"""Zone of Control."""

from pbm.games.red_star.board import Board
from pbm.wargame.zones import covered


def controlled_by(board: Board, side: str) -> set[str]:
    """Helicopters have a zone too (errata). No zone reaches into woods or a town (Zones C)."""
    holders = {piece.place for piece in board.on_map(side) if not piece.is_crippled}
    return (holders | covered(holders, board.map.neighbours.__getitem__)) - board.ground.covering
