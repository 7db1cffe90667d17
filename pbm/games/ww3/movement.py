"""5.0 to 5.2 Land movement."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
from pbm.engine.position import Unit
from pbm.games.ww3 import control, forces, kinds, restrictions, weather, zones
from pbm.games.ww3.board import Board
from pbm.games.ww3.deeds import Deed
from pbm.games.ww3.kinds import LAND, SUPPLY, TROOPS
from pbm.games.ww3.orders import Move
from pbm.games.ww3.scenario import NEUTRAL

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
        self._occupied = board.troop_hexes(*board.foes(unit.side), NEUTRAL).difference(victims)
        if kinds.kind(unit) == SUPPLY:  # it drives nobody out
            self._occupied |= board.enemy_ship_hexes(unit.side)
        self._closed = restrictions.closed_to(board, unit) | self._occupied

    def _steps(self, here: str, avoid: Collection[str]) -> list[tuple[str, int]]:
        if here in self._zones and here != self._unit.place:  # 5.2.4
            return []
        ways = (
            t for t in self._board.ground.exits[here] if t not in self._closed and t not in avoid
        )
        ways = (t for t in ways if not (here in self._zones and t in self._zones))  # 5.2.2
        return [(there, cost(self._board, here, there)) for there in ways]

    def destinations(self, avoid: Collection[str] = ()) -> dict[str, Path]:
        start = self._unit.place
        reach = Reach(start, lambda here: self._steps(here, avoid), self.allowance)
        found = {there: (there,) for there, _ in self._steps(start, avoid)}  # 5.2.5
        return found | {goal: reach.path(goal) for goal in reach.cost if goal != start}

    def spent(self, path: Path) -> int:
        return sum(cost(self._board, *step) for step in pairwise((self._unit.place, *path)))

    def path_for(self, listed: Path, goal: str = "") -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        start = self._unit.place
        path = listed[1:] if listed[:1] == (start,) else listed
        self._check_steps(path)
        if goal and goal != (start, *path)[-1]:
            path += self._way_on((start, *path)[-1], goal, is_whole=not path)
        if not path:
            way_out = "list the hexes that it enters, or write `to` and the last one"
            raise IllegalOrderError("5.0", f"{self._name} would stay where it is", way_out)
        if path[1:] and (needed := self.spent(path)) > self.allowance:  # 5.2.5
            far = max(
                n for n in range(1, len(path)) if n == 1 or self.spent(path[:n]) <= self.allowance
            )
            message = f"{self._name} needs {needed} movement points, and has {self.allowance}"
            raise IllegalOrderError("5.1.2", message, f"it can get as far as {path[far - 1]}")
        return path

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
            what = (
                "land units" if self._board.others_at(hex_, self._unit.side, *TROOPS) else "ships"
            )
            message = f"{hex_} holds {what} that are not yours"
            raise IllegalOrderError("5.2", message, "stop next to it, and attack; or `overrun` it")

    def _way_on(self, start: str, goal: str, *, is_whole: bool) -> Path:
        """A short cut invades no neutral: only a goal or a listed hex does."""
        self._check_entry(goal)
        ground = self._board.ground
        avoid = self._board.neutral_land() - ground.within(ground.country[goal])
        if is_whole and (path := self.destinations(avoid).get(goal)):
            return path
        reach = Reach(start, lambda here: self._steps(here, avoid), goal=goal)
        if goal not in reach.cost:
            if goal in ground.exits[start]:
                self._check_steps((goal,) if is_whole else (start, goal))
            message = (
                f"the enemy, his zones, borders or the sea bar every way from {start} to {goal}"
            )
            raise IllegalOrderError("5.2", message, "choose another hex")
        return reach.path(goal)


def parties(units: Sequence[Unit]) -> list[list[Unit]]:
    """Units of one name go the same way."""
    return list(forces.grouped(units).values())


class Marching(Deed):
    name = "marching"

    order: Move

    def do(self, board: Board) -> None:
        order, plans = self.order, []
        for party in parties(
            forces.pick(board, self.side, order.units, check_is_fresh, (LAND, SUPPLY))
        ):
            march = March(board, party[0])
            path = march.path_for(order.path, order.goal)
            plans.append((party, path, max(march.allowance - march.spent(path), 0)))
        for party, path, left in plans:
            if order.goal and path[1:]:
                board.note(order, f"{forces.name_of(party[0])} goes by {' '.join(path)}")
            board.mark(party, MOVED, left)
            control.go(board, party, path, "march", "5.0", order)
