"""Moves, retreats and attacks. Shafts pass under the counters, and heads lie between stacks."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbm.engine.view import Trace
from pbm.reports.map import counters
from pbm.reports.map.shapes import WIDTH
from pbm.reports.map.sheet import Sheet
from pbm.reports.map.stacks import Stack, Stacks

Spot = tuple[float, float]

RED = "#b8001f"
_HEAD = 24
_FARTHEST_TIP = (WIDTH - _HEAD) / 2
"""From the centre of its hex: a head then sits astride the hexside, even between full stacks."""


class _Pen(NamedTuple):
    width: float
    dashes: str
    head: str


# Each kind has a line and a head of its own, so that colour need only tell the side.
_PENS = {
    "move": _Pen(8, "", "M0 0l-24-13v26z"),
    "retreat": _Pen(8, "9 15", "M0 0l-14-14h-10l13 14-13 14h10z"),
    "flight": _Pen(3, "17 10", "M0 0l-21-10 6 10-6 10z"),
    "voyage": _Pen(4, "20 11 1 11", "M0 0l-21-10 6 10-6 10z"),
    "attack": _Pen(3.5, "", "M0 0l-15-16v9h-10v14h10v9z"),
}
KINDS = tuple(_PENS)
FAR = ("flight", "voyage")


class Arrow(NamedTuple):
    shaft: str
    head: str = ""
    """What lies over the counters."""


def draw(sheet: Sheet, traces: Sequence[Trace], held: Stacks, sides: Sequence[str]) -> Arrow:
    """All of them. Units that went the same way share one."""
    layers = zip(Arrow(""), *_arrows(sheet, traces, held, sides), strict=True)
    return Arrow(*("".join(dict.fromkeys(layer)) for layer in layers))


def colour_of(kind: str, side: str, sides: Sequence[str]) -> str:
    return RED if kind == "attack" else counters.paint(side, sides).line


def sample(kind: str, colour: str) -> str:
    """For the key."""
    return _shaft(kind, colour, "M-27 0h32") + _head(kind, colour, (29, 0), (1, 0))


def advance_sample(side: str, sides: Sequence[str]) -> str:
    return _advance(colour_of("move", side, sides), (11, 0), (1, 0))


def advances(traces: Sequence[Trace]) -> set[tuple[str, tuple[str, ...]]]:
    """Each side's attacks across a hexside that it then crossed. One head stands for both."""
    attacks = {(trace.side, trace.hexes) for trace in traces if trace.kind == "attack"}
    moves = (trace for trace in traces if trace.kind == "move" and len(trace.hexes) > 1)
    return attacks & {(trace.side, trace.hexes[-2:]) for trace in moves}


def _arrows(
    sheet: Sheet, traces: Sequence[Trace], held: Stacks, sides: Sequence[str]
) -> Iterator[Arrow]:
    advanced = advances(traces)
    for trace in sorted((t for t in traces if t.kind in KINDS), key=lambda t: KINDS.index(t.kind)):
        route = [b for a, b in pairwise(("", *trace.hexes)) if a != b]
        if len(route) < 2:
            continue
        points: list[Spot] = [*reversed(sheet.unrolled(route[::-1]))]
        length = math.dist(*points[-2:])
        way = (points[-1][0] - points[-2][0]) / length, (points[-1][1] - points[-2][1]) / length
        is_attack, is_advance = trace.kind == "attack", (trace.side, trace.hexes[-2:]) in advanced
        gap = _gap(way, held.get(route[-1], Stack()))
        tip = _along(points[-1], way, -(_FARTHEST_TIP if is_attack or is_advance else gap))
        colour, shaft = colour_of(trace.kind, trace.side, sides), ""
        if not is_attack or length > 1.1 * WIDTH:
            path = _rounded([*points[:-1], _along(tip, way, -_HEAD * 0.6)])
            shaft = _shaft(trace.kind, colour, path)
            if not is_attack and route[0] not in held:
                shaft += _start(points[0], colour)
            if shift := sheet.centres[route[0]][0] - points[0][0]:  # it crosses a globe's seam
                shaft += f'<g transform="translate({shift} 0)">{shaft}</g>'
        if route[-1] not in sheet.at:
            yield Arrow(shaft)
        elif is_advance:
            yield Arrow(shaft, _advance(colour_of("move", trace.side, sides), tip, way))
        elif trace.kind in FAR:  # it comes in at any angle, and might cover a strength
            yield Arrow(shaft + _head(trace.kind, colour, tip, way))
        else:
            yield Arrow(shaft, _head(trace.kind, colour, tip, way))


def _along(start: Spot, way: Spot, length: float) -> Spot:
    return start[0] + way[0] * length, start[1] + way[1] * length


def _gap(way: Spot, stack: Stack) -> float:
    """How far short of the centre an arrow stops, so as to touch the stack there."""
    reach = (half / abs(part) for half, part in zip(stack.extent, way, strict=True) if part)
    return min(max(min(reach) + 2, 12), _FARTHEST_TIP)


def _rounded(points: Sequence[Spot]) -> str:
    """A route that curves through each hex, and so can be told from a road."""
    path = "M{:.0f} {:.0f}".format(*points[0])
    for (ax, ay), (x, y), (bx, by) in zip(points, points[1:], points[2:], strict=False):
        if abs((x - ax) * (by - y) - (y - ay) * (bx - x)) > WIDTH:
            enters, leaves = (
                ((2 * x + ax) / 3, (2 * y + ay) / 3),
                ((2 * x + bx) / 3, (2 * y + by) / 3),
            )
            path += "L{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*enters, x, y, *leaves)
        elif (x - ax) * (bx - x) + (y - ay) * (by - y) < 0:  # straight back the way it came
            path += f"L{x:.0f} {y:.0f}"
    return path + "L{:.0f} {:.0f}".format(*points[-1])


def _shaft(kind: str, colour: str, path: str) -> str:
    width, dashes, _ = _PENS[kind]
    dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
    return (
        f'<g class="{kind}" fill="none"{dashed}>'
        f'<path d="{path}" stroke="#fff" stroke-width="{width + (2 if kind in FAR else 4)}"/>'
        f'<path d="{path}" stroke="{colour}" stroke-width="{width}"/></g>'
    )


def _start(spot: Spot, colour: str) -> str:
    x, y = spot
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="9" fill="{colour}" stroke="#fff"/>'


def _head(kind: str, colour: str, tip: Spot, way: Spot) -> str:
    return (
        f'<path class="{kind}" d="{_PENS[kind].head}" fill="{colour}" stroke="#fff"'
        f' stroke-width="2" transform="{_aimed(tip, way)}"/>'
    )


def _advance(colour: str, tip: Spot, way: Spot) -> str:
    """An attack's head, with a heart of the side's colour."""
    head = f'<path d="{_PENS["attack"].head}"'
    return (
        f'<g class="advance" transform="{_aimed(tip, way)}">{head} stroke="#fff" stroke-width="6"/>'
        f'{head} fill="{colour}" stroke="{RED}" stroke-width="3"/></g>'
    )


def _aimed(tip: Spot, way: Spot) -> str:
    angle = math.degrees(math.atan2(way[1], way[0]))
    return f"translate({tip[0]:.0f} {tip[1]:.0f})rotate({angle:.0f})"
