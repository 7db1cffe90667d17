"""Turns an archive back into a log. Its reports are not read, and it carries no template."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import BaseModel, Field, ValidationError
from sqlite_utils import Database

from pbm.dice.pages import LARGEST_PAGE
from pbm.engine.events import Json
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log import chain, schema
from pbm.log.rows import UNREADABLE
from pbm.log.status import write_status
from pbm.log.store import Log, status_after
from pbm.referee.archive import MANIFEST, entry_file, members
from pbm.referee.archive.members import Members

LARGEST_LOG = 2_000_000_000


class Manifest(BaseModel):
    format: Literal["pbm-archive"]
    version: int = Field(ge=1)
    entries: int = Field(ge=1, le=100_000)
    head: str
    withheld: list[str] = Field(max_length=100)
    files: dict[str, str]


class DamagedEntryError(PbmError):
    def __init__(self, entry: int, message: str) -> None:
        super().__init__(message)
        self.entry = entry


@contextmanager
def unpacked(path: Path) -> Iterator[Database]:
    """A temporary log with the archive's rows as they are, for the audit to judge."""
    with members.opened(path) as archive, TemporaryDirectory() as scratch:
        manifest = _manifest(path, archive)
        with closing(sqlite3.connect(Path(scratch) / "log.db")) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            db = Database(connection, execute_plugins=False)
            schema.migrate(db, manifest.version)
            with _bounded(path, db):
                with db.atomic():
                    _load(path, archive, manifest, db)
                schema.migrate(db)
                with db.atomic():
                    _derive(Log(db), manifest)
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
        raise PbmError(
            f"{path} has format {manifest.version}, and this pbm reads up to format {known}; "
            "upgrade pbm"
        )
    return manifest


@contextmanager
def _bounded(path: Path, db: Database) -> Iterator[None]:
    """Snapshots repeat the position, so a small archive could otherwise fill the disk."""
    (page_size,) = db.execute("PRAGMA page_size").fetchone()
    db.execute(f"PRAGMA max_page_count = {LARGEST_LOG // page_size}")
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
            for table, row in _rows(archive, manifest, number, tables):
                log.insert(table, [row])
        except PbmError as error:
            raise DamagedEntryError(number, f"{path}: {error}") from None
        except (*UNREADABLE, sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise DamagedEntryError(number, f"{path}: {name} is not an entry's rows") from None
    if entry_file(manifest.entries) in archive:
        raise DamagedEntryError(manifest.entries, f"{path}: {MANIFEST} leaves this entry out")


def _rows(
    archive: Members, manifest: Manifest, number: int, tables: dict[str, dict[str, type]]
) -> Iterator[tuple[str, chain.Row]]:
    name, room = entry_file(number), LARGEST_PAGE  # for all its files: an entry is read whole
    for table, rows in archive.json(name).items():
        for row in rows:
            if table not in chain.CHAINED_TABLES or not row.keys() <= tables[table].keys():
                raise PbmError(f"{name} has a table or column that no log has")
            if row["entry"] != number:
                raise PbmError(f"{name} holds a row of another entry")
            for column, value in row.items():
                if tables[table][column] is bytes:
                    row[column] = archive.read(manifest.files[value["sha256"]], room)
                    room -= len(row[column])
                else:
                    _check_plain(archive, name, value)
            yield table, row


def _check_plain(archive: Members, name: str, value: Json) -> None:
    if isinstance(value, str):
        archive.count_values(name, value)
    elif type(value) is not int:
        raise TypeError(value)


def _derive(log: Log, manifest: Manifest) -> None:
    """The snapshots and the status row. Where an entry cannot be applied, the audit says so."""
    position, status = Position(), None
    with suppress(*UNREADABLE, PbmError):
        for number in range(manifest.entries):
            entry = log.entry(number)
            position.fold(entry.events)
            log.keep_snapshot(number, position)
            status = status_after(log.founding, status, entry, manifest.head, position)
    if status:
        write_status(log.db, replace(status, entry=manifest.entries - 1))
