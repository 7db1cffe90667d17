"""Movement."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.games.gulf import borders, impulses, interdiction, rivalry, stacking, weather, zones
from pbm.games.gulf.board import Board, Mark
from pbm.games.gulf.scenario import foe
from pbm.wargame.movement import (
    cheapest_path,
    cost_of,
    destinations,
    how_far,
    longest_part,
    path_meant,
)

ALLOWANCE, HALF_ALLOWANCE, RUBBLE = 6, 3, 2
_HOW, _LIMITS = "How Units Move", "Movement Limitations"


def _full_allowance(unit: Unit) -> int:
    return HALF_ALLOWANCE if Mark.UNSUPPLIED in unit.marks else ALLOWANCE


def allowance(unit: Unit) -> int:
    """What is left of it in this phase."""
    return int(unit.marks.get(Mark.LEFT, _full_allowance(unit)))


def _has_spent_points(unit: Unit) -> bool:
    return bool(unit.marks.get(Mark.LEFT, ALLOWANCE) < _full_allowance(unit))


def is_where_it_began(unit: Unit) -> bool:
    """A unit that has appeared in a town is, and one that has marched on from an edge is not."""
    return Mark.MOVED not in unit.marks and not _has_spent_points(unit)


def zone_cost(board: Board, unit: Unit, hex_: str) -> int:
    """To enter a hex, and again to leave it."""
    zone = zones.against(board, unit.side).get(hex_)
    return board.charts.terrain[zone].costs[board.counter(unit).kind.mobility] if zone else 0


def check_is_not_the_rearguard(board: Board, unit: Unit) -> None:
    guards = [
        other.id for other in board.stack(unit.side, unit.place) if Mark.REARGUARD in other.marks
    ]
    if guards == [unit.id]:
        message = f"{unit.id} must stay in {unit.place}, to cover those that sailed"
        raise IllegalOrderError("Naval Transport", message, "leave it out")


def on_the_map(board: Board, side: str, name: str) -> Unit:
    """A unit that is free to leave its hex."""
    unit = board.own(side, name)
    if unit.place not in board.map.hexes:
        raise IllegalOrderError("Movement", f"{name} is not on the map", "`enter` it first")
    impulses.check_operates(board, unit)
    check_is_not_the_rearguard(board, unit)
    return unit


def moved_already(unit: Unit) -> IllegalOrderError:
    return IllegalOrderError(_HOW, f"{unit.id} has moved already", "give it one move")


def check_has_not_moved(unit: Unit) -> None:
    if not is_where_it_began(unit):
        raise moved_already(unit)


class March:
    """The ways open to one unit."""

    def __init__(self, board: Board, unit: Unit) -> None:
        self._board, self._unit, self._kind = board, unit, board.counter(unit).kind
        self._closed, self._enemies = borders.closed_to(board, unit), board.hexes_of(foe(unit.side))
        self._rivals = borders.rival_ban(board, rivalry.countries_of_rivals(board, unit))
        self._ruins = board.ruins()
        self._zones = {h: zone_cost(board, unit, h) for h in zones.against(board, unit.side)}

    def _is_open(self, here: str, there: str) -> bool:
        if there in self._closed or there in self._enemies:
            return False
        if there in self._rivals.hexes and here not in self._rivals.hexes:
            return False
        return not borders.is_too_far_out(self._board, self._unit.side, there)

    def steps(self, here: str) -> dict[str, int]:
        leaving = self._zones.get(here, 0)
        return {
            there: cost + leaving + self._zones.get(there, 0) + RUBBLE * (there in self._ruins)
            for there, cost in self._board.ground.steps(self._kind, here).items()
            if self._is_open(here, there)
        }

    def cost(self, path: Sequence[str]) -> int:
        return cost_of(self.steps, self._unit.place, path)

    def most(self, path: Sequence[str]) -> int:
        """Severe storms hold airmobile units to three points."""
        points = allowance(self._unit)
        if self._kind.mobility != "airmobile":
            return points
        skies = (weather.at(self._board, hex_) for hex_ in (self._unit.place, *path))
        return min(points, HALF_ALLOWANCE) if weather.SEVERE in skies else points

    def can_afford(self, path: Sequence[str]) -> bool:
        is_only_move = len(path) == 1 and not _has_spent_points(self._unit)
        return is_only_move or self.cost(path) <= self.most(path)

    def _can_end(self, path: Path) -> bool:
        return path[-1] in self._board.ground.land and self.can_afford(path)

    def destinations(self, avoid: Collection[str] = ()) -> dict[str, Path]:
        found = destinations(self.steps, self._unit.place, allowance(self._unit), avoid)
        return {goal: path for goal, path in found.items() if self._can_end(path)}

    def _check_steps(self, path: Path) -> None:
        for here, there in pairwise((self._unit.place, *path)):
            self.check_step(here, there)

    def check_step(self, here: str, there: str) -> None:
        board, unit = self._board, self._unit
        if there not in board.map.neighbours[here]:
            way_out = f"list every hex, or write `to {there}`"
            raise IllegalOrderError(_HOW, f"{there} is not next to {here}", way_out)
        self.check_entry(there)
        if here not in self._rivals.hexes:
            borders.check_ban(board, unit, there, self._rivals)
        if there not in self.steps(here):
            terrain = board.ground.terrain_name(there)
            message = f"{unit.id} cannot go from {here} into the {terrain} of {there}"
            raise IllegalOrderError(_LIMITS, message, "go round")

    def check_entry(self, hex_: str) -> None:
        borders.check_may_enter(self._board, self._unit, hex_)
        if hex_ in self._enemies:
            way_out = "stop next to it, and attack"
            raise IllegalOrderError(_LIMITS, f"{hex_} holds enemy units", way_out)

    def path_for(self, listed: Path, goal: str) -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        name, start = self._unit.id, self._unit.place
        path = path_meant(start, listed, goal, self._check_steps, self._extend)
        if not path:
            raise IllegalOrderError(_HOW, f"{name} would stay in {start}", "write `to` and a hex")
        if path[-1] not in self._board.ground.land:
            raise IllegalOrderError(_LIMITS, f"{name} would end its move at sea", "stop on land")
        return path

    def _extend(self, path: Path, goal: str) -> Path:
        """Round strike markers, if it can afford to."""
        self.check_entry(goal)
        start = (self._unit.place, *path)[-1]
        struck = interdiction.marked_hexes(self._board) - {goal}
        for avoid in dict.fromkeys((struck, frozenset[str]())):
            rest = cheapest_path(self.steps, start, goal, ALLOWANCE, avoid)
            if rest and self.can_afford(path + rest):
                return path + rest
        if goal in self.steps(start):
            return (*path, goal)
        if not (rest := cheapest_path(self.steps, start, goal)):
            message = f"no way takes {self._unit.id} from {start} to {goal}"
            raise IllegalOrderError(_LIMITS, message, "choose another hex")
        return path + rest

    def check_can_afford(self, path: Path) -> None:
        if not self.can_afford(path):
            needs = f"{self._unit.id} needs {self.cost(path)} movement points to reach {path[-1]}"
            way_out = how_far(self.as_far_as_it_can(path))
            raise IllegalOrderError(_HOW, f"{needs}, and has {self.most(path)}", way_out)

    def as_far_as_it_can(self, path: Path) -> Path:
        """For a move that the dice have cut short: to the last hex of it that has room."""
        return longest_part(
            path, lambda p: self._can_end(p) and (p == path or self._has_room(p[-1]))
        )

    def _has_room(self, hex_: str) -> bool:
        return stacking.has_room(self._board, hex_, [self._unit])
