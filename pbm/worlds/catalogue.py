"""The scenarios that ship, and the games that are installed to play them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pbm.engine import OPEN
from pbm.engine.world import World
from pbm.errors import WrongCallError, did_you_mean
from pbm.files.shipped import shipped

MADE_BY_OWNERS = OPEN, "classic"
"""The games whose scenarios an owner makes from nothing."""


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


def is_shipped(scenario: str) -> bool:
    """The id is only looked up, so it may be a stranger's."""
    return scenario in _files()


def options_of(scenario: str) -> dict[str, str]:
    """Of a shipped scenario."""
    from pbm.worlds.scenario_files import read_header

    return read_header(file_of(scenario)).options


def scenario_for(prefix: str) -> str:
    """The scenario of that id, or the first of the game of that name."""
    ids = list(_files())
    for scenario in ids:
        if prefix.rstrip("/") in (scenario, scenario.partition("/")[0]):
            return scenario
    games = sorted({scenario.partition("/")[0] for scenario in ids})
    hint = did_you_mean(prefix, [*games, *ids]) or f"; the games are: {', '.join(games)}"
    raise WrongCallError(f"there is no game '{prefix}'{hint}")


def file_of(scenario: str) -> Path:
    """Of a shipped scenario."""
    if scenario not in (files := _files()):
        hint = did_you_mean(scenario, [*files, OPEN]) or "; `pbm scenarios` lists them"
        raise WrongCallError(f"there is no scenario '{scenario}'{hint}")
    return files[scenario]


def is_gamebox(scenario: str | Path) -> bool:
    """A shipped scenario's id comes before a path that is spelt the same."""
    is_id = isinstance(scenario, str) and scenario in (OPEN, *_files())
    return not is_id and (Path(scenario).exists() or Path(scenario).suffix == ".toml")


def load_world(
    scenario: str | Path,
    charts: Path | None = None,
    options: tuple[str, ...] = (),
    sides: Sequence[str] = (),
) -> World:
    """By its id, or from a gamebox. `charts` is a folder of an owner's corrections.

    Only `open` takes `sides`, and its `charts` are tables to roll on.
    """
    from pbm.worlds.charts import corrected
    from pbm.worlds.faults import Faults
    from pbm.worlds.open_world import open_world
    from pbm.worlds.scenario_files import read_header, read_world

    if scenario == OPEN:
        if options:
            raise WrongCallError("an open game has no options; leave out --option")
        return open_world(sides, charts)
    if is_gamebox(scenario):
        from pbm.worlds.gamebox.box import scenario_file
        from pbm.worlds.gamebox.check import sound_box

        box = sound_box(scenario_file(Path(scenario)))
        header, world = box.header, box.world
    else:
        header = read_header(path := file_of(str(scenario)))
        world = read_world(path, header, faults := Faults())
        faults.raise_any()
    for option in (option for option in options if option not in header.options):
        listed = f"; it has: {', '.join(header.options) or 'none'}".replace(": none", " none")
        hint = did_you_mean(option, header.options) or listed
        raise WrongCallError(f"{scenario} has no option '{option}'{hint}")
    theirs = corrected(world.charts, charts) if charts else world.charts
    return world.model_copy(update={"charts": theirs, "options": tuple(sorted(set(options)))})


def load_art(scenario: str | Path) -> dict[str, bytes]:
    """A gamebox's pictures, as a game keeps them. A shipped scenario has none."""
    if not is_gamebox(scenario):
        return {}
    from pbm.worlds.faults import Faults
    from pbm.worlds.gamebox.art import art_of
    from pbm.worlds.gamebox.box import read_box, scenario_file

    return art_of(read_box(scenario_file(Path(scenario)), Faults()))
