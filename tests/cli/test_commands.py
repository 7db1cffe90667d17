"""The commands that need no game in progress, and wrong calls."""

import json
import subprocess
import sys

import pytest

from tests.conftest import SHARED, Table, pbm


def test_scenarios():
    korea = json.loads(pbm("scenarios", "--json").stdout)
    assert {"moscow/korea": ["north", "south"]}.items() <= {
        scenario["id"]: scenario["sides"] for scenario in korea
    }.items()


@pytest.mark.parametrize(
    ("attack", "defense", "column", "first_two"),
    [
        ("13", "4", "3-1", ["De", "Ex"]),
        ("3.5", "7", "1-2", ["D1", "Ex"]),
        ("3", "7", "1-3", ["Ex", "A1"]),
        ("1", "4", "1-4", ["A2", "A3"]),
        ("1", "5", "less than 1-4", ["Ae", "Ae"]),
        ("99", "1", "10-1+", ["De", "De"]),
    ],
)
def test_odds_round_in_the_defenders_favour(attack, defense, column, first_two):
    found = json.loads(pbm("odds", "moscow", attack, defense, "--json").stdout)
    assert (found["column"], found["results"][:2], len(found["results"])) == (column, first_two, 6)


def test_dice_gives_the_rulebooks_examples(tmp_path):
    page = tmp_path / "page.csv"
    page.write_text("symbol,volume\nZZB,12000\nZZC,500\nZZA,11200\nZZD,12100\n")
    rolls = json.loads(pbm("dice", page, "--count", 2, "--json").stdout)["rolls"]
    assert [(r["symbol"], r["volume"], r["die"]) for r in rolls] == [
        ("ZZA", 11200, 4),
        ("ZZB", 12000, 6),
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("new NEW --scenario moscow/corea", "did you mean moscow/korea?"),
        ("new NEW --scenario moscow/korea --player nort=a@example.org", "did you mean north?"),
        ("new NEW --scenario moscow/korea --player north", "SIDE=ADDRESS"),
        ("new NEW --scenario moscow/korea --player north=nobody", "not a mail address"),
        ("new NEW --scenario moscow/korea --option cheats", "no option 'cheats'"),
        ("status NEW", "not a game's folder"),
        ("adjudicate NEW", "not a game's folder"),
        ("adjudicate GAME missing.txt", "no file missing.txt"),
        ("adjudicate GAME --postmark 2027-01-11T18:30", "offset"),
        ("show GAME --side west", "no side 'west'"),
        ("show GAME --at 5", "0 letters have been accepted"),
        ("odds chess 1 1", "no game 'chess'"),
        ("odds moscow many 1", "not a strength"),
    ],
)
def test_a_wrong_call_exits_with_2_and_makes_nothing(fresh, tmp_path, call, cause):
    folders = {"NEW": tmp_path / "new", "GAME": fresh.path}
    result = pbm(*(folders.get(word, word) for word in call.split()))
    assert result.exit_code == 2 and cause in result.stderr
    assert not folders["NEW"].exists()


def test_a_player_who_names_his_archive_as_a_game_is_told_to_import_it(fresh):
    result = pbm("draft", fresh.export("--side", "north"), "--side", "north")
    assert result.exit_code == 2 and "`pbm import`" in result.stderr


def test_a_pad_is_taken_away_once_its_letter_is_no_longer_due(fresh):
    assert len(list(fresh.path.glob("reports/*-pad.html"))) == 2
    fresh.act("resign", "north")
    assert not list(fresh.path.glob("reports/*-pad.html"))


def test_an_owners_price_of_nothing_is_refused(tmp_path):
    pbm("charts", "ww3", tmp_path)
    prices = tmp_path / "production.csv"
    prices.write_text(prices.read_text().replace(",4 [derived 17.1.1]", ",0", 1))
    result = pbm("new", tmp_path / "war", "--scenario", "ww3/standard", "--charts", tmp_path)
    assert result.exit_code == 1 and "production.csv" in result.stderr


def test_a_game_is_never_written_over(played):
    for command in ("new", "simulate --out"):
        result = pbm(*command.split(), played.path, "--scenario", "moscow/korea")
        assert result.exit_code == 1 and "holds a game already" in result.stderr
    assert played.status["letters"] == 20


@pytest.mark.parametrize("name", ["Корея 1978", "it's; a.game?", "50%"])
def test_a_game_keeps_its_folders_name_when_it_is_moved(tmp_path, name):
    pbm("new", tmp_path / name, "--scenario", "moscow/korea")
    moved = Table((tmp_path / name).rename(tmp_path / "moved"))
    moved.play_on(letters=1)
    assert (moved.status["game"], moved.status["letters"]) == (name, 1)


def test_help_imports_no_heavy_library():
    code = "import sys, pbm.cli; print({'jinja2', 'pydantic', 'sqlite_utils'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.slow
def test_simulated_games_end_and_pass_their_audits():
    result = pbm("simulate", "--scenario", "moscow/korea", "--games", 8, "--audit")
    assert result.exit_code == 0, result.output
    lines = (line.split(maxsplit=1) for line in result.stdout.splitlines() if line[0] == " ")
    counts = {name: int(count.replace(",", "")) for count, name in lines}
    assert counts["verdict"] == counts["audited"] == 8
    assert counts["played without standing auto"] == 4 and counts["decided answer"] > 0
    for outcome in ("Ae", "A3", "A2", "A1", "Ex", "D1", "D2", "D3", "De"):
        assert counts[f"battle {outcome}"] > 0


def test_a_simulation_stops_when_its_pages_run_out(tmp_path):
    for day in ("1978-06-06", "1978-06-09"):
        rows = "".join(f"ZZ{chr(65 + row)},{day[-1]}{row:02}00\n" for row in range(20))
        (tmp_path / f"{day}.csv").write_text(f"symbol,volume\n{rows}")
    game = Table(tmp_path / "game")
    pbm("simulate", "--scenario", "moscow/korea", "--pages", tmp_path, "--out", game.path)
    assert game.status["page_due"] == "1978-06-12"
    assert {roll["day"] for roll in game.json("audit")["rolls"]} == {"1978-06-06", "1978-06-09"}


@pytest.mark.skipif(not SHARED.is_dir(), reason="real market data is not shipped")
def test_a_whole_game_on_real_pages_passes_its_audit(tmp_path):
    game, days = Table(tmp_path / "real"), SHARED / "market" / "days"
    pbm("simulate", "--scenario", "moscow/korea", "--pages", days, "--out", game.path)
    audit = game.json("audit")
    assert game.status["finished"] and audit["ok"]
    first = json.loads(pbm("dice", days / "2023-11-20.csv", "--count", 1, "--json").stdout)
    assert audit["rolls"][0]["symbol"] == first["rolls"][0]["symbol"]
