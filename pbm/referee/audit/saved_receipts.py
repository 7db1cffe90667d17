"""Finds the receipts in what a player kept: a file, a saved mail, an mbox, or a folder of these."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pbm import limits
from pbm.errors import PbmError, WrongCallError
from pbm.files.text import decode, read_bytes
from pbm.log.receipts import Receipt, receipts_in
from pbm.referee.audit.findings import is_unpacked_archive

_ENCODED_PART = re.compile(rb"(?im)^Content-Transfer-Encoding:\s*(base64|quoted-printable)")
_MBOX_MARK = b"From "
_NEXT_MESSAGE = re.compile(r"\n\nFrom .*\n[!-9;-~]+:")


@dataclass
class SavedReceipts:
    receipts: list[Receipt] = field(default_factory=list)
    arrivals: dict[Receipt, datetime] = field(default_factory=dict)
    """When the first mail that holds each one came."""
    passed_over: list[str] = field(default_factory=list)
    """What is wrong with each file or message that was one among many, and was not used."""
    is_collection: bool = False
    """A folder or a mailbox, which may hold other games' receipts too."""


def read_saved(path: Path) -> SavedReceipts:
    if any(map(is_unpacked_archive, (path.resolve(), *path.resolve().parents))):
        raise WrongCallError(
            f"{path} is from an archive, whose own receipts cannot vouch for it; give those that a "
            "player kept"
        )
    reader = _Reader(path)
    if path.is_dir():
        reader.read_folder(path)
    else:
        reader.read_file(path)
    kept = reader.kept
    if not kept.receipts:
        cause = f" ({kept.passed_over[0]})" if kept.passed_over else ""
        raise PbmError(
            f"{path} holds no whole receipt{cause}; give a report, or a file from receipts/"
        )
    return kept


class _TooMuchError(PbmError):
    """Ends the reading, where another fault only costs its own file or message."""


class _Reader:
    def __init__(self, path: Path) -> None:
        self.kept, self._path = SavedReceipts(), path
        self._items = self._bytes = 0

    def read_folder(self, folder: Path) -> None:
        self.kept.is_collection, files = True, []
        for path in folder.rglob("*"):
            self._count(items=1)
            files += [path] if path.is_file() else []
        archives = {path for path in {file.parent for file in files} if is_unpacked_archive(path)}
        for file in sorted(file for file in files if archives.isdisjoint(file.parents)):
            try:
                self.read_file(file)
            except PbmError as error:
                self._pass_over(error)

    def read_file(self, path: Path) -> None:
        if not _is_mbox(path):
            data = read_bytes(path, limits.RECEIPT_BYTES)
            self._count(size=len(data))
            self._take(data, str(path))
            return
        self._count(size=path.stat().st_size)
        for number, data in enumerate(_messages_in(path), start=1):
            self._count(items=1)
            self.kept.is_collection |= number > 1
            try:
                self._take(data, f"message {number} of {path}")
            except PbmError as error:
                self._pass_over(error)

    def _take(self, data: bytes, name: str) -> None:
        if len(data) > limits.RECEIPT_BYTES:
            raise PbmError(f"{name} is larger than {limits.RECEIPT_BYTES:,} bytes")
        whole = decode(data, name)
        if whole.lstrip().startswith("From ") and _NEXT_MESSAGE.search(whole):
            # Read as one mail, all of its receipts would seem to have come with the first.
            raise PbmError(f"{name} is a mailbox that an editor has changed; export it again")
        found = [one for text in texts_in(whole, name) for one in receipts_in(text)]
        if None in found:
            raise PbmError(f"{name} holds a receipt with lines missing or changed; save it again")
        arrivals, arrived = self.kept.arrivals, arrival_of(whole)
        for receipt in filter(None, found):
            self.kept.receipts.append(receipt)
            if arrived:
                arrivals[receipt] = min(arrived, arrivals.get(receipt, arrived))

    def _pass_over(self, error: PbmError) -> None:
        if isinstance(error, _TooMuchError):
            raise error
        self.kept.passed_over.append(str(error))

    def _count(self, items: int = 0, size: int = 0) -> None:
        self._items, self._bytes = self._items + items, self._bytes + size
        for found, limit, unit in (
            (self._items, limits.RECEIPT_FILES, "files and messages"),
            (self._bytes, limits.RECEIPTS_BYTES, "bytes"),
        ):
            if found > limit:
                raise _TooMuchError(
                    f"{self._path} holds more than {limit:,} {unit}; give this game's mail alone"
                )


def _is_mbox(path: Path) -> bool:
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            return file.read(len(_MBOX_MARK)) == _MBOX_MARK
    except OSError:  # reading it as one file names the cause
        return False


def _messages_in(path: Path) -> Iterator[bytes]:
    import mailbox

    with closing(mailbox.mbox(path, create=False)) as box:
        for key in box.iterkeys():
            yield box.get_file(key).read(limits.RECEIPT_BYTES + 1)


def texts_in(whole: str, name: str) -> list[str]:
    if not _ENCODED_PART.search(data := whole.lstrip().encode()):
        return [whole]
    import email

    try:
        parts = list(email.message_from_bytes(data).walk())
    except RecursionError:
        raise PbmError(f"{name} nests its parts too deeply; save the report as text") from None
    bodies = (p.get_payload(decode=True) for p in parts if p.get_content_maintype() == "text")
    return [decode(body, name) for body in bodies if isinstance(body, bytes)]


def arrival_of(whole: str) -> datetime | None:
    """By the topmost Received line. The referee could have written any lower one, and the Date."""
    from email.parser import HeaderParser
    from email.utils import parsedate_to_datetime

    headers = HeaderParser().parsestr(whole.lstrip().partition("\n\n")[0])
    try:
        time = parsedate_to_datetime(str(headers.get("Received", "")).rpartition(";")[2])
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
