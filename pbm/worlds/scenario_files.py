"""Reads a scenario's file, and the map, charts and parts that it names in its gamebox."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from pbm.engine.grid.hexmap import HexMap, Source
from pbm.engine.grid.numbering import USUAL
from pbm.engine.world import Chart, Row, SideName, World
from pbm.errors import PbmError
from pbm.files.shipped import shipped
from pbm.worlds.catalogue import MADE_BY_OWNERS
from pbm.worlds.charts import read_chart
from pbm.worlds.faults import Faults
from pbm.worlds.joined import PLAN, read_joined
from pbm.worlds.maps import read_map
from pbm.worlds.toml_files import blaming, read_toml


def stays_inside(name: str) -> str:
    if not name or set(name) & set("\\:\0") or {"", ".", ".."} & set(name.split("/")):
        raise ValueError("it must name a file inside the gamebox")
    return name


_Name = Annotated[str, AfterValidator(stays_inside)]
"""Of a file, without its ending."""


class _Based(BaseModel):
    base: _Name | None = None
    """What all of a game's scenarios have in common."""


class Header(_Based):
    model_config = ConfigDict(extra="forbid")

    title: str
    rules: str = Field(pattern=r"^[a-z][a-z0-9-]*$")
    source: Source = "owner"
    about: str = ""
    """One line, for a list of scenarios."""
    briefing: str = ""
    sides: tuple[SideName, ...] = Field(min_length=1)
    names: dict[str, str] = {}
    options: dict[str, str] = {}
    map: _Name | None = None
    map_parts: tuple[str, ...] = Field(default=(), alias="map-parts")
    charts: dict[str, _Name | Annotated[list[_Name], Field(min_length=1)]] = {}
    nested: dict[str, _Name] = {}
    include: tuple[_Name, ...] = ()
    scenario: dict[str, Any] = {}

    def chart_files(self, folder: Path, chart: str) -> list[Path]:
        stems = self.charts[chart]
        return [
            folder / "charts" / f"{s}.csv" for s in ([stems] if isinstance(stems, str) else stems)
        ]

    def settings_files(self, path: Path) -> list[Path]:
        """The scenario's own, and then those that it overrides."""
        names = [self.base, *reversed(self.include), *self.nested.values()]
        return [path, *(path.parent / f"{name}.toml" for name in names if name)]


def inside(folder: Path, path: Path) -> Path:
    """A gamebox may be a stranger's, and a link in it could lead to any file of the owner's."""
    if not path.resolve().is_relative_to(folder.resolve()):
        raise PbmError(f"{path} leads outside the gamebox; put the file itself there")
    if not (path.is_file() or path.is_dir()):
        raise PbmError(f"{path} is missing; put it there, or name another")
    return path


def read_header(path: Path) -> Header:
    table, paths = read_toml(path), [path]
    with blaming(path):
        if base := _Based.model_validate(table).base:
            paths.append(inside(path.parent, path.parent / f"{base}.toml"))
            table = _merged(read_toml(paths[-1]), table)
    with blaming(*paths):
        return Header.model_validate(table)


def read_world(path: Path, header: Header, faults: Faults) -> World:
    """It raises FaultyFilesError if too little can be read to make a world."""
    folder, charts, hexmap, scenario = path.parent, [], None, None
    with faults.noting():
        hexmap = map_in(folder, header.map, faults).part(*header.map_parts)
    for name in header.charts:
        with faults.noting():
            charts.append(chart_in(folder, header, name, faults))
    with faults.noting():
        scenario = _with_parts(header, folder)
    if hexmap is None or scenario is None or len(charts) < len(header.charts):
        faults.raise_any()
    assert hexmap and scenario is not None
    return World(
        id=f"{header.rules}/{path.stem}",
        title=header.title,
        source=header.source,
        briefing=header.briefing,
        sides=header.sides,
        map=hexmap,
        charts=tuple(charts),
        scenario=scenario,
        names=header.names,
    )


def chart_in(folder: Path, header: Header, name: str, faults: Faults) -> Chart:
    """Of several files, the first gives the title and the columns, and the others add rows."""
    paths = (inside(folder, path) for path in header.chart_files(folder, name))
    first, *others = (read_chart(path, name, faults) for path in paths)
    rows = {row.name: row for chart in (first, *others) for row in chart.rows}
    chart = first.model_copy(update={"rows": tuple(rows.values())})
    return (
        _in_small_letters(chart) if name == "counters" and header.rules in MADE_BY_OWNERS else chart
    )


def _in_small_letters(chart: Chart) -> Chart:
    """Its headings, which an owner types."""
    rows = (
        Row(name=row.name, cells={column.lower(): cell for column, cell in row.cells.items()})
        for row in chart.rows
    )
    columns = tuple(map(str.lower, chart.columns))
    if "counter" in columns:
        raise PbmError("in the chart of counters, move the column `counter` to the far left")
    return chart.model_copy(update={"columns": columns, "rows": tuple(rows)})


def map_in(folder: Path, name: str | None, faults: Faults) -> HexMap:
    if name is None:
        return HexMap(title="", source="owner", numbering=USUAL, hexes={})
    if folder.parent == shipped("scenarios"):
        # A copy, so that what one caller works out about the map stays with it.
        return _shipped_map(folder / "maps" / name).model_copy()
    for path in (inside(folder, folder / "maps" / name), *(folder / "maps").rglob("*")):
        inside(folder, path)
    return _read_map(folder / "maps" / name, faults)


@cache
def _shipped_map(folder: Path) -> HexMap:
    return _read_map(folder, None)


def _read_map(folder: Path, faults: Faults | None) -> HexMap:
    return read_joined(folder, faults) if (folder / PLAN).exists() else read_map(folder, faults)


def _with_parts(header: Header, folder: Path) -> dict[str, Any]:
    """The scenario's own table, added to the files that it names under `include`.

    A file named under `nested` goes in under its key, which may have dots.
    """
    whole: dict[str, Any] = {}
    for keys, name in header.nested.items():
        part = read_toml(inside(folder, folder / f"{name}.toml"))
        for key in reversed(keys.split(".")):
            part = {key: part}
        whole = _merged(whole, part)
    for name in header.include:
        whole = _merged(whole, read_toml(inside(folder, folder / f"{name}.toml")))
    return dict(_merged(whole, header.scenario))


def _merged(old: Any, new: Any) -> Any:
    """Tables merge key by key. Any other value replaces the old one."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}
