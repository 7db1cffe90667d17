"""Plays the games that the benchmarks measure, and keeps copies of them at the moments they need.

python -m benchmarks.stages FOLDER
"""

import sys
from pathlib import Path

from pbm.referee.folder import Folder
from pbm.referee.office import open_game
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world

SEED = 3
"""Its players write no phase ahead, so every turn has a movement letter."""


def play(folder: Path, scenario: str, turns: tuple[int, ...]) -> None:
    """Keeps the game as it waits for the Soviet move of each turn, and at its end."""
    game = Simulation(load_world(scenario), SEED, folder.name)

    def keep(name: str) -> None:
        Folder(folder / name).create(game.log.db, game.signer)
        with open_game(folder / name, write=True) as office:
            office.write_reports()

    def watch(_: int) -> None:
        status = game.referee.status
        due = [(due["side"], due["kind"]) for due in status.due]
        if status.turn in turns and due == [("ussr", "movement")]:
            keep(f"turn-{status.turn}")

    game.play(watch=watch)
    keep("finished")


def main(folder: Path) -> None:
    for name, scenario, turns in ("nato", "moscow/nato", (1,)), ("1998", "moscow/1998", (1, 26)):
        if not (folder / name / "finished").exists():
            play(folder / name, scenario, turns)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
