"""The games in one folder that are played at the screen: starting one, and finding them again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pbm.errors import PbmError
from pbm.log.status import Status, read_status
from pbm.log.store import Log
from pbm.referee.folder import Folder
from pbm.referee.office import Office, new_game
from pbm.referee.players import COMPUTER, check_side
from pbm.referee.post import Round
from pbm.worlds.catalogue import load_art, load_world

EVERYONE = "all"
"""In place of a side: people play them all, at one screen."""


@dataclass(frozen=True)
class UnderWay:
    folder: str
    status: Status
    computers: Sequence[str]


def free_name(home: Path, scenario: str) -> str:
    stem = re.sub(r"^\d+-", "", Path(scenario).stem)
    return next(name for n in count(1) if not (home / (name := f"{stem}-{n}")).exists())


def start(path: Path, scenario: str, side: str | None, options: Sequence[str] = ()) -> None:
    """With practice dice. The computer plays all but `side`, which by default is the first."""
    world = load_world(scenario, options=tuple(options))
    people = world.sides if side == EVERYONE else [check_side(world, side or world.sides[0])]
    computers = {other: COMPUTER for other in world.sides if other not in people}
    new_game(path, world, computers, dice="practice", reports=False, art=load_art(scenario))


def under_way(home: Path) -> list[UnderWay]:
    """The one last played comes first. A game that is run by mail is its office's."""
    folders = [Folder(path) for path in home.iterdir() if (path / "log.db").is_file()]
    games = []
    for folder in sorted(folders, key=lambda folder: -folder.log.stat().st_mtime):
        with suppress(PbmError), folder.reading() as db:
            if not (Log(db).register("players") or folder.own_side.exists()):
                games.append(
                    UnderWay(folder.path.name, read_status(db), [*Log(db).register("computers")])
                )
    return games


def people(office: Office) -> list[str]:
    if office.folder.own_side.exists():
        raise PbmError("this is a friend's own copy, whose letters `pbm adjudicate` must take")
    return [side for side in office.readers if side]


def go_on(office: Office) -> None:
    """Roll the dice that are at hand, and have the computer write."""
    Round(office, lambda _: None).go_on()
    if office.referee.status.finished:
        office.write_reports(last_only=True)


def is_stalled(office: Office) -> bool:
    """As it is when it is new, or after a run that was killed."""
    status = office.referee.status
    return bool(status.page_due) or any(due["side"] not in people(office) for due in status.due)
