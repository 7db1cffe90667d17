"""Hidden movement: nothing that a side is given depends on what it cannot see."""

import json
import re
from zipfile import ZipFile

import pytest

from pbm.log import receipts
from pbm.referee.simulation import Simulation
from pbm.reports.reporter import Reporter
from pbm.reports.templates import Templates
from pbm.worlds.catalogue import load_world
from tests.conftest import POSTMARK, Table, pbm
from tests.games.moscow.test_moscow_fog import on_screen

SCENARIO = "red-star/10-airmobile-attack"
# The twins have two counters in each of five hexes of cover. They differ in what the counters are,
# in whether there are dummies or a battalion among them, and in their standing orders.
TWINS = {
    "one": """
        place SU-211 SU-212 2327
        place SU-111 SU-112 2529
        place SU-011 SU-301 2429
        place SU-213 SU-511 1436
        place SU-302 SU-512 1635
        standing fire at any odds 3-1
        standing retreat to 2529
    """,
    "two": """
        place SU-111 SU-D1 1635
        place SU-D2 SU-511 1436
        place SU-302 SU-512 2429
        place SU-210 SU-011 2529
        place SU-112 SU-301 2327
        standing flak never
        standing auto
    """,
}
PLAY = [
    ("us", "place US-210 US-220 1148\nplace US-230 US-110 1248\nplace US-031 US-D1 US-601 1348"),
    ("us", "nuke 2529 with 1kt"),
    ("us", "fly US-601 to 1844\ndrop US-261 2946"),
    ("us", "move US-210 1147\nsplit US-210"),
    ("ussr", "pass"),
    ("ussr", "pass"),
    ("ussr", "move SU-X3 1636\n  if sighting stop"),
    ("us", "pass"),
]
PROBES = [
    *(f"fire {target} with US-110" for target in ("SU-X3", "SU-111", "SU-D1", "SU-210", "SU-X99")),
    *(f"bombard {target} with US-031 strikes 1" for target in ("1635", "SU-X4", "SU-011", "1436")),
    "fly US-601 to 1638\nbombard 1636 with US-601",
    "fly US-601 to 1738\nrelocate US-601 to 1636 1436",
    "drop US-262 1834\nbombard 1635 with US-031\nphase movement\nassault 1635 with US-262",
    "pass\nphase movement\nmove US-211 to 1636\nmove SU-211 1637\nsplit SU-210",
    "standing fire at tanks with SU-111",
]
_RECEIPT = re.compile(f"{receipts.BEGIN}.*?{receipts.END}", re.DOTALL)
"""Salted, so it differs even between two games that are the same."""


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    games = []
    for name, setup in TWINS.items():
        game = Table(tmp_path_factory.mktemp(name) / "twin")
        options = ("--option", "hidden", "--option", "nuclear-us")
        assert pbm("new", game.path, "--scenario", SCENARIO, *options).exit_code == 0
        for side, orders in (("ussr", setup), *PLAY):
            game.play(side, orders)
            if game.status["page_due"]:
                game.page(*[6, 1] * 6)
        games.append(game)
    return games


def same(twins, look):
    one, two = map(look, twins)
    assert one == two
    return one


def test_the_twins_give_the_us_the_same_reports(twins):
    def reports(game):
        paths = sorted((game.path / "reports").glob("*-us[.-]*"))
        return {path.name: _RECEIPT.sub("", path.read_text(encoding="utf-8")) for path in paths}

    told = same(twins, reports)
    pads = [name for name in told if name.endswith("-pad.html")]
    assert len(told) - len(pads) == 2 * (len(PLAY) + 2) and len(pads) == 6
    assert "SU-X7 is eliminated" in told["003-us.txt"] and "SU-X3 moves" in told["008-us.txt"]


@pytest.mark.parametrize(
    "command",
    [("show", "--json"), ("show", "--side", "us"), ("draft", "--side", "us"), ("status",)],
)
def test_and_the_same_views_and_forms(twins, command):
    def output(game):
        return pbm(command[0], game.path, *command[1:]).output.replace(str(game.path), "DIR")

    assert same(twins, output)


@pytest.mark.parametrize("orders", PROBES)
def test_and_the_same_verdict_on_any_letter(twins, orders):
    def verdict(game):
        return pbm("check", game.path, game.letter("us", orders), "--postmark", POSTMARK).output

    assert "letter 10 from us" in same(twins, verdict)


