"""What a restore makes of a mail office's damaged log, lost folder or lost disk."""

import os
import shutil
import sqlite3
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest

from pbm.backup import restore
from pbm.log.receipts import BEGIN, receipts_in
from pbm.mail import copies
from pbm.mail.transport import RefusedError
from pbm.mail.transport.local import FolderCarrier, Pigeonhole
from pbm.referee.office import open_game
from tests.backup.past import DAMAGE, files_in, ran, rows, sql
from tests.conftest import Table, pbm
from tests.support.postbag import said, text_of

pytestmark = pytest.mark.usefixtures("no_pictures")


class Killed(BaseException):
    pass


@contextmanager
def dying_at_rename(step):
    steps = count(1)

    def rename(source, target, real=os.replace):
        if next(steps) == step:
            raise Killed
        real(source, target)

    with patch("os.rename", rename), patch("os.replace", rename):
        yield


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_log_is_left_alone_by_every_command_and_then_restored(past, damage, tmp_path):
    log, letter = past.game / "log.db", tmp_path / "letter.txt"
    letter.write_text("game korea\nside south\nletter 5\npass\nend\n")
    log.write_bytes(damaged := DAMAGE[damage](log.read_bytes()))
    before = files_in(past.game)
    for command in (
        *("show GAME", "draft GAME --side south", "check GAME LETTER", "adjudicate GAME LETTER"),
        *("report GAME --all", "report GAME --book", "map GAME -o OUT.svg", "pages fetch GAME"),
        *("referee key GAME south --reason x", "audit GAME", "export GAME OUT"),
        *("backup GAME OUT.zip", "resume GAME", "mail HOME"),
    ):
        words = {"GAME": past.game, "LETTER": letter, "HOME": past.bag.home}
        words |= {name: tmp_path / name for name in ("OUT", "OUT.svg", "OUT.zip")}
        assert "`pbm restore`" in ran(*(words.get(w, w) for w in command.split()), status=1)
        assert files_in(past.game) == before, command
    assert not list(tmp_path.glob("*OUT*"))

    assert "from its journal" in past.restore()
    assert (past.game / "damaged-log.db").read_bytes() == damaged and rows(past.game) == past.rows


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE game SET world = replace(world, 'Seoul', 'Seoum')",
        "UPDATE events SET changes = replace(changes, '0641', '0640')",
        "UPDATE snapshots SET position = '[]'",
        "UPDATE rolls SET die = 1",
        "UPDATE status SET summary = json_set(summary, '$.entry', 3)",
    ],
)
def test_damage_that_sqlite_cannot_see_is_not_built_upon(past, edit):
    whole = (past.game / "log.db").read_bytes()
    sql(past.game / "log.db", edit)
    before = files_in(past.game)
    assert before[past.game / "log.db"] != whole
    assert "`pbm restore`" in ran("referee", "key", past.game, "south", "--reason", "x", status=1)
    assert files_in(past.game) == before
    past.restore()
    assert rows(past.game) == past.rows


def test_a_letter_that_came_while_the_log_was_damaged_is_taken_once_it_is_restored(past):
    side = Table(past.game).status["due"][0]["side"]
    past.bag.post(side, past.bag.letter(side, "answer 1"))
    past.bag.post(side, "status")  # it names no game
    (past.game / "log.db").write_bytes(b"junk")
    assert past.bag.run() == [] and "korea is held up" in past.bag.trouble.pop()
    ran("restore", past.backup, past.game)
    sent = past.bag.run()
    (reply,) = (message for message in sent if message["X-PBM-Kind"] == "reply")
    assert all(words in said(reply) for words in ("is accepted", "5 letters"))
    assert "anchored" in Table(past.game).json("audit", "--receipt", past.receipts)["grades"]


def test_after_the_loss_of_the_disk_the_mailbox_gives_back_every_entry(past):
    key = (past.game / "signing.key").read_bytes()
    past.lose_the_disk()
    assert "waits until `pbm mail`" in past.restore()
    assert "is held" in ran("referee", "key", past.game, "south", "--reason", "x", status=1)
    past.assert_is_as_it_was()
    assert (past.game / "signing.key").read_bytes() == key
    assert (past.game / "reports" / "004-north.html").exists()
    audit = Table(past.game).json("audit", "--receipt", past.receipts)
    assert audit["ok"] and [roll["die"] for roll in audit["rolls"]] == [6, 6]
    last = max(receipt.entry for receipt in receipts_in(past.receipts.read_text()))
    assert audit["anchored_to"] == last


def test_a_restored_game_waits_while_the_mailbox_cannot_be_read(past):
    past.lose_the_disk()
    past.restore()
    away = (past.bag.home / "in").rename(past.bag.home / "away")
    assert past.bag.run() == [] and "until all of the mailbox is read" in past.bag.trouble[-1]
    away.rename(past.bag.home / "in")
    past.bag.trouble.clear()
    past.assert_is_as_it_was()


@pytest.mark.slow
@pytest.mark.parametrize("gone", ["all", "one", "forged"])
def test_without_its_copies_a_game_is_held_until_they_are_found(past, gone):
    late = [path for path in past.copies if path.stat().st_mtime > past.backup.stat().st_mtime - 2]
    kept = {path: path.read_bytes() for path in (past.copies if gone == "all" else late[:-2])}
    for path, raw in kept.items():
        path.unlink()
        if gone == "forged":
            head, mark, sealed = raw.rpartition(b"\r\n\r\n--")
            past.bag.put(path.name, head[:-20] + head[-20:].swapcase() + mark + sealed)
    past.lose_the_disk()
    past.restore()
    assert past.bag.run() == [] and "pbm resume" in past.bag.trouble.pop()
    assert "restored from a backup, and is held" in pbm("status", past.game).stdout
    assert len(rows(past.game)["entries"]) < len(past.rows["entries"])
    for path, raw in kept.items():
        past.bag.put(f"found-{path.name}", raw)
    assert {m["X-PBM-Kind"] for m in past.bag.run()} == {"waiting"} and past.bag.trouble == []
    assert set(rows(past.game)["entries"]) >= set(past.rows["entries"])  # and a later deadline


