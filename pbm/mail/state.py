"""mail.db: what belongs to the mailbox and to no one game.

Losing it loses no letter. The mailbox is read again, and each game knows what it has answered.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from pbm.errors import PbmError
from pbm.files.atomic import OWNER_ONLY
from pbm.log import database
from pbm.mail.transport import Arrived
from pbm.referee.clocks import GRACE, Outage

FILE = "mail.db"
VERSION = 1

_TABLES = """
    CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS inbox (
        id INTEGER PRIMARY KEY, sha256 TEXT UNIQUE, time TEXT, raw BLOB
    );
    CREATE INDEX IF NOT EXISTS pending ON inbox (id) WHERE raw IS NOT NULL;
    CREATE TABLE IF NOT EXISTS answers (day TEXT, address TEXT, proven INTEGER);
    CREATE TABLE IF NOT EXISTS notices (day TEXT, text TEXT, sent INTEGER, PRIMARY KEY (day, text));
    CREATE TABLE IF NOT EXISTS glances (folder BLOB PRIMARY KEY, stamp TEXT, glance TEXT);
"""

Glances = dict[bytes, tuple[str, str]]
"""By the name of its folder: the stamp of a game's log, and what a glance at it showed."""


class CopySent(NamedTuple):
    entry: int
    signer: str
    awaited_since: datetime | None
    """When the first was sent of those that have not arrived."""

    @classmethod
    def read(cls, mark: str) -> "CopySent":
        entry, signer, *since = mark.split()
        return cls(int(entry), signer, datetime.fromisoformat(since[0]) if since else None)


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
        row = [sha256(arrived.raw).hexdigest(), arrived.time.isoformat(), arrived.raw]
        added = "INSERT OR IGNORE INTO inbox VALUES (NULL, ?, ?, ?)"
        is_new = arrived.raw and self._db.execute(added, row).rowcount
        self._set("cursor", arrived.cursor)
        if is_new:  # a mailbox that is read again need not wait for the disk at each message
            self._db.commit()

    def read_again(self, since: datetime | None, now: datetime) -> None:
        """Forget that the messages since then were dealt with. Each game knows its own."""
        later = "raw IS NULL AND (? IS NULL OR julianday(time) >= julianday(?))"
        with self._db:
            self._db.execute(f"DELETE FROM inbox WHERE {later}", [since and since.isoformat()] * 2)
            self._set("cursor", "")
            self._set("read again", now.isoformat())

    def pending(self) -> Iterator[tuple[int, datetime, bytes]]:
        """In order of arrival, one in memory at a time."""
        rows = self._db.execute("SELECT id, time FROM inbox WHERE raw IS NOT NULL").fetchall()
        for time, number in sorted((datetime.fromisoformat(time), number) for number, time in rows):
            yield number, time, self.raw(number)

    def raw(self, number: int) -> bytes:
        return bytes(self._db.execute("SELECT raw FROM inbox WHERE id = ?", [number]).fetchone()[0])

    def settle(self, *numbers: int) -> None:
        with self._db:
            self._db.executemany("UPDATE inbox SET raw = NULL WHERE id = ?", zip(numbers))

    def glances(self) -> Glances:
        return {row[0]: row[1:] for row in self._db.execute("SELECT * FROM glances")}

    def keep_glances(self, glances: Glances, before: Glances) -> None:
        changed = [(name, *row) for name, row in glances.items() if row != before.get(name)]
        with self._db:
            self._db.executemany(
                "DELETE FROM glances WHERE folder = ?", zip(before.keys() - glances)
            )
            self._db.executemany("REPLACE INTO glances VALUES (?, ?, ?)", changed)

    def note_run(self, time: datetime) -> None:
        """A mail.db from a backup must not count all the time since as an outage."""
        if (last := self._mark("read")) and datetime.fromisoformat(last) < time:
            with self._db:
                self._set("read", time.isoformat())

    def note_reading(self, now: datetime) -> bool:
        """The whole mailbox has been read. True after so long a gap that it is an outage."""
        last = self._mark("read")
        is_outage = bool(last and now - datetime.fromisoformat(last) > GRACE)
        with self._db:
            if is_outage:
                self._set("outage", f"{last} {now.isoformat()}")
            self._set("read", now.isoformat())
        return is_outage

    @property
    def outage(self) -> Outage | None:
        times = self._mark("outage").split()
        return Outage(*map(datetime.fromisoformat, times)) if times else None

    def failures(self, source: str) -> list[datetime]:
        """The last times at which a source of dice was asked in vain."""
        return list(map(datetime.fromisoformat, self._mark(f"failures {source}").split()))

    def keep_failures(self, source: str, times: list[datetime]) -> None:
        with self._db:
            self._set(f"failures {source}", " ".join(time.isoformat() for time in times))

    def copies_sent(self) -> dict[str, CopySent]:
        """The last of each game, by its tag."""
        rows = self._db.execute("SELECT name, value FROM marks WHERE name LIKE 'copy %'")
        return {name.removeprefix("copy "): CopySent.read(value) for name, value in rows}

    def note_copy_sent(self, tag: str, entry: int, signer: str, now: datetime) -> None:
        last = CopySent.read(self._mark(f"copy {tag}") or f"0 {signer}")
        since = (last.awaited_since if last.signer == signer else None) or now
        with self._db:
            self._set(f"copy {tag}", f"{entry} {signer} {since.isoformat()}")

    def note_copy_arrived(self, tag: str, entry: int) -> None:
        if (mark := self._mark(f"copy {tag}")) and entry >= (last := CopySent.read(mark)).entry:
            self._set(f"copy {tag}", f"{last.entry} {last.signer}")

    def may_be_answered(self, time: datetime) -> bool:
        """Whether a pending message of that time has been acknowledged, or is read again."""
        marks = (self._mark(name) for name in ("read again", "acknowledged"))
        return any(mark and time <= datetime.fromisoformat(mark) for mark in marks)

    def note_acknowledged(self, time: datetime) -> None:
        with self._db:
            self._set("acknowledged", time.isoformat())

    @property
    def place(self) -> str:
        """What the office's folder was like when its mailbox was last read."""
        return self._mark("place")

    def note_place(self, place: str) -> None:
        if place != self.place:
            with self._db:
                self._set("place", place)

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


