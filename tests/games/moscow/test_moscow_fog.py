"""Fog of war: twin games that differ only in a hidden fact give its reader the same bytes."""

import json
import re
import shutil
from random import Random
from zipfile import ZipFile

import pytest

from pbm.engine.autoplay import Computer
from pbm.engine.due import letters_due
from pbm.games.moscow.rules import camouflage
from pbm.log import receipts
from pbm.referee.authority import Authority
from pbm.referee.folder import Folder
from pbm.referee.office import open_game
from pbm.referee.seat import Seat
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from tests.conftest import POSTMARK, SETUPS, Table, pbm
from tests.engine.test_dealer import SIGNER, dealt
from tests.referee.test_audit import sql
from tests.support.postbag import Postbag, address

_RECEIPT = re.compile(f"{receipts.BEGIN}.*?{receipts.END}", re.DOTALL)
_HASH = re.compile(r"\b[0-9a-f]{64}\b")
_SALTED = {"entries": ("time", "signature"), "secrets": ("salt",)}
"""With the hashes, these differ even between two games that are the same."""


def unsalted(text):
    return _HASH.sub("HASH", _RECEIPT.sub("", text))


def kept(referee, folder):
    """A game that was played in memory, which is quick, with its last reports."""
    Folder(folder / "twin").create(referee.log.db, SIGNER)
    assert pbm("adjudicate", folder / "twin").exit_code == 0
    return Table(folder / "twin")


def copy_of(game, folder):
    return Table(shutil.copytree(game.path, folder / "twin"))


def printed(game, command, *options):
    result = pbm(command, game.path, *options)
    return result.exit_code, unsalted(result.output.replace(str(game.path.parent), ""))


def whose(side):
    return ("--side", side) if side else ()


def files_in(folder, pattern):
    paths = sorted(folder.glob(pattern))
    assert paths
    return {path.name: unsalted(path.read_text(encoding="utf-8")) for path in paths}


def reports(game, side):
    """As text, as HTML with the map, and the pads."""
    return files_in(game.path / "reports", f"*-{side}[.-]*")


def archive(game, side):
    with ZipFile(game.export(*whose(side))) as zipped:
        members = {name: unsalted(zipped.read(name).decode()) for name in zipped.namelist()}
    for name in (name for name in members if name.startswith("log/")):
        members[name] = json.loads(members[name])
        for table, columns in _SALTED.items():
            for row in members[name].get(table, ()):
                row.update(dict.fromkeys(columns))
    return members


def audit(game, side):
    status, text = printed(Table(game.export(*whose(side))), "audit")
    assert status == 0, text
    return text


def book(game, side):
    assert pbm("report", game.path, "--book", *whose(side)).exit_code == 0
    return files_in(game.path / "book", "*.*")


def views(game, side):
    picture = game.path.parent / "map.svg"
    commands = [("show", "--json"), ("report", "--html"), ("map", "--whole", "-o", picture)]
    commands += [("draft",), ("draft", "--auto", "--seed", 1)] if side else []
    shown = [printed(game, *command, *whose(side)) for command in commands]
    assert not any(status for status, _ in shown), shown
    status = printed(game, "status"), game.status | {"head": "", "signer": ""}
    return shown, picture.read_bytes(), status, side and on_screen(game, side)


def on_screen(game, side):
    """The steps of `pbm play`, and the letter that the computer would write."""
    with open_game(game.path) as office:
        seat, referee = Seat(office, side), office.referee
        steps = seat.replay.steps(seat.news()["story"])
        pictures = [seat.replay.picture(step.entry, step.first, step.last) for step in steps]
        due = [each for each in letters_due(referee.position) if each.side == side]
        letters = [Computer(referee.game, "twin", Random).write(referee.position, d) for d in due]
    told = [[passage.text for passage in step.passages] for step in steps]
    return (
        told,
        pictures,
        [letter.lines() for letter in letters],
        [(s.first, s.last) for s in steps],
    )


def verdict(game, side, orders):
    return printed(game, "check", game.letter(side, orders), "--postmark", POSTMARK)


def same(twins, look, *how):
    one, two = (look(game, *how) for game in twins)
    assert one == two
    return one


def differ(twins, look, *how):
    one, two = (look(game, *how) for game in twins)
    return one != two


# Camouflage, in Korea. The South has an infantry and an armored division, which are {a} and {b} in
# one twin, and {b} and {a} in the other. The North reads.

