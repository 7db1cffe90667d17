"""An mbox: one file of messages, each after a line that starts with "From "."""

import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from pbm.mail.transport.arrived import (
    HEAD_BYTES,
    LARGEST_MESSAGE,
    Arrived,
    MailboxError,
    describe_oversize,
    received_time,
)
from pbm.mail.transport.local import Stored, hand_over, wait_for_quiet

_SEPARATOR = re.compile(
    rb"From (?:.*? (?P<time>(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{0,20}\d:\d\d.*))?\s*$"
)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_END_OF_HEADERS = re.compile(rb"(?<=\n)\r?\n|\Z")
_CLOSING_LINE = re.compile(rb"(?<=\n)\r?\n\Z")
# Mail programs keep their notes in these. Left in, they would make a message new once it is read.
_BOOKKEEPING = re.compile(
    rb"^(?:(?:X-)?Status|X-(?:UID|Keywords|IMAPbase|Mozilla-\w+)|Content-Length|Lines):"
    rb".*\n(?:[ \t].*\n)*",
    re.MULTILINE | re.IGNORECASE,
)
# After so long, a lock or a missing last line no longer means that somebody is writing.
_ABANDONED_SECONDS = 300
_ATTEMPTS = 3


def mbox_arrivals(path: Path, cursor: str) -> Iterator[Arrived]:
    try:
        for _ in range(_ATTEMPTS):
            if (found := _scan(path)) is not None:
                return hand_over(found, cursor, [])
    except OSError as error:
        raise MailboxError(
            f"{path} cannot be read: {error.strerror}; check path in [mbox] in mail.toml"
        ) from None
    raise MailboxError(f"{path} keeps changing while it is read; it will be tried again")


def _scan(path: Path) -> list[Stored] | None:
    """The finished entries, or None if the file changed meanwhile and none can be trusted."""
    before = path.stat()
    wait_for_quiet([before.st_mtime])
    with path.open("rb") as file:
        spans = list(pairwise(_boundaries(file, path)))
        found = [_stored(file, path, span, before.st_mtime) for span in spans]
        closed = _ends_in_blank_line(file)
    after = path.stat()
    if (after.st_size, after.st_mtime) != (before.st_size, before.st_mtime):
        return None
    locked = path.with_name(f"{path.name}.lock").exists()
    abandoned = time.time() - after.st_mtime > _ABANDONED_SECONDS
    return found if abandoned or (closed and not locked) else found[:-1]


def _boundaries(file: BinaryIO, path: Path) -> list[int]:
    """Where each entry starts, and then where the last one ends."""
    starts, offset = [], 0
    for line in file:
        if _SEPARATOR.match(line):
            starts.append(offset)
        elif not starts and line.strip():
            raise MailboxError(
                f'{path} is not an mbox, which starts with a "From " line; '
                "for .eml files, name their folder under [files] in mail.toml"
            )
        offset += len(line)
    return [*starts, offset]


def _ends_in_blank_line(file: BinaryIO) -> bool:
    file.seek(max(file.seek(0, 2) - len(b"\n\r\n"), 0))
    return bool(_CLOSING_LINE.search(file.read()))


def _stored(file: BinaryIO, path: Path, span: tuple[int, int], modified: float) -> Stored:
    separator, raw, size = _read_entry(file, span)
    arrived = (
        received_time(raw) or _delivery_time(separator) or datetime.fromtimestamp(modified, UTC)
    )
    oversize = describe_oversize(raw, size, arrived) if size > LARGEST_MESSAGE else None
    digest = sha256(raw).hexdigest()
    return Stored(digest, arrived, oversize, path, partial(_read_again, path, span, digest))


def _read_again(path: Path, span: tuple[int, int], digest: str) -> bytes | None:
    with path.open("rb") as file:
        _, raw, _ = _read_entry(file, span)
    return raw if sha256(raw).hexdigest() == digest else None


def _read_entry(file: BinaryIO, span: tuple[int, int]) -> tuple[bytes, bytes, int]:
    """An entry's first line, its message (cut short if far too large), and the message's size."""
    start, end = span
    file.seek(start)
    separator, _, rest = file.read(min(end - start, LARGEST_MESSAGE + HEAD_BYTES)).partition(b"\n")
    raw = _as_delivered(rest)
    return separator, raw, len(raw) + end - file.tell()


def _as_delivered(entry: bytes) -> bytes:
    """The message without what the mbox has added to it."""
    entry = _ESCAPED_FROM.sub(rb"\1", _CLOSING_LINE.sub(b"", entry))
    body = next(_END_OF_HEADERS.finditer(entry)).start()
    return _BOOKKEEPING.sub(b"", entry[:body]) + entry[body:]


def _delivery_time(separator: bytes) -> datetime | None:
    """The time in a "From " line, which is this machine's local time unless it names a zone."""
    match = _SEPARATOR.match(separator)
    if not match or not match["time"]:
        return None
    try:
        return parsedate_to_datetime(match["time"].decode()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None
