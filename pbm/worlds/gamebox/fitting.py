"""Works out a picture's grid and its numbering from three hexes that the owner has named."""

import cmath
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import get_args

from pydantic import ValidationError

from pbm import limits
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.numbering import Numbering
from pbm.errors import PbmError
from pbm.worlds.gamebox.picture import Affine, Point

_PARTS = re.compile(r"([A-Z]+|[0-9]+(?=[-./A-Z]))([-./]?)([A-Z]+|[0-9]+)")
_MOST_TURNED = math.radians(14)
_SLIP, _STRETCH = 0.25, 0.02
"""How far a pin may be from a true grid, in hex widths: by the hand, and for each hex it spans."""


@dataclass(frozen=True)
class Grid:
    numbering: Numbering
    pins: Mapping[str, Point]
    error: float

    @property
    def map(self) -> HexMap:
        return HexMap(title="", source="owner", numbering=self.numbering, hexes={})

    @property
    def affine(self) -> Affine | None:
        blank = self.map
        return Affine.through((blank.spot(name), pixel) for name, pixel in self.pins.items())

    def hexes_within(self, width: int, height: int) -> dict[str, Point]:
        """All that have a name, and a centre on the picture."""
        affine, blank = self.affine, self.map
        assert affine
        if width * height / affine.scale**2 > limits.HEXES:
            raise PbmError(f"that grid would have over {limits.HEXES:,} hexes; check the numbers")
        first = self.numbering.locate(self.numbering.read(next(iter(self.pins))) or (0, 0))
        reach = range(-(most := math.ceil(1.5 * math.hypot(width, height) / affine.scale)), most)
        cells = (self.numbering.cell_at((first[0] + q, first[1] + r)) for q in reach for r in reach)
        pixels = {
            name: affine(blank.spot(name)) for name in map(self.numbering.name, cells) if name
        }
        return {
            n: (x, y) for n, (x, y) in sorted(pixels.items()) if 0 < x < width and 0 < y < height
        }


def fit(pins: Mapping[str, Point]) -> list[Grid]:
    """The grids that pass through them, the closest first. Raises PbmError if there is none."""
    pins = {"".join(name.split()).upper(): pixel for name, pixel in pins.items()}
    if len(pins) < 3:
        raise PbmError("name three different hexes, far apart and not in a line")
    grids = [grid for numbering in _numberings(list(pins)) if (grid := _fitted(numbering, pins))]
    if not grids:
        raise PbmError(
            f"no grid has {', '.join(pins)} at those places; check the numbers, choose hexes near "
            "three corners, and see that the picture is the right way up"
        )
    return sorted(grids, key=lambda grid: round(grid.error, 2))


def _fitted(numbering: Numbering, pins: Mapping[str, Point]) -> Grid | None:
    """Any three points fit some affine grid, so it asks for a true one that is only turned."""
    blank = Grid(numbering, {}, 0).map
    if not all(names := [blank.respelt(name) or "" for name in pins]):
        return None
    spots = _centred([complex(*blank.spot(name)) for name in names])
    pixels = _centred([complex(*pixel) for pixel in pins.values()])
    if not (spread := sum(abs(spot) ** 2 for spot in spots)):
        return None
    pairs = list(zip(spots, pixels, strict=True))
    factor = sum(pixel * spot.conjugate() for spot, pixel in pairs) / spread
    if not factor or abs(cmath.phase(factor)) > _MOST_TURNED:
        return None
    error = max(abs(pixel / factor - spot) for spot, pixel in pairs)
    grid = Grid(numbering, dict(zip(names, pins.values(), strict=True)), error)
    is_close = error < _SLIP + _STRETCH * max(map(abs, spots))
    return grid if is_close and grid.affine else None


def _centred(points: list[complex]) -> list[complex]:
    middle = complex(fmean(p.real for p in points), fmean(p.imag for p in points))
    return [point - middle for point in points]


def _numberings(names: list[str]) -> Iterator[Numbering]:
    fields = ("tops", "first", "columns_run", "rows_run", "stagger")
    choices = [get_args(Numbering.model_fields[field].annotation) for field in fields]
    for (one, between, other), chosen in product(_spellings(names), product(*choices)):
        settings = dict(zip(fields, chosen, strict=True))
        columns, rows = (one, other) if settings["first"] == "column" else (other, one)
        with suppress(ValidationError):
            styles = {"columns": columns, "rows": rows, "between": between}
            yield Numbering.model_validate(settings | styles)


def _spellings(names: list[str]) -> Iterator[tuple[str, str, str]]:
    """The style of each part of the names, and what stands between the parts."""
    if all(name.isdecimal() for name in names):
        shortest = min(map(len, names))
        for second in (width for width in (2, 3) if shortest - width in (1, 2, 3)):
            yield "1".zfill(shortest - second), "", "1".zfill(second)
    elif len(parts := [m.groups() for m in map(_PARTS.fullmatch, names) if m]) == len(names):
        firsts, betweens, seconds = zip(*parts, strict=True)
        yield from product(_styles(firsts), betweens[:1], _styles(seconds))


def _styles(labels: tuple[str, ...]) -> list[str]:
    if labels[0].isalpha():
        return ["A", "AB"] if max(map(len, labels)) > 1 else ["A"]
    return ["1".zfill(max((len(label) for label in labels if label[0] == "0"), default=1))]
