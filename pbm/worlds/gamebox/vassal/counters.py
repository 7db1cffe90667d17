"""Turns a module's pieces into the rows of a chart of counters, and a picture for each face."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import PurePosixPath
from unicodedata import normalize

from PIL import Image

from pbm import limits
from pbm.errors import PbmError
from pbm.worlds.gamebox.picture import Picture, decoded, open_picture
from pbm.worlds.gamebox.vassal.module import Module
from pbm.worlds.gamebox.vassal.pieces import Layer, Piece

_NO_SIDE = re.compile(r"solo|solitaire|observer|referee|umpire|moderator|both", re.IGNORECASE)
_LARGEST_FACE = 1000
"""Pixels. A larger piece is a card or a chart."""
_SHARPEST = 150


def words_of(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", normalize("NFKD", text).encode("ascii", "ignore").decode())


def sides_of(module: Module) -> dict[str, str]:
    """As letters write them, with the module's names for them."""
    named = (name for name in module.sides if not _NO_SIDE.search(name))
    sides = {"-".join(words_of(name)).lower()[:30]: name for name in named}
    sides = {side: name for side, name in sides.items() if side[:1].isalpha()}
    return sides if 2 <= len(sides) <= limits.SIDES else {"red": "Red", "blue": "Blue"}


class Counters:
    def __init__(self, module: Module, sides: Sequence[str], picture: Picture) -> None:
        self._module, self._sides, self._picture = module, sides, picture
        self._image, self._names = cache(self._read_image), Counter[str]()
        self._files: dict[tuple[str, ...], str] = {}
        self.pictures: dict[str, bytes] = {}

    def rows(self, placed: Sequence[Piece], spare: Sequence[Piece]) -> list[dict[str, str]]:
        """A palette's piece is left out if one like it is placed, but it may tell their side."""
        hints = {(piece.name, piece.image): piece.hints for piece in spare}
        used = {(piece.name, piece.image) for piece in placed}
        pieces = [*placed, *(piece for piece in spare if (piece.name, piece.image) not in used)]
        if len(pieces) > limits.COUNTERS:
            raise PbmError(f"the module has over {limits.COUNTERS:,} counters")
        pixels = list(dict.fromkeys(piece.pixel for piece in pieces if piece.pixel))
        hexes = dict(zip(pixels, self._picture.hexes_at(pixels), strict=True))
        rows = []
        for piece in pieces:
            side = self._side([*piece.hints, *hints.get((piece.name, piece.image), ()), piece.name])
            start = hexes[piece.pixel] or "" if piece.pixel else self._hex_named(piece.location)
            row = {"counter": self._id(piece, side), "name": piece.name, "side": side}
            rows.append(row | {"start": start} | self._faces(piece, row["counter"]))
        return rows

    def _hex_named(self, location: str) -> str:
        """A zone may have put its own name before the hex's, or a remark after it."""
        words = re.findall(r"[\w./-]+", location)
        tried = ("".join(words), *words, re.sub(r"\W+", ".", location))
        found = (hexes for word in tried if len(hexes := self._picture.map.meant_by(word)) == 1)
        return next(found, [""])[0]

    def _side(self, hints: Sequence[str]) -> str:
        """`Finn` tells of `finnish`, and `Allied` of `allies`."""
        for hint in hints:
            stems = {word.lower()[:4] for word in words_of(hint)}
            if len(told := [side for side in self._sides if side[:4].strip("-") in stems]) == 1:
                return told[0]
        return ""

    def _id(self, piece: Piece, side: str) -> str:
        """It looks like a unit's name to a letter's reader, and never like a hex."""
        words = words_of(piece.name) or words_of(PurePosixPath(piece.image).stem) or ["unit"]
        name = "-".join(words)[:20].strip("-")
        name = (
            f"{''.join(filter(str.isalpha, side))[:2].upper() or 'XX'}-{name[0].upper()}{name[1:]}"
        )
        self._names[name.casefold()] += 1
        count = self._names[name.casefold()]
        return name if count == 1 else f"{name}_{count}"

    def _faces(self, piece: Piece, name: str) -> dict[str, str]:
        """Its back is the next level of the first layer that covers it, and so is no badge."""

        def images(layers: Sequence[Layer]) -> tuple[str, ...]:
            return tuple(filter(self._image, (piece.image, *(layer.shown for layer in layers))))

        front = images(piece.layers)
        size = max((image.width for image in map(self._image, front) if image), default=0)
        faces = {"picture": self._file(front, name)}
        for index, layer in enumerate(piece.layers):
            cover = self._image(layer.turned.shown)
            if cover and abs(cover.width - size) <= 0.1 * size and _is_solid(cover):
                back = images([*piece.layers[:index], layer.turned, *piece.layers[index + 1 :]])
                return faces | {"reduced picture": self._file(back, f"{name}-back")}
        return faces

    def _read_image(self, name: str) -> Image.Image | None:
        """None for one that is missing or huge, or is an SVG drawing."""
        with suppress(PbmError):
            data = self._module.image(name, limits.FACE_BYTES)
            if data and max(open_picture(data, name).size) <= _LARGEST_FACE:
                image = decoded(data, name, "RGBA")
                return image.reduce(2) if min(image.size) > 4 * _SHARPEST else image
        return None

    def _file(self, names: tuple[str, ...], stem: str) -> str:
        if names and names not in self._files:
            layers = [image for image in map(self._image, names) if image]
            face = Image.new("RGBA", (max(i.width for i in layers), max(i.height for i in layers)))
            for layer in layers:
                corner = (face.width - layer.width) // 2, (face.height - layer.height) // 2
                face.alpha_composite(layer, corner)
            face = face.crop(face.getbbox())
            face.thumbnail((_SHARPEST, _SHARPEST))
            face.save(file := BytesIO(), "PNG")
            self._files[names] = f"{stem}.png"
            self.pictures[f"pictures/{stem}.png"] = file.getvalue()
        return self._files.get(names, "")


def _is_solid(image: Image.Image) -> bool:
    return image.getchannel("A").histogram()[255] > 0.6 * image.width * image.height
