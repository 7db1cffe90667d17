"""Warnings of lines that are legal, and that no turn of events can bring into effect."""

from collections.abc import Sequence

from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.games.gulf import advance, theaters
from pbm.games.gulf.board import Board, Mark
from pbm.games.gulf.orders import (
    Advance,
    Attack,
    Lose,
    StandingDevastate,
    StandingIntercept,
    StandingNaps,
    StandingSupport,
    Transfer,
)

_MISSIONS = {StandingSupport: "ground attack", StandingIntercept: "superiority"}


def _hindrance(board: Board, unit: Unit, order: Attack, goal: str) -> str:
    """What keeps an attacker from the goal of its advance, whatever the dice."""
    target = order.hex
    if Mark.LANDING in unit.marks:
        return "a unit that lands stays on its beach" if goal != target else ""
    if not advance.is_passable(board, unit, unit.place, target):
        return f"it cannot enter {target}"
    if goal == target:
        return ""
    if advance.must_stop(board, unit.place, target):
        return f"the terrain stops it in {target}"
    if goal == unit.place or not advance.is_passable(board, unit, target, goal):
        return f"it cannot go on there from {target}"
    return f"one attacker must stay in {target}" if set(order.units) == {unit.id} else ""


def of_attack(board: Board, order: Attack, attackers: Sequence[Unit]) -> None:
    for clause in of_type(Advance, order.clauses):
        goal = clause.hex or order.hex
        for unit in (unit for unit in attackers if unit.id in clause.units):
            if why := _hindrance(board, unit, order, goal):
                board.warn(clause, clause.rule, f"{unit.id} can never reach {goal}: {why}")
    _of_losses(board, order, attackers)


def _of_losses(board: Board, order: Attack, attackers: Sequence[Unit]) -> None:
    clauses = of_type(Lose, order.clauses)
    spared = [unit for unit in attackers if all(unit.id not in c.units for c in clauses)]
    offered = sum(board.counter(unit).attack for unit in attackers if unit not in spared)
    owed = sum(board.counter(u).defense for u in board.enemies_at(order.hex, attackers[0].side))
    if clauses and spared and offered < owed:
        message = f"these units cannot cover an exchange with all the defenders, which costs {owed}"
        board.warn(clauses[0], Lose.rule, message, "list more")


def of_transfers(board: Board, orders: Sequence[Transfer]) -> None:
    """`board` is a dry run, on which the letter's missions have been given."""
    for order in orders:
        for unit in (u for u in map(board.unit, order.units) if Mark.BOUND in u.marks):
            is_busy = Mark.TASKED in unit.marks or theaters.box(unit) == theaters.SUPERIORITY
            if is_busy and not theaters.flies_on(board, unit):
                message = f"{unit.id} lacks the range to transfer after its mission, and will stay"
                board.warn(order, order.rule, message, "give it one or the other")


def of_standing(board: Board, order: Standing) -> None:
    if isinstance(order, StandingSupport | StandingIntercept):
        mission = _MISSIONS[type(order)]
        for name in order.units:
            if not board.aircraft(board.unit(name)).ratings[mission].value:
                board.warn(order, order.rule, f"{name} has no {mission} rating, and will never go")
    if isinstance(order, StandingDevastate):
        for hex_ in (hex_ for hex_ in order.hexes if hex_ not in board.cities()):
            board.warn(order, order.rule, f"{hex_} is not a city, and will never be hit")
    if isinstance(order, StandingSupport | StandingNaps):
        hexes = order.hexes if isinstance(order, StandingSupport) else filter(None, [order.hex])
        for hex_ in (hex_ for hex_ in hexes if hex_ not in board.ground.land):
            board.warn(order, order.rule, f"{hex_} is sea, and will never be defended")
