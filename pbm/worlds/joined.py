"""Joins the sheets of a large map into one. docs/maps.md gives the format."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from pbm.engine import hexes
from pbm.engine.hexes import Axial
from pbm.engine.hexmap import Hex, HexMap
from pbm.worlds.coasts import stitched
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


def read_joined(folder: Path) -> HexMap:
    """The sheets are the folder's neighbours. A hex of an overlap gets one number."""
    with blaming(folder / PLAN):
        plan = _Plan.model_validate(read_toml(folder / PLAN))
    sheets = {name: read_map(folder.parent / name.lower()) for name in plan.sheets}
    first = next(iter(sheets.values()))
    blank = first.model_copy(update={"title": plan.title, "sheets": plan.sheets})
    found, aliases = _hexes(blank, sheets, plan.kept)
    sides = {
        " ".join(sorted(aliases.get(name + n, name + n) for n in pair.split())): features
        for name, sheet in sheets.items()
        for pair, features in sheet.hexsides.items()
    }
    sides |= read_hexsides(folder.parent / "joins.csv", found, blank)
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
