"""Runs every rule case in tests/cases/, and tests the runner itself."""

from pathlib import Path

import pytest

from tests import casebook
from tests.casebook.directives import CaseError
from tests.casebook.reader import read_cases

FOLDER = Path(__file__).parent / "cases"
CASES = [
    pytest.param(case, path.parent.name, id=f"{path.parent.name}/{case.id}")
    for path in sorted(FOLDER.glob("*/*.case"))
    for case in read_cases(path)
]


@pytest.mark.parametrize(("case", "game"), CASES)
def test_case(case, game):
    casebook.run(case, game)


def test_no_file_of_cases_is_passed_over():
    assert {path.suffix for path in FOLDER.glob("*/**/*")} == {".case", ".setting"}


def test_no_two_cases_share_a_name():
    assert len({case.id for case in CASES}) == len(CASES)


def run_text(folder, text):
    field = (FOLDER / "moscow" / "field.setting").read_text(encoding="utf-8")
    position = "start turn 1, north movement\nunit NK-A1 armor 4-5-5 at 0505"
    path = folder / "trial.case"
    path.write_text(f"{field}\n{position}\n{text}\n", encoding="utf-8")
    for case in read_cases(path):
        casebook.run(case, "moscow")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "holds no case"),
        ("case a claim without a rule", "write `case RULES: CLAIM`"),
        ("case 5.0: x\nnorth: pass", "must end with something that it expects"),
        ("case 5.0: x\nexpect NK-A1 at 0505\nnorth: pass", "must end with something"),
        ("case 5.0: x\nexpcet NK-A1 at 0505", "not a directive"),
        ("case 5.0: x\nexpect NK-A1 elimnated", "not a directive"),
        ("case 5.0: x\nterrain ruogh 0505\nexpect turn 1", "has no 'ruogh'"),
        ("case 5.0: x\nterrain rough 5555\nexpect turn 1", "not on the map"),
        ("case 5.0: x\nhexside road 0501 0503\nexpect turn 1", "not neighbours"),
        ("case 5.0: x\nchart terrain: road, cost = 1\nexpect turn 1", "no such cell"),
        ("case 5.0: x\nexpect NK-A9 at 0505", "no unit NK-A9"),
        ("case 5.0: x\nnorth: pass\nterrain rough 0505\nexpect turn 1", "before play begins"),
        ("case 5.0: x\nnorth: move NK-A1 0507\nexpect refused", "give the rule"),
    ],
)
def test_a_badly_written_case_is_an_error(tmp_path, text, complaint):
    with pytest.raises(CaseError, match=complaint):
        run_text(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "expect NK-A1 at 0506",
        "expect NK-A1 unsupplied",
        "expect due south movement",
        "expect event moved",
        "expect battle 4 to 2 at 2-1",
        "south: pass\nexpect turn 1",
        "roll 1\nexpect turn 1",
        "north: move NK-A1 0506\nexpect refused 5.0",
        "north: move NK-A1 0507\nexpect refused 5.13",
        "north: move NK-A1 0507\nexpect NK-A1 at 0505",
        "north: move NK-A1 0507\n  dance\nexpect refused 5.0",
    ],
)
def test_a_case_fails_at_its_line_when_the_game_differs(tmp_path, text):
    with pytest.raises(AssertionError, match=r"trial\.case:\d+"):
        run_text(tmp_path, f"case 5.0: x\n{text}")
