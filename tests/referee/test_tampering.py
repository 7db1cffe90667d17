"""One change anywhere in a finished game's history fails the audit, which names the place."""

import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pbm.log import chain, database
from pbm.log.store import Log
from pbm.referee.audit import audit
from pbm.referee.audit.cases import audit_of
from tests.conftest import Table, rezip

COLUMNS = [(t, c) for t in chain.CHAINED_TABLES for c in database.in_memory()[t].columns_dict]


def examples(count):
    return settings(max_examples=count, deadline=None, suppress_health_check=list(HealthCheck))


def copy_of(path):
    db = database.in_memory()
    with closing(sqlite3.connect(path / "log.db")) as original:
        original.backup(db.conn)
    return db


def places(db):
    result = audit(Log(db))
    json.dumps(result.to_json())
    return [problem.entry for problem in result.problems]


def changed(value):
    """Another value: the same with one bit flipped, or something else altogether."""
    if isinstance(value, int):
        return st.sampled_from([value + 1, value - 1, 9999, -5])
    others = st.sampled_from([None, "", "x", "[]", "{}", b"\xff", 7.5])
    if not value:
        return others.filter(lambda other: other != value)
    return (st.integers(0, len(value) - 1).map(lambda at: flipped(value, at)) | others).filter(
        lambda other: other != value
    )


def flipped(value, at):
    if isinstance(value, bytes):
        return value[:at] + bytes([value[at] ^ 1]) + value[at + 1 :]
    return value[:at] + chr(ord(value[at]) ^ 1) + value[at + 1 :]


def test_the_game_passes_untouched(_eventful):
    assert Table(_eventful).status["finished"] and not places(copy_of(_eventful))


@pytest.mark.slow
@pytest.mark.parametrize(("table", "column"), [each for each in COLUMNS if each[0] != "files"])
@examples(3)
@given(data=st.data())
def test_a_change_to_any_column_of_any_entry(_eventful, table, column, data):
    db = copy_of(_eventful)
    rows = db.execute(f"SELECT rowid, entry, {column} FROM {table}").fetchall()
    row, entry, old = rows[data.draw(st.integers(0, len(rows) - 1))]
    try:
        db.execute(
            f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [data.draw(changed(old)), row]
        )
    except sqlite3.IntegrityError:  # the neighbouring number is taken
        db.execute(f"UPDATE {table} SET {column} = 9999 WHERE rowid = ?", [row])
    assert entry in places(db)


@examples(15)
@given(data=st.data())
def test_any_row_removed(_eventful, data):
    db = copy_of(_eventful)
    table = data.draw(st.sampled_from([t for t in chain.CHAINED_TABLES if db[t].count]))
    rows = db.execute(f"SELECT rowid, entry FROM {table}").fetchall()
    row, entry = rows[data.draw(st.integers(0, len(rows) - 1))]
    db.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])
    assert entry in places(db)


@examples(10)
@given(data=st.data())
def test_any_two_entries_swapped(_eventful, data):
    db = copy_of(_eventful)
    numbers = st.sampled_from(Log(db).entry_numbers())
    first, second = data.draw(st.lists(numbers, min_size=2, max_size=2, unique=True))
    for table in chain.CHAINED_TABLES:
        for old, new in ((first, -1), (second, first), (-1, second)):
            db.execute(f"UPDATE {table} SET entry = ? WHERE entry = ?", [new, old])
    assert {first, second} <= set(places(db))


@pytest.mark.slow
@examples(25)
@given(data=st.data())
def test_any_byte_of_an_archives_entries_or_pages(_eventful, tmp_path_factory, data):
    public = _eventful.parent / "public.zip"
    if not public.exists():
        Table(_eventful).export(name=public.name)
    with ZipFile(public) as archive:
        names = [name for name in archive.namelist() if name.startswith(("log/", "pages/"))]
        content = archive.read(name := data.draw(st.sampled_from(names)))
    at = data.draw(st.integers(0, len(content) - 1))
    forged = rezip(public, tmp_path_factory.mktemp("forged"), {name: flipped(content, at)})
    if name.startswith("log/"):
        entry = int(name[4:10])
    else:
        with closing(sqlite3.connect(_eventful / "log.db")) as db:
            (entry,) = db.execute("SELECT entry FROM pages WHERE day = ?", [name[6:16]]).fetchone()
    assert entry in [problem.entry for problem in audit_of(forged).problems]
