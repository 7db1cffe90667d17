"""9.1 Rail movement."""

from collections.abc import Collection

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach, Steps
from pbm.engine.position import Unit
from pbm.games.moscow import restrictions, sources, zones
from pbm.games.moscow.board import Board
from pbm.games.moscow.movement import Path

UNITS_A_TURN = {"Soviet": 25, "Chinese": 10}  # 9.11, 9.12
HEXES, HEXES_FOR_CHINESE_INFANTRY = 50, 70
SIBERIAN_UNITS_EACH_WAY = 2  # 9.15

TRAINS = "trains"
"""The track that counts the phasing side's units moved by rail, eastward and westward."""


class Railroads:
    """The lines that are open to one side in one phase."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._alliance = board, board.alliance(side)
        if self._alliance == "Soviet":
            self.rule, self._name = "9.11", "a primary railroad of the USSR or its European allies"
            self._lines, land = board.ground.primary_rails, sources.railroad_land(board, side)
        else:
            self.rule, self._name = "9.12", "a railroad in China"
            self._lines, land = board.ground.rails, board.ground.within(["China"])
        self._open = land - board.closed_hexes(side) if self._alliance in UNITS_A_TURN else set()
        self._land, self._zones = land, zones.enemy_zones(board, side)

    def is_station(self, hex_: str) -> bool:
        return self._alliance in UNITS_A_TURN and hex_ in self._land and bool(self._lines[hex_])

    def must_stop_in(self, hex_: str) -> bool:
        return hex_ in self._zones  # 9.14

    def reach(self, unit: Unit, start: str, avoid: Collection[str] = (), goal: str = "") -> Reach:
        steps = self._steps(unit, avoid, stops=self._zones - {start})
        return Reach(start, steps, self._longest_ride(unit), goal)

    def _steps(self, unit: Unit, avoid: Collection[str], stops: Collection[str]) -> Steps:
        closed = self._board.ground.within(restrictions.closed_countries(self._board, unit))

        def onward(here: str) -> list[tuple[str, int]]:
            ahead = () if here in stops else self._lines[here]
            return [(t, 1) for t in ahead if t in self._open and t not in closed and t not in avoid]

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
        if stop := next(filter(self.must_stop_in, path[:most]), None):
            message = f"the line from {unit.place} to {goal} enters an enemy zone of control"
            return IllegalOrderError("9.14", message, f"{unit.id} must stop at {stop}")
        message = f"{goal} is {len(path)} hexes by rail from {unit.id} at {unit.place}"
        way_out = f"it may ride {most}, as far as {path[most - 1]}"
        return IllegalOrderError(self.rule, message, way_out)

    def book(self, unit: Unit, start: str, goal: str) -> None:
        """Take one of this turn's trains."""
        board = self._board
        trains = dict(board.position.tracks.get(TRAINS, {}))
        if sum(trains.values()) == (limit := UNITS_A_TURN[self._alliance]):
            message = f"{unit.id} is one more than the {limit} units that go by rail in a turn"
            raise IllegalOrderError(self.rule, message, "leave it for the next turn")
        way = "east" if _easting(board, goal) >= _easting(board, start) else "west"
        is_siberian = self._alliance == "Soviet" and board.scenario.sheet == "SE"
        if is_siberian and trains.get(way) == SIBERIAN_UNITS_EACH_WAY:
            message = f"the Trans-Siberian has taken its two units {way} this turn"
            raise IllegalOrderError("9.15", message, f"leave {unit.id} for the next turn")
        board.emit(
            "step", self.rule, [events.track(TRAINS, trains | {way: trains.get(way, 0) + 1})]
        )


def _easting(board: Board, hex_: str) -> int:
    column, row = board.map.axial[hex_]
    return 2 * column + row
