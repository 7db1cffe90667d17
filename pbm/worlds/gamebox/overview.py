"""What the editor shows of a gamebox. It is read from the files, so a box with faults shows too."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict

from pbm import limits
from pbm.engine.events import Json
from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.errors import PbmError
from pbm.worlds.gamebox.check import faults_in
from pbm.worlds.gamebox.editing import Workbench
from pbm.worlds.gamebox.fitting import Grid
from pbm.worlds.gamebox.palette import PALETTE
from pbm.worlds.gamebox.picture import Affine, Picture, Point, corners, read_picture

_WITHOUT_A_PICTURE = 80
"""Pixels across a hex."""


def _map_of(bench: Workbench) -> HexMap:
    rows = ((name, cells) for (name,), cells in bench.hexes.rows.items() if bench.blank.read(name))
    hexes = {name: Hex(terrain=cells["terrain"].lower()) for name, cells in rows}
    return bench.blank.model_copy(update={"hexes": hexes})


def picture_of(bench: Workbench) -> Picture | None:
    """None until the grid is fitted."""
    is_fitted = "pins" in bench.settings.get("picture", {})
    return read_picture(bench.folder, _map_of(bench)) if is_fitted else None


def overview(bench: Workbench, size: tuple[int, int] | None) -> dict[str, Json]:
    """`size` is the picture's, if there is one."""
    box, faults = bench.scenario.parent, faults_in(bench.scenario)[: limits.FAULTS]
    drawing, counters = bench.settings.get("drawing", {}), bench.counters
    shown: dict[str, Json] = {
        "faults": [
            asdict(fault) | {"text": fault.text.removeprefix(f"{box}/")} for fault in faults
        ],
        "styles": {table: list(drawing.get(table, {}).items()) for table in PALETTE},
        "sides": bench.header.sides,
        "columns": counters.columns if counters else [],
        "counters": list(counters.rows.values()) if counters else [],
        "forces": list(bench.forces.units.items()),
        "hasPicture": bool(size),
        "size": size or (0, 0),
        "hexes": [],
        "hexsides": [],
    }
    with suppress(PbmError):  # which is among the faults
        if (picture := picture_of(bench)) or not size:
            shown |= _ground(bench, picture)
    return shown


def _ground(bench: Workbench, picture: Picture | None) -> dict[str, Json]:
    hexmap, more = picture.map if picture else _map_of(bench), {}
    pixel_of: Callable[[str], Point]
    if picture:
        affine, pixel_of = next(iter(picture.affines.values())), picture.pixel_of
    else:
        xs, ys = zip(*[*map(hexmap.spot, hexmap.hexes)] or [(0, 0)], strict=True)
        scale = _WITHOUT_A_PICTURE
        affine = Affine(scale, 0, (1 - min(xs)) * scale, 0, scale, (1 - min(ys)) * scale)
        pixel_of, more = (
            lambda n: affine(hexmap.spot(n)),
            {"size": affine((max(xs) + 1, max(ys) + 1))},
        )
    rows, sides = bench.hexes.rows, bench.hexsides.rows.items()
    return more | {
        "corners": _outline(affine, hexmap),
        "hexes": [[n, *_whole(pixel_of(n)), rows[n,]] for n in hexmap.hexes],
        "hexsides": [[*pair, cells] for pair, cells in sides if hexmap.hexes.keys() >= set(pair)],
    }


def grid_lines(grid: Grid, size: tuple[int, int]) -> dict[str, Json]:
    assert grid.affine
    hexes = [[name, *_whole(pixel), {}] for name, pixel in grid.hexes_within(*size).items()]
    return {"corners": _outline(grid.affine, grid.map), "hexes": hexes}


def _outline(affine: Affine, hexmap: HexMap) -> list[Point]:
    about_the_origin = affine._replace(x=0, y=0)
    return [_whole(about_the_origin(corner)) for corner in corners((0, 0), flat=hexmap.is_flat)]


def _whole(point: Point) -> Point:
    return round(point[0], 1), round(point[1], 1)
