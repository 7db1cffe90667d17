"""Reads the members of a stranger's ZIP file within fixed limits, and writes none of them out."""

import json
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pbm.engine.events import Json
from pbm.errors import PbmError

LARGEST_JSON = 8_000_000
MOST_JSON = 100_000_000
"""In bytes, over a whole archive. The position or the audit may keep any of it in memory."""
MOST_BYTES = 1_000_000_000
"""Unpacked, over a whole archive. They go to a temporary file, one member at a time."""
MOST_VALUES_IN_A_TEXT, MOST_VALUES = 500_000, 3_000_000
"""Of JSON. Memory goes by their number, which a size in bytes does not bound well."""

_END_RECORD = struct.Struct("<4s8xI4xH")
_ZIP64_LOCATOR = b"PK\x06\x07"
_LARGEST_DIRECTORY = 8_000_000


class Members:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._bytes = self._json_bytes = self._values = 0

    def __contains__(self, name: str) -> bool:
        return name in self._archive.NameToInfo

    def read(self, name: str, limit: int) -> bytes:
        if name not in self:
            raise PbmError(f"{name} is missing")
        if self._archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise PbmError(f"{name} is packed by a method that pbm does not use")
        try:
            with self._archive.open(name) as member:
                content = member.read(limit + 1)
        except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
            raise PbmError(f"{name} is damaged") from None
        self._bytes += len(content)
        if len(content) > limit or self._bytes > MOST_BYTES:
            raise PbmError(f"{name} unpacks to more than any game needs")
        return content

    def json(self, name: str) -> Json:
        content = self.read(name, min(LARGEST_JSON, MOST_JSON - self._json_bytes))
        self._json_bytes += len(content)
        try:
            text = content.decode()
            _check_size(name, text)
            return json.loads(text)
        except (RecursionError, ValueError):
            raise PbmError(f"{name} is not JSON") from None

    def count_values(self, name: str, text: str) -> None:
        """For a column, which may be JSON within the JSON, and may stay in the position."""
        self._values += _check_size(name, text)
        if self._values > MOST_VALUES:
            raise PbmError(f"by {name}, the log holds more than any game needs")


def _check_size(name: str, text: str) -> int:
    if (values := sum(map(text.count, ",[{"))) > MOST_VALUES_IN_A_TEXT:
        raise PbmError(f"{name} holds more than any game needs")
    return values


@contextmanager
def opened(path: Path) -> Iterator[Members]:
    _check_directory(path)
    try:
        archive = ZipFile(path)
    except (BadZipFile, RuntimeError, ValueError):
        raise _no_archive(path) from None
    with archive:
        yield Members(archive)


def _check_directory(path: Path) -> None:
    """`ZipFile` reads the whole list of members into memory, before any limit of ours applies."""
    tail_size = _END_RECORD.size + 20
    if (size := path.stat().st_size) < tail_size:
        raise _no_archive(path)
    with path.open("rb") as file:
        file.seek(size - tail_size)
        tail = file.read()
    mark, directory, comment = _END_RECORD.unpack(tail[20:])
    if mark != b"PK\x05\x06" or comment:
        raise _no_archive(path)
    if directory > _LARGEST_DIRECTORY or tail.startswith(_ZIP64_LOCATOR):
        raise PbmError(f"{path} has more members than any game needs")


def _no_archive(path: Path) -> PbmError:
    return PbmError(f"{path} is not a pbm archive, or was cut off; get it again from `pbm export`")
