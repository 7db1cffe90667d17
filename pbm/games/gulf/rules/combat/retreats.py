"""Retreats, and Advance after Combat."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import groupby, takewhile
from typing import NamedTuple

from pbm.engine.grid.paths import Path
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark, names
from pbm.games.gulf.model.orders import Advance, Attack, Retreat, StandingRetreat
from pbm.games.gulf.model.scenario import foe
from pbm.games.gulf.rules import borders, doctrine, movement, naval_transport, stacking, zones
from pbm.games.gulf.rules.air import interdiction
from pbm.wargame.advance import open_part
from pbm.wargame.retreat import best_ways, paths_away

LENGTH, TRAPPED = 2, 4
RULE, FATAL_RULE = "Retreats", "Nations and Factions"


class _Drawbacks(NamedTuple):
    """A rival's country, and then the four priorities. The least is the best."""

    trespasses: bool
    strike_markers: int
    zones: int
    overrun: int
    """The hexes beyond the second, which it enters for want of room."""
    steps_back: int


class Rear:
    """The paths that a stack could take. All its units go the same way."""

    def __init__(
        self, board: Board, units: Sequence[Unit], *, is_clash: bool, may_leave_home: bool = False
    ) -> None:
        self._board, self._units = board, units
        self._side, self._origin = units[0].side, units[0].place
        bans = [ban for unit in units for ban in borders.bans(board, unit)]
        firm = (b for b in bans if not b.yields and not (b.is_fatal and may_leave_home))
        self._closed = board.ground.union(board.hexes_of(foe(self._side)), *(b.hexes for b in firm))
        self._shunned = board.ground.union(*(ban.hexes for ban in bans if ban.yields))
        self._struck = interdiction.marked_hexes(board)
        self.zones = self._enemy_zones(is_clash=is_clash)

    def _enemy_zones(self, *, is_clash: bool) -> set[str]:
        """In a clash, the enemies in the same hex have none."""
        board = self._board
        enemies = board.troops(foe(self._side))
        around = (unit for unit in enemies if not (is_clash and unit.place == self._origin))
        return {hex_ for unit in around for hex_ in zones.zone_of(board, unit)}

    def _ways_out(self, here: str) -> list[str]:
        board = self._board
        ways = set(board.map.neighbours[here]) - self._closed
        for unit in self._units:
            ways &= board.ground.steps(board.counter(unit).kind, here).keys()
        return [way for way in sorted(ways) if not borders.is_too_far_out(board, self._side, way)]

    def onward(self, path: Path) -> list[Path]:
        trail = (self._origin, *path)
        return [(*path, there) for there in self._ways_out(trail[-1]) if there not in trail]

    def has_room(self, hex_: str) -> bool:
        return hex_ in self._board.ground.land and stacking.has_room(self._board, hex_, self._units)

    def _distance(self, hex_: str) -> int:
        return self._board.map.distance(self._origin, hex_)

    def _ends(self, path: Path) -> bool:
        """Two hexes away or more, or in a major city, with room."""
        is_clear = self._distance(path[-1]) >= LENGTH or self._board.is_major_city(path[-1])
        return is_clear and self.has_room(path[-1])

    def drawbacks(self, path: Path) -> _Drawbacks:
        return _Drawbacks(
            trespasses=not self._shunned.isdisjoint(path),
            strike_markers=len(self._struck.intersection(path)),
            zones=len(self.zones.intersection(path)),
            overrun=max(len(path) - LENGTH, 0),
            steps_back=sum(self._distance(hex_) < n for n, hex_ in enumerate(path, start=1)),
        )

    def _starts(self) -> list[Path]:
        """The retreats as they would be if there were room everywhere."""
        away = paths_away(self._board.map, self._origin, LENGTH, self._ways_out)
        return [*(p for p in away if len(p) == LENGTH), *filter(self._ends, self.onward(()))]

    @cached_property
    def paths(self) -> list[Path]:
        """The best, however long. Of equal ways through one full hex, only the first is listed."""
        if self._board.predates(2):
            return _paths_of_revision_1(self, self._starts())
        passed: set[tuple[str, bool]] = set()

        def go_on(path: Path) -> list[Path]:
            if (place := (path[-1], self.drawbacks(path).trespasses)) in passed:
                return []
            passed.add(place)
            return self.onward(path)

        return best_ways(self._starts(), self.drawbacks, self._ends, go_on)

    def allows(self, path: Path) -> bool:
        """Any path that is as good as those listed."""
        if path[:LENGTH] not in self._starts():
            return False
        parts = (path[:length] for length in range(LENGTH, len(path)))
        goes_on = all(not self._ends(p) and path[: len(p) + 1] in self.onward(p) for p in parts)
        is_best = self.drawbacks(path) == self.drawbacks(self.paths[0])
        return path in self.paths or (goes_on and self._ends(path) and is_best)


