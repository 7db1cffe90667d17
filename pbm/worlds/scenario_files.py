"""Reads a scenario's file, and the map, charts and parts that it names."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from pbm.engine.hexmap import HexMap, Source
from pbm.engine.world import Chart, SideName, World
from pbm.worlds.charts import corrected, read_chart
from pbm.worlds.joined import PLAN, read_joined
from pbm.worlds.maps import read_map
from pbm.worlds.toml_files import blaming, read_toml

_Name = Annotated[str, Field(pattern=r"^[\w/ .-]+$")]
"""Of a file, without its ending."""


class _Based(BaseModel):
    base: _Name | None = None
    """What all of a game's scenarios have in common."""


class Header(_Based):
    model_config = ConfigDict(extra="forbid")

    title: str
    source: Source
    about: str = ""
    """One line, for a list of scenarios."""
    briefing: str
    sides: tuple[SideName, ...] = Field(min_length=1)
    names: dict[str, str] = {}
    options: dict[str, str] = {}
    map: _Name
    map_parts: tuple[str, ...] = Field(default=(), alias="map-parts")
    charts: dict[str, _Name | Annotated[list[_Name], Field(min_length=1)]]
    nested: dict[str, _Name] = {}
    include: tuple[_Name, ...] = ()
    scenario: dict[str, Any]


def read_header(path: Path) -> Header:
    table = read_toml(path)
    with blaming(path):
        if base := _Based.model_validate(table).base:
            table = _merged(read_toml(path.parent / f"{base}.toml"), table)
        return Header.model_validate(table)


def read_world(
    scenario: str, header: Header, folder: Path, charts: Path | None, options: tuple[str, ...]
) -> World:
    ours = [_chart(folder / "charts", name, files) for name, files in header.charts.items()]
    return World(
        id=scenario,
        title=header.title,
        source=header.source,
        briefing=header.briefing,
        sides=header.sides,
        map=_map(folder / "maps" / header.map).model_copy().part(*header.map_parts),
        charts=corrected(ours, charts) if charts else tuple(ours),
        scenario=_with_parts(header, folder),
        names=header.names,
        options=tuple(sorted(set(options))),
    )


def _chart(folder: Path, name: str, files: str | list[str]) -> Chart:
    """Of several files, the first gives the title and the columns, and the others add rows."""
    stems = [files] if isinstance(files, str) else files
    first, *others = (read_chart(folder / f"{stem}.csv", name) for stem in stems)
    rows = {row.name: row for chart in (first, *others) for row in chart.rows}
    return first.model_copy(update={"rows": tuple(rows.values())})


@cache
def _map(folder: Path) -> HexMap:
    """Callers take a copy, so that what one of them works out about the map stays with it."""
    return read_joined(folder) if (folder / PLAN).exists() else read_map(folder)


def _with_parts(header: Header, folder: Path) -> dict[str, Any]:
    """The scenario's own table, added to the files that it names under `include`.

    A file named under `nested` goes in under its key, which may have dots.
    """
    whole: dict[str, Any] = {}
    for keys, name in header.nested.items():
        part = read_toml(folder / f"{name}.toml")
        for key in reversed(keys.split(".")):
            part = {key: part}
        whole = _merged(whole, part)
    for name in header.include:
        whole = _merged(whole, read_toml(folder / f"{name}.toml"))
    return dict(_merged(whole, header.scenario))


def _merged(old: Any, new: Any) -> Any:
    """Tables merge key by key. Any other value replaces the old one."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}
