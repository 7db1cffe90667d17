"""Movement."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pbm.engine.deeds import Deed
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf import (
    borders,
    control,
    impulses,
    interdiction,
    morale,
    stacking,
    theaters,
    weather,
    zones,
)
from pbm.games.gulf.board import Board
from pbm.games.gulf.control import BUSY
from pbm.games.gulf.interdiction import LEFT
from pbm.games.gulf.orders import Move
from pbm.games.gulf.scenario import foe

Path = tuple[str, ...]

ALLOWANCE, HALF_ALLOWANCE, RUBBLE = 6, 3, 2
MOVED = "moved"
"""The mark of a unit that has had its move in this phase, of whatever kind."""


def allowance(board: Board, unit: Unit) -> int:
    return int(unit.marks.get(LEFT, HALF_ALLOWANCE if "unsupplied" in unit.marks else ALLOWANCE))


def zone_cost(board: Board, unit: Unit, hex_: str) -> int:
    """To enter a hex, and again to leave it."""
    zone = zones.against(board, unit.side).get(hex_)
    return board.charts.terrain[zone].costs[board.counter(unit).kind.mobility] if zone else 0


def on_the_map(board: Board, side: str, name: str) -> Unit:
    unit = board.own(side, name)
    if unit.place not in board.map.hexes:
        raise IllegalOrderError("Movement", f"{name} is not on the map", "`enter` it first")
    impulses.check_operates(board, unit)
    return unit


def check_has_not_moved(unit: Unit) -> None:
    if MOVED in unit.marks:
        raise IllegalOrderError(
            "How Units Move", f"{unit.id} has moved already", "give it one move"
        )


class March:
    """The ways open to one unit."""

    def __init__(self, board: Board, unit: Unit) -> None:
        self._board, self._unit, self._kind = board, unit, board.counter(unit).kind
        self._closed, self._enemies = borders.closed_to(board, unit), board.hexes_of(foe(unit.side))
        self._rubble = board.ground.cities - board.cities()
        self._zones = {
            hex_: zone_cost(board, unit, hex_) for hex_ in zones.against(board, unit.side)
        }

    def _is_too_far_out(self, hex_: str) -> bool:
        """Airmobile units hug the coast, unless their side has air superiority."""
        board = self._board
        if hex_ in board.ground.land or theaters.has_superiority(
            board, self._unit.side, board.ground.theater[hex_]
        ):
            return False
        return board.ground.land.isdisjoint(board.map.neighbours[hex_])

    def steps(self, here: str) -> dict[str, int]:
        leaving, costs = (
            self._zones.get(here, 0),
            self._board.ground.steps(self._kind, here).items(),
        )
        return {
            there: cost + leaving + self._zones.get(there, 0) + RUBBLE * (there in self._rubble)
            for there, cost in costs
            if not (there in self._closed or there in self._enemies or self._is_too_far_out(there))
        }

    def cost(self, path: Sequence[str]) -> int:
        return sum(self.steps(a)[b] for a, b in pairwise((self._unit.place, *path)))

    def most(self, path: Sequence[str]) -> int:
        """Severe storms hold airmobile units to three points."""
        board, points = self._board, allowance(self._board, self._unit)
        is_stormy = self._kind.mobility == "airmobile" and any(
            weather.at(board, h) == weather.SEVERE for h in (self._unit.place, *path)
        )
        return min(points, HALF_ALLOWANCE) if is_stormy else points

    def can_afford(self, path: Sequence[str]) -> bool:
        is_only_move = len(path) == 1 and LEFT not in self._unit.marks
        return is_only_move or self.cost(path) <= self.most(path)

    def _reach(
        self, start: str, limit: int | None, avoid: Collection[str], goal: str = ""
    ) -> Reach:
        return Reach(
            start,
            lambda here: [s for s in self.steps(here).items() if s[0] not in avoid],
            limit,
            goal,
        )

    def destinations(self, avoid: Collection[str] = ()) -> dict[str, Path]:
        start = self._unit.place
        reach = self._reach(start, allowance(self._board, self._unit), avoid)
        found: dict[str, Path] = {
            there: (there,) for there in self.steps(start) if there not in avoid
        }
        found |= {goal: reach.path(goal) for goal in reach.cost if goal != start}
        return {
            goal: path
            for goal, path in found.items()
            if goal in self._board.ground.land and self.can_afford(path)
        }

    def check_step(self, here: str, there: str) -> None:
        name, rule = self._unit.id, "Movement Limitations"
        if there not in self._board.map.neighbours[here]:
            raise IllegalOrderError(
                "How Units Move",
                f"{there} is not next to {here}",
                f"list every hex, or write `to {there}`",
            )
        self.check_entry(there)
        if there not in self.steps(here):
            terrain = self._board.ground.terrain_name(there)
            raise IllegalOrderError(
                rule, f"{name} cannot go from {here} into the {terrain} of {there}", "go round"
            )

    def check_entry(self, hex_: str) -> None:
        borders.check_may_enter(self._board, self._unit, hex_)
        if hex_ in self._enemies:
            raise IllegalOrderError(
                "Movement Limitations", f"{hex_} holds enemy units", "stop next to it, and attack"
            )

    def path_for(self, listed: Path, goal: str) -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        unit = self._unit
        path = listed[1:] if listed[:1] == (unit.place,) else listed
        for here, there in pairwise((unit.place, *path)):
            self.check_step(here, there)
        if goal and goal != (unit.place, *path)[-1]:
            path = self._extend(path, goal)
        if not path:
            raise IllegalOrderError(
                "How Units Move", f"{unit.id} would stay in {unit.place}", "write `to` and a hex"
            )
        if path[-1] not in self._board.ground.land:
            raise IllegalOrderError(
                "Movement Limitations", f"{unit.id} would end its move at sea", "stop on land"
            )
        return path

    def _extend(self, path: Path, goal: str) -> Path:
        """Round strike markers, if it can afford to."""
        self.check_entry(goal)
        start, struck = (
            (self._unit.place, *path)[-1],
            interdiction.marked_hexes(self._board) - {goal},
        )
        for avoid in dict.fromkeys((struck, frozenset[str]())):
            reach = self._reach(start, ALLOWANCE, avoid, goal)
            if goal in reach.cost and self.can_afford(whole := path + reach.path(goal)):
                return whole
        if goal in self.steps(start):
            return (*path, goal)
        if goal not in (reach := self._reach(start, None, (), goal)).cost:
            raise IllegalOrderError(
                "Movement Limitations",
                f"no way takes {self._unit.id} from {start} to {goal}",
                "choose another hex",
            )
        return path + reach.path(goal)

    def as_far_as_it_can(self, path: Path) -> Path:
        """For a move that the dice have cut short: to the last hex of it that has room."""
        board = self._board
        parts = (path[:length] for length in range(len(path), 0, -1))
        able = (part for part in parts if self.can_afford(part) and part[-1] in board.ground.land)
        return next(
            (
                part
                for part in able
                if part == path or stacking.has_room(board, part[-1], [self._unit])
            ),
            (),
        )


class Marching(Deed[Board]):
    name = "marching"

    unit: str
    order: Move

    def _plan(self, board: Board) -> Path:
        check_has_not_moved(unit := on_the_map(board, self.side, self.unit))
        path = (march := March(board, unit)).path_for(self.order.path, self.order.goal)
        morale.check_heads_home(board, unit, path[-1])
        if board.strict and not march.can_afford(path):
            part = march.as_far_as_it_can(path)
            message = f"{unit.id} needs {march.cost(path)} movement points to reach {path[-1]}, and has {march.most(path)}"
            raise IllegalOrderError(
                "How Units Move",
                message,
                f"it can get as far as {part[-1]}" if part else "it cannot start",
            )
        if struck := sorted(interdiction.marked_hexes(board).intersection(path)):
            board.warn(
                self.order,
                "Missions",
                f"{unit.id} will be struck in {' and '.join(struck)}, and may stop short",
            )
        board.mark([unit], MOVED)
        board.mark([unit], BUSY)
        return path

    def do(self, board: Board) -> None:
        Leg(unit=self.unit, path=self._plan(board)).run(board)

    def foresee(self, board: Board) -> None:
        _walk(board, board.unit(self.unit), self._plan(board))


def _walk(board: Board, unit: Unit, path: Path) -> None:
    left = max(allowance(board, unit) - March(board, unit).cost(path), 0)
    board.mark([unit], LEFT, left)
    control.go(board, [unit], path, "march", "Movement")


class Leg(Action[Board]):
    """A move as far as the next strike marker, where each hit costs a movement point."""

    name = "leg"

    unit: str
    path: Path

    def run(self, board: Board) -> None:
        for unit in board.surviving([self.unit]):
            path, struck = (
                March(board, unit).as_far_as_it_can(self.path),
                interdiction.marked_hexes(board),
            )
            stop = next((n for n, hex_ in enumerate(path, start=1) if hex_ in struck), len(path))
            if path != self.path:
                board.emit("stopped-short", "Missions", unit=unit.id, hex=(unit.place, *path)[-1])
            if path:
                _walk(board, unit, path[:stop])
                board.then(*interdiction.gauntlet(board, [unit], path[stop - 1 : stop]))
            if path[stop:]:
                board.then(Leg(unit=self.unit, path=path[stop:]))
