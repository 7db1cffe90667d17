"""What must be true of any position. Simulations and rule cases ask after every step."""

from collections.abc import Iterator

from pbm.engine.steps import Step
from pbm.games.red_star.model.board import GONE, SPARE, WAITING, Board, Mark, foe
from pbm.games.red_star.model.counters import PARTS
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import stacking
from pbm.games.red_star.rules.combat.results import DisruptionRecord
from pbm.games.red_star.rules.sequence import EndOfTurn


def broken(board: Board, done: Step[Board]) -> Iterator[str]:
    if isinstance(done, DisruptionRecord):
        yield from _after_moving(board, done.side)
    if isinstance(done, EndOfTurn):
        for side in (US, USSR):
            yield from _misplaced(board, side)


def _after_moving(board: Board, side: str) -> Iterator[str]:
    for piece in board.troops(side):
        if board.at(piece.place, foe(side)):
            yield f"{piece.id} shares {piece.place} with the enemy"
        if piece.place in board.ground.lakes or not board.ground.is_in_bounds("", piece.place):
            yield f"{piece.id} is in {piece.place}, where no unit can be"
        if stale := sorted(piece.marks.keys() & {Mark.LEAVING, Mark.GATE}):
            yield f"{piece.id} is still marked {stale[0]}"
    yield from (f"{hex_} is overstacked" for hex_ in stacking.overstacked(board, side))


def _misplaced(board: Board, side: str) -> Iterator[str]:
    """Each code is in exactly one place, and each two-point unit in play has its three parts."""
    pieces = board.pieces(side)
    for piece in (piece for piece in pieces if piece.id in board.recruits):
        counter = board.standing_for(piece.id)
        if counter.code != piece.code:
            yield f"{counter.id} does not stand for {piece.code}"
        if counter.place not in (*GONE, WAITING, SPARE, *board.recruits, *board.map.hexes):
            yield f"{piece.code} is nowhere"
        wanted = PARTS if piece.counter.points > 1 and piece.place != SPARE else 0
        if (parts := sum(other.place == piece.code for other in pieces)) != wanted:
            yield f"{piece.code} holds {parts} units"
