"""Entrenchment."""

from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import DiceStep, Roll
from pbm.games.red_star.model.board import Board, Mark, Piece
from pbm.games.red_star.model.events import Digging, Unentrenched

DIGS_IN_ON = 1


def _objection(board: Board, piece: Piece) -> tuple[str, str] | None:
    """Why a unit cannot try in this Movement Phase. A dummy may pretend."""
    if not (piece.counter.is_infantry or piece.is_dummy):
        return "C", "is not infantry"
    if Mark.ENTRENCHED in piece.marks:
        return "C", "is already entrenched"
    if Mark.SPENT in piece.marks:
        return "C", "moves in this phase"
    if not piece.is_fit:
        return "G", "is crippled" if piece.is_crippled else "is disrupted"
    return ("A", "is in a town") if piece.place in board.ground.towns else None


def diggers(board: Board, side: str) -> tuple[str, ...]:
    return tuple(p.code for p in board.troops(side) if not p.is_dummy and not _objection(board, p))


def check_can_dig(board: Board, piece: Piece) -> None:
    if objection := _objection(board, piece):
        case, reason = objection
        raise IllegalOrderError(f"Entrenchment {case}", f"{piece.code} {reason}", "leave it out")


class DigIn(DiceStep[Board]):
    """C"""

    name = "dig-in"
    unit: str

    def purpose(self) -> str:
        return f"entrenchment of {self.unit}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        result = "entrenched" if roll.die == DIGS_IN_ON else "failed"
        board.emit(Digging(unit=self.unit, roll=roll.number, result=result), "Entrenchment C")
        board.mark([board.piece(self.unit)], Mark.ENTRENCHED, roll.die == DIGS_IN_ON or None)
        return True


def check_can_leave(piece: Piece) -> None:
    if Mark.ENTRENCHED not in piece.marks:
        raise IllegalOrderError("Entrenchment E", f"{piece.code} is not entrenched", "leave it out")


def leave(board: Board, piece: Piece) -> None:
    """E"""
    check_can_leave(piece)
    board.emit(Unentrenched(unit=piece.id), "Entrenchment E")
    board.mark([piece], Mark.ENTRENCHED, None)
