"""Each game mails its new entries to its own mailbox, sealed, before any receipt for them goes.

So the mailbox and any backup together hold all that a player has a receipt for.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from email import message_from_bytes
from email.message import EmailMessage
from hashlib import sha256
from secrets import token_bytes, token_hex
from typing import TYPE_CHECKING, NamedTuple

from sqlite_utils import Database

from pbm.log import changes
from pbm.log.changes import Change, Mark
from pbm.log.store import Log
from pbm.mail.transport import Carrier
from pbm.referee.outbox import Outbox

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

PIECE_BYTES = 3_000_000
"""In Base64 it must still be a message that the mailbox's reader takes."""

_HEADER = "X-PBM-Copy"
_TAG = re.compile(rb"^X-PBM-Copy: ([0-9a-f]{16})\r?$", re.MULTILINE | re.IGNORECASE)
_END_OF_HEADERS = re.compile(rb"\n\r?\n|\Z")
_NONCE_BYTES = 12
_TEXT = """\
This is a sealed copy of the latest entries of a game. Leave it in this mailbox.
If the game's folder is ever lost, it brings a backup up to date.
"""


class Sent(NamedTuple):
    mark: Mark
    time: datetime | None


def last_sent(db: Database) -> Sent:
    if details := Outbox(db).last_copy():
        return Sent(Mark(*details["mark"]), datetime.fromisoformat(details["time"]))
    return Sent(Mark(), None)


def lacks_entries(db: Database) -> bool:
    return last_sent(db).mark.entry < changes.mark_of(db).entry


def lacks_mail(db: Database) -> bool:
    """Whether a message has been queued or sent since the last copy."""
    return last_sent(db).mark.posted != changes.mark_of(db).posted


def send(log: Log, carrier: Carrier, address: str, now: datetime) -> None:
    """Raises what the carrier does. The next copy then holds these entries too."""
    mark = changes.mark_of(log.db)
    for change in changes.since(log.db, last_sent(log.db).mark):
        packed, name = change.packed(), token_hex(8)
        starts = range(0, len(packed), PIECE_BYTES)
        for number, start in enumerate(starts):
            label = json.dumps([name, number, len(starts)]).encode()
            piece = b"\n".join((label, packed[start : start + PIECE_BYTES]))
            carrier.send(_message(log, piece, change.entry, address, now), address)
    Outbox(log.db).note_copy(mark=list(mark), time=now.isoformat())


def _message(log: Log, piece: bytes, entry: int, address: str, now: datetime) -> EmailMessage:
    from pbm.mail.compose import new_message

    subject, nonce = f"pbm's copy of {log.status().game}", token_bytes(_NONCE_BYTES)
    message = new_message(address, address, subject, f"copy.{token_hex(8)}", now)
    message["X-PBM-Kind"], message[_HEADER] = "copy", tag_of(log)
    message.set_content(_TEXT)
    sealed = nonce + _cipher(log).encrypt(nonce, piece, None)
    message.add_attachment(sealed, "application", "octet-stream", filename=f"entry-{entry}.sealed")
    return message


def _cipher(log: Log) -> "AESGCM":
    """Not from the signing key, which may have been replaced since the backup."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(sha256(f"pbm-copy-1:{log.secret}".encode()).digest())


def tag_of(log: Log) -> str:
    return str(log.db.execute("SELECT hash FROM entries WHERE entry = 0").fetchone()[0][:16])


def tag_in(raw: bytes) -> str | None:
    """The game of which a message claims to be a copy."""
    found = _TAG.search(raw, 0, next(_END_OF_HEADERS.finditer(raw)).start())
    return found[1].decode() if found else None


def changes_in(log: Log, messages: Iterable[bytes]) -> list[Change]:
    """Oldest first. One that is forged, altered or short of a piece is passed over."""
    pieces: dict[tuple[str, int], dict[int, bytes]] = defaultdict(dict)
    for piece in (piece for raw in messages for piece in _unsealed(log, raw)):
        label, _, content = piece.partition(b"\n")
        name, number, total = json.loads(label)
        pieces[name, total][number] = content
    packed = (b"".join(map(own.__getitem__, sorted(own))) for own in pieces.values())
    found = (Change.unpacked(data, "a copy in the mailbox") for data in packed)
    return sorted(filter(None, found), key=lambda change: change.entry)


def _unsealed(log: Log, raw: bytes) -> Iterator[bytes]:
    from cryptography.exceptions import InvalidTag

    for sealed in bodies_in(raw, "application"):
        try:
            yield _cipher(log).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
        except (InvalidTag, ValueError):
            continue


def bodies_in(raw: bytes, maintype: str) -> list[bytes]:
    try:
        parts = [p for p in message_from_bytes(raw).walk() if p.get_content_maintype() == maintype]
    except RecursionError:
        return []
    return [body for part in parts if isinstance(body := part.get_payload(decode=True), bytes)]
