"""The example game, as `pbm demo` plays it."""

import csv
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from pbm.referee.demo import example_named
from tests.conftest import Table, pbm
from tools.refresh_example import kept_reports

KOREA = example_named("korea")
EXAMPLE, REPORTS = KOREA.folder, KOREA.folder / "reports"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """In a folder that does not bear the game's name."""
    game = Table(tmp_path_factory.mktemp("demo") / "elsewhere")
    result = pbm("demo", game.path)
    assert result.exit_code == 0, result.output
    return game


@pytest.fixture(scope="module")
def story(demo):
    """All that the South was told, on one line."""
    reports = sorted((demo.path / "reports").glob("*-south.txt"))
    return " ".join(word for path in reports for word in path.read_text().split())


def test_the_game_lasts_ten_turns_and_passes_its_audit(demo):
    status, audit = demo.status, demo.json("audit")
    assert (status["finished"], status["turn"]) == (True, 10)
    assert (audit["ok"], audit["problems"]) == (True, [])


def test_one_letter_is_returned_and_the_rest_are_taken(demo):
    letters = names_in(EXAMPLE / "letters")
    letters.remove("03-north-returned.txt")
    assert names_in(demo.path / "inbox" / "returned") == ["03-north-returned.txt"]
    assert names_in(demo.path / "inbox" / "taken") == letters
    assert demo.status["letters"] == len(letters)


def test_the_post_is_in_order():
    with (EXAMPLE / "post.csv").open() as post:
        times = [datetime.fromisoformat(row["postmark"]) for row in csv.DictReader(post)]
    assert times == sorted(times)
    assert all(time.year == 1978 and time.tzinfo for time in times)


@pytest.mark.parametrize(
    "passage",
    [
        "Letter 3 from north (movement)",
        "Letter 4 from south (interception)",
        "Letter 5 from north (combat)",
        "Letter 6 from south (reaction)",
        "Letter 7 from north (mechanized)",
        "North starts the war",
        "US-1M arrives at 0144",
        "US-25I arrives at 0141",
        "asks South for its choice of retreat",
        "follows South's answer",
        "US-B12 is eliminated",
        "In air-to-air points",
        "In Personnel Points (STAND-IN values) the attackers have",
        "North now holds 0341 (Seoul)",
        "South now holds 0341 (Seoul)",
        "North has waived its interception letter",
        "South now holds 0539 (Pyongyang)",
        "follows South's standing orders",
        "South wins",
    ],
)
def test_the_game_shows(story, passage):
    assert passage in story


def test_no_order_lapses(demo):
    with closing(sqlite3.connect(demo.path / "log.db")) as db:
        kinds = {kind for (kind,) in db.execute("select kind from events")}
    assert "battle" in kinds
    assert not [kind for kind in kinds if "lapsed" in kind]


def test_each_page_is_used_and_says_that_it_is_invented(demo, story):
    days = {roll["day"] for roll in demo.json("audit")["rolls"]}
    assert names_in(EXAMPLE / "pages") == sorted(f"{day}.csv" for day in days)
    for day in days:
        assert (EXAMPLE / "pages" / f"{day}.csv").read_text().startswith(f"Invented page for {day}")
        assert f"The sales of {day}, from an INVENTED page." in story


def test_the_kept_reports_are_what_the_game_gives(demo):
    kept = {path.name: path.read_text(encoding="utf-8") for path in REPORTS.iterdir()}
    assert kept == kept_reports(KOREA, demo.path), "run `python -m tools.refresh_example`"
