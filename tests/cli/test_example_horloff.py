"""The example game of Red Star/White Star, as `pbm demo --example horloff` plays it."""

import re

import pytest

from pbm.referee.demo import example_named
from tests.conftest import Table, pbm
from tools.refresh_example import kept_reports

HORLOFF = example_named("horloff")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def told(demo, side):
    """All that a side was told, on one line."""
    reports = sorted((demo.path / "reports").glob(f"*-{side}.txt"))
    return " ".join(word for path in reports for word in path.read_text("utf-8").split())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    game = Table(tmp_path_factory.mktemp("demo") / "horloff")
    result = pbm("demo", game.path, "--example", "horloff")
    assert result.exit_code == 0, result.output
    return game


def test_the_game_lasts_ten_turns_and_passes_its_audit_on_its_own_pages(demo):
    status, audit = demo.status, demo.json("audit")
    assert (status["finished"], status["turn"]) == (True, 10)
    assert (audit["ok"], audit["problems"]) == (True, [])
    pages = HORLOFF.folder / "pages"
    assert names_in(pages) == sorted({f"{roll['day']}.csv" for roll in audit["rolls"]})
    for page in pages.iterdir():
        assert page.read_text().startswith(f"Invented page for {page.stem}")


def test_one_letter_is_returned_and_the_rest_are_taken(demo):
    letters = names_in(HORLOFF.folder / "letters")
    letters.remove("03-us-returned.txt")
    assert names_in(demo.path / "inbox" / "returned") == ["03-us-returned.txt"]
    assert names_in(demo.path / "inbox" / "taken") == letters


@pytest.mark.parametrize(
    ("side", "passage"),
    [
        pytest.param("ussr", "Your standing orders are filed", id="standing orders"),
        pytest.param("us", "1436: SU-X2 ? (face down", id="a dummy set up"),
        pytest.param("us", "SU-X2 is exposed as a dummy", id="a dummy exposed"),
        pytest.param("us", "Face up: SU-X1 120mm in 1336", id="a unit revealed"),
        pytest.param("us", "US-X14 (US-221) moves", id="the owner's code"),
        pytest.param("us", "The enemy turns up US-X9 (US-262).", id="his own unit revealed"),
        pytest.param("ussr", "US-X8 is dropped at 2431", id="a drop"),
        pytest.param("ussr", "US-X3 108 + US-621 70", id="direct fire, with a gunship"),
        pytest.param("us", "SU-X7 fires at US-601 over 1538", id="air defense"),
        pytest.param("ussr", "air strike 40", id="an air strike"),
        pytest.param("ussr", "fire from unseen units", id="indirect fire"),
        pytest.param("ussr", "standing orders. USSR fires at the unit leaving", id="at a mover"),
        pytest.param("ussr", "asks you where to retreat", id="a question"),
        pytest.param("ussr", "retreat is settled by your answer", id="its answer"),
        pytest.param("us", "retreat is settled by your letter", id="a contingency"),
        pytest.param("us", "US close assaults 2529 (Weidach)", id="a close assault"),
        pytest.param("us", "the US holds 1 of the 2 towns. It is a draw", id="the verdict"),
    ],
)
def test_the_game_shows(demo, side, passage):
    assert passage in told(demo, side)


def test_no_report_turns_a_counter_up_twice(demo):
    for path in (demo.path / "reports").glob("*-us.txt"):
        faces = re.findall(r"(SU-X\d+) \S+ in \d{4}[,.]", path.read_text("utf-8"))
        assert len(faces) == len(set(faces)), path.name


def test_the_kept_reports_are_what_the_game_gives(demo):
    kept = {path.name: path.read_text("utf-8") for path in (HORLOFF.folder / "reports").iterdir()}
    assert kept == kept_reports(HORLOFF, demo.path), "run `python -m tools.refresh_example horloff`"
