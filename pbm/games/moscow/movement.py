"""5.0 Land movement: how far a unit may go, and by which path."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from pbm.engine.figures import figure
from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Reach
from pbm.engine.position import Unit
from pbm.games.moscow import zero_strength, zones
from pbm.games.moscow.board import Board
from pbm.games.moscow.charts import POINT
from pbm.games.moscow.supply import Supply

Path = tuple[str, ...]

BONUS = 3 * POINT  # 5.2


def points(twelfths: int) -> str:
    return figure(Fraction(twelfths, POINT))


def _held_by_enemy(unit: Unit, hex_: str) -> IllegalOrderError:
    message = f"{unit.id} cannot enter {hex_}, which holds enemy units"
    return IllegalOrderError("5.12", message, "stop next to it, and attack")


class Marching:
    """The terms on which one side moves in one phase. Supply is judged once, at its start (6.0).

    `full` is the Land Movement Phase. In the Reaction and Mechanized Phases units go at half rate.
    """

    def __init__(self, board: Board, side: str, *, full: bool) -> None:
        self.board, self.side, self.full = board, side, full
        supply = Supply(board, side)
        self.supplied = {unit.id for unit in board.land_units(side) if supply.reaches(unit)}
        self.survey()

    def survey(self) -> None:
        """Find where the enemy stands. Only an overrun changes that within a phase."""
        self.enemies = self.board.enemy_hexes(self.side)
        self.zones = zones.enemy_zones(self.board, self.side)
        self._helpless = {
            hex_
            for hex_ in self.enemies
            if zero_strength.is_helpless(self.board, self.board.land_at(hex_))
        }

    def _overruns(self, unit: Unit, hex_: str) -> bool:
        """11.93, 11.94: whether the unit's zone would destroy all that holds the hex."""
        return hex_ in self._helpless and zones.exerts_zone(self.board, unit)

    def _is_open(self, unit: Unit, here: str, there: str) -> bool:
        """5.12. An enemy that falls as the unit comes next to it is gone before the next step."""
        if there not in self.enemies:
            return True
        return self._overruns(unit, there) and there in zones.zone_around(self.board, here)

    def allowance(self, unit: Unit) -> int:
        allowance = self.board.counter(unit).movement * POINT
        if not self.full:
            allowance //= 2  # 4.2, 10.22
        if unit.id not in self.supplied:
            allowance = allowance // 2 // POINT * POINT  # 6.31: the fraction is dropped
        return allowance

    def bonus(self, unit: Unit, path: Sequence[str] = ()) -> int:
        """5.2: for a unit that starts outside enemy zones of control, and stays out."""
        if not self.full or not self.zones.isdisjoint((unit.place, *path)):
            return 0
        return BONUS if unit.id in self.supplied else BONUS // 2

    def _steps(self, unit: Unit, here: str) -> Iterator[tuple[str, int]]:
        mechanized = self.board.counter(unit).is_mechanized
        leaving = POINT if here in self.zones else 0  # 7.11
        for there, cost in self.board.ground.costs_from(here, mechanized=mechanized).items():
            if self._is_open(unit, here, there):
                yield there, cost + leaving

    def cost(self, unit: Unit, path: Sequence[str]) -> int:
        return sum(dict(self._steps(unit, a))[b] for a, b in pairwise((unit.place, *path)))

    def can_afford(self, unit: Unit, path: Sequence[str]) -> bool:
        if self.full and len(path) == 1:  # 5.13: one hex is always possible
            return True
        return self.cost(unit, path) <= self.allowance(unit) + self.bonus(unit, path)

    def _reach(self, unit: Unit, start: str, avoid: Collection[str], limit: int | None) -> Reach:
        return Reach(start, lambda h: (s for s in self._steps(unit, h) if s[0] not in avoid), limit)

    def destinations(self, unit: Unit, avoid: Collection[str] = ()) -> dict[str, Path]:
        """Every hex that the unit can reach, with the cheapest legal path to it."""
        found: dict[str, Path] = {}
        if self.full:
            found = {t: (t,) for t, _ in self._steps(unit, unit.place) if t not in avoid}
        searches = [(set(avoid), self.allowance(unit))]
        if bonus := self.bonus(unit):
            searches.insert(0, ({*avoid, *self.zones}, self.allowance(unit) + bonus))
        for closed, limit in searches:
            reach = self._reach(unit, unit.place, closed, limit)
            found |= {goal: reach.path(goal) for goal in reach.cost if goal != unit.place}
        return found

    def path_for(self, unit: Unit, listed: Path, goal: str) -> Path:
        """The legal path that an order means: the hexes listed, then the cheapest way on."""
        path = listed[1:] if listed[:1] == (unit.place,) else listed
        for here, there in pairwise((unit.place, *path)):
            self._check_step(unit, here, there)
        if goal and goal != (unit.place, *path)[-1]:
            path = self._extend(unit, path, goal)
        if not path:
            way_out = "list the hexes that it enters, or write `to` and the last one"
            raise IllegalOrderError("5.0", f"{unit.id} would stay in {unit.place}", way_out)
        if not self.can_afford(unit, path):
            raise self._too_far(unit, path)
        return path

    def _check_step(self, unit: Unit, here: str, there: str) -> None:
        if there not in self.board.map.neighbours[here]:
            message = f"{unit.id} cannot step from {here} to {there}, which is not next to it"
            raise IllegalOrderError("5.0", message, f"list every hex, or write `to {there}`")
        self.board.ground.check_step(here, there, "5.32")
        if not self._is_open(unit, here, there):
            raise _held_by_enemy(unit, there)

    def _extend(self, unit: Unit, path: Path, goal: str) -> Path:
        self.board.ground.check_land(goal, "5.32")
        if goal in self.enemies and not self._overruns(unit, goal):
            raise _held_by_enemy(unit, goal)
        start, most = (unit.place, *path)[-1], self.allowance(unit) + self.bonus(unit)
        for shunned in (set(self.board.special.hexes_to_avoid(self.board, self.side)), set()):
            # The cheapest way may forfeit a bonus that a longer one keeps.
            for avoid in (shunned, shunned | self.zones):
                reach = self._reach(unit, start, avoid, most)
                if goal in reach.cost and self.can_afford(unit, path + reach.path(goal)):
                    return path + reach.path(goal)
            if self.full and not path and goal in dict(self._steps(unit, start)):
                return (goal,)  # 5.13
        reach = self._reach(unit, start, (), None)
        if goal not in reach.cost:
            message = f"enemy units and terrain close every way from {start} to {goal}"
            raise IllegalOrderError("5.12", message, f"choose another hex for {unit.id}")
        return path + reach.path(goal)

    def _too_far(self, unit: Unit, path: Path) -> IllegalOrderError:
        needs, has = self.cost(unit, path), self.allowance(unit) + self.bonus(unit, path)
        within = [n for n in range(1, len(path)) if self.can_afford(unit, path[:n])]
        way_out = f"it can get as far as {path[within[-1] - 1]}" if within else "it cannot start"
        if unit.id not in self.supplied:
            way_out += ", being out of supply (6.31)"
        elif self.bonus(unit) and not self.bonus(unit, path):
            way_out += ", and has no bonus on a path that enters an enemy zone of control (5.2)"
        return IllegalOrderError(
            "5.13",
            f"{unit.id} needs {points(needs)} movement points to reach {path[-1]} "
            f"and has {points(has)}",
            way_out,
        )
