"""Picks the few answers that a question lists, so that they really differ.

It reads only the answers and the counters that they name, on the view in which the question is
put. Nothing is played out, so the list cannot hang on a secret.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.orders import Order
from pbm.engine.play import Play
from pbm.engine.steps import Orders

MOST_LISTED = 6
MOST_WEIGHED = 200

_FAR = 1000
"""Between answers with different kinds of order, as between doing nothing and doing something."""


@dataclass(frozen=True)
class _Gist:
    """What an answer comes to. It leaves out the way to a hex, and which of two like counters."""

    verbs: tuple[str, ...]
    words: Counter[str]
    goals: tuple[str, ...]
    """Where each of its orders ends."""

    def distance(self, other: "_Gist", hexmap: HexMap) -> int:
        if self.verbs[:1] != other.verbs[:1]:
            return _FAR
        gaps = [_gap(hexmap, a, b) for a, b in zip(self.goals, other.goals, strict=False)]
        unlike = (self.words - other.words).total() + (other.words - self.words).total()
        # The first order is the decision, and those after it only make room.
        return 10 * sum(gaps[:1]) + sum(gaps[1:]) + unlike


def _gap(hexmap: HexMap, a: str, b: str) -> int:
    return hexmap.distance(a, b) if a in hexmap.hexes and b in hexmap.hexes else int(a != b)


def _words(play: Play, order: Order) -> Iterator[str]:
    yield from (order.order, *order.written("number", "word"))
    for name in order.written("unit"):
        if unit := play.position.units.get(name):
            yield from (likeness := play.likeness(unit), f"{likeness} in {unit.place}")
        else:
            yield name
    for clause in getattr(order, "clauses", ()):
        yield from _words(play, clause)


def _gist(play: Play, answer: Orders) -> _Gist:
    words = Counter(word for order in answer for word in _words(play, order))
    goals = (goal for order in answer for goal in order.written("hex", "place")[-1:])
    return _Gist(tuple(order.order for order in answer), words, tuple(goals))


def _far_apart(gists: Sequence[_Gist], hexmap: HexMap, *, is_ranked: bool) -> list[int]:
    """From the first on, each time the one that is least like any before it; or the next unlike."""
    chosen, gaps = [0], [gist.distance(gists[0], hexmap) for gist in gists]
    while len(chosen) < MOST_LISTED and any(gaps):
        chosen.append(best := gaps.index(next(filter(None, gaps)) if is_ranked else max(gaps)))
        new = (gist.distance(gists[best], hexmap) for gist in gists)
        gaps = list(map(min, gaps, new))
    return sorted(chosen)


def shortlist(
    play: Play, hexmap: HexMap, answers: Iterator[Orders], *, is_ranked: bool = False
) -> tuple[list[Orders], bool]:
    """Some answers, in the order given and with the first; and whether there are others."""
    weighed = list(islice(answers, MOST_WEIGHED))
    chosen = _far_apart([_gist(play, answer) for answer in weighed], hexmap, is_ranked=is_ranked)
    # If all are alike, the small differences are what is being asked about.
    listed = [weighed[number] for number in chosen] if chosen[1:] else weighed[:3]
    return listed, len(listed) < len(weighed)
