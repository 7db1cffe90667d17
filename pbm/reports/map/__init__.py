"""A map and its units as one SVG. How things look comes from the map's own `drawing` table."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.view import Trace, UnitView
from pbm.reports.map import (
    areas,
    arrows,
    battles,
    counters,
    ground,
    key,
    lines,
    places,
    stacks,
    symbols,
)
from pbm.reports.map.art import NO_ART, Art
from pbm.reports.map.sheet import INK, Atlas, Sheet, atlas_of, name_for, safe
from pbm.reports.map.stacks import Scene

__all__ = ["Board", "draw_board", "draw_map", "draw_parts"]

_SMALLEST_SCALE = 0.47
"""A large map scrolls, rather than shrink until its counters cannot be read."""
_HEADING = 80
_PEN = (
    'font-family="Liberation Sans,Arial,Helvetica,sans-serif" text-anchor="middle"'
    f' fill="{INK}" stroke-linejoin="round" stroke-linecap="round"'
)


@dataclass(frozen=True)
class Board:
    """The bare map, for a page that draws its own counters on it."""

    svg: str
    width: int
    height: int
    centres: Mapping[str, tuple[int, int]]


def draw_board(
    hexmap: HexMap,
    notes: Mapping[str, str] | None = None,
    art: Art = NO_ART,
    busy: Collection[str] = (),
) -> Board:
    if art.has_board:
        sheet = Sheet(hexmap)
        layers = (
            _opening(sheet),
            symbols.DEFINITIONS,
            art.board(sheet, busy),
            places.draw_numbers(sheet),
        )
        return Board("\n".join([*layers, "</svg>"]), sheet.width, sheet.height, sheet.at)
    sheet, under, outlines, over = _board_layers(atlas_of(hexmap))
    svg = f"{under}\n{areas.draw(outlines, notes or {})}\n{over}"
    return Board(svg, sheet.width, sheet.height, sheet.at)


def _opening(sheet: Sheet) -> str:
    return f'<svg viewBox="0 0 {sheet.width} {sheet.height}" aria-hidden="true" {_PEN}>'


@lru_cache(maxsize=1)
def _board_layers(atlas: Atlas) -> tuple[Sheet, str, list[areas.Outline], str]:
    """Only the notes on its areas differ from one pad to the next."""
    sheet = Sheet(atlas.map)
    under = (
        _opening(sheet),
        symbols.DEFINITIONS,
        ground.draw(sheet),
        areas.draw_tints(sheet),
        lines.draw_borders(sheet),
    )
    outlines = areas.outlines(sheet)
    over = (
        lines.draw(sheet),
        places.draw_countries(sheet),
        places.draw_badges(sheet),
        places.draw_names(sheet),
        places.draw_numbers(sheet),
        "</svg>",
    )
    return sheet, "\n".join(under), outlines, "\n".join(over)


def draw_map(
    hexmap: HexMap,
    units: Sequence[UnitView],
    sides: Sequence[str],
    traces: Sequence[Trace] = (),
    *,
    names: Mapping[str, str] | None = None,
    shown: Collection[str] | None = None,
    caption: str = "",
    notes: Mapping[str, str] | None = None,
    art: Art = NO_ART,
) -> str:
    """Self-contained, with no script or style sheet, so that any HTML page can inline it.

    `shown` holds the hexes to draw, if not all; `crop` chooses them. `names` are the sides'.
    `notes` are words for the marks of some areas.
    """
    parts = [hexmap.hexes if shown is None else shown]
    return draw_parts(
        hexmap, units, sides, traces, parts, names=names, caption=caption, notes=notes, art=art
    )


def draw_parts(
    hexmap: HexMap,
    units: Sequence[UnitView],
    sides: Sequence[str],
    traces: Sequence[Trace],
    parts: Sequence[Collection[str]],
    *,
    names: Mapping[str, str] | None = None,
    caption: str = "",
    notes: Mapping[str, str] | None = None,
    has_key: bool = True,
    art: Art = NO_ART,
) -> str:
    """As `draw_map`, with several parts of the map one under another, and one key."""
    traces = [t for t in traces if t.hexes and hexmap.hexes.keys() >= set(t.hexes)]
    units = art.dressed(units)
    busy = {unit.hex for unit in units if unit.hex} | {n for t in traces for n in t.hexes}
    sides, shown = counters.in_paint_order(sides, units), set().union(*parts)
    if any(trace.hexes[-1] not in shown for trace in traces):
        these = "these parts" if parts[1:] else "this part"
        caption = f"{caption} More happened outside {these} of the map.".strip()

    def scene_of(part: Collection[str]) -> Scene:
        sheet = Sheet(hexmap, part, busy)
        seen = [trace for trace in traces if _shows(sheet, trace)]
        held = stacks.gather(sheet, units, battles.tallies(seen, sides))
        return Scene(sheet, sides, names or {}, units, held, seen, caption, art)

    scenes = [scene_of(part) for part in parts]
    width = max(scene.sheet.width for scene in scenes)
    pictures, top = _one_under_another(scenes, width, notes or {})
    whole = scene_of(shown) if parts[1:] else scenes[0]
    panel, height = (
        key.draw(whole, [scene.sheet for scene in scenes], top) if has_key else ("", top)
    )
    drawing = f"{pictures}\n{panel}"
    drawing = art.definitions_for(drawing) + drawing
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img"'
        f' style="min-width:{round(width * _SMALLEST_SCALE)}px" {_PEN}>\n'
        f"<title>{safe(hexmap.title)}</title>\n{symbols.definitions_for(drawing)}\n"
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n{drawing}\n</svg>'
    )


def _one_under_another(
    scenes: Sequence[Scene], width: int, notes: Mapping[str, str]
) -> tuple[str, int]:
    """And their height. Of several, each has a heading, and is cut off at its own edges."""
    drawn = ["\n".join(filter(None, _layers(scene, notes))) for scene in scenes]
    if len(scenes) == 1:
        return drawn[0], scenes[0].sheet.height
    framed, top = [], 0
    for scene, picture in zip(scenes, drawn, strict=True):
        sheet, top = scene.sheet, top + _HEADING
        box = f"M0 0H{sheet.width}V{sheet.height}H0z"
        framed.append(
            f'<text x="{width // 2}" y="{top - 12}" font-size="44" font-weight="bold">'
            f'{safe(places.heading(sheet))}</text><clipPath id="{name_for(box)}">'
            f'<path d="{box}"/></clipPath><g clip-path="url(#{name_for(box)})"'
            f' transform="translate({(width - sheet.width) // 2} {top})">{picture}</g>'
        )
        top += sheet.height
    return "\n".join(framed), top


def _shows(sheet: Sheet, trace: Trace) -> bool:
    """A long line that only leads out of the picture is clutter."""
    telling = trace.hexes[-1:] if trace.kind in arrows.FAR else trace.hexes
    return not sheet.at.keys().isdisjoint(telling)


def _layers(scene: Scene, notes: Mapping[str, str]) -> tuple[str, ...]:
    sheet = scene.sheet
    shafts, heads = arrows.draw(sheet, scene.traces, scene.stacks, scene.sides)
    busy = {*scene.stacks, *(number for trace in scene.traces for number in trace.hexes)}
    if scene.art.has_board:  # which has its own terrain, roads and names
        return (
            scene.art.ground(sheet),
            battles.draw_rings(sheet, scene.traces),
            shafts,
            stacks.draw(sheet, scene.stacks, scene.sides),
            heads,
            places.draw_numbers(sheet, busy),
        )
    return (
        ground.draw(sheet),
        areas.draw_tints(sheet),
        lines.draw_borders(sheet),
        areas.draw(areas.outlines(sheet), notes),
        battles.draw_rings(sheet, scene.traces),
        lines.draw(sheet),
        places.draw_countries(sheet),
        shafts,
        sheet.trim() if shafts and (sheet.is_cropped or sheet.map.girth) else "",
        places.draw_badges(sheet),
        stacks.draw(sheet, scene.stacks, scene.sides),
        places.draw_names(sheet, scene.traces),
        heads,
        places.draw_numbers(sheet, busy),
    )
