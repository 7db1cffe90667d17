"""`make pad-monkey [SEED=N] [LETTERS=N]`. Positions, and each letter, stay in build/pad-monkey/."""

import re
import shutil
import sys
import traceback
from collections import Counter
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from random import Random

import click
from playwright.sync_api import Browser, sync_playwright

from tools.pad_monkey import positions
from tools.pad_monkey.trial import Trial, try_one

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@cache
def _browser() -> Browser:
    """One for each process, with which it ends."""
    chromium = sync_playwright().start().chromium
    return chromium.launch(
        executable_path=shutil.which("chromium"), args=[*_QUIET, "--disable-gpu"]
    )


def _try(drawn: tuple[Path, int]) -> Trial:
    try:
        return try_one(_browser(), *drawn)
    except Exception:  # the other letters still tell something
        return Trial("/".join(drawn[0].parts[-4:-1]), "error", "", traceback.format_exc(-3))


@click.command()
@click.option("--seed", default=1)
@click.option("--letters", default=500)
@click.option("--only", default="", help="A pattern for GAME/KIND/SCENARIO-LETTERS-SIDE.")
def main(seed: int, letters: int, only: str) -> None:
    root, trials = Path("build/pad-monkey") / str(seed), list[Trial]()
    root.mkdir(parents=True, exist_ok=True)
    with Pool() as pool:
        pool.map(partial(positions.keep, seed=seed, root=root), positions.GAMES, chunksize=1)
        folders = (f for f in root.glob("*/*/*/trial") if re.search(only, f.as_posix()))
        for trial in pool.imap_unordered(_try, positions.drawn(folders, letters, Random(seed))):
            trials.append(trial)
            if trial.verdict != "accepted" or trial.played.elsewhere:
                told = "\n".join([trial.said, *trial.played.elsewhere]).strip()
                print(f"{trial.name}: {trial.verdict}\n{told}\n", flush=True)
    verdicts = Counter(trial.verdict for trial in trials)
    kinds = {tuple(trial.name.split("/")[:2]) for trial in trials}
    as_drawn = sum(trial.played.as_drawn for trial in trials)
    elsewhere = sum(len(trial.played.elsewhere) for trial in trials)
    orders = [trial.orders for trial in trials]
    print(f"{len(kinds)} kinds of letter, with {sum(orders)} orders; the longest had {max(orders)}")
    print(f"{as_drawn} of {as_drawn + elsewhere} retreats and advances played as drawn")
    print(
        f"{sum(t.played.after_other_battles for t in trials)} more were changed by earlier battles"
    )
    print(f"{verdicts['secret']} letters were refused for the enemy's secrets, and are left out")
    print(f"{verdicts['accepted']} of {len(trials) - verdicts['secret']} letters accepted")
    sys.exit(bool(elsewhere or verdicts.keys() - {"accepted", "secret"}))


if __name__ == "__main__":
    main()
