"""The bottom layer: sea, land, terrain and the grid."""

import zlib
from collections import defaultdict
from itertools import pairwise

from pbm.reports.map import symbols
from pbm.reports.map.sheet import Sheet, Style, safe

_OUT_OF_PLAY = "#d3dde0"
"""Land in a sea hex, which is drawn only so that the coast keeps its shape."""


def colour(style: Style) -> str:
    return safe(style.get("colour", "#eee"))


def draw(sheet: Sheet) -> str:
    styles = sheet.styles("terrain")
    water = str(sheet.map.drawing.get("water"))
    land: defaultdict[str, list[str]] = defaultdict(list)
    for number, place in sheet.map.hexes.items():
        if place.terrain != water:
            land[place.terrain].append(number)
    terrain = "".join(
        f'<path d="{sheet.hexagons(numbers)}" fill="{colour(styles.get(name, {}))}"/>'
        + "".join(symbols.pattern(styles.get(name, {}), *sheet.at[n]) for n in numbers)
        for name, numbers in land.items()
    )
    if faded := sheet.hexagons(filter(sheet.is_faded, sheet.at)):
        terrain += f'<path d="{faded}" fill="#f0f0ee" opacity=".7"/>'
    grid, coast = sheet.hexagons(sheet.at), _coastline(sheet)
    # Maps in one page share its ids, so an id must stand for one shape only.
    name = f"pbm-{zlib.crc32((grid + coast).encode()):x}"
    parts = [
        f'<defs><path id="{name}-grid" d="{grid}"/></defs>',
        f'<use href="#{name}-grid" fill="{colour(styles.get(water, {}))}"/>',
    ]
    if coast:
        shores = sheet.hexagons(number for numbers in land.values() for number in numbers)
        parts += [
            f'<defs><path id="{name}-coast" d="{coast}"/></defs>',
            f'<clipPath id="{name}-land"><use href="#{name}-coast"/></clipPath>',
            f'<clipPath id="{name}-map"><use href="#{name}-grid"/></clipPath>',
            # Paler water shows that a hex is land, however little of it is.
            f'<path d="{shores}" fill="#fff" opacity=".55"/>',
            f'<g clip-path="url(#{name}-map)"><use href="#{name}-coast" fill="{_OUT_OF_PLAY}"/>',
            f'<g clip-path="url(#{name}-land)">{terrain}</g>',
            f'<use href="#{name}-coast" fill="none" stroke="#4a7896" stroke-width="1.5"/></g>',
        ]
    else:
        parts.append(terrain)
    parts.append(f'<use href="#{name}-grid" fill="none" stroke="#556" stroke-opacity=".5"/>')
    return "\n".join(parts)


def _coastline(sheet: Sheet) -> str:
    rings = []
    for shape in sheet.map.drawing.get("coastline", ()):
        points = [sheet.point(x, y) for x, y in shape]
        if len(points) > 2:
            steps = " ".join(f"{bx - ax} {by - ay}" for (ax, ay), (bx, by) in pairwise(points))
            rings.append(f"M{points[0][0]} {points[0][1]}l{steps.replace(' -', '-')}z")
    return "".join(rings)
