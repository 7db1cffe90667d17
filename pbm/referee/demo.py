"""Adjudicates the example game from its letters and pages."""

import csv
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from pbm.dice.pages import Method
from pbm.errors import PbmError
from pbm.files.shipped import shipped
from pbm.referee.office import new_game, open_game
from pbm.referee.post import Round
from pbm.worlds.catalogue import load_world

NAME = "korea-demo"
_SCENARIO = "moscow/korea"


def play_example(path: Path, say: Callable[[str], None]) -> None:
    """Whatever the folder is called, the game has the name that the letters use."""
    example = shipped("examples") / "korea"
    method = Method(vendor="the invented pages of this example")
    new_game(path, load_world(_SCENARIO), method=method, name=NAME)
    with open_game(path, write=True) as office, (example / "post.csv").open() as post:
        for page in (example / "pages").iterdir():
            shutil.copyfile(page, office.folder.pages / page.name)
        for row in csv.DictReader(post):
            letter = office.folder.inbox / row["file"]
            shutil.copyfile(example / "letters" / row["file"], letter)
            Round(office, say).take(postmark=datetime.fromisoformat(row["postmark"]))
        office.write_reports()
        if not office.referee.status.finished:
            raise PbmError("the example game has stopped short of its end; please report this")
