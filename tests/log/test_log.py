"""The log's format, its migrations, and what happens to a damaged one."""

import sqlite3
from contextlib import closing

import pytest

from pbm.engine.position import Position
from pbm.log import schema
from pbm.referee.office import open_game
from tests.conftest import Table, pbm


def add_a_column(db):
    db["letters"].add_column("channel", str)
    db.create_table("added_later", {"id": int})


def version(table):
    with closing(sqlite3.connect(table.path / "log.db")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_a_migration_keeps_the_game_and_its_chain(played, monkeypatch):
    before, old = played.status, version(played)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, add_a_column])
    assert played.status == before
    assert version(played) == old + 1
    played.play_on(letters=1)
    assert played.json("audit")["ok"]


def test_a_migration_that_fails_changes_nothing(played, monkeypatch):
    before = (played.path / "log.db").read_bytes()
    broken = [add_a_column, lambda db: db.execute("not SQL")]
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, *broken])
    assert pbm("status", played.path).exit_code == 1
    assert (played.path / "log.db").read_bytes() == before


def test_a_newer_format_is_refused_with_both_versions(played):
    with closing(sqlite3.connect(played.path / "log.db")) as db:
        db.execute("PRAGMA user_version = 99")
    result = pbm("status", played.path)
    assert result.exit_code == 1
    assert "format 99" in result.stderr and f"format {len(schema.MIGRATIONS)}" in result.stderr


@pytest.mark.parametrize("damage", [lambda _: b"", lambda _: b"junk" * 999, lambda b: b[:9000]])
@pytest.mark.parametrize("command", ["status", "show", "adjudicate", "audit"])
def test_a_damaged_log_gets_a_message_and_is_left_alone(played, command, damage):
    log = played.path / "log.db"
    damaged = damage(log.read_bytes())
    log.write_bytes(damaged)
    result = pbm(command, played.path)
    assert result.exit_code == 1 and "backup" in result.output
    assert log.read_bytes() == damaged


def test_a_snapshot_gives_the_position_that_all_the_events_give(played):
    with open_game(played.path) as office:
        log, position = office.referee.log, Position()
        assert log.snapshot(16)
        for number in log.entry_numbers():
            position.fold(log.entry(number).events)
            assert log.position(number) == position


def test_two_copies_fed_the_same_letters_and_pages_agree(tmp_path):
    copies = [Table(tmp_path / name / "korea") for name in "ab"]
    for copy in copies:
        pbm("simulate", "--scenario", "moscow/korea", "--letters", 12, "--out", copy.path)
    ours, theirs = (copy.status for copy in copies)
    assert ours["fingerprint"] == theirs["fingerprint"]
    assert ours["head"] != theirs["head"]  # each is salted
