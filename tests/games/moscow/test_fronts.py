"""The three fronts, whole: their start, the manual's turn, and simulated games."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from pbm.engine.autoplay import RandomPlayer
from pbm.engine.due import letters_due
from pbm.games.moscow.rules import stacking, victory
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from tests.conftest import Table, pbm
from tools import measure_fronts

MANUAL = (Path(__file__).parents[3] / "docs" / "games" / "moscow.md").read_text(encoding="utf-8")
OPTIONS = {
    "moscow/mideast": ["nuclear"],
    "moscow/china": ["nuclear", "additional-forces"],
    "moscow/nato": ["nuclear", "reliability"],
}


@pytest.mark.parametrize("scenario", OPTIONS)
def test_the_margin_is_in_reach_and_the_manual_has_the_figures(scenario):
    board = measure_fronts.at_the_start(scenario)
    assert measure_fronts.points_in_reach(board, board.sides[0]) >= board.scenario.margin
    assert measure_fronts.row(scenario, board) in MANUAL


@pytest.mark.parametrize(
    ("scenario", "hexes"),
    [("moscow/nato", ["3405", "2805"]), ("moscow/china", ["0130", "1536"]), ("moscow/mideast", [])],
)
def test_only_the_printed_stacks_are_over_the_limit(scenario, hexes):
    board = measure_fronts.at_the_start(scenario)
    assert [h for side in board.sides for h in stacking.overstacked_hexes(board, side)] == hexes
    assert [victory.points(board, side) for side in board.sides] == [0, 0]


def test_the_turn_in_the_manual_plays_as_it_says(tmp_path):
    assert pbm("new", tmp_path / "mideast", "--scenario", "moscow/mideast").exit_code == 0
    table = Table(tmp_path / "mideast")
    setup, *letters = re.findall(r"```(us|ussr)\n(.*?)```", MANUAL, re.DOTALL)
    table.play(*setup)
    table.play("ussr", "pass")
    assert table.hex_of("AF-X2T") == "0526"
    dice, said = iter([(3,), (1, 6)]), ""
    for side, orders in letters:
        said += table.play(side, orders).output
        if table.status["page_due"]:
            table.page(*next(dice))
    assert "12 to 18 is 1-2" in said and "37 to 6 is 6-1" in said
    assert [table.hex_of(unit) for unit in ("SU-6R", "IR-3T", "TK-FD")] == [None, "2210", "2903"]
    assert table.status["due"] == [{"side": "ussr", "letter": 8, "kind": "movement"}]


@pytest.mark.slow
@pytest.mark.parametrize("scenario", OPTIONS)
def test_a_simulated_game_ends_and_passes_its_audit(scenario, tmp_path):
    options = [word for option in OPTIONS[scenario] for word in ("--option", option)]
    result = pbm("simulate", "--scenario", scenario, *options, "--audit", "--out", tmp_path / "g")
    assert result.exit_code == 0, result.output
    assert Table(tmp_path / "g").status["finished"]
    for happening in ("eliminated", "captured", "moved rail", "mobilized", "audited"):
        assert f"  {happening}\n" in result.output


@pytest.mark.parametrize(("seed", "whim"), [(3, "1 4"), (5, 5)])
def test_a_drafted_first_move_meets_the_duty_to_close(seed, whim):
    """In one, an HQ is called from a stack of four. In the other, to where another HQ has gone."""
    game = Simulation(load_world("moscow/nato"), seed, "nato")
    game.play(letters=3)
    (wanted,) = letters_due(game.referee.position)
    player = RandomPlayer(game.referee.game, "nato", Random(whim))
    letter = "\n".join(player.write(game.referee.position, wanted).lines())
    assert game.referee.check(letter.encode(), "it").faults == []


def test_a_json_letter_can_name_a_stack(tmp_path):
    pbm("new", tmp_path / "nato", "--scenario", "moscow/nato")
    table, stack = Table(tmp_path / "nato"), {"units": ["stack-3404"]}
    move = {"order": "move", **stack, "goal": "3403", "clauses": [{"order": "carry", **stack}]}
    letter = tmp_path / "letter.json"
    letter.write_text(json.dumps({"game": "nato", "side": "us", "letter": 1, "orders": [move]}))
    assert table.send(letter).exit_code == 0
    assert {table.hex_of(unit) for unit in ("WG-5T", "WG-4I", "WG-2C", "BG-1Z")} == {"3403"}


def test_china_can_reach_each_level_at_about_a_hex_a_turn():
    turns, levels = (5, 10, 15, 20, 26), [24, 96, 168, 221, 261]
    hexes = measure_fronts.hexes_for_china(levels)
    assert all(0 < far <= 1.2 * turn for far, turn in zip(hexes, turns, strict=True))
