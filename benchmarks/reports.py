"""Prints the time of `report --all` and of the book, for a finished campaign.

python -m benchmarks.reports [FOLDER]     FOLDER is as for benchmarks.speed
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.speed import on_a_copy
from benchmarks.stopwatch import python


def main(folder: Path) -> None:
    python("-m", "benchmarks.stages", folder)
    for option in ("--book", "--all"):
        run = on_a_copy(folder / "1998" / "finished", "report", option)
        used = f"{run.processor_seconds:7.1f} s of CPU{run.megabytes:5.0f} MB"
        print(f"report {option:<8}{run.seconds:6.1f} s{used}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary))
