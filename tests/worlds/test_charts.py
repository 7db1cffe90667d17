"""An owner's charts: out as CSV, through a spreadsheet, and into a game."""

import csv
import io
import json
import re

import pytest

from pbm.worlds.catalogue import load_world
from tests.conftest import SETUPS, Table, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS


@pytest.fixture
def charts(tmp_path):
    assert pbm("charts", "moscow/korea", tmp_path / "charts").exit_code == 0
    return tmp_path / "charts"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_charts_come_back_as_they_went_out(charts):
    assert load_world("moscow/korea", charts) == load_world("moscow/korea")


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_charts_as_a_spreadsheet_saves_them(charts, encoding, separator):
    for path in charts.iterdir():
        rows, saved = list(csv.reader(io.StringIO(path.read_text()))), io.StringIO()
        width = max(map(len, rows))
        csv.writer(saved, delimiter=separator).writerows(r + [""] * (width - len(r)) for r in rows)
        path.write_bytes(saved.getvalue().encode(encoding))
    assert load_world("moscow/korea", charts) == load_world("moscow/korea")


def test_a_column_of_remarks_and_die_numbers_with_decimals_change_nothing(charts):
    combat = charts / "combat.csv"
    edit(combat, "10 to 1", "10 to 1,Remarks")
    combat.write_text(re.sub(r"(?m)^(\d)(,.*)", r"\1.00\2,checked", combat.read_text()))
    assert load_world("moscow/korea", charts) == load_world("moscow/korea")


def test_a_game_plays_with_the_owners_cells_and_carries_them(charts, tmp_path):
    combat = charts / "combat.csv"
    combat.write_text(re.sub(r"(?m)^3,.*", "3" + ",ae" * 11, combat.read_text()))
    table = Table(tmp_path / "korea")
    assert pbm("new", table.path, "--scenario", "moscow/korea", "--charts", charts).exit_code == 0
    combat.unlink()
    for side, orders in SETUPS.items():
        table.play(side, orders)
    table.play("north", TWO_ATTACKS)
    table.page(3, 3)
    assert table.hex_of("NK-I4") is None
    assert "Result Ae (the owner's cell)" in table.report("north")
    assert table.json("audit")["ok"]
    assert "Ae" not in json.loads(pbm("odds", "moscow", 2, 1, "--json").stdout)["results"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("combat.csv", "D2 [stand-in]", "D9", "row 3, column 3 to 1: 'D9'"),
        ("combat.csv", "D2 [stand-in]", "", "an empty cell"),
        ("combat.csv", "1 to 4", "04-Jan", "made it a date"),
        ("terrain.csv", "0.5 [stand-in]", "02-Jan", "line 13, column mechanized: a spread"),
        ("combat.csv", "10 to 1", "10 to 1,12 to 1", "no column '12 to 1'"),
        ("terrain.csv", "\nswamp", "\nswomp", "did you mean swamp?"),
        ("counters.csv", "2 [stand-in]", "two", "column personnel"),
    ],
)
def test_a_bad_cell_is_named_and_no_game_is_made(charts, tmp_path, file, old, new, cause):
    edit(charts / file, old, new)
    result = pbm("new", tmp_path / "korea", "--scenario", "moscow/korea", "--charts", charts)
    assert result.exit_code == 1 and cause in result.stderr
    assert not (tmp_path / "korea").exists()


def test_corrections_are_not_written_over(charts):
    edit(charts / "combat.csv", "D2 [stand-in]", "D3")
    corrected = (charts / "combat.csv").read_text()
    assert pbm("charts", "moscow/korea", charts).exit_code == 1
    assert (charts / "combat.csv").read_text() == corrected
