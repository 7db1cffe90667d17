"""Which units of a hex an order means when it names their stack."""

from pbm.engine.orders import Order
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.moscow.model import orders
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.rules import camouflage, restrictions, special_units
from pbm.games.moscow.rules.combat import advance, nuclear
from pbm.games.moscow.rules.movement import land_movement


def members(board: Board, side: str, order: Order, hex_: str, *, full: bool) -> list[str]:
    """Those that suit the order, or its one clause. `full` is the Land Movement Phase."""
    here = [unit for unit in board.position.at(hex_) if _hex_of(board, unit) == hex_]
    seen = camouflage.seen(board, here + _in_the_air(board).get(hex_, []))
    return sorted(unit.id for unit in seen if _is_meant(board, side, unit, order, full=full))


@cached(reads="units")
def _in_the_air(board: Board) -> dict[str, list[Unit]]:
    above: dict[str, list[Unit]] = {}
    for unit in board.position.units.values():
        if unit.marks and (hex_ := _hex_of(board, unit)) != unit.place:
            above.setdefault(hex_, []).append(unit)
    return above


def _hex_of(board: Board, unit: Unit) -> str:
    """A unit in the air is in the hex beneath it, or at the base from which it was driven."""
    return board.mission(unit) or str(unit.marks.get(Mark.LEFT, unit.place))


def _is_meant(board: Board, side: str, unit: Unit, order: Order, *, full: bool) -> bool:
    match order:
        case (
            orders.Attack(clauses=[clause])
            | orders.Nuke(clauses=[clause])
            | orders.Intercept(clauses=[clause])
        ):
            return _suits_clause(board, side, unit, clause, is_fighting=unit.id in order.units)
        case orders.Strike(clauses=[_]):
            return unit.id in order.units
        case orders.Strike(units=[]):
            return unit.side != side and board.kind(unit) == "naval"
        case orders.Intercept(units=[]):  # its targets
            return unit.side != side and bool(board.mission(unit))
    return unit.side == side and _suits(board, unit, order, full=full)


def _suits_clause(board: Board, side: str, unit: Unit, clause: Order, *, is_fighting: bool) -> bool:
    is_on_land = not (board.is_air(unit) or board.mission(unit))
    match clause:
        case orders.Lose():
            return is_fighting
        case orders.Displace():
            return is_on_land
        case orders.Retreats(who="defender"):
            return is_on_land and unit.side != side
    return is_on_land and is_fighting


def _suits(board: Board, unit: Unit, order: Order, *, full: bool) -> bool:
    counter, is_flying = board.counter(unit), bool(board.mission(unit))
    match order:
        case orders.Favour():
            return True
        case orders.Mobilize():
            return bool(counter.wartime) if full else Mark.MOBILIZING in unit.marks
        case orders.Ferry() | orders.Fly():
            return counter.is_air
        case orders.Intercept():
            return counter.is_air and counter.kind != "bomber" and Mark.CHASED not in unit.marks
        case orders.Abort() | orders.Strike():
            return is_flying
        case orders.Attack() | orders.Nuke():
            is_nuclear = isinstance(order, orders.Nuke)
            armed = nuclear.is_armed(board, unit) if is_nuclear else counter.attack
            armed = armed or special_units.is_missile_brigade(board, unit)
            is_free = not restrictions.why_tied(unit) and Mark.DROPPED not in unit.marks
            return bool(armed) and is_free and (is_flying or not counter.is_air)
    can_march = not (counter.is_air or restrictions.why_tied(unit))
    return can_march and _suits_on_land(board, unit, order, full=full)


def _suits_on_land(board: Board, unit: Unit, order: Order, *, full: bool) -> bool:
    counter = board.counter(unit)
    match order:
        case orders.Move(clauses=[orders.Carry()]):
            return land_movement.is_foot(board, unit)
        case orders.Move():
            return full or counter.is_mechanized
        case orders.Airlift():
            return counter.kind != "armor"
        case orders.Drop():
            return counter.kind == "airborne"
        case orders.Sail():
            return counter.kind in ("marine", "naval")
        case orders.Convert():
            return special_units.can_convert(board, unit)
        case orders.Rebuild():
            return Mark.REDUCED in unit.marks
        case orders.Advance():
            return unit.id in advance.owed(board, unit.side)
    return isinstance(order, orders.Rail | orders.Ship)
