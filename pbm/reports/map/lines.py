"""What runs along or across hexsides: rivers, roads, railways and borders."""

from collections import defaultdict

from pbm.reports.map.sheet import Sheet, Style, name_for, safe

BORDER: Style = {"colour": "#cf9abd", "width": 16}
"""Wider than any river, so that both show where a river is the border."""
_TIES = 'stroke-dasharray="3 20" stroke-dashoffset="13" stroke-linecap="butt"'


def stroke(path: str, style: Style) -> str:
    if not path:
        return ""
    dashes = f' stroke-dasharray="{safe(style["dashes"])}"' if "dashes" in style else ""
    pen = f'fill="none" stroke="{safe(style.get("colour", "#555"))}"'
    width = f'stroke-width="{safe(style.get("width", 4))}"{dashes}'
    if "ties" not in style:
        return f'<path d="{path}" {pen} {width}/>'
    name = name_for(path)
    return (
        f'<g {pen}><g {width}><path id="{name}" d="{path}"/></g>'
        f'<use href="#{name}" stroke-width="{safe(style["ties"])}" {_TIES}/></g>'
    )


def draw(sheet: Sheet) -> str:
    """In the order of the map's table, so that a road listed last bridges the rivers."""
    networks, parts = _networks(sheet), []
    for feature, style in sheet.styles("hexsides").items():
        if style.get("across"):
            path = networks[feature]
        else:
            path = "".join(sheet.along(a, b) for a, b, found in sheet.hexsides if feature in found)
        parts.append(stroke(path, style))
    return "".join(parts)


def _networks(sheet: Sheet) -> defaultdict[str, str]:
    """Path data for each line that runs from hex to hex. Of two on a hexside, the later shows."""
    order = [name for name, style in sheet.styles("hexsides").items() if style.get("across")]
    links: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for a, b, found in sheet.hexsides:
        if shown := [name for name in order if name in found]:
            links[a][b] = links[b][a] = shown[-1]
    paths: defaultdict[str, str] = defaultdict(str)
    for number, leading in links.items():
        if number not in sheet.at:
            continue
        kinds = list(leading.values())
        if kinds == kinds[:1] * 2:
            paths[kinds[0]] += sheet.bend(number, *leading)
        else:
            for neighbour, kind in leading.items():
                paths[kind] += sheet.spoke(number, neighbour)
    return paths


def border(sheet: Sheet) -> Style:
    return {**BORDER, **sheet.styles("border")}


def draw_borders(sheet: Sheet) -> str:
    country = {number: sheet.map.hexes[number].country for number in sheet.at}
    path = "".join(
        sheet.along(a, b)
        for a in sheet.at
        for b in sheet.map.neighbours[a]
        if a < b
        and country[a]
        and country.get(b)
        and country[a] != country[b]
        and sheet.map.drawing.get("water") not in sheet.map.between(a, b)
    )
    return stroke(path, border(sheet))
