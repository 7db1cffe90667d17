"""Two copies of one game never both go on."""

import shutil
import textwrap

import pytest

from pbm.referee.archive import ANSWERED
from tests.conftest import Table, pbm, rezip
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import Postbag, text_of

pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture
def bag(tmp_path):
    return Postbag(tmp_path / "home")


def put_back(copy, path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    (shutil.copytree if copy.is_dir() else shutil.copy2)(copy, path)


def test_a_copy_in_the_office_is_left_alone(bag):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    copy = Table(shutil.copytree(game.path, bag.home / "korea.bak"))
    before = copy.status
    bag.ask("north", TWO_ATTACKS)
    bag.wait(5)
    assert copy.status == before and game.status["letters"] == 3
    assert "korea.bak is left alone" in bag.trouble[0]


def test_a_copy_has_no_clock_run_and_no_penalty_though_no_letter_shows_the_clash(bag):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    copy = Table(shutil.copytree(game.path, bag.home / "korea.bak"))
    before = copy.status
    bag.wait(5)
    assert copy.status == before and game.status["winner"] == "south"


def test_if_the_copy_has_gone_further_neither_goes_on(bag):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    copy = Table(shutil.copytree(game.path, bag.home / "korea.bak"))
    assert copy.send(game.letter("north", "pass")).exit_code == 0
    before = game.status, copy.status
    bag.wait(5)
    assert (game.status, copy.status) == before and "the same game as" in bag.trouble[0]


@pytest.mark.parametrize("names", [["korea"], ["korea", "mail.db", "mail.toml"]])
def test_what_is_put_back_from_a_plain_copy_catches_up_and_rolls_no_new_dice(bag, tmp_path, names):
    game = bag.set_up()
    copy = shutil.copytree(bag.home, tmp_path / "copy")
    bag.ask("north", f"note once\n{TWO_ATTACKS}")
    bag.run()
    signed = game.status
    for name in names:
        put_back(copy / name, bag.home / name)
    bag.now = bag.now.replace(day=3, hour=12)
    assert bag.run() == [] and game.status == signed


def test_an_office_that_is_put_back_signs_nothing_until_it_has_read_the_mailbox(bag, tmp_path):
    game = bag.set_up()
    bag.ask("north", TWO_ATTACKS)
    (game.path / "pages" / "2026-03-03.csv").write_text("Invented\nsymbol,volume\nA,12600\nB,12600")
    copy, before = shutil.copytree(bag.home, tmp_path / "copy"), game.status
    bag.wait(1)
    signed = game.status
    for name in ("korea", "mail.db", "mail.toml"):
        put_back(copy / name, bag.home / name)
    (bag.home / "in").rename(bag.home / "away")
    assert bag.wait(1) == [] and game.status == before
    (bag.home / "away").rename(bag.home / "in")
    bag.run()
    assert game.status["letters"] == 3 and game.status["fingerprint"] == signed["fingerprint"]


def test_a_game_that_another_office_has_played_differently_is_held(bag, tmp_path):
    game = bag.set_up()
    other = bag.copied(tmp_path / "other")
    other.ask("north", "pass")
    bag.ask("north", TWO_ATTACKS)
    for path in (other.home / "in").glob("pbm-copy-*"):
        shutil.copy2(path, bag.home / "in")
    bag.run()
    assert "another history" in bag.trouble[-1]
    assert pbm("resume", game.path, "--abandon", "--reason", "two ran").exit_code == 0


def test_old_mail_is_not_played_again_after_an_import(bag, tmp_path):
    game = bag.set_up()
    bag.ask("south", "standing auto")
    bag.ask("north", "resign", numbered=False)
    game.act("rewind", 2)
    bag.ask("north", "note hello", numbered=False)
    heir = Postbag(tmp_path / "heir")
    heir.now, before = bag.now, game.status
    for path in (bag.home / "in").glob("0*.eml"):
        shutil.copy2(path, heir.home / "in")
    assert pbm("import", game.export("--private"), heir.home / "korea").exit_code == 0
    assert heir.run() == [] and Table(heir.home / "korea").status == before


@pytest.mark.parametrize("lists_answers", [True, False])
@pytest.mark.parametrize("old", ["standing auto", "resign"])
def test_what_a_rewind_undid_stays_undone_after_an_import(bag, tmp_path, old, lists_answers):
    """An archive of the first release has no list of the messages that were answered."""
    game = bag.set_up()
    bag.ask("south", old, numbered=False)
    game.act("rewind", 2)
    archive = game.export("--private")
    if not lists_answers:
        archive = rezip(archive, tmp_path, {ANSWERED: "[]"})
    heir = Postbag(tmp_path / "heir")
    heir.now = bag.now
    for path in (bag.home / "in").glob("0*.eml"):
        shutil.copy2(path, heir.home / "in")
    assert pbm("import", archive, heir.home / "korea").exit_code == 0
    heir.run()
    bag.run()
    assert Table(heir.home / "korea").status["fingerprint"] == game.status["fingerprint"]
    assert not Table(heir.home / "korea").status["finished"]


def test_the_referee_is_told_when_the_copies_stop_arriving(bag):
    bag.set_up()
    bag.wait(2)
    assert bag.trouble == []
    before = set((bag.home / "in").iterdir())
    bag.ask("north", "pass")
    for path in set((bag.home / "in").glob("pbm-copy-*")) - before:
        path.unlink()
    bag.wait(2)
    assert "copies mailed to the office since 2026-03-04 have not arrived" in bag.trouble[0]


def test_a_quoted_receipt_holds_a_game_whose_mailbox_was_put_back_too(bag, tmp_path):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    copy = shutil.copytree(bag.home, tmp_path / "copy")
    receipt = text_of(bag.ask("north", TWO_ATTACKS))
    put_back(copy, bag.home)
    bag.post("north", f"I sent it already!\n\n{textwrap.indent(receipt, '> ')}")
    bag.wait(5)
    assert not game.status["finished"] and "had reached entry" in bag.trouble[0]


def test_the_old_office_stops_once_the_new_one_has_signed(bag, tmp_path):
    game, heir = bag.set_up(), Postbag(tmp_path / "heir")
    pbm("import", game.export("--private"), heir.home / "korea")
    heir.ask("north", "pass")
    for path in (heir.home / "in").glob("pbm-copy-*"):
        shutil.copy2(path, bag.home / "in")
    before = game.status
    bag.wait(9)
    assert game.status == before and "another signing key" in bag.trouble[-1]
