"""A map as a file that needs no font of the machine: a PNG, or an SVG that carries its own."""

import re
from base64 import b64encode
from functools import lru_cache
from io import BytesIO
from math import sqrt
from pathlib import Path

_FONTS = Path(__file__).with_name("fonts")
_FAMILY = "Liberation Sans"
"""It has Arial's widths, for which the map is laid out."""

_MOST_PIXELS = 14_000_000
"""Drawing takes 12 bytes for each. The largest sheet still has three fifths of its scale."""
_MOST_SAMPLED = 4_000_000
"""Choosing a palette takes as much again, so a large map's comes from some of its pixels."""
_IN_A_MAIL, _WIDEST_IN_A_MAIL = 0.75, 1100
"""A small map is sharp enough at this scale, since a mail shows it 720 pixels wide."""
_SIZE = re.compile(r'viewBox="0 0 ([\d.]+) ([\d.]+)"')
_OUTSIDE_LINK = re.compile(
    r"""(<[^<>]*?\s(?:\w+:)?href\s*=\s*)("(?!#|data:image/jpeg;)[^"]*"|'(?!#)[^']*')"""
)


@lru_cache(maxsize=2)  # it takes seconds, and both sides often get the same map
def to_png(svg: str, *, for_mail: bool = False) -> bytes:
    """At the map's own scale, as far as memory allows. It uses no font of the machine."""
    return _with_palette(_rendered(svg, _zoom(svg, for_mail)))


@lru_cache(maxsize=2)
def to_jpeg(svg: str) -> bytes | None:
    """For a mail, if it has an owner's pictures: a PNG of those would be five times the size."""
    if 'href="data:image/jpeg' not in svg or not (size := _SIZE.search(svg)):
        return None
    from PIL import Image

    zoom = min(_IN_A_MAIL, _WIDEST_IN_A_MAIL / float(size[1]))
    with Image.open(BytesIO(_rendered(svg, zoom))) as image:
        image.convert("RGB").save(file := BytesIO(), "JPEG", quality=70, optimize=True)
    return file.getvalue()


def with_fonts(svg: str) -> str:
    faces = (
        f'@font-face{{font-family:"{_FAMILY}";font-weight:{weight};src:url(data:font/ttf;base64,'
        f"{b64encode((_FONTS / f'LiberationSans-{name}.ttf').read_bytes()).decode()})}}"
        for name, weight in (("Regular", "normal"), ("Bold", "bold"))
    )
    return f"{svg.removesuffix('</svg>')}<style>{''.join(faces)}</style></svg>"


def _zoom(svg: str, for_mail: bool) -> float:
    size = _SIZE.search(svg)
    if for_mail and size and float(size[1]) * _IN_A_MAIL <= _WIDEST_IN_A_MAIL:
        return _IN_A_MAIL
    pixels = float(size[1]) * float(size[2]) if size else 0
    zoom = sqrt(_MOST_PIXELS / max(pixels, _MOST_PIXELS))
    # Below half its scale a map is only an overview, and its thousands of labels need the memory.
    return zoom if zoom >= 0.5 else zoom * 0.8


def _rendered(svg: str, zoom: float) -> bytes:
    import resvg_py

    # Text for which resvg finds no font vanishes without an error, so every family leads to ours.
    return resvg_py.svg_to_bytes(
        svg_string=_OUTSIDE_LINK.sub(r'\1"#"', svg),  # resvg would read any file that it names
        zoom=zoom,
        background="#fff",
        skip_system_fonts=True,
        font_files=[str(path) for path in sorted(_FONTS.glob("*.ttf"))],
        font_family=_FAMILY,
        serif_family=_FAMILY,
        sans_serif_family=_FAMILY,
    )


def _with_palette(png: bytes) -> bytes:
    """A map has few colours, and takes a third of the bytes when it says so."""
    from PIL import Image

    with Image.open(BytesIO(png)) as image:
        picture = image.convert("RGB")
    del image
    if picture.width * picture.height <= _MOST_SAMPLED:
        reduced = picture.quantize(method=Image.Quantize.FASTOCTREE)
    else:
        sample = picture.resize((picture.width // 2, picture.height // 2), Image.Resampling.NEAREST)
        palette = sample.quantize(method=Image.Quantize.FASTOCTREE)
        reduced = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    file = BytesIO()
    reduced.save(file, "PNG")
    return file.getvalue()
