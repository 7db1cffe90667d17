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


class Spent(BaseException):
    """Not an Exception, since the audit takes those for faults of one entry, and goes on."""


class _Watch:
    """Looks at the time and the memory at each tick of the processor's timer."""

    def __init__(self, seconds: float) -> None:
        self._seconds = self._left = seconds
        self._looked, self._ceiling = time.thread_time(), _peak_bytes() + limits.AUDIT_BYTES

    def charge(self, seconds: float) -> None:
        self._left -= seconds
        if self._left < 0:
            raise Spent(f"{self._seconds:,.0f} seconds of processor time")

    def resume(self) -> None:
        self._looked = time.thread_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS)

    def look(self, *_: object) -> None:
        if self not in _watches:  # a late tick must not set another, which would end the process
            return
        self.charge(time.thread_time() - self._looked)
        if _peak_bytes() > self._ceiling:
            raise Spent(_memory())
        self.resume()  # not once spent: cleaning up is due


_watches: list[_Watch] = []


def resume() -> None:
    """In a forked worker, which inherits no timer."""
    if _watches:
        _watches[-1].resume()


def charge(seconds: float) -> None:
    """Count a worker's processor time against the allowance, if there is one."""
    if _watches:
        _watches[-1].charge(seconds)


@contextmanager
def allowance(path: Path, size: int) -> Iterator[None]:
    """`size` is the archive's, in bytes as it was sent."""
    seconds = limits.AUDIT_SECONDS + limits.AUDIT_SECONDS_A_MEGABYTE * size / 10**6
    seconds = min(seconds, limits.AUDIT_SECONDS_AT_MOST)
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield  # no timer can interrupt the work there
        return
    try:
        with _watched(seconds), _capped():
            yield
    except Spent as spent:
        raise PbmError(f"{path} takes over {spent}, which is more than any game needs") from None
    except MemoryError:
        raise PbmError(f"{path} takes over {_memory()}, or more than is free") from None


def _memory() -> str:
    return f"{limits.AUDIT_BYTES // 10**6:,} MB of memory"


@contextmanager
def _watched(seconds: float) -> Iterator[None]:
    _watches.append(watch := _Watch(seconds))
    handler = signal.signal(signal.SIGVTALRM, watch.look)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS)
    try:
        yield
    finally:
        _watches.pop()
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
