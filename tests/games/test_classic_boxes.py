"""A classic gamebox as its owner meets it: the presets, the schema, and faults in his settings."""

import json
import tomllib

import pytest
from jsonschema import ValidationError, validate

from pbm.worlds.gamebox.importing import presets
from tests.conftest import Table, pbm
from tests.support.boxes import change, copied, module

FEATURES = {"classic/steps": "city capital"}
COUNTERS = """\
counter,side,type,attack,reduced attack,movement,start
RE-1,red,armor,6,3,6,0202
RE-2,red,infantry,4,2,4,0203
BL-1,blue,infantry,4,2,4,0505
"""


@pytest.mark.parametrize("preset", presets())
def test_each_preset_makes_a_game_that_plays_out(preset, tmp_path):
    box = tmp_path / "box"
    assert (
        pbm("gamebox", "import", module(tmp_path / "m.vmod"), box, "--rules", preset).exit_code == 0
    )
    (box / "charts/counters.csv").write_text(COUNTERS)
    hexes = box / "maps/board/hexes.csv"
    hexes.write_text(hexes.read_text().replace("unpainted", "clear"))
    change(hexes, "0505,clear,,,", f"0505,clear,,,{FEATURES.get(preset, '')}")
    for command in (("gamebox", "check", box), ("simulate", "--audit", "--scenario", box)):
        result = pbm(*command)
        assert result.exit_code == 0, result.output


def test_the_audit_does_not_take_an_owners_scenario_for_ours(tmp_path):
    box = copied(tmp_path, "classic/sicily")
    (box / "sicily.toml").rename(box / "husky.toml")
    assert pbm("new", tmp_path / "g", "--scenario", box).exit_code == 0
    assert "the players' own, and not one that pbm ships" in pbm("audit", tmp_path / "g").output


def test_the_schema_takes_the_presets_and_no_misspelling():
    schema = json.loads(pbm("gamebox", "schema").stdout)
    for path in presets().values():
        validate(settings := tomllib.loads(path.read_text()), schema)
    with pytest.raises(ValidationError):
        validate(settings | {"zones": {"leavng": "free"}}, schema)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("leaving =", "leavng =", "zones.leavng is not a setting"),
        ('"not-into-another"', '"sometimes"', "never"),
        ("DE = {", "DX = {", "DE"),
        ('"Enna, Syracuse"', '"Enna, Siracuse"', "did you mean Syracuse"),
        ('tie = "axis"', 'tie = "axes"', "did you mean axis"),
        ('blue = "allies"', 'blue = "alies"', "did you mean allies"),
        ('"1:1", "2:1"', '"2:1", "1:1"', "must rise"),
        ('crosses = ["river"]', 'crosses = ["rivr"]', "did you mean river"),
    ],
)
def test_a_bad_setting_is_a_fault_with_its_line(old, new, cause, tmp_path):
    box = copied(tmp_path, "classic/sicily")
    line = change(box / "sicily.toml", old, new)
    result = pbm("gamebox", "check", box)
    assert result.exit_code == 1 and cause in result.output, result.output
    assert f"sicily.toml, line {'' if old == 'DE = {' else line}" in result.output


def test_both_players_are_told_the_rules_with_the_owners_numbers(tmp_path):
    box = copied(tmp_path, "classic/sicily")
    change(
        box / "sicily.toml",
        'rule = "3", leaving = "not-into-another"',
        'rule = "8.14", leaving = "never"',
    )
    assert pbm("new", tmp_path / "g", "--scenario", box).exit_code == 0
    for side in ("allies", "axis"):
        report = " ".join((tmp_path / f"g/reports/000-{side}.txt").read_text().split())
        assert "can leave it only by combat (8.14)" in report


@pytest.mark.parametrize("standing", ["", "standing auto\n"])
def test_an_objective_is_not_passed_over_for_want_of_an_advance(standing, tmp_path):
    """Sicily: 5 against the 1 in Syracuse is 5:1, at which every result costs it its one step."""
    assert pbm("new", tmp_path / "g", "--scenario=classic/sicily", "--dice=practice").exit_code == 0
    game = Table(tmp_path / "g")
    game.play("allies", f"{standing}pass\nphase combat\nattack 0412 with UK-5")
    if not standing:
        assert game.status["due"][0]["kind"] == "question"
        game.play("allies", "answer 1")
    assert {u["id"]: u["hex"] for u in game.json("show")["units"]}["UK-5"] == "0412"
