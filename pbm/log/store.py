"""Reads and appends to a log. Nothing here runs a rule."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial

from sqlite_utils import Database

from pbm.dice.draws import Draw, as_json
from pbm.engine import loop
from pbm.engine.due import letters_due
from pbm.engine.events import canonical
from pbm.engine.play import winners_of
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log import chain
from pbm.log.entries import REFEREE, Act, Entry, Founding, LetterTaken, PageTaken
from pbm.log.receipts import Receipt, Signer, message, receipt_for
from pbm.log.rows import UNREADABLE, entry_of, rows_of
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

    @cached_property
    def secret(self) -> str:
        """Random, fixed when the game is created, and in no copy but a referee's."""
        (row,) = self._select("salt FROM secrets WHERE entry = 0 AND owner = ?", REFEREE)
        return str(row["salt"])

    def dice_source(self) -> tuple[str, str]:
        """The source's name, and the vendor, without the cost of reading the world."""
        dice = json.loads(self._select("dice FROM game")[0]["dice"])
        return dice["source"], dice["vendor"]

    def status(self) -> Status:
        return read_status(self.db)

    def withheld(self) -> list[str]:
        """The parties whose private rows this copy lacks, because it came from an archive."""
        return [row["owner"] for row in self._select("owner FROM withheld ORDER BY owner")]

    def append(self, entry: Entry, position: Position, signer: Signer) -> Status:
        """Sign an entry, and store it with the position that it leads to, in one transaction."""
        founding = entry.cause if isinstance(entry.cause, Founding) else self.founding
        with self.db.atomic():
            before = self.status() if entry.number else None
            rows = self.rows_for(entry, signer)
            (head,), receipt = rows["entries"], receipt_for(rows, founding.name, signer.public)
            head["signature"] = signer.sign(message(receipt.statement))
            for table, inserted in rows.items():
                self.insert(table, inserted)
            self.keep_snapshot(entry.number, position)
            status = status_after(founding, before, entry, head["hash"], position)
            write_status(self.db, status)
        return status

    def rows_for(self, entry: Entry, signer: Signer) -> chain.Rows:
        """As it would be stored next, less its signature."""
        if isinstance(entry.cause, Founding):
            return rows_of(entry, entry.cause.owners, chain.NO_ENTRY)
        previous = self.status().head
        return rows_of(entry, self.founding.owners, previous, partial(self._salt, signer, previous))

    def _salt(self, signer: Signer, previous: str, owner: str) -> str:
        """Not random, so that a lost entry can be made again. The key alone does not give it."""
        return signer.salt(f"{self.secret} {previous} {owner}")

    def keep_snapshot(self, number: int, position: Position) -> None:
        if number % ENTRIES_BETWEEN_SNAPSHOTS == 0:
            self.insert("snapshots", [{"entry": number, "position": canonical(position.to_json())}])

    def insert(self, table: str, rows: list[chain.Row]) -> None:
        """The names of the table and its columns go into SQL, so they must be ours."""
        if rows:
            columns, values = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
            self.db.conn.executemany(f"INSERT INTO {table} ({columns}) VALUES ({values})", rows)

    def rows(self, number: int, *, with_files: bool = True) -> chain.Rows:
        """An entry exactly as it is stored."""
        return {
            table: self._select(f"* FROM {table} WHERE entry = ? ORDER BY {order}", number)
            for table, order in chain.CHAINED_TABLES.items()
            if with_files or table != "files"
        }

    def file_names(self, entry: int) -> list[str]:
        return [row["name"] for row in self._select("name FROM files WHERE entry = ?", entry)]

    def file(self, entry: int, name: str) -> bytes:
        (row,) = self._select("content FROM files WHERE entry = ? AND name = ?", entry, name)
        return bytes(row["content"])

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
            return entry_of(self.rows(number, with_files=False))

    def position(self, number: int) -> Position:
        """The position after an entry: the latest snapshot, and the events since."""
        with _reading(f"the position at entry {number}"):
            latest = "* FROM snapshots WHERE entry <= ? ORDER BY entry DESC LIMIT 1"
            start, position = -1, Position()
            for row in self._select(latest, number):
                start, position = row["entry"], Position.from_json(json.loads(row["position"]))
        self.fold(position, start, number)
        return position

    def fold(self, position: Position, after: int, last: int) -> None:
        """Bring the position after one entry up to a later one, by the events alone."""
        between = "entry > ? AND entry <= ? AND changes != '[]'"
        query = f"SELECT changes FROM events WHERE {between} ORDER BY entry, seq, part"
        with _reading(f"the position at entry {last}"):
            for (changes,) in self.db.execute(query, (after, last)).fetchall():
                for change in json.loads(changes):
                    position.apply(change)

    def span(self, letters: int) -> range:
        """The entries of the Nth letter accepted and those up to the next; for 0, the creation."""
        rows = self.db.execute("SELECT entry FROM letters ORDER BY entry")
        starts = [0, *(entry for (entry,) in rows), self.status().entry + 1]
        return range(starts[letters], starts[letters + 1])

    def letters_up_to(self, number: int) -> int:
        """How many letters had been accepted by an entry."""
        return len(self._select("entry FROM letters WHERE entry <= ?", number))

    def entry_asking_for(self, letter: int) -> int:
        query = "kind = 'letter-due' AND json_extract(facts, '$.letter') = ?"
        latest = f"entry FROM events WHERE {query} ORDER BY entry DESC LIMIT 1"
        return next((int(row["entry"]) for row in self._select(latest, letter)), 0)

    def entry_of_letter(self, letter: int, *, latest: bool = False) -> int | None:
        """A letter that was replaced has more than one."""
        rows = self._select("entry FROM letters WHERE number = ? ORDER BY entry", letter)
        return rows[-1 if latest else 0]["entry"] if rows else None

    def entry_of_page(self, draw: Draw) -> int | None:
        rows = self._select("entry FROM pages WHERE day = ?", str(draw))
        return rows[0]["entry"] if rows else None

    def day_of_page(self, figures: str) -> str | None:
        rows = self._select("day FROM pages WHERE figures = ?", figures)
        return rows[0]["day"] if rows else None

    def receipt(self, number: int) -> Receipt:
        handovers = "details FROM acts WHERE kind = 'signer' AND entry <= ? ORDER BY entry"
        signers = [json.loads(row["details"])["signer"] for row in self._select(handovers, number)]
        with _reading(f"entry {number}"):
            signer = signers[-1] if signers else self.founding.signer
            return receipt_for(self.rows(number, with_files=False), self.founding.name, signer)

    def register(self, name: str) -> dict[str, str]:
        """By side: `players` (addresses), `seconds` (second ones), `computers`, `keys`, `zones`."""
        entries = "entry IN (SELECT 0 UNION SELECT entry FROM acts)"  # letters change none
        holding = f"content FROM secrets WHERE {entries} AND owner = ? AND instr(content, ?)"
        rows = self._select(f"{holding} ORDER BY entry", REFEREE, f'"{name}"')
        changes = (json.loads(row["content"]).get(name, {}) for row in rows)
        latest = {side: value for change in changes for side, value in change.items()}
        return {side: value for side, value in latest.items() if value}


def signer_of(entry: Entry, before: str) -> str:
    """The key that signs an entry, given the one that signed the last."""
    cause = entry.cause
    if isinstance(cause, Act) and cause.kind == "signer":
        return str(cause.details["signer"])
    return cause.signer if isinstance(cause, Founding) else before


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
        winners=winners_of(position),
        letters=(before.letters if before else 0) + isinstance(cause, LetterTaken),
        rolls=(before.rolls if before else 0) + len(entry.rolls),
        fingerprint=position.fingerprint(),
        due=[{"side": d.side, "letter": d.letter, "kind": d.kind} for d in letters_due(position)],
        page_due=as_json(entry.dice_day) if loop.needs_roll(position) else None,
        last_page=as_json(cause.day) if isinstance(cause, PageTaken) else last_page,
        entry=entry.number,
        head=head,
        signer=signer_of(entry, before.signer if before else ""),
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
        "and `pbm restore` mends it from a backup"
    )
