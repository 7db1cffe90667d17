"""`pbm adjudicate` killed, short of room, and run twice at once. tools/crashes.py tries more."""

import errno
import os
import resource
import signal
from collections import Counter
from functools import partial
from itertools import count
from unittest.mock import patch

import pytest

from pbm.files import atomic
from pbm.log import database
from tools import crashes


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return crashes.Trial(tmp_path_factory.mktemp("trial"))


def killed_at(trial, home, step):
    """How many entries the run had committed; None if it has fewer steps."""
    steps, game = count(1), trial.copy(home)

    def die():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    is_killed = trial.fork(game, partial(crashes.at_each_step, die)).wait() is None
    return trial.check(game) if is_killed else None


def test_killed_between_a_commit_and_its_journal_it_is_finished_by_the_next_run(trial, tmp_path):
    # It begins the journal, commits the first letter, and would then open the journal again.
    assert killed_at(trial, tmp_path, step=4) == 1


def test_a_returned_letter_stays_in_the_inbox_until_its_reply_is_written(trial, tmp_path):
    game, full = trial.copy(tmp_path), OSError(errno.ENOSPC, "No space left")
    with patch("pbm.referee.post.save_bytes", side_effect=full):
        assert "No space left" in trial.adjudicate(game)
    assert trial.check(game) == 1


@pytest.mark.slow
def test_killed_at_step_after_step_it_is_finished_by_the_next_run(trial, tmp_path):
    made = [killed_at(trial, tmp_path, step) for step in [*range(1, 12), *range(12, 90, 13)]]
    assert {0, 1, 2, trial.entries} <= set(made)


@pytest.mark.parametrize("room", [1000, pytest.param(120_000, marks=pytest.mark.slow)])
def test_a_write_that_fails_is_named_and_loses_nothing(trial, tmp_path, room):
    game = trial.copy(tmp_path)
    said = trial.fork(game, partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))).wait()
    assert said.splitlines()[-1].startswith(f"pbm: {game}") and "damaged" not in said
    assert not list(game.rglob(".*.new"))
    trial.check(game)


def test_two_runs_at_once_take_each_letter_once(trial):
    assert Counter(crashes.race(trial, times=1)) == {"each letter and page taken once": 1}


def test_a_file_reaches_the_disk_before_its_name_and_its_name_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "new" / "report.txt", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    atomic.save_text(path, "whole")
    inodes = [each.stat().st_ino for each in (tmp_path, path, path.parent)]
    assert synced == list(zip(inodes, [False, False, True], strict=True))


def test_a_commit_waits_for_the_disk_and_for_its_folder(trial):
    with database.opened(trial.start / "log.db") as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (3,)  # EXTRA
