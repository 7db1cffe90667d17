"""The mail that a game owes its players. It is queued in the transaction that gives rise to it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Literal

from sqlite_utils import Database
from sqlite_utils.db import Table

from pbm.engine.events import Json, canonical
from pbm.engine.position import Position
from pbm.log.entries import REFEREE, ROUTINE, Act, Entry, Founding
from pbm.log.receipts import Signer
from pbm.log.status import Status
from pbm.log.store import Log

Kind = Literal[
    "welcome", "reply", "overdue", "reminder", "report", "note", "waiting", "delay", "message"
]
"""The most pressing first. A `message` is the record of one that carried some of the others."""
State = Literal["waiting", "sent", "refused", "dropped"]

_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=6)
LONGEST_WAIT = timedelta(days=7)
"""For which a message can be put off."""
_MANY_ATTEMPTS = 6
_SAME = "(side, kind, details) = (:side, :kind, :details)"


@dataclass(frozen=True)
class Parcel:
    """One thing to tell a side. Its words and its address are settled when it is sent."""

    id: int
    side: str
    kind: Kind
    details: dict[str, Json]
    token: str
    """Makes its Message-ID, so that one sent twice is known for the same."""
    attempts: int
    retry_at: datetime | None

    def is_ready(self, now: datetime) -> bool:
        """A time further off than any pause was set by a clock that has since been put back."""
        return self.retry_at is None or not now < self.retry_at <= now + LONGEST_WAIT

    @property
    def is_report(self) -> bool:
        return self.kind in ("welcome", "report")

    @property
    def is_undelivered(self) -> bool:
        """It has bounced or been refused, or has been put off for an hour or so."""
        return "again" in self.details or self.attempts >= _MANY_ATTEMPTS

    @property
    def holds_up_others(self) -> bool:
        """A side's messages keep their order, except those that no deadline hangs on."""
        return self.kind != "note" and "held_over" not in self.details


