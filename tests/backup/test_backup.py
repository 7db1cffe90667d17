"""Backups, and what a restore makes of a damaged log, a lost folder and a lost disk."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import pytest

from pbm.backup import back_up, restore
from pbm.log import schema
from pbm.log.chain import CHAINED_TABLES
from pbm.log.receipts import BEGIN, receipts_in
from pbm.mail import copies
from pbm.mail.transport import RefusedError
from pbm.mail.transport.local import FolderCarrier, Pigeonhole
from pbm.referee.office import open_game
from tests.conftest import SETUPS, Table, pbm, rezip
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import Postbag, said, text_of

pytestmark = pytest.mark.usefixtures("no_pictures")

PAGE = b"Invented page\nsymbol,volume\nZZA,12600\nZZB,12600\n"


def rows(game):
    with closing(sqlite3.connect(game / "log.db")) as db:
        return {t: sorted(db.execute(f"SELECT * FROM {t}"), key=repr) for t in CHAINED_TABLES}


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in found if path.name != ".lock"}


def ran(*words, status=0):
    result = pbm(*words)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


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


@dataclass
class Past:
    """An office that was backed up, and then went on for a week."""

    bag: Postbag
    backup: Path
    rows: dict
    receipts: Path
    """All the mail that the players got after the backup."""

    @property
    def game(self):
        return self.bag.home / "korea"

    @property
    def copies(self):
        found = (self.bag.home / "in").glob("pbm-copy-*")
        return sorted(found, key=lambda path: path.stat().st_mtime_ns)

    def lose_the_disk(self):
        for path in self.bag.home.iterdir():
            if path.name != "in":  # the mailbox
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def restore(self, status=0):
        return ran("restore", self.backup, self.bag.home, status=status)

    def assert_is_as_it_was(self):
        assert self.bag.run() == [] and self.bag.trouble == []
        assert rows(self.game) == self.rows and not (self.game / "restored.json").exists()


@pytest.fixture(scope="module")
def _mailed(tmp_path_factory):
    root, sent = tmp_path_factory.mktemp("mailed"), []
    bag = Postbag(root / "home")
    with patch("pbm.mail.compose.to_png", lambda *_, **__: b""):
        game = bag.set_up()
        ran("backup", bag.home, root / "backup.zip")
        bag.now += timedelta(minutes=7)
        bag.post("south", bag.letter("south", "timezone Asia/Seoul\nnote good luck"))
        bag.post("south", bag.letter("south", "standing auto", numbered=False))
        bag.post("north", bag.letter("north", "move NK-X9 0640"))
        bag.post("north", bag.letter("north", TWO_ATTACKS))
        sent += bag.run()
        bag.now += timedelta(days=1)
        (game.path / "pages" / "2026-03-03.csv").write_bytes(PAGE)
        sent += bag.run()
        game.act("key", "south")  # a random one
        for days in (0, 2, 2, 1):  # until a reminder
            bag.now += timedelta(days=days)
            sent += bag.run()
        bag.post(side := game.status["due"][0]["side"], bag.letter(side, "pass"))
        sent += bag.run()
    assert {m["X-PBM-Kind"] for m in sent} == {"reply", "report", "welcome", "reminder"}
    assert game.status["rolls"] == 2 and game.status["letters"] == 4 and bag.trouble == []
    (root / "receipts.txt").write_text("".join(map(text_of, sent)))
    return Past(bag, root / "backup.zip", rows(game.path), root / "receipts.txt")


@pytest.fixture
def past(_mailed, tmp_path):
    bag = _mailed.bag.copied(tmp_path / "home")
    bag.now += timedelta(hours=1)
    return Past(bag, _mailed.backup, _mailed.rows, _mailed.receipts)


def zeroed(data):
    return data[:8192] + bytes(len(data) - 16384) + data[-8192:]


def scattered(data):
    chance, changed = random.Random(1), bytearray(data)
    for _ in range(len(data) // 200):
        changed[chance.randrange(100, len(data))] = chance.randrange(256)
    return bytes(changed)


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed pages": zeroed,
    "random bytes": scattered,
    "empty": lambda _: b"",
    "not SQLite": lambda _: b"Dear referee,\n" * 999,
}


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


@dataclass
class ByHand:
    """Backed up when it was new. `kept` is what its players still have."""

    game: Path
    backup: Path
    kept: Path
    rows: dict


@pytest.fixture(scope="module")
def _by_hand(tmp_path_factory):
    root = tmp_path_factory.mktemp("kept")
    game = Table(root / "korea")
    ran("new", game.path, "--scenario", "moscow/korea")
    ran("backup", game.path, root / "backup.zip")
    for side in ("south", "north"):
        game.play(side, SETUPS[side])
    game.play("north", f"{TWO_ATTACKS}\nstanding auto", "1978-06-06T18:00-04:00")
    game.page(6, 6)
    return ByHand(game.path, root / "backup.zip", root, rows(game.path))


def test_a_game_run_by_hand_is_restored_from_its_journal(_by_hand, tmp_path):
    game = shutil.copytree(_by_hand.game, tmp_path / "korea")
    (game / "log.db").write_bytes(b"")
    assert "and from its journal to entry 4" in ran("restore", _by_hand.backup, game)
    assert rows(game) == _by_hand.rows and not (game / "restored.json").exists()


@pytest.mark.parametrize("damage", [lambda _: b"", scattered, lambda data: data[:-3000]])
def test_with_its_journal_damaged_too_a_game_signs_nothing_new(_by_hand, tmp_path, damage):
    game = shutil.copytree(_by_hand.game, tmp_path / "korea")
    (game / "log.db").write_bytes(b"")
    (game / "journal").write_bytes(damage((game / "journal").read_bytes()))
    for _ in range(2):  # the second time, with the journal that the first began
        assert "had reached entry 4" in ran("restore", _by_hand.backup, game, status=1)
        assert "is held" in ran("referee", "resign", game, "north", "--reason", "x", status=1)
        (game / "log.db").write_bytes(b"")


def test_another_games_backup_is_refused(_by_hand, past):
    for log in ((past.game / "log.db").read_bytes(), b"junk"):
        (past.game / "log.db").write_bytes(log)
        before = files_in(past.game)
        assert "holds another game" in ran("restore", _by_hand.backup, past.game, status=1)
        assert files_in(past.game) == before


def test_a_game_that_had_gone_no_further_goes_on_at_the_referees_word(_by_hand, past, tmp_path):
    game = Table(tmp_path / "korea")
    assert "may have gone further" in ran("restore", _by_hand.backup, game.path, status=1)
    assert "not one of korea" in ran("resume", game.path, "--receipt", past.receipts, status=1)
    ran("resume", game.path, "--receipt", _by_hand.game / "reports" / "000-north.txt")
    game.play("north", SETUPS["north"])


def test_the_players_receipts_letters_and_pages_make_the_same_entries_again(_by_hand, tmp_path):
    game, reports = tmp_path / "korea", sorted((_by_hand.game / "reports").glob("*-north.txt"))
    ran("restore", _by_hand.backup, game, status=1)
    told = ran("resume", game, *(f"--receipt={report}" for report in reports), status=1)
    assert "had reached entry 4; the next was letter 2 from south" in told
    assert "`pbm adjudicate`" in told

    other = tmp_path / "other.txt"
    other.write_text((_by_hand.kept / "2-south.txt").read_text().replace("0141", "0142"))
    assert "does not give the entry that was signed" in ran("adjudicate", game, other, status=1)
    assert Table(game).status["letters"] == 0

    for letter in _by_hand.kept.glob("*.txt"):
        shutil.copy(letter, game / "inbox")
    shutil.copytree(_by_hand.game / "pages", game / "pages", dirs_exist_ok=True)
    ran("adjudicate", game)
    assert rows(game) == _by_hand.rows and not (game / "restored.json").exists()
