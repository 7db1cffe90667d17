"""Path data for sets of hexes. A sheet has thousands, so no hexside is written twice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

Point = tuple[int, int]
Edge = tuple[Point, Point]

# Whole numbers that tile exactly keep the file small.
WIDTH = 140
ROW = 121
TIP = 81
_ACROSS = ((-WIDTH, 0), (-70, -ROW), (70, -ROW), (WIDTH, 0), (70, ROW), (-70, ROW))
"""The way to the hex beyond each edge."""


def edges(centre: Point) -> list[Edge]:
    """Clockwise from the left side."""
    x, y = centre
    a, b, c = (x - 70, y + 40), (x - 70, y - 40), (x, y - TIP)
    d, e, f = (x + 70, y - 40), (x + 70, y + 40), (x, y + TIP)
    return [(a, b), (b, c), (c, d), (d, e), (e, f), (f, a)]


def mirrored(lines: Iterable[Edge]) -> set[Edge]:
    """Swapping x and y turns pointed tops into flat ones, and back."""
    return {((ay, ax), (by, bx)) for (ax, ay), (bx, by) in lines}


def rim(centres: Iterable[Point], *, flat: bool = False) -> set[Edge]:
    """The edges that have one of these hexes on one side only."""
    if flat:
        return mirrored(rim((y, x) for x, y in centres))
    inside = set(centres)
    return {
        ((x + ax, y + ay), (x + bx, y + by))
        for (dx, dy), ((ax, ay), (bx, by)) in zip(_ACROSS, edges((0, 0)), strict=True)
        for x, y in inside
        if (x + dx, y + dy) not in inside
    }


def region(centres: Iterable[Point], *, flat: bool = False) -> str:
    """For filling. A hole runs the other way round, and so stays empty."""
    return trace(rim(centres, flat=flat))


def grid(centres: Sequence[Point], *, flat: bool = False) -> str:
    own = {edge for x, y in centres for edge in edges((y, x) if flat else (x, y))[:3]}
    return trace((mirrored(own) if flat else own) | rim(centres, flat=flat))


def trace(lines: Iterable[Edge]) -> str:
    """Joins edges end to end, as far as each run will go."""
    onward: defaultdict[Point, list[Point]] = defaultdict(list)
    for a, b in sorted(lines):
        onward[a].append(b)
    runs = []
    for start in list(onward):
        while onward[start]:
            run = [start]
            while onward[run[-1]]:
                run.append(onward[run[-1]].pop())
            runs.append(polyline(run))
    return "".join(runs)


def polyline(points: Sequence[Point]) -> str:
    steps = " ".join(f"{bx - ax} {by - ay}" for (ax, ay), (bx, by) in pairwise(points))
    return f"M{points[0][0]} {points[0][1]}l{steps.replace(' -', '-')}"


def cut(outline: Sequence[Point], width: int, height: int) -> list[Point]:
    """The part of a closed shape that lies on the page, by Sutherland and Hodgman's method."""
    points = list(outline)
    for axis, limit, sign in ((0, 0, 1), (0, width, -1), (1, 0, 1), (1, height, -1)):
        kept = []
        for a, b in pairwise([*points[-1:], *points]):
            inside_b = (b[axis] - limit) * sign >= 0
            if inside_b != ((a[axis] - limit) * sign >= 0):
                part = (limit - a[axis]) / (b[axis] - a[axis])
                kept.append(
                    (round(a[0] + part * (b[0] - a[0])), round(a[1] + part * (b[1] - a[1])))
                )
            if inside_b:
                kept.append(b)
        points = kept
    return points
