"""The bottom layer: sea, land, terrain and the grid."""

from collections import defaultdict

from pbm.reports.map import shapes, symbols
from pbm.reports.map.sheet import Sheet, Style, name_for, safe

_OUT_OF_PLAY = "#d3dde0"
"""Land in a sea hex, which is drawn only so that the coast keeps its shape."""


def colour(style: Style) -> str:
    return safe(style.get("colour", "#eee"))


def draw(sheet: Sheet) -> str:
    water = str(sheet.map.drawing.get("water"))
    land = [number for number, place in sheet.map.hexes.items() if place.terrain != water]
    whole, coast = sheet.hexagons(sheet.at), _coastline(sheet)
    name = name_for(whole + coast)
    terrain = _terrain(sheet, land)
    parts = [f'<path d="{whole}" fill="{colour(sheet.styles("terrain").get(water, {}))}"/>']
    if coast:
        parts += [
            f'<defs><path id="{name}-coast" d="{coast}"/></defs>',
            f'<clipPath id="{name}-land"><use href="#{name}-coast"/></clipPath>',
            f'<clipPath id="{name}-map"><path d="{whole}"/></clipPath>',
            # Paler water shows that a hex is land, however little of it is.
            f'<path d="{sheet.hexagons(land)}" fill="#fff" opacity=".55"/>',
            f'<g clip-path="url(#{name}-map)"><use href="#{name}-coast" fill="{_OUT_OF_PLAY}"/>',
            f'<g clip-path="url(#{name}-land)">{terrain}</g>',
            f'<use href="#{name}-coast" fill="none" stroke="#4a7896" stroke-width="1.5"/></g>',
        ]
    else:
        parts.append(terrain)
    grid = shapes.grid(list(sheet.at.values()))
    parts.append(f'<path d="{grid}" fill="none" stroke="#556" stroke-opacity=".5"/>')
    return "\n".join(parts)


def _terrain(sheet: Sheet, land: list[str]) -> str:
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for number in land:
        kinds[sheet.map.hexes[number].terrain].append(number)
    styles = sheet.styles("terrain")
    parts = [_patch(sheet, numbers, styles.get(kind, {})) for kind, numbers in kinds.items()]
    if faded := sheet.hexagons(filter(sheet.is_faded, sheet.at)):
        parts.append(f'<path d="{faded}" fill="#f0f0ee" opacity=".7"/>')
    return "".join(parts)


def _patch(sheet: Sheet, numbers: list[str], style: Style) -> str:
    """All the hexes of one terrain: its colour, and its marks over that."""
    path = sheet.hexagons(numbers)
    name = name_for(f"{path} {style.get('symbol')}")
    marks = symbols.tile(f"{name}-marks", style, sheet.at[numbers[0]])
    return (
        f'<defs><path id="{name}" d="{path}"/>{marks}</defs>'
        f'<use href="#{name}" fill="{colour(style)}"/>'
        + (f'<use href="#{name}" fill="url(#{name}-marks)"/>' if marks else "")
    )


def _coastline(sheet: Sheet) -> str:
    return "".join(
        f"{shapes.polyline([sheet.point(x, y) for x, y in shape])}z"
        for shape in sheet.map.drawing.get("coastline", ())
        if len(shape) > 2
    )
