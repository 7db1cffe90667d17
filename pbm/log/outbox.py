"""The mail that a game owes its players. It is queued in the transaction that gives rise to it."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Literal

from sqlite_utils import Database

from pbm.engine.events import Json, canonical

Kind = Literal["welcome", "report", "reply", "note", "reminder", "overdue", "delay"]
State = Literal["waiting", "sent", "refused", "dropped"]

_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(minutes=1), timedelta(hours=6)


@dataclass(frozen=True)
class Parcel:
    """What a message is to say. Its words and its address are settled when it is sent."""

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
        return self.retry_at is None or not now < self.retry_at <= now + _LONGEST_PAUSE


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, side: str, kind: Kind, **details: Json) -> None:
        """One that is the same as another still waiting is not added, unless it is a note."""
        row = [side, kind, canonical(details)]
        waiting = "SELECT 1 FROM outbox WHERE (side, kind, details, state) = (?, ?, ?, 'waiting')"
        if kind == "note" or not self._db.execute(waiting, row).fetchone():
            columns = "side, kind, details, token, state, attempts"
            values = "?, ?, ?, ?, 'waiting', 0"
            self._db.execute(
                f"INSERT INTO outbox ({columns}) VALUES ({values})", [*row, token_hex(8)]
            )

    def add_once(self, side: str, kind: Kind, **details: Json) -> None:
        """Unless the same has ever been queued."""
        same = "SELECT 1 FROM outbox WHERE (side, kind, details) = (?, ?, ?)"
        if not self._db.execute(same, [side, kind, canonical(details)]).fetchone():
            self.add(side, kind, **details)

    def waiting(self) -> list[Parcel]:
        columns = "id, side, kind, details, token, attempts, retry_at"
        rows = self._db.execute(f"SELECT {columns} FROM outbox WHERE state = 'waiting' ORDER BY id")
        return [
            Parcel(
                id_,
                side,
                kind,
                json.loads(details),
                token,
                tries,
                at and datetime.fromisoformat(at),
            )
            for id_, side, kind, details, token, tries, at in rows
        ]

    def was_refused(self, side: str) -> bool:
        """Whether the last message to a side was."""
        last = "SELECT state FROM outbox WHERE side = ? ORDER BY id DESC LIMIT 1"
        return bool(self._db.execute(last, [side]).fetchone() == ("refused",))

    def close(self, parcel: Parcel, state: State) -> None:
        with self._db.atomic():
            self._db.execute("UPDATE outbox SET state = ? WHERE id = ?", [state, parcel.id])

    def put_off(self, parcel: Parcel, now: datetime) -> None:
        pause = min(_FIRST_PAUSE * 2 ** min(parcel.attempts, 16), _LONGEST_PAUSE)
        change = "UPDATE outbox SET attempts = attempts + 1, retry_at = ? WHERE id = ?"
        with self._db.atomic():
            self._db.execute(change, [(now + pause).isoformat(), parcel.id])

    def note_copy(self, **details: Json) -> None:
        """A copy of the log's changes has gone to the referee's own mailbox."""
        columns, values = "side, kind, details, token, state", "'', 'copy', ?, '', 'sent'"
        with self._db.atomic():
            self._db.execute(
                f"INSERT INTO outbox ({columns}) VALUES ({values})", [canonical(details)]
            )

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
