"""Reads the members of a stranger's ZIP file within fixed limits, and writes none of them out."""

import json
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pbm import limits
from pbm.engine.events import Json
from pbm.errors import PbmError
from pbm.files.structured import check_json_nesting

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
        check(len(content), limit, f"{name} unpacks to", "bytes")
        check(self._bytes, limits.ARCHIVE_BYTES, f"by {name}, the archive unpacks to", "bytes")
        return content

    def json(self, name: str) -> Json:
        content = self.read(name, limits.ENTRY_JSON_BYTES)
        self._json_bytes += len(content)
        check(self._json_bytes, limits.ARCHIVE_JSON_BYTES, f"by {name}, the log holds", "bytes")
        try:
            text = content.decode()
            check(_values_in(text), limits.ENTRY_VALUES, f"{name} holds", "values")
            check_json_nesting(text, name)
            return json.loads(text)
        except ValueError:
            raise PbmError(f"{name} is not JSON") from None

    def count_values(self, name: str, columns: list[str]) -> None:
        """For an entry's columns, which may be JSON within the JSON."""
        values = _values_in("".join(columns))
        self._values += values
        check(values, limits.ENTRY_VALUES, f"{name} holds", "values")
        check(self._values, limits.ARCHIVE_VALUES, f"by {name}, the log holds", "values")
        for column in columns:
            if column.lstrip().startswith(("[", "{")):
                check_json_nesting(column, name)


def check(found: int, limit: int, subject: str, unit: str) -> None:
    if found > limit:
        raise PbmError(f"{subject} more than any game needs (over {limit:,} {unit})")


def _values_in(text: str) -> int:
    """Memory goes by their number, which a size in bytes does not bound well."""
    return sum(map(text.count, ",[{"))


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
