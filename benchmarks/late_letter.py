"""Times `pbm adjudicate` on a like letter early and late in the 1998 Campaign.

Playing the campaign takes minutes. Name a folder to keep it in, and a second run starts from there.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from pbm.referee.folder import Folder
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world

RUNS = 7
GAME, SIDE, EARLY, LATE = "campaign", "ussr", 2, 26
SEED = 3
"""Its players write no phase ahead, so every turn has a movement letter."""


def pbm(*arguments: object) -> str:
    command = [sys.executable, "-m", "pbm", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def letter_due(game: Path) -> int:
    return int(json.loads(pbm("status", game, "--json"))["due"][0]["letter"])


def play(folder: Path) -> None:
    """Keeps a copy of the game as it waits for the Soviet move of each of the two turns."""
    game = Simulation(load_world("moscow/1998"), SEED, GAME)

    def keep(_: int) -> None:
        status = game.referee.status
        due = [(due["side"], due["kind"]) for due in status.due]
        if status.turn in (EARLY, LATE) and due == [(SIDE, "movement")]:
            Folder(folder / f"turn {status.turn}").create(game.log.db, game.signer)

    game.play(watch=keep)


def prepare(folder: Path) -> list[Path]:
    """The third game has the early position and the late log."""
    early, late = folder / f"turn {EARLY}", folder / f"turn {LATE}"
    rewound = folder / f"turn {LATE}, rewound to turn {EARLY}"
    if not rewound.exists():
        play(folder)
        shutil.copytree(late, rewound)
        pbm("adjudicate", early)
        pbm("adjudicate", late)
        pbm("referee", "rewind", rewound, letter_due(early), "--reason", "a benchmark")
    return [early, late, rewound]


def seconds(game: Path) -> float:
    """Processor time, which a busy machine disturbs less than it does the clock."""
    with tempfile.TemporaryDirectory() as scratch:
        copy, letter = shutil.copytree(game, Path(scratch, GAME)), Path(scratch, "letter.txt")
        letter.write_text(f"game {GAME}\nside {SIDE}\nletter {letter_due(game)}\npass\nend\n")
        before = os.times()
        pbm("adjudicate", copy, letter)
        after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        games = prepare(Path(sys.argv[1] if sys.argv[1:] else scratch))
        rounds = [[seconds(game) for game in games] for _ in range(RUNS)]
        for game, times in zip(games, zip(*rounds, strict=True), strict=True):
            entries = json.loads(pbm("status", game, "--json"))["entry"] + 1
            print(f"{game.name}: {entries} entries, {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main()
