"""Stores games as this release does, for all later ones to open. It never writes over any."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from pbm import __version__
from pbm.referee.folder import Folder
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from tests.conftest import Table, pbm
from tests.frozen import surface
from tests.support.postbag import Postbag
from tools import write_hashes


def at_a_question(status):
    return any(due["kind"] == "question" for due in status.due)


def at_a_roll(status):
    return status.page_due is not None and status.turn > 1


def after_the_first_rolls(status):
    return status.rolls > 10 and status.due


GAMES = {
    "korea": ("moscow/korea", (), 4, at_a_question),
    "campaign": ("moscow/1998", (), 5, after_the_first_rolls),
    "red-star": ("red-star/04-russian-assault", ("hidden", "nuclear"), 1, at_a_roll),
    "ww3": ("ww3/standard", (), 4, at_a_question),
    "gulf": ("gulf/gulf", ("uncertainty",), 2, at_a_roll),
}
"""The scenario, its options, the seed, and where the game stops."""


class StoppedError(Exception):
    pass


def zipped(folder, path):
    with ZipFile(path, "x", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for member in sorted(folder.rglob("*")):
            archive.write(member, member.relative_to(folder))


def said_by(game, sides):
    """The JSON of each command, under its words."""
    shows = [f"show --side {side}" for side in sides]
    return {words: game.json(*words.split()) for words in ("status", "audit", "show", *shows)}


def freeze_game(scratch, name, scenario, options, seed, is_time):
    simulation = Simulation(load_world(scenario, options=options), seed, name)

    def watch(_):
        if is_time(simulation.referee.status):
            raise StoppedError

    with suppress(StoppedError):
        simulation.play(watch=watch)
    game = Table(scratch / name)
    Folder(game.path).create(simulation.log.db, simulation.signer)
    assert pbm("adjudicate", game.path).exit_code == 0 and not game.status["finished"]
    for report in (game.path / "reports").glob("*.html"):  # large, and made again at will
        report.unlink()
    said = said_by(game, simulation.referee.game.world.sides)
    (game.path / "said.json").write_text(json.dumps(said))
    for due in game.status["due"][:1]:
        letter = pbm("draft", game.path, "--side", due["side"], "--auto", "--seed", 1).stdout
        (game.path / "letter.txt").write_text(letter)
    return game.path


def freeze_archive(scratch, release):
    pbm("demo", scratch / "korea-demo")
    pbm("export", scratch / "korea-demo", release / "archive.zip")
    audit = json.loads(pbm("audit", release / "archive.zip", "--json").stdout)
    (release / "archive.json").write_text(json.dumps(audit) + "\n")


def freeze_office(scratch, release):
    """The South's new key is still to be sent."""
    post = Postbag(scratch / "office")
    post.set_up().act("key", "south", time=post.now.isoformat())
    for bulky in (*post.home.glob("outbox/*"), *post.home.glob("korea/reports/*.html")):
        bulky.unlink()
    assert pbm("backup", post.home, release / "backup.zip").exit_code == 0
    zipped(post.home, release / "office.zip")


def main():
    release = Path(__file__).with_name(__version__)
    if release.exists():
        sys.exit(f"{release} exists, and is never made again")
    write_hashes.add_release(__version__)
    (release / "games").mkdir(parents=True)
    (release / "surface.txt").write_text("".join(f"{line}\n" for line in surface.promises()))
    with tempfile.TemporaryDirectory() as folder:
        for name, terms in GAMES.items():
            zipped(freeze_game(Path(folder), name, *terms), release / "games" / f"{name}.zip")
        freeze_archive(Path(folder), release)
        freeze_office(Path(folder), release)


if __name__ == "__main__":
    main()
