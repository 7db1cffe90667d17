"""Prints the speeds of docs/developer/performance.md.

    python -m benchmarks.speed [FOLDER]

Playing the games takes minutes. Name a folder to keep them in, and a second run starts from there.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.stopwatch import Run, floor, pbm, python

ROUNDS = 9

Job = Callable[[], Run]


def on_a_copy(folder: Path, command: str, *rest: object) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        return pbm(command, shutil.copytree(folder, Path(scratch, folder.name)), *rest)


def written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def passing(game: Path) -> Job:
    """The letter that is most alike in any two turns."""
    status = json.loads(pbm("status", game, "--json").output)
    (due,) = status["due"]
    text = f"game {status['game']}\nside {due['side']}\nletter {due['letter']}\npass\nend\n"
    return partial(on_a_copy, game, "adjudicate", written(game.with_suffix(".txt"), text))


def rewound(late: Path, early: Path) -> Path:
    """The late game's long log, with the early game's position."""
    game = late.with_name("rewound")
    if not game.exists():
        (due,) = json.loads(pbm("status", early, "--json").output)["due"]
        shutil.copytree(late, game)
        pbm("referee", "rewind", game, due["letter"], "--reason", "a benchmark")
    return game


def jobs_in(folder: Path) -> dict[str, Job]:
    nato, campaign, theirs = folder / "nato", folder / "1998", folder / "diplomacy.json"
    draft = pbm("draft", nato / "turn-1", "--side", "ussr", "--auto", "--seed", 1)
    move = written(nato / "move.txt", draft.output)
    python("-m", "benchmarks.yardstick", "play", theirs)
    shutil.rmtree(folder / "office", ignore_errors=True)  # its clocks would have run on
    python("-m", "benchmarks.mail_office", folder / "office")
    return {
        "floor": floor,
        "help": partial(pbm, "--help"),
        "status": partial(pbm, "status", campaign / "finished"),
        "check": partial(pbm, "check", nato / "turn-1", move),
        "adjudicate": partial(on_a_copy, nato / "turn-1", "adjudicate", move),
        "audit": partial(pbm, "audit", nato / "finished", "--json"),
        "diplomacy": partial(python, "-m", "benchmarks.yardstick", "replay", theirs),
        "turn 1": passing(campaign / "turn-1"),
        "turn 26": passing(campaign / "turn-26"),
        "rewound": passing(rewound(campaign / "turn-26", campaign / "turn-1")),
        "mail": partial(on_a_copy, folder / "office", "mail"),
    }


def print_speeds(jobs: Mapping[str, Job]) -> None:
    """The jobs take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(ROUNDS)]
    seconds = {name: median(runs[name].seconds for runs in rounds) for name in jobs}
    for name, time in seconds.items():
        used = median(runs[name].processor_seconds for runs in rounds)
        print(f"{name:<12}{time:6.2f} s{time / seconds['floor']:7.2f} floors{used:7.2f} s of CPU")
    ours = json.loads(rounds[0]["audit"].output)["orders"]
    theirs = int(rounds[0]["diplomacy"].output)
    rates = ours / seconds["audit"], theirs / seconds["diplomacy"]
    print(f"audit: {ours} orders, {rates[0]:.0f} a second, {rates[0] / rates[1]:.2f} of diplomacy")
    print(f"diplomacy: {theirs} orders, {rates[1]:.0f} a second")
    for late in ("turn 26", "rewound"):
        print(f"{late} against turn 1: {seconds[late] / seconds['turn 1']:.2f}")


def main(folder: Path) -> None:
    python("-m", "compileall", "-q", "pbm", "benchmarks")  # as installing does
    python("-m", "benchmarks.stages", folder)
    print_speeds(jobs_in(folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary))
