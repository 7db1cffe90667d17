"""9.1 Rail movement."""

from collections.abc import Collection

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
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
        self.rule = "9.11" if self._alliance == "Soviet" else "9.12"
        if self._alliance == "Soviet":
            self._lines, land = board.ground.primary_rails, sources.railroad_land(board, side)
        else:
            self._lines, land = board.ground.rails, board.ground.within(["China"])
        self._open = land - board.closed_hexes(side) if self._alliance in UNITS_A_TURN else set()
        self._land, self._zones = land, zones.enemy_zones(board, side)

    def is_station(self, hex_: str) -> bool:
        return self._alliance in UNITS_A_TURN and hex_ in self._land and bool(self._lines[hex_])

    def reach(self, unit: Unit, start: str, avoid: Collection[str] = (), goal: str = "") -> Reach:
        board, counter = self._board, self._board.counter(unit)
        closed = board.ground.within(restrictions.closed_countries(board, unit))

        def onward(here: str) -> list[tuple[str, int]]:
            ahead = () if here in self._zones and here != start else self._lines[here]  # 9.14
            return [(t, 1) for t in ahead if t in self._open and t not in closed and t not in avoid]

        is_light = self._alliance == "Chinese" and not (counter.is_mechanized or counter.is_hq)
        return Reach(start, onward, HEXES_FOR_CHINESE_INFANTRY if is_light else HEXES, goal)

    def route(self, unit: Unit, goal: str) -> Path:
        """The shortest, through no new neutral if there is another."""
        board = self._board
        if self._alliance not in UNITS_A_TURN:
            raise IllegalOrderError("9.13", "US-allied units do not move by rail", "use `move`")
        if not self.is_station(unit.place):
            what = "primary railroad" if self._alliance == "Soviet" else "Chinese railroad"
            message = f"{unit.id} at {unit.place} is not on a {what} of yours"
            raise IllegalOrderError(self.rule, message, "march it to one first")
        restrictions.check_may_enter(board, unit, goal)
        for avoid in (board.neutral_hexes_for(unit), ()):
            reach = self.reach(unit, unit.place, avoid, goal)
            if goal in reach.cost and goal != unit.place:
                return reach.path(goal)
        end = min(reach.cost, key=lambda hex_: (board.map.distance(hex_, goal), hex_))
        rule = "9.14" if end in self._zones else self.rule
        message = f"no open line takes {unit.id} from {unit.place} to {goal}"
        raise IllegalOrderError(rule, message, f"the nearest that it can get is {end}")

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
