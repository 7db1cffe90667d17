"""`pbm status` of an office's folder."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from pbm.log import schema
from pbm.mail import state
from pbm.referee.folder import Folder
from pbm.referee.outbox import Outbox
from tests.conftest import SETUPS, pbm
from tests.support.postbag import MONDAY, Postbag


@pytest.fixture
def bag(tmp_path, monkeypatch, no_pictures):
    bag = Postbag(tmp_path / "club", 'timezone = "America/New_York"')
    monkeypatch.setattr("pbm.referee.postmarks.now", lambda: bag.now)
    bag.game = bag.new("korea")
    return bag


def listed(bag):
    result = pbm("status", bag.home, "--json")
    assert result.exit_code == 0, result.output
    return {game["folder"]: game for game in json.loads(result.stdout)}


def stuck(bag, folder="korea"):
    return {snag["kind"] for snag in listed(bag)[folder]["stuck"]}


def test_it_says_who_owes_what_since_when_and_by_when(bag):
    bag.run()
    bag.wait(1)
    bag.post("north", bag.letter("north", SETUPS["north"]))
    bag.run()
    game, usual = listed(bag)["korea"], bag.game.status
    assert all(game[key] == usual[key] for key in usual.keys() - {"due"})
    (due,) = game["due"]
    assert due.items() >= usual["due"][0].items()
    assert datetime.fromisoformat(due["deadline"]) - datetime.fromisoformat(due["since"]) == (
        timedelta(days=7)
    )
    assert (game["stuck"], game["mailbox_read"]) == ([], bag.now.isoformat())
    text = pbm("status", bag.home).stdout
    assert "south owes letter 2" in text
    assert "since 2026-03-02 18:00 EST; deadline 2026-03-09 19:00 EDT" in text
    assert "last read at 2026-03-03 18:00 EST" in text


def test_a_late_player_keeps_the_deadline_that_he_missed(bag):
    bag.run()
    bag.wait(8)
    assert stuck(bag) == {"player_overdue"}
    assert listed(bag)["korea"]["due"][0]["deadline"] == (MONDAY + timedelta(days=7)).isoformat()


def test_a_mailbox_that_nobody_reads_and_mail_that_waits(bag):
    assert "mailbox" in stuck(bag)
    bag.run()
    with Folder(bag.game.path).writing() as db, db.atomic():
        Outbox(db).add("north", "note", text="secret plans")
    bag.now += timedelta(days=2)
    assert stuck(bag) == {"mailbox", "mail_waiting"}
    text = pbm("status", bag.home).stdout + pbm("status", bag.home, "--json").stdout
    assert "secret plans" not in text
    assert bag.key("north") not in text


def test_mail_that_did_not_arrive(bag):
    bag.run()
    with Folder(bag.game.path).writing() as db, db.atomic():
        Outbox(db).add("north", "report", letters=0)
        Outbox(db).put_off(Outbox(db).waiting()[0], bag.now, was_refused=True)
    assert stuck(bag) == {"mail_undelivered"}


def test_a_page_that_is_overdue(bag, played):
    while not played.status["page_due"]:
        played.play_on(letters=1)
    shutil.copytree(played.path, bag.home / "old")
    day = datetime.fromisoformat(f"{played.status['page_due']}T22:00Z")
    bag.now = day
    assert "page_overdue" not in stuck(bag, "old")
    bag.now = day + timedelta(days=5)
    assert "page_overdue" in stuck(bag, "old")


def test_a_held_game_a_second_copy_and_damaged_logs(bag):
    bag.run()
    for name in ("korea.bak", "junk", "edited", "lost"):
        shutil.copytree(bag.game.path, bag.home / name)
    Folder(bag.game.path).hold.write_text("{}")
    (bag.home / "junk" / "log.db").write_bytes(b"junk" * 2000)
    (bag.home / "lost" / "log.db").unlink()
    with closing(sqlite3.connect(bag.home / "edited" / "log.db")) as db, db:
        db.execute("UPDATE entries SET time = '1999-01-01T00:00:00+00:00'")
    assert stuck(bag) == {"held", "second_copy"}
    assert stuck(bag, "korea.bak") == {"second_copy"}
    games = listed(bag)
    for name in ("junk", "edited", "lost"):
        assert [snag["kind"] for snag in games[name]["stuck"]] == ["damaged"]
        assert games[name].keys() == games["korea"].keys()
    assert "`pbm restore`" in pbm("status", bag.home).stdout


def test_it_changes_nothing_and_takes_no_lock(bag, monkeypatch):
    bag.run()
    newer = [*schema.MIGRATIONS, lambda db: db.execute("CREATE TABLE later (x)")]

    def files():
        return {path: path.read_bytes() for path in bag.home.rglob("*") if path.is_file()}

    with state.locked(bag.home, 0), Folder(bag.game.path).lock():
        before = files()
        assert stuck(bag) == set()
        monkeypatch.setattr(schema, "MIGRATIONS", newer)
        assert stuck(bag) == set()
        assert files() == before


def test_a_damaged_mail_db_or_mail_toml_hides_no_game(bag):
    (bag.home / "mail.db").write_bytes(b"junk" * 2000)
    (bag.home / "mail.toml").write_text("address = 3")
    result = pbm("status", bag.home)
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("north owes", "mail.db", "mail.toml"))


def test_which_folders_are_offices(tmp_path, fresh):
    assert "north owes letter 1" in pbm("status", tmp_path).stdout
    assert "mailbox" not in pbm("status", tmp_path).stdout
    assert json.loads(pbm("status", Postbag(tmp_path / "new").home, "--json").stdout) == []
    assert pbm("status", tmp_path / "new" / "in").exit_code == 2


def test_the_status_of_one_game_loads_nothing_of_the_office(fresh):
    code = (
        "import sys; from pbm.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "assert not {'pbm.mail', 'pydantic', 'pbm.cli.office_status'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, "status", fresh.path], check=True)
