"""The game that docs/architecture.md builds, played through the real referee."""

import re
import shutil
import sys
from collections import Counter
from pathlib import Path
from types import ModuleType

import pytest

from pbm.engine import due, loop
from pbm.engine.events import Facts
from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.judge import judge
from pbm.engine.play import winners_of
from pbm.engine.steps import Roll
from pbm.engine.world import World
from pbm.errors import PbmError
from pbm.files.shipped import shipped
from pbm.letters.reader import read_letter
from pbm.referee.audit import audit
from pbm.referee.office import new_game
from pbm.referee.simulation import Simulation
from pbm.worlds import installed

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
(SOURCE,) = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text(encoding="utf-8"))
TERRAIN = {"0303": "town", "0202": "woods"}
APART = ["R1 red 4 0101", "R2 red 2 0103", "B1 blue 4 0505", "B2 blue 2 0503"]


@pytest.fixture(autouse=True)
def _installed(monkeypatch):
    monkeypatch.setattr(Facts, "kinds", [])  # its kinds have no templates
    monkeypatch.setitem(sys.modules, "crossroads", module := ModuleType("crossroads"))
    exec(compile(SOURCE, PAGE, "exec"), vars(module))
    monkeypatch.setattr(installed, "rules_of", lambda _: module.Crossroads)


def world(units):
    numbers = [f"0{row}0{column}" for row in range(1, 6) for column in range(1, 6)]
    hexes = {number: Hex(terrain=TERRAIN.get(number, "clear")) for number in numbers}
    invented = {"title": "Crossroads", "source": "stand-in"}
    return World(
        id="crossroads/town",
        briefing="Hold the town.",
        sides=("red", "blue"),
        map=HexMap(numbering="rows-up-even-right", hexes=hexes, **invented),
        charts=(),
        scenario={"units": [unit.split() for unit in units]},
        **invented,
    )


def red_writes(units, *orders):
    game = installed.game_for(world(units))
    position = loop.begin(game).position
    text = "\n".join(["game test", "side red", "letter 1", *orders, "end"])
    letter = read_letter(text, game, position).letter
    return game, judge(game, position, due.letters_due(position)[0], letter)


def test_it_takes_under_150_lines():
    assert len(SOURCE.splitlines()) < 150


@pytest.mark.parametrize(
    ("orders", "rules"),
    [
        (["move R1 to 0104"], []),
        (["move R1 to 0105"], ["2"]),
        (["move R1 to 0102", "move R1 to 0101"], ["2"]),
        (["move R1 to 0103"], ["4"]),
        (["move B1 to 0504"], ["1"]),
    ],
)
def test_a_move_is_judged_by_cost_stacking_and_owner(orders, rules):
    assert [fault.rule for fault in red_writes(APART, *orders)[1].faults] == rules


def test_a_zone_of_control_ends_a_move():
    units = ["R1 red 4 0101", "B1 blue 4 0202"]  # whose zone holds 0102 and 0201
    assert red_writes(units, "move R1 to 0102")[1].faults == []
    assert [fault.rule for fault in red_writes(units, "move R1 to 0104")[1].faults] == ["2"]


@pytest.mark.parametrize(("die", "place"), [(1, "lost"), (4, "0204"), (6, "0304")])
def test_a_battle_at_two_to_one(die, place):
    game, judgment = red_writes(["R1 red 4 0301", "B1 blue 2 0304"], "move R1 to 0303")
    loop.run(game, judgment.play, [Roll(1, die)])
    assert judgment.play.unit("B1").place == place


def test_whole_games_end_and_pass_their_audit():
    winners = Counter()
    for seed in range(12):
        simulation = Simulation(world(APART), seed, "test")
        simulation.play()
        assert simulation.referee.status.finished
        assert not audit(simulation.log).problems
        winners.update(winners_of(simulation.referee.position))
    assert set(winners) == {"red", "blue"}


def test_with_the_least_templates_it_writes_reports(tmp_path, monkeypatch):
    ours = shutil.copytree(shipped("templates"), tmp_path / "templates")
    monkeypatch.setattr("pbm.reports.templates.shipped", lambda _: ours)
    with pytest.raises(PbmError, match="crossroads/"):
        new_game(tmp_path / "game", world(APART))
    assert not (tmp_path / "game").exists()
    (ours / "crossroads").mkdir()
    for name in ("events", "house_rules", "names", "scores", "summary"):
        (ours / "crossroads" / f"{name}.j2").touch()
    (ours / "crossroads" / "forms.j2").write_text("{% macro movement(f) %}Move now.{% endmacro %}")
    report = new_game(tmp_path / "game", world(APART))
    assert any("# Move now." in path.read_text() for path in report if path.suffix == ".txt")
