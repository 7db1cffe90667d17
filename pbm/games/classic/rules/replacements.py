"""Replacements: so many steps a turn, one to a unit."""

from collections.abc import Mapping

from pbm.engine import events
from pbm.engine.events import Public
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Orders
from pbm.games.classic.model.board import ELIMINATED, WAITING, Board, Mark, names
from pbm.games.classic.model.orders import PROPOSALS, Replace
from pbm.games.classic.rules.proposals import PhaseOfPlay
from pbm.games.classic.rules.victory import can_trace
from pbm.wargame import stacking


class Replaced(Public):
    unit: str
    hex: str
    returned: bool


def steps_for(board: Board, side: str) -> int:
    terms = board.rules.replacements[side]
    return terms.steps if board.turn >= terms.from_turn else 0


def depots(board: Board, side: str) -> list[str]:
    terms, hexes = board.rules.replacements[side], board.ground.hexes
    held = (hex_ for hex_ in hexes(terms.also_at) if board.holder(hex_) == side)
    linked = (hex_ for hex_ in held if can_trace(board, side, hex_, terms.trace_to))
    open_ = filter(board.ground.is_open, hexes(terms.at).union(linked) - board.enemy_hexes(side))
    return sorted(open_)


def lost(board: Board, side: str) -> list[Unit]:
    """With those that were held back until now."""
    pool = (u for u in board.at(WAITING, side) if not board.counter(u).places)
    return [*board.at(ELIMINATED, side), *(u for u in pool if board.counter(u).turn <= board.turn)]


def weakened(board: Board, side: str) -> list[Unit]:
    terms = board.rules.replacements[side]
    return [
        unit
        for unit in board.on_map(side)
        if Mark.REDUCED in unit.marks
        and (
            unit.place in board.ground.hexes(terms.at)
            or can_trace(board, side, unit.place, terms.trace_to)
        )
    ]


class Replacements(PhaseOfPlay):
    name = "replacements"
    accepts = (Replace, *PROPOSALS)

    def has_business(self, board: Board, side: str) -> bool:
        has_room = any(board.room(hex_) > 0 for hex_ in depots(board, side))
        return bool(
            steps_for(board, side) and (weakened(board, side) or (lost(board, side) and has_room))
        )

    def play(self, board: Board, side: str, orders: Orders) -> None:
        rule, left, open_ = (
            board.rules.replacements[side].rule,
            steps_for(board, side),
            depots(board, side),
        )
        waiting = {*names(lost(board, side)), *names(weakened(board, side))}
        arrivals: dict[str, Order] = {}
        for order, name in ((o, name) for o in of_type(Replace, orders) for name in o.units):
            with board.judging(order):
                unit = board.own(side, name)
                if name not in waiting:
                    message = f"{name} has had its step, needs none, or is cut off"
                    raise IllegalOrderError(rule, message, "leave it out")
                if not left:
                    message = f"you have only {steps_for(board, side)} steps in this turn"
                    raise IllegalOrderError(rule, message, f"leave {name} out")
                if not board.is_on_map(unit) and order.hex not in open_:
                    way_out = f"write `at` and {some_of(open_)}" if open_ else "it must wait"
                    raise IllegalOrderError(rule, f"{name} cannot come back there", way_out)
                arrivals |= {} if board.is_on_map(unit) else {order.hex: order}
                _give_step(board, unit, order.hex, rule)
                waiting.remove(name)
                left -= 1
        limit = stacking.at_most(board.rules.stacking.limit, board.rules.stacking.rule)
        stacking.check_arrivals(board, limit, side, arrivals)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {
            "steps": steps_for(board, side),
            "lost": names(lost(board, side)),
            "weakened": names(weakened(board, side)),
            "depots": depots(board, side),
        }


def _give_step(board: Board, unit: Unit, hex_: str, rule: str) -> None:
    if board.is_on_map(unit):
        full = events.mark(unit.id, Mark.REDUCED, None)
        board.emit(Replaced(unit=unit.id, hex=unit.place, returned=False), rule, [full])
        return
    weak = events.mark(unit.id, Mark.REDUCED, True if board.counter(unit).faces[1:] else None)
    board.emit(
        Replaced(unit=unit.id, hex=hex_, returned=True), rule, [events.place(unit.id, hex_), weak]
    )
    board.occupy(unit, [hex_])
