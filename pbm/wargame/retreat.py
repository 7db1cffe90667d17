"""Retreat: the ways back from a hex, the best of them, and how friends are displaced."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import Path, rings
from pbm.engine.position import Unit

Party = tuple[str, ...]
"""Units that go together."""
Wish = tuple[str, str]
"""A unit, and a hex to which it should be displaced."""
Ranking = Callable[[str], tuple[int, str]]
"""Sorts hexes, the best first."""
_Way = TypeVar("_Way", str, Path)
"""A hex, in a game whose retreats follow no path or are one step long."""
_Drawback = TypeVar("_Drawback", int, tuple[int, ...])


def parties(units: Iterable[Unit], terms: Callable[[Unit], Hashable]) -> list[list[Unit]]:
    """Units retreat together if they start in one hex, and on the same terms."""
    found: dict[Hashable, list[Unit]] = {}
    for unit in units:
        found.setdefault((unit.place, terms(unit)), []).append(unit)
    return list(found.values())


def paths_away(
    map_: HexMap, origin: str, length: int, ways_out: Callable[[str], Iterable[str]]
) -> Iterator[Path]:
    """Each path whose every hex is farther from the origin. One that is cut off comes short."""

    def onward(path: Path, here: str) -> Iterator[Path]:
        ways = ways_out(here) if len(path) < length else ()
        farther = [there for there in ways if map_.distance(origin, there) == len(path) + 1]
        if path and not farther:
            yield path
        for there in farther:
            yield from onward((*path, there), there)

    return onward((), origin)


def best_ways(
    ways: Iterable[_Way],
    drawback: Callable[[_Way], _Drawback],
    can_end: Callable[[_Way], bool] = lambda _: True,
    go_on: Callable[[_Way], Iterable[_Way]] = lambda _: (),
) -> list[_Way]:
    """Those that a game's priorities leave: of all that can end, the ones with the least drawback.

    A retreat that cannot end, as for want of room, may `go_on`. That must not lessen its drawback.
    """
    frontier = sorted((drawback(way), way) for way in ways)
    best: list[_Way] = []
    while frontier and not (best and frontier[0][0] > drawback(best[0])):
        _, way = heappop(frontier)
        if can_end(way):
            best.append(way)
        else:
            for longer in go_on(way):
                heappush(frontier, (drawback(longer), longer))
    return best


class Shove(NamedTuple):
    units: Party
    to: str


class Plan(NamedTuple):
    """A retreat that is being worked out. Nothing moves on the board until one is complete."""

    wishes: tuple[Wish, ...] = ()
    """Those not used yet."""
    shoves: tuple[Shove, ...] = ()
    """In the order in which they are made: the end of a chain first."""
    stacks: Mapping[str, Party] = MappingProxyType({})
    """The land units of each hex that the plan changes."""
    air_evicted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rear:
    """The ground behind one side's retreating units, for as long as nothing on it moves."""

    map: HexMap
    ways_out: Callable[[str, Party], Sequence[str]]
    """The hexes that some units could enter from a hex, if friends made way."""
    stack_at: Callable[[str], Party]
    """The land units that would have to make way. A game in which they need not gives none."""
    ranking: Ranking
    has_air: Callable[[str], bool] = lambda _: False
    air_can_leave: Callable[[tuple[str, ...]], bool] = lambda _: True
    """Air units make way by flying off, if those of all these hexes have somewhere to go."""

    def is_open(self, plan: Plan, hex_: str, mates: Collection[str]) -> bool:
        """Empty, but for units that shared the hex in which the retreat began."""
        is_empty = all(name in mates for name in self._land(plan, hex_))
        return is_empty and not self._air_stays(plan, hex_)

    def step(self, plan: Plan, party: Party, here: str, there: str, *shoves: Shove) -> Plan:
        left = tuple(name for name in self._land(plan, here) if name not in party)
        stacks = {**plan.stacks, here: left, there: (*self._land(plan, there), *party)}
        return Plan(plan.wishes, plan.shoves + shoves, stacks, plan.air_evicted)

    def make_way(
        self, plan: Plan, hex_: str, mates: Collection[str], barred: frozenset[str]
    ) -> Iterator[Plan]:
        """Every legal way to empty a hex. `barred` holds the units that are pushing from behind."""
        if self._air_stays(plan, hex_):
            if not self._can_evict(plan, hex_):
                return
            plan = plan._replace(air_evicted=(*plan.air_evicted, hex_))
        stack = tuple(name for name in self._land(plan, hex_) if name not in mates)
        yield from self._shove(plan, hex_, stack, stack, barred | {hex_})

    def _land(self, plan: Plan, hex_: str) -> Party:
        return plan.stacks[hex_] if hex_ in plan.stacks else self.stack_at(hex_)

    def _air_stays(self, plan: Plan, hex_: str) -> bool:
        return self.has_air(hex_) and hex_ not in plan.air_evicted

    def _can_evict(self, plan: Plan, hex_: str) -> bool:
        return not self._air_stays(plan, hex_) or self.air_can_leave((*plan.air_evicted, hex_))

    def _shove(
        self, plan: Plan, hex_: str, waiting: Party, stack: Party, barred: frozenset[str]
    ) -> Iterator[Plan]:
        if not waiting:
            yield plan
            return
        options = self._nearest_room(plan, hex_, stack, barred)
        party, options, plan = _follow_wishes(plan, waiting, options)
        rest = tuple(name for name in waiting if name not in party)
        for there in options:
            for cleared in self.make_way(plan, there, stack, barred):
                moved = self.step(cleared, party, hex_, there, Shove(party, there))
                yield from self._shove(moved, hex_, rest, stack, barred)

    def _nearest_room(
        self, plan: Plan, hex_: str, stack: Party, barred: frozenset[str]
    ) -> list[str]:
        """A vacant hex if there is one; else those that start the shortest chain."""
        ways = sorted((t for t in self.ways_out(hex_, stack) if t not in barred), key=self.ranking)
        if vacant := [there for there in ways if self.is_open(plan, there, stack)]:
            return vacant
        chains = {there: self._chain_length(plan, there, barred) for there in ways}
        shortest = min((length for length in chains.values() if length), default=None)
        return [there for there in ways if shortest and chains[there] == shortest]

    def _chain_length(self, plan: Plan, start: str, barred: frozenset[str]) -> int | None:
        """How many hexes must be emptied, at the least, to empty this one."""

        def onward(hex_: str) -> list[str]:
            pushes = (stack := self._land(plan, hex_)) and self._can_evict(plan, hex_)
            return [t for t in self.ways_out(hex_, stack) if t not in barred] if pushes else []

        for depth, ring in enumerate(rings(start, onward)):
            if ends := [h for h in ring if not self._land(plan, h) and self._can_evict(plan, h)]:
                return depth + all(self._air_stays(plan, hex_) for hex_ in ends)
        return None


