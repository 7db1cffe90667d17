"""5.0 to 5.2 Land movement."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pbm.engine.deeds import Deed
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
from pbm.engine.position import Unit
from pbm.games.ww3 import control, forces, restrictions, weather, zones
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, SUPPLY, TROOPS
from pbm.games.ww3.orders import Move

Path = tuple[str, ...]

MOVED = "moved"
"""The mark of a unit that has moved in this phase. For a land unit it holds the points left."""


def cost(board: Board, here: str, there: str) -> int:
    """5.1.2, 5.2.1. Zones of control and canals add nothing (6.1.1, 21.6.3)."""
    chart, ground = board.charts.terrain, board.ground
    is_developed = there in ground.communications and not board.is_struck(there)
    points = chart[board.map.hexes[there].terrain].cost
    points += 0 if is_developed or there in ground.canals else chart["undeveloped"].cost
    return points + (chart["mountain"].cost if ground.is_mountain(here, there) else 0)


def check_is_fresh(unit: Unit) -> None:
    forces.only("5.1.1", "a land unit that can move", *TROOPS, SUPPLY)(unit)
    if MOVED in unit.marks:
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

    def _steps(self, here: str, avoid: Collection[str]) -> list[tuple[str, int]]:
        ways = [t for t in self._board.ground.exits[here] if t not in self._closed]
        if here in self._zones:
            is_start = here == self._unit.place  # 5.2.4
            ways = [there for there in ways if is_start and there not in self._zones]  # 5.2.2
        return [(there, cost(self._board, here, there)) for there in ways if there not in avoid]

    def destinations(self, avoid: Collection[str] = ()) -> dict[str, Path]:
        start = self._unit.place
        reach = Reach(start, lambda here: self._steps(here, avoid), self.allowance)
        found = {there: (there,) for there, _ in self._steps(start, avoid)}  # 5.2.5
        return found | {goal: reach.path(goal) for goal in reach.cost if goal != start}

    def spent(self, path: Path) -> int:
        return sum(cost(self._board, *step) for step in pairwise((self._unit.place, *path)))

    def left_after(self, path: Path) -> int:
        return max(self.allowance - self.spent(path), 0)

    def path_for(self, listed: Path, goal: str = "") -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        start = self._unit.place
        path = listed[1:] if listed[:1] == (start,) else listed
        self._check_steps(path)
        if goal and goal != (start, *path)[-1]:
            path += self._way_on(path, goal)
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
        while not self._can_afford(path):
            path = path[:-1]
        raise IllegalOrderError("5.1.2", message, f"it can get as far as {path[-1]}")

    def _check_steps(self, path: Path) -> None:
        for number, (here, there) in enumerate(pairwise((self._unit.place, *path))):
            self._check_entry(there)
            self._board.ground.check_step(here, there, "5.0")
            if number and here in self._zones:
                message = f"{self._name} enters an enemy zone of control at {here}"
                raise IllegalOrderError("5.2.4", message, "it must stop there")
            if here in self._zones and there in self._zones:
                message = f"{here} and {there} are both in enemy zones of control"
                raise IllegalOrderError("5.2.2", message, "leave all such zones first")

    def _check_entry(self, hex_: str) -> None:
        restrictions.check_may_enter(self._board, self._unit, hex_)
        if hex_ in self._occupied:
            has_troops = self._board.others_at(hex_, self._unit.side, *TROOPS)
            message = f"{hex_} holds {'land units' if has_troops else 'units'} that are not yours"
            way_in = "; or `overrun` it" if has_troops else " with an `advance`"
            raise IllegalOrderError("5.2", message, f"stop next to it, and attack{way_in}")

    def _way_on(self, path: Path, goal: str) -> Path:
        """A short cut invades no neutral: only a goal or a listed hex does."""
        self._check_entry(goal)
        ground, here = self._board.ground, (self._unit.place, *path)[-1]
        avoid = self._board.neutral_land() - ground.within(ground.country[goal])
        if not path and (whole := self.destinations(avoid).get(goal)):
            return whole
        reach = Reach(here, lambda hex_: self._steps(hex_, avoid), goal=goal)
        if goal in reach.cost:
            return reach.path(goal)
        if goal in ground.exits[here]:
            self._check_steps((*path, goal))
        message = f"the enemy, his zones, borders or the sea bar every way from {here} to {goal}"
        raise IllegalOrderError("5.2", message, "choose another hex")


def parties(units: Sequence[Unit]) -> list[list[Unit]]:
    """Units of one name go the same way."""
    return list(forces.grouped(units).values())


class Marching(Deed[Board]):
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
            board.mark(party, MOVED, left)
            control.go(board, party, path, "march", "5.0", order)
