"""Interrupts `pbm adjudicate`, runs it again, and compares the game with one that was undisturbed.

    python -m tools.crashes kill [TIMES]    SIGKILL at random moments
    python -m tools.crashes race [TIMES]    two runs at once
    python -m tools.crashes fill FOLDER     fill FOLDER's file system, which must be a small one

Each run is a fork of this process, so that no moment falls among the imports. Its clock stands
still, so every row and report must come out the same, byte for byte.
"""

import os
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NoReturn
from unittest.mock import patch

from click.testing import CliRunner

from pbm.backup import back_up, restore
from pbm.cli import main as pbm
from pbm.dice.invented import invent_page
from pbm.log.store import Log
from pbm.referee.audit.cases import audit_of
from pbm.referee.folder import Folder
from pbm.referee.office import new_game, open_game
from pbm.worlds.catalogue import load_world

POSTMARK = datetime(1978, 6, 5, 22, tzinfo=UTC)
LEVELS = 100
_AS_ROWS = ("log.db", ".log.db.crc", "journal")
"""SQLite may lay the same rows out in another way."""
LARGEST_DISK = 100_000_000


class Trial:
    """Korea, with letters in its inbox, one of them faulty, and a page that falls due."""

    def __init__(self, root: Path) -> None:
        self.root, self._now = root, datetime.now(UTC).replace(microsecond=0)
        self.start, self._backup = root / "start" / "korea", root / "backup.zip"
        new_game(self.start, load_world("moscow/korea"))
        back_up(self.start, self._backup)
        self._write_letters()
        undisturbed = self.copy(root / "undisturbed")
        self.adjudicate(undisturbed)
        self._files, self._rows = _files(undisturbed), _rows(undisturbed)
        self.entries = len(self._rows) - 1

    def _write_letters(self) -> None:
        with open_game(self.copy(self.root / "rehearsal"), write=True) as office:
            referee, has_rolled = office.referee, False
            while not has_rolled:
                while isinstance(day := referee.status.draw_due, date):
                    (self.start / "pages" / f"{day}.csv").write_bytes(page := invent_page(day, 1))
                    has_rolled = bool(referee.take_page(page, "the page"))
                due = referee.status.due[0]
                letter = office.auto_letter(due["side"], seed=1)
                referee.take_letter(letter.encode(), "the letter", POSTMARK)
                (self.start / "inbox" / f"{due['letter']}.txt").write_text(letter)
        faulty = "game korea\nside south\nletter 2\nplace SK-X9 0440\nend\n"
        (self.start / "inbox" / "2-faulty.txt").write_text(faulty)

    def copy(self, home: Path) -> Path:
        shutil.rmtree(home / "korea", ignore_errors=True)
        return Path(shutil.copytree(self.start, home / "korea"))

    def adjudicate(self, game: Path) -> str:
        with patch("pbm.referee.office.open_game", partial(open_game, clock=lambda: self._now)):
            words = ["adjudicate", str(game), "--postmark", POSTMARK.isoformat()]
            return CliRunner().invoke(pbm, words, catch_exceptions=False).output

    def fork(self, game: Path, prepare: Callable[[], object] = lambda: None) -> "Child":
        reading, writing = os.pipe()
        if not (process := os.fork()):
            self._be_child(game, prepare, writing)
        os.close(writing)
        return Child(process, reading)

    def _be_child(self, game: Path, prepare: Callable[[], object], pipe: int) -> NoReturn:
        try:
            prepare()
            os.write(pipe, self.adjudicate(game).encode())
            os._exit(0)
        finally:
            os._exit(1)

    def check(self, game: Path) -> int:
        """After a run that may have been cut off. Returns how many entries it had committed."""
        _require(audit_of(game).ok, "the log fails its audit")
        made = _rows(game)
        _require(made == self._rows[: len(made)], "an entry differs")
        signed = [int(path.stem) for path in (game / "receipts").glob("*.txt")]
        letters = sum(bool(rows["letters"]) for rows in made)
        _require(max(signed, default=0) <= letters, "there is a receipt for no entry")
        self.adjudicate(game)
        self.check_is_finished(game)
        return len(made) - 1

    def check_is_finished(self, game: Path) -> None:
        _require(_rows(game) == self._rows, "the log differs")
        differing = {name for name, _ in _files(game).items() ^ self._files.items()}
        _require(not differing, f"these files differ: {sorted(differing)}")
        (game / "log.db").unlink()
        restore(self._backup, game)
        _require(_rows(game) == self._rows, "the journal does not give the log back")


@dataclass(frozen=True)
class Child:
    process: int
    pipe: int

    def wait(self) -> str | None:
        """What it printed; None if it was killed."""
        with os.fdopen(self.pipe, encoding="utf-8") as pipe:
            said = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])
        _require(status <= 0 and "fault in pbm" not in said, f"pbm broke down: {said}")
        return None if status else said


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)


