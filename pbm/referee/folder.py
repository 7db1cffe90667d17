"""A game's folder: its files, its lock, and the care with which its log is opened."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError, WrongCallError
from pbm.files.saving import make_folder, set_aside
from pbm.log import database
from pbm.log.signing import Signer
from pbm.referee.privacy import make_game_private

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def log(self) -> Path:
        return self.path / "log.db"

    @property
    def journal(self) -> Path:
        return self.path / "journal"

    @property
    def hold(self) -> Path:
        """There from a restore until the game is known to lack nothing."""
        return self.path / "restored.json"

    @property
    def templates(self) -> Path:
        return self.path / "templates"

    @property
    def reports(self) -> Path:
        return self.path / "reports"

    @property
    def inbox(self) -> Path:
        return self.path / "inbox"

    @property
    def receipts(self) -> Path:
        return self.path / "receipts"

    @property
    def own_side(self) -> Path:
        """There if a player keeps this copy himself, and names his side."""
        return self.path / "own-side"

    @property
    def for_friend(self) -> Path:
        return self.path / "for-friend"

    @property
    def signing_key(self) -> Path:
        return self.path / "signing.key"

    def signer(self) -> Signer:
        """A referee who has taken a game over, or has lost its key, gets a new one."""
        if not self.signing_key.exists():
            Signer().save(self.signing_key)
        return Signer.load(self.signing_key)

    def key_if_any(self) -> Signer | None:
        return Signer.load(self.signing_key) if self.signing_key.exists() else None

    @property
    def is_game(self) -> bool:
        """Even one that has lost its log. A folder that cannot be entered is none."""
        return any(os.path.isfile(path) for path in (self.log, self.journal))  # noqa: PTH113

    @property
    def pages(self) -> Path:
        return self.path / "pages"

    def check_is_free(self) -> None:
        """A new game may share a folder with letters and pages, and never with another game."""
        if self.log.exists():
            raise PbmError(f"{self.path} holds a game already; choose another folder")
        if self.path.exists() and not self.path.is_dir():
            raise PbmError(f"{self.path} is a file; name a folder for the game")

    def create(self, db: Database, signer: Signer | None = None) -> None:
        """Make the folder for a log that was built elsewhere."""
        from pbm.log import soundness

        self.check_is_free()
        self.make()
        with self.lock():
            self.check_is_free()
            for left_by_another_game in (self.log, self.journal, self.hold):
                set_aside(left_by_another_game, "old")
            if self.own_side.exists():
                set_aside(self.own_side, "old")
                set_aside(self.for_friend, "old")
            self.make_private()
            if signer:
                signer.save(self.signing_key)
            database.save(db, self.log)
            soundness.vouch_for(self.log)

    def make(self) -> None:
        for folder in (self.reports, self.inbox, self.pages):
            make_folder(folder, private=folder != self.pages)

    def make_private(self) -> None:
        """Never while the log is open. It raises nothing."""
        make_game_private(self.path)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        self._check_is_game()
        with database.opened(self.log) as db, db.atomic(), self._suspecting_damage(db):
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Each commit goes to the journal too, before the caller hears of it."""
        from pbm.log import soundness
        from pbm.log.journal import Journal

        self._check_is_game()
        self.make_private()
        with (
            self.lock(),
            database.opened(self.log) as db,
            soundness.watching(db, self.log),
            self._suspecting_damage(db),
        ):
            journal = Journal(self.journal)
            journal.agree_with(db)
            db.after_commit = partial(journal.keep_up, db)
            yield db
            journal.keep_up(db)

    @contextmanager
    def _suspecting_damage(self, db: Database) -> Iterator[None]:
        """Rows that have been overwritten can cause any error at all."""
        try:
            yield
        except (OSError, PbmError, sqlite3.Error):
            raise
        except Exception:
            from pbm.log import soundness

            soundness.check(db, self.log)
            raise

    def _check_is_game(self) -> None:
        if self.log.is_file():
            return
        if self.journal.is_file():
            raise PbmError(f"{self.log} is missing; `pbm restore` brings it back from a backup")
        if self.path.is_file():
            raise WrongCallError(
                f"{self.path} is not a game's folder, but a file; "
                "`pbm import` makes one from an archive, and `pbm restore` from a backup"
            )
        if (self.path / "manifest.json").is_file():
            raise WrongCallError(f"{self.path} looks like an unpacked archive; give the ZIP file")
        raise WrongCallError(
            f"{self.path} is not a game's folder: it has no log.db; `pbm new` makes one"
        )

    @contextmanager
    def lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            with FileLock(self.path / ".lock", _PATIENCE_SECONDS):
                yield
        except Timeout:
            raise PbmError(f"another pbm is still at work on {self.path}; try again") from None
