"""The bottom layer: sea, land, terrain and the grid."""

from collections import defaultdict, deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pbm.engine.grid.hexmap import HexMap
from pbm.reports.map import shapes, symbols
from pbm.reports.map.shapes import Point
from pbm.reports.map.sheet import Atlas, Sheet, Style, name_for, safe

_OUT_OF_PLAY = "#fff0d0"
"""Land in a sea hex, which is drawn only so that the coast keeps its shape. The sea greys it."""
_PART = 48
"""Points in a stretch of coast."""
_LATEST: deque[tuple[HexMap, dict[str, Point], str]] = deque(maxlen=8)
"""The sides' reports and pads mostly have the same ground, which is slow to draw."""


def colour(style: Style) -> str:
    return safe(style.get("colour", "#eee"))


def draw(sheet: Sheet) -> str:
    for hexmap, shown, svg in _LATEST:
        if hexmap is sheet.map and shown == sheet.at:
            return svg
    _LATEST.append((sheet.map, sheet.at, _drawn(sheet)))
    return _LATEST[-1][2]


def _drawn(sheet: Sheet) -> str:
    """Water is painted over the terrain, since a clip or a mask doubles the time of a PNG."""
    water = str(sheet.map.drawing.get("water"))
    blue = colour(sheet.styles("terrain").get(water, {}))
    land = [number for number in sheet.at if sheet.map.hexes[number].terrain != water]
    sea = sheet.hexagons(sheet.at.keys() - set(land))
    parts = [_terrain(sheet, land)]
    if coast := _coastline(sheet):
        waters = f"M-4-4h{sheet.width + 8}v{sheet.height + 8}H-4z{coast}"
        name = name_for(waters + sea)
        parts += [
            f'<defs><path id="{name}-waters" d="{waters}" fill-rule="evenodd"/>'
            f'<path id="{name}-sea" d="{sea}"/></defs>',
            f'<use href="#{name}-sea" fill="{_OUT_OF_PLAY}"/>',
            f'<use href="#{name}-waters" fill="{blue}"/>',
            # Paler water shows that a hex is land, however little of it is.
            f'<use href="#{name}-waters" fill="#fff" fill-opacity=".55" stroke="#4a7896"'
            ' stroke-width="1.5"/>',
            f'<use href="#{name}-sea" fill="{blue}" fill-opacity=".72"/>',
            sheet.trim(),
        ]
    elif sea:
        parts.append(f'<path d="{sea}" fill="{blue}"/>')
    grid = shapes.grid(list(sheet.at.values()), flat=sheet.atlas.is_flat)
    parts.append(f'<path d="{grid}" fill="none" stroke="#556" stroke-opacity=".55"/>')
    return "\n".join(parts)


def _terrain(sheet: Sheet, land: list[str]) -> str:
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for number in land:
        kinds[sheet.map.hexes[number].terrain].append(number)
    styles = sheet.styles("terrain")
    parts = [_patch(sheet, numbers, styles.get(kind, {})) for kind, numbers in kinds.items()]
    if faded := sheet.hexagons(filter(sheet.is_faded, sheet.at)):
        parts.append(f'<path d="{faded}" fill="#f0f0ee" fill-opacity=".7"/>')
    return "".join(parts)


def _patch(sheet: Sheet, numbers: list[str], style: Style) -> str:
    """All the hexes of one terrain: its colour, and its marks over that."""
    path = sheet.hexagons(numbers)
    name = name_for(f"{path} {style.get('symbol')}")
    marks = symbols.tile(f"{name}-marks", style, sheet.at[numbers[0]], flat=sheet.atlas.is_flat)
    return (
        f'<defs><path id="{name}" d="{path}"/>{marks}</defs>'
        f'<use href="#{name}" fill="{colour(style)}"/>'
        + (f'<use href="#{name}" fill="url(#{name}-marks)"/>' if marks else "")
    )


class _Stretch(NamedTuple):
    """Points of a coast, with two corners of the box round them."""

    points: Sequence[Sequence[float]]
    upper_left: tuple[float, float]
    lower_right: tuple[float, float]

    @classmethod
    def of(cls, points: Sequence[Sequence[float]]) -> "_Stretch":
        xs, ys = zip(*points, strict=True)
        return cls(points, (min(xs), max(ys)), (max(xs), min(ys)))

    def touches(self, sheet: Sheet, shift: float) -> bool:
        (left, top), (right, bottom) = self.upper_left, self.lower_right
        upper, lower = sheet.point(left + shift, top), sheet.point(right + shift, bottom)
        return min(lower) >= 0 and upper[0] <= sheet.width and upper[1] <= sheet.height


@lru_cache(maxsize=8)
def _coasts(atlas: Atlas) -> list[tuple[_Stretch, list[_Stretch]]]:
    """Each shape, whole and in parts. A picture shows little of a continent's coast."""
    return [
        (
            _Stretch.of(shape),
            [_Stretch.of(shape[n : n + _PART]) for n in range(0, len(shape), _PART)],
        )
        for shape in filter(None, atlas.map.drawing.get("coastline", ()))
    ]


def _outline(sheet: Sheet, parts: list[_Stretch], shift: float) -> list[Point]:
    """A part that lies off the page is cut down to its ends."""
    return [
        sheet.point(x + shift, y)
        for part in parts
        for x, y in (
            part.points if part.touches(sheet, shift) else (part.points[0], part.points[-1])
        )
    ]


def _coastline(sheet: Sheet) -> str:
    shifts = {0, sheet.map.girth} if sheet.is_cropped else {0}
    outlines = (
        _outline(sheet, parts, shift)
        for shift in sorted(shifts)
        for whole, parts in _coasts(sheet.atlas)
        if whole.touches(sheet, shift)
    )
    cut = (shapes.cut(outline, sheet.width, sheet.height) for outline in outlines)
    return "".join(f"{shapes.polyline(points)}z" for points in cut if len(points) > 2)
