"""Lettering and badges. They keep to the tips of a hex, since counters fill its middle."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from pbm.engine.view import Trace
from pbm.reports.map import arrows, symbols
from pbm.reports.map.shapes import WIDTH
from pbm.reports.map.sheet import Sheet, fitted, safe

_NUDGE = 20
_BADGE_SPOTS = ((-31, -52), (31, -52), (0, -73), (-53, -43), (53, -43), (-58, -16))
_WIDER_SPOTS = ((-41, -53), (41, -53), (-60, -41), (60, -41), (-60, -16), (60, -16))
"""Beside a number that starts with its sheet."""
_FLAT_SPOTS = ((-62, 0), (62, 0), (-50, -26), (50, -26), (-50, 26), (50, 26))


def draw_numbers(sheet: Sheet, busy: Collection[str] = ()) -> str:
    """Those among counters and arrows get a halo. It is too slow to draw for them all."""
    if sheet.map.drawing.get("numbers") is False:
        return ""
    quiet = _numbers(sheet, (number for number in sheet.at if number not in busy))
    return (
        f'<g font-size="15" fill="#333">{quiet}<g fill="#000" stroke="#fff" stroke-width="3"'
        f' stroke-opacity=".85" paint-order="stroke">'
        f"{_numbers(sheet, (number for number in sheet.at if number in busy))}</g></g>"
    )


def draw_badges(sheet: Sheet) -> str:
    return "".join(_badges(sheet))


def draw_names(sheet: Sheet, traces: Sequence[Trace] = ()) -> str:
    nudges = _nudges(sheet, traces)
    names, letters = [], []
    for number, (x, y) in sheet.at.items():
        if is_letter(name := sheet.map.hexes[number].name):
            letters.append(letter(name, x, y + 55))
        elif name:
            names.append(f'<text x="{x + sum(nudges[number])}" y="{y + 57}">{safe(name)}</text>')
    return (
        '<g font-size="15" font-weight="bold" stroke="#fff" stroke-width="3.5"'
        f' paint-order="stroke">{"".join(names)}</g>{"".join(letters)}'
    )


def _nudges(sheet: Sheet, traces: Sequence[Trace]) -> defaultdict[str, set[int]]:
    """A name makes way for the head of an arrow across a lower side of its hex."""
    nudges: defaultdict[str, set[int]] = defaultdict(set)
    for trace in traces:
        if trace.kind not in arrows.FAR and len(trace.hexes) > 1:
            upper, lower = sorted(trace.hexes[-2:], key=lambda number: sheet.centres[number][1])
            (x, y), (to_x, to_y) = sheet.centres[upper], sheet.centres[lower]
            if y < to_y and lower in sheet.map.neighbours[upper]:
                nudges[upper].add(_NUDGE if to_x < x else -_NUDGE)
    return nudges


def draw_countries(sheet: Sheet) -> str:
    return (
        '<g font-weight="bold" fill="#6d3a5c" stroke="#fff"'
        ' stroke-opacity=".7" stroke-width="3" paint-order="stroke">'
        f"{''.join(_countries(sheet))}</g>"
    )


def heading(sheet: Sheet) -> str:
    """Names a part of the map by a town near its middle, or failing that by a hex."""
    middle, hexes = (sheet.width / 2, sheet.height / 2), sheet.map.hexes
    number = min(sheet.at, key=lambda n: (not hexes[n].name, math.dist(sheet.at[n], middle)))
    return f"Around {hexes[number].name} ({number})" if hexes[number].name else f"Around {number}"


def is_letter(name: str) -> bool:
    return len(name) == 1


def letter(name: str, x: int, y: int) -> str:
    """A hex that the rules know by a letter must be easy to find."""
    return (
        f'<circle cx="{x}" cy="{y}" r="19" fill="#000" stroke="#fff" stroke-width="2.5"/>'
        f'<text x="{x}" y="{y + 10}" font-size="28" font-weight="bold" fill="#fff"'
        f' text-anchor="middle">{safe(name)}</text>'
    )


def _numbers(sheet: Sheet, numbers: Iterable[str]) -> str:
    rows: defaultdict[int, list[str]] = defaultdict(list)
    for number in numbers:
        x, y = sheet.at[number]
        rows[y - 50].append(f'<text x="{x}">{safe(number)}</text>')
    return "".join(f'<g transform="translate(0 {y})">{"".join(r)}</g>' for y, r in rows.items())


def _badges(sheet: Sheet) -> Iterator[str]:
    styles = {name: style for name, style in sheet.styles("features").items() if "symbol" in style}
    spots = _WIDER_SPOTS if sheet.map.sheets else _BADGE_SPOTS
    spots = _FLAT_SPOTS if sheet.atlas.is_flat else spots
    for number, (x, y) in sheet.at.items():
        shown = (styles[name] for name in sheet.map.hexes[number].features if name in styles)
        for style, (dx, dy) in zip(shown, spots, strict=False):
            yield symbols.badge(style, x + dx, y + dy)


def _countries(sheet: Sheet) -> Iterator[str]:
    """Each country's name, in a free hex near the middle of what is shown of it."""
    members: defaultdict[str, list[str]] = defaultdict(list)
    for number in sheet.at:
        if country := sheet.map.hexes[number].country:
            members[country].append(number)
    for country, numbers in members.items():
        if sheet.is_taken(numbers):
            continue
        x, y = sheet.claim(numbers)
        words = country.upper().rsplit(" ", 1)
        for line, word in enumerate(words):
            yield fitted(word, x, y + 17 + 20 * line - 10 * len(words), 18, WIDTH - 12)
