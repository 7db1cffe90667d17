"""A referee's ruling. It needs no movement points, but must leave a position that could arise."""

from pbm.engine import events
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star.model.board import GONE, Board, Mark, Piece, foe
from pbm.games.red_star.rules import spotting, stacking
from pbm.wargame.rulings import check_set_up, check_verb


def apply(board: Board, ruling: Ruling) -> None:
    unit, piece = board.unit(ruling.unit), board.piece(ruling.unit)
    check_set_up(is_over=board.turn > 0)
    if unit.place not in (*GONE, *board.map.hexes):
        way_out = "name a counter as the public report does"
        raise IllegalOrderError("", f"{unit.id} is not a counter in play", way_out)
    check_verb(ruling, "has left the map", "is on the map", is_gone=unit.place in GONE)
    if ruling.verb == "remove":
        board.eliminate([piece], "", "ruling")
    else:
        _check_place(board, piece, ruling.place)
        board.change(events.place(unit.id, ruling.place))
        board.unmark([piece], Mark.SPOTTED, Mark.OBSERVED, Mark.ENTRENCHED)
    spotting.look(board)


def _check_place(board: Board, piece: Piece, hex_: str) -> None:
    if not board.ground.is_in_bounds("", hex_):
        raise IllegalOrderError("Sectors", f"{hex_} is out of bounds", "name a hex in the area")
    if piece.counter.is_helicopter or hex_ == piece.place:
        return
    if hex_ in board.ground.lakes:
        raise IllegalOrderError("Terrain", f"{hex_} is a lake", "name another hex")
    if board.at(hex_, foe(piece.side)):
        raise IllegalOrderError("Movement G", f"the enemy is in {hex_}", "move that unit first")
    stacking.check_room(board, hex_, piece.side, piece.counter.points)