def test_and_the_same_steps_on_screen_and_letter_from_the_computer(twins):
    told, _, letters, _ = same(twins, lambda game: on_screen(game, "us"))
    assert told and letters


def test_and_the_same_archive_which_passes_its_audit(twins):
    def rows(game):
        archive = game.export("--side", "us")
        assert pbm("audit", archive).exit_code == 0
        with ZipFile(archive) as zipped:
            names = [name for name in zipped.namelist() if name.startswith("log/")]
            entries = [json.loads(zipped.read(name)) for name in sorted(names)]
        return [[entry.get(table) for table in ("letters", "events", "rolls")] for entry in entries]

    assert len(same(twins, rows)) > len(PLAY)


def test_but_the_soviet_player_sees_the_difference(twins):
    one, two = (game.report("ussr") for game in twins)
    assert "SU-X3 BRDM(A)" in one and "SU-X3 T-62" in two


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 4])
def test_no_report_of_a_whole_game_names_a_unit_before_it_is_turned_up(seed):
    world = load_world(SCENARIO, options=("hidden", "observation"))
    game = Simulation(world, seed, "trial")
    game.play(letters=30)
    reporter, shown = Reporter(game.log, game.referee.game, Templates()), set()
    for letters in range(2, game.referee.status.letters):
        for number in game.log.span(letters):
            changes = (
                c for e in game.log.entry(number).events for c in e.changes if not e.audience
            )
            shown.update(change[3] for change in changes if change[0::2][:2] == ["mark", "face"])
        for side, enemy in (("us", r"SU-D?\d+"), ("ussr", r"US-(?!6)D?\d+")):
            named = set(re.findall(enemy, reporter.text(side, letters)))
            assert named <= shown, f"report {letters} for {side}"
    assert len(shown) > 10


@pytest.mark.parametrize(("options", "is_shown"), [((), True), (("hidden",), False)])
def test_the_score_is_kept_from_everyone_under_hidden_movement(options, is_shown):
    game = Simulation(load_world(SCENARIO, options=options), 1, "trial")
    game.play(letters=4)
    reporter = Reporter(game.log, game.referee.game, Templates())
    for side in ("us", "ussr", None):
        assert ("Now the US holds" in reporter.text(side, 3)) == is_shown


def test_the_fingerprint_hangs_on_no_mark_that_has_no_marker():
    game = Simulation(load_world(SCENARIO, options=("hidden",)), 1, "trial")
    game.play(letters=2)
    board = game.referee.game.play(game.referee.position.copy())
    marks = ("fired", "spent", "halted", "empty", "tripling", "burst")
    board.set_marks(board.troops("us")[:1], dict.fromkeys(marks, True))
    assert board.position != game.referee.position
    assert board.position.fingerprint() == game.referee.position.fingerprint()


def test_only_the_owner_reads_a_code_beside_the_name_on_its_back(twins):
    told = {
        side: (twins[0].path / "reports" / f"008-{side}.txt").read_text(encoding="utf-8")
        for side in ("us", "ussr")
    }
    assert "SU-X3 (SU-302) moves" in told["ussr"] and "SU-X3 moves" in told["us"]


def test_the_roster_gives_a_hidden_two_point_unit_its_code_and_state_alone(twins):
    assert "(SU-210, face down)" in twins[1].report("ussr", "--at", 1)


def test_the_enemy_does_not_read_of_a_waiver(tmp_path):
    game = Table(tmp_path / "game")
    assert pbm("new", game.path, "--scenario", SCENARIO, "--option", "hidden").exit_code == 0
    waiver = ("ussr", TWINS["one"] + "standing no defensive")
    for side, orders in (waiver, PLAY[0], ("us", "pass"), ("us", "pass")):
        game.play(side, orders)
    assert "You have waived" in game.report("ussr") and "waived" not in game.report("us")


def test_the_public_archive_of_a_running_game_passes_its_audit(tmp_path):
    options = ("--option", "hidden", "--letters", 25, "--seed", 4, "--out", tmp_path / "game")
    assert pbm("simulate", "--scenario", SCENARIO, *options).exit_code == 0
    game = Table(tmp_path / "game")
    for whose in ((), ("--side", "us"), ("--side", "ussr")):
        result = pbm("audit", game.export(*whose))
        assert result.exit_code == 0, result.output
