"""A game's folder: its files, who may read them, its lock, and the opening of its log."""

import os
import re
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError, WrongCallError
from pbm.files.atomic import make_folder, set_aside
from pbm.log import database
from pbm.log.receipts import Signer

_NOT_THE_OWNER = 0o077
_SET_ASIDE = r"\.?((old|damaged)-)*"
_OF_A_GAME = re.compile(
    rf"reports|inbox|{_SET_ASIDE}"
    r"(log(-\d+)?\.db(?!\.crc).*|(journal|for-friend)(-\d+)?|signing(-\d+)?\.key)"
)
_MAIL_DB = re.compile(rf"{_SET_ASIDE}mail(-\d+)?\.db.*")
_BOOK_OF_A_SIDE = re.compile(rb"It is told as (?!the public saw it)")
_DEEPEST = 3
"""pbm makes nothing deeper, and a closed folder guards what somebody else has."""


def make_game_private(path: Path) -> None:
    """Call it before the log is opened: closing a file drops SQLite's locks on it."""
    with _entered(path) as game:
        for name in os.listdir(game) if game else ():  # noqa: PTH208
            if _OF_A_GAME.fullmatch(name):
                _close(name, game)
            elif name == "book" and _is_open_book_of_a_side(path / name):
                _close(name, game, only_inside=True)


def make_office_private(home: Path) -> None:
    """The office's own files, and not its games'. Cheap enough for every run."""
    with _entered(home) as office:
        for name in os.listdir(office) if office else ():  # noqa: PTH208
            # An outbox grows without end, and once it is closed it gets only private files.
            if _MAIL_DB.fullmatch(name) or (name == "outbox" and _is_open(home / name)):
                _close(name, office)


@contextmanager
def _entered(path: Path) -> Iterator[int]:
    """A folder's descriptor, or 0 where there are no modes or it cannot be read."""
    folder = 0
    if os.name == "posix":
        with suppress(OSError):
            folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield folder
    finally:
        if folder:
            os.close(folder)


def _is_open(path: Path) -> bool:
    try:
        status = path.lstat()
    except OSError:
        return False
    return bool(status.st_mode & _NOT_THE_OWNER) and not stat.S_ISLNK(status.st_mode)


def _is_open_book_of_a_side(book: Path) -> bool:
    """Only its first page says whose it is."""
    index = book / "index.html"
    with suppress(OSError):
        if not book.is_symlink() and _is_open(index) and index.is_file():
            return bool(_BOOK_OF_A_SIDE.search(index.read_bytes()))
    return False


def _close(name: str, parent: int, depth: int = 0, *, only_inside: bool = False) -> None:
    """By descriptors, so that a link put in a file's place is never followed."""
    with suppress(OSError):  # gone, another's, or on a file system without modes
        seen = os.stat(name, dir_fd=parent, follow_symlinks=False)
        is_folder = stat.S_ISDIR(seen.st_mode)
        if not is_folder and not (stat.S_ISREG(seen.st_mode) and _is_ours_and_open(seen)):
            return
        opened = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        try:
            for inner in os.listdir(opened) if is_folder and depth < _DEEPEST else ():  # noqa: PTH208
                _close(inner, opened, depth + 1)
            # A folder comes last, so that one which is closed is known to be done.
            if not only_inside and _is_ours_and_open(status := os.fstat(opened)):
                os.fchmod(opened, stat.S_IMODE(status.st_mode) & ~_NOT_THE_OWNER)
        finally:
            os.close(opened)


def _is_ours_and_open(status: os.stat_result) -> bool:
    return bool(status.st_mode & _NOT_THE_OWNER) and status.st_uid == os.geteuid()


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

    def draft(self, side: str) -> Path:
        """What a served pad has of the side's next letter."""
        return self.reports / f".draft-{side}"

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
