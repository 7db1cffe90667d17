"""Movement: terrain, zones of control, arrivals, leaving the map, and stacking."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from pbm.engine.figures import figure, some_of
from pbm.engine.grid.paths import Path
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Orders
from pbm.games.classic.model import settings
from pbm.games.classic.model.board import OFF_MAP, WAITING, Board, names
from pbm.games.classic.model.ground import POINT, points
from pbm.games.classic.model.orders import PROPOSALS, Move
from pbm.games.classic.model.settings import exact
from pbm.games.classic.rules import victory
from pbm.games.classic.rules.proposals import PhaseOfPlay
from pbm.wargame import movement, stacking

_IN_A_ZONE = "an enemy zone of control"


def gates(board: Board, unit: Unit) -> list[str]:
    """The hexes by which a reinforcement can come on, as things stand."""
    shy = not board.rules.arrivals.in_zones or any(c.no_entering_zones for c in board.conditions)
    closed = board.enemy_hexes(unit.side).union(board.enemy_zones(unit.side) if shy else ())
    return sorted(filter(board.ground.is_open, board.counter(unit).places - closed))


class March:
    """One unit's move. `ahead` counts the units that have come on by each hex before it."""

    def __init__(
        self, board: Board, unit: Unit, phase: settings.Phase, ahead: Mapping[str, int]
    ) -> None:
        self._board, self._unit, self._phase, self._ahead = board, unit, phase, ahead
        self._allowance = board.counter(unit).movement * POINT
        self._enemies, self._zones = board.enemy_hexes(unit.side), board.enemy_zones(unit.side)
        self._exits = victory.exits(board, unit.side)
        self._shyness = next((c for c in board.conditions if c.no_entering_zones), None)
        slowing = [c for c in board.conditions if c.hexes and not phase.along]
        self._slowed = min(slowing, key=lambda condition: condition.hexes or 0, default=None)

    def _costs(self, here: str) -> Mapping[str, int]:
        """Of each step that the ground allows."""
        board, along = self._board, self._phase.along
        if here == WAITING:
            each, is_column = points(board.rules.arrivals.cost), board.rules.arrivals.column
            return {g: each * (1 + is_column * self._ahead[g]) for g in gates(board, self._unit)}
        steps = board.ground.steps.get(here, {})
        if along:
            return {
                t: POINT for t in board.map.neighbours[here] if along in board.map.between(here, t)
            }
        return {**steps, OFF_MAP: POINT} if here in self._exits else steps

    def _breach(self, here: str, there: str, *, is_first: bool) -> IllegalOrderError | None:
        """What the enemy forbids."""
        zones, name = self._board.rules.zones, self._unit.id
        if there in self._enemies:
            rule = self._board.rules.movement.rule
            return IllegalOrderError(rule, f"the enemy holds {there}", "go round it")
        if here in self._zones and not is_first:
            message = f"{name} enters {_IN_A_ZONE} at {here}"
            return IllegalOrderError(zones.rule, message, "it must stop there")
        if here in self._zones and zones.leaving == "never":
            message = f"{name} starts in {_IN_A_ZONE} at {here}"
            return IllegalOrderError(zones.rule, message, "it cannot move")
        if there in self._zones and here in self._zones and zones.leaving == "not-into-another":
            message = f"{here} and {there} are both in enemy zones of control"
            return IllegalOrderError(zones.rule, message, "leave all such zones first")
        if there in self._zones and self._shyness:
            message = f"no unit enters {_IN_A_ZONE} in {self._shyness.name}, and {there} is in one"
            return IllegalOrderError(self._shyness.rule, message, "stop short of it")
        return None

    def _ways(self, here: str) -> Mapping[str, int]:
        is_first, costs = here == self._unit.place, self._costs(here) if here != OFF_MAP else {}
        if here in self._zones and not is_first:
            return {}
        least = self._allowance // self._slowed.hexes if self._slowed and self._slowed.hexes else 0
        steps = costs.items()
        return {t: max(c, least) for t, c in steps if not self._breach(here, t, is_first=is_first)}

    def destinations(self) -> dict[str, Path]:
        return movement.destinations(self._ways, self._unit.place, self._allowance)

    def route(self, order: Move) -> Path:
        start, name = self._unit.place, self._unit.id
        path = movement.path_meant(start, order.path, order.goal, self._check_steps, self._extend)
        if not path:
            raise IllegalOrderError("", f"{name} goes nowhere", "give it a hex, or leave it out")
        self._check_steps(path)
        if not self._is_in_reach(path):
            way_out = movement.how_far(movement.longest_part(path, self._is_in_reach))
            if (slowed := self._slowed) and slowed.hexes and len(path) > slowed.hexes:
                message = f"{name} moves {len(path)} hexes, and {slowed.name} allows {slowed.hexes}"
                raise IllegalOrderError(slowed.rule, message, way_out)
            cost, has = (figure(exact(n / POINT)) for n in (self._cost(path), self._allowance))
            message = f"{name} needs {cost} movement points, and has {has}"
            raise IllegalOrderError(self._board.rules.movement.rule, message, way_out)
        return path

    def _cost(self, path: Path) -> int:
        return movement.cost_of(self._costs, self._unit.place, path)

    def _is_in_reach(self, path: Path) -> bool:
        """One hex always is."""
        most = self._slowed.hexes if self._slowed else None
        return len(path) == 1 or (
            self._cost(path) <= self._allowance and len(path) <= (most or 999)
        )

    def _check_steps(self, path: Path) -> None:
        for index, (here, there) in enumerate(pairwise((self._unit.place, *path))):
            if here == OFF_MAP or there not in self._costs(here):
                raise self._no_step(here, there)
            if breach := self._breach(here, there, is_first=not index):
                raise breach

    def _no_step(self, here: str, there: str) -> IllegalOrderError:
        board, name = self._board, self._unit.id
        if here == WAITING:
            open_ = some_of(gates(board, self._unit))
            way_out = f"it can come on at {open_}" if open_ else "it must wait"
            return IllegalOrderError(
                board.rules.arrivals.rule, f"{name} cannot come on at {there}", way_out
            )
        if there not in board.map.neighbours.get(here, ()):
            return IllegalOrderError(
                "", f"{there} is not next to {here}", "list every hex, or use `to`"
            )
        if along := self._phase.along:
            message = f"no {along} leads from {here} to {there}"
            return IllegalOrderError(self._phase.rule, message, f"stay on the {along}")
        word, rule = board.ground.why_barred(here, there)
        return IllegalOrderError(
            rule, f"the {word} bars the way from {here} to {there}", "go round"
        )

    def _extend(self, path: Path, goal: str) -> Path:
        if not path and (short := self.destinations().get(goal)):
            return short
        here = path[-1] if path else self._unit.place
        if onward := movement.cheapest_path(self._ways, here, goal):
            return (*path, *onward)
        # The way that the ground allows shows what stops it.
        if goal != WAITING and (onward := movement.cheapest_path(self._on_the_ground, here, goal)):
            return (*path, *onward)
        message = f"no way takes {self._unit.id} from {here} to {goal}"
        raise IllegalOrderError(self._board.rules.movement.rule, message, "choose another hex")

    def _on_the_ground(self, here: str) -> Mapping[str, int]:
        return {} if here == OFF_MAP else self._costs(here)


