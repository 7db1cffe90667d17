"""Workers change how long the work takes, and nothing else."""

import os
import sqlite3
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from pbm import limits
from pbm.errors import PbmError
from pbm.log import database
from pbm.log.store import Log
from pbm.referee import workers
from pbm.referee.archive.allowance import allowance
from pbm.referee.audit import audit, replay
from pbm.referee.book import publish
from pbm.referee.office import open_game
from pbm.referee.workers import beside_workers, in_workers, worker_count

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")


@pytest.fixture
def use(monkeypatch):
    monkeypatch.setattr(replay, "_FEWEST_TO_SHARE", 1)
    return lambda count: monkeypatch.setattr(workers, "worker_count", lambda: count)


def results(work, count, fewest=1):
    with in_workers(Log(database.in_memory()), work, range(count), fewest) as result:
        return [result(number) for number in range(count)]


def test_each_result_comes_from_another_process_and_none_is_left_running(use):
    use(2)
    found = results(lambda number: (number, os.getpid(), "x" * number**2), 600)
    assert [(n, len(text)) for n, _, text in found] == [(n, n**2) for n in range(600)]
    for process in {process for _, process, _ in found}:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


@pytest.mark.parametrize("count", [0, 1, 2, 4])
def test_a_caller_and_his_workers_do_each_number_once(use, count):
    use(count)
    with beside_workers(Log(database.in_memory()), str, range(600), 1) as pool:
        theirs = {number for number in range(600) if pool.takes(number)}
        found = [pool.result(number) for number in range(600)]
    assert found == [str(number) if number in theirs else None for number in range(600)]


def test_little_work_is_left_to_the_caller(use):
    use(2)
    assert results(str, 3, fewest=4) == [None] * 3


@pytest.mark.parametrize("fail", [lambda: 1 / 0, lambda: os._exit(9)])
def test_what_a_worker_fails_at_is_left_to_the_caller(use, fail):
    use(1)
    assert results(lambda number: fail() if number == 2 else "done", 4) == ["done"] * 2 + [None] * 2


def test_a_program_with_threads_is_not_forked():
    counts = []
    thread = threading.Thread(target=lambda: counts.append(worker_count()))
    thread.start()
    thread.join()
    assert counts == [0]


@pytest.mark.parametrize(("seconds", "tasks"), [(10, 1), (0.1, 8)])
def test_the_workers_share_an_archives_allowance(use, monkeypatch, seconds, tasks):
    def busy(_):
        end = time.process_time() + seconds
        while time.process_time() < end:
            sum(range(1000))

    use(4)
    monkeypatch.setattr(limits, "AUDIT_SECONDS", 0.5)
    with pytest.raises(PbmError, match="seconds of processor time"), allowance(Path("it"), 0):
        results(busy, tasks)


@pytest.mark.parametrize(
    "edit",
    [
        "SELECT 1",
        "UPDATE rolls SET die = die % 6 + 1 WHERE number = 2",
        "UPDATE rolls SET number = number + 1000",
        "DELETE FROM rolls WHERE number = (SELECT max(number) FROM rolls)",
        "UPDATE pages SET content = x'00'",
        "UPDATE events SET rule = 'none' WHERE entry IN (5, 11)",
        "UPDATE events SET changes = '[[\"no\"]]' WHERE entry = 9",
        "UPDATE entries SET revision = 99 WHERE entry = 4",
        "UPDATE snapshots SET position = (SELECT position FROM snapshots WHERE entry = 0)",
        "DELETE FROM letters WHERE entry = 1",
    ],
)
def test_an_audit_finds_the_same(played, use, edit):
    db = database.in_memory()
    with closing(sqlite3.connect(played.path / "log.db")) as original:
        original.backup(db.conn)
    with db.atomic():
        db.execute(edit)
    use(0)
    alone = audit(Log(db))
    use(2)
    assert audit(Log(db)) == alone
    assert alone.ok == (edit == "SELECT 1")


def test_each_entry_is_replayed_once_and_some_by_a_worker(played, use, monkeypatch, tmp_path):
    def noted(self, entry, *rest):
        (tmp_path / f"{entry.number}-{os.getpid()}.done").touch()
        while not entry.number and len({p.stem.split("-")[1] for p in tmp_path.glob("*.done")}) < 2:
            time.sleep(0.01)  # until the other process has begun
        return outcome(self, entry, *rest)

    outcome = replay.Replay._outcome
    monkeypatch.setattr(replay.Replay, "_outcome", noted)
    use(2)
    with open_game(played.path) as office:
        result = audit(office.referee.log)
    numbers = sorted(int(path.stem.split("-")[0]) for path in tmp_path.glob("*.done"))
    assert result.ok and numbers == list(range(result.entries))


def test_what_a_dead_worker_took_is_replayed_by_the_audit_itself(played, use, monkeypatch):
    with open_game(played.path) as office:
        use(0)
        alone = audit(office.referee.log)
        use(2)
        monkeypatch.setattr(workers.Pool, "_send", lambda *_: os._exit(9))
        assert audit(office.referee.log) == alone


def test_the_reports_and_the_book_are_the_same(played, use):
    def written(count):
        use(count)
        with open_game(played.path, write=True) as office:
            paths = [*office.write_reports(again=True), *sorted(publish(office).parent.iterdir())]
        return [(path, path.read_bytes()) for path in paths]

    assert written(2) == written(0)
