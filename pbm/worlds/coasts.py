"""Makes one coastline of those of sheets that lie two by two, and overlap at their edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

Point = tuple[float, float]
Outline = Sequence[Point]
Edge = tuple[Point, Point]


def stitched(sheets: Sequence[tuple[Sequence[Point], Sequence[Outline]]]) -> list[list[Point]]:
    """Each sheet has the centres of its hexes and its outlines, already moved into place."""
    cross = _middle_of_overlap([centres for centres, _ in sheets])
    edges: list[Edge] = []
    for centres, outlines in sheets:
        signs = [1 if fmean(c[axis] for c in centres) > cross[axis] else -1 for axis in (0, 1)]
        for outline in outlines:
            kept = _cut(_cut(outline, 0, cross[0], signs[0]), 1, cross[1], signs[1])
            edges += (edge for edge in pairwise([*kept, *kept[:1]]) if edge[0] != edge[1])
    for axis in (0, 1):
        edges = list(_without_seam(edges, axis, cross[axis]))
    return list(_loops(edges))


def _middle_of_overlap(sheets: Sequence[Sequence[Point]]) -> Point:
    def middle(axis: int) -> float:
        spans = [[centre[axis] for centre in centres] for centres in sheets]
        return round((max(map(min, spans)) + min(map(max, spans))) / 2, 2)

    return middle(0), middle(1)


def _cut(outline: Outline, axis: int, limit: float, sign: int) -> list[Point]:
    """What lies on one side of a line."""
    kept = []
    for a, b in pairwise([*outline[-1:], *outline]):
        inside_a, inside_b = ((point[axis] - limit) * sign >= 0 for point in (a, b))
        if inside_a != inside_b:
            part = (limit - a[axis]) / (b[axis] - a[axis])
            along = round(a[1 - axis] + part * (b[1 - axis] - a[1 - axis]), 2)
            kept.append((along, limit) if axis else (limit, along))
        if inside_b:
            kept.append(b)
    return kept


def _without_seam(edges: Iterable[Edge], axis: int, limit: float) -> Iterator[Edge]:
    """Where land lies on both sides of the seam, the two edges cancel."""
    ends: list[Point] = []
    for a, b in edges:
        if a[axis] == b[axis] == limit:
            ends += a, b
        else:
            yield a, b
    ends.sort()
    yield from ((a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if a != b)


def _loops(edges: Iterable[Edge]) -> Iterator[list[Point]]:
    """Land is filled by the even-odd rule, so a loop may run either way."""
    links: defaultdict[Point, list[Point]] = defaultdict(list)
    for a, b in edges:
        links[a].append(b)
        links[b].append(a)
    for start in links:
        loop = [start]
        while links[loop[-1]]:
            following = links[loop[-1]].pop()
            links[following].remove(loop[-1])
            loop.append(following)
        if len(loop) > 3:
            yield loop[:-1]