class Movement(PhaseOfPlay):
    name = "movement"
    accepts = (Move, *PROPOSALS)

    def terms(self, board: Board) -> settings.Phase:
        return next(phase for phase in board.rules.phases[self.sides[0]] if phase.do == self.name)

    def due(self, board: Board, side: str) -> list[Unit]:
        """Reinforcements come on in the ordinary movement phase."""
        waiting = board.at(WAITING, side) if self.name == "movement" else ()
        return [
            u for u in waiting if board.counter(u).places and board.counter(u).turn <= board.turn
        ]

    def movers(self, board: Board, side: str) -> list[Unit]:
        types, on_map = self.terms(board).types, board.on_map(side)
        able = (u for u in on_map if board.counter(u).movement)
        return [
            *(u for u in able if not types or board.counter(u).kind in types),
            *self.due(board, side),
        ]

    def reach(self, board: Board, unit: Unit) -> dict[str, Path]:
        """Wherever in a column it comes."""
        last = len(self.due(board, unit.side)) - 1
        ahead = dict.fromkeys(board.counter(unit).places, last)
        return March(board, unit, self.terms(board), ahead).destinations()

    def has_business(self, board: Board, side: str) -> bool:
        return any(self.reach(board, unit) for unit in self.movers(board, side))

    def is_waived(self, board: Board, side: str, waivers: Mapping[str, object]) -> bool:
        return self.name == "extra" and self.name in waivers

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        return [unit.id for unit in self.movers(board, side) if unit.place == hex_]

    def play(self, board: Board, side: str, orders: Orders) -> None:
        able, terms = set(names(self.movers(board, side))), self.terms(board)
        moved, ahead, arrivals = set[str](), Counter[str](), dict[str, Order]()
        for order, name in ((o, name) for o in of_type(Move, orders) for name in o.units):
            with board.judging(order):
                unit = board.own(side, name)
                if name in moved or name not in able:
                    raise self._refusal(board, unit, has_moved=name in moved)
                path = March(board, unit, terms, ahead).route(order)
                board.go(unit, path, "entered" if unit.place == WAITING else "moved", terms.rule)
                moved.add(name)
                ahead[path[0]] += unit.place == WAITING
                arrivals[path[-1]] = order
        arrivals.pop(OFF_MAP, None)
        limit = stacking.at_most(board.rules.stacking.limit, board.rules.stacking.rule)
        stacking.check_arrivals(board, limit, side, arrivals)
        self._check_all_came(board, side)
        board.then(victory.Reckoning())

    def _refusal(self, board: Board, unit: Unit, *, has_moved: bool) -> IllegalOrderError:
        if has_moved:
            rule = board.rules.movement.rule
            return IllegalOrderError(rule, f"{unit.id} has moved already", "give it one order")
        if unit.place == WAITING and board.counter(unit).places:
            message = f"{unit.id} comes in the movement phase of turn {board.counter(unit).turn}"
            return IllegalOrderError(board.rules.arrivals.rule, message, "leave it out")
        why = "cannot move in this phase" if board.is_on_map(unit) else "is not on the map"
        return IllegalOrderError(self.terms(board).rule, f"{unit.id} {why}", "leave it out")

    def _check_all_came(self, board: Board, side: str) -> None:
        for unit in () if board.rules.arrivals.may_wait else self.due(board, side):
            if roomy := [gate for gate in gates(board, unit) if board.room(gate) > 0]:
                if not board.strict:  # its order has lapsed
                    board.go(unit, roomy[:1], "entered", board.rules.arrivals.rule)
                    continue
                with board.judging(None):
                    way_out = f"write `move {unit.id} to {roomy[0]}`"
                    raise IllegalOrderError(
                        board.rules.arrivals.rule, f"{unit.id} must come on", way_out
                    )

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {
            "terms": self.terms(board),
            "due": {unit.id: gates(board, unit) for unit in self.due(board, side)},
            "exits": sorted(victory.exits(board, side)),
            "conditions": board.conditions,
        }


class ExtraMovement(Movement):
    name = "extra"