@dataclass(frozen=True)
class Told:
    """The last entry whose receipt a side has been sent, the last whose story, and so on."""

    receipts: int
    story: int
    pages: int
    map: int
    picture: str = ""
    """A hash of that map."""

    @classmethod
    def up_to(cls, entry: int) -> "Told":
        return cls(entry, entry, entry, entry)

    @property
    def _entries(self) -> tuple[int, ...]:
        return self.receipts, self.story, self.pages, self.map

    def or_less(self, other: "Told") -> "Told":
        receipts, story, pages, map_ = map(min, self._entries, other._entries)
        return Told(receipts, story, pages, map_)

    def or_more(self, entry: int) -> "Told":
        receipts, story, pages, map_ = (max(own, entry) for own in self._entries)
        return Told(receipts, story, pages, map_, self.picture)


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db, self._table = db, Table(db, "outbox")

    def add(self, side: str, kind: Kind, **details: Json) -> None:
        self.add_for(None, side, kind, details)

    def add_for(
        self, time: datetime | None, side: str, kind: Kind, details: dict[str, Json]
    ) -> None:
        """One that is the same as another still waiting is not added, unless it is a note."""
        row = {"side": side, "kind": kind, "details": canonical(details), "state": "waiting"}
        if kind == "note" or not self._table.count_where(f"{_SAME} AND state = :state", row):
            retry_at = time and time.isoformat()
            self._table.insert({**row, "token": token_hex(8), "retry_at": retry_at, "attempts": 0})

    def add_once(self, side: str, kind: Kind, **details: Json) -> None:
        """Unless the same has ever been queued."""
        row = {"side": side, "kind": kind, "details": canonical(details)}
        if not self._table.count_where(_SAME, row):
            self.add(side, kind, **details)

    def waiting(self) -> list[Parcel]:
        return self._parcels("state = 'waiting'")

    def waiting_for(self, side: str) -> list[Parcel]:
        return self._parcels("state = 'waiting' AND side = ?", side)

    def with_token(self, token: str) -> Parcel | None:
        return next(reversed(self._parcels("token = ?", token)), None)

    def carried_by(self, sent: Parcel) -> list[Parcel]:
        """A parcel stands for itself if the run was killed before it could record the message."""
        ids = sent.details["parcels"] if sent.kind == "message" else [sent.id]
        return self._parcels("id IN (SELECT value FROM json_each(?))", canonical(ids))

    def note_message(
        self, parcels: Sequence[Parcel], before: Told | None, after: Told | None
    ) -> None:
        """They have gone together, under the first one's token."""
        told = {"before": before and asdict(before), "after": after and asdict(after)}
        details = canonical({"parcels": [parcel.id for parcel in parcels], **told})
        row = {"side": parcels[0].side, "kind": "message", "token": parcels[0].token}
        with self._db.atomic():
            for parcel in parcels:
                self.close(parcel, "sent")
            self._table.insert({**row, "details": details, "state": "sent", "attempts": 0})

    def told(self, side: str) -> Told | None:
        query = (
            "SELECT json_extract(details, '$.after') AS told FROM outbox "
            "WHERE side = ? AND kind = 'message' AND told IS NOT NULL ORDER BY id DESC LIMIT 1"
        )
        rows = self._db.execute(query, [side]).fetchall()
        return next((Told(**json.loads(told)) for (told,) in rows), None)

    def last_sent_to(self, side: str) -> Parcel | None:
        return next(reversed(self._parcels("side = ? AND state = 'sent'", side)), None)

    def _parcels(self, where: str, *values: str) -> list[Parcel]:
        rows = self._db.query(f"SELECT * FROM outbox WHERE {where} ORDER BY id", values)
        return [
            Parcel(
                row["id"],
                row["side"],
                row["kind"],
                json.loads(row["details"]),
                row["token"],
                row["attempts"],
                row["retry_at"] and datetime.fromisoformat(row["retry_at"]),
            )
            for row in rows
        ]

    def hurry(self, side: str) -> None:
        """There is reason to think that mail will reach the side again."""
        put_off = "side = ? AND state = 'waiting' AND json_extract(details, '$.held_over') IS NULL"
        self._db.execute(f"UPDATE outbox SET retry_at = NULL WHERE {put_off}", [side])

    def close(self, parcel: Parcel, state: State) -> None:
        with self._db.atomic():
            self._table.update(parcel.id, {"state": state})

    def put_off(self, parcel: Parcel, now: datetime, *, was_refused: bool = False) -> None:
        attempts = max(parcel.attempts, _MANY_ATTEMPTS * was_refused)
        pause = min(_FIRST_PAUSE * 2 ** min(attempts, 16), _LONGEST_PAUSE)
        change = {"attempts": attempts + 1, "retry_at": (now + pause).isoformat()}
        with self._db.atomic():
            self._table.update(parcel.id, change)

    def note_telling(self, topic: str, time: str) -> None:
        self.is_new(f"told {topic} at {time}")

    def last_told(self, topic: str) -> datetime | None:
        times = [datetime.fromisoformat(time) for time in self._marks(f"told {topic} at ")]
        return max(times, default=None)

    def note_import(self, last_entry: datetime) -> None:
        self.is_new(f"imported at {last_entry.isoformat()}")

    def imported_up_to(self) -> datetime | None:
        """In a game from an archive, the time up to which another office dealt with its mail."""
        return max(map(datetime.fromisoformat, self._marks("imported at ")), default=None)

    def _marks(self, start: str) -> list[str]:
        query = "SELECT digest FROM answered WHERE digest > ? AND digest < ?"
        return [
            mark.removeprefix(start) for (mark,) in self._db.execute(query, [start, f"{start}~"])
        ]

    def answered(self) -> list[str]:
        return [mark for (mark,) in self._db.execute("SELECT digest FROM answered ORDER BY rowid")]

    def note_copy(self, **details: Json) -> None:
        """A copy of the log's changes has gone to the referee's own mailbox."""
        row = {"side": "", "kind": "copy", "token": "", "state": "sent"}
        with self._db.atomic():
            self._table.insert({**row, "details": canonical(details)})

    def last_copy(self) -> dict[str, Json]:
        last = "SELECT details FROM outbox WHERE kind = 'copy' ORDER BY id DESC LIMIT 1"
        return next((json.loads(details) for (details,) in self._db.execute(last).fetchall()), {})

    def has_answered(self, digest: str) -> bool:
        return bool(
            self._db.execute("SELECT 1 FROM answered WHERE digest = ?", [digest]).fetchall()
        )

    def is_new(self, digest: str) -> bool:
        """Note that a message has been dealt with. False if it had been before."""
        return bool(
            self._db.execute("INSERT OR IGNORE INTO answered VALUES (?)", [digest]).rowcount
        )


def append_and_announce(log: Log, entry: Entry, position: Position, signer: Signer) -> Status:
    """Store an entry, and the mail that tells each registered player of it: both or neither."""
    cause, outbox = entry.cause, Outbox(log.db)
    with log.db.atomic():
        status = log.append(entry, position, signer)
        if isinstance(cause, Act) and cause.kind in ROUTINE:
            return status
        is_new_key = isinstance(cause, Act) and cause.kind in ("player", "key")
        for side in log.register("players"):
            if isinstance(cause, Founding):
                outbox.add(side, "welcome", letters=0)
            elif is_new_key and side in entry.secrets[REFEREE]["keys"]:
                outbox.hurry(side)
                outbox.add(side, "welcome")
            else:
                outbox.add(side, "report", letters=status.letters)
    return status
