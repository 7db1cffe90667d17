"""Hidden Movement: counters turn face up while they are spotted, and dummies are then exposed."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.steps import Action
from pbm.games.red_star import tray
from pbm.games.red_star.board import WITHDRAWN, Board, Mark, Piece, foe, ids, in_order
from pbm.games.red_star.events import Concealed, Revealed
from pbm.games.red_star.scenario import US, USSR
from pbm.games.red_star.spotting import Watch

RULE = "Hidden Movement"


class Look(Action[Board]):
    """Follows each letter or answer that puts a unit somewhere, so that no check shows a face."""

    name = "look"

    def run(self, board: Board) -> None:
        look(board)


def then_look(board: Board) -> None:
    if board.is_hidden:
        board.then(Look())


def look(board: Board, keeping: Sequence[str] = ()) -> None:
    """Dummies go first, so that none is a scout. `keeping` stay face up, being under attack."""
    if not board.is_hidden:
        return
    turn_up(board, [piece for piece in _spotted(board) if piece.is_dummy])
    spotted = _spotted(board)
    turn_up(board, spotted)
    seen = {*ids(spotted), *keeping}
    for side in (US, USSR):
        if lost := [p for p in board.troops(side) if Mark.FACE in p.marks and p.id not in seen]:
            changes = [events.mark(piece.id, Mark.FACE.value, None) for piece in lost]
            board.tell(Concealed(side=side, units=in_order(ids(lost))), RULE, changes)


def _spotted(board: Board) -> list[Piece]:
    watches = {side: Watch(board, foe(side)) for side in (US, USSR)}
    return [
        p for side, watch in watches.items() for p in board.troops(side) if watch.spots(p.place)
    ]


def turn_up(board: Board, pieces: Sequence[Piece]) -> None:
    """A side's own view lacks the enemy's faces, and there they stay down."""
    known = [piece for piece in pieces if piece.is_face_down and piece.code]
    for side in (US, USSR):
        if real := [piece for piece in known if piece.side == side and not piece.is_dummy]:
            changes = [events.mark(piece.id, Mark.FACE.value, piece.code) for piece in real]
            shown = map(board.piece, in_order(ids(real)))
            faces = [(piece.id, piece.counter.model, piece.place) for piece in shown]
            board.tell(Revealed(side=side, faces=faces), RULE, changes)
    dummies = [piece for piece in known if piece.is_dummy]
    for dummy in dummies:
        board.mark([dummy], Mark.FACE, dummy.code)
    tray.remove(board, dummies, WITHDRAWN, RULE, "dummy")


def show_the_fallen(board: Board) -> None:
    """At the end, the counters that have left the map face down."""
    for piece in (*board.pieces(US), *board.pieces(USSR)):
        if piece.is_face_down and piece.code:
            board.mark([piece], Mark.FACE, piece.code)


class Lookout:
    """Tells a moving unit where something would be turned face up."""

    def __init__(self, board: Board, mover: Piece) -> None:
        enemy = foe(mover.side)
        self._sight, self._watch = board.sight, Watch(board, enemy) if mover.is_face_down else None
        spots = not mover.is_crippled  # a dummy too, or its silence would betray it
        self._backs = {p.place for p in board.troops(enemy) if p.is_face_down and spots}

    def is_news(self, hex_: str) -> bool:
        if self._backs and not self._backs.isdisjoint(self._sight.view(hex_)):
            return True
        return self._watch is not None and self._watch.sees(hex_)
