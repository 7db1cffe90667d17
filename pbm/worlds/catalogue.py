"""The scenarios that ship, and the games that are installed to play them."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoints, distributions, entry_points
from pathlib import Path
from typing import Any

from pbm.engine.game import Game
from pbm.engine.hexmap import HexMap
from pbm.engine.world import Chart, World
from pbm.errors import PbmError, WrongCallError, did_you_mean
from pbm.files.shipped import shipped

_GROUP = "pbm.games"


@dataclass(frozen=True)
class Listing:
    id: str
    title: str
    sides: tuple[str, ...]
    options: dict[str, str]
    """What each optional rule does, by its name."""


def _files() -> dict[str, Path]:
    paths = sorted(shipped("scenarios").glob("*/*.toml"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


def _header(scenario: str) -> dict[str, Any]:
    files = _files()
    if scenario not in files:
        hint = did_you_mean(scenario, files) or "; `pbm scenarios` lists them"
        raise WrongCallError(f"there is no scenario '{scenario}'{hint}")
    header = _read(files[scenario])
    if "base" in header:  # what all of a game's scenarios have in common
        header = _merged(_read(files[scenario].parent / f"{header['base']}.toml"), header)
    return header


def _read(path: Path) -> dict[str, Any]:
    import tomllib  # like the readers of maps and charts: a game in progress needs none of them

    return tomllib.loads(path.read_text(encoding="utf-8"))


def scenarios() -> list[Listing]:
    headers = {scenario: _header(scenario) for scenario in _files()}
    return [
        Listing(scenario, header["title"], tuple(header["sides"]), header.get("options", {}))
        for scenario, header in headers.items()
    ]


def scenario_for(prefix: str) -> str:
    """The scenario of that id, or the first of the game of that name."""
    ids = list(_files())
    for scenario in ids:
        if prefix.rstrip("/") in (scenario, scenario.partition("/")[0]):
            return scenario
    games = sorted({scenario.partition("/")[0] for scenario in ids})
    hint = did_you_mean(prefix, [*games, *ids]) or f"; the games are: {', '.join(games)}"
    raise WrongCallError(f"there is no game '{prefix}'{hint}")


def load_world(scenario: str, charts: Path | None = None, options: tuple[str, ...] = ()) -> World:
    """A scenario with its map and charts. `charts` is a folder of an owner's corrections."""
    from pbm.worlds.charts import corrected

    header, folder = _header(scenario), _files()[scenario].parent
    offered = header.get("options", {})
    for option in options:
        if option not in offered:
            listed = f"; it has: {', '.join(offered)}" if offered else "; it has none"
            hint = did_you_mean(option, offered) or listed
            raise WrongCallError(f"{scenario} has no option '{option}'{hint}")
    ours = [_chart(folder / "charts", name, files) for name, files in header["charts"].items()]
    return World(
        id=scenario,
        title=header["title"],
        source=header["source"],
        briefing=header["briefing"],
        sides=header["sides"],
        map=_map(folder / "maps" / header["map"]).model_copy().part(*header.get("map-parts", ())),
        charts=corrected(ours, charts) if charts else tuple(ours),
        scenario=_with_parts(header, folder),
        names=header.get("names", {}),
        options=tuple(sorted(set(options))),
    )


def _chart(folder: Path, name: str, files: str | list[str]) -> Chart:
    """Of several files, the first gives the title and the columns, and the others add rows."""
    from pbm.worlds.charts import read_chart

    stems = [files] if isinstance(files, str) else files
    first, *others = (read_chart(folder / f"{stem}.csv", name) for stem in stems)
    rows = {row.name: row for chart in (first, *others) for row in chart.rows}
    return first.model_copy(update={"rows": tuple(rows.values())})


@cache
def _map(folder: Path) -> HexMap:
    """Callers take a copy, so that what one of them works out about the map stays with it."""
    from pbm.worlds.joined import PLAN, read_joined
    from pbm.worlds.maps import read_map

    return read_joined(folder) if (folder / PLAN).exists() else read_map(folder)


def _with_parts(header: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The scenario's own table, added to the files that it names under `include`.

    A file named under `nested` goes in under its key, which may have dots.
    """
    whole: dict[str, Any] = {}
    for keys, name in header.get("nested", {}).items():
        part = _read(folder / f"{name}.toml")
        for key in reversed(keys.split(".")):
            part = {key: part}
        whole = _merged(whole, part)
    for name in header.get("include", ()):
        whole = _merged(whole, _read(folder / f"{name}.toml"))
    return dict(_merged(whole, header["scenario"]))


def _merged(old: Any, new: Any) -> Any:
    """Tables merge key by key. Any other value replaces the old one."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}


@cache
def rules_of(game: str) -> type[Game[Any]]:
    for entry in _own_games().select(name=game) or entry_points(group=_GROUP, name=game):
        rules: type[Game[Any]] = entry.load()
        return rules
    raise PbmError(f"the rules of '{game}' are not installed; install the latest pbm")


def _own_games() -> EntryPoints:
    """Found without reading the metadata of everything else that is installed."""
    own = next(iter(distributions(name="pbm")), None)
    return own.entry_points.select(group=_GROUP) if own else EntryPoints()


def game_for(world: World) -> Game[Any]:
    return rules_of(world.game)(world)