class Retreating(Choice[Board]):
    name, rule, accepts = "retreat", RULE, (Retreat,)

    units: tuple[str, ...]
    hex: str
    is_clash: bool = False
    """They have found themselves in a hex with the enemy, and must leave it or be lost."""

    def _rear(self, board: Board) -> tuple[list[Unit], Rear | None]:
        """Afghans are lost, rather than keep a stack from retreating out of their country."""
        units = board.surviving(self.units)
        free = [unit for unit in units if not board.nation(unit).stays_home]
        for party in (units, free):
            if party and (rear := Rear(board, party, is_clash=self.is_clash)).paths:
                return party, rear
        return units, None

    def _toward(self, board: Board, rally: str) -> list[Orders]:
        rear = self._rear(board)[1]
        paths = list(rear.paths) if rear else []
        paths.sort(key=lambda path: (board.map.distance(path[-1], rally), path))
        return [[Retreat(path=path)] for path in paths] or [[]]

    def _may_stay(self, board: Board) -> bool:
        return board.is_major_city(self.hex) and not self.is_clash

    def answers(self, board: Board) -> Iterator[Orders]:
        if board.surviving(self.units):
            ways = self._toward(board, board.home(self.owner))
            yield from [[], *filter(None, ways)] if self._may_stay(board) else ways

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("retreat"), StandingRetreat):
            return None
        return [] if self._may_stay(board) and not order.when else self._toward(board, order.hex)[0]

    def carry_out(self, board: Board, answer: Orders) -> None:
        (party, rear), orders = self._rear(board), of_type(Retreat, answer)
        if not orders and self._may_stay(board):
            board.emit(told.Stood(units=names(board.surviving(self.units)), hex=self.hex), RULE)
        elif rear is None:
            self._be_trapped(board, party)
        elif len(orders) != 1 or not rear.allows(orders[0].path):
            message = "that is not a path that the priorities allow"
            raise IllegalOrderError(RULE, message, f"one is `retreat {' '.join(rear.paths[0])}`")
        else:
            board.eliminate([u for u in board.surviving(self.units) if u not in party], FATAL_RULE)
            self._fall_back(board, party, orders[0].path, rear)

    def _fall_back(self, board: Board, units: Sequence[Unit], path: Path, rear: Rear) -> None:
        if not self.is_clash:  # which comes outside any combat phase
            board.mark(units, Mark.RETREATED)
        movement.go(board, units, path, "retreated", RULE)
        board.disrupt(units, len(rear.zones.intersection(path)), RULE)
        board.then(*interdiction.strikes_on_entry(board, board.surviving(names(units)), path))

    def _be_trapped(self, board: Board, units: Sequence[Unit]) -> None:
        board.emit(told.Trapped(units=names(units), hex=self.hex), RULE)
        is_driven_abroad = Rear(board, units, is_clash=False, may_leave_home=True).paths
        board.eliminate(units if self.is_clash or is_driven_abroad else [], FATAL_RULE)
        board.disrupt(units, TRAPPED, RULE)

    def question(self, board: Board) -> Mapping[str, object]:
        units = names(board.surviving(self.units))
        facts = {"units": units, "hex": self.hex, "may_stay": self._may_stay(board)}
        return facts if board.predates(3) else {**facts, "is_clash": self.is_clash}


_LONGEST, _WIDEST = 6, 60


def _paths_of_revision_1(rear: Rear, paths: Sequence[Path]) -> list[Path]:
    """In revision 1, the search for room went a hex at a time, and gave up after six."""

    def rank(path: Path) -> tuple[int, ...]:
        drawbacks = rear.drawbacks(path)
        return *drawbacks[:3], not rear.has_room(path[-1]), drawbacks.steps_back

    for (*_, overstacks, _), equals in groupby(sorted(paths, key=rank), key=rank):
        if not overstacks:
            return list(equals)
        longer = [more for path in equals if len(path) < _LONGEST for more in rear.onward(path)]
        if best := _paths_of_revision_1(rear, longer[:_WIDEST]):
            return best
    return []


ADVANCE = "Advance after Combat"


def stops_advance(board: Board, start: str, target: str) -> bool:
    kinds = (*board.terrain_of(target), board.ground.river(start, target))
    return any(kind and board.charts.terrain[kind].stops_advance for kind in kinds)


def can_advance(board: Board, unit: Unit, here: str, there: str) -> bool:
    """Whoever attacked across the Bosporus may follow across it."""
    is_strait = here == unit.place and "strait" in board.map.between(here, there)
    is_open = there in board.ground.land and there not in borders.closed_to(board, unit)
    return is_open and (is_strait or there in board.ground.steps(board.counter(unit).kind, here))


def _advance_path(board: Board, unit: Unit, target: str, goal: str) -> Path:
    """As much of an advance as is open. Zones of control do not matter."""
    if unit.place not in board.map.hexes:
        return ()
    goes_on = goal not in ("", target, unit.place) and not stops_advance(board, unit.place, target)
    wanted = (target, goal)[: 1 + goes_on]
    free = list(takewhile(lambda hex_: not board.enemies_at(hex_, unit.side), wanted))
    path = open_part(unit.place, free, partial(can_advance, board, unit))
    while path and not stacking.has_room(board, path[-1], [unit]):
        path = path[:-1]
    return path


class Advancing(Action[Board]):
    """One unit must end in the hex: the first that is sent there, or else the strongest."""

    name = "advancing"

    side: str
    order: Attack
    units: tuple[str, ...]

    def _goals(self) -> dict[str, str]:
        goals: dict[str, str] = {}
        for clause in of_type(Advance, self.order.clauses):
            for name in clause.units:
                goals.setdefault(name, clause.hex or self.order.hex)
        return goals

    def run(self, board: Board) -> None:
        target, goals, attackers = self.order.hex, self._goals(), board.surviving(self.units)
        naval_transport.settle_landings(board, attackers)
        if board.enemies_at(target, self.side):
            return
        on_foot = (unit for unit in attackers if Mark.LANDING not in unit.marks)
        ranked = doctrine.by_worth(board, on_foot, strongest=True)
        # Those sent to the hex, then those without orders, and last those sent beyond it.
        for unit in sorted(ranked, key=lambda u: (goals.get(u.id) != target, u.id in goals)):
            if not board.stack(self.side, target):
                _go(board, unit, _advance_path(board, unit, target, target))
            elif unit.id in goals:
                _go(board, unit, _advance_path(board, unit, target, goals[unit.id]))


def _go(board: Board, unit: Unit, path: Path) -> None:
    if path:
        movement.go(board, [unit], path, "advanced", ADVANCE)
        board.then(*interdiction.strikes_on_entry(board, [unit], path))
