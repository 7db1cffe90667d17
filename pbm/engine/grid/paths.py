"""Searches over a map."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from math import inf
from typing import TypeVar

Path = tuple[str, ...]
"""The hexes entered, without the one started from."""
Links = dict[str, tuple[str, ...]]
"""From each hex, the neighbours that some kind of way leads to."""
_Node = TypeVar("_Node", bound=Hashable)
Steps = Callable[[str], Iterable[tuple[str, int]]]
"""From a hex: each hex that can be entered, with its cost."""


class Reach:
    """The cheapest path from one hex to every other. Ties go to the shorter, then lower, path.

    With a goal, the search stops there. `estimate` leads it there sooner, by the same path. It
    gives the least that the rest of the way can cost, and must not fall by more than a step costs.
    """

    def __init__(
        self,
        start: str,
        steps: Steps,
        limit: int | None = None,
        goal: str = "",
        *,
        avoid: Container[str] = (),
        estimate: Callable[[str], int] | None = None,
    ) -> None:
        self.cost: dict[str, int] = {}
        self._before: dict[str, str] = {}
        self._goal = goal
        done, most = self.cost, inf if limit is None else limit
        frontier = [(0, 0, 0, start, "")]
        while frontier:
            _, cost, length, here, before = heappop(frontier)
            if here in done:
                continue
            done[here], self._before[here] = cost, before
            if here == goal:
                break
            for there, extra in steps(here):
                if there not in done and (total := cost + extra) <= most and there not in avoid:
                    rank = total + estimate(there) if estimate else total
                    heappush(frontier, (rank, total, length + 1, there, here))

    def path(self, goal: str) -> Path:
        """The hexes entered on the way to a hex that is in `cost`."""
        path = []
        while self._before[goal]:
            path.append(goal)
            goal = self._before[goal]
        return tuple(reversed(path))

    def found(self) -> Path | None:
        """The path to the goal, if the search got there."""
        return self.path(self._goal) if self._goal in self.cost else None

    def paths(self) -> dict[str, Path]:
        """The path to every hex but the start, cheapest first."""
        paths: dict[str, Path] = {}
        for here, before in self._before.items():
            if before:
                paths[here] = (*paths.get(before, ()), here)
        return paths


def spread(
    starts: Iterable[_Node],
    onward: Callable[[_Node], Iterable[_Node]],
    limit: int | None = None,
    avoid: Container[_Node] = (),
) -> dict[_Node, int]:
    """How many steps each hex lies from the nearest start, up to a limit."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for here in queue:
        if found[here] == limit:
            break
        for there in onward(here):
            if there not in found and there not in avoid:
                found[there] = found[here] + 1
                queue.append(there)
    return found


def rings(start: str, onward: Callable[[str], Iterable[str]]) -> Iterator[list[str]]:
    """The hexes at each number of steps from a start, for a search that may stop early."""
    ring, found = [start], {start}
    while ring:
        yield ring
        ring = [t for t in dict.fromkeys(t for h in ring for t in onward(h)) if t not in found]
        found.update(ring)
