"""Features that cover regions, such as zones and weather: a tint, or an outline and a mark."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, cast

from pbm.engine.game import Game
from pbm.engine.position import Position
from pbm.reports.map import lines, shapes
from pbm.reports.map.sheet import Sheet, Style, fitted, safe


def area_notes(game: Game[Any], view: Position) -> Mapping[str, str]:
    """A game's summary may have `areas`: a few words for some of the map's features."""
    return cast(Mapping[str, str], game.summary(game.play(view)).get("areas", {}))


def pen(style: Style) -> Style:
    return {**style, "colour": style["outline"]}


def covered(sheet: Sheet) -> defaultdict[str, list[str]]:
    """The hexes shown of each feature. One may be given by its first and last `rows`."""
    members: defaultdict[str, list[str]] = defaultdict(list)
    bands = {name: s["rows"] for name, s in sheet.styles("features").items() if "rows" in s}
    for number in sheet.at:
        row = sheet.map.row(number) if bands else 0
        inside = (name for name, rows in bands.items() if min(rows) <= row <= max(rows))
        for feature in (*sheet.map.hexes[number].features, *inside):
            members[feature].append(number)
    return members


def tint(path: str, style: Style) -> str:
    return path and f'<path d="{path}" fill="{safe(style["tint"])}" fill-opacity=".19"/>'


def draw_tints(sheet: Sheet) -> str:
    styles = {name: s for name, s in sheet.styles("features").items() if "tint" in s}
    members = covered(sheet)
    return "".join(tint(sheet.hexagons(members[name]), s) for name, s in styles.items())


class Outline(NamedTuple):
    feature: str
    style: Style
    line: str
    mark: shapes.Point | None


def draw(outlines: Iterable[Outline], notes: Mapping[str, str]) -> str:
    """`notes` has words to go under the marks of some features, such as today's weather."""
    return "".join(one.line + _mark(one, notes.get(one.feature, "")) for one in outlines)


def outlines(sheet: Sheet) -> list[Outline]:
    styles = {name: s for name, s in sheet.styles("features").items() if "outline" in s}
    members = covered(sheet)
    # The edge of the sheet bounds no area, and neighbours of one colour share one line.
    flat = sheet.atlas.is_flat
    edge = shapes.rim(sheet.at.values(), flat=flat) if styles.keys() & members else set()
    drawn: defaultdict[str, set[shapes.Edge]] = defaultdict(set)
    parts = []
    for name, style in styles.items():
        if numbers := members[name]:
            done = drawn[str(style["outline"])]
            rim = shapes.rim((sheet.at[number] for number in numbers), flat=flat) - edge - done
            done.update((b, a) for a, b in rim)
            line = lines.stroke(shapes.trace(rim), pen(style))
            parts.append(
                Outline(name, style, line, sheet.claim(numbers) if "mark" in style else None)
            )
    return parts


def _mark(outline: Outline, note: str) -> str:
    if outline.mark is None:
        return ""
    (x, y), style = outline.mark, outline.style
    words = f'<g font-weight="bold" fill="#17395c">{fitted(note, x, y + 40, 26, 130)}</g>'
    return (words if note else "") + (
        f'<text x="{x}" y="{y + (12 if note else 20)}" font-size="54" font-weight="bold"'
        f' fill="{safe(style["outline"])}" fill-opacity=".55">{safe(style["mark"])}</text>'
    )
