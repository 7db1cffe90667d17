"""The game that docs/architecture.md builds, played through the real referee."""

import re
import shutil
import sys
import tomllib
from collections import Counter
from pathlib import Path
from types import ModuleType

import pytest

from pbm.engine import due, loop
from pbm.engine.events import Facts
from pbm.engine.game import Revision
from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.interventions import Ruling
from pbm.engine.judge import judge
from pbm.engine.letter import IllegalOrderError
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
from tests.conftest import pbm

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
BLOCKS = re.findall(r"(?s)```\w+\n(.*?)```", PAGE.read_text(encoding="utf-8"))
SOURCE, SCENARIO, FORMS, EVENTS = BLOCKS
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


def test_an_old_game_is_audited_by_the_rules_of_its_revision(monkeypatch):
    simulation, module = Simulation(world(APART), 1, "test"), sys.modules["crossroads"]
    simulation.play()
    game, end = module.Crossroads, module.Board.end
    monkeypatch.setattr(game, "revisions", (*game.revisions, Revision(2, "9.9", "Nobody wins.")))

    def mended(board, winner, rule):
        end(board, winner if board.predates(2) else None, rule)

    monkeypatch.setattr(module.Board, "end", mended)
    assert simulation.referee.status.winner and not audit(simulation.log).problems
    assert not game(world(APART)).play(simulation.referee.position).predates(2)


def test_the_referee_cannot_put_two_units_in_a_hex():
    game = installed.game_for(world(APART))
    with pytest.raises(IllegalOrderError, match="0503"):
        game.rule(loop.begin(game), Ruling("move", "B1", "0503"))


@pytest.fixture
def templates(tmp_path, monkeypatch):
    ours = shutil.copytree(shipped("templates"), tmp_path / "templates")
    monkeypatch.setattr("pbm.reports.templates.shipped", lambda _: ours)
    (ours / "crossroads").mkdir()
    for name in ("house_rules", "names", "scores", "summary"):
        (ours / "crossroads" / f"{name}.j2").touch()
    (ours / "crossroads" / "forms.j2").write_text(FORMS)
    (ours / "crossroads" / "events.j2").write_text(EVENTS)
    return ours / "crossroads"


def test_a_missing_template_or_macro_is_named_and_no_game_is_made(tmp_path, templates):
    (templates / "forms.j2").write_text("")
    with pytest.raises(PbmError, match=r"crossroads/forms\.j2 has no macro `movement`"):
        new_game(tmp_path / "game", world(APART))
    (templates / "forms.j2").unlink()
    with pytest.raises(PbmError, match=r"no template crossroads/forms\.j2"):
        new_game(tmp_path / "game", world(APART))
    assert not (tmp_path / "game").exists()


def test_its_scenario_and_templates_give_reports_that_tell_a_battle(tmp_path, templates):
    units = [" ".join(unit) for unit in tomllib.loads(SCENARIO)["scenario"]["units"]]
    new_game(game := tmp_path / "game", world(units), dice="practice")
    (letter := tmp_path / "1.txt").write_text(
        "game game\nside red\nletter 1\nmove R1 to 0303\nend\n"
    )
    assert pbm("adjudicate", game, letter).exit_code == 0
    report = " ".join(pbm("report", game, "--side", "blue").stdout.split())
    assert "R1 moves to 0303." in report and "R1 attacks B1 at 2-1" in report
    assert "so the die is" in report and "# Move each unit" in report
