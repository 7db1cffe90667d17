"""Opens a log's SQLite file, and refuses one that this release cannot safely read."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError
from pbm.files.atomic import OWNER_ONLY, replacing
from pbm.log import schema

PATIENCE_SECONDS = 30

_BUSY = ("SQLITE_BUSY", "SQLITE_LOCKED")
_OF_THE_DISK = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")


class DamagedError(PbmError):
    def __init__(self, path: object, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({cause}), and was left as it is; "
            "`pbm restore` mends it from a backup"
        )


class NewerFormatError(PbmError):
    def __init__(self, what: object, version: int, known: int) -> None:
        super().__init__(
            f"{what} has format {version}, and this pbm reads up to format {known}; upgrade pbm"
        )


class LogFile(Database):
    after_commit: Callable[[], None] | None = None

    @contextmanager
    def atomic(self) -> Iterator[Database]:
        with super().atomic():
            yield self
        if self.after_commit and not self.conn.in_transaction:
            self.after_commit()


def in_memory() -> Database:
    db = Database(memory=True, execute_plugins=False)
    schema.migrate(db)
    return db


def save(db: Database, path: Path) -> None:
    """Write a whole log to a new file, which appears complete or not at all."""
    with explained(path), replacing(path) as unfinished:
        copy(db.conn, unfinished)


def copy(source: sqlite3.Connection, path: Path) -> None:
    """As it stands at one moment, whoever is writing to it."""
    path.touch(OWNER_ONLY)  # SQLite gives its side files the same mode
    with closing(sqlite3.connect(path)) as target:
        target.execute("PRAGMA journal_mode = OFF")  # half a copy is thrown away, not mended
        source.backup(target)


@contextmanager
def opened(path: Path, name: Path | None = None) -> Iterator[LogFile]:
    """`name` is for messages, where the file is a copy."""
    address = f"{path.resolve().as_uri()}?mode=rw"  # never creates a file
    path = name or path
    with explained(path), closing(sqlite3.connect(address, PATIENCE_SECONDS, uri=True)) as file:
        db = LogFile(file, execute_plugins=False)
        _check_format(db, path)
        # With less, a power cut can undo a commit whose receipt has gone out.
        file.execute("PRAGMA synchronous = EXTRA")
        file.execute("PRAGMA fullfsync = ON")
        schema.migrate(db)
        yield db


def _check_format(db: Database, path: Path) -> None:
    try:
        mark, version = db.execute("PRAGMA application_id").fetchone()[0], schema.version_of(db)
        db.execute("SELECT 1 FROM sqlite_master")
    except UnicodeDecodeError:  # of SQLite's message, which quotes the damage
        raise DamagedError(path, "its list of tables cannot be read") from None
    if mark != schema.APPLICATION_ID or version < 1:
        raise DamagedError(path, "it is not a pbm log")
    if version > len(schema.MIGRATIONS):
        raise NewerFormatError(path, version, len(schema.MIGRATIONS))


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise trouble_with(path, error) from None


def trouble_with(path: object, error: sqlite3.Error) -> PbmError:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(_BUSY):
        return PbmError(f"{path}: {error}; close the program that has it open, and try again")
    if code.startswith(_OF_THE_DISK):
        return PbmError(
            f"{path}: {error}; nothing was lost: check the disk's space and permissions, "
            "and try again"
        )
    return DamagedError(path, " ".join(str(error).split())[:80])