def test_a_receipt_that_a_player_quoted_shows_that_the_last_copies_are_gone(past):
    last = past.receipts.read_text().rpartition(BEGIN)[2]
    quoted = "".join(f"> {line}\n" for line in (BEGIN + last).split("\n"))
    past.bag.post("north", f"Thanks!\n\n{quoted}")
    for path in past.copies[-2:]:
        path.unlink()
    past.lose_the_disk()
    past.restore()
    assert past.bag.run() == [] and "had reached entry" in past.bag.trouble[-1]


def test_entries_that_cannot_be_had_are_given_up_openly_under_a_new_key(past):
    past.copies[-2].unlink()
    past.lose_the_disk()
    past.restore()
    assert past.bag.run() == [] and "--abandon" in past.bag.trouble.pop()
    signer = Table(past.game).status["signer"]
    ran("resume", past.game, "--abandon", "--reason", "the disk is dead")
    reports = [said(m) for m in past.bag.run() if m["X-PBM-Kind"] == "report"]
    assert any("are lost" in report and "the disk is dead" in report for report in reports)
    status = Table(past.game).status
    assert status["signer"] != signer and status["letters"] == 4  # taken again from the mailbox
    assert Table(past.game).json("audit")["ok"] and past.bag.trouble == []
    assert "nothing to abandon" in ran("resume", past.game, "--abandon", "--reason", "x", status=1)


def test_no_receipt_is_sent_before_its_entry_has_been_copied(past, monkeypatch):
    send, checked = FolderCarrier.send, []

    def checking(carrier, message, recipient):
        with open_game(past.game) as office:
            found = copies.changes_in(office.referee.log, map(Path.read_bytes, past.copies))
        checked.extend(r.entry <= found[-1].entry for r in receipts_in(text_of(message)))
        send(carrier, message, recipient)

    monkeypatch.setattr(FolderCarrier, "send", checking)
    monkeypatch.setattr(copies, "PIECE_BYTES", 900)
    past.bag.ask(Table(past.game).status["due"][0]["side"], "answer 1")
    assert checked == [True] and past.bag.trouble == []
    assert not any(b"letter 5" in path.read_bytes() for path in past.copies)


@pytest.mark.slow
def test_a_copy_that_is_refused_stops_no_mail_and_goes_later(past, monkeypatch):
    def refuse(*_):
        raise RefusedError("550 mailbox full")

    with monkeypatch.context() as patched:
        patched.setattr(Pigeonhole, "send", refuse)
        assert "letters accepted" in said(past.bag.ask("north", "status\ntimezone Asia/Seoul"))
    assert "make a backup" in past.bag.trouble.pop()
    assert past.bag.run() == []
    past.rows = rows(past.game)
    past.lose_the_disk()
    past.restore()
    past.assert_is_as_it_was()


def test_a_sound_log_is_never_replaced(past):
    before = files_in(past.bag.home)
    assert "left as it is" in past.restore()
    assert {**files_in(past.bag.home), **before} == files_in(past.bag.home) == before


def test_a_log_that_was_put_back_by_hand_is_brought_up_to_its_journal(past):
    with ZipFile(past.backup) as backup:
        (past.game / "log.db").write_bytes(backup.read("games/0/log.db"))
    (past.bag.home / "mail.db").unlink()
    past.assert_is_as_it_was()


def test_sqlites_own_journal_goes_with_the_damaged_log(past):
    with closing(sqlite3.connect(past.game / "log.db")) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("DELETE FROM events")
        hot = (past.game / "log.db-journal").read_bytes()
    (past.game / "log.db").unlink()
    (past.game / "log.db-journal").write_bytes(hot)
    assert "is missing; `pbm restore`" in ran("status", past.game, status=1)
    past.restore()
    assert rows(past.game) == past.rows


def test_a_damaged_key_and_mail_db_are_restored_beside_a_sound_log(past):
    key = (past.game / "signing.key").read_bytes()
    for path in (past.game / "signing.key", past.bag.home / "mail.db"):
        path.write_bytes(b"junk" * 999)
    assert "mail.db is damaged" in ran("mail", past.bag.home, status=1)
    past.restore()
    assert (past.game / "signing.key").read_bytes() == key
    assert (past.bag.home / "damaged-mail.db").read_bytes() == b"junk" * 999
    assert all(m["X-PBM-Kind"] != "report" for m in past.bag.run())


def test_a_key_that_was_replaced_after_the_backup_does_not_come_back(past):
    leaked = Table(past.game).status["signer"]
    (past.game / "signing.key").unlink()
    Table(past.game).act("terms", "--days", 9)
    for name in ("signing.key", "log.db"):
        (past.game / name).unlink()
    past.restore()
    Table(past.game).act("terms", "--days", 8)
    assert Table(past.game).status["signer"] != leaked


def test_a_restore_that_is_cut_off_at_any_rename_is_finished_by_the_next(past, tmp_path):
    for step in count(1):
        game = shutil.copytree(past.game, tmp_path / f"{step}" / "korea")
        (game / "signing.key").unlink()
        (game / "log.db").write_bytes(b"junk")
        with dying_at_rename(step), suppress(Killed):
            restore(past.backup, game)
            break
        ran("restore", past.backup, game)
        assert rows(game) == past.rows and (game / "damaged-log.db").read_bytes() == b"junk"
    assert step > 5
