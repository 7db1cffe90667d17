"""Opens a scenario in an owner's gamebox, and marks as his whatever is not as pbm ships it."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.world import Cell, Chart, Row, World
from pbm.errors import PbmError, WrongCallError
from pbm.files.shipped import shipped
from pbm.worlds.charts import chart_rows
from pbm.worlds.faults import Faults
from pbm.worlds.gamebox.picture import Picture, open_picture, read_picture
from pbm.worlds.scenario_files import (
    Header,
    chart_in,
    inside,
    map_in,
    read_header,
    read_world,
    stays_inside,
)

FACES = {"picture": "", "reduced picture": " reduced"}
"""The columns of any chart that name a counter's pictures, with the ending of each one's name."""
_CHANGED = "An owner of the game has changed this map."


@dataclass(frozen=True)
class Box:
    path: Path
    """The scenario's file."""
    header: Header
    world: World
    picture: Picture | None = None
    faces: dict[str, Path] = field(default_factory=dict)

    def line_of_row(self, chart: str, row: str) -> str:
        paths = self.header.chart_files(self.path.parent, chart)
        lines = (f"{p}, line {r.line}" for p in paths for r in chart_rows(p) if r.cells[0] == row)
        return next(lines, f"{paths[0]}, line 1")


def scenario_files(path: Path) -> list[Path]:
    """Those in a gamebox's folder, or the one that is named."""
    found = sorted(path.glob("[!.]*.toml")) if path.is_dir() else [path] * path.is_file()
    if not found or found[0].suffix != ".toml":
        raise WrongCallError(
            f"{path} is not a gamebox, or a scenario's .toml file in one; "
            "`pbm gamebox copy` and `pbm gamebox import` start one"
        )
    return [inside(file.parent, file) for file in found]


def scenario_file(path: Path) -> Path:
    first, *others = scenario_files(path)
    if others:
        names = ", ".join(file.name for file in (first, *others))
        raise WrongCallError(f"{path} has several scenarios ({names}); name one, as in {first}")
    return first


def map_folder(path: Path, header: Header) -> Path:
    if header.map is None:
        raise PbmError(f"{path} names no map")
    return inside(path.parent, path.parent / "maps" / header.map)


def read_box(path: Path, faults: Faults) -> Box:
    header = read_header(path)
    world, picture = read_world(path, header, faults), None
    with faults.noting():
        picture = read_picture(map_folder(path, header), world.map) if header.map else None
    faces = _faces(Box(path, header, world), faults)
    return Box(path, header, _as_owned(_without_faces(world), path, header), picture, faces)


def _faces(box: Box, faults: Faults) -> dict[str, Path]:
    faces, folder = {}, box.path.parent
    for chart in box.world.charts:
        for row, column in ((r, c) for r in chart.rows for c in FACES if c in r.cells):
            try:
                path = folder / "pictures" / stays_inside(row.cells[column].value)
                open_picture(inside(folder, path)).close()
                faces[row.name + FACES[column]] = path
            except (PbmError, ValueError) as error:
                faults.add(f"{box.line_of_row(chart.name, row.name)}: {column}: {error}")
    return faces


def _without_faces(world: World) -> World:
    def bare(chart: Chart) -> Chart:
        kept = tuple(column for column in chart.columns if column not in FACES)
        rows = (
            Row(name=row.name, cells={c: cell for c, cell in row.cells.items() if c in kept})
            for row in chart.rows
        )
        return chart.model_copy(update={"columns": kept, "rows": tuple(rows)})

    return world.model_copy(update={"charts": tuple(map(bare, world.charts))})


def _as_owned(world: World, path: Path, header: Header) -> World:
    """Each file is compared with the shipped one of its name. No mark of his own counts."""
    ours, source = shipped("scenarios") / header.rules, "owner"
    with suppress(PbmError, OSError):
        same = read_world(ours / path.name, read_header(ours / path.name), Faults())
        is_same = (same.scenario, same.sides) == (world.scenario, world.sides)
        source = same.source if is_same else source
    charts = tuple(_owned_chart(chart, shipped_chart(header, chart.name)) for chart in world.charts)
    hexmap = _owned_map(world.map, ours, header)
    return world.model_copy(update={"source": source, "charts": charts, "map": hexmap})


def shipped_chart(header: Header, name: str) -> dict[str, Row]:
    """The rows that pbm ships in the files of that chart, if it ships any."""
    with suppress(PbmError):
        chart = chart_in(shipped("scenarios") / header.rules, header, name, Faults())
        return {row.name: row for row in chart.rows}
    return {}


def _owned_chart(chart: Chart, ours: dict[str, Row]) -> Chart:
    def owned(row: Row, column: str) -> Cell:
        cell, same = (
            row.cells[column],
            ours[row.name].cells.get(column) if row.name in ours else None,
        )
        is_same = same and (same.value, same.source) == (cell.value, cell.source)
        return same if same and is_same else Cell(value=cell.value, source="owner")

    rows = (Row(name=row.name, cells={c: owned(row, c) for c in row.cells}) for row in chart.rows)
    return chart.model_copy(update={"rows": tuple(rows)})


def _owned_map(hexmap: HexMap, folder: Path, header: Header) -> HexMap:
    note = hexmap.note
    with suppress(PbmError, OSError):
        ours = map_in(folder, header.map, Faults()).part(*header.map_parts)
        ground = ((it.numbering, it.hexes, it.hexsides) for it in (ours, hexmap))
        if next(ground) == next(ground) and hexmap.source in (ours.source, "owner"):
            return hexmap
        note = _CHANGED if note == ours.note else note
    return hexmap.model_copy(update={"source": "owner", "note": note})
