"""What runs along or across hexsides: rivers, roads and borders."""

from collections import defaultdict

from pbm.reports.map.sheet import Sheet, Style, safe

BORDER: Style = {"colour": "#c583ae", "width": 17}
"""Wider than any river, so that both show where a river is the border."""


def stroke(path: str, style: Style) -> str:
    dashes = f' stroke-dasharray="{safe(style["dashes"])}"' if "dashes" in style else ""
    return (
        f'<path d="{path}" fill="none" stroke="{safe(style.get("colour", "#555"))}"'
        f' stroke-width="{safe(style.get("width", 4))}"{dashes}/>'
    )


def draw(sheet: Sheet) -> str:
    """In the order of the map's table, so that a road listed last bridges the rivers."""
    parts = []
    for feature, style in sheet.styles("hexsides").items():
        pairs = [pair.split() for pair, found in sheet.map.hexsides.items() if feature in found]
        if pairs and style.get("across"):
            parts.append(stroke(_network(sheet, pairs), style))
        elif pairs:
            parts.append(stroke("".join(sheet.along(a, b) for a, b in pairs), style))
    return "\n".join(parts)


def _network(sheet: Sheet, pairs: list[list[str]]) -> str:
    links: defaultdict[str, list[str]] = defaultdict(list)
    for a, b in pairs:
        links[a].append(b)
        links[b].append(a)
    return "".join(sheet.through(number, neighbours) for number, neighbours in links.items())


def draw_borders(sheet: Sheet) -> str:
    country = {number: place.country for number, place in sheet.map.hexes.items()}
    path = "".join(
        sheet.along(a, b)
        for a, neighbours in sheet.map.neighbours.items()
        for b in neighbours
        if a < b and country[a] and country[b] and country[a] != country[b]
    )
    return stroke(path, BORDER) if path else ""
