"""Advance after Combat."""

from functools import partial

from pbm.engine.orders import of_type
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf import borders, control, doctrine, interdiction, naval_transport, stacking
from pbm.games.gulf.board import Board, Mark
from pbm.games.gulf.orders import Advance, Attack
from pbm.wargame.advance import open_part

RULE = "Advance after Combat"


def must_stop(board: Board, start: str, target: str) -> bool:
    kinds = (*board.terrain_of(target), board.ground.river(start, target))
    return any(kind and board.charts.terrain[kind].stops_advance for kind in kinds)


def is_passable(board: Board, unit: Unit, here: str, there: str) -> bool:
    """Whoever attacked across the Bosporus may follow across it."""
    is_strait = here == unit.place and "strait" in board.map.between(here, there)
    is_open = there in board.ground.land and there not in borders.closed_to(board, unit)
    return is_open and (is_strait or there in board.ground.steps(board.counter(unit).kind, here))


def _can_step(board: Board, unit: Unit, here: str, there: str) -> bool:
    return is_passable(board, unit, here, there) and not board.enemies_at(there, unit.side)


def path_for(board: Board, unit: Unit, target: str, goal: str) -> Path:
    """As much of an advance as is open. Zones of control do not matter."""
    if unit.place not in board.map.hexes:
        return ()
    goes_on = goal not in ("", target, unit.place) and not must_stop(board, unit.place, target)
    path = open_part(unit.place, (target, goal)[: 1 + goes_on], partial(_can_step, board, unit))
    while path and not stacking.has_room(board, path[-1], [unit]):
        path = path[:-1]
    return path


class Advancing(Action[Board]):
    """One unit must end in the hex: the first that is sent there, or else the strongest."""

    name = "advancing"

    side: str
    order: Attack
    units: tuple[str, ...]

    def _goals(self) -> dict[str, str]:
        goals: dict[str, str] = {}
        for clause in of_type(Advance, self.order.clauses):
            for name in clause.units:
                goals.setdefault(name, clause.hex or self.order.hex)
        return goals

    def run(self, board: Board) -> None:
        target, goals, attackers = self.order.hex, self._goals(), board.surviving(self.units)
        naval_transport.settle_landings(board, attackers)
        if board.enemies_at(target, self.side):
            return
        on_foot = (unit for unit in attackers if Mark.LANDING not in unit.marks)
        ranked = doctrine.by_worth(board, on_foot, strongest=True)
        # Those sent to the hex, then those without orders, and last those sent beyond it.
        for unit in sorted(ranked, key=lambda u: (goals.get(u.id) != target, u.id in goals)):
            if not board.stack(self.side, target):
                _go(board, unit, path_for(board, unit, target, target))
            elif unit.id in goals:
                _go(board, unit, path_for(board, unit, target, goals[unit.id]))


def _go(board: Board, unit: Unit, path: Path) -> None:
    if path:
        control.go(board, [unit], path, "advanced", RULE)
        board.then(*interdiction.gauntlet(board, [unit], path))
