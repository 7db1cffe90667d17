"""Movement: what follows on entering a hex, legal paths, the way home, and the `move` order."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise

from pbm.engine import events
from pbm.engine.grid.paths import Path, Reach
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark, names
from pbm.games.gulf.model.orders import Move
from pbm.games.gulf.model.scenario import SOVIET, US, foe
from pbm.games.gulf.rules import borders, impulses, morale, stacking, weather, zones
from pbm.games.gulf.rules.air import interdiction
from pbm.games.gulf.rules.borders import IRAN
from pbm.wargame.movement import (
    cheapest_path,
    cost_of,
    destinations,
    how_far,
    longest_part,
    path_meant,
)
from pbm.wargame.victory import Captured


def go(board: Board, units: Sequence[Unit], path: Sequence[str], how: str, rule: str) -> None:
    """Take units from one place along a path that has been found legal."""
    side, start = units[0].side, units[0].place
    changes = [events.place(unit.id, path[-1]) for unit in units]
    event = told.Moved(side=side, units=names(units), start=start, path=path, how=how)
    board.emit(event, rule, changes)
    board.mark(units, Mark.HAVEN, None)
    for hex_ in path:
        capture(board, side, hex_)
    for country in sorted({board.ground.country.get(hex_, "") for hex_ in path} - {""}):
        if country == IRAN:
            _enter_iran(board, units)
        _look_for_conflict(board, units, country)


def _is_at_peace(board: Board, country: str) -> bool:
    """Its guests, and its own units that are lent to a side, take nothing from it.

    Iran's factions fight over its towns whatever its government does.
    """
    is_fought_over = country == IRAN or country in board.track("passage", ())
    return country in board.neutral_countries() and not is_fought_over


def capture(board: Board, side: str, hex_: str) -> None:
    if hex_ not in board.ground.prizes or board.holder(hex_) == side:
        return
    if not _is_at_peace(board, board.ground.country[hex_]):
        change = events.track(f"held:{hex_}", [side, board.clock])
        board.emit(Captured(side=side, hex=hex_), "Victory Points", [change])


def _enter_iran(board: Board, units: Sequence[Unit]) -> None:
    board.mark((unit for unit in units if Mark.EXPEDITION in unit.marks), Mark.EXPEDITION)
    if US in map(board.code, units) and board.since("us-in-iran") is None:
        board.set_track("when:us-in-iran", board.turn)


def _look_for_conflict(board: Board, units: Sequence[Unit], country: str) -> None:
    """U.S.-Soviet Conflict: one enters a country where the other is."""
    if board.track("conflict"):
        return
    hexes = board.ground.within(country)
    present = (unit for unit in board.position.units.values() if unit.place in hexes)
    arriving = {US, SOVIET}.intersection(map(board.code, units))
    if arriving and {US, SOVIET} <= arriving.union(map(board.code, present)):
        event = told.Conflict(country=country)
        board.emit(event, "Diplomacy Phase", [events.track("conflict", True)])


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
    guards = [u.id for u in board.stack(unit.side, unit.place) if Mark.REARGUARD in u.marks]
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
        self._rivals = borders.rival_ban(board, stacking.countries_of_rivals(board, unit))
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

        def can_stop(part: Path) -> bool:
            has_room = part == path or stacking.has_room(self._board, part[-1], [self._unit])
            return has_room and self._can_end(part)

        return longest_part(path, can_stop)


GOING_HOME = "Demoralized"
_HOME = "home"
"""Where the search starts: one free step from every hex of the country."""


def _is_bound_for_home(board: Board, unit: Unit) -> bool:
    return morale.of(board, unit) == morale.DEMORALIZED and unit.place in board.map.hexes


def _home(board: Board, unit: Unit) -> frozenset[str]:
    return board.ground.within(board.nation(unit).country)


@cached
def _points_to_go(board: Board, name: str) -> dict[str, int]:
    """The movement points from each hex that is nearer home than the unit. Empty if cut off."""
    unit = board.unit(name)
    steps = cache(March(board, unit).steps)

    def backward(there: str) -> list[tuple[str, int]]:
        if there == _HOME:
            return [(hex_, 0) for hex_ in _home(board, unit)]
        return [(h, steps(h)[there]) for h in board.map.neighbours[there] if there in steps(h)]

    costs = Reach(_HOME, backward, goal=unit.place).cost
    return costs if unit.place in costs else {}


@cached
def _best_march(board: Board, name: str) -> Path:
    unit, to_go = board.unit(name), _points_to_go(board, name)
    ways = March(board, unit).destinations() if to_go else {}
    nearer = (h for h in ways if h in to_go and to_go[h] < to_go[unit.place])
    ends = (hex_ for hex_ in nearer if stacking.has_room(board, hex_, [unit]))
    return min((ways[h] for h in ends), key=lambda p: (to_go[p[-1]], len(p), p), default=())


def quickest_march(board: Board, unit: Unit) -> Path:
    """This phase's part of the route. Empty for a unit that need not move, or cannot."""
    is_abroad = _is_bound_for_home(board, unit) and not board.is_at_home(unit)
    return _best_march(board, unit.id) if is_abroad else ()


def _check_gets_nearer(board: Board, unit: Unit, goal: str) -> None:
    def gap(start: str) -> int:
        return min((board.map.distance(start, hex_) for hex_ in _home(board, unit)), default=0)

    if gap(goal) and gap(goal) >= gap(unit.place):
        message = f"{unit.id} must make for home"
        raise IllegalOrderError(GOING_HOME, message, "move it toward its border")


def check_heads_home(board: Board, unit: Unit, goal: str) -> None:
    """By land, sea or air, it ends as near home as its best march would bring it.

    One that has no such march may only get nearer as the crow flies, or stay in its country.
    """
    if not _is_bound_for_home(board, unit):
        return
    if board.predates(2) or not (march := quickest_march(board, unit)):
        _check_gets_nearer(board, unit, goal)
        return
    to_go = _points_to_go(board, unit.id)
    if goal not in to_go or to_go[goal] > to_go[march[-1]]:
        message = f"{unit.id} must make for home by the quickest route"
        raise IllegalOrderError(GOING_HOME, message, f"write `move {unit.id} to {march[-1]}`")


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
        check_heads_home(board, unit, path[-1])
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
    go(board, [unit], path, "march", "Movement")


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
                board.emit(told.StoppedShort(unit=unit.id, hex=(unit.place, *path)[-1]), "Missions")
            if leg := _to_the_first_strike(board, path):
                _walk(board, unit, leg)
                board.then(*interdiction.strikes_on_entry(board, [unit], leg))
            if rest := path[len(leg) :]:
                board.then(Leg(unit=self.unit, path=rest))
