"""9.1 Rail movement."""

from collections import Counter
from collections.abc import Collection

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Path, Reach, Steps
from pbm.engine.position import Unit
from pbm.games.moscow import restrictions, sources, weather, zones
from pbm.games.moscow.board import Board

UNITS_A_TURN = {"Soviet": 25, "Chinese": 10}  # 9.11, 9.12
HEXES, HEXES_FOR_CHINESE_INFANTRY = 50, 70
SIBERIAN_UNITS_EACH_WAY = 2  # 9.15

TRAINS = "trains"
"""A side's count of its units moved by rail this turn: all, and those on the Trans-Siberian."""


def free_the_trains(board: Board, side: str) -> None:
    if board.secret(side, TRAINS):
        board.change_in_secret(side, events.secret(side, TRAINS, None), rule="9.1")


class Railroads:
    """The lines that are open to one side in one phase."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._alliance = board, board.alliance(side)
        if self._alliance == "Soviet":
            self.rule, self._name = "9.11", "a primary railroad of the USSR or its European allies"
            self._lines, land = board.ground.primary_rails, sources.railroad_land(board, side)
        else:
            self.rule, self._name = "9.12", "a railroad in China"
            self._lines, land = board.ground.rails, board.ground.within(sources.china(board))
        self._open = land - board.closed_hexes(side) if self._alliance in UNITS_A_TURN else set()
        self._land, self._zones = land, zones.enemy_zones(board, side)

    def is_station(self, hex_: str) -> bool:
        return self._alliance in UNITS_A_TURN and hex_ in self._land and bool(self._lines[hex_])

    def must_stop_in(self, hex_: str) -> bool:
        return hex_ in self._zones  # 9.14

    def reach(self, unit: Unit, start: str, avoid: Collection[str] = (), goal: str = "") -> Reach:
        steps = self._steps(unit, avoid, stops=self._zones - {start})
        hexmap = self._board.map
        estimate = hexmap.distances_to(goal) if goal in hexmap.hexes else None
        return Reach(start, steps, self._longest_ride(unit), goal, estimate=estimate)

    def _steps(self, unit: Unit, avoid: Collection[str], stops: Collection[str]) -> Steps:
        board = self._board
        closed = board.ground.within(restrictions.closed_countries(board, unit))

        def onward(here: str) -> list[tuple[str, int]]:
            ahead = () if here in stops else self._lines[here]
            ways = (t for t in ahead if t in self._open and t not in closed and t not in avoid)
            return [(t, weather.rail_cost(board, t)) for t in ways]  # 17.21

        return onward

    def _longest_ride(self, unit: Unit) -> int:
        counter = self._board.counter(unit)
        is_light = self._alliance == "Chinese" and not (counter.is_mechanized or counter.is_hq)
        return HEXES_FOR_CHINESE_INFANTRY if is_light else HEXES

    def route(self, unit: Unit, goal: str) -> Path:
        """The shortest, through no new neutral if there is another."""
        board = self._board
        if self._alliance not in UNITS_A_TURN:
            raise IllegalOrderError("9.13", "US-allied units do not move by rail", "use `move`")
        if not self.is_station(unit.place):
            message = f"{unit.id} at {unit.place} is not on {self._name}"
            raise IllegalOrderError(self.rule, message, "march it to one first")
        restrictions.check_may_enter(board, unit, goal)
        restrictions.check_may_stop(board, unit, goal)
        for avoid in (board.neutral_hexes_for(unit), ()):
            if goal in (reach := self.reach(unit, unit.place, avoid, goal)).cost:
                return reach.path(goal)
        raise self._why_not(unit, goal, reach)

    def _why_not(self, unit: Unit, goal: str, reach: Reach) -> IllegalOrderError:
        """Tell a line that is cut from one that is too long, or that runs into an enemy zone."""
        line = Reach(unit.place, self._steps(unit, (), stops=()), goal=goal)
        if goal not in line.cost:
            end = min(reach.cost, key=lambda hex_: (self._board.map.distance(hex_, goal), hex_))
            cut = f"no open line takes {unit.id} from {unit.place} to {goal}"
            message = cut if self.is_station(goal) else f"{goal} is not on {self._name}"
            return IllegalOrderError(self.rule, message, f"the nearest that it can get is {end}")
        path, most = line.path(goal), self._longest_ride(unit)
        within = [hex_ for hex_ in path if line.cost[hex_] <= most]
        if stop := next(filter(self.must_stop_in, within), None):
            message = f"the line from {unit.place} to {goal} enters an enemy zone of control"
            return IllegalOrderError("9.14", message, f"{unit.id} must stop at {stop}")
        message = f"{goal} is {len(path)} hexes by rail from {unit.id} at {unit.place}"
        if line.cost[goal] > len(path):
            message += ", and each that has snow counts twice (17.21)"
        way_out = f"it may ride {most}, as far as {within[-1]}"
        return IllegalOrderError(self.rule, message, way_out)

    def book(self, unit: Unit, route: Path) -> None:
        """Take one of this turn's trains."""
        board = self._board
        trains = Counter[str](board.secret(unit.side, TRAINS))
        if trains["all"] == (limit := UNITS_A_TURN[self._alliance]):
            message = f"{unit.id} is one more than the {limit} units that go by rail in a turn"
            raise IllegalOrderError(self.rule, message, "leave it for the next turn")
        way = "east" if _easting(board, route[-1]) >= _easting(board, route[0]) else "west"
        is_limited = self._alliance == "Soviet" and board.special.limits_the_trans_siberian
        is_siberian = is_limited and any(board.ground.sheet_of(hex_) == "SE" for hex_ in route)
        if is_siberian and trains[way] == SIBERIAN_UNITS_EACH_WAY:
            message = f"the Trans-Siberian has taken its two units {way} this turn"
            raise IllegalOrderError("9.15", message, f"leave {unit.id} for the next turn")
        trains.update(["all", way] if is_siberian else ["all"])
        change = events.secret(unit.side, TRAINS, dict(trains))
        board.change_in_secret(unit.side, change, rule=self.rule)


def _easting(board: Board, hex_: str) -> int:
    column, row = board.map.axial[hex_]
    return 2 * column + row
