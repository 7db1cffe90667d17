"""What an archivist gets who has one zip, and has never heard of pbm."""

import json
import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

from pbm.errors import WrongCallError
from pbm.referee.audit import Evidence
from pbm.referee.office import open_game
from tests.conftest import SETUPS, Table, pbm, rezip
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.referee.test_archive import resigned
from tests.referee.test_audit import rebuild_chain, sql
from tests.referee.test_verifier import VERIFIER, verify

DAY = "1978-06-06"
PAGE = "symbol,volume\nZZA,12600\nZZB,12200\n"
HISTORIES = "symbol,date,close,volume\nZZA,1978-06-06,10.5,12600\n"
FROZEN = Path(__file__).parents[1] / "frozen" / "0.1.0" / "archive.zip"


@pytest.fixture(scope="module")
def _resigned_game(tmp_path_factory):
    """Two rolls from a page that is not invented, a new player, and a resignation."""
    table = Table(tmp_path_factory.mktemp("resigned") / "korea")
    players = ["--player", "north=ann@example.org", "--player", "south=bob@example.org"]
    pbm("new", table.path, "--scenario", "moscow/korea", *players)
    for side, orders in [*SETUPS.items(), ("north", TWO_ATTACKS)]:
        table.play(side, orders)
    (table.path / "pages" / f"{DAY}.csv").write_text(PAGE)
    assert pbm("adjudicate", table.path).exit_code == 0
    table.act("player", "south", "cy@example.org")
    table.act("resign", "north")
    return table.path


@pytest.fixture
def game(_resigned_game, tmp_path):
    return Table(Path(shutil.copytree(_resigned_game, tmp_path / "korea")))


@pytest.fixture
def copies(tmp_path):
    (folder := tmp_path / "copies").mkdir()
    (folder / f"{DAY}.csv").write_text(PAGE)
    return folder


def member(archive, name):
    with ZipFile(archive) as opened:
        return opened.read(name).decode()


def opening(path, *options):
    text, found, _ = pbm("audit", path, *options).stdout.partition("\nDetails")
    assert found
    return text


def test_the_readme_says_what_the_game_was_and_names_every_member(game):
    archive = game.export()
    readme = " ".join(member(archive, "README.txt").split())
    for words in ("korea", "Korea", "South won", "North resigned", "changed", "1978-06-05"):
        assert words in readme
    with ZipFile(archive) as opened:
        assert all(name.partition("/")[0] in readme for name in opened.namelist())
    assert "@" not in readme + member(game.export("--side", "north"), "README.txt")
    assert "ann@example.org" in member(game.export("--private"), "README.txt")


def test_the_command_in_the_readme_works_with_the_zip_alone(game, tmp_path):
    (desk := tmp_path / "desk").mkdir()
    shutil.unpack_archive(archive := shutil.move(game.export(), desk / "GAME.zip"), desk)
    (command,) = re.findall(r"python3 (.*GAME\.zip)", member(archive, "README.txt"))
    words = [sys.executable, "-S", *command.split()]
    result = subprocess.run(words, cwd=desk, capture_output=True, text=True, check=True)
    assert "No problem in the chain, or in 2 stock rolls" in result.stdout
    assert (desk / "verify.py").read_bytes() == VERIFIER.read_bytes()
    assert "is a folder" in verify(desk)[1]


def test_the_audit_opens_in_plain_words(game):
    text = opening(game.export())
    phrases = ["Korea", "North", "South won", "the audit passes", "the referee's word"]
    places = [text.index(words) for words in phrases]
    assert places == sorted(places) and "ZZA" not in text and "@" not in text


def test_a_running_game_and_a_failing_one_open_likewise(table):
    assert "not over" in opening(table.path) and "letter 3" in opening(table.path)
    sql(table, "DELETE FROM letters WHERE entry = 1")
    text = pbm("audit", table.path).stdout
    assert text.index("Korea") < text.index("cannot be told") < text.index("the audit FAILS")


def test_addresses_are_told_to_who_holds_them_and_stay_off_what_is_passed_on(game, tmp_path):
    text = opening(game.path, "--sheet", tmp_path / "proof.html")
    assert re.search("North.*ann@example.org", text)
    assert re.search("South.*bob@example.org, then cy@example.org", text)
    assert "@example" not in (tmp_path / "proof.html").read_text() + str(game.json("audit"))


def test_a_doctored_table_does_not_pass_in_silence(fresh, tmp_path):
    def doctor(log):
        world = json.loads(log[0]["game"][0]["world"])
        cells = (c for chart in world["charts"] for r in chart["rows"] for c in r["cells"].values())
        next(cell for cell in cells if cell["value"] == "De")["value"] = "Ae"
        log[0]["game"][0]["world"] = json.dumps(world)

    assert fresh.json("audit")["differences"] == [] and "NOT" not in opening(fresh.path)
    forged, sheet = resigned(fresh.export(), tmp_path, doctor), tmp_path / "proof.html"
    (difference,) = Table(forged).json("audit")["differences"]
    text = opening(forged, "--sheet", sheet)
    assert "Ae" in difference and difference in text and "NOT played with" in text
    assert "NOT played with" in sheet.read_text()


