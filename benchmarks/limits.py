"""Each reader's time and memory at the usual size, at ten times it, at its limit and past it.

    python -m benchmarks.limits [KIND]...

Each reading is in a forked process whose address space may grow by 1 GB, so it needs Linux.
"""

import gc
import os
import resource
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.large_files import KINDS
from pbm.errors import PbmError

CAP = 1_000_000_000


def outcome(read: Callable[[], object]) -> str:
    try:
        read()
    except PbmError as error:
        return f"refused: {str(error).rpartition('/')[2][:100]}"
    return "read"


def seconds_for(read: Callable[[], object]) -> float:
    start = time.process_time()
    outcome(read)
    return time.process_time() - start


def resident() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def measure(read: Callable[[], object], *, is_small: bool) -> str:
    """A small reading is lost in the process's spare memory, so its allocations are traced."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + CAP, mapped + CAP))
    before, start = resident(), time.process_time()
    said = outcome(read)
    seconds, peak = time.process_time() - start, resident() - before
    if is_small:
        seconds = min([seconds, *(seconds_for(read) for _ in range(5 if seconds < 1 else 0))])
        tracemalloc.start()
        outcome(read)
        peak = tracemalloc.get_traced_memory()[1]
    return f"{seconds:8.3f} s {peak / 1e6:7.1f} MB  {said}"


def apart(work: Callable[[], object]) -> None:
    if child := os.fork():
        if os.waitpid(child, 0)[1]:
            raise SystemExit("the reading failed")
    else:
        work()
        sys.stdout.flush()
        os._exit(0)


def main(names: list[str]) -> None:
    for name in names or KINDS:
        kind = KINDS[name]()
        for index, (size, make) in enumerate(kind.files.items()):
            with TemporaryDirectory() as folder:
                path = Path(folder) / kind.file_name
                apart(lambda: path.write_bytes(make()))  # noqa: B023
                read = partial(kind.read, path)
                if not index:
                    outcome(read)  # imports, and whatever else is done once
                    gc.freeze()
                print(f"{name:9}{size:22}{path.stat().st_size:>12,} B", end="", flush=True)
                apart(lambda: print(measure(read, is_small=index < 2)))  # noqa: B023


if __name__ == "__main__":
    main(sys.argv[1:])
