"""Unit Breakdown and Stacking."""

from collections.abc import Iterator, Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star.model.board import SPARE, Board, Mark, Piece, foe, ids, points
from pbm.games.red_star.model.counters import PARTS
from pbm.games.red_star.model.events import BrokenDown, Combined
from pbm.games.red_star.rules import spotting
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
    return sorted(hexes - {p.place for p in board.troops(side) if Mark.BURST in p.marks})


def excess(board: Board, side: str, first_lost: Sequence[str]) -> Iterator[Piece]:
    """The units that must go to bring each overstacked hex within the limit."""

    def order_of_loss(piece: Piece) -> tuple[int, bool, bool, bool]:
        rank = first_lost.index(piece.code) if piece.code in first_lost else len(first_lost)
        return rank, not piece.is_dummy, not piece.is_crippled, piece.is_fit

    for hex_ in overstacked(board, side):
        stack = sorted(board.at(hex_, side), key=lambda piece: piece.code, reverse=True)
        stack.sort(key=order_of_loss)
        while points(stack) > LIMIT:
            yield stack.pop(0)


def eliminate_excess(board: Board, side: str, first_lost: Sequence[str]) -> None:
    """Combat R2: what HE fire has overstacked is eliminated, if its owner's move leaves it so."""
    for loss in list(excess(board, side, first_lost)):
        how = "overstack-chosen" if loss.code in first_lost else "overstack"
        if board.is_hidden:  # either reason would tell the enemy something of the counters
            how = "overstack-untold"
        board.eliminate([loss], "Combat R", how)


_OWN_MARKS = (Mark.CODE, Mark.FACE)
"""A counter passes on all its marks but these."""


def split(board: Board, whole: Piece) -> list[Piece]:
    """A breakdown that the owner chooses."""
    if whole.counter.points == 1:
        raise IllegalOrderError("Stacking D", f"{whole.code} is a one-point unit", "leave it out")
    _check_is_free(board, whole)
    total = points(board.at(whole.place, whole.side)) - whole.counter.points + PARTS
    if total > LIMIT:
        message = f"breaking {whole.code} down would put {total} stacking points in {whole.place}"
        raise IllegalOrderError("Stacking C", message, "move another unit out first")
    return break_down(board, whole, "Stacking C")


def break_down(board: Board, whole: Piece, rule: str) -> list[Piece]:
    if not board.knows_codes(whole.side):
        return [whole]  # an enemy's, in a rehearsal
    codes = [part.code for part in board.parts(whole.code)]
    board.put_away(whole, SPARE)
    parts = [board.bring_on(code, whole.place) for code in codes]
    board.set_marks(parts, {name: v for name, v in whole.marks.items() if name not in _OWN_MARKS})
    board.emit(BrokenDown(unit=whole.id, parts=ids(parts), hex=whole.place), rule)
    _show_like(board, parts, [whole])
    return [board.piece(part.id) for part in parts]


def combine(board: Board, parts: Sequence[Piece]) -> Piece:
    code, first = _whole_for(board, parts), parts[0]
    _check_are_alike(board, parts)
    marks = {name: v for part in parts for name, v in part.marks.items() if name not in _OWN_MARKS}
    for part in parts:
        board.put_away(part, code)
    whole = board.bring_on(code, first.place)
    if Mark.SPENT in marks:
        spent = max(part.marks.get(Mark.SPENT, 0) for part in parts)
        marks |= {Mark.HALTED: True, Mark.SPENT: spent}
    board.set_marks([whole], marks)
    board.emit(Combined(unit=whole.id, parts=ids(parts), hex=first.place), "Stacking D")
    _show_like(board, [whole], parts)
    return board.piece(whole.id)


def _show_like(board: Board, new: Sequence[Piece], old: Sequence[Piece]) -> None:
    if any(Mark.FACE in piece.marks for piece in old):
        spotting.turn_up(board, new)


def _whole_for(board: Board, parts: Sequence[Piece]) -> str:
    """The first part's own two-point counter if that is spare, or else the lowest that is."""
    if len(set(ids(parts))) != PARTS or len(parts) != PARTS:
        raise IllegalOrderError("Stacking D", "it takes three units to combine", "name three")
    if len({part.counter.name for part in parts}) > 1:
        message = f"{listing(part.code for part in parts)} are not all of one type"
        raise IllegalOrderError("Stacking D", message, "name three of one type")
    if not (family := board.recruits[parts[0].code].family):
        message = f"no two-point unit is made of {parts[0].counter.model} units"
        raise IllegalOrderError("Stacking D", message, "only tanks and infantry combine")
    counter = board.recruits[family].counter
    alike = (code for code, recruit in board.recruits.items() if recruit.counter is counter)
    return next(code for code in (family, *alike) if board.piece(code).place == SPARE)


def _check_are_alike(board: Board, parts: Sequence[Piece]) -> None:
    names = listing(part.code for part in parts)
    if len({part.place for part in parts}) > 1:
        raise IllegalOrderError("Stacking C", f"{names} are not in one hex", "move them first")
    if len({(p.disrupted, p.is_crippled, Mark.ENTRENCHED in p.marks) for p in parts}) > 1:
        message = f"{names} do not all bear the same markers"
        way_out = "they must be equally disrupted, crippled and entrenched"
        raise IllegalOrderError("Stacking D", message, way_out)
    _check_is_free(board, parts[0])


def _check_is_free(board: Board, piece: Piece) -> None:
    if board.at(piece.place, foe(piece.side)):
        message = f"{piece.code} is in a close assault"
        raise IllegalOrderError("Combat T", message, "split or combine before it goes in")
