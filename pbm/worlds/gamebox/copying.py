"""Copies a shipped scenario, with all that it names, into an owner's folder."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pbm.errors import PbmError
from pbm.files.atomic import save_bytes
from pbm.worlds.joined import PLAN
from pbm.worlds.scenario_files import Header, read_header
from pbm.worlds.toml_files import read_toml


def files_of(scenario: Path) -> dict[str, bytes]:
    """By their paths in the gamebox. The scenario's own comes first."""
    header, folder = read_header(scenario), scenario.parent
    charts = (path for name in header.charts for path in header.chart_files(folder, name))
    paths = (*header.settings_files(scenario), *charts, *_map_files(folder, header))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _map_files(folder: Path, header: Header) -> Iterator[Path]:
    if header.map is None:
        return
    yield from sorted((own := folder / "maps" / header.map).iterdir())
    if (own / PLAN).exists():
        yield own.parent / "joins.csv"
        for sheet in read_toml(own / PLAN)["sheets"]:
            yield from sorted((own.parent / sheet.lower()).iterdir())


def copy(scenario: Path, folder: Path) -> list[Path]:
    """A gamebox of the same rules may take a further scenario, and keeps the files that it has."""
    others = sorted(folder.glob("*.toml"))
    if (folder / scenario.name).exists():
        raise PbmError(f"{folder / scenario.name} exists, and may hold changes; name a new folder")
    if not (others and read_header(others[0]).rules == read_header(scenario).rules):
        check_is_free(folder)
    files = {
        name: data for name, data in files_of(scenario).items() if not (folder / name).exists()
    }
    return write(files, folder)


def check_is_free(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise PbmError(f"{folder} exists, and is not empty; name a new folder")


def write(files: Mapping[str, bytes], folder: Path) -> list[Path]:
    """The first goes last, so that a box that was cut off has no scenario."""
    for name in reversed(list(files)):
        save_bytes(folder / name, files[name])
    return [folder / name for name in files]
