"""5.0 to 5.2 Land movement."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.games.ww3 import control, forces, restrictions, weather, zones
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, SUPPLY, TROOPS, Mark
from pbm.games.ww3.orders import Move
from pbm.wargame.movement import cheapest_path, destinations, how_far, longest_part, path_meant


def cost(board: Board, here: str, there: str) -> int:
    """5.1.2, 5.2.1. Zones of control and canals add nothing (6.1.1, 21.6.3)."""
    costs, ground = board.charts.terrain_costs, board.ground
    is_developed = there in ground.communications and not board.is_struck(there)
    points = costs.of(board.map.hexes[there].terrain, board.map.between(here, there))
    return points + (0 if is_developed or there in ground.canals else costs.enter["undeveloped"])


def check_is_fresh(unit: Unit) -> None:
    forces.only("5.1.1", "a land unit that can move", *TROOPS, SUPPLY)(unit)
    if Mark.MOVED in unit.marks:
        message = f"{forces.name_of(unit)} has moved already"
        raise IllegalOrderError("5.0", message, "give its whole path in one order")


class March:
    """The ways open to one unit. `victims` are the hexes that it may overrun (5.6.3)."""

    def __init__(self, board: Board, unit: Unit, victims: Collection[str] = ()) -> None:
        self._board, self._unit, self._name = board, unit, forces.name_of(unit)
        self.allowance = weather.allowance(board, unit.place)
        self._zones = zones.enemy_zones(board, unit.side, tuple(victims))
        self._occupied = restrictions.occupied(board, unit).difference(victims)
        self._closed = restrictions.closed_to(board, unit) | self._occupied
        self._ways = zones.STOPPING.limit(self._steps, unit.place, self._zones)

    def _steps(self, here: str) -> dict[str, int]:
        board = self._board
        return {t: cost(board, here, t) for t in board.ground.exits[here] if t not in self._closed}

    def destinations(self, avoid: Collection[str] = ()) -> dict[str, Path]:
        return destinations(self._ways, self._unit.place, self.allowance, avoid)  # 5.2.5

    def spent(self, path: Path) -> int:
        return sum(cost(self._board, *step) for step in pairwise((self._unit.place, *path)))

    def left_after(self, path: Path) -> int:
        return max(self.allowance - self.spent(path), 0)

    def path_for(self, listed: Path, goal: str = "") -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        path = path_meant(self._unit.place, listed, goal, self._check_steps, self._extend)
        if not path:
            way_out = "list the hexes that it enters, or write `to` and the last one"
            raise IllegalOrderError("5.0", f"{self._name} would stay where it is", way_out)
        self._check_cost(path)
        return path

    def _can_afford(self, path: Path) -> bool:
        return len(path) == 1 or self.spent(path) <= self.allowance  # 5.2.5

    def _check_cost(self, path: Path) -> None:
        if self._can_afford(path):
            return
        message = f"{self._name} needs {self.spent(path)} movement points, and has {self.allowance}"
        raise IllegalOrderError("5.1.2", message, how_far(longest_part(path, self._can_afford)))

    def _check_steps(self, path: Path) -> None:
        breach, name = zones.STOPPING.breach, self._name
        for number, (here, there) in enumerate(pairwise((self._unit.place, *path))):
            self._check_entry(there)
            self._board.ground.check_step(here, there, "5.0")
            if error := breach(name, self._zones, here, there, is_first=not number):
                raise error

    def _check_entry(self, hex_: str) -> None:
        restrictions.check_may_enter(self._board, self._unit, hex_)
        if hex_ in self._occupied:
            has_troops = self._board.others_at(hex_, self._unit.side, *TROOPS)
            message = f"{hex_} holds {'land units' if has_troops else 'units'} that are not yours"
            way_in = "; or `overrun` it" if has_troops else " with an `advance`"
            raise IllegalOrderError("5.2", message, f"stop next to it, and attack{way_in}")

    def _extend(self, path: Path, goal: str) -> Path:
        """A short cut invades no neutral: only a goal or a listed hex does."""
        self._check_entry(goal)
        ground, here = self._board.ground, (self._unit.place, *path)[-1]
        avoid = self._board.neutral_land() - ground.within(ground.country[goal])
        if not path and (whole := self.destinations(avoid).get(goal)):
            return whole
        if rest := cheapest_path(self._ways, here, goal, avoid=avoid):
            return path + rest
        if goal in ground.exits[here]:
            self._check_steps((*path, goal))
        message = f"the enemy, his zones, borders or the sea bar every way from {here} to {goal}"
        raise IllegalOrderError("5.2", message, "choose another hex")


def parties(units: Sequence[Unit]) -> list[list[Unit]]:
    """Units of one name go the same way."""
    return list(forces.grouped(units).values())


class Marching(OrderStep[Board]):
    name = "marching"

    order: Move

    def do(self, board: Board) -> None:
        order, plans = self.order, []
        units = forces.pick(board, self.side, order.units, check_is_fresh, (LAND, SUPPLY))
        for party in parties(units):
            march = March(board, party[0])
            path = march.path_for(order.path, order.goal)
            plans.append((party, path, march.left_after(path)))
        for party, path, left in plans:
            if order.goal and path[1:]:
                board.note(order, f"{forces.name_of(party[0])} goes by {' '.join(path)}")
            board.mark(party, Mark.MOVED, left)
            control.go(board, party, path, "march", "5.0", order)
