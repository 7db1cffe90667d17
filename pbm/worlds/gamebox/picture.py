"""The picture of a board, and where each hex lies on it."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from pbm import limits
from pbm.engine.grid.hexmap import HexMap
from pbm.errors import PbmError
from pbm.files.text import read_bytes
from pbm.worlds.scenario_files import inside, stays_inside
from pbm.worlds.toml_files import blaming, read_toml, where_is

if TYPE_CHECKING:
    from PIL import Image

Point = tuple[float, float]

FORMATS = "PNG", "JPEG", "GIF", "WEBP"
_TIP = 1 / math.sqrt(3)
"""From a hex's centre to a corner, in hex widths."""
_FEWEST_PIXELS = 8
"""Across a hex."""
_Pixel = Annotated[float, Field(gt=-1e6, lt=1e6)]


class Affine(NamedTuple):
    """From hex widths to pixels, in the order that Pillow takes."""

    xx: float
    xy: float
    x: float
    yx: float
    yy: float
    y: float

    @classmethod
    def through(cls, pairs: Iterable[tuple[Point, Point]]) -> "Affine | None":
        """By least squares. None if the points lie on a line, in either plane."""
        u, v, x, y = zip(*((*spot, *pixel) for spot, pixel in pairs), strict=True)

        def spread(a: tuple[float, ...], b: tuple[float, ...]) -> float:
            return fmean(i * j for i, j in zip(a, b, strict=True)) - fmean(a) * fmean(b)

        uu, uv, vv = spread(u, u), spread(u, v), spread(v, v)
        if (determinant := uu * vv - uv * uv) < 1e-3 * (uu + vv) ** 2 / 4 + 1e-9:
            return None
        terms = []
        for pixels in (x, y):
            by_u = (spread(u, pixels) * vv - spread(v, pixels) * uv) / determinant
            by_v = (spread(v, pixels) * uu - spread(u, pixels) * uv) / determinant
            terms += [by_u, by_v, fmean(pixels) - by_u * fmean(u) - by_v * fmean(v)]
        return fitted if (fitted := cls(*terms)).scale >= _FEWEST_PIXELS else None

    def __call__(self, spot: Point) -> Point:
        u, v = spot
        return self.xx * u + self.xy * v + self.x, self.yx * u + self.yy * v + self.y

    @property
    def scale(self) -> float:
        """Pixels across a hex."""
        return math.sqrt(abs(self.xx * self.yy - self.xy * self.yx))

    def inverse(self, pixel: Point) -> Point:
        x, y, area = pixel[0] - self.x, pixel[1] - self.y, self.xx * self.yy - self.xy * self.yx
        return (self.yy * x - self.xy * y) / area, (self.xx * y - self.yx * x) / area


def corners(spot: Point, *, flat: bool) -> list[Point]:
    angles = (math.radians(60 * n + (0 if flat else 30)) for n in range(6))
    return [(spot[0] + _TIP * math.cos(a), spot[1] + _TIP * math.sin(a)) for a in angles]


@dataclass(frozen=True)
class Picture:
    path: Path
    map: HexMap
    affines: Mapping[str, Affine]
    """By sheet. The sheets of a scan seldom line up exactly."""

    def affine_of(self, number: str) -> Affine:
        return self.affines[self.map.sheet_of(number)]

    def pixel_of(self, number: str) -> Point:
        return self.affine_of(number)(self.map.spot(number))

    def hexes_at(self, pixels: Iterable[Point]) -> list[str | None]:
        """None for a pixel that is off the map."""
        centres = {number: self.pixel_of(number) for number in self.map.hexes}

        def hex_at(pixel: Point) -> str | None:
            number = min(centres, key=lambda number: math.dist(centres[number], pixel))
            away = math.dist(self.affine_of(number).inverse(pixel), self.map.spot(number))
            return number if away <= _TIP else None

        return [hex_at(pixel) for pixel in pixels]


class _Setting(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: Annotated[str, AfterValidator(stays_inside)]
    pins: dict[str, tuple[_Pixel, _Pixel]] = {}
    """The centres of three hexes or more."""


class _Settings(BaseModel):
    picture: _Setting | None = None


def _setting(folder: Path) -> _Setting | None:
    if not (path := folder / "map.toml").exists():
        return None
    with blaming(path):
        return _Settings.model_validate(read_toml(path)).picture


def picture_file(folder: Path) -> Path | None:
    setting = _setting(folder)
    return inside(folder, folder / setting.file) if setting else None


def read_picture(folder: Path, hexmap: HexMap) -> Picture | None:
    """Of the map in a folder, if it has one."""
    if not ((setting := _setting(folder)) and (path := picture_file(folder))):
        return None
    open_picture(path).close()
    pins = {hexmap.respelt(name) or "": pixel for name, pixel in setting.pins.items()}

    def through(names: list[str]) -> Affine | None:
        return Affine.through((hexmap.spot(n), pins[n]) for n in names) if names[2:] else None

    if "" in pins or not (whole := through(list(pins))):
        raise PbmError(
            f"{where_is(['picture', 'pins'], [folder / 'map.toml'])}: pins must give the pixels of "
            "three of the map's hexes that are not in a line; `pbm gamebox edit` fits the grid"
        )
    own = {s: through([n for n in pins if hexmap.sheet_of(n) == s]) for s in hexmap.sheets or [""]}
    return Picture(path, hexmap, {sheet: affine or whole for sheet, affine in own.items()})


def open_picture(source: Path | bytes, name: str = "") -> "Image.Image":
    """It reads only the header. `name` is for messages."""
    from PIL import Image

    name = name or str(source)
    too_large = PbmError(f"{name} has over {limits.PICTURE_PIXELS:,} pixels; scale it down")
    data = source if isinstance(source, bytes) else read_bytes(source, limits.PICTURE_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # of a size that is within our own limit
            image = Image.open(BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise PbmError(f"{name} is not a PNG, JPEG, GIF or WebP picture; save it as one") from None
    if image.width * image.height > limits.PICTURE_PIXELS:
        raise too_large
    return image


def decoded(source: Path | bytes, name: str = "", mode: str = "RGB") -> "Image.Image":
    """The right way up. In RGB, what is transparent is white."""
    from PIL import Image, ImageOps

    image, name = open_picture(source, name), name or str(source)
    try:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
            image = image.point(lambda value: value / 256).convert("L")
        if mode != "RGB" or not image.has_transparency_data:
            return image if image.mode == mode else image.convert(mode)
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Image.new("RGB", image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    except (OSError, ValueError, SyntaxError, EOFError):
        raise PbmError(f"{name} is damaged, or was cut off; save it again") from None