SOUTH = """
    place SK-I8 SK-I9 0440
    place SK-I1 SK-I2 SK-I3 0340
    place SK-I10 SK-I11 0441
    place SK-1C SK-I12 SK-I13 SK-I14 {a} 0542
    place SK-I4 SK-F1 SK-F2 SK-F3 0341
    place SK-I5 SK-I6 SK-I7 0241
    place SK-I16 {b} 0442
    place SK-I17 SK-I18 SK-A2 0243
    top SK-I4 SK-I16 SK-I17
"""
MOVES = "move SK-I18 {route}\nmove SK-A2 {other_route}"
ATTACK = """
    attack 0641 with SK-1C SK-I12
      displace {b} to 0343
      advance SK-1C to 0641
"""
"""The HQ cannot advance, since it would leave four divisions behind."""
HIDDEN = (
    {"a": "SK-I15", "b": "SK-A1", "route": "0242 0241 0341", "other_route": "0343 0442"},
    {"a": "SK-A1", "b": "SK-I15", "route": "0344 0443 0442", "other_route": "0242 0342 0341"},
)
PROBES = [
    "attack 0542 with NK-I7 NK-I8",
    "attack 0542 with stack 0541\n defender retreats 0442 0343 0243\n advance stack 0541 to 0542",
    *(f"attack 0542 with NK-I7\n defender retreats {u} 0543" for u in ("SK-A1", "SK-I15")),
    "attack 0542 with NK-I7\n defender retreats stack 0542 0543\n displace stack 0442 to 0343",
    "attack 0542 with NK-I7\n defender retreats 0442\n displace SK-A1 to 0343\n lose SK-A1",
    "attack 0442 with NK-I7\nattack 0542 with SK-A1\nattack 0542 with ?0542a",
    "attack 0542 with NK-I7\nphase mechanized\nmove NK-A1 to 0442\nmove SK-A1 0543\ntop SK-I15",
    "standing retreat to 0542\nattack 0542 with stack 0542",
]


@pytest.fixture(scope="module")
def korea(tmp_path_factory):
    """The twins at three points: the North's combat, the South's dice, and the North's move."""
    stages = {"combat": [], "dice": [], "move": []}
    for hidden in HIDDEN:
        game = Table(tmp_path_factory.mktemp("move") / "twin")
        assert pbm("new", game.path, "--scenario", "moscow/korea", "--option", "fog").exit_code == 0
        game.play("north", SETUPS["north"] + "standing auto")
        game.play("south", SOUTH.format(**hidden))
        game.play("north", "pass")
        stages["combat"].append(copy_of(game, tmp_path_factory.mktemp("combat")))
        game.play("north", "pass\nphase mechanized\npass")
        game.play("south", MOVES.format(**hidden))
        game.play("south", ATTACK.format(**hidden) + "phase mechanized\npass")
        stages["dice"].append(copy_of(game, tmp_path_factory.mktemp("dice")))
        game.page(1)
        stages["move"].append(game)
    return stages


def test_the_twins_give_the_enemy_the_same_reports_and_pads(korea):
    told = same(korea["move"], reports, "north")
    assert "SK-1C does not advance: units that are out of sight" in told["006-north.txt"]
    assert "006-north-pad.html" in told


@pytest.mark.parametrize("side", ["north", None])
@pytest.mark.parametrize("look", [views, archive, audit, book])
def test_and_the_same_of_all_else(korea, look, side):
    same(korea["move"], look, side)


def test_and_the_same_form_and_draft_for_an_attack(korea):
    same(korea["combat"], views, "north")
    letters = [game.letter("north", PROBES[0]) for game in korea["combat"]]
    filled = same(korea["combat"], printed, "draft", "--side", "north", "--fill", letters[0])
    assert "defender retreats" in filled[1]


@pytest.mark.parametrize("orders", PROBES)
def test_and_the_same_verdict_on_any_letter(korea, orders):
    assert "letter 4 from north" in same(korea["combat"], verdict, "north", orders)[1]


def test_the_probes_are_both_good_and_faulty(korea):
    assert [verdict(korea["combat"][0], "north", orders)[0] for orders in PROBES[1:3]] == [0, 1]


def test_an_attack_that_waits_for_its_dice_does_not_say_whom_it_would_displace(korea):
    same(korea["dice"], archive, None)
    same(korea["dice"], printed, "status")
    with open_game(korea["dice"][0].path) as office:
        game = office.referee.game
        battle = game.next_step(game.play(office.referee.position).position)
    assert battle.attack.clauses[0].text() == "displace SK-A1 to 0343"


