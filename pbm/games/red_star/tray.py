"""Puts counters on the map, and takes them off.

Under hidden movement a ground unit is played by a face-down counter with a name of its own, such as
US-X7. Which code it stands for, and where the codes are, is the owner's secret.
"""

from collections.abc import Iterable, Sequence

from pbm.engine import events
from pbm.games.red_star.board import ELIMINATED, SPARE, WAITING, Board, Mark, Piece, ids
from pbm.games.red_star.counters import FACE_DOWN
from pbm.games.red_star.events import Moved, Removed
from pbm.games.red_star.forces import PREFIXES, Recruit


def first_place(recruit: Recruit) -> str:
    if recruit.counter.points > 1:
        return SPARE if recruit.is_loose else WAITING
    return recruit.family if recruit.family and not recruit.is_loose else WAITING


def bring_on(board: Board, code: str, hex_: str) -> Piece:
    """One part of a waiting two-point unit may come alone; the other two then wait singly."""
    piece = board.piece(code)
    if piece.place in board.recruits and board.is_waiting(piece):
        shelve(board, board.parts(piece.place), WAITING)
        shelve(board, [board.piece(piece.place)], SPARE)
    if not board.is_hidden or piece.counter.is_helicopter:
        board.change(events.place(code, hex_))
        return board.piece(code)
    # Names are issued in the order in which counters appear, which everyone sees.
    number = board.track(f"backs:{piece.side}", 0) + 1
    name = f"{PREFIXES[piece.side]}-X{number}"
    back = events.create(name, piece.side, FACE_DOWN.name, hex_)
    board.change(events.track(f"backs:{piece.side}", number), back)
    board.mark([board.piece(name)], Mark.CODE, code)
    board.mark([piece], Mark.SHELF, name)
    return board.piece(name)


def put_away(board: Board, piece: Piece, shelf: str) -> None:
    """Take a counter off the map, unmarked, to come back under its code."""
    board.unmark([piece], *piece.marks)
    if piece.id != piece.code:
        board.change(events.remove(piece.id))
    if piece.code:
        shelve(board, [board.piece(piece.code)], shelf)


def shelve(board: Board, pieces: Iterable[Piece], shelf: str) -> None:
    for piece in pieces:
        if board.is_hidden and not piece.counter.is_helicopter:
            board.mark([piece], Mark.SHELF, shelf)
        else:
            board.change(events.place(piece.id, shelf))


def remove(board: Board, pieces: Sequence[Piece], box: str, rule: str, how: str) -> None:
    """Out of the game. A face-down counter leaves face down."""
    if pieces:
        marks = {mark for piece in pieces for mark in board.piece(piece.id).marks}
        board.unmark(pieces, *sorted(marks - {Mark.CODE, Mark.FACE, Mark.CRIPPLED}))
        changes = [events.place(piece.id, box) for piece in pieces]
        board.tell(Removed(units=ids(pieces), box=box, how=how), rule, changes)


def eliminate(board: Board, pieces: Sequence[Piece], rule: str, how: str) -> None:
    remove(board, pieces, ELIMINATED, rule, how)


def shift(board: Board, piece: Piece, path: Sequence[str], rule: str, how: str) -> Piece:
    """Whatever a unit had by staying where it was, it loses (Combat P and Q, Entrenchment F)."""
    change = events.place(piece.id, path[-1])
    board.tell(Moved(unit=piece.id, start=piece.place, path=path, how=how), rule, [change])
    board.set_marks(
        [piece],
        {Mark.SHIFTED: True, Mark.SPOTTED: None, Mark.OBSERVED: None, Mark.ENTRENCHED: None},
    )
    return board.piece(piece.id)
