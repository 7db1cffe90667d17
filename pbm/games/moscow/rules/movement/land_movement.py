"""5.0 Land movement: which units may move, how far and by which path, and a phase's moves."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple, NoReturn

from pbm.engine.figures import figure, listing, some_of
from pbm.engine.grid.paths import Path, Reach
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.charts import POINT
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.orders import Carry, Move
from pbm.games.moscow.model.scenario import Box
from pbm.games.moscow.rules import restrictions, special_units, stacking, supply, weather, zones
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.movement import arrival, transport
from pbm.wargame.movement import Ways, cost_of, how_far, longest_part, path_meant
from pbm.wargame.stacking import check_arrivals

BONUS = 3 * POINT  # 5.2

SEATS = {"US": 2, "WG": 1}  # 10.21: the infantry divisions that a corps HQ can carry


def free_units(board: Board, side: str) -> list[Unit]:
    """The land units, on the map or on the grid, that nothing keeps in place."""
    units, pinned = (*board.land_units(side), *board.boxed(side)), board.special.pinned(board, side)
    waiting = {*pinned, *(unit.id for unit in units if Mark.ORBITAL in unit.marks)}
    return [unit for unit in units if unit.id not in waiting and not restrictions.why_tied(unit)]


def can_march(board: Board, unit: Unit) -> bool:
    box = board.scenario.grid.get(unit.place)
    return not box or bool(box.gateway)


def mechanized_units(board: Board, side: str) -> list[Unit]:
    units = free_units(board, side)
    return [unit for unit in units if board.counter(unit).is_mechanized and can_march(board, unit)]


def points(twelfths: int) -> str:
    return figure(Fraction(twelfths, POINT))


def _held_by_enemy(unit: Unit, hex_: str) -> IllegalOrderError:
    message = f"{unit.id} cannot enter {hex_}, which holds units that are not yours"
    return IllegalOrderError("5.12", message, "stop next to it, and attack")


class Gait(NamedTuple):
    """All that sets one unit's steps apart from another's."""

    mechanized: bool
    airmobile: bool
    overruns: bool
    """Its zone destroys helpless enemies (11.93, 11.94)."""
    closed: frozenset[str]
    hovers: bool
    boxes: tuple[str, ...]
    """Those of the grid that it can march into (9.3)."""


class Marching:
    """The terms on which one side moves in one phase. Supply is judged once, at its start (6.0).

    `full` is the Land Movement Phase. In the Reaction and Mechanized Phases units go at half rate.
    """

    def __init__(self, board: Board, side: str, *, full: bool) -> None:
        self.board, self.side, self.full = board, side, full
        units = *board.land_units(side), *board.boxed(side)
        self.is_supplied = supply.as_of_now(board, side, units)
        self.pinned = board.special.pinned(board, side)
        self.survey()

    def survey(self) -> None:
        """Find where the enemy stands. Only an overrun or a new enemy changes that in a phase."""
        board = self.board
        self.enemies = board.closed_hexes(self.side)
        self.zones = zones.enemy_zones(board, self.side)
        self.no_stopping = board.ground.sea | board.allied_hexes(self.side)  # 13.53, 20.2
        self._helpless = {
            hex_
            for hex_ in untried.defenseless_enemies(board, self.side)
            if untried.is_helpless(board, stack := board.land_at(hex_))
            and stack == board.enemies_at(hex_, self.side)
        }
        self._ways = cache(lambda gait: cache(partial(self._open_steps, gait)))
        self._costs_from = cache(self._work_out_costs)

    def gait(self, unit: Unit) -> Gait:
        board, counter = self.board, self.board.counter(unit)
        return Gait(
            mechanized=counter.is_mechanized,
            airmobile=counter.kind == "airmobile",
            overruns=zones.exerts_zone(board, unit),
            closed=restrictions.closed_countries(board, unit),
            hovers=special_units.is_hovercraft(board, unit),
            boxes=transport.gateways(board, unit),
        )

    def _is_open(self, gait: Gait, here: str, there: str) -> bool:
        """5.12. An enemy that falls as the unit comes next to it is gone before the next step."""
        if there not in self.enemies:
            return True
        falls = gait.overruns and there in self._helpless and here in self.board.map.hexes
        return falls and there in zones.zone_around(self.board, here)

    def allowance(self, unit: Unit) -> int:
        allowance = self.board.counter(unit).movement * POINT
        if not self.full:
            allowance //= 2  # 4.2, 10.22
        if restrictions.mood(self.board, unit) == restrictions.SEVERE:  # 16.52
            allowance //= 2
        if not self.is_supplied(unit.id):
            allowance = allowance // 2 // POINT * POINT  # 6.31: the fraction is dropped
        return allowance

    def bonus(self, unit: Unit, path: Sequence[str] = ()) -> int:
        """5.2: for a unit that starts outside enemy zones of control, and stays out."""
        if not self.full or not self.zones.isdisjoint((unit.place, *path)):
            return 0
        return BONUS if self.is_supplied(unit.id) else BONUS // 2

    def _work_out_costs(self, gait: Gait, here: str) -> dict[str, int]:
        is_held = here in self.zones and not gait.airmobile  # 7.11, 13.3
        ways, country = self._terrain_costs(gait, here), self.board.ground.country
        if gait.closed:
            ways = {t: cost for t, cost in ways.items() if country.get(t) not in gait.closed}
        return {t: cost + self._to_leave(t) for t, cost in ways.items()} if is_held else ways

    def _to_leave(self, there: str) -> int:
        """5.31 makes the point for leaving a zone a movement cost, and 17.21 doubles those."""
        return POINT * (1 if self.board.predates(2) else weather.going(self.board, there))

    def _terrain_costs(self, gait: Gait, here: str) -> dict[str, int]:
        board = self.board
        if box := board.scenario.grid.get(here):
            return transport.costs_onto_the_map(
                board, box, mechanized=gait.mechanized, hovers=gait.hovers
            )
        if gait.hovers:
            costs = special_units.terrain_costs(board, board.map.neighbours[here])
        else:
            costs = weather.costs_from(board, here, mechanized=gait.mechanized)
        if boxes := [box for box in gait.boxes if here in board.scenario.grid[box].gateway]:
            return costs | dict.fromkeys(boxes, POINT)
        return costs

    def _open_steps(self, gait: Gait, here: str) -> dict[str, int]:
        if self.enemies.isdisjoint(costs := self._costs_from(gait, here)):
            return costs
        return {t: cost for t, cost in costs.items() if self._is_open(gait, here, t)}

    def steps(self, unit: Unit) -> Ways:
        return self._ways(self.gait(unit))

    def could_reach(self, unit: Unit, goals: Set[str], limit: int) -> bool:
        """Whether so many points would take the unit into one of some hexes, were they empty."""
        gait, avoid = self.gait(unit), self.enemies - goals
        reach = Reach(unit.place, lambda h: self._costs_from(gait, h).items(), limit, avoid=avoid)
        return not goals.isdisjoint(reach.cost)

    def cost(self, unit: Unit, path: Sequence[str]) -> int:
        return cost_of(self.steps(unit), unit.place, path)

    def _can_afford(self, unit: Unit, gait: Gait, path: Path) -> bool:
        if self.full and len(path) == 1:  # 5.13: one hex is always possible
            return True
        cost = cost_of(self._ways(gait), unit.place, path)
        return cost <= self.allowance(unit) + self.bonus(unit, path)

    def _reach(
        self, unit: Unit, gait: Gait, path: Path, avoid: Set[str], limit: int | None, goal: str = ""
    ) -> Reach:
        """From the end of a path."""
        board, steps, boxes = self.board, self._ways(gait), self.board.scenario.grid

        def onward(here: str) -> Iterable[tuple[str, int]]:
            """A move that enters a box ends there."""
            return () if here in boxes and here != unit.place else steps(here).items()

        is_on_map = goal in board.map.hexes and not gait.boxes
        estimate = board.map.distances_to(goal, board.ground.cheapest_step) if is_on_map else None
        return Reach((unit.place, *path)[-1], onward, limit, goal, avoid=avoid, estimate=estimate)

    def destinations(self, unit: Unit, avoid: Collection[str] = ()) -> dict[str, Path]:
        """Every hex that the unit can reach, with the cheapest legal path to it."""
        found: dict[str, Path] = {}
        if unit.id in self.pinned:
            return found
        gait = self.gait(unit)
        if self.full:
            found = {t: (t,) for t in self._ways(gait)(unit.place) if t not in avoid}
        searches = [(set(avoid), self.allowance(unit))]
        if bonus := self.bonus(unit):
            searches.insert(0, ({*avoid, *self.zones}, self.allowance(unit) + bonus))
        for closed, limit in searches:
            found |= self._reach(unit, gait, (), closed, limit).paths()
        return {goal: path for goal, path in found.items() if goal not in self.no_stopping}

    def path_for(self, unit: Unit, listed: Path, goal: str) -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        gait = self.gait(unit)
        check, extend = partial(self._check_steps, unit, gait), partial(self._extend, unit, gait)
        path = path_meant(unit.place, listed, goal, check, extend)
        if not path:
            way_out = "list the hexes that it enters, or write `to` and the last one"
            raise IllegalOrderError("5.0", f"{unit.id} would stay in {unit.place}", way_out)
        if not self._can_afford(unit, gait, path):
            raise self._too_far(unit, gait, path)
        restrictions.check_may_stop(self.board, unit, path[-1])
        return path

    def _check_steps(self, unit: Unit, gait: Gait, path: Path) -> None:
        for here, there in pairwise((unit.place, *path)):
            if there not in self._ways(gait)(here):
                self._refuse_step(unit, here, there)

    def _refuse_step(self, unit: Unit, here: str, there: str) -> NoReturn:
        if box := self.board.scenario.grid.get(here):
            self._check_gateway(unit, box, there)
        elif there not in self.board.map.neighbours[here]:
            message = f"{unit.id} cannot step from {here} to {there}, which is not next to it"
            raise IllegalOrderError("5.0", message, f"list every hex, or write `to {there}`")
        elif not special_units.is_hovercraft(self.board, unit):
            self.board.ground.check_step(here, there, "5.32")
        self._check_goal(unit, there)
        raise _held_by_enemy(unit, there)

    def _check_gateway(self, unit: Unit, box: Box, hex_: str) -> None:
        if hex_ not in box.gateway:
            ways = self.steps(unit)(unit.place)
            way_out = f"it can enter at {some_of(ways)}" if ways else "use `ship` or `airlift`"
            message = f"{unit.id} cannot march from {unit.place} to {hex_}"
            raise IllegalOrderError("9.3", message, way_out)

    def _check_goal(self, unit: Unit, place: str) -> None:
        board = self.board
        if place in board.map.hexes and not (place in board.ground.sea and self.gait(unit).hovers):
            board.ground.check_land(place, "5.32")
        transport.check_box_is_open(board, unit, place)

    def _extend(self, unit: Unit, gait: Gait, path: Path, goal: str) -> Path:
        self._check_goal(unit, goal)
        if goal in self.enemies and not (goal in self._helpless and gait.overruns):
            raise _held_by_enemy(unit, goal)
        start, most = (unit.place, *path)[-1], self.allowance(unit) + self.bonus(unit)
        for shunned in (self.hexes_to_avoid(unit, goal), self._neutrals_to_avoid(unit, goal)):
            # The cheapest way may forfeit a bonus that a longer one keeps.
            for zones_too in (False, True):
                avoid = shunned | self.zones if zones_too else shunned
                rest = self._reach(unit, gait, path, avoid, most, goal).found()
                if rest and self._can_afford(unit, gait, path + rest):
                    return path + rest
            if self.full and not path and goal in self._ways(gait)(start):
                return (goal,)  # 5.13
        avoid = self._neutrals_to_avoid(unit, goal)
        if not (rest := self._reach(unit, gait, path, avoid, None, goal).found()):
            message = f"enemy units, borders and terrain close every way from {start} to {goal}"
            raise IllegalOrderError("5.12", message, f"choose another hex for {unit.id}")
        return path + rest

    def _neutrals_to_avoid(self, unit: Unit, goal: str) -> frozenset[str]:
        """A short cut violates no neutral (16.12): only a goal or a listed hex in it does."""
        return self.board.neutral_hexes_for(unit, but=goal)

    def hexes_to_avoid(self, unit: Unit, goal: str = "") -> frozenset[str]:
        special = self.board.special.hexes_to_avoid(self.board, self.side)
        neutrals = self._neutrals_to_avoid(unit, goal)
        return neutrals.union(special) if special else neutrals

    def _too_far(self, unit: Unit, gait: Gait, path: Path) -> IllegalOrderError:
        needs, has = self.cost(unit, path), self.allowance(unit) + self.bonus(unit, path)
        way_out = how_far(longest_part(path, partial(self._can_afford, unit, gait)))
        if not self.is_supplied(unit.id):
            way_out += ", being out of supply (6.31)"
        elif self.bonus(unit) and not self.bonus(unit, path):
            way_out += ", and has no bonus on a path that enters an enemy zone of control (5.2)"
        return IllegalOrderError(
            "5.13",
            f"{unit.id} needs {points(needs)} movement points to reach {path[-1]} "
            f"and has {points(has)}",
            way_out,
        )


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
        told = {event.kind for event in self.board.events[before:]}
        if told & {"eliminated", "joined", "roused"}:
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
            transport.check_box_is_open(self.board, unit, hex_)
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
        untried.warn_of_exposed(board, self.marching.side, self._last_arrival)
        untried.sweep(board)
