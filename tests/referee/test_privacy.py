"""Whatever holds keys or sealed orders is its owner's alone. What is public keeps the umask's."""

import errno
import os
import shutil
from email.message import EmailMessage

import pytest

from pbm.mail.transport.local import FolderCarrier
from pbm.referee.folder import Folder
from tests.conftest import SETUPS, Table, pbm

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it has no modes")


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return path.stat().st_mode & 0o777


def lying_open(game, *more):
    trees = [game / name for name in ("reports", "inbox", *more)]
    paths = [*game.glob("*log*.db*"), *game.glob("*journal"), *game.glob("*.key"), *trees]
    paths += [path for tree in trees for path in tree.rglob("*")]
    return [p.name for p in paths if p.suffix != ".crc" and mode(p) & 0o077]


def loosen(folder):
    for path in folder.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)


def test_a_new_game_is_private_from_the_first_moment(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fchmod", lambda *_: None)
    game = Table(tmp_path / "korea")
    pbm("new", game.path, "--scenario", "moscow/korea")
    game.play("north", SETUPS["north"])
    assert game.send(game.letter("south", "nonsense")).exit_code == 1
    with Folder(game.path).writing() as db, db.atomic():
        db.execute("CREATE TABLE scratch (a)")
        assert (game.path / "log.db-journal").exists()
        assert lying_open(game.path) == []


def test_letters_in_the_inbox_become_private(fresh):
    for side, orders in [("north", SETUPS["north"]), ("south", "nonsense")]:
        shutil.copy(fresh.letter(side, orders), fresh.path / "inbox")
    pbm("adjudicate", fresh.path)
    assert len(list((fresh.path / "inbox").glob("*/*.txt"))) == 2
    assert lying_open(fresh.path) == []


def test_an_existing_game_is_closed_when_next_opened_to_write(table):
    for name in ("damaged-log-2.db", "old-log.db-journal", "old-journal", "old-signing.key"):
        (table.path / name).touch()
    pbm("report", table.path, "--book", "--side", "north")
    loosen(table.path)
    assert pbm("adjudicate", table.path).exit_code == 0
    assert lying_open(table.path) == []
    assert mode(table.path / "book" / "index.html") == 0o600


def test_no_link_is_followed(table, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "file").touch()
    (table.path / "reports" / "link").symlink_to(outside / "file")
    (table.path / "reports" / "folder").symlink_to(outside)
    shutil.rmtree(table.path / "inbox")
    (table.path / "inbox").symlink_to(outside)
    Folder(table.path).make_private()
    assert (mode(outside), mode(outside / "file")) == (0o755, 0o644)


@pytest.mark.parametrize("obstacle", ["no modes", "another owner"])
def test_what_cannot_be_closed_stops_nothing(table, monkeypatch, obstacle):
    def refuse(*_):
        raise OSError(errno.ENOTSUP, "not supported")

    loosen(table.path)
    if obstacle == "no modes":
        monkeypatch.setattr(os, "fchmod", refuse)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: table.path.stat().st_uid + 1)
    Folder(table.path).make_private()
    assert mode(table.path / "log.db") == 0o644


def test_imported_and_restored_games(table, tmp_path):
    pbm("import", table.export("--private"), tmp_path / "imported")
    assert lying_open(tmp_path / "imported") == []
    shutil.copy(table.letter("north", "pass"), table.path / "inbox")
    pbm("backup", table.path, tmp_path / "backup.zip")
    pbm("restore", tmp_path / "backup.zip", tmp_path / "restored")
    assert list((tmp_path / "restored" / "inbox").iterdir())
    assert lying_open(tmp_path / "restored") == []
    loosen(table.path)
    (table.path / "log.db").write_bytes(b"damaged")
    pbm("restore", tmp_path / "backup.zip", table.path)
    assert (table.path / "damaged-log.db").exists() and lying_open(table.path) == []


@pytest.mark.parametrize(("options", "wanted"), [((), 0o644), (("--side", "north"), 0o600)])
def test_a_book_or_map_is_private_only_for_a_side(table, tmp_path, options, wanted):
    pbm("report", table.path, "--book", *options)
    pbm("map", table.path, "-o", tmp_path / "map.svg", *options)
    written = [tmp_path / "map.svg", *(table.path / "book").glob("*.html")]
    assert {mode(path) for path in written} == {wanted}
    pbm("adjudicate", table.path)
    assert {mode(path) for path in written} == {wanted}


def test_the_outbox(tmp_path):
    message = EmailMessage()
    message.set_content("key 1234")
    FolderCarrier(outbox := tmp_path / "outbox").send(message, "north@example.org")
    (sent,) = outbox.iterdir()
    assert (mode(outbox), mode(sent)) == (0o700, 0o600)

    from pbm.referee.folder import make_office_private

    (old := tmp_path / "damaged-mail.db").touch()
    loosen(tmp_path)
    make_office_private(tmp_path)
    assert (mode(outbox), mode(sent), mode(old)) == (0o700, 0o600, 0o600)
