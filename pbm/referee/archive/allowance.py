"""Stops work on a stranger's archive that takes more time or memory than any game's.

Sizes cannot bound this: the rules run on the archive's own scenario, and a few bytes of it can ask
for a billion units.
"""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbm import limits
from pbm.errors import PbmError

_TICK_SECONDS = 0.05


class _Spent(BaseException):
    """Not an Exception, since the audit takes those for faults of one entry, and goes on."""


@contextmanager
def allowance(path: Path, entries: int) -> Iterator[None]:
    seconds = limits.AUDIT_SECONDS + limits.AUDIT_SECONDS_AN_ENTRY * entries
    try:
        with _watched(seconds):
            yield
    except _Spent as spent:
        raise PbmError(f"{path} takes over {spent}, which is more than any game needs") from None
    except MemoryError:
        raise PbmError(f"{path} needs more memory than this machine has free") from None


@contextmanager
def _watched(seconds: float) -> Iterator[None]:
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield  # no timer can interrupt the work there
        return
    deadline, ceiling = time.thread_time() + seconds, _peak_bytes() + limits.AUDIT_BYTES

    def look(*_: object) -> None:
        if time.thread_time() > deadline:
            raise _Spent(f"{seconds:,.0f} seconds of processor time")
        if _peak_bytes() > ceiling:
            raise _Spent(f"{limits.AUDIT_BYTES // 10**6:,} MB of memory")

    handler = signal.signal(signal.SIGVTALRM, look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler)


def _peak_bytes() -> int:
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