def _rows(game: Path) -> list[Any]:
    with Folder(game).reading() as db:
        return [Log(db).rows(number) for number in Log(db).entry_numbers()]


def _files(game: Path) -> dict[str, bytes]:
    paths = (p for p in game.rglob("*") if p.is_file() and p.name not in _AS_ROWS)
    return {path.relative_to(game).as_posix(): path.read_bytes() for path in paths}


def at_each_step(act: Callable[[], object]) -> None:
    """For a fork: before each commit, and each opening for writing or renaming of a file."""
    connect = sqlite3.connect

    def connect_and_watch(*arguments: Any, **options: Any) -> sqlite3.Connection:
        connection: sqlite3.Connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: act() if sql == "COMMIT" else None)
        return connection

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        is_opening = event == "open" and not isinstance(arguments[0], int)
        if event == "os.rename" or (is_opening and arguments[2] & os.O_WRONLY):
            act()

    patch("sqlite3.connect", connect_and_watch).start()
    sys.addaudithook(watch)


def kill(trial: Trial, times: int) -> Iterator[str]:
    """Every other moment is within 2 ms after a step, since writing takes little of the time."""
    chance, (seconds, steps), killed = Random(1), _measure(trial), 0
    while killed < times:
        game, (reading, writing) = trial.copy(trial.root / "killed"), os.pipe()
        child = trial.fork(game, partial(at_each_step, partial(os.write, writing, b".")))
        os.close(writing)
        for _ in range(chance.randint(1, steps) if killed % 2 else 0):
            os.read(reading, 1)
        time.sleep(chance.uniform(0, 0.002 if killed % 2 else seconds))
        os.kill(child.process, signal.SIGKILL)
        if child.wait() is None:
            killed += 1
            yield from _traces(game)
            yield _stage(trial, trial.check(game))
        os.close(reading)


def _measure(trial: Trial) -> tuple[float, int]:
    game, (reading, writing) = trial.copy(trial.root / "timed"), os.pipe()
    start = time.perf_counter()
    trial.fork(game, partial(at_each_step, partial(os.write, writing, b"."))).wait()
    seconds = time.perf_counter() - start
    os.close(writing)
    with os.fdopen(reading, "rb") as steps:
        return seconds, len(steps.read())


def _traces(game: Path) -> Iterator[str]:
    if (game / "log.db-journal").exists():
        yield "of these, inside a transaction"
    if any(game.rglob(".*.new")):
        yield "of these, with a file half written"


def _stage(trial: Trial, entries: int) -> str:
    if entries in (0, trial.entries):
        return "after the last commit" if entries else "before the first commit"
    return "between commits"


def race(trial: Trial, times: int) -> Iterator[str]:
    for _ in range(times):
        game = trial.copy(trial.root / "raced")
        said = "".join(child.wait() or "" for child in [trial.fork(game), trial.fork(game)])
        taken = said.count(" is accepted") + said.count(" is taken")
        _require(taken == trial.entries, f"the two runs took {taken} letters and pages")
        trial.check_is_finished(game)
        yield "each letter and page taken once"


def fill(trial: Trial, disk: Path) -> Iterator[str]:
    """With from no room at all to just enough."""
    _require(shutil.disk_usage(disk).total <= LARGEST_DISK, f"{disk} is too large to fill")
    game, ballast = trial.copy(disk), disk / "ballast"
    free = shutil.disk_usage(disk).free
    trial.adjudicate(game)
    needed = free - shutil.disk_usage(disk).free
    for level in range(LEVELS):
        game, room = trial.copy(disk), int(needed * (level / LEVELS) ** 2)
        with suppress(OSError):
            ballast.write_bytes(bytes(shutil.disk_usage(disk).free - room))
        said = trial.fork(game).wait() or ""
        _require("space" in said.splitlines()[-1], f"the disk is not named as the cause: {said}")
        _require(audit_of(game).ok, "the log fails its audit while the disk is full")
        ballast.unlink()
        yield _stage(trial, trial.check(game))
    shutil.rmtree(game)


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        match arguments:
            case ["kill", *times]:
                outcomes = kill(trial := Trial(Path(scratch)), int(times[0]) if times else 200)
            case ["race", *times]:
                outcomes = race(trial := Trial(Path(scratch)), int(times[0]) if times else 20)
            case ["fill", disk]:
                outcomes = fill(trial := Trial(Path(scratch)), Path(disk))
            case _:
                raise SystemExit(__doc__)
        for outcome, count in sorted(Counter(outcomes).items()):
            print(f"{count:5} {outcome}")
        print(f"Each ended as the undisturbed run of {trial.entries} commits did.")


if __name__ == "__main__":
    main(sys.argv[1:])
