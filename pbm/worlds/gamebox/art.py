"""Prepares a gamebox's pictures for a game's log. docs/archivist/formats.md gives their names.

The board is straightened onto the grid once, and cut into tiles, so that a report reads only the
few that it shows.
"""

import json
import math
from collections.abc import Iterator
from io import BytesIO
from itertools import product

from PIL import Image, ImageDraw, ImageOps

from pbm import limits
from pbm.errors import PbmError
from pbm.worlds.gamebox.box import Box
from pbm.worlds.gamebox.picture import Affine, Picture, Point, corners, decoded

TILE = 512
_SHARPEST = 120
"""Pixels across a hex. A report draws one 140 wide, and is seldom seen at that size."""
_MOST_PIXELS = 36_000_000
_FACE = 96


def art_of(box: Box) -> dict[str, bytes]:
    files = dict(_board(box.picture)) if box.picture else {}
    faces = {path: _face(decoded(path)) for path in dict.fromkeys(box.faces.values())}
    files |= {f"faces/{name}": faces[path] for name, path in box.faces.items()}
    if sum(map(len, files.values())) > limits.ART_BYTES:
        raise PbmError(
            f"the pictures of {box.path.parent} come to over {limits.ART_BYTES:,} bytes even "
            "when scaled down; leave out the counters that are not used, or smooth the scan"
        )
    return files


def _face(image: Image.Image) -> bytes:
    return _jpeg(ImageOps.pad(image, (_FACE, _FACE), color="white"), 80)


def _jpeg(image: Image.Image, quality: int) -> bytes:
    image.save(file := BytesIO(), "JPEG", quality=quality, optimize=True)
    return file.getvalue()


def _board(picture: Picture) -> Iterator[tuple[str, bytes]]:
    spots = {number: picture.map.spot(number) for number in picture.map.hexes}
    xs, ys = zip(*spots.values(), strict=True)
    left, top, across, down = min(xs) - 1, min(ys) - 1, max(xs) - min(xs) + 2, max(ys) - min(ys) + 2
    own = next(iter(picture.affines.values())).scale
    scale = min(own, _SHARPEST, math.sqrt(_MOST_PIXELS / across / down))
    layout = {"left": left, "top": top, "scale": scale, "tile": TILE}
    yield "board.json", json.dumps(layout).encode()
    shrunk = int(own / scale)  # a transform only samples, and would lose thin lines
    source = decoded(picture.path).reduce(shrunk) if shrunk > 1 else decoded(picture.path)
    masks = _masks(picture, spots, (left, top), scale) if picture.map.sheets else {}
    for column, row in product(*(range(math.ceil(n * scale / TILE)) for n in (across, down))):
        corner = left + column * TILE / scale, top + row * TILE / scale
        tile = Image.new("RGB", (TILE, TILE), "white")
        for sheet, affine in picture.affines.items():
            if not masks or (mask := masks.get((sheet, column, row))):
                part = _straightened(source, affine, corner, scale, shrunk)
                tile.paste(part, mask=mask if masks else None)
        yield f"board/{column}-{row}", _jpeg(tile, 70)


def _straightened(
    source: Image.Image, affine: Affine, corner: Point, scale: float, shrunk: int
) -> Image.Image:
    x, y = affine(corner)
    terms = affine.xx / scale, affine.xy / scale, x, affine.yx / scale, affine.yy / scale, y
    return source.transform(
        (TILE, TILE),
        Image.Transform.AFFINE,
        [term / shrunk for term in terms],
        Image.Resampling.BICUBIC,
        fillcolor="white",
    )


def _masks(
    picture: Picture, spots: dict[str, Point], origin: Point, scale: float
) -> dict[tuple[str, int, int], Image.Image]:
    """Each sheet's hexes in each tile."""
    masks: dict[tuple[str, int, int], Image.Image] = {}
    for number, spot in spots.items():
        rim = corners(spot, flat=picture.map.is_flat)
        pixels = [((x - origin[0]) * scale, (y - origin[1]) * scale) for x, y in rim]
        for column, row in {(int(x // TILE), int(y // TILE)) for x, y in pixels}:
            if (key := (picture.map.sheet_of(number), column, row)) not in masks:
                masks[key] = Image.new("1", (TILE, TILE))
            outline = [(x - column * TILE, y - row * TILE) for x, y in pixels]
            ImageDraw.Draw(masks[key]).polygon(outline, fill=1, outline=1)
    return masks
