"""Shares work on a log among the cores, in forked processes.

A worker only saves time. What none has done, for whatever reason, the caller does himself, so
errors arise in his own process and in their order. The standard pools would start each worker
from nothing, or take longer to import than a short audit saves.
"""

import gc
import os
import pickle
import select
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Generic, NoReturn, TypeVar

from sqlite_utils import Database

from pbm.log.store import Log
from pbm.referee.archive import allowance

T = TypeVar("T")

_MOST_WORKERS = 4
_LARGEST_LOG = 200_000_000
"""Each worker holds a copy in memory."""
_TICKETS = 256
"""One byte each, so that they fit any pipe, and no two workers can share one."""
_HEADER = 8


def worker_count() -> int:
    """Zero unless forking is safe, and has cores to use that no pool is using."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 0
    pools = sys.modules.get("multiprocessing")
    cores = len(os.sched_getaffinity(0))
    return 0 if cores < 2 or (pools and pools.parent_process()) else min(cores, _MOST_WORKERS)


@contextmanager
def in_workers(
    log: Log, work: Callable[[int], T], numbers: Sequence[int], fewest: int, longest_run: int = 4
) -> Iterator[Callable[[int], T | None]]:
    """Gives a function that waits for `work(number)`. If it returns None, do that work yourself.

    Each worker takes runs of numbers in order, and reads its own copy of the log as it is now.
    Long runs suit caches, and make more results wait in memory.
    """
    with closing(Pool(work)) as pool:
        if count := _count_for(log, numbers, fewest):
            pool.start(log, list(_runs(numbers, count, longest_run)), count)
        yield pool.result


@contextmanager
def beside_workers(
    log: Log, work: Callable[[int], T], numbers: Sequence[int], fewest: int
) -> Iterator["Pool[T]"]:
    """Like `in_workers`, for a caller who keeps one core, and does what they do not `take`."""
    with closing(Pool(work)) as pool:
        if count := _count_for(log, numbers, fewest):
            pool.start(log, list(_runs(numbers, count, len(numbers))), count - 1)
        yield pool


def _count_for(log: Log, numbers: Sequence[int], fewest: int) -> int:
    return worker_count() if len(numbers) >= fewest and _size_of(log) <= _LARGEST_LOG else 0


def _size_of(log: Log) -> int:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(log.db.execute(query).fetchone()[0])


def _runs(numbers: Sequence[int], count: int, longest: int) -> Iterator[Sequence[int]]:
    """They grow shorter, so that the workers finish together."""
    shortest = len(numbers) // _TICKETS + 1
    while numbers:
        length = max(shortest, min(longest, len(numbers) // (2 * count)))
        yield numbers[:length]
        numbers = numbers[length:]


class Pool(Generic[T]):
    def __init__(self, work: Callable[[int], T]) -> None:
        self._work = work
        self._runs: list[Sequence[int]] = []
        self._tickets: int | None = None
        """A pipe that holds the index of each run that nobody has begun."""
        self._own_run: Sequence[int] = ()
        self._workers: dict[int, int] = {}
        """Each one's process, by the pipe that brings its results."""
        self._results: dict[int, T] = {}

    def start(self, log: Log, runs: list[Sequence[int]], count: int) -> None:
        self._runs, image = runs, log.db.conn.serialize()
        with suppress(OSError):  # no process to spare
            self._tickets, dispenser = os.pipe()
            gc.freeze()  # or the collector would copy every page that the processes share
            os.write(dispenser, bytes(range(len(self._runs))))
            os.close(dispenser)
            for _ in range(count):
                self._fork(log, image, self._tickets)

    def _fork(self, log: Log, image: bytes, tickets: int) -> None:
        inlet, outlet = os.pipe()
        try:
            self._workers[inlet] = os.fork() or self._serve(log, image, tickets, inlet, outlet)
        except OSError:
            os.close(inlet)
            raise
        finally:
            os.close(outlet)

    def _serve(self, log: Log, image: bytes, tickets: int, inlet: int, outlet: int) -> NoReturn:
        status = 1
        try:
            for pipe in (inlet, *self._workers):  # so that a write fails once the parent is gone
                os.close(pipe)
            # SQLite's connections do not survive a fork: this one must be neither used nor closed.
            _inherited, copy = log.db, sqlite3.connect(":memory:")
            copy.deserialize(image)
            log.db = Database(copy, execute_plugins=False)
            allowance.resume()
            while ticket := os.read(tickets, 1):
                for number in self._runs[ticket[0]]:
                    self._send(number, outlet)
            status = 0
        finally:
            os._exit(status)

    def _send(self, number: int, outlet: int) -> None:
        start = time.process_time()
        result: T | allowance.Spent
        try:
            result = self._work(number)
        except allowance.Spent as spent:
            result = spent
        message = pickle.dumps((number, result, time.process_time() - start))
        with open(outlet, "wb", closefd=False) as pipe:
            pipe.write(len(message).to_bytes(_HEADER) + message)

    def takes(self, number: int) -> bool:
        """Whether a worker does this one. Ask in order: the caller draws his runs as they do."""
        if self._workers:
            self._collect(wait=False)  # their time counts now, and no pipe may fill up
        if self._tickets is None:
            return False
        if not self._own_run or number > self._own_run[-1]:
            ticket = os.read(self._tickets, 1)
            self._own_run = self._runs[ticket[0]] if ticket else ()
        return number not in self._own_run

    def result(self, number: int) -> T | None:
        while number not in self._results and self._workers:
            self._collect(wait=True)
        return self._results.pop(number, None)

    def _collect(self, *, wait: bool) -> None:
        poll = select.poll()
        for pipe in self._workers:
            poll.register(pipe, select.POLLIN)
        for pipe, _ in poll.poll(None if wait else 0):
            if pipe in self._workers:
                self._receive(pipe)

    def _receive(self, pipe: int) -> None:
        if message := _read(pipe, int.from_bytes(_read(pipe, _HEADER))):
            number, result, seconds = pickle.loads(message)
            if isinstance(result, allowance.Spent):
                raise result
            allowance.charge(seconds)
            self._results[number] = result
        elif not self._ended_well(pipe):
            self.close()

    def _ended_well(self, pipe: int) -> bool:
        os.close(pipe)
        with suppress(ChildProcessError):  # the program ignores its children's ends
            return os.waitpid(self._workers.pop(pipe), 0)[1] == 0
        return False

    def close(self) -> None:
        if self._tickets is not None:
            os.close(self._tickets)
            self._tickets = None
            gc.unfreeze()
        for pipe, process in list(self._workers.items()):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
            self._ended_well(pipe)


def _read(pipe: int, size: int) -> bytes:
    """Nothing, if the pipe ends too soon."""
    parts = []
    while size and (part := os.read(pipe, min(size, 1 << 16))):
        parts.append(part)
        size -= len(part)
    return b"" if size else b"".join(parts)
