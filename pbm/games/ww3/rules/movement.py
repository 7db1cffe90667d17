"""5.0 to 5.2 Land movement, and 5.6 overruns."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any

from pbm.engine.grid.paths import Path
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Step
from pbm.games.ww3.model import forces
from pbm.games.ww3.model.board import Board, ids
from pbm.games.ww3.model.counters import LAND, SUPPLY, TROOPS, Mark
from pbm.games.ww3.model.orders import Move, Overrun
from pbm.games.ww3.rules import (
    armageddon,
    combat,
    control,
    neutrals,
    restrictions,
    stacking,
    weather,
    withdrawal,
    zones,
)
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


class Marching(OrderStep[Board]):
    name = "marching"

    order: Move

    def do(self, board: Board) -> None:
        order, plans = self.order, []
        units = forces.pick(board, self.side, order.units, check_is_fresh, (LAND, SUPPLY))
        for party in forces.grouped(units).values():  # units of one name go the same way
            march = March(board, party[0])
            path = march.path_for(order.path, order.goal)
            plans.append((party, path, march.left_after(path)))
        for party, path, left in plans:
            if order.goal and path[1:]:
                board.note(order, f"{forces.name_of(party[0])} goes by {' '.join(path)}")
            board.mark(party, Mark.MOVED, left)
            control.go(board, party, path, "march", "5.0", order)


TO_OVERRUN = 7


def check_can_overrun(board: Board, attackers: Sequence[Unit], hex_: str) -> None:
    """5.6.1. Supply does not matter (9.4.2)."""
    defenders = board.others_at(hex_, attackers[0].side, *TROOPS)
    if len(defenders) > 1:
        message = f"{hex_} holds {len(defenders)} land points, and only one can be overrun"
        raise IllegalOrderError("5.6.1", message, "attack it")
    sum_ = combat.add_up(board, attackers, defenders, overrun=True)
    if sum_.differential < TO_OVERRUN:
        message = f"{sum_.attack} against the {sum_.defense} of {hex_} is less than +{TO_OVERRUN}"
        raise IllegalOrderError("5.6.1", message, "add points from the same hex, or attack it")


def fewest_to_overrun(board: Board, units: Sequence[Unit], gate: str, hex_: str) -> int:
    """How many of a force that can do it are needed, coming from the hex `gate`."""
    there = [replace(unit, place=gate) for unit in units]
    counts = range(1, len(there) + 1)
    return next(n for n in counts if allows(check_can_overrun, board, there[:n], hex_))


def eliminate_overrun(board: Board, side: str, hex_: str, order: Order | None) -> None:
    neutrals.invade(board, side, [hex_], order)
    board.eliminate(board.others_at(hex_, side, *TROOPS), "5.6.1", "overrun")


def contest_overrun(board: Board, side: str, hex_: str) -> list[Step[Any]]:
    """23.3.2: the steps by which the victim's owner may contest an overrun."""
    neutrals.invade(board, side, [hex_], None)
    foe = board.others_at(hex_, side, *TROOPS)[0].side
    return armageddon.if_contested(board, side, foe, hex_)


def overrun_victims(board: Board, side: str, orders: Sequence[Overrun]) -> tuple[str, ...]:
    """5.6.3: all that a letter declares."""
    hexes = {hex_ for order in orders for hex_ in order.path}
    return tuple(sorted(hex_ for hex_ in hexes if len(board.others_at(hex_, side, *TROOPS)) == 1))


def _check_is_mobile(unit: Unit) -> None:
    forces.only("8.1.5", "a mobile land unit", LAND)(unit)
    check_is_fresh(unit)


class Overrunning(OrderStep[Board]):
    name = "overrunning"

    order: Overrun
    victims: tuple[str, ...]

    def _plan(self, board: Board) -> tuple[list[Unit], Path]:
        units = forces.pick(board, self.side, self.order.units, _check_is_mobile, (LAND,))
        if len(forces.by_place(units)) > 1:
            raise IllegalOrderError("5.6.1", "these units do not start in one hex", "use one stack")
        occupied = [hex_ for hex_ in self.order.path if board.others_at(hex_, self.side, *TROOPS)]
        for party in forces.grouped(units).values():
            march = March(board, party[0], (*self.victims, *occupied))
            path = march.path_for(self.order.path)
        if board.strict and not occupied:
            raise IllegalOrderError("5.6.1", "this path meets no enemy land unit", "use `move`")
        for here, hex_ in zip((units[0].place, *path), path, strict=False):
            if hex_ in occupied:
                check_can_overrun(board, [replace(unit, place=here) for unit in units], hex_)
        units = stacking.fitting(board, units, path[-1]) if path[-1] != units[0].place else units
        board.mark(units, Mark.MOVED, march.left_after(path))  # 5.6.2
        return units, path

    def do(self, board: Board) -> None:
        units, path = self._plan(board)
        board.then(OverrunLeg(side=self.side, units=ids(units), path=path))

    def foresee(self, board: Board) -> None:
        units, path = self._plan(board)
        for hex_ in path:
            eliminate_overrun(board, self.side, hex_, self.order)
        control.go(board, units, path, "overran", "5.6", self.order)
        withdrawal.foresee_sailings(board)


class OverrunLeg(OrderStep[Board]):
    """As far as the next victim, whose owner may contest the overrun (23.3.2)."""

    name = "onrush"

    units: tuple[str, ...]
    path: Path
    is_settled: bool = False
    """Any contest for the first hex has been decided."""

    def do(self, board: Board) -> None:
        if self.is_settled:
            board.then(*armageddon.aftermath(board))
            if armageddon.is_held_back(board):
                return
            eliminate_overrun(board, self.side, self.path[0], None)
        clear = tuple(takewhile(lambda h: not board.others_at(h, self.side, *TROOPS), self.path))
        if clear:
            control.go(board, board.surviving(self.units), clear, "overran", "5.6")
        if rest := self.path[len(clear) :]:
            board.then(*contest_overrun(board, self.side, rest[0]))
            board.then(OverrunLeg(side=self.side, units=self.units, path=rest, is_settled=True))
