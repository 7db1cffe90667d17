"""Opens a log's SQLite file, and refuses one that this release cannot safely read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from pbm.errors import PbmError
from pbm.log import schema

_PATIENCE_SECONDS = 30


def in_memory() -> Database:
    db = Database(memory=True, execute_plugins=False)
    schema.migrate(db)
    return db


def save(db: Database, path: Path) -> None:
    """Write a whole log to a new file, which appears complete or not at all."""
    unfinished = path.with_name(f".{path.name}.new")
    unfinished.unlink(missing_ok=True)
    with closing(sqlite3.connect(unfinished)) as copy:
        db.conn.backup(copy)
    unfinished.replace(path)


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    try:
        address = f"{path.resolve().as_uri()}?mode=rw"  # never creates a file
        with closing(sqlite3.connect(address, _PATIENCE_SECONDS, uri=True)) as connection:
            db = Database(connection, execute_plugins=False)
            _check_format(db, path)
            schema.migrate(db)
            yield db
    except sqlite3.Error as error:
        raise PbmError(f"{path}: {error}; {_way_out(error)}") from None


def _check_format(db: Database, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise PbmError(f"{path} is not a pbm log; restore it from a backup")
    version, known = schema.version_of(db), len(schema.MIGRATIONS)
    if version > known:
        raise PbmError(
            f"{path} has format {version}, and this pbm reads up to format {known}; upgrade pbm"
        )


def _way_out(error: sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorname", "")
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "close the program that has it open, and try again"
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return "nothing was lost: check the disk and the permissions, and try again"
    return "it seems damaged, and was left as it is; restore it from a backup"
