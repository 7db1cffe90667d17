"""Which units of a hex an order means when it names their stack."""

from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import advance, restrictions, warheads
from pbm.games.moscow.board import Board
from pbm.games.moscow.orders import (
    Abort,
    Advance,
    Airlift,
    Attack,
    Drop,
    Ferry,
    Fly,
    Intercept,
    Mobilize,
    Move,
    Nuke,
    Rebuild,
)


def members(board: Board, side: str, order: Order, hex_: str, *, full: bool) -> list[str]:
    """Those that could take the order. A unit on a mission is in the hex over which it flies."""
    here = (u for u in board.units_of(side) if (board.mission(u) or u.place) == hex_)
    return sorted(unit.id for unit in here if _suits(board, unit, order, full=full))


def _suits(board: Board, unit: Unit, order: Order, *, full: bool) -> bool:
    counter, is_flying = board.counter(unit), bool(board.mission(unit))
    match order:
        case Ferry() | Fly() | Intercept():
            is_barred = isinstance(order, Intercept) and counter.kind == "bomber"
            return counter.is_air and not is_barred
        case Abort():
            return is_flying
        case Attack() | Nuke():
            armed = warheads.is_armed(board, unit) if isinstance(order, Nuke) else counter.attack
            is_free = not restrictions.why_tied(unit) and "dropped" not in unit.marks
            return bool(armed) and is_free and (is_flying or not counter.is_air)
    return not counter.is_air and _suits_on_land(board, unit, order, full=full)


def _suits_on_land(board: Board, unit: Unit, order: Order, *, full: bool) -> bool:
    counter = board.counter(unit)
    match order:
        case Move():
            return (full or counter.is_mechanized) and not restrictions.why_tied(unit)
        case Airlift():
            return counter.kind != "armor"
        case Drop():
            return counter.kind == "airborne"
        case Mobilize():
            return bool(counter.wartime) if full else "mobilizing" in unit.marks
        case Rebuild():
            return "reduced" in unit.marks
        case Advance():
            return unit.id in advance.owed(board)
    return True
