"""9.1 to 9.3 and 9.6 The Strategic Movement Grid, sea transport and the railroads."""

from collections import Counter
from collections.abc import Collection

from pbm.engine import events
from pbm.engine.grid.paths import Path, Reach, Steps
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.scenario import Box
from pbm.games.moscow.rules import restrictions, special_units, supply, weather, zones

WELCOME_IN_THE_USA = ("US", "CA", "UK")  # 16.22

UNITS_A_TURN = {"Soviet": 25, "Chinese": 10}  # 9.11, 9.12
HEXES, HEXES_FOR_CHINESE_INFANTRY = 50, 70
SIBERIAN_UNITS_EACH_WAY = 2  # 9.15

TRAINS = "trains"
"""A side's count of its units moved by rail this turn: all, and those on the Trans-Siberian."""


def heading(board: Board, place: str) -> str | None:
    """9.21: the word for the ports that are listed with this port, or under this box."""
    if box := board.scenario.grid.get(place):
        return box.ports or None
    features = board.map.hexes[place].features
    return next((feature for feature in features if feature.startswith("ports-")), None)


def box_for(board: Board, place: str) -> str | None:
    """A box itself, or the one at the head of a port."""
    if place in board.scenario.grid:
        return place
    word = heading(board, place)
    return next((name for name, box in board.scenario.grid.items() if box.ports == word), None)


def area_of(board: Board, place: str) -> str:
    """9.22. The sheet of a scenario lies wholly in one."""
    box = box_for(board, place)
    return board.scenario.grid[box].area if box else ""


def _routes(board: Board, start: str, way: str) -> list[str]:
    boxes = board.scenario.grid
    return [n for n in boxes if n in getattr(boxes[start], way) or start in getattr(boxes[n], way)]


def open_boxes(board: Board, unit: Unit) -> list[str]:
    """16.21, 16.22. The grid is the US Player's."""
    if not board.scenario.grid or board.alliance(unit.side) != "US":
        return []
    allowed = board.scenario.nation_of_country.keys() - restrictions.closed_countries(board, unit)
    allowed = allowed | {"USA"} if board.nation(unit) in WELCOME_IN_THE_USA else allowed - {"USA"}
    boxes = board.scenario.grid.items()
    return [name for name, box in boxes if allowed & board.scenario.countries([box.country])]


def check_box_is_open(board: Board, unit: Unit, place: str) -> None:
    """A hex or a box."""
    if place in board.map.hexes:
        restrictions.check_may_enter(board, unit, place)
    elif place not in open_boxes(board, unit):
        is_us = board.alliance(unit.side) == "US" and place in board.scenario.grid
        message = f"{unit.id} may not enter {place}"
        why = ": national policy forbids it" if is_us else ""
        raise IllegalOrderError("16.21" if is_us else "9.2", message + why, "choose another place")


def overland(board: Board, unit: Unit) -> list[str]:
    """9.3: the boxes that a unit on the grid can reach without a ship."""
    if unit.place not in board.scenario.grid:
        return []
    return [box for box in _routes(board, unit.place, "overland") if box in open_boxes(board, unit)]


def gateways(board: Board, unit: Unit) -> tuple[str, ...]:
    """9.3: the boxes that a unit can march into, or out of."""
    boxes = board.scenario.grid
    return tuple(box for box in open_boxes(board, unit) if boxes[box].gateway)


def costs_onto_the_map(board: Board, box: Box, *, mechanized: bool, hovers: bool) -> dict[str, int]:
    """9.3: a unit pays for the first hex as if it came across open country."""
    if hovers:
        return special_units.terrain_costs(board, box.gateway)
    terrains = ((h, board.ground.terrain(h)) for h in box.gateway if h in board.ground.land)
    costs = ((hex_, t.mechanized if mechanized else t.infantry) for hex_, t in terrains)
    return {hex_: cost * weather.going(board, hex_) for hex_, cost in costs}


def sailings(board: Board, unit: Unit) -> list[str]:
    """The friendly ports, and the boxes, to which a land unit could be shipped."""
    if board.alliance(unit.side) != "US":
        return []
    words, boxes = {heading(board, unit.place)}, []
    if start := box_for(board, unit.place):
        boxes = [start, *_routes(board, start, "sea")]  # 9.23
        if unit.place == start:
            words |= {heading(board, box) for box in boxes}
        boxes = [box for box in boxes if box in open_boxes(board, unit)]
    if not (words := words - {None}) and not boxes:
        return []
    closed = board.ground.within(restrictions.closed_countries(board, unit))
    ports = (port for port in board.ground.ports if heading(board, port) in words)
    ports = (port for port in ports if port not in closed and _is_open(board, unit, port))
    return [place for place in (*ports, *boxes) if place != unit.place]


def _is_open(board: Board, unit: Unit, port: str) -> bool:
    is_barred = special_units.barred_to_hovercraft(board, [unit], port)
    is_free = not (is_barred or board.strangers_at(port, unit.side))
    return is_free and board.is_friendly(port, unit.side)


def free_the_trains(board: Board, side: str) -> None:
    if board.secret(side, TRAINS):
        board.change_in_secret(side, events.secret(side, TRAINS, None), rule="9.1")


class Railroads:
    """The lines that are open to one side in one phase."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._alliance = board, board.alliance(side)
        if self._alliance == "Soviet":
            self.rule, self._name = "9.11", "a primary railroad of the USSR or its European allies"
            self._lines, land = board.ground.primary_rails, supply.railroad_land(board, side)
        else:
            self.rule, self._name = "9.12", "a railroad in China"
            self._lines, land = board.ground.rails, board.ground.within(supply.china(board))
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
        if (way := siberian_way(board, unit.side, route)) and trains[
            way
        ] == SIBERIAN_UNITS_EACH_WAY:
            message = f"the Trans-Siberian has taken its two units {way} this turn"
            raise IllegalOrderError("9.15", message, f"leave {unit.id} for the next turn")
        trains.update(["all", way] if way else ["all"])
        change = events.secret(unit.side, TRAINS, dict(trains))
        board.change_in_secret(unit.side, change, rule=self.rule)


def siberian_way(board: Board, side: str, route: Path) -> str:
    """9.15: east or west, for a ride that counts against the Trans-Siberian; or else empty."""
    is_limited = board.alliance(side) == "Soviet" and board.special.limits_the_trans_siberian
    if not (is_limited and any(board.ground.sheet_of(hex_) == "SE" for hex_ in route)):
        return ""
    return "east" if _easting(board, route[-1]) >= _easting(board, route[0]) else "west"


def _easting(board: Board, hex_: str) -> float:
    return board.map.spot(hex_)[0]
