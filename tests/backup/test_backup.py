"""Making a backup, and refusing a bad one."""

import json
import shutil

import pytest

from pbm.backup import back_up, restore
from pbm.log import schema
from pbm.referee.office import open_game
from tests.backup.past import DAMAGE, files_in, ran, rows, sql
from tests.conftest import rezip

pytestmark = pytest.mark.usefixtures("no_pictures")


def test_a_backup_is_private_and_replaces_nothing(past, tmp_path):
    assert past.backup.stat().st_mode & 0o777 == 0o600
    assert "replaces nothing" in ran("backup", past.game, past.backup, status=1)
    (shelf := tmp_path / "shelf").mkdir()
    for _ in range(2):
        ran("backup", past.game, shelf)
    assert len(list(shelf.glob("korea-20*.zip"))) == 2
    assert "holds no game" in ran("backup", shelf, tmp_path / "none.zip", status=2)


def test_a_missing_folder_does_not_become_a_backups_name(past, tmp_path):
    """Or the first nightly backup would stand in the way of all the others."""
    shelf = tmp_path / "unmounted" / "backups"
    assert f"there is no folder {shelf}" in ran("backup", past.game, shelf, status=2)
    assert not shelf.parent.exists()


def test_a_backup_waits_for_no_lock_and_holds_only_whole_entries(past, tmp_path):
    with open_game(past.game, write=True) as office, office.referee.log.db.atomic():
        office.referee.record("terms", "not yet committed", {"days": 1})
        made = back_up(past.game, tmp_path / "during.zip")
    restore(made.path, tmp_path / "elsewhere")
    assert rows(tmp_path / "elsewhere") == past.rows


def test_a_damaged_game_is_left_out_of_its_offices_backup(past, tmp_path):
    (shutil.copytree(past.game, past.bag.home / "other") / "log.db").write_bytes(b"")
    told = ran("backup", past.bag.home, tmp_path / "some.zip", status=1)
    assert "holds 1 game" in told and "other/log.db is damaged" in told


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_backup_changes_nothing(past, damage, tmp_path):
    (tmp_path / "bad.zip").write_bytes(DAMAGE[damage](past.backup.read_bytes()))
    (past.game / "log.db").write_bytes(b"junk")
    before = files_in(past.game)
    assert "bad.zip is damaged" in ran("restore", tmp_path / "bad.zip", past.game, status=1)
    assert files_in(past.game) == before


def test_a_backup_cannot_write_outside_its_folder(past, tmp_path):
    forged = rezip(past.backup, tmp_path, {"games/0/pages/../../../escaped": "x"})
    ran("restore", forged, tmp_path / "new")
    manifest = json.dumps({"version": 1, "is_office": True, "games": ["../escaped"]})
    forged = rezip(past.backup, tmp_path, {"backup.json": manifest})
    assert "not a pbm backup" in ran("restore", forged, tmp_path / "new", status=1)
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize("newer", ["korea/log.db", "mail.db"])
def test_a_newer_database_is_refused_with_both_formats_and_kept(past, newer, tmp_path):
    path, known = past.bag.home / newer, len(schema.MIGRATIONS) if "log" in newer else 1
    sql(path, "PRAGMA user_version = 99")
    before, both = path.read_bytes(), f"has format 99, and this pbm reads up to format {known}"
    assert both in ran("mail", past.bag.home, status=1)
    assert both in ran("backup", past.bag.home, tmp_path / "b.zip", status=1)
    assert both in past.restore(status=1) and path.read_bytes() == before
    member = "games/0/log.db" if "log" in newer else newer
    backup = rezip(past.backup, tmp_path, {member: before})
    assert both in ran("restore", backup, tmp_path / "new", status=1)
    assert not (tmp_path / "new" / newer).exists()


def test_a_newer_backup_is_refused_with_both_formats(past, tmp_path):
    backup = rezip(past.backup, tmp_path, {"backup.json": '{"version": 7}'})
    told = ran("restore", backup, tmp_path / "new", status=1)
    assert "has format 7, and this pbm reads up to format 1" in told
