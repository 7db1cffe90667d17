"""The small pictures that a map's `drawing` table can ask for by name."""

import re

from pbm.reports.map import insignia
from pbm.reports.map.shapes import ROW, WIDTH, Point
from pbm.reports.map.sheet import INK, Style


def _scatter(mark: str, paint: str) -> str:
    spots = ((-42, -16), (0, -28), (42, -16), (-42, 26), (0, 32), (42, 26))
    return f'<path d="{"".join(f"M{x} {y}{mark}" for x, y in spots)}" {paint}/>'


_PEN = 'fill="none" stroke-width="2" stroke='
_PICTURES = {
    "trees": _scatter("m-1 8v-4h-7l8-17 8 17h-6v4z", 'fill="#4d7f3c" fill-opacity=".55"'),
    "reeds": _scatter("m-11 4h22m-11 0v-12m-4 12-4-9m12 9 4-9", f'{_PEN}"#4f8a80"'),
    "hills": _scatter("m-13 3q13-16 26 0", f'{_PEN}"#a98a4e"'),
    "peaks": _scatter("m-15 7 11-21 8 14 4-6 7 13", f'{_PEN}"#80603c"'),
    "blocks": _scatter("m-15-11h13v10h-13zm16 0h13v22h-13zm-16 13h13v9h-13z", 'fill="#8f8a88"'),
    "plane": '<path d="M0-9l1.6 2v3l7 4v2l-7-2v4l2.4 2v1.5l-4-1-4 1v-1.5l2.4-2v-4l-7 2v-2'
    'l7-4v-3z" stroke="none"/>',
    "anchor": '<path d="M0-8v15m-4-11h8m-10 5q1 6 6 6t6-6" fill="none" stroke-width="2"/>',
    "factory": '<path d="M-7 6v-13h3v7l5-4v4l6-4v10z" stroke="none"/>',
    "drop": '<path d="M0-8q11 14 0 15-11-1 0-15z" stroke="none"/>',
    "propeller": '<path d="M0 0v-7M0 0l6 4M0 0l-6 4" fill="none" stroke-width="3.5"/>',
    "arrow": '<path d="M-6 0h12m-5-5 5 5-5 5" fill="none" stroke-width="2.4"/>',
    "locks": '<path d="M-7-4h14M-7 4h14M-4-4l3 4-3 4M2-4l3 4-3 4" fill="none" stroke-width="1.6"/>',
    "ring": '<circle r="5" fill="none" stroke-width="4.5" stroke-dasharray="4.9 2.95"'
    ' stroke-linecap="butt"/>',
    "dot": '<circle r="4"/>',
}

_DEFINED = {
    name: f'<g id="pbm-{name}">{picture}</g>'
    for name, picture in (*_PICTURES.items(), *insignia.PICTURES.items())
}
DEFINITIONS = f"<defs>{''.join(_DEFINED.values())}</defs>"


def definitions_for(drawing: str) -> str:
    """Only those that a finished drawing uses."""
    names = set(re.findall(r'"#pbm-([^"]+)"', drawing))
    used = (text for name, text in _DEFINED.items() if name in names)
    return f"<defs>{''.join(used)}</defs>"


def pattern(style: Style, x: int, y: int) -> str:
    """The marks that tell one terrain from another without the help of colour."""
    name = str(style.get("symbol"))
    return f'<use href="#pbm-{name}" x="{x}" y="{y}"/>' if name in _PICTURES else ""


def tile(name: str, style: Style, centre: Point, *, flat: bool) -> str:
    """A fill that puts a terrain's marks in every hex, given the centre of any one."""
    spots = ((0, 0), (WIDTH, 0), (WIDTH // 2, ROW), (0, 2 * ROW), (WIDTH, 2 * ROW))
    marks = "".join(pattern(style, *((y, x) if flat else (x, y))) for x, y in spots)
    width, height = (2 * ROW, WIDTH) if flat else (WIDTH, 2 * ROW)
    return marks and (
        f'<pattern id="{name}" x="{centre[0]}" y="{centre[1]}" width="{width}" height="{height}"'
        f' patternUnits="userSpaceOnUse">{marks}</pattern>'
    )


def badge(style: Style, x: int, y: int) -> str:
    """A feature's symbol in a disc."""
    name = style["symbol"] if str(style["symbol"]) in _PICTURES else "dot"
    disc, ink = (INK, "#fff") if style.get("solid") else ("#fff", INK)
    return (
        f'<circle cx="{x}" cy="{y}" r="10.5" fill="{disc}" stroke="{INK}"/>'
        f'<use href="#pbm-{name}" x="{x}" y="{y}" fill="{ink}" stroke="{ink}"/>'
    )
