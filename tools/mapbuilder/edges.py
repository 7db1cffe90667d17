"""Where the land ends: at the rim of the map, and round a one-hex island."""

from collections import Counter

from .draft import SEA, Draft
from .recipe import Rim

_ISLAND = "island"


def mark_rim(draft: Draft, first_column: int, rim: Rim) -> None:
    neighbours = Counter(number for side in draft.sides for number in side)
    for number in filter(draft.is_land, draft.cells):
        if neighbours[number] < 6:
            draft.cells[number].features.update(rim.all)
        if int(number[-2:]) == first_column:
            draft.cells[number].features.update(rim.west)


def part_islands(draft: Draft) -> None:
    """An island's hex may hold a scrap of the mainland, which must not join the two."""
    for side, features in draft.sides.items():
        if draft.is_land(*side) and any(_ISLAND in draft.cells[n].features for n in side):
            features.add(SEA)
