"""Practice dice, and the computer as a player by hand, by mail and in simulations."""

import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

from pbm.referee.office import open_game
from pbm.worlds import catalogue
from tests.conftest import POSTMARK, SETUPS, Table, pbm
from tests.support.postbag import Postbag, address, said


def new(tmp_path, *options, scenario="moscow/korea"):
    result = pbm("new", tmp_path / "korea", "--scenario", scenario, *options)
    assert result.exit_code == 0, result.output
    return Table(tmp_path / "korea")


def simulated(scenario, *players, games=1):
    options = [f"--player={player}" for player in players]
    result = pbm("simulate", "--scenario", scenario, "--games", games, "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["games"]


def test_practice_dice_come_at_once_and_everything_says_that_they_prove_nothing(tmp_path):
    game = new(tmp_path, "--dice", "practice")
    for side, orders in (*SETUPS.items(), ("north", "pass")):
        game.play(side, orders)
    assert "Practice dice: " in game.play("north", "attack 0440 with NK-I1 NK-I2 NK-I3").output
    assert (game.status["page_due"], game.status["rolls"]) == (None, 1)
    report, audit = game.report("north"), game.json("audit")
    assert "PRACTICE dice, which prove nothing" in report and "beacon" not in report
    assert audit["ok"] and [page["dated_by"] for page in audit["pages"]] == ["practice"]
    assert audit["rolls"][0]["die"] == (audit["rolls"][0]["volume"] % 6 or 6)
    told = " ".join(pbm("audit", game.path).output.split())
    assert "prove nothing" in told and "witnessed" not in told and "beacon" not in told
    with ZipFile(archive := game.export()) as zipped:
        assert "PRACTICE" in zipped.read("README.txt").decode()
        script = zipped.extract("verify.py", tmp_path)
    assert subprocess.run([sys.executable, script, archive], capture_output=True).returncode == 0
    assert pbm("audit", archive).exit_code == 0


def test_stock_dice_stay_the_default_and_the_computer_waits_for_them(tmp_path):
    game = new(tmp_path, "--player", "north=computer")
    assert (
        "The computer writes letter 1"
        in pbm("adjudicate", game.path, "--postmark", POSTMARK).output
    )
    game.play("south", SETUPS["south"] + "standing no interception")
    assert game.status["page_due"] == "1978-06-06" and not game.status["rolls"]
    assert not list((game.path / "reports").glob("*-north*"))
    assert game.page(*[1] * 20).exit_code == 0 and game.status["rolls"]
    assert game.json("audit")["ok"]


def test_a_side_passes_between_the_computer_and_a_person(tmp_path):
    game = new(tmp_path, "--dice", "practice", "--player", "north=ann@example.org")
    game.act("player", "north", "computer")
    assert [due["side"] for due in game.status["due"]] == ["south"]
    game.act("player", "north", "bob@example.org")
    game.play("south", SETUPS["south"])
    assert [due["side"] for due in game.status["due"]] == ["north"]
    with open_game(game.path) as office:
        assert office.referee.log.register("players") == {"north": "bob@example.org"}


@pytest.mark.usefixtures("no_pictures")
@pytest.mark.parametrize("dice", ["practice", "stock"])
def test_the_mail_office_has_the_computer_write(tmp_path, dice):
    bag = Postbag(tmp_path / "office")
    game = bag.new("korea", "--dice", dice, "--player=north=computer", sides=["south"])
    (welcome,) = bag.run()
    assert welcome["To"] == address("south") and game.status["letters"] == 1
    news = bag.ask("south", SETUPS["south"] + "standing no interception")
    assert game.status["letters"] >= 4 and not bag.trouble
    assert ("PRACTICE" in said(news)) == (dice == "practice") == (not game.status["page_due"])


def test_the_south_does_not_start_the_war_against_a_north_that_passes():
    (game,) = simulated("moscow/korea", "north=pass", "south=computer")
    assert (game["winners"], game["turns"], game["rolls"]) == ([], 10, 0)


@pytest.mark.parametrize(
    ("scenario", "side", "other"),
    [
        ("moscow/korea", "north", "south"),
        ("red-star/01-tank-battle", "us", "ussr"),
        ("red-star/01-tank-battle", "ussr", "us"),
    ],
)
def test_it_beats_a_player_who_passes(scenario, side, other):
    (game,) = simulated(scenario, f"{side}=computer", f"{other}=pass")
    assert game["winners"] == [side] and game["rolls"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "call",
    [
        "moscow/korea --option fog",
        "moscow/mideast --option fog --option nuclear",
        "moscow/nato --letters 8",
        "moscow/1998 --letters 10",
        "red-star/06-airmobile-delay --option hidden --option nuclear",
        "red-star/10-airmobile-attack --option hidden --option observation",
        "ww3/three-way --option armageddon --letters 30",
        "gulf/war --option nuclear",
        "gulf/gulf --option uncertainty --letters 40",
    ],
)
def test_its_letters_are_accepted_and_pass_the_audit(call):
    sides = catalogue.load_world(call.split()[0]).sides
    players = [f"--player={side}=computer" for side in sides]
    result = pbm("simulate", "--scenario", *call.split(), *players, "--audit")
    assert result.exit_code == 0, result.output


def test_a_simulation_names_a_player_that_it_does_not_know():
    for player, words in (("north=ann", "computer, random or pass"), ("east=pass", "no side")):
        result = pbm("simulate", "--scenario", "moscow/korea", "--player", player)
        assert result.exit_code == 2 and words in result.output


@pytest.mark.parametrize("listing", catalogue.scenarios(), ids=lambda listing: listing.id)
def test_each_scenario_has_a_line_a_picture_and_a_record(listing):
    assert listing.about and catalogue.picture_of(listing.id)
    told = " ".join(pbm("scenarios", listing.id).output.split())
    assert (
        f"{listing.id} {listing.record.turns} {listing.record.letters} {listing.sides[0]}" in told
    )
