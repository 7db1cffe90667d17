"""mail.db: what belongs to the mailbox and to no one game.

Losing it loses no letter. The mailbox is read again, and each game knows what it has answered.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path

from pbm.errors import PbmError
from pbm.mail.transport import Arrived
from pbm.referee.clocks import GRACE, Outage

_TABLES = """
    CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS inbox (
        id INTEGER PRIMARY KEY, sha256 TEXT UNIQUE, time TEXT, raw BLOB
    );
    CREATE INDEX IF NOT EXISTS pending ON inbox (id) WHERE raw IS NOT NULL;
    CREATE TABLE IF NOT EXISTS answers (day TEXT, address TEXT, proven INTEGER);
    CREATE TABLE IF NOT EXISTS notices (day TEXT, text TEXT, sent INTEGER, PRIMARY KEY (day, text));
"""


class State:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _mark(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM marks WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else ""

    def _set(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO marks VALUES (?, ?)", [name, value])

    @property
    def cursor(self) -> str:
        return self._mark("cursor")

    def store(self, arrived: Arrived) -> None:
        """With the place to go on from, so that a crash neither skips nor repeats it."""
        with self._db:
            if arrived.raw:
                row = [sha256(arrived.raw).hexdigest(), arrived.time.isoformat(), arrived.raw]
                self._db.execute("INSERT OR IGNORE INTO inbox VALUES (NULL, ?, ?, ?)", row)
            self._set("cursor", arrived.cursor)

    def pending(self) -> Iterator[tuple[int, datetime, bytes]]:
        """In order of arrival, one in memory at a time."""
        rows = self._db.execute("SELECT id, time FROM inbox WHERE raw IS NOT NULL").fetchall()
        for time, number in sorted((datetime.fromisoformat(time), number) for number, time in rows):
            (raw,) = self._db.execute("SELECT raw FROM inbox WHERE id = ?", [number]).fetchone()
            yield number, time, raw

    def settle(self, number: int) -> None:
        with self._db:
            self._db.execute("UPDATE inbox SET raw = NULL WHERE id = ?", [number])

    def note_reading(self, now: datetime) -> None:
        """The whole mailbox has been read. A long gap since the last time is an outage."""
        last = self._mark("read")
        with self._db:
            if last and now - datetime.fromisoformat(last) > GRACE:
                self._set("outage", f"{last} {now.isoformat()}")
            self._set("read", now.isoformat())

    @property
    def outage(self) -> Outage | None:
        times = self._mark("outage").split()
        return Outage(*map(datetime.fromisoformat, times)) if times else None

    def answers(self, day: date, address: str, *, proven: bool) -> int:
        """Mail without the key has a cap of its own, so a forger cannot use up a player's."""
        same = "SELECT count(*) FROM answers WHERE (day, address, proven) = (?, ?, ?)"
        return int(self._db.execute(same, [day.isoformat(), address, proven]).fetchone()[0])

    def count_answer(self, day: date, address: str, *, proven: bool) -> None:
        row = [day.isoformat(), address, proven]
        with self._db:
            self._db.execute("DELETE FROM answers WHERE day != ?", row[:1])
            self._db.execute("INSERT INTO answers VALUES (?, ?, ?)", row)

    def add_notice(self, day: date, text: str) -> bool:
        """False if the referee has been told the same today."""
        with self._db:
            self._db.execute("DELETE FROM notices WHERE sent AND day != ?", [day.isoformat()])
            added = "INSERT OR IGNORE INTO notices VALUES (?, ?, 0)"
            return bool(self._db.execute(added, [day.isoformat(), text]).rowcount)

    def unsent_notices(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT text FROM notices WHERE NOT sent ORDER BY rowid")
        return [text for (text,) in rows]

    def notices_are_sent(self) -> None:
        with self._db:
            self._db.execute("UPDATE notices SET sent = 1")


@contextmanager
def opened(home: Path) -> Iterator[State]:
    path = home / "mail.db"
    path.touch(0o600)  # it holds letters, with their keys
    try:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(_TABLES)
            yield State(db)
    except sqlite3.Error as error:
        raise PbmError(
            f"{path}: {error}; if it is damaged, delete it, and the mailbox is read again"
        ) from None
