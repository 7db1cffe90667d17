"""Airmobile Units (errata), and the resupply of Scenario Six."""

from collections.abc import Collection, Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star import arrivals, stacking, tray
from pbm.games.red_star.board import Board, Mark, Piece, foe, ids
from pbm.games.red_star.events import Dropped, Resupplied
from pbm.games.red_star.orders import Resupply

RULE = "Airmobile"


def droppable(board: Board, side: str) -> list[Piece]:
    return arrivals.singly(board, arrivals.waiting(board, side, "drop"))


def check_drop(board: Board, piece: Piece, hex_: str, used: Collection[str] = ()) -> None:
    """`used` are the hexes of this turn's earlier drops."""
    force = board.recruits[piece.code].force
    if piece.counter.points > 1 and force.arrives == "drop" and board.is_waiting(piece):
        way_out = f"drop its parts ({' '.join(ids(board.parts(piece.code)))}), one to a hex"
        raise IllegalOrderError(RULE, f"{piece.code} is a two-point unit", way_out)
    if piece.code not in ids(droppable(board, piece.side)):
        is_early = force.arrives == "drop" and force.turn > board.turn
        reason = f"comes on turn {force.turn}" if is_early else "is not waiting to be dropped"
        raise IllegalOrderError(RULE, f"{piece.code} {reason}", "the form lists those that are")
    if hex_ in used:
        raise IllegalOrderError(RULE, f"{hex_} has had its drop", "drop one point in each hex")
    check_site(board, piece, hex_)


def check_site(board: Board, piece: Piece, hex_: str) -> None:
    ground = board.ground
    if hex_ in ground.covering or hex_ in ground.lakes or hex_ not in ground.area:
        raise IllegalOrderError(RULE, f"{hex_} is not open ground", "name a clear or hill hex")
    if any(board.at(near, foe(piece.side)) for near in ground.around([hex_], 1)):
        raise IllegalOrderError(RULE, f"the enemy is in or beside {hex_}", "drop farther off")
    stacking.check_room(board, hex_, piece.side, piece.counter.points)


def drop(board: Board, piece: Piece, hex_: str) -> Piece:
    piece = tray.bring_on(board, piece.code, hex_)
    board.tell(Dropped(unit=piece.id, hex=hex_), RULE)
    return piece


def _hindrance(piece: Piece) -> str:
    if Mark.EMPTY not in piece.marks:
        return "is not empty"
    return (
        "is disrupted"
        if piece.disrupted
        else "moved last turn"
        if Mark.SPENT in piece.marks
        else ""
    )


def empties(board: Board, side: str) -> list[Piece]:
    """Those that can be resupplied now, the crippled last."""
    able = (piece for piece in board.troops(side) if not _hindrance(piece))
    return sorted(able, key=lambda piece: (piece.is_crippled, piece.code))


def resupply(board: Board, side: str, orders: Sequence[Resupply]) -> None:
    chosen, most = list[Piece](), board.scenario.resupply
    for order in orders:
        with board.judging(order):
            pieces = [board.own(side, name) for name in order.units]
            for piece in pieces:
                if hindrance := _hindrance(piece):
                    raise IllegalOrderError(
                        "Scenario Six", f"{piece.code} {hindrance}", "leave it out"
                    )
            if len({*ids(chosen), *ids(pieces)}) > most:
                raise IllegalOrderError(
                    "Scenario Six", f"only {most} can be resupplied", "name fewer"
                )
            chosen += pieces
    if chosen := chosen or empties(board, side)[:most]:
        audience = side if board.is_hidden else None
        board.tell(Resupplied(audience=audience, units=sorted({*ids(chosen)})), "Scenario Six")
        board.mark({piece.id: piece for piece in chosen}.values(), Mark.EMPTY, None)
