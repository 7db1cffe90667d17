"""A thumbnail of the whole map, with a frame round each part that is shown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pbm.engine.view import UnitView
from pbm.reports.map import counters, ground
from pbm.reports.map.shapes import ROW, WIDTH, Point
from pbm.reports.map.sheet import INK, Sheet

ROOM = 250


def draw(
    sheet: Sheet,
    units: Sequence[UnitView],
    sides: Sequence[str],
    corner: Point,
    framed: Iterable[Iterable[str]],
) -> tuple[str, int]:
    """With its top right at `corner`; and its height."""
    left, upper, width, height = _bounds(sheet.centres.values())
    scale, water = min(ROOM / width, 0.8 * ROOM / height), str(sheet.map.drawing.get("water"))
    land = (sheet.centres[n] for n, place in sheet.map.hexes.items() if place.terrain != water)
    parts = [
        _rows(sheet.centres.values(), ground.colour(sheet.styles("terrain").get(water, {}))),
        _rows(land, "#e4dcbc"),
    ]
    for side in sorted({unit.side for unit in units}):
        held = {sheet.centres.get(unit.hex or "") for unit in units if unit.side == side}
        parts.append(_rows(filter(None, held), counters.paint(side, sides).line))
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


def _bounds(centres: Iterable[Point]) -> tuple[int, int, int, int]:
    xs, ys = zip(*centres, strict=True)
    left, top = min(xs) - WIDTH // 2, min(ys) - ROW // 2
    return left, top, max(xs) - min(xs) + WIDTH, max(ys) - min(ys) + ROW


def _rows(centres: Iterable[Point], colour: str) -> str:
    """Each run of hexes is one thick line, which takes far fewer bytes than its outline."""
    runs: defaultdict[int, list[list[int]]] = defaultdict(list)
    for x, y in sorted(centres):
        if runs[y] and sum(runs[y][-1]) == x - WIDTH // 2:
            runs[y][-1][1] += WIDTH
        else:
            runs[y].append([x - WIDTH // 2, WIDTH])
    path = "".join(f"M{x} {y}h{length}" for y, row in runs.items() for x, length in row)
    return f'<path d="{path}" stroke="{colour}" stroke-width="{ROW + 14}"/>' if path else ""
