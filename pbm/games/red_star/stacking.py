"""Unit Breakdown and Stacking: the limit."""

from collections.abc import Iterator, Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star import tray
from pbm.games.red_star.board import Board, Mark, Piece, points
from pbm.wargame.stacking import over_limit

LIMIT = 4
LIMIT_ASSAULTING_A_TOWN = 3


def room(board: Board, hex_: str, side: str) -> int:
    """Stacking B: neither enemy units nor markers count. Nor do helicopters."""
    return LIMIT - points(board.at(hex_, side))


def check_room(board: Board, hex_: str, side: str, more: int) -> None:
    """Stacking A: the limit holds at all times."""
    if (total := points(board.at(hex_, side)) + more) > LIMIT:
        raise too_many(hex_, total)


def too_many(hex_: str, total: int, limit: int = LIMIT) -> IllegalOrderError:
    way_out = f"the limit there is {limit}, at every step"
    return over_limit("Stacking A", hex_, f"{total} stacking points", way_out)


def overstacked(board: Board, side: str) -> list[str]:
    """A hex in which HE fire has just burst a moving unit has until the next Movement Phase."""
    hexes = {piece.place for piece in board.troops(side) if room(board, piece.place, side) < 0}
    return sorted(
        hexes - {piece.place for piece in board.troops(side) if Mark.BURST in piece.marks}
    )


def excess(board: Board, side: str, first_lost: Sequence[str]) -> Iterator[Piece]:
    """The units that must go to bring each overstacked hex within the limit."""

    def dearness(piece: Piece) -> tuple[int, bool, bool, bool]:
        rank = first_lost.index(piece.code) if piece.code in first_lost else len(first_lost)
        return rank, not piece.is_dummy, not piece.is_crippled, piece.is_fit

    for hex_ in overstacked(board, side):
        stack = sorted(board.at(hex_, side), key=lambda piece: piece.code, reverse=True)
        stack.sort(key=dearness)
        while points(stack) > LIMIT:
            yield stack.pop(0)


def conform(board: Board, side: str, first_lost: Sequence[str]) -> None:
    """Combat R2: what HE fire has overstacked is eliminated, if its owner's move leaves it so."""
    for loss in list(excess(board, side, first_lost)):
        how = "overstack-chosen" if loss.code in first_lost else "overstack"
        if board.is_hidden:  # either reason would tell the enemy something of the counters
            how = "overstack-untold"
        tray.eliminate(board, [loss], "Combat R", how)
