"""Mailboxes with a file for each message: a Maildir, or a folder of .eml files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from typing import Self

from pbm.files.saving import save_bytes
from pbm.mail.transport.arrived import (
    HEAD_BYTES,
    LARGEST_MESSAGE,
    Arrived,
    MailboxError,
    describe_oversize,
    received_time,
)
from pbm.mail.transport.local import QUIET_SECONDS, Stored, hand_over, wait_for_quiet
from pbm.mail.transport.outbox import file_name
from pbm.mail.transport.sending import Carrier, on_the_wire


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
