"""Reads an office's databases while a run may be at work: no lock is taken, and nothing written."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from pbm.errors import PbmError
from pbm.log import database, schema
from pbm.mail import state
from pbm.referee.folder import Folder


class MailboxState(NamedTuple):
    cursor: str = ""
    read_at: datetime | None = None
    """When a run last read all of the mailbox."""
    kept: int = 0
    """Messages that have been read, and not yet dealt with."""
    unsent_notices: int = 0


def mailbox_state(home: Path) -> MailboxState:
    path = home / state.FILE
    if not path.exists() or not path.stat().st_size:
        return MailboxState()
    if not state.is_sound(path):
        raise PbmError(
            f"{path} is damaged; `pbm restore` mends it from a backup, "
            "or delete it, and the mailbox is read again"
        )
    with _read_only(path) as db:
        kept = state.State(db)
        read = db.execute("SELECT value FROM marks WHERE name = 'read'").fetchone()
        (pending,) = db.execute("SELECT count(*) FROM inbox WHERE raw IS NOT NULL").fetchone()
        read_at = datetime.fromisoformat(read[0]) if read else None
        return MailboxState(kept.cursor, read_at, pending, len(kept.unsent_notices()))


@contextmanager
def game_log(folder: Folder) -> Iterator[Database]:
    """Opening a log of an older format would upgrade it, so a copy in memory is read instead."""
    if folder.log.is_file():
        with _read_only(folder.log) as file:
            if 0 < file.execute("PRAGMA user_version").fetchone()[0] < len(schema.MIGRATIONS):
                with closing(sqlite3.connect(":memory:")) as memory:
                    file.backup(memory)
                    schema.migrate(copy := Database(memory, execute_plugins=False))
                    yield copy
                return
    with folder.reading() as db:
        yield db


@contextmanager
def _read_only(path: Path) -> Iterator[sqlite3.Connection]:
    # Not mode=ro, which cannot read a file whose last writer was killed in a transaction.
    address = f"{path.resolve().as_uri()}?mode=rw"
    with (
        database.explained(path),
        closing(sqlite3.connect(address, database.PATIENCE_SECONDS, uri=True)) as db,
    ):
        db.execute("PRAGMA query_only = ON")
        yield db
