"""5.1 and 10.21 Carries out the `move` orders of one phase, and checks stacking at its end."""

from collections.abc import Callable, Mapping, Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.games.moscow import arrival, grid, restrictions, stacking, zero_strength
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.movement import Marching, points
from pbm.games.moscow.orders import Carry, Move
from pbm.wargame.stacking import check_arrivals

SEATS = {"US": 2, "WG": 1}  # 10.21: the infantry divisions that a corps HQ can carry


def seats(board: Board, unit: Unit) -> int:
    counter = board.counter(unit)
    return SEATS.get(counter.nation, 0) if counter.kind == "corps HQ" else 0


def is_foot(board: Board, unit: Unit) -> bool:
    counter = board.counter(unit)
    return not (counter.is_mechanized or counter.is_air or counter.is_hq)


class March:
    """`admit` raises for a unit that the phase does not let move, as Reaction may (10.22)."""

    def __init__(
        self, marching: Marching, admit: Callable[[Unit], None] = lambda unit: None
    ) -> None:
        self.marching, self.board, self._admit = marching, marching.board, admit
        self._ordered: set[str] = set()
        self._moved: set[str] = set()
        self._last_arrival: dict[str, Order] = {}
        self._left_by_hq: dict[str, Order] = {}

    def take(self, name: str) -> Unit:
        """A land unit that has had no other order in this phase."""
        unit = self.board.in_play(self.marching.side, name, "5.0")
        if self.board.is_air(unit):
            raise IllegalOrderError("5.0", f"{name} is an air unit", "use `fly` or `ferry`")
        if self.board.kind(unit) == "naval":
            raise IllegalOrderError("13.11", f"{name} is a naval unit", "use `sail`")
        if name in self._ordered:
            raise IllegalOrderError("5.13", f"{name} has two moves", "give its whole path in one")
        restrictions.check_free(unit)
        restrictions.check_not_pinned(unit, self.marching.pinned)
        self._ordered.add(name)
        return unit

    def move(self, order: Move) -> None:
        parties: dict[tuple[str, Path], list[Unit]] = {}
        for name in order.units:
            with self.board.judging(order):
                unit = self.take(name)
                self._check_may_move(unit)
                path = self.marching.path_for(unit, order.path, order.goal)
                leavers = [(u, way[-1]) for (_, way), party in parties.items() for u in party]
                self.board.special.check_leaving(self.board, [*leavers, (unit, path[-1])])
                self._admit(unit)
                parties.setdefault((unit.place, path), []).append(unit)
        riders = self._riders(order, {u.id: path for (_, path), us in parties.items() for u in us})
        for (start, path), units in parties.items():
            if order.goal and self.board.advises:
                cost = points(self.marching.cost(units[0], path))
                route = " ".join((start, *path))
                self.board.note(order, f"{listing(names(units))}: {route}, at a cost of {cost}")
            self.go(units, path, "march", "5.0", order)
        for unit, path in riders:
            self.go([unit], path, "carried", "10.21", order)

    def go(self, units: Sequence[Unit], path: Path, how: str, rule: str, order: Order) -> None:
        before = len(self.board.events)
        if not (units := self.board.surviving(names(units))):  # lost as their nation changed sides
            return
        arrival.go(self.board, units, path, how, rule, order)
        self._moved.update(names(units))
        self._last_arrival[path[-1]] = order
        if any(self.board.counter(unit).is_hq for unit in units):  # 8.11: the limit there falls
            self._left_by_hq[units[0].place] = order
        if any(
            event.kind in ("eliminated", "joined", "roused") for event in self.board.events[before:]
        ):
            self.marching.survey()

    def _check_may_move(self, unit: Unit) -> None:
        if not self.marching.full and not self.board.counter(unit).is_mechanized:
            raise IllegalOrderError(
                "5.0",
                f"{unit.id} is not mechanized, and cannot move in this phase",
                "only units with an allowance of 5 or more can, and infantry that an HQ carries",
            )

    def _riders(self, order: Move, paths: Mapping[str, Path]) -> list[tuple[Unit, Path]]:
        """`paths` holds the order's legal moves."""
        riders: list[tuple[Unit, Path]] = []
        for clause in order.clauses:
            for name in clause.units:
                with self.board.judging(clause):
                    unit = self.take(name)
                    hq = self._carrier(unit, order)
                    if hq.id in paths:  # otherwise the fault is the HQ's
                        taken = sum(rider.place == hq.place for rider, _ in riders)
                        riders.append((unit, self._ride(unit, clause, hq, paths[hq.id], taken)))
        return riders

    def _carrier(self, unit: Unit, order: Move) -> Unit:
        board = self.board
        hqs = [hq for hq in map(board.unit, order.units) if seats(board, hq)]
        if not hqs:
            message = f"no US or West German corps HQ moves here to carry {unit.id}"
            raise IllegalOrderError("10.21", message, "let it walk")
        beside = [hq for hq in hqs if hq.place == unit.place]
        if not beside or not is_foot(board, unit):
            message = f"{unit.id} is not infantry that starts with {listing(names(hqs), 'or')}"
            raise IllegalOrderError("10.21", message, "give it a move of its own")
        return beside[0]

    def _ride(self, unit: Unit, clause: Carry, hq: Unit, path: Path, taken: int) -> Path:
        if taken == seats(self.board, hq):
            message = f"{hq.id} can carry only {taken}"
            raise IllegalOrderError("10.21", message, f"let {unit.id} walk")
        if clause.hex and clause.hex not in path:
            way_out = f"{unit.id} can get off at {listing(path, 'or')}"
            raise IllegalOrderError("10.21", f"{hq.id} does not enter {clause.hex}", way_out)
        ride = path[: path.index(clause.hex) + 1] if clause.hex else path
        for hex_ in ride:
            grid.check_may_enter(self.board, unit, hex_)
        restrictions.check_may_stop(self.board, unit, ride[-1])
        self._admit(unit)
        return ride

    def finish(self) -> None:
        """8.0: a letter that overstacks a hex is returned, rather than costing its writer units."""
        board = self.board
        # A unit whose own move was faulty is still here only for that reason.
        stuck = self._ordered - self._moved if board.strict else set()

        def breach(board: Board, hex_: str, stack: Sequence[Unit]) -> IllegalOrderError | None:
            return stacking.breach(board, hex_, [unit for unit in stack if unit.id not in stuck])

        check_arrivals(board, breach, self.marching.side, self._left_by_hq | self._last_arrival)
        zero_strength.warn_of_exposed(board, self.marching.side, self._last_arrival)
        zero_strength.sweep(board)
