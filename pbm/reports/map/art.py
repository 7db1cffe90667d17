"""An owner's pictures of the board and the counters, as a game's log holds them."""

import json
import math
import re
from base64 import b64encode
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from io import BytesIO
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from pbm import limits
from pbm.engine.view import UnitView
from pbm.errors import PbmError
from pbm.reports.map.shapes import WIDTH
from pbm.reports.map.sheet import Sheet, name_for

if TYPE_CHECKING:
    from PIL import Image

_FACE = re.compile(r'href="#(pbm-face-\w+)"')
_IN_A_REPORT, _IN_A_PAD, _AROUND_THE_UNITS = 1_300_000, 1_500_000, 4_000_000
"""Pixels. A JPEG of a map takes about a byte for every eight."""
_SPARE = 1.25
_LEGIBLE = 55
"""Pixels across a hex."""
_NEAR = 5
"""Hexes from a unit."""


class _Box(NamedTuple):
    """In hex widths, as `HexMap.spot` has them."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, spots: Iterable[tuple[float, float]], margin: float) -> "_Box":
        xs, ys = zip(*spots, strict=True)
        left, top = min(xs) - margin, min(ys) - margin
        return cls(left, top, max(xs) + margin - left, max(ys) + margin - top)


class Art:
    def __init__(self, names: Collection[str], read: Callable[[str], bytes]) -> None:
        self._read, self._names = read, set(names)
        self._faces = {
            name_for(n).replace("-", "-face-"): n for n in names if n.startswith("faces/")
        }
        self._ids = {name: id_ for id_, name in self._faces.items()}
        self.has_board = "board.json" in self._names
        self._jpeg = lru_cache(maxsize=8)(self._cut_out)

    def dressed(self, units: Iterable[UnitView]) -> list[UnitView]:
        """A reduced counter never shows its front, which has other strengths."""
        faces = ((unit, f"faces/{unit.counter}{' reduced' * unit.is_reduced}") for unit in units)
        return [
            replace(u, picture=self._ids[face]) if face in self._ids else u for u, face in faces
        ]

    def definitions_for(self, drawing: str) -> str:
        used = (id_ for id_ in dict.fromkeys(_FACE.findall(drawing)) if id_ in self._faces)
        images = "".join(
            f'<image id="{id_}" x="-.5" y="-.5" width="1" height="1"'
            f' href="{_as_data(self._read(self._faces[id_]))}"/>'
            for id_ in used
        )
        return images and f"<defs>{images}</defs>"

    def ground(self, sheet: Sheet) -> str:
        box = _Box.around(map(sheet.map.spot, sheet.at), 0.6)
        return self._image(sheet, box, _IN_A_REPORT) + sheet.trim()

    def board(self, sheet: Sheet, busy: Collection[str]) -> str:
        """All of it, for the pad. A large one is sharp only round the hexes that are `busy`."""
        whole = _Box.around(map(sheet.map.spot, sheet.at), 0.6)
        near = _Box.around(map(sheet.map.spot, busy), _NEAR) if busy else whole
        area = whole.width * whole.height
        if area * _LEGIBLE**2 < _AROUND_THE_UNITS or near.width * near.height > area / 2:
            return self._image(sheet, whole, min(_AROUND_THE_UNITS, area * 90**2)) + sheet.trim()
        layers = (
            (whole, _IN_A_PAD),
            (near, min(_AROUND_THE_UNITS, near.width * near.height * 90**2)),
        )
        return "".join(self._image(sheet, *layer) for layer in layers) + sheet.trim()

    def _image(self, sheet: Sheet, box: _Box, pixels: float) -> str:
        (across, down), (x, y) = sheet.atlas.scale, sheet.origin
        return (
            f'<image x="{x + box.left * across:.1f}" y="{y + box.top * down:.1f}"'
            f' width="{box.width * across:.1f}" height="{box.height * down:.1f}"'
            f' preserveAspectRatio="none" href="{_as_data(self._jpeg(box, pixels))}"/>'
        )

    @cached_property
    def _layout(self) -> tuple[float, float, float, int]:
        layout = json.loads(self._read("board.json"))
        return layout["left"], layout["top"], min(max(layout["scale"], 1), WIDTH), layout["tile"]

    def _cut_out(self, box: _Box, pixels: float) -> bytes:
        from PIL import Image

        left, top, stored, tile = self._layout
        scale = min(stored, math.sqrt(pixels / box.width / box.height))
        # A JPEG is read far faster at a half, a quarter or an eighth, which is worth a few pixels.
        shrunk = min(8, 2 ** int(math.log2(_SPARE * stored / scale)))
        scale = min(scale, stored / shrunk)
        side, each = tile // shrunk, stored / shrunk
        x, y = (box.left - left) * each, (box.top - top) * each
        corner = math.floor(x), math.floor(y)
        size = math.ceil(box.width * each) + 1, math.ceil(box.height * each) + 1
        whole = Image.new("RGB", size, "white")
        for (column, row), part in self._tiles(corner, size, side):
            whole.paste(part, (column * side - corner[0], row * side - corner[1]))
        x, y = x - corner[0], y - corner[1]
        wanted = round(box.width * scale), round(box.height * scale)
        inner = x, y, x + box.width * each, y + box.height * each
        file = BytesIO()
        is_scaled = scale < each
        sampling = Image.Resampling.BILINEAR if is_scaled else Image.Resampling.NEAREST
        whole.resize(wanted, sampling, inner).save(file, "JPEG", quality=60)
        return file.getvalue()

    def _tiles(
        self, corner: tuple[int, int], size: tuple[int, int], side: int
    ) -> Iterator[tuple[tuple[int, int], "Image.Image"]]:
        from PIL import Image

        columns, rows = (
            range(a // side, (a + n) // side + 1) for a, n in zip(corner, size, strict=True)
        )
        for column, row in product(columns, rows):
            if (name := f"board/{column}-{row}") in self._names:
                try:
                    image = Image.open(BytesIO(self._read(name)), formats=["JPEG"])
                    if image.width * image.height > limits.TILE_PIXELS:
                        raise OSError
                    image.draft("RGB", (side, side))
                    image.load()
                except (OSError, Image.DecompressionBombError):
                    raise PbmError("the game's picture of the board is damaged") from None
                yield (column, row), image


NO_ART = Art((), lambda _: b"")


def _as_data(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
