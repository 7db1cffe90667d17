"""Combat Results, Crippling: a moving unit brushes crippled enemies aside."""

from collections.abc import Collection, Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star import assault, stacking, tray
from pbm.games.red_star.board import Board, Mark, Piece


def check_not_brushed(enemies: Sequence[Piece]) -> None:
    """Such a unit bars its hex for the rest of the phase, even to a close assault."""
    for piece in enemies:
        if Mark.BRUSHED in piece.marks:
            message = f"{piece.id} in {piece.place} has been brushed aside once in this phase"
            raise IllegalOrderError("Results", message, "go round it, or brush it elsewhere")


def asides(
    board: Board,
    mover: Piece,
    cripples: Sequence[Piece],
    wishes: Sequence[str],
    ahead: Collection[str],
) -> dict[str, str]:
    """A hex for each: the first that the letter names, or else the lowest out of the way."""
    hex_, side = cripples[0].place, cripples[0].side
    room = {
        near: stacking.room(board, near, side)
        for near in board.ground.hops(cripples[0].counter, hex_)
        if all(friend.id == mover.id for friend in board.at(near, mover.side))
    }
    gates = assault.gates(board, mover.side)
    others = sorted(room, key=lambda near: (near in gates, near in ahead))
    liking = [*(wish for wish in wishes if wish in room), *others]
    found = {}
    for piece in cripples:
        if not (near := next((h for h in liking if room[h] >= piece.counter.points), None)):
            message = f"there is no hex into which to brush {piece.id}"
            raise IllegalOrderError("Results", message, "go round it")
        found[piece.id] = near
        room[near] -= piece.counter.points
    return found


def brush_aside(board: Board, hexes: dict[str, str]) -> None:
    for name, hex_ in hexes.items():
        board.mark(
            [tray.shift(board, board.piece(name), [hex_], "Results", "brushed")], Mark.BRUSHED
        )
