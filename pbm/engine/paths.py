"""Searches over a map."""

import heapq
from collections.abc import Callable, Container, Iterable

Steps = Callable[[str], Iterable[tuple[str, int]]]
"""From a hex: each hex that can be entered, with its cost."""


class Reach:
    """The cheapest path from one hex to every other. Ties go to the shorter, then lower, path.

    With a goal, the search stops there.
    """

    def __init__(self, start: str, steps: Steps, limit: int | None = None, goal: str = "") -> None:
        self.cost: dict[str, int] = {}
        self._before: dict[str, str] = {}
        frontier = [(0, 0, start, "")]
        while frontier:
            cost, length, here, before = heapq.heappop(frontier)
            if here in self.cost:
                continue
            self.cost[here], self._before[here] = cost, before
            if here == goal:
                break
            for there, extra in steps(here):
                if there not in self.cost and (limit is None or cost + extra <= limit):
                    heapq.heappush(frontier, (cost + extra, length + 1, there, here))

    def path(self, goal: str) -> tuple[str, ...]:
        """The hexes entered on the way to a hex that is in `cost`."""
        path = []
        while self._before[goal]:
            path.append(goal)
            goal = self._before[goal]
        return tuple(reversed(path))


def spread(
    starts: Iterable[str],
    onward: Callable[[str], Iterable[str]],
    limit: int | None = None,
    avoid: Container[str] = (),
) -> dict[str, int]:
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
