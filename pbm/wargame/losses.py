"""Choosing losses: enough steps to pay what is owed, and none that could be spared."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

Toll = Counter[str]
"""How many steps each unit loses."""


@dataclass(frozen=True)
class Debt:
    owed: int
    steps: Mapping[str, Sequence[int]]
    """For each unit that can pay, what its steps are worth, in the order in which it loses them."""

    def toll(self, wishes: Sequence[str]) -> Toll | None:
        """What a list of preferences comes to, a step a name. None if it falls short."""
        toll, taken, unpaid = Toll(), [], self.owed
        for name in (*wishes, *wishes):  # the second round finishes units that only flipped
            if unpaid > 0 and toll[name] < len(self.steps.get(name, ())):
                unpaid -= self.steps[name][toll[name]]
                toll[name] += 1
                taken.append(name)
        if unpaid > 0:
            return None
        for name in reversed(taken):
            if unpaid + (worth := self.steps[name][toll[name] - 1]) <= 0:
                unpaid += worth
                toll[name] -= 1
        return +toll

    def tolls(self, units: Sequence[str]) -> Iterator[Toll]:
        """Every way for some units to pay, with the most from the first of them first."""
        for toll, excess in self._covering(units, self.owed):
            if all(self.steps[name][count - 1] > excess for name, count in toll.items()):
                yield Toll(toll)

    def _covering(self, units: Sequence[str], owed: int) -> Iterator[tuple[dict[str, int], int]]:
        if owed <= 0:
            yield {}, -owed
        elif sum(sum(self.steps[name]) for name in units) >= owed:
            first, *rest = units
            for count in range(len(self.steps[first]), -1, -1):
                for toll, excess in self._covering(rest, owed - sum(self.steps[first][:count])):
                    yield ({first: count, **toll} if count else toll), excess
