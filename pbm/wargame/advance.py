"""Advance after combat: along the hexes that the loser has left, whatever the zones."""

from collections.abc import Callable, Iterable, Sequence

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import Path


def open_part(start: str, trail: Sequence[str], can_step: Callable[[str, str], bool]) -> Path:
    """A trail, up to the first step that a victor cannot take."""
    for index, hex_ in enumerate(trail):
        if not can_step(trail[index - 1] if index else start, hex_):
            return tuple(trail[:index])
    return tuple(trail)


def stops(paths: Iterable[Path]) -> dict[str, Path]:
    """Each hex of some paths, with the first way there."""
    found: dict[str, Path] = {}
    for path in paths:
        for length, hex_ in enumerate(path, start=1):
            found.setdefault(hex_, path[:length])
    return found


def on_the_way(map_: HexMap, paths: Iterable[Path], goal: str) -> list[str]:
    """The ends of the paths on which every step is nearer a goal, the farthest first."""
    distance = map_.distance
    toward = (p for p in paths if len(p) - 1 + distance(p[-1], goal) == distance(p[0], goal))
    return [path[-1] for path in sorted(toward, key=len, reverse=True)]
