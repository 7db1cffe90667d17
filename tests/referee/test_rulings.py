"""A referee's rulings in World War 3 and Persian Gulf."""

import pytest

from tests.conftest import Table, pbm


def opened(tmp_path, scenario):
    game = Table(tmp_path / "game")
    assert pbm("new", game.path, "--scenario", scenario).exit_code == 0
    return game


def places(game):
    return {unit["id"]: unit["place"] for unit in game.json("show")["units"]}


def test_a_gulf_ruling_moves_removes_and_restores(tmp_path):
    game = opened(tmp_path, "gulf/war")
    game.act("move", "US-7M", "2635")
    game.act("move", "SU-Su25a", "Persian-Gulf")
    game.act("remove", "SU-60R")
    assert places(game)["SU-60R"] == "eliminated"
    game.act("restore", "SU-60R", "5527")
    now = places(game)
    assert (now["US-7M"], now["SU-60R"]) == ("2635", "5527")
    assert now["SU-Su25a"] == "Persian-Gulf, available"
    assert game.json("audit")["ok"]


def test_a_gulf_ruling_must_leave_a_position_that_could_arise(tmp_path):
    game = opened(tmp_path, "gulf/war")
    before = places(game)
    for words, cause in [
        (("move", "SU-60R", "4230"), "free of the enemy"),
        (("move", "SU-60R", "3417"), "it is neutral"),
        (("move", "SU-60R", "5316"), "stacking points"),
        (("move", "SU-Su25a", "5527"), "is not a theater"),
        (("restore", "SU-60R", "5527"), "is in play"),
    ]:
        assert cause in game.try_act(*words).stderr
    assert places(game) == before


@pytest.fixture
def war(tmp_path):
    game = opened(tmp_path, "ww3/standard")
    game.play("east", "pass")
    game.play("west", "pass")
    return game


def test_a_ww3_ruling_takes_a_force_by_its_name(war):
    war.act("move", "US-2040", "2009")
    assert "US-2040" not in places(war)
    war.act("remove", "US-2009")
    assert "US-2009" not in places(war)
    war.act("restore", "1xUS-lost", "2040")
    assert "US-2040" in places(war)
    assert "there is no 9xUS-2040" in war.try_act("remove", "9xUS-2040").stderr
    assert "only lost units" in war.try_act("restore", "US-2040", "2009").stderr
    assert war.json("audit")["ok"]
