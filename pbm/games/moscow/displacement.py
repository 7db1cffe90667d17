"""11.7 Displacement: how friendly units make way for a retreat."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pbm.engine.paths import rings
from pbm.engine.play import cached
from pbm.games.moscow import airbases, hovercraft, restrictions, zones
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.doctrine import Ranking

Party = tuple[str, ...]
Wish = tuple[str, str]
"""A unit, and a hex to which it should be displaced."""


@dataclass(frozen=True)
class Shove:
    units: Party
    to: str


@dataclass(frozen=True)
class Plan:
    """A retreat that is being worked out. Nothing moves on the board until one is complete."""

    wishes: tuple[Wish, ...] = ()
    """Those not used yet."""
    shoves: tuple[Shove, ...] = ()
    """In the order in which they are made: the end of a chain first."""
    stacks: Mapping[str, Party] = field(default_factory=dict)
    """The land units of each hex that the plan changes."""
    air_evicted: tuple[str, ...] = ()


class Rear:
    """The ground behind one side's retreating units. If `cornered`, neutrals are part of it."""

    def __init__(
        self, board: Board, side: str, ranking: Ranking, *, cornered: bool = False
    ) -> None:
        self.board, self.side, self.ranking, self.cornered = board, side, ranking, cornered
        self.enemies, self.zones = _held_against(board, side), zones.enemy_zones(board, side)

    def ways_out(self, hex_: str, party: Party) -> list[str]:
        """11.61, 11.62, 7.2: no enemy unit, no enemy zone, no closed hexside or border."""
        return _ways_out(self.board, self.side, hex_, party, self.cornered)

    def land(self, plan: Plan, hex_: str) -> Party:
        if hex_ in plan.stacks:
            return plan.stacks[hex_]
        return tuple(names(self.board.land_at(hex_)))

    def has_air(self, plan: Plan, hex_: str) -> bool:
        grounded = any(unit.side == self.side for unit in self.board.grounded_at(hex_))
        return grounded and hex_ not in plan.air_evicted

    def is_open(self, plan: Plan, hex_: str, mates: Collection[str]) -> bool:
        """11.73: empty, but for units that shared the hex in which the retreat began."""
        return set(self.land(plan, hex_)) <= set(mates) and not self.has_air(plan, hex_)

    def step(self, plan: Plan, party: Party, here: str, there: str) -> Plan:
        left = tuple(name for name in self.land(plan, here) if name not in party)
        stacks = {**plan.stacks, here: left, there: (*self.land(plan, there), *party)}
        return replace(plan, stacks=stacks)

    def make_way(
        self, plan: Plan, hex_: str, mates: Collection[str], barred: frozenset[str]
    ) -> Iterator[Plan]:
        """Every legal way to empty a hex. `barred` holds the units that are pushing from behind."""
        if self.has_air(plan, hex_):
            plan = replace(plan, air_evicted=(*plan.air_evicted, hex_))
            if not _air_can_leave(self.board, plan.air_evicted):
                return  # 11.72
        stack = tuple(name for name in self.land(plan, hex_) if name not in mates)
        yield from self._shove(plan, hex_, stack, stack, barred | {hex_})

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
                moved = self.step(cleared, party, hex_, there)
                moved = replace(moved, shoves=(*moved.shoves, Shove(party, there)))
                yield from self._shove(moved, hex_, rest, stack, barred)

    def _nearest_room(
        self, plan: Plan, hex_: str, stack: Party, barred: frozenset[str]
    ) -> list[str]:
        """11.72: a vacant hex if there is one; else those that start the shortest chain."""
        ways = sorted((t for t in self.ways_out(hex_, stack) if t not in barred), key=self.ranking)
        if vacant := [there for there in ways if self.is_open(plan, there, stack)]:
            return vacant
        chains = {there: self._chain_length(plan, there, barred) for there in ways}
        shortest = min((length for length in chains.values() if length), default=None)
        return [there for there in ways if shortest and chains[there] == shortest]

    def _chain_length(self, plan: Plan, start: str, barred: frozenset[str]) -> int | None:
        """How many hexes must be emptied, at the least, to empty this one."""

        def onward(hex_: str) -> list[str]:
            pushes = (stack := self.land(plan, hex_)) and self._can_evict(plan, hex_)
            return [t for t in self.ways_out(hex_, stack) if t not in barred] if pushes else []

        for depth, ring in enumerate(rings(start, onward)):
            if ends := [h for h in ring if not self.land(plan, h) and self._can_evict(plan, h)]:
                return depth + all(self.has_air(plan, hex_) for hex_ in ends)
        return None

    def _can_evict(self, plan: Plan, hex_: str) -> bool:
        if not self.has_air(plan, hex_):
            return True
        return _air_can_leave(self.board, (*plan.air_evicted, hex_))


@cached
def _air_can_leave(board: Board, bases: tuple[str, ...]) -> bool:
    air = [unit for base in bases for unit in board.grounded_at(base)]
    return airbases.can_all_rebase(board, air, bases)


@cached
def _ways_out(board: Board, side: str, hex_: str, party: Party, cornered: bool) -> list[str]:
    units = [board.unit(name) for name in party]
    if any("mobilizing" in unit.marks for unit in units):  # 15.32
        return []
    closed = {c for u in units for c in restrictions.closed_to_retreat(board, u, cornered=cornered)}
    held, controlled = _held_against(board, side), zones.enemy_zones(board, side)
    return [
        there
        for there in hovercraft.exits(board, *units)[hex_]
        if not (there in held or there in controlled or board.ground.country[there] in closed)
        and not hovercraft.bars(board, units, there)
    ]


@cached
def _held_against(board: Board, side: str) -> set[str]:
    return board.closed_hexes(side) | board.allied_hexes(side)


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
    return party, [there], replace(plan, wishes=tuple(unused))
