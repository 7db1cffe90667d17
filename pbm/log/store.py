"""Reads and appends to a log. Nothing here runs a rule."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from sqlite_utils import Database

from pbm.engine import loop
from pbm.engine.due import letters_due
from pbm.engine.events import canonical
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log import chain
from pbm.log.entries import Entry, Founding, LetterTaken, PageTaken
from pbm.log.rows import UNREADABLE, entry_of, event_of, rows_of
from pbm.log.status import Status, read_status, write_status

ENTRIES_BETWEEN_SNAPSHOTS = 16


class Log:
    def __init__(self, db: Database) -> None:
        self.db = db

    @cached_property
    def founding(self) -> Founding:
        cause = self.entry(0).cause
        if not isinstance(cause, Founding):
            raise _damaged("entry 0")
        return cause

    def status(self) -> Status:
        return read_status(self.db)

    def append(self, entry: Entry, position: Position) -> Status:
        """Store an entry with the position that it leads to, in one transaction."""
        founding = entry.cause if isinstance(entry.cause, Founding) else self.founding
        with self.db.atomic():
            before = self.status() if entry.number else None
            rows = rows_of(entry, founding.world.sides, before.head if before else chain.NO_ENTRY)
            for table, inserted in rows.items():
                self._insert(table, inserted)
            if entry.number % ENTRIES_BETWEEN_SNAPSHOTS == 0:
                snapshot = {"entry": entry.number, "position": canonical(position.to_json())}
                self._insert("snapshots", [snapshot])
            status = status_after(founding, before, entry, rows["entries"][0]["hash"], position)
            write_status(self.db, status)
        return status

    def _insert(self, table: str, rows: list[chain.Row]) -> None:
        if rows:
            columns, values = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
            self.db.conn.executemany(f"INSERT INTO {table} ({columns}) VALUES ({values})", rows)

    def rows(self, number: int) -> chain.Rows:
        """An entry exactly as it is stored."""
        return {
            table: self._select(f"* FROM {table} WHERE entry = ? ORDER BY {order}", number)
            for table, order in chain.CHAINED_TABLES.items()
        }

    def _select(self, query: str, *values: object) -> list[chain.Row]:
        return list(self.db.query(f"SELECT {query}", values))

    def entry_numbers(self) -> list[int]:
        """Every entry that any row claims to belong to. One that is no number counts as -1."""
        tables = (*chain.CHAINED_TABLES, "snapshots")
        rows = self._select(" UNION SELECT ".join(f"entry FROM {table}" for table in tables))
        return sorted({row["entry"] if isinstance(row["entry"], int) else -1 for row in rows})

    def snapshot(self, number: int) -> str | None:
        rows = self._select("position FROM snapshots WHERE entry = ?", number)
        return rows[0]["position"] if rows else None

    def entry(self, number: int) -> Entry:
        with _reading(f"entry {number}"):
            return entry_of(self.rows(number))

    def position(self, number: int) -> Position:
        """The position after an entry: the latest snapshot, and the events since."""
        with _reading(f"the position at entry {number}"):
            latest = "* FROM snapshots WHERE entry <= ? ORDER BY entry DESC LIMIT 1"
            start, position = -1, Position()
            for row in self._select(latest, number):
                start, position = row["entry"], Position.from_json(json.loads(row["position"]))
            since = "* FROM events WHERE entry > ? AND entry <= ? ORDER BY entry, seq, part"
            position.fold(event_of(row) for row in self._select(since, start, number))
            return position

    def span(self, letters: int) -> range:
        """The entries of the Nth letter accepted and the pages after it; for 0, the creation."""
        rows = self._select("entry FROM letters ORDER BY entry")
        starts = [0, *(row["entry"] for row in rows), self.status().entry + 1]
        return range(starts[letters], starts[letters + 1])

    def letters_up_to(self, number: int) -> int:
        """How many letters had been accepted by an entry."""
        return len(self._select("entry FROM letters WHERE entry <= ?", number))

    def entry_of_letter(self, letter: int) -> int | None:
        rows = self._select("entry FROM letters WHERE number = ?", letter)
        return rows[0]["entry"] if rows else None

    def day_of_page(self, sha256: str) -> str | None:
        rows = self._select("day FROM pages WHERE sha256 = ?", sha256)
        return rows[0]["day"] if rows else None

    def hash_of(self, number: int) -> str:
        return str(self._select("hash FROM entries WHERE entry = ?", number)[0]["hash"])


def status_after(
    founding: Founding, before: Status | None, entry: Entry, head: str, position: Position
) -> Status:
    cause = entry.cause
    last_page = before.last_page if before else None
    return Status(
        game=founding.name,
        scenario=founding.world.id,
        turn=position.tracks.get("turn", 0),
        finished=loop.is_over(position),
        winner=position.tracks.get("verdict", {}).get("winner"),
        letters=(before.letters if before else 0) + isinstance(cause, LetterTaken),
        rolls=(before.rolls if before else 0) + len(entry.rolls),
        fingerprint=position.fingerprint(),
        due=[{"side": d.side, "letter": d.letter, "kind": d.kind} for d in letters_due(position)],
        page_due=entry.dice_day.isoformat() if loop.needs_roll(position) else None,
        last_page=cause.day.isoformat() if isinstance(cause, PageTaken) else last_page,
        entry=entry.number,
        head=head,
    )


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except UNREADABLE:
        raise _damaged(what) from None


def _damaged(what: str) -> PbmError:
    return PbmError(
        f"{what} cannot be read from the log; `pbm audit` says what is wrong, "
        "and a backup of log.db mends it"
    )
