"""Prints the peak memory of each command on a finished campaign, for docs/developer/performance.md.

python -m benchmarks.memory [FOLDER]     FOLDER is as for benchmarks.speed
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.stopwatch import pbm, python


def measure(*command: object) -> None:
    run, words = pbm(*command), (getattr(word, "name", word) for word in command)
    used = f"{run.megabytes:5.0f} MB{run.processor_seconds:7.1f} s of CPU"
    print(f"{' '.join(map(str, words)):<36}{used}", flush=True)


def measure_all(finished: Path, scratch: Path) -> None:
    game, archive = shutil.copytree(finished, scratch / "1998"), scratch / "1998.zip"
    measure("status", game)
    measure("show", game)
    measure("adjudicate", game)
    measure("report", game, "--html")
    measure("map", game, "-o", scratch / "map.png")
    measure("map", game, "--whole", "-o", scratch / "whole.png")
    measure("audit", game)
    measure("export", game, archive, "--private")
    measure("audit", archive)
    measure("import", archive, scratch / "imported")
    measure("backup", game, scratch / "backup.zip")
    (game / "log.db").unlink()
    measure("restore", scratch / "backup.zip", game)
    measure("report", game, "--book")
    measure("report", game, "--all")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(sys.argv[1] if sys.argv[1:] else temporary)
        python("-m", "benchmarks.stages", folder)
        measure_all(folder / "1998" / "finished", Path(temporary, "scratch"))
