"""Tracing supply: lines from a unit, the networks that they end at, and relays between them."""

from collections.abc import Callable, Container, Iterable, Iterator, Set
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pbm.engine.grid.paths import Links

_ANSWERS_TO_A_QUESTION = 4


class _Answer(NamedTuple):
    reached: frozenset[str]
    rim: frozenset[str]
    """The obstacles that the search ran into."""


class Web:
    """Fixed links between hexes, along which much the same lines are traced again and again.

    An answer holds until an obstacle enters it or leaves its rim. `cache_size` is the number of
    sets of starts for which answers are kept.
    """

    def __init__(self, links: Links, cache_size: int = 1024) -> None:
        self._onward = links.__getitem__
        self._answers = lru_cache(cache_size)(lambda starts, limit: list[_Answer]())

    def trace(
        self, starts: Iterable[str], blocked: Set[str], limit: int | None = None
    ) -> frozenset[str]:
        """The hexes within so many steps of any start."""
        answers = self._answers(ends := frozenset(starts), limit)
        for reached, rim in answers:
            if rim <= blocked and reached.isdisjoint(blocked):
                return reached
        answer = self._search(ends, blocked, limit)
        answers[:] = [answer, *answers[: _ANSWERS_TO_A_QUESTION - 1]]
        return answer.reached

    def _search(self, starts: frozenset[str], blocked: Set[str], limit: int | None) -> _Answer:
        # A ring at a time, since operations on whole sets are much faster than a loop over hexes.
        met, ring, steps = set(starts), set(starts) - blocked, 0
        while ring and steps != limit:
            fresh = set(chain.from_iterable(map(self._onward, ring))) - met
            met |= fresh
            ring, steps = fresh - blocked, steps + 1
        return _Answer(frozenset(met - blocked), frozenset(met & blocked))


def can_trace(start: str, sources: Container[str], onward: Callable[[str], Iterable[str]]) -> bool:
    """For a line of any length whose links change. The search stops at the first source."""
    seen, queue = {start}, [start]
    for here in queue:
        if here in sources:
            return True
        for there in onward(here):
            if there not in seen:
                seen.add(there)
                queue.append(there)
    return False


def networks(hexes: Iterable[str], joined: Callable[[str], Iterable[str]]) -> Iterator[set[str]]:
    """All that is `joined` to some hexes, in its separate parts, lowest first."""
    waiting = set(hexes)
    while waiting:
        part = {(first := min(waiting)), *joined(first)}
        waiting -= part
        yield part


def with_relays(
    sources: Iterable[str], relays: Iterable[str], is_fed: Callable[[str, Set[str]], bool]
) -> set[str]:
    """The sources, and each relay that is fed by them or by a chain of other relays."""
    found, waiting = set(sources), set(relays)
    while fed := {relay for relay in waiting if is_fed(relay, found)}:
        found |= fed
        waiting -= fed
    return found
