"""Whether a log is as it was written. Unlike the audit, this runs no rule and reads no page."""

import json
from collections.abc import Callable, Collection
from pathlib import Path

from sqlite_utils import Database

from pbm.engine.events import canonical
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log import chain
from pbm.log.database import DamagedError
from pbm.log.entries import Entry
from pbm.log.outbox import Outbox
from pbm.log.receipts import receipt_for
from pbm.log.rows import UNREADABLE, entry_of
from pbm.log.store import Log, signer_of, status_after


def check_quickly(db: Database, path: Path) -> None:
    """Before anything is written: the file's structure, the game's world and its last entry."""
    _check(db, path, "quick_check", _ends_are_whole)


def check_fully(db: Database, path: Path) -> None:
    _check(db, path, "integrity_check", _all_is_whole)


def _check(db: Database, path: Path, pragma: str, is_whole: Callable[[Log], bool]) -> None:
    try:
        if db.execute(f"PRAGMA {pragma}(1)").fetchone()[0] != "ok":
            raise DamagedError(path, "SQLite finds its structure broken")
        if is_whole(Log(db)):
            return
    except DamagedError:
        raise
    except (*UNREADABLE, PbmError):
        pass
    raise DamagedError(path, "its rows are not those that were written")


def _ends_are_whole(log: Log) -> bool:
    status, withheld = log.status(), log.withheld()
    first, last = log.rows(0), log.rows(status.entry)
    (head,) = last["entries"]
    is_last = log.db.execute("SELECT max(entry) FROM entries").fetchone()[0] == status.entry
    is_at_head = is_last and head["hash"] == status.head
    return is_at_head and _gives_its_hash(first, withheld) and _gives_its_hash(last, withheld)


def _all_is_whole(log: Log) -> bool:
    position, status, withheld = Position(), None, log.withheld()
    for number in range(log.entry_numbers()[-1] + 1):
        rows = log.rows(number)
        previous, signer = (status.head, status.signer) if status else (chain.NO_ENTRY, "")
        if not (entry := next_entry(rows, log.founding.name, previous, signer, withheld)):
            return False
        position.fold(entry.events)
        status = status_after(log.founding, status, entry, rows["entries"][0]["hash"], position)
        if (snapshot := log.snapshot(number)) and snapshot != canonical(position.to_json()):
            return False
    Outbox(log.db).waiting()
    return status == log.status()


def next_entry(
    rows: chain.Rows, game: str, previous: str, signer: str, withheld: Collection[str] = ()
) -> Entry | None:
    """The entry in these rows, if it is whole and signed, and follows the one with that hash."""
    if rows["entries"][0]["previous"] != previous or not _gives_its_hash(rows, withheld):
        return None
    entry = entry_of(rows)
    return entry if receipt_for(rows, game, signer_of(entry, signer)).is_genuine else None


def _gives_its_hash(rows: chain.Rows, withheld: Collection[str]) -> bool:
    (head,) = rows["entries"]
    promised = json.loads(head["commitments"])
    held = {owner: digest for owner, digest in promised.items() if owner not in withheld}
    return bool(chain.entry_hash(rows) == head["hash"] and chain.commitments(rows) == held)
