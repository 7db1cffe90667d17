"""What earlier releases stored still opens, passes its audit and plays on."""

import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from pbm.referee.office import open_game
from tests.conftest import Table, pbm
from tests.frozen import surface
from tests.support.postbag import Postbag, address

FROZEN = Path(__file__).with_name("frozen")
RELEASES = sorted(path.parent for path in FROZEN.glob("*/surface.txt"))
GAMES = [
    pytest.param(path, id=f"{release.name}/{path.stem}", marks=[pytest.mark.slow] * is_large)
    for release in RELEASES
    for path in sorted(release.glob("games/*.zip"))
    for is_large in [path.stem == "campaign"]
]
WORDING = ("trusted", "sealed", "verdict", "notes", "kind")
"""Keys that must stay, though a release may reword what they hold."""

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def thawed(path, folder):
    shutil.unpack_archive(path, folder / path.stem)
    return folder / path.stem


def assert_still_holds(old, new):
    """A release may add keys, and nothing else."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys()
        for key in old.keys() - WORDING:
            assert_still_holds(old[key], new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_still_holds(*pair)
    else:
        assert old == (pytest.approx(new) if isinstance(old, float) else new)


def test_every_title_has_a_frozen_game():
    assert RELEASES[0].name == "0.1.0"
    names = {path.stem for path in RELEASES[0].glob("games/*.zip")}
    assert names == {"korea", "campaign", "red-star", "ww3", "gulf"}


@pytest.mark.parametrize("path", GAMES)
def test_a_game_stopped_in_mid_turn_opens_whole_and_plays_on(path, tmp_path):
    game = Table(thawed(path, tmp_path))
    for words, said in json.loads((game.path / "said.json").read_text()).items():
        assert_still_holds(said, game.json(*words.split()))
    before, receipts = game.status["letters"], sorted((game.path / "receipts").iterdir())
    # Without their list, the old templates count as the referee's own, and are kept and used.
    (game.path / "templates" / ".shipped.json").unlink()
    if (letter := game.path / "letter.txt").exists():
        assert game.send(letter).exit_code == 0
    game.play_on(letters=2)
    assert game.status["letters"] == before + 2 + letter.exists()
    audit = game.json("audit", "--receipt", receipts[-1])
    assert audit["ok"] and "anchored" in audit["grades"]


@each_release
def test_a_finished_archive_passes_its_audit_and_is_imported(release, tmp_path):
    said = json.loads((release / "archive.json").read_text())
    assert said["ok"] and said["rolls"]
    assert_still_holds(said, Table(release / "archive.zip").json("audit"))
    assert pbm("import", release / "archive.zip", tmp_path / "game").exit_code == 0
    status = Table(tmp_path / "game").status
    assert status["finished"] and status["head"] == said["head"]


@each_release
@pytest.mark.usefixtures("no_pictures")
def test_a_mail_office_sends_what_it_owed_and_takes_a_letter(release, tmp_path):
    post = Postbag(tmp_path / "office")
    thawed(release / "office.zip", tmp_path)
    with open_game(post.home / "korea") as office:
        post.now = office.referee.log.entry(office.referee.status.entry).time + timedelta(hours=1)
    assert ("welcome", address("south")) in [(m["X-PBM-Kind"], m["To"]) for m in post.run()]
    post.post("north", post.letter("north", "pass"), message_id="later")
    post.run()
    game = Table(post.home / "korea")
    assert game.status["letters"] == 3 and game.json("audit")["ok"]


@each_release
def test_a_backup_is_restored(release, tmp_path):
    pbm("restore", release / "backup.zip", tmp_path / "restored")
    game, original = tmp_path / "restored" / "korea", thawed(release / "office.zip", tmp_path)
    assert Table(game).status == Table(original / "korea").status
    assert (game / "signing.key").read_bytes() == (original / "korea/signing.key").read_bytes()
    assert Table(game).json("audit")["ok"]


@each_release
def test_no_public_name_is_gone_and_nothing_new_is_demanded(release):
    old = set((release / "surface.txt").read_text().splitlines())
    assert sorted(surface.broken(old, set(surface.promises()))) == []


def test_a_broken_promise_would_be_seen():
    old = {"pbm new", "pbm new takes --dice", "pbm new needs --scenario"}
    assert surface.broken(old, {"pbm new", "pbm new takes --dice", "pbm x", "pbm x needs -y"}) == []
    assert surface.broken(old, old - {"pbm new takes --dice"}) == ["pbm new takes --dice"]
    assert surface.broken(old, old | {"pbm new needs --dice"}) == ["pbm new needs --dice"]


def test_the_manual_names_all_of_the_python_api():
    manual = (FROZEN.parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    for module, names in surface.API.items():
        assert f"`{module}`" in manual
        assert [name for name in names.split() if f"{name.split('.')[-1]}" not in manual] == []