def test_a_game_of_the_first_release_has_no_differences():
    found = Table(FROZEN).json("audit")
    assert found["differences"] == [] and '0.1.0 the chart "combat"' in found["corrections"][0]


def test_only_copies_that_the_auditor_got_himself_witness(game, copies):
    compared = game.json("audit", "--pages", copies)
    assert compared["grades"] == ["consistent"]
    assert any("--own-pages" in claim for claim in compared["trusted"])
    assert game.json("audit", "--own-pages", copies)["grades"] == ["consistent", "witnessed"]
    assert pbm("audit", game.path, "--pages", copies, "--own-pages", copies).exit_code == 2


def test_the_referees_own_files_are_refused_as_witnesses(game, tmp_path):
    archive = game.export()
    shutil.unpack_archive(archive, tmp_path / "unpacked")
    (tmp_path / "link").symlink_to(game.path / "pages")
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / f"{DAY}.csv").symlink_to(game.path / "pages" / f"{DAY}.csv")
    for name in ("korea", "korea/pages", "link", "links", "unpacked/pages", "unpacked/transcripts"):
        result = pbm("audit", archive, "--own-pages", tmp_path / name)
        assert result.exit_code == 2 and "referee's" in result.stderr, name
    assert game.json("audit", "--pages", game.path / "pages")["grades"] == ["consistent"]
    with pytest.raises(WrongCallError):
        Evidence(pages=game.path / "pages", pages_are_own=True)


def test_an_archive_cannot_vouch_for_itself(game, tmp_path):
    shutil.unpack_archive(archive := game.export(), tmp_path / "desk" / "unpacked")
    result = pbm("audit", archive, "--receipt", tmp_path / "desk" / "unpacked" / "reports")
    assert result.exit_code == 2 and "cannot vouch" in result.stderr
    assert "no whole receipt" in pbm("audit", archive, "--receipt", tmp_path / "desk").stderr
    assert "give the ZIP" in pbm("audit", tmp_path / "desk" / "unpacked").stderr


def test_an_invented_page_is_never_witnessed(table, copies):
    table.play("north", TWO_ATTACKS)
    table.page(6, 2)
    found = table.json("audit", "--own-pages", copies)
    assert found["grades"] == ["consistent"] and found["pages"][0]["dated_by"] == "invented"


def test_each_roll_has_its_turn_and_letter(tmp_path):
    """In the example, the South takes Pyongyang on turn 6, and the North attacks it on turn 7."""
    found = Table(FROZEN).json("audit", "--sheet", tmp_path / "proof.html")
    twins = [(r["turn"], r["letter"]) for r in found["rolls"] if r["purpose"] == "attack 1 on 0539"]
    assert twins == [(6, 23), (7, 24)]
    rows = re.findall("<tr>.*attack 1 on 0539", (tmp_path / "proof.html").read_text())
    cells = [re.findall(">([0-9]+)<", row)[:3] for row in rows]
    assert cells == [["18", "6", "23"], ["19", "7", "24"]]


def test_rolls_after_a_void_page_belong_to_the_letter_in_force(table):
    table.play("north", TWO_ATTACKS)
    table.page(6, 2)
    table.play_on(letters=1)
    table.act("void", DAY, time="1978-06-20T18:00-04:00")
    table.page(6, 2)
    assert [roll["letter"] for roll in table.json("audit")["rolls"][-2:]] == [3, 3]


@pytest.mark.parametrize(
    ("dating", "words"),
    [
        ("declared", "declared their days"),
        ("itself", "states its day"),
        ("overruled", "overruled"),
        (None, "nothing shows their days"),
    ],
)
def test_how_a_page_was_dated_rests_on_the_referees_word(game, dating, words):
    sql(game, f"UPDATE pages SET dated_by = nullif('{dating}', 'None')")
    rebuild_chain(game)
    found = game.json("audit")
    assert [(p["day"], p["dated_by"]) for p in found["pages"]] == [(DAY, dating or "unknown")]
    assert any(words in claim and DAY in claim for claim in found["trusted"])


def test_the_histories_that_date_a_page_are_a_member_and_are_unsigned(game, tmp_path):
    sql(game, f"UPDATE pages SET dated_by = 'history', evidence = '{HISTORIES}'")
    rebuild_chain(game)
    archive, name = game.export(), f"evidence/{DAY}.csv"
    assert member(archive, name) == HISTORIES and "evidence/" in member(archive, "README.txt")
    assert any("does not sign" in claim for claim in game.json("audit")["trusted"])
    assert verify(archive)[0] == 0
    status, said = verify(rezip(archive, tmp_path, {name: HISTORIES.replace("06-06", "06-05")}))
    assert status == 1 and name in said


def test_a_postponement_by_the_mail_office_blames_no_player(table):
    table.play("north", TWO_ATTACKS)
    with open_game(table.path, write=True) as office:
        details = {"day": str(date(1978, 6, 6)), "automatic": True}
        office.referee.record("postponement", "never served", details)
    claim = table.json("audit")["trusted"][-1]
    assert "could not be had" in claim and "by itself" in claim and "agree" not in claim
