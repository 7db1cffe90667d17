"""How often each face came up, and whether fair dice would often do the same."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

FEWEST_ROLLS = 30
"""Five of each face are expected, the usual least for a chi-square test."""
UNUSUAL_BELOW = 0.01


@dataclass(frozen=True)
class Spread:
    counts: tuple[int, ...]
    """Of the faces 1 to 6."""

    @classmethod
    def of(cls, dice: Iterable[int]) -> "Spread":
        seen = Counter(dice)
        return cls(tuple(seen[face] for face in range(1, 7)))

    @property
    def chance(self) -> float | None:
        """That fair dice are at least this uneven: the tail of chi-square with five degrees."""
        if (rolls := sum(self.counts)) < FEWEST_ROLLS:
            return None
        x = sum((count - rolls / 6) ** 2 for count in self.counts) / (rolls / 6)
        tail = math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
        return min(math.erfc(math.sqrt(x / 2)) + tail, 1.0)

    @property
    def verdict(self) -> str:
        if (chance := self.chance) is None:
            return f"too few rolls to judge, under {FEWEST_ROLLS}"
        if chance >= UNUSUAL_BELOW:
            return f"not unusual: fair dice are this uneven in {chance:.0%} of games"
        odds = f"1 game in {1 / chance:,.0f}" if chance > 1e-6 else "under 1 game in a million"
        return f"UNUSUAL: fair dice are this uneven in {odds}"
