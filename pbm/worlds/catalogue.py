"""The scenarios that ship, and the games that are installed to play them."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoints, distributions, entry_points
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pbm.engine.game import Game
from pbm.engine.world import World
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
    names: dict[str, str]
    about: str
    record: "Record | None"


@dataclass(frozen=True)
class Record:
    """Of games with the computer on every side, as `make balance` last played them."""

    turns: int
    letters: int
    """Each is the median."""
    wins: dict[str, int]
    draws: int

    @property
    def length(self) -> str:
        return f"{self.turns} turns, {self.letters} letters"

    @property
    def lean(self) -> str:
        results = {**self.wins, **({"drawn": self.draws} if self.draws else {})}
        return ", ".join(f"{who} {games}" for who, games in results.items())


def records_file() -> Path:
    return shipped("scenarios") / "records.json"


def picture_of(scenario: str) -> Path | None:
    path = shipped("scenarios") / "pictures" / f"{scenario.replace('/', '-')}.webp"
    return path if scenario in _files() and path.is_file() else None


def _files() -> dict[str, Path]:
    paths = sorted(shipped("scenarios").glob("*/*.toml"))
    return {f"{path.parent.name}/{path.stem}": path for path in paths}


def scenarios() -> list[Listing]:
    from pbm.worlds.scenario_files import read_header  # a game in progress never needs it

    headers = {scenario: read_header(path) for scenario, path in _files().items()}
    records = {name: Record(**it) for name, it in json.loads(records_file().read_bytes()).items()}
    return [
        Listing(name, h.title, h.sides, h.options, h.names, h.about, records.get(name))
        for name, h in headers.items()
    ]


def options_of(scenario: str) -> dict[str, str] | None:
    """None if no such scenario ships. The id is only looked up, so it may be a stranger's."""
    from pbm.worlds.scenario_files import read_header

    path = _files().get(scenario)
    return read_header(path).options if path else None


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
    from pbm.worlds.scenario_files import read_header, read_world

    files = _files()
    if scenario not in files:
        hint = did_you_mean(scenario, files) or "; `pbm scenarios` lists them"
        raise WrongCallError(f"there is no scenario '{scenario}'{hint}")
    header = read_header(files[scenario])
    offered = header.options
    for option in options:
        if option not in offered:
            listed = f"; it has: {', '.join(offered)}" if offered else "; it has none"
            hint = did_you_mean(option, offered) or listed
            raise WrongCallError(f"{scenario} has no option '{option}'{hint}")
    return read_world(scenario, header, files[scenario].parent, charts, options)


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
    rules = rules_of(world.game)
    try:
        return rules(world)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except KeyError as error:
        cause = f"its files use {error}, and do not define it"
    raise PbmError(f"the scenario {world.id} cannot be played: {cause}")
