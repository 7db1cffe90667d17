"""What the computer makes of a position: threats, the ground that matters, a table's chances."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from pbm.engine.grid.paths import Reach, Steps, spread
from pbm.engine.world import Column

Onward = Callable[[str], Iterable[str]]

_ANY_GOAL = "goal"
_FADING = 0.6
"""Of a threat, with each hex that the enemy must cross before he can attack."""
_APPROACH, _DEPTH = 0.2, 2
"""The share of an objective's worth that a hex in front of it has, and how far out that goes."""


class Outcome(NamedTuple):
    """Of an attack. For a column, each is the mean of its cells."""

    clears: float = 0
    """The defenders leave the hex, alive or not."""
    kills: float = 0
    """The share of their worth that the defenders lose."""
    costs: float = 0
    """The same, for the attackers."""
    exchanges: float = 0
    recoils: float = 0
    """The attackers must retreat."""

    def gain(self, stake: float, defenders: float, attackers: float) -> float:
        """From what the hex and the two forces are worth. The game adds its other results."""
        return stake * self.clears + defenders * self.kills - attackers * self.costs


def expected(column: Column, outcome: Callable[[str], Outcome]) -> Outcome:
    return Outcome(*map(fmean, zip(*(outcome(cell.value) for cell in column.cells), strict=True)))


class Chances:
    """A results table as expected outcomes. `least` holds the odds that reach each, rising."""

    def __init__(self, least: Iterable[float], outcomes: Iterable[Outcome]) -> None:
        self._least, self._outcomes = list(least), list(outcomes)

    def at(self, odds: float) -> Outcome:
        """For an attack whose odds are known."""
        return self._outcomes[max(bisect_right(self._least, odds) - 1, 0)]

    def about(self, odds: float) -> Outcome:
        """For a threat: between two columns, so that every point of defense counts."""
        above = bisect_right(self._least, odds)
        if not 0 < above < len(self._least):
            return self.at(odds)
        low, high = self._least[above - 1 : above + 1]
        share, (a, b) = (odds - low) / (high - low), self._outcomes[above - 1 : above + 1]
        return Outcome(*(x + share * (y - x) for x, y in zip(a, b, strict=True)))


def threats(enemies: Iterable[tuple[str, float]], onward: Onward, hexes: int) -> dict[str, float]:
    """The strength that could fall on each hex, from stacks that are up to so many hexes away."""
    stacks, found = defaultdict[str, float](float), defaultdict[str, float](float)
    for hex_, strength in enemies:
        stacks[hex_] += strength
    for start, strength in stacks.items():
        for hex_, away in spread([start], onward, hexes).items():
            found[hex_] += strength * _FADING ** max(away - 1, 0)
    return dict(found)


def marches(goals: Iterable[str], steps: Steps, avoid: Container[str] = ()) -> Reach:
    """The cost of each hex from the nearest goal, which is about that of the way there."""
    starts = [(goal, 0) for goal in goals]
    return Reach(_ANY_GOAL, lambda here: starts if here == _ANY_GOAL else steps(here), avoid=avoid)


def with_approaches(
    objectives: Mapping[str, float], away: Mapping[str, int], onward: Onward
) -> dict[str, float]:
    """What each hex is worth to hold. Those before an objective make the line that covers it.

    `away` is how far each hex is from whoever is coming for them.
    """
    stakes = defaultdict(float, objectives)
    for objective in (hex_ for hex_ in objectives if hex_ in away):
        for hex_, depth in spread([objective], onward, _DEPTH).items():
            if depth and hex_ in away and away[hex_] <= away[objective] + 1 - depth:
                stakes[hex_] += objectives[objective] * _APPROACH / depth**2
    return dict(stakes)


def price_of_lives(turn: int, last_turn: int) -> float:
    """Where only ground is scored, a unit is worth less and less as the end comes near."""
    return min(1, (last_turn - turn + 0.5) / 4)
