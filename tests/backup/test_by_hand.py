"""Restoring a game that is run by hand, and so has no copies in a mailbox."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.backup.past import files_in, ran, rows, scattered
from tests.conftest import SETUPS, Table
from tests.referee.test_adjudicate import TWO_ATTACKS

pytestmark = pytest.mark.usefixtures("no_pictures")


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
