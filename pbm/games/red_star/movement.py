"""Movement: which hexes a ground unit may enter, and at what cost."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbm.engine.figures import figure, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
from pbm.games.red_star import arrivals, assault, stacking, zones
from pbm.games.red_star.board import EXITED, Board, Mark, Piece, foe
from pbm.games.red_star.charts import POINT
from pbm.games.red_star.scenario import USSR

_SCALE = 64
"""A search counts each half point as this, and each zone that is left as 1, to break ties."""


def check_can_move(piece: Piece) -> None:
    name, marks = piece.code, piece.marks
    if piece.counter.is_helicopter:
        message = f"{name} is a helicopter"
        raise IllegalOrderError("Helicopters B", message, "it flies in the offensive letter")
    if not piece.counter.move:
        raise IllegalOrderError("Movement A", f"{name} has no movement allowance", "leave it out")
    if Mark.FIRED in marks:
        raise IllegalOrderError(
            "Movement E", f"{name} has fired in this player-turn", "leave it out"
        )
    if Mark.HALTED in marks:
        raise IllegalOrderError("Movement L", f"{name} has finished its move", "give it one order")
    if Mark.ENTRENCHED in marks:
        way_out = f"`unentrench {name}` lets it move next turn"
        raise IllegalOrderError("Entrenchment E", f"{name} is entrenched", way_out)


class Way:
    """The map as one unit finds it. A unit that is still waiting starts from off the map."""

    def __init__(self, board: Board, mover: Piece) -> None:
        self._board, self._mover, self._ground = board, mover, board.ground
        self._friends: Tally[str] = Tally()
        for friend in board.troops(mover.side):
            self._friends[friend.place] += friend.counter.points * (friend.id != mover.id)
        self.enemies = {enemy.place for enemy in board.troops(foe(mover.side))}
        self._overflown = {h.place for h in board.helicopters() if not board.predates(2)}
        self.zone = zones.controlled_by(board, foe(mover.side))
        edge = board.scenario.exit
        self._exits = board.ground.edge(edge) if edge and mover.side == USSR else []

    def enter(self, here: str, there: str, spent: int, *, assaulting: bool = False) -> int:
        """The half points spent once the unit is in the next hex."""
        mover, cost = self._mover, self._cost(here, there)
        self._check_is_open(here, there, assaulting=assaulting)
        if spent and not mover.is_fit:
            state = "crippled" if mover.is_crippled else "disrupted"
            raise IllegalOrderError("Results", f"{mover.code} is {state}", "it can move one hex")
        if spent and spent + cost > mover.counter.move * POINT:  # A: one hex is always allowed
            message = f"{mover.code} would have spent {as_points(spent + cost)} points at {there}"
            raise IllegalOrderError("Movement C", message, f"it has {mover.counter.move}")
        return spent + cost

    def _cost(self, here: str, there: str) -> int:
        board, counter = self._board, self._mover.counter
        if there == EXITED:
            if here not in self._exits:
                message = f"no unit can leave the map from {here}"
                raise IllegalOrderError("Sectors", message, "`move` it on the map instead")
            return POINT
        if there in self._ground.lakes:
            raise IllegalOrderError("Terrain", f"{there} is a lake", "go round it")
        if here not in board.map.hexes:
            return self._cost_of_entry(there)
        if there not in board.map.neighbours[here]:
            raise IllegalOrderError("Movement C", f"{there} is not next to {here}")
        if (hop := self._ground.hops(counter, here).get(there)) is None:
            raise IllegalOrderError("Sectors", f"{there} is out of bounds", "stay in the area")
        return hop.by_road if self._has_the_road(there) else hop.cross_country

    def _cost_of_entry(self, there: str) -> int:
        arrivals.check_can_enter(self._board, self._mover, there)
        if self._board.recruits[self._mover.code].force.arrives == "column":
            return 0  # Scenario Seven: it is placed there
        road = frozenset(["road"] if there in self._ground.roads else [])
        hop = self._ground.hop(self._mover.counter, there, road)
        return hop.by_road if self._has_the_road(there) else hop.cross_country

    def _has_the_road(self, there: str) -> bool:
        """J: only a one-point unit has, and only in a hex with no other unit, even a helicopter."""
        is_empty = not (self._friends[there] or there in self.enemies or there in self._overflown)
        return is_empty and self._mover.counter.points == 1

    def _check_is_open(self, here: str, there: str, *, assaulting: bool) -> None:
        board, mover, limit = self._board, self._mover, stacking.LIMIT
        if there in self.enemies and assaulting and here in board.map.hexes:
            assault.check_can_join(board, mover, there)
            limit = stacking.LIMIT_ASSAULTING_A_TOWN if there in self._ground.towns else limit
        elif there in self.enemies:
            is_held = any(not enemy.is_crippled for enemy in board.at(there, foe(mover.side)))
            if is_held or self._friends[there]:
                way_out = "go round it, or `assault` it from a hex on the map"
                raise IllegalOrderError("Movement G", f"the enemy is in {there}", way_out)
        if (total := self._friends[there] + mover.counter.points) > limit:  # H
            raise stacking.too_many(there, total, limit)

    def route(self, waypoints: Sequence[str]) -> tuple[str, ...]:
        """A path through these hexes, by the cheapest way between those that do not touch."""
        path, here = [], self._mover.place
        for goal in waypoints:
            if here not in self._board.map.hexes or goal in self._board.map.neighbours[here]:
                path.append(goal)
            elif goal != here:
                path += self._search(here, goal)
            here = goal
        return tuple(path)

    def _search(self, start: str, goal: str) -> tuple[str, ...]:
        if path := Reach(start, lambda here: self._steps(here, goal), goal=goal).found():
            return path
        if goal in self._ground.lakes:
            raise IllegalOrderError("Terrain", f"{goal} is a lake", "name another hex")
        if goal == EXITED and not self._exits:
            message = "your units cannot leave the map in this scenario"
            raise IllegalOrderError("Sectors", message, "`move` them instead")
        if goal != EXITED and not self._ground.is_in_bounds(start, goal):
            raise IllegalOrderError("Sectors", f"{goal} is out of bounds", "stay in the area")
        nearby = some_of(self._ground.hops(self._mover.counter, start), 6)
        message = f"no open path leads from {start} to {goal}"
        raise IllegalOrderError("Movement C", message, f"give its hexes, starting with {nearby}")

    def reach(self, start: str, points: int) -> Reach:
        """Every hex within some half points, by paths that brush nobody aside."""
        return Reach(start, self._steps, (points + 1) * _SCALE - 1)

    def costs(self, start: str, points: int) -> dict[str, int]:
        """The same hexes, with the half points that each costs."""
        return {hex_: cost // _SCALE for hex_, cost in self.reach(start, points).cost.items()}

    def _steps(self, here: str, goal: str = "") -> Iterator[tuple[str, int]]:
        room, risk = stacking.LIMIT - self._mover.counter.points, here in self.zone
        for there, hop in self._ground.hops(self._mover.counter, here).items():
            if there == goal or (there not in self.enemies and self._friends[there] <= room):
                cost = hop.by_road if self._has_the_road(there) else hop.cross_country
                yield there, cost * _SCALE + risk
        if goal == EXITED and here in self._exits:
            yield EXITED, POINT * _SCALE + risk


def as_points(halves: int) -> str:
    return figure(Fraction(halves, POINT))
