"""Joins the sheets of a large map into one. docs/referee/maps.md gives the format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from pbm.engine.grid import hexes
from pbm.engine.grid.hexes import Axial
from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.grid.numbering import USUAL
from pbm.errors import PbmError
from pbm.worlds.faults import Faults
from pbm.worlds.maps import read_hexsides, read_map
from pbm.worlds.toml_files import blaming, read_toml

PLAN = "sheets.toml"


_Sheet = Annotated[str, Field(pattern="^[A-Z]{2}$")]
_Shift = Annotated[int, Field(ge=-200, le=200)]


class _Plan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    sheets: dict[_Sheet, tuple[_Shift, _Shift]] = Field(min_length=1, max_length=4)
    kept: dict[_Sheet, Annotated[str, Field(pattern="^[0-9]{2}$")]] = {}


def read_joined(folder: Path, faults: Faults | None = None) -> HexMap:
    """The sheets are the folder's neighbours. A hex of an overlap gets one number."""
    with blaming(folder / PLAN):
        plan = _Plan.model_validate(read_toml(folder / PLAN))
    noted = Faults() if faults is None else faults
    sheets = {name: read_map(folder.parent / name.lower(), noted) for name in plan.sheets}
    if any(sheet.numbering != USUAL for sheet in sheets.values()):
        raise PbmError(
            f"{folder / PLAN} joins only sheets numbered {USUAL}; use [sheets] in map.toml"
        )
    first = next(iter(sheets.values()))
    blank = first.model_copy(update={"title": plan.title, "sheets": plan.sheets})
    found, aliases = _hexes(blank, sheets, plan.kept)
    sides = {
        " ".join(sorted(aliases.get(name + n, name + n) for n in pair.split())): features
        for name, sheet in sheets.items()
        for pair, features in sheet.hexsides.items()
    }
    sides |= read_hexsides(folder.parent / "joins.csv", found, blank, noted)
    if faults is None:
        noted.raise_any()
    drawing = {**first.drawing, "coastline": _coastline(blank, sheets)}
    whole = {"hexes": dict(sorted(found.items())), "hexsides": dict(sorted(sides.items()))}
    return blank.model_copy(update={**whole, "aliases": aliases, "drawing": drawing})


def _hexes(
    blank: HexMap, sheets: dict[str, HexMap], kept: dict[str, str]
) -> tuple[dict[str, Hex], dict[str, str]]:
    """`kept` names a row of a sheet whose hexes keep their numbers, whatever overlaps them."""
    every = {name + n: hex_ for name, sheet in sheets.items() for n, hex_ in sheet.hexes.items()}
    numbers: dict[Axial, str] = {}
    aliases = {}
    for number in sorted(every, key=lambda number: number[2:4] != kept.get(number[:2])):
        if (first := numbers.setdefault(blank.locate(number), number)) != number:
            aliases[number] = first
    return {number: every[number] for number in numbers.values()}, aliases


def _coastline(blank: HexMap, sheets: dict[str, HexMap]) -> list[list[list[float]]]:
    origin, moved = hexes.centre((0, 0)), []
    for name, sheet in sheets.items():
        corner = hexes.centre(blank.sheets[name])
        right, up = corner[0] - origin[0], corner[1] - origin[1]
        centres = [hexes.centre(blank.locate(name + number)) for number in sheet.hexes]
        outlines = [
            [(round(x + right, 2), round(y + up, 2)) for x, y in shape]
            for shape in sheet.drawing.get("coastline", ())
        ]
        moved.append((centres, outlines))
    return [[list(point) for point in outline] for outline in stitched(moved)]


Point = tuple[float, float]
Outline = Sequence[Point]
Edge = tuple[Point, Point]


def stitched(sheets: Sequence[tuple[Sequence[Point], Sequence[Outline]]]) -> list[list[Point]]:
    """Each sheet has the centres of its hexes and its outlines, already moved into place."""
    cross = _middle_of_overlap([centres for centres, _ in sheets])
    edges: list[Edge] = []
    for centres, outlines in sheets:
        signs = [1 if fmean(c[axis] for c in centres) > cross[axis] else -1 for axis in (0, 1)]
        for outline in outlines:
            kept = _cut(_cut(outline, 0, cross[0], signs[0]), 1, cross[1], signs[1])
            edges += (edge for edge in pairwise([*kept, *kept[:1]]) if edge[0] != edge[1])
    for axis in (0, 1):
        edges = list(_without_seam(edges, axis, cross[axis]))
    return list(_loops(edges))


def _middle_of_overlap(sheets: Sequence[Sequence[Point]]) -> Point:
    def middle(axis: int) -> float:
        spans = [[centre[axis] for centre in centres] for centres in sheets]
        return round((max(map(min, spans)) + min(map(max, spans))) / 2, 2)

    return middle(0), middle(1)


def _cut(outline: Outline, axis: int, limit: float, sign: int) -> list[Point]:
    """What lies on one side of a line."""
    kept = []
    for a, b in pairwise([*outline[-1:], *outline]):
        inside_a, inside_b = ((point[axis] - limit) * sign >= 0 for point in (a, b))
        if inside_a != inside_b:
            part = (limit - a[axis]) / (b[axis] - a[axis])
            along = round(a[1 - axis] + part * (b[1 - axis] - a[1 - axis]), 2)
            kept.append((along, limit) if axis else (limit, along))
        if inside_b:
            kept.append(b)
    return kept


def _without_seam(edges: Iterable[Edge], axis: int, limit: float) -> Iterator[Edge]:
    """Where land lies on both sides of the seam, the two edges cancel."""
    ends: list[Point] = []
    for a, b in edges:
        if a[axis] == b[axis] == limit:
            ends += a, b
        else:
            yield a, b
    ends.sort()
    yield from ((a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if a != b)


def _loops(edges: Iterable[Edge]) -> Iterator[list[Point]]:
    """Land is filled by the even-odd rule, so a loop may run either way."""
    links: defaultdict[Point, list[Point]] = defaultdict(list)
    for a, b in edges:
        links[a].append(b)
        links[b].append(a)
    for start in links:
        loop = [start]
        while links[loop[-1]]:
            following = links[loop[-1]].pop()
            links[following].remove(loop[-1])
            loop.append(following)
        if len(loop) > 3:
            yield loop[:-1]
