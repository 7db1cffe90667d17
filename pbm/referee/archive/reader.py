"""Turns a stranger's archive back into a log, within fixed limits. Its reports are not read."""

import json
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, Field, ValidationError
from sqlite_utils import Database

from pbm import limits
from pbm.engine.events import Json, canonical
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.files.structured import check_json_nesting
from pbm.log import chain, schema
from pbm.log.database import NewerFormatError
from pbm.log.entries import Entry, Founding
from pbm.log.rows import UNREADABLE
from pbm.log.status import write_status
from pbm.log.store import Log, status_after
from pbm.referee.archive import MANIFEST, entry_file
from pbm.referee.archive.allowance import allowance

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


class Manifest(BaseModel):
    format: Literal["pbm-archive"]
    version: int = Field(ge=1)
    entries: int = Field(ge=1)
    head: str
    withheld: list[str] = Field(max_length=100)
    files: dict[str, str]


class DamagedEntryError(PbmError):
    def __init__(self, entry: int, message: str) -> None:
        super().__init__(message)
        self.entry = entry


@contextmanager
def unpacked(path: Path) -> Iterator[Database]:
    """A temporary log with the archive's rows as they are, for the audit to judge.

    The block is stopped with a PbmError if it takes more time or memory than any game's would.
    """
    with opened(path) as archive, TemporaryDirectory() as scratch:
        manifest = _manifest(path, archive)
        file = Path(scratch) / "log.db"
        with closing(sqlite3.connect(file)) as connection, allowance(path, path.stat().st_size):
            connection.execute("PRAGMA synchronous = OFF")
            db = Database(connection, execute_plugins=False)
            schema.migrate(db, manifest.version)
            with _bounded(path, db):
                with db.atomic():
                    _load(path, archive, manifest, db)
                schema.migrate(db)
                with db.atomic():
                    _derive(path, Log(db), manifest)
            yield db


def _manifest(path: Path, archive: Members) -> Manifest:
    try:
        manifest = Manifest.model_validate(archive.json(MANIFEST))
    except PbmError as error:
        raise PbmError(f"{path} is not a pbm archive: {error}") from None
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"])) or "content"
        raise PbmError(f"{path} is not a pbm archive: {MANIFEST} has no valid {field}") from None
    if manifest.version > (known := len(schema.MIGRATIONS)):
        raise NewerFormatError(path, manifest.version, known)
    check(manifest.entries, limits.ARCHIVE_ENTRIES, f"{path} holds", "entries")
    return manifest


@contextmanager
def _bounded(path: Path, db: Database) -> Iterator[None]:
    """Snapshots repeat the position, so a small archive could otherwise fill the disk."""
    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    db.execute(f"PRAGMA max_page_count = {limits.LOG_BYTES // page_size}")
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_FULL:
            raise
        raise PbmError(
            f"{path} unpacks to more than any game needs, or than the disk has room for"
        ) from None


def _load(path: Path, archive: Members, manifest: Manifest, db: Database) -> None:
    log = Log(db)
    tables = {name: db[name].columns_dict for name in db.table_names()}
    log.insert("withheld", [{"owner": owner} for owner in set(manifest.withheld)])
    for number in range(manifest.entries):
        name = entry_file(number)
        try:
            for table, rows in _rows(archive, manifest, number, tables).items():
                for _, alike in groupby(rows, dict.keys):  # a row leaves out its NULLs
                    log.insert(table, list(alike))
        except PbmError as error:
            raise DamagedEntryError(number, f"{path}: {error}") from None
        except (*UNREADABLE, sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise DamagedEntryError(number, f"{path}: {name} is not an entry's rows") from None
    if entry_file(manifest.entries) in archive:
        raise DamagedEntryError(manifest.entries, f"{path}: {MANIFEST} leaves this entry out")


def _rows(
    archive: Members, manifest: Manifest, number: int, tables: dict[str, dict[str, type]]
) -> chain.Rows:
    name, room = entry_file(number), limits.PAGE_BYTES  # for all its files: an entry is read whole
    entry: chain.Rows = archive.json(name)
    texts = []
    for table, row in ((table, row) for table, rows in entry.items() for row in rows):
        if table not in chain.CHAINED_TABLES or not row.keys() <= tables[table].keys():
            raise PbmError(f"{name} has a table or column that no log has")
        if row["entry"] != number:
            raise PbmError(f"{name} holds a row of another entry")
        for column, value in row.items():
            if tables[table][column] is bytes:
                row[column] = archive.read(manifest.files[value["sha256"]], room)
                room -= len(row[column])
            elif isinstance(value, str):
                texts.append(value)
            elif type(value) is not int:
                raise TypeError(value)
    archive.count_values(name, texts)
    return entry


def _derive(path: Path, log: Log, manifest: Manifest) -> None:
    """The snapshots and the status row. Where an entry cannot be applied, the audit says so."""
    position, status, last = Position(), None, manifest.entries - 1
    for number in range(manifest.entries):
        try:
            entry = log.entry(number)
            _apply(entry, position)
            # A status takes from the position only what it says of the present.
            present = position if number == last else Position()
            status = status_after(log.founding, status, entry, manifest.head, present)
        except (*UNREADABLE, PbmError):
            break
        _check_size(path, entry, position)
        log.keep_snapshot(number, position)
    if status:
        write_status(log.db, replace(status, entry=last))


def _apply(entry: Entry, position: Position) -> None:
    for change in (change for event in entry.events for change in event.changes):
        if len(position.units) <= limits.UNITS:  # past that, a stack is slow to add to
            position.apply(change)


def _check_size(path: Path, entry: Entry, position: Position) -> None:
    """Before any rule runs on them."""
    if isinstance(entry.cause, Founding):
        check(len(entry.cause.world.map.hexes), limits.HEXES, f"the map in {path} holds", "hexes")
    subject = f"the position in {path} holds"
    check(len(position.units), limits.UNITS, subject, "units")
    check(len(canonical(position.to_json())), limits.POSITION_BYTES, subject, "bytes")
