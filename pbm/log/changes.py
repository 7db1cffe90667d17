"""What a log has gained since some point, in a form that can be added to an older copy of it.

The rows go as they were stored, with their times, salts and signatures. So no rule runs again, no
die moves, and every receipt stays true.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sqlite_utils import Database

from pbm.engine.position import Position
from pbm.log import chain, schema, soundness
from pbm.log.database import NewerFormatError
from pbm.log.status import write_status
from pbm.log.store import Log, status_after

_ENTRIES_EACH = 32
"""So that a long game is never in memory all at once."""

_MARK = """
    SELECT entry, hash,
        (SELECT coalesce(max(rowid), 0) FROM answered),
        (SELECT coalesce(min(id), (SELECT max(id) + 1 FROM outbox), 1)
            FROM outbox WHERE state = 'waiting'),
        (SELECT count(*) + coalesce(sum(state != 'waiting'), 0) FROM outbox WHERE side != '')
    FROM entries ORDER BY entry DESC LIMIT 1
"""


class Mark(NamedTuple):
    """A point in a log's life."""

    entry: int = 0
    head: str = ""
    answered: int = 0
    """How many messages had been dealt with."""
    unsettled: int = 0
    """The first row of the outbox that could still change."""
    posted: int = 0
    """Rises whenever a message to a side is queued, and again when it leaves the queue."""

    def is_beyond(self, other: "Mark") -> bool:
        return (self.head, self.answered, self.posted) != (other.head, other.answered, other.posted)


def mark_of(db: Database) -> Mark:
    return Mark(*db.execute(_MARK).fetchone())


@dataclass(frozen=True)
class Change:
    entry: int
    """The log's last entry once it is made, and that entry's hash."""
    head: str
    entries: list[chain.Rows] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    outbox: list[chain.Row] = field(default_factory=list)

    def packed(self) -> bytes:
        values = {"format": len(schema.MIGRATIONS), **vars(self)}
        return zlib.compress(json.dumps(values, default=_spelt).encode(), 1)

    @classmethod
    def unpacked(cls, data: bytes, name: str) -> "Change | None":
        """None if it is damaged."""
        try:
            values = json.loads(zlib.decompress(data), object_hook=_unspelt)
        except (ValueError, zlib.error):
            return None
        if (version := values.pop("format")) > len(schema.MIGRATIONS):
            raise NewerFormatError(name, version, len(schema.MIGRATIONS))
        return cls(**values)


def _spelt(value: bytes) -> dict[str, str]:
    return {"base64": b64encode(value).decode()}


def _unspelt(values: dict[str, Any]) -> Any:
    return b64decode(values["base64"]) if values.keys() == {"base64"} else values


def since(db: Database, mark: Mark) -> Iterator[Change]:
    """Always at least one. The last holds what has become of the game's mail."""
    log, now, first = Log(db), mark_of(db), mark.entry + 1
    while now.entry - first >= _ENTRIES_EACH:
        entries = [log.rows(number) for number in range(first, first + _ENTRIES_EACH)]
        first += _ENTRIES_EACH
        yield Change(first - 1, entries[-1]["entries"][0]["hash"], entries)
    answered = db.execute(
        "SELECT digest FROM answered WHERE rowid > ? ORDER BY rowid", [mark.answered]
    )
    yield Change(
        now.entry,
        now.head,
        [log.rows(number) for number in range(first, now.entry + 1)],
        [digest for (digest,) in answered],
        list(db.query("SELECT * FROM outbox WHERE id >= ?", [mark.unsettled])),
    )


def holds(db: Database, entry: int, head: str) -> bool:
    same = "SELECT 1 FROM entries WHERE (entry, hash) = (?, ?)"
    return db.execute(same, [entry, head]).fetchone() is not None


def add(db: Database, changes: Iterable[Change]) -> list[Mark]:
    """Add all that carries on from the log's last entry, in one transaction.

    The changes come oldest first, and may overlap. Returns where those that do not fit had got to.
    """
    log, made, unfit = Log(db), [], []
    with db.atomic():
        position = log.position(log.status().entry)
        for change in changes:
            for rows in change.entries:
                _add_entry(log, rows, position)
            made.append(replace(change, entries=[]))
        for change in made:  # last, since one of mail alone may have come before its entry
            if holds(db, change.entry, change.head):
                _add_mail(db, change)
            else:
                unfit.append(Mark(change.entry, change.head))
    return unfit


def _add_entry(log: Log, rows: chain.Rows, position: Position) -> None:
    before = log.status()
    if not (entry := soundness.next_entry(rows, before.game, before.head, before.signer)):
        return
    for table in chain.CHAINED_TABLES:
        known = log.db.table(table).columns_dict if rows.get(table) else {}
        log.insert(table, [{c: row.get(c) for c in known} for row in rows.get(table, ())])
    position.fold(entry.events)
    log.keep_snapshot(entry.number, position)
    head = rows["entries"][0]["hash"]
    write_status(log.db, status_after(log.founding, before, entry, head, position))


def _add_mail(db: Database, change: Change) -> None:
    """A message that has been sent never goes back to waiting, so the order does not matter."""
    db.conn.executemany("INSERT OR IGNORE INTO answered VALUES (?)", zip(change.answered))
    db.conn.executemany(
        "INSERT INTO outbox (id, side, kind, details, token, state, attempts) "
        "VALUES (:id, :side, :kind, :details, :token, :state, 0) "
        "ON CONFLICT (id) DO UPDATE SET state = :state WHERE state = 'waiting' AND token = :token",
        change.outbox,
    )
