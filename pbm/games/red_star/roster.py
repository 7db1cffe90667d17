"""Each counter, with what a player needs to know of its state."""

from collections.abc import Iterator

from pbm.engine.view import Marker, Symbol, UnitView
from pbm.games.red_star.board import GONE, WAITING, Board, Mark, Piece, ids, in_order
from pbm.games.red_star.scenario import US, USSR
from pbm.wargame.views import SYMBOLS

_NOTED = (
    *(Mark.CRIPPLED, Mark.ENTRENCHED, Mark.SPOTTED, Mark.OBSERVED),
    *(Mark.OBSERVING, Mark.FIRED, Mark.EMPTY),
)
_SYMBOLS: dict[str, Symbol] = {
    **SYMBOLS,
    "tank": "armor",
    "cavalry": "armored-recon",
    "gunship": "attack-helicopter",
    "observer": "helicopter",
    "face-down": "back",
}


def views(board: Board) -> list[UnitView]:
    return [view(board, piece) for side in (US, USSR) for piece in _shown(board, side)]


def _shown(board: Board, side: str) -> Iterator[Piece]:
    knows_codes = board.knows_codes(side)
    for piece in map(board.piece, in_order(ids(board.pieces(side)))):
        is_waiting = piece.place == WAITING and (knows_codes or piece.counter.is_helicopter)
        if piece.place in board.map.hexes or piece.place in GONE or is_waiting:
            yield piece


def view(board: Board, piece: Piece) -> UnitView:
    counter, is_known = piece.counter, bool(piece.code)
    return UnitView(
        id=piece.id,
        side=piece.side,
        nation=(piece.code or piece.id).partition("-")[0],
        kind=counter.kind,
        hex=piece.place if piece.place in board.map.hexes else None,
        place=piece.place,
        attack=counter.attack if is_known else None,
        defense=counter.defense if is_known else None,
        strengths=counter.strengths if is_known else "",
        notes=tuple(_notes(board, piece)),
        model=counter.model if is_known else "?",
        markers=tuple(_markers(piece)),
        symbol=_SYMBOLS[counter.kind],
        force="blue" if piece.side == US else "red",
        is_aloft=counter.is_helicopter,
        is_concealed=is_known and piece.is_face_down,
    )


def _notes(board: Board, piece: Piece) -> Iterator[str]:
    if piece.code and piece.code != piece.id:
        yield piece.code
    if piece.place in GONE:
        return
    if piece.counter.points > 1 and board.knows_codes(piece.side):
        yield from _parts(board, piece)
    if piece.is_face_down:
        yield "face down"
    if piece.disrupted:
        yield f"disrupted {piece.disrupted}"
    yield from (mark.value for mark in _NOTED if mark in piece.marks)
    if piece.place == WAITING and (turn := board.recruits[piece.code].force.turn) > 1:
        yield f"turn {turn}"


def _parts(board: Board, piece: Piece) -> Iterator[str]:
    """A counter with two names has no room for its parts, unless they are not its own three."""
    codes = ids(board.parts(piece.code))
    if piece.id == piece.code:
        yield " ".join(codes)
    elif any(board.recruits[code].family != piece.code for code in codes):
        yield "parts " + " ".join(code.partition("-")[2] for code in codes)


def _markers(piece: Piece) -> Iterator[Marker]:
    if piece.is_crippled:
        yield Marker("X", "crippled")
    elif turns := piece.disrupted:
        yield Marker(f"D{turns}", f"disrupted for {turns} turn{'s' * (turns > 1)}")
    if Mark.ENTRENCHED in piece.marks:
        yield Marker("E", "entrenched")
