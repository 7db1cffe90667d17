"""Whether a log is as it was written. Unlike the audit, this runs no rule and reads no page."""

import json
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from sqlite_utils import Database

from pbm.engine.events import canonical
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.files.atomic import save_bytes
from pbm.log import chain
from pbm.log.database import DamagedError
from pbm.log.entries import Entry
from pbm.log.receipts import receipt_for
from pbm.log.rows import UNREADABLE, entry_of
from pbm.log.store import Log, signer_of, status_after

_BLOCK_BYTES = 1 << 18


@contextmanager
def watching(db: Database, path: Path) -> Iterator[None]:
    """For a writer. The log is checked first, unless its bytes are those that pbm last left."""
    try:
        noted = _note_for(path).read_bytes()
    except FileNotFoundError:
        noted = b""
    if is_changed := noted != _checksum(path):
        check(db, path)
    yield
    if is_changed or db.conn.total_changes:
        vouch_for(path)


def vouch_for(path: Path) -> None:
    save_bytes(_note_for(path), _checksum(path))


def _note_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.crc")


def _checksum(path: Path) -> bytes:
    """Never call it in a transaction: closing the file would drop SQLite's locks on it."""
    crc = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
    return b"%08x" % crc


def check(db: Database, path: Path) -> None:
    """Raises DamagedError unless every entry is whole and signed, and gives the stored position."""
    try:
        is_intact = db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
        if is_intact and _all_is_whole(Log(db)):
            return
    except (*UNREADABLE, PbmError):
        pass
    raise DamagedError(path, "it does not hold what was written")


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
    for row in log.db.query("SELECT details, retry_at FROM outbox WHERE state = 'waiting'"):
        json.loads(row["details"])  # these raise if a row is damaged
        if row["retry_at"]:
            datetime.fromisoformat(row["retry_at"])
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
