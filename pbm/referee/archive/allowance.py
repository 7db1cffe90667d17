"""Stops work on a stranger's archive that takes more time or memory than any game's.

Sizes cannot bound this: the rules run on the archive's own scenario, and a few bytes of it can ask
for a billion units.
"""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pbm import limits
from pbm.errors import PbmError

_TICK_SECONDS = 0.05


class _Spent(BaseException):
    """Not an Exception, since the audit takes those for faults of one entry, and goes on."""


@contextmanager
def allowance(path: Path, entries: int) -> Iterator[None]:
    seconds = limits.AUDIT_SECONDS + limits.AUDIT_SECONDS_AN_ENTRY * entries
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield  # no timer can interrupt the work there
        return
    try:
        with _watched(seconds), _capped():
            yield
    except _Spent as spent:
        raise PbmError(f"{path} takes over {spent}, which is more than any game needs") from None
    except MemoryError:
        raise PbmError(f"{path} takes over {_memory()}, or more than is free") from None


def _memory() -> str:
    return f"{limits.AUDIT_BYTES // 10**6:,} MB of memory"


@contextmanager
def _watched(seconds: float) -> Iterator[None]:
    is_over = False
    deadline, ceiling = time.thread_time() + seconds, _peak_bytes() + limits.AUDIT_BYTES

    def look(*_: object) -> None:
        if is_over:  # a tick that was under way must not set another, which would end the process
            return
        if time.thread_time() > deadline:
            raise _Spent(f"{seconds:,.0f} seconds of processor time")
        if _peak_bytes() > ceiling:
            raise _Spent(_memory())
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS)  # not once spent: cleaning up is due

    handler = signal.signal(signal.SIGVTALRM, look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS)
    try:
        yield
    finally:
        is_over = True
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


@contextmanager
def _capped() -> Iterator[None]:
    """One allocation can take all of a machine's memory between two ticks. Linux can refuse it."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(OSError):
        mapped = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        cap = mapped + limits.AUDIT_BYTES * 3 // 2  # slow growth is better stopped by the timer
        if soft == resource.RLIM_INFINITY or cap < soft:
            resource.setrlimit(resource.RLIMIT_AS, (cap, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


def _peak_bytes() -> int:
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
