"""Rules of revision 1 that only the audit of an old game still plays."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from pbm.engine.paths import Path

if TYPE_CHECKING:
    from pbm.games.gulf.retreats import Rear

_LONGEST, _WIDEST = 6, 60


def retreats(rear: "Rear", paths: Sequence[Path]) -> list[Path]:
    """The search for room went a hex at a time, and gave up after six."""

    def rank(path: Path) -> tuple[int, ...]:
        drawbacks = rear.drawbacks(path)
        return *drawbacks[:3], not rear.has_room(path[-1]), drawbacks.steps_back

    for (*_, overstacks, _), equals in groupby(sorted(paths, key=rank), key=rank):
        if not overstacks:
            return list(equals)
        longer = [more for path in equals if len(path) < _LONGEST for more in rear.onward(path)]
        if best := retreats(rear, longer[:_WIDEST]):
            return best
    return []