@pytest.mark.parametrize("look", [reports, archive])
def test_but_the_owner_sees_the_difference(korea, look):
    assert differ(korea["move"], look, "south")


def test_and_so_does_everyone_once_the_stack_is_attacked(korea, tmp_path_factory):
    twins = [copy_of(game, tmp_path_factory.mktemp("fought")) for game in korea["combat"]]
    for game in twins:
        game.play("north", PROBES[0])
        game.page(1)
    assert differ(twins, reports, "north")


@pytest.mark.usefixtures("no_pictures")
def test_the_mail_is_the_same_and_no_key_opens_another_sides_view(tmp_path):
    def mail(hidden):
        bag = Postbag(tmp_path / hidden["a"])
        bag.new("korea", "--option", "fog")
        bag.post("north", bag.letter("north", SETUPS["north"]))
        bag.post("south", bag.letter("south", SOUTH.format(**hidden)))
        sent = bag.run()
        for command in ("report", f"check\npass\nphase combat\n{PROBES[2]}"):
            own = bag.letter("north", command, numbered=False)
            bag.post("north", own)
            bag.post("north", own.replace("side north", "side south"))
        ours = (message for message in sent + bag.run() if message["To"] == address("north"))
        parts = (part for message in ours for part in message.walk() if not part.is_multipart())
        texts = (part.get_content() for part in parts if part.get_content_maintype() == "text")
        texts = (re.sub(r"cid:[^\"]+", "", unsalted(text)) for text in texts)
        # A key's length moves the ends of lines.
        return sorted(" ".join(text.replace(bag.key("north"), "KEY").split()) for text in texts)

    assert any("camouflaged" in text for text in same(HIDDEN, mail))


# Untried units, in the Mideast. The twins differ in the referee's secret, and everyone reads.


@pytest.fixture(scope="module")
def mideast(tmp_path_factory):
    """The counters have been dealt, and the US is to attack."""
    return [kept(dealt(secret), tmp_path_factory.mktemp("dealt")) for secret in ("one", "another")]


@pytest.mark.parametrize(
    ("look", "side"),
    [(reports, "us"), (reports, "ussr"), (views, "us"), (archive, "ussr")],
)
def test_another_deal_shows_to_nobody_not_even_the_owner(mideast, look, side):
    same(mideast, look, side)


def test_nor_in_the_odds_of_a_check(mideast):
    assert "these odds are a guess" in same(mideast, verdict, "us", "attack 1401 with IR-2T")[1]


def test_but_it_shows_once_the_game_is_over(mideast, tmp_path_factory):
    twins = [copy_of(game, tmp_path_factory.mktemp("over")) for game in mideast]
    for game in twins:
        with open_game(game.path, write=True) as office:
            Authority(office.referee, "a test").resign("us")
    assert differ(twins, printed, "show")


# A campaign. Two Chinese divisions change places by rail in one twin, and stay put in the other.


def _two_by_rail(game):
    """Hidden Chinese divisions of two stacks, and their hexes."""
    with open_game(game.path) as office:
        board = office.referee.game.play(office.referee.position)
    covers = (c for c in camouflage.covers(board, "china") if board.ground.rails[c.top.place])
    first, second, *_ = (cover.hidden[-1] for cover in covers)
    return first, second


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """The US is to move."""
    simulation = Simulation(load_world("moscow/1998"), 3, "twin")
    simulation.play(letters=3)
    games = [Table(tmp_path_factory.mktemp("campaign") / "twin") for _ in range(2)]
    for game in games:
        Folder(game.path).create(simulation.log.db, simulation.signer)
    a, b = _two_by_rail(games[0])
    exchange = f"rail {a.id} to {b.place}\nrail {b.id} to {a.place}"
    for game, orders in zip(games, ("pass", exchange), strict=True):
        game.play("china", f"{orders}\nphase combat\npass\nphase mechanized\npass")
    return games


@pytest.mark.parametrize("side", ["us", "ussr"])
def test_neither_an_ally_nor_an_enemy_sees_a_change_of_places_by_rail(campaign, side):
    same(campaign, reports, side)


def test_nor_do_the_allys_rows_of_the_log_or_his_check(campaign):
    def rows(game):
        return sql(game, "SELECT * FROM events WHERE audience IS NULL OR audience = 'us'")

    same(campaign, rows)
    a, _ = _two_by_rail(campaign[0])
    same(campaign, verdict, campaign[0].status["due"][0]["side"], f"move {a.id} to {a.place}")


def test_but_china_does(campaign):
    assert differ(campaign, reports, "china")
