"""5.4 Strategic movement, by land and by sea."""

from collections import Counter

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.ww3 import control, forces, pipelines, restrictions, stacking, zones
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, SUPPLY, TROOPS, Mark
from pbm.games.ww3.movement import parties
from pbm.games.ww3.orders import Rail, Ship

POINTS_BY_LAND, HEXES_BY_LAND, HEXES_TO_A_PORT, HEXES_BY_SEA = 2, 16, 12, 25  # 5.4, 5.4.3
TRAFFIC = "traffic"
"""The track that counts this phase's points by land, and through each Holding Area."""
_BY_LAND = "land"


def stations(board: Board, unit: Unit, most: int) -> dict[str, int]:
    """5.4, 5.4.1, 5.4.2: where a point can go by land."""
    ground, side = board.ground, unit.side
    countries = (c for c in ground.countries if control.master(board, c) == side)
    closed = restrictions.closed_to(board, unit) | restrictions.occupied(board, unit)
    closed |= zones.enemy_zones(board, side)
    friendly = ground.communications & ground.within(*countries)
    lines = frozenset(hex_ for hex_ in friendly - closed if not board.is_struck(hex_))
    return spread(lines & {unit.place}, lambda here: lines & set(ground.exits[here]), most)


def _traffic(board: Board) -> Counter[str]:
    return Counter(board.track(TRAFFIC, {}))


def _book(board: Board, *ways: str) -> None:
    board.change(events.track(TRAFFIC, dict(_traffic(board) + Counter(ways))), rule="5.4")


def _go_by_land(board: Board, unit: Unit, goal: str, most: int) -> None:
    name = forces.name_of(unit)
    restrictions.check_may_enter(board, unit, goal)
    if not {unit.place, goal}.isdisjoint(zones.enemy_zones(board, unit.side)):
        message = f"{name} would start or end in an enemy zone of control"
        raise IllegalOrderError("5.4.2", message, "keep clear of the enemy")
    if goal not in stations(board, unit, most):
        message = f"no line of {most} hexes through friendly communications takes {name} to {goal}"
        way_out = "a country must have been wholly yours since the last turn (5.4.1)"
        raise IllegalOrderError("5.4", message, way_out)
    if _traffic(board)[_BY_LAND] == POINTS_BY_LAND:
        message = f"only {POINTS_BY_LAND} points make a strategic move by land in a turn"
        raise IllegalOrderError("5.4", message, "send fewer: `2x` names two")
    _book(board, _BY_LAND)


def beachheads(board: Board, side: str) -> set[str]:
    """5.5.6"""
    return {u.place for u in board.on_map(side, LAND) if u.marks.get(Mark.LANDED) == board.turn}


def _check_port(board: Board, side: str, hex_: str) -> None:
    if hex_ not in board.ports(side):  # 5.4.5
        raise IllegalOrderError("5.4.3", f"{hex_} is not a friendly port", "go from port to port")
    if hex_ in zones.enemy_zones(board, side):  # naval zones do not matter (5.4.6)
        message = f"{hex_} is in an enemy zone of control"
        raise IllegalOrderError("5.4.2", message, "use another port")


def _go_by_sea(board: Board, unit: Unit, port: str, goal: str) -> None:
    side, areas = unit.side, pipelines.areas(board, unit.side)
    _check_port(board, side, port)
    if goal not in beachheads(board, side):
        _check_port(board, side, goal)
    restrictions.check_may_enter(board, unit, goal)
    if way := pipelines.voyage(board, side, (port, goal), areas - _traffic(board), HEXES_BY_SEA):
        _book(board, *way)
    elif pipelines.voyage(board, side, (port, goal), areas, HEXES_BY_SEA):
        message = f"the pipeline from {port} to {goal} can carry no more points this turn"
        way_out = "each needs one merchant ship in every Holding Area"
        raise IllegalOrderError("5.4.4", message, way_out)
    else:
        message = f"no pipeline of {HEXES_BY_SEA} hexes or fewer joins {port} and {goal}"
        raise IllegalOrderError("5.4.3", message, "sail merchant ships to fill the gaps")


def check_can_turn_down(unit: Unit, *, by_land: bool) -> None:
    forces.only("5.4", "a land unit", *TROOPS, SUPPLY)(unit)
    name, left = forces.name_of(unit), unit.marks.get(Mark.MOVED)
    if Mark.FACE_DOWN in unit.marks:
        raise IllegalOrderError("5.4.7", f"{name} has a strategic move already", "give it one")
    if by_land and left is not None:
        message = f"{name} has moved in this turn"
        raise IllegalOrderError("5.4", message, "it can march or go by rail")
    if left == 0:
        message = f"{name} has no movement point left"
        raise IllegalOrderError("5.4.3", message, "it must reach the port with one to spare")


class TurningDown(OrderStep[Board]):
    """5.4: as the Land Movement Phase ends."""

    name = "turning-down"

    number: int
    order: Rail | Ship

    def do(self, board: Board) -> None:
        order = self.order

        def check(unit: Unit) -> None:
            by_land = isinstance(order, Rail) or order.port not in ("", unit.place)
            check_can_turn_down(unit, by_land=by_land)

        units = forces.pick(board, self.side, order.units, check, (LAND, SUPPLY))
        board.mark(units, Mark.FACE_DOWN, self.number)


class Redeploying(OrderStep[Board]):
    name = "redeploying"

    number: int
    order: Rail | Ship

    def do(self, board: Board) -> None:
        order, units = self.order, board.on_map(self.side, *TROOPS, SUPPLY)
        if not (units := [unit for unit in units if unit.marks.get(Mark.FACE_DOWN) == self.number]):
            return
        if any(unit.place == order.hex for unit in units):
            message = f"these units are in {order.hex} already"
            raise IllegalOrderError("5.4", message, "drop this line")
        for party in parties(stacking.fitting(board, units, order.hex)):
            if going := self._booked(board, party):
                control.go(board, going, (order.hex,), order.order, order.rule, order)

    def _booked(self, board: Board, party: list[Unit]) -> list[Unit]:
        """If the way has narrowed since the letter was written, as many go as can."""
        for count, unit in enumerate(party):
            try:
                self._book(board, unit)
            except IllegalOrderError:
                if board.strict or not count:
                    raise
                return party[:count]
        return party

    def _book(self, board: Board, unit: Unit) -> None:
        if isinstance(order := self.order, Rail):
            _go_by_land(board, unit, order.hex, HEXES_BY_LAND)
            return
        if (port := order.port or unit.place) != unit.place:
            _go_by_land(board, unit, port, HEXES_TO_A_PORT)
        _go_by_sea(board, unit, port, order.hex)
