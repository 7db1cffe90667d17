"""A `move` order, carried out from one strike marker to the next."""

from pbm.engine.order_steps import OrderStep
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf import control, homeward, interdiction
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board, Mark
from pbm.games.gulf.movement import March, moved_already, on_the_map
from pbm.games.gulf.orders import Move


class Marching(OrderStep[Board]):
    name = "marching"

    unit: str
    order: Move

    def _plan(self, board: Board) -> Path:
        unit = on_the_map(board, self.side, self.unit)
        if Mark.MOVED in unit.marks:
            raise moved_already(unit)
        march = March(board, unit)
        path = march.path_for(self.order.path, self.order.goal)
        homeward.check_heads_home(board, unit, path[-1])
        if board.strict:
            march.check_can_afford(path)
        if struck := sorted(interdiction.marked_hexes(board).intersection(path)):
            message = f"{unit.id} will be struck in {' and '.join(struck)}, and may stop short"
            board.warn(self.order, "Missions", message)
        board.mark([unit], Mark.MOVED)
        board.mark([unit], Mark.BUSY)
        board.mark([unit], Mark.REARGUARD, None)
        return path

    def do(self, board: Board) -> None:
        Leg(unit=self.unit, path=self._plan(board)).run(board)

    def foresee(self, board: Board) -> None:
        _walk(board, board.unit(self.unit), self._plan(board))


def _walk(board: Board, unit: Unit, path: Path) -> None:
    march = March(board, unit)
    board.mark([unit], Mark.LEFT, max(march.most(path) - march.cost(path), 0))
    control.go(board, [unit], path, "march", "Movement")


def _to_the_first_strike(board: Board, path: Path) -> Path:
    """A unit cannot pause at sea, and so takes a strike there when it is next over land."""
    struck = interdiction.marked_hexes(board)
    for length, hex_ in enumerate(path, start=1):
        if hex_ in board.ground.land and not struck.isdisjoint(path[:length]):
            return path[:length]
    return path


class Leg(Action[Board]):
    """A move as far as the next strike marker, where each hit costs a movement point."""

    name = "leg"

    unit: str
    path: Path

    def run(self, board: Board) -> None:
        for unit in board.surviving([self.unit]):
            path = March(board, unit).as_far_as_it_can(self.path)
            if path != self.path:
                board.tell(told.StoppedShort(unit=unit.id, hex=(unit.place, *path)[-1]), "Missions")
            if leg := _to_the_first_strike(board, path):
                _walk(board, unit, leg)
                board.then(*interdiction.gauntlet(board, [unit], leg))
            if rest := path[len(leg) :]:
                board.then(Leg(unit=self.unit, path=rest))
