"""Names a board's hexes as VASSAL does, and finds the numbering of pbm's that agrees."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, product
from xml.etree.ElementTree import Element

from pydantic import ValidationError

from pbm import limits
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.numbering import Cell, Numbering
from pbm.errors import PbmError
from pbm.worlds.gamebox.picture import Affine, Point
from pbm.worlds.gamebox.vassal.module import Board, children, kind, number

Index = tuple[int, int]
_CORE = 0.35
"""A hex counts if it has a name within this share of its width from its centre."""


def _rounded(value: float) -> int:
    return math.floor(value + 0.5)


class HexGrid:
    """`size` is of the board, or of the zone that has the grid."""

    def __init__(self, grid: Element, numbers: Element, size: Point) -> None:
        self._numbers, self._is_sideways = numbers, grid.get("sideways") == "true"
        self.width = self._dy = number(grid, "dy", 64)
        self._dx = number(grid, "dx", round(self._dy * math.sqrt(3) / 2, 6))
        self._x0, self._y0 = number(grid, "x0"), number(grid, "y0", 32)
        if min(self._dx, self._dy) < 8:
            raise PbmError("the board's hexes are under 8 pixels wide, so it is no map")
        most = _rounded(size[0] / self._dy), _rounded(size[1] / self._dx)
        descends = tuple(numbers.get(flag) == "true" for flag in ("hDescend", "vDescend"))
        turn = -1 if self._is_sideways else 1
        self._descends, self._most = descends[::turn], most[::turn]
        self._is_lettered = [numbers.get(f"{axis}Type", "N").startswith("A") for axis in "hv"]
        self._offsets = [int(number(numbers, f"{axis}Off", 1)) for axis in "hv"]

    def centre(self, index: Index) -> Point:
        i, j = index
        u, v = self._dx * i + self._x0, self._dy * (j + i % 2 / 2) + self._y0
        return (v, u) if self._is_sideways else (u, v)

    def indices(self, size: Point) -> Iterator[Index]:
        """Of the hexes on a picture, and some round it."""
        u, v = size[::-1] if self._is_sideways else size
        if u * v / self._dx / self._dy > 2 * limits.HEXES:
            raise PbmError(f"the board has over {limits.HEXES:,} hexes")
        spans = ((u, self._x0, self._dx), (v, self._y0, self._dy))
        i, j = (range(int(-at / step) - 2, int((n - at) / step) + 3) for n, at, step in spans)
        return product(i, j)

    def cell(self, index: Index) -> Cell:
        i, j = (
            m - n if d else n for n, m, d in zip(index, self._most, self._descends, strict=True)
        )
        if index[0] % 2 and self._numbers.get("stagger", "true") == "true":
            j += -1 if self._descends[1] else 1
        # VASSAL counts A as 0.
        i, j = (n + o + a for n, o, a in zip((i, j), self._offsets, self._is_lettered, strict=True))
        return (j, i) if self._is_sideways else (i, j)

    @cached_property
    def numbering(self) -> Numbering:
        numbers, turn = self._numbers, -1 if self._is_sideways else 1
        styles = [
            "A" if is_lettered else "1".zfill(min(4, int(number(numbers, f"{axis}Leading", 1)) + 1))
            for axis, is_lettered in zip("hv", self._is_lettered, strict=True)
        ]
        is_h_first, between = self._spelling()
        left, up = self._descends[::turn]
        line = self.cell((1, 0))[self._is_sideways]  # of an odd index, which VASSAL pushes on
        is_pushed = numbers.get("stagger", "true") != "true"
        settings = {
            "tops": "pointed" if self._is_sideways else "flat",
            "first": "column" if is_h_first != self._is_sideways else "row",
            **dict(zip(("columns", "rows"), styles[::turn], strict=True)),
            "columns_run": "left" if left else "right",
            "rows_run": "up" if up else "down",
            "stagger": "odd" if line % 2 == is_pushed else "even",
        }
        with suppress(ValidationError):
            return Numbering.model_validate(settings | {"between": between})
        return Numbering.model_validate(settings | {"between": "."})  # a name must be one word

    def _spelling(self) -> tuple[bool, str]:
        pattern = self._numbers.get("locationFormat", "")
        if parts := re.search(r"\$(column|row)\$(.*?)\$(column|row)\$", pattern):
            return parts[1] == "column", parts[2].strip()
        return self._numbers.get("first", "H").startswith("H"), self._numbers.get("sep", "").strip()

    @property
    def likeness(self) -> object:
        """The same for two grids that give the same names."""
        return self.numbering, self.cell((0, 0)), tuple(map(round, self.centre((50, 50))))


@dataclass
class Zone:
    polygon: list[Point]
    grid: HexGrid | None
    """None if it hides the hexes, as a track or a box does."""
    prefix: str = ""

    @cached_property
    def _bounds(self) -> tuple[float, float, float, float]:
        xs, ys = zip(*self.polygon, strict=True)
        return min(xs), max(xs), min(ys), max(ys)

    def holds(self, x: float, y: float) -> bool:
        left, right, top, bottom = self._bounds
        if not (left <= x < right and top <= y < bottom):
            return False
        edges = pairwise([*self.polygon, self.polygon[0]])
        crossed = ((a, b) for a, b in edges if (a[1] > y) != (b[1] > y))
        return (
            sum(x < ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in crossed) % 2
            == 1
        )


@dataclass
class Sheet:
    prefix: str
    grid: HexGrid
    hexes: dict[Cell, Point] = field(default_factory=dict)
    anchor: tuple[Cell, Cell] | None = None
    """One of its hexes, and the first sheet's column and row there."""

    def name(self, cell: Cell) -> str:
        return f"{self.prefix}{self.grid.numbering.name(cell)}"

    @property
    def pins(self) -> dict[str, Point]:
        """Hexes near its corners."""
        ways = ((1, 1), (-1, 1), (1, -1), (-1, -1))
        places = list(self.hexes.items())
        ends = (min(places, key=lambda p: a * p[1][0] + b * p[1][1]) for a, b in ways)
        return {self.name(cell): (round(x, 1), round(y, 1)) for cell, (x, y) in ends}


