"""Advance after Combat."""

from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf import borders, control, doctrine, interdiction, naval_transport, stacking
from pbm.games.gulf.board import Board
from pbm.games.gulf.ground import CITIES
from pbm.games.gulf.movement import Path
from pbm.games.gulf.orders import Advance, Attack

RULE = "Advance after Combat"


def _must_stop(board: Board, start: str, target: str) -> bool:
    features = board.map.hexes[target].features if target in board.cities() else ()
    kinds = (
        board.ground.terrain_name(target),
        *(city for city in CITIES if city in features),
        board.ground.river(start, target),
    )
    return any(kind and board.charts.terrain[kind].stops_advance for kind in kinds)


def _can_step(board: Board, unit: Unit, here: str, there: str) -> bool:
    is_passable = there in board.ground.steps(
        board.counter(unit).kind, here
    ) or "strait" in board.map.between(here, there)
    is_open = there in board.ground.land and there not in borders.closed_to(board, unit)
    return is_passable and is_open and not board.enemies_at(there, unit.side)


def path_for(board: Board, unit: Unit, target: str, goal: str) -> Path:
    """As much of an advance as is open. Zones of control do not matter."""
    if unit.place not in board.map.hexes or not _can_step(board, unit, unit.place, target):
        return ()
    goes_on = goal not in ("", target, unit.place) and not _must_stop(board, unit.place, target)
    if goes_on and _can_step(board, unit, target, goal) and stacking.has_room(board, goal, [unit]):
        return target, goal
    return (target,) if stacking.has_room(board, target, [unit]) else ()


class Advancing(Action[Board]):
    """One unit must end in the hex: the first that is sent there, or else the strongest."""

    name = "advancing"

    side: str
    order: Attack
    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        target, on_foot = (
            self.order.hex,
            [u.id for u in board.surviving(self.units) if "landing" not in u.marks],
        )
        naval_transport.settle_landings(board, board.surviving(self.units))
        if board.enemies_at(target, self.side):
            return
        clauses = of_type(Advance, self.order.clauses)
        goals = {
            name: clause.hex or target
            for clause in reversed(clauses)
            for name in reversed(clause.units)
            if name in on_foot
        }
        ranked = doctrine.by_worth(board, board.surviving(on_foot), strongest=True)
        for unit in sorted(
            ranked, key=lambda unit: (goals.get(unit.id) != target, unit.id in goals)
        ):
            if not board.stack(self.side, target):
                self._go(board, unit, path_for(board, unit, target, target))
            elif unit.id in goals:
                self._go(board, unit, path_for(board, unit, target, goals[unit.id]))

    def _go(self, board: Board, unit: Unit, path: Path) -> None:
        if path:
            control.go(board, [unit], path, "advanced", RULE)
            board.then(*interdiction.gauntlet(board, [unit], path))
