"""The first form of each side, in every scenario."""

from random import Random

import pytest

from pbm.engine.autoplay import RandomPlayer
from pbm.engine.due import letters_due
from pbm.engine.judge import judge
from pbm.letters.reader import read_letter
from pbm.letters.written import find_letter
from pbm.referee.simulation import Simulation
from pbm.reports.reporter import Reporter
from pbm.reports.templates import Templates
from pbm.worlds.catalogue import load_world, scenarios
from tests.conftest import SETUPS, pbm

HEADING = "\n# Suggested standing orders"


def first_forms(scenario):
    """With the referee as it stands, in a game whose players file nothing."""
    world = load_world(scenario)
    game = Simulation(world, 12, "war")
    reporter, seen = Reporter(game.log, game.referee.game, Templates()), set()
    while seen != set(world.sides) and not game.referee.status.finished:
        position = game.referee.position
        for wanted in letters_due(position)[:1]:
            if wanted.side not in seen:
                seen.add(wanted.side)
                yield (
                    game.referee,
                    wanted,
                    reporter.form(position.seen_by(wanted.side), wanted.side),
                )
        game.play(game.referee.status.letters + 1)
    assert seen == set(world.sides)


@pytest.mark.parametrize("scenario", [listed.id for listed in scenarios()])
def test_a_first_form_suggests_standing_orders_that_are_taken_without_a_word(scenario):
    for referee, wanted, form in first_forms(scenario):
        assert HEADING in form and not find_letter(form).is_filled
        assert max(map(len, form.splitlines())) <= 68
        reading = read_letter(
            form.replace("\nend\n", "\npass\nend\n"), referee.game, referee.position
        )
        assert not reading.faults
        letter = RandomPlayer(referee.game, "war", Random(1)).write(referee.position, wanted)
        letter.standing = reading.letter.standing
        remarks = judge(referee.game, referee.position, wanted, letter).remarks
        lines = {order.line for order in letter.standing}
        assert lines and not [remark for remark in remarks if remark.line in lines]


def test_only_a_sides_first_form_suggests_them(fresh):
    assert HEADING in pbm("draft", fresh.path, "--side", "north").stdout
    fresh.play("north", SETUPS["north"])
    assert HEADING in pbm("draft", fresh.path, "--side", "south").stdout
    fresh.play("south", SETUPS["south"])
    assert HEADING not in pbm("draft", fresh.path, "--side", "north").stdout


def test_they_do_not_displace_those_that_are_on_file(fresh, tmp_path):
    filing = tmp_path / "filing.txt"
    filing.write_text("game korea\nside north\nstanding lose strongest\nend\n")
    assert fresh.send(filing).exit_code == 0
    assert HEADING not in pbm("draft", fresh.path, "--side", "north").stdout