class BusyError(PbmError):
    """Another run has the mailbox."""


@contextmanager
def locked(home: Path, patience: float) -> Iterator[None]:
    try:
        lock = FileLock(home / ".mail.lock", timeout=patience).acquire()
    except Timeout:
        raise BusyError(f"another pbm is still at work on {home}; try again") from None
    with lock:
        yield


@contextmanager
def opened(home: Path) -> Iterator[State]:
    path = home / FILE
    if not path.exists():
        path.touch(OWNER_ONLY)  # it holds letters, with their keys
    with _connected(path) as db:
        if _version(db) < VERSION:
            db.executescript(f"BEGIN; {_TABLES} PRAGMA user_version = {VERSION}; COMMIT;")
        yield State(db)
        db.commit()


def copy(path: Path, to: Path) -> None:
    with _connected(path) as db:
        database.copy(db, to)


def is_sound(path: Path, name: str = "") -> bool:
    """Raises PbmError for a newer format, or if the disk does not let it be known."""
    try:
        with _connected(path, name):
            return True
    except _DamagedError:
        return False


class _DamagedError(PbmError):
    def __init__(self, path: object) -> None:
        super().__init__(
            f"{path} is damaged, and was left as it is; `pbm restore` mends it from a backup, "
            "or delete it, and the mailbox is read again"
        )


@contextmanager
def _connected(path: Path, name: str = "") -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, database.PATIENCE_SECONDS)) as db:
            if (version := _version(db)) > VERSION:
                raise database.NewerFormatError(name or path, version, VERSION)
            if not _is_whole(db):
                raise _DamagedError(name or path)
            yield db
    except sqlite3.Error as error:
        trouble = database.trouble_with(name or path, error)
        is_damage = isinstance(trouble, database.DamagedError)
        raise (_DamagedError(name or path) if is_damage else trouble) from None


def _is_whole(db: sqlite3.Connection) -> bool:
    try:
        return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except UnicodeDecodeError:  # of SQLite's message, which quotes the damage
        return False


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
