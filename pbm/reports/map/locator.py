"""A thumbnail of the whole map, with a frame round each part that is shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from pbm.engine.view import UnitView
from pbm.reports.map import counters, ground
from pbm.reports.map.shapes import ROW, WIDTH, Point
from pbm.reports.map.sheet import INK, Atlas, Sheet

ROOM = 250

_Runs = list[tuple[int, int, int]]
"""Unbroken rows of hexes: where each starts, and its length."""


def draw(
    sheet: Sheet,
    units: Sequence[UnitView],
    sides: Sequence[str],
    corner: Point,
    framed: Iterable[Iterable[str]],
) -> tuple[str, int]:
    """With its top right at `corner`; and its height."""
    (left, upper, width, height), everywhere, land = _outline(sheet.atlas)
    left, upper = left + sheet.origin[0], upper + sheet.origin[1]
    scale, water = min(ROOM / width, 0.8 * ROOM / height), str(sheet.map.drawing.get("water"))
    parts = [
        _rows(sheet, everywhere, ground.colour(sheet.styles("terrain").get(water, {}))),
        _rows(sheet, land, "#e4dcbc"),
    ]
    for side in sorted({unit.side for unit in units}):
        held = {sheet.atlas.points.get(unit.hex or "") for unit in units if unit.side == side}
        parts.append(
            _rows(sheet, _runs(sheet.atlas, filter(None, held)), counters.paint(side, sides).line)
        )
    boxes = (_bounds(sheet.centres[number] for number in part) for part in framed)
    frame = "".join("M{} {}h{}v{}h-{}z".format(*box, box[2]) for box in boxes)
    parts.append(f'<path d="{frame}" stroke="{INK}" stroke-width="{2.5 / scale:.0f}"/>')
    x, top = corner[0] - width * scale, corner[1]
    place = f"translate({x:.0f} {top})scale({scale:.4f})translate({-left} {-upper})"
    return (
        f'<g class="locator" transform="{place}" fill="none" stroke-linecap="butt">'
        f"{''.join(parts)}</g>",
        round(height * scale),
    )


@lru_cache(maxsize=8)
def _outline(atlas: Atlas) -> tuple[tuple[int, int, int, int], _Runs, _Runs]:
    """The map's bounds, all its hexes, and its land."""
    points, water = atlas.points, str(atlas.map.drawing.get("water"))
    land = (points[n] for n, place in atlas.map.hexes.items() if place.terrain != water)
    return _bounds(points.values()), _runs(atlas, points.values()), _runs(atlas, land)


def _bounds(centres: Iterable[Point]) -> tuple[int, int, int, int]:
    xs, ys = zip(*centres, strict=True)
    left, top = min(xs) - WIDTH // 2, min(ys) - ROW // 2
    return left, top, max(xs) - min(xs) + WIDTH, max(ys) - min(ys) + ROW


def _runs(atlas: Atlas, centres: Iterable[Point]) -> _Runs:
    runs: defaultdict[int, list[list[int]]] = defaultdict(list)
    for x, y in sorted((b, a) if atlas.is_flat else (a, b) for a, b in centres):
        if runs[y] and sum(runs[y][-1]) == x - WIDTH // 2:
            runs[y][-1][1] += WIDTH
        else:
            runs[y].append([x - WIDTH // 2, WIDTH])
    return [(x, y, length) for y, row in runs.items() for x, length in row]


def _rows(sheet: Sheet, runs: _Runs, colour: str) -> str:
    """Each run of hexes is one thick line, which takes far fewer bytes than its outline."""
    right, down = sheet.origin
    if sheet.atlas.is_flat:
        path = "".join(f"M{y + right} {x + down}v{length}" for x, y, length in runs)
    else:
        path = "".join(f"M{x + right} {y + down}h{length}" for x, y, length in runs)
    return f'<path d="{path}" stroke="{colour}" stroke-width="{ROW + 14}"/>' if path else ""