def _follow_wishes(
    plan: Plan, waiting: Party, options: Sequence[str]
) -> tuple[Party, list[str], Plan]:
    """The next units to go, where they may go, and the plan less the wishes that this uses."""
    wished: dict[str, str] = {}
    for unit, hex_ in plan.wishes:
        if unit in waiting and hex_ in options:
            wished.setdefault(unit, hex_)
    if not wished:
        return waiting, list(options), plan
    there = next(iter(wished.values()))
    party = tuple(unit for unit in waiting if wished.get(unit, there) == there)
    unused = list(plan.wishes)
    for unit in party:
        if unit in wished:
            unused.remove((unit, there))
    return party, [there], plan._replace(wishes=tuple(unused))


@dataclass(frozen=True)
class Withdrawal:
    """The ways in which a party could retreat so many hexes, displacing only as a last resort."""

    rear: Rear
    origin: str
    party: Party
    length: int
    mates: Party = ()
    """The units that began in the same hex. They are in nobody's way."""

    def away(self) -> Iterator[Path]:
        """As far as each path goes, and whatever friends stand in it."""
        rear, party = self.rear, self.party
        return paths_away(rear.map, self.origin, self.length, lambda h: rear.ways_out(h, party))

    def crowding(self, path: Path) -> list[bool]:
        plan = Plan()
        return [not self.rear.is_open(plan, hex_, self.mates) for hex_ in path]

    def liking(self, path: Path) -> list[tuple[int, str]]:
        return [self.rear.ranking(hex_) for hex_ in reversed(path)]

    @cached_property
    def paths(self) -> list[Path]:
        """Those that can be made and enter the fewest occupied hexes; the best first."""
        crowds = {p: sum(self.crowding(p)) for p in self.away() if len(p) == self.length}
        best = best_ways(crowds, crowds.__getitem__, lambda path: any(self.plans(path)))
        return sorted(best, key=self.liking)

    def plans(self, path: Path, wishes: Sequence[Wish] = ()) -> Iterator[Plan]:
        """Every way to clear a path that follows the wishes where they are legal."""
        return self._walk(Plan(tuple(wishes)), self.origin, path)

    def _walk(self, plan: Plan, here: str, path: Path) -> Iterator[Plan]:
        if not path:
            yield plan
            return
        for cleared in self.rear.make_way(plan, path[0], self.mates, frozenset({here})):
            moved = self.rear.step(cleared, self.party, here, path[0])
            yield from self._walk(moved, path[0], path[1:])
