"""Mail without a server: a Maildir, a folder of .eml files, an mbox, and a folder to send from."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial
from hashlib import sha256
from itertools import accumulate, pairwise
from pathlib import Path
from typing import BinaryIO, Self

from pbm.files.atomic import make_folder, save_bytes
from pbm.mail.transport.base import (
    HEAD_BYTES,
    LARGEST_MESSAGE,
    Arrived,
    Carrier,
    MailboxError,
    TryLaterError,
    describe_oversize,
    on_the_wire,
    raise_for_unread,
    received_time,
)

QUIET_SECONDS = 2.0
"""How long a file must have been left alone before it counts as written."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A message on disk."""

    identity: str
    time: datetime
    oversize: str | None
    path: Path
    read: Callable[[], bytes | None]
    """Gives None if the message has moved or changed since it was found. If it is too large,
    gives only its start."""


def hand_over(found: Iterable[Stored], cursor: str, faults: list[str]) -> Iterator[Arrived]:
    """The messages after the cursor. `faults` tells of those already found to be unreadable."""
    messages = sorted(found, key=lambda message: message.time)
    cursors = list(accumulate(messages, _advanced, initial=""))
    done = cursors.index(cursor) if cursor in cursors else 0
    cursor = cursors[done]
    for message in messages[done:]:
        try:
            raw = message.read()
        except FileNotFoundError:
            continue
        except OSError as error:
            faults.append(f"{message.path} ({error.strerror})")
            continue
        if raw is not None:
            cursor = _advanced(cursor, message)
            yield Arrived(raw, message.time, cursor, message.oversize)
    raise_for_unread(faults)


def wait_for_quiet(modified: Iterable[float]) -> None:
    """Give files with these times long enough to show whether they are still growing."""
    now = time.time()
    recent = [moment for moment in modified if abs(now - moment) < QUIET_SECONDS]
    if recent:
        time.sleep(max(recent) + QUIET_SECONDS - now)


def _advanced(cursor: str, message: Stored) -> str:
    return sha256(ascii((cursor, message.identity)).encode()).hexdigest()


_LONGEST_STEM = 80


@dataclass(frozen=True, slots=True)
class FolderCarrier:
    folder: Path

    def send(self, message: EmailMessage, recipient: str) -> None:
        data = on_the_wire(message, international=not recipient.isascii())
        path = self.folder / file_name(str(message["Message-ID"] or sha256(data).hexdigest()))
        try:
            make_folder(self.folder, private=True)
            save_bytes(path, data, private=True)
        except OSError as error:
            raise TryLaterError(
                f"the message to {recipient} cannot be written to {path}: {error.strerror}",
                everyone=True,
            ) from None


def file_name(message_id: str) -> str:
    """A name that any system allows. The digest keeps apart ids that would be spelt alike."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", message_id.partition("@")[0]).strip("-")
    return f"{stem[:_LONGEST_STEM]}-{sha256(message_id.encode()).hexdigest()[:12]}.eml"


@dataclass(frozen=True, slots=True)
class _File:
    """A file as it was when it was first seen."""

    path: Path
    size: int
    modified: float

    @classmethod
    def at(cls, path: Path) -> Self:
        status = path.stat()
        return cls(path, status.st_size, status.st_mtime)

    def read(self, limit: int = LARGEST_MESSAGE) -> bytes | None:
        """Its start, or None if it has changed since."""
        with self.path.open("rb") as file:
            data = file.read(limit)
        return data if self.at(self.path) == self else None


@dataclass(frozen=True, slots=True)
class Pigeonhole:
    """Delivers a message into such a mailbox, or if that cannot be written to, sends it."""

    folder: Path
    otherwise: Carrier

    def send(self, message: EmailMessage, recipient: str) -> None:
        stamp = f"Received: by pbm; {message['Date']}\r\n".encode()
        path = self.folder / file_name(message["Message-ID"])
        try:
            self.folder.stat()  # a mailbox that is not there must not be made
            data = stamp + on_the_wire(message, international=not recipient.isascii())
            save_bytes(path, data, private=True)
            settled = path.stat().st_mtime - QUIET_SECONDS  # no reader need wait for it to grow
            os.utime(path, (settled, settled))
        except OSError:
            self.otherwise.send(message, recipient)


def maildir_arrivals(path: Path, cursor: str) -> Iterator[Arrived]:
    # Mail is written in tmp and then moved, so these are whole. It moves on from new to cur,
    # so in this order a message that moves meanwhile is not missed.
    files = [*_files_in(path / "new", "maildir"), *_files_in(path / "cur", "maildir")]
    return _arrivals(files, cursor)


def eml_arrivals(path: Path, cursor: str) -> Iterator[Arrived]:
    files = [file for file in _files_in(path, "files") if file.path.suffix.lower() == ".eml"]
    wait_for_quiet(file.modified for file in files)
    return _arrivals(files, cursor)


def _files_in(folder: Path, table: str) -> Iterator[_File]:
    try:
        for path in sorted(folder.iterdir()):
            with suppress(FileNotFoundError):
                if not path.name.startswith(".") and path.is_file():
                    yield _File.at(path)
    except OSError as error:
        raise MailboxError(
            f"{folder} cannot be read: {error.strerror}; check path in [{table}] in mail.toml"
        ) from None


def _arrivals(files: Iterable[_File], cursor: str) -> Iterator[Arrived]:
    found, faults = [], []
    for file in files:
        try:
            if head := file.read(HEAD_BYTES):
                found.append(_stored(file, head))
        except FileNotFoundError:
            continue
        except OSError as error:
            faults.append(f"{file.path} ({error.strerror})")
    return hand_over(sorted(found, key=lambda message: message.path.name), cursor, faults)


def _stored(file: _File, head: bytes) -> Stored:
    time = received_time(head) or datetime.fromtimestamp(file.modified, UTC)
    oversize = describe_oversize(head, file.size, time) if file.size > LARGEST_MESSAGE else None
    # A mail program adds flags to a Maildir name, after a colon.
    name = file.path.name.partition(":2,")[0]
    read = partial(file.read, HEAD_BYTES if oversize else LARGEST_MESSAGE)
    return Stored(f"{name} {file.size} {file.modified}", time, oversize, file.path, read)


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
        found = [_stored_in_mbox(file, path, span, before.st_mtime) for span in spans]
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


def _stored_in_mbox(file: BinaryIO, path: Path, span: tuple[int, int], modified: float) -> Stored:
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
