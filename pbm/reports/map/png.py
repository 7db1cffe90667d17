"""A map as a PNG, for the mail programs that show no SVG."""

import re
from pathlib import Path

_FONTS = Path(__file__).with_name("fonts")
_FAMILY = "Liberation Sans"
"""It has Arial's widths, for which the map is laid out."""

_LARGEST = 3_000_000
_SMALLER = 0.85
_SMALLEST_ZOOM = 0.5
_OUTSIDE_LINK = re.compile(r"""(<[^<>]*?\s(?:\w+:)?href\s*=\s*)("(?!#)[^"]*"|'(?!#)[^']*')""")


def to_png(svg: str) -> bytes:
    """At the map's own scale, or as near to it as fits in a mail. The same on every machine."""
    # resvg would read any file that the drawing names.
    svg, zoom = _OUTSIDE_LINK.sub(r'\1"#"', svg), 1.0
    while len(png := _rendered(svg, zoom)) > _LARGEST and zoom > _SMALLEST_ZOOM:
        zoom *= _SMALLER
    return png


def _rendered(svg: str, zoom: float) -> bytes:
    import resvg_py

    # Text for which resvg finds no font vanishes without an error, so every family leads to ours.
    return resvg_py.svg_to_bytes(
        svg_string=svg,
        zoom=zoom,
        background="#fff",
        skip_system_fonts=True,
        font_files=[str(path) for path in sorted(_FONTS.glob("*.ttf"))],
        font_family=_FAMILY,
        serif_family=_FAMILY,
        sans_serif_family=_FAMILY,
    )
