"""Adjudicates an example game from its letters and pages."""

import csv
import shutil
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pbm.dice.pages import Method
from pbm.errors import PbmError, WrongCallError
from pbm.files.shipped import shipped
from pbm.referee.office import new_game, open_game
from pbm.referee.post import Round
from pbm.worlds.catalogue import load_world


@dataclass(frozen=True)
class Example:
    """A folder of `examples/`, and what its example.toml says."""

    folder: Path
    game: str
    """The name that its letters use."""
    scenario: str
    kept: list[str]
    """The reports that are kept beside it."""
    options: list[str] = field(default_factory=list)
    first: bool = False
    whole: bool = True
    """False for one that is only the opening of a game."""


def examples() -> dict[str, Example]:
    files = sorted(shipped("examples").glob("*/example.toml"))
    return {f.parent.name: Example(f.parent, **tomllib.loads(f.read_text("utf-8"))) for f in files}


def example_named(name: str | None) -> Example:
    found = examples()
    if name is not None and name not in found:
        raise WrongCallError(f"there is no example '{name}'; there are: {', '.join(found)}")
    return found[name] if name else next(example for example in found.values() if example.first)


def play_example(example: Example, path: Path, say: Callable[[str], None]) -> None:
    """Whatever the folder is called, the game has the name that the letters use."""
    method = Method(vendor="the invented pages of this example")
    world = load_world(example.scenario, options=tuple(example.options))
    new_game(path, world, method=method, name=example.game)
    with open_game(path, write=True) as office, (example.folder / "post.csv").open() as post:
        for page in (example.folder / "pages").iterdir():
            shutil.copyfile(page, office.folder.pages / page.name)
        for row in csv.DictReader(post):
            letter = office.folder.inbox / row["file"]
            shutil.copyfile(example.folder / "letters" / row["file"], letter)
            Round(office, say).take(postmark=datetime.fromisoformat(row["postmark"]))
        office.write_reports()
        status = office.referee.status
        if not status.finished and (example.whole or status.draw_due):
            raise PbmError("the example game has stopped short of its end; please report this")