def sheets_of(board: Board, size: Point) -> list[Sheet]:
    """The largest comes first. Only where there are several do they have prefixes."""
    zones = _zones(board.element, size)
    sheets = {z.grid.likeness: Sheet(z.prefix, z.grid) for z in reversed(zones) if z.grid}
    owners = [(zone, sheets[zone.grid.likeness] if zone.grid else None) for zone in zones]

    def sheet_at(x: float, y: float) -> Sheet | None:
        return next((sheet for zone, sheet in owners if zone.holds(x, y)), None)

    for sheet in sheets.values():
        grid, step = sheet.grid, _CORE * sheet.grid.width
        core = [(0.0, 0.0), *((a * step, b * step) for a, b in ((1, 0), (-1, 0), (0, 1), (0, -1)))]
        for index in grid.indices(size):
            (x, y), cell = grid.centre(index), grid.cell(index)
            named = filter(None, (sheet_at(x + dx, y + dy) for dx, dy in core))
            if next(named, None) is sheet and grid.numbering.name(cell):
                sheet.hexes[cell] = x, y
    found = sorted((s for s in sheets.values() if len(s.hexes) > 2), key=lambda s: -len(s.hexes))
    if not found:
        raise PbmError(
            f"the board '{board.name}' has no numbered hexes; import its picture alone, "
            "and fit the grid by hand"
        )
    return _joined(found)


def _joined(sheets: list[Sheet]) -> list[Sheet]:
    """By their pixels. Another size of hex is another map, and is left out."""
    first, own = sheets[0], sheets[0].grid.numbering
    blank = HexMap(title="", source="owner", numbering=own, hexes={})
    spots = {cell: blank.spot(own.name(cell) or "") for cell in first.hexes}
    if not (affine := Affine.through((spots[cell], first.hexes[cell]) for cell in spots)):
        raise PbmError("the board's hexes lie in one line, so it is no map")
    taken, joined = set(map(own.locate, first.hexes)), [first]
    for sheet in sheets[1:]:
        its = sheet.grid.numbering
        if its.tops != own.tops or abs(sheet.grid.width / first.grid.width - 1) > 0.03:
            continue
        cell = list(sheet.hexes)[len(sheet.hexes) // 2]
        there = blank.place_at(affine.inverse(sheet.hexes[cell]))
        right, up = (b - a for a, b in zip(its.locate(cell), there, strict=True))
        places = {c: (its.locate(c)[0] + right, its.locate(c)[1] + up) for c in sheet.hexes}
        sheet.hexes = {c: pixel for c, pixel in sheet.hexes.items() if places[c] not in taken}
        sheet.anchor = cell, own.cell_at(there)
        taken.update(places.values())
        joined += [sheet] if sheet.hexes else []
    _name_apart(joined)
    return joined


def _name_apart(sheets: list[Sheet]) -> None:
    used = set[str]()
    for index, sheet in enumerate(sheets):
        word = re.sub(r"[^A-Za-z0-9]", "", sheet.prefix)[:16]
        word = word if word[:1].isalpha() else f"Map{word}"
        sheet.prefix = f"{word}{chr(ord('A') + index % 26)}" if word.upper() in used else word
        used.add(sheet.prefix.upper())
    if not sheets[1:]:
        sheets[0].prefix = ""


def _zones(board: Element, size: Point) -> list[Zone]:
    """In the order in which they claim a pixel. The last is the whole board."""
    zoned = next(iter(children(board, "ZonedGrid")), board)
    background, (width, height) = _grid_in(zoned, size), size
    zones = []
    for zone in children(zoned, "Zone"):
        points = re.findall(r"(-?[0-9]{1,6}),(-?[0-9]{1,6})", zone.get("path", ""))
        if not (polygon := [(float(x), float(y)) for x, y in points]):
            continue
        xs, ys = zip(*polygon, strict=True)
        extent, pattern = (max(xs) - min(xs), max(ys) - min(ys)), zone.get("locationFormat", "")
        grid = background if zone.get("useParentGrid") == "true" else _grid_in(zone, extent)
        if grid and pattern.startswith("{"):
            raise PbmError(f"the zone '{zone.get('name')}' works its names out by a program")
        before, is_named, _ = pattern.partition("$gridLocation$")
        prefix = (before or "$name$").replace("$name$", zone.get("name", ""))
        zones.append(Zone(polygon, grid if is_named else None, prefix))
    if sum(len(zone.polygon) for zone in zones) > limits.ZONE_POINTS:
        raise PbmError(f"the board's zones have over {limits.ZONE_POINTS:,} corners")
    return [*zones, Zone([(0, 0), (width, 0), (width, height), (0, height)], background)]


def _grid_in(parent: Element, size: Point) -> HexGrid | None:
    for grid in (child for child in parent if kind(child).endswith("HexGrid")):
        for numbers in (child for child in grid if "Numbering" in kind(child)):
            is_standard = (kind(grid), kind(numbers)) == ("HexGrid", "HexGridNumbering")
            if not is_standard or numbers.get("locationFormat", "").startswith("{"):
                raise PbmError(
                    f"the module names its hexes by a program of its own ({kind(numbers)}); "
                    "import the board's picture alone, and fit the grid by hand"
                )
            return HexGrid(grid, numbers, size)
    return None
