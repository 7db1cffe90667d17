"""What a letter asks beside its orders: checks, notes and replacements."""

import pytest

from pbm.errors import PbmError
from pbm.letters.lines import Word
from pbm.letters.requests import by_reader
from pbm.worlds.catalogue import load_world
from tests.conftest import SETUPS, pbm
from tests.support.postbag import Postbag, said

pytestmark = pytest.mark.usefixtures("no_pictures")

UNKNOWN_HEADING = "Thanks!\n\n~~ earlier ~~\n"
MOVED = SETUPS["north"].replace("NK-I22 0641", "NK-I22 0740")


@pytest.fixture
def bag(tmp_path):
    return Postbag(tmp_path / "home")


def test_check_above_the_letter_only_checks_by_mail_and_by_hand(bag):
    game = bag.set_up()
    path = bag.post("north", f"check\n\n{bag.letter('north', 'pass')}")
    assert "only a check" in said(bag.run()[0])
    (file := game.path / "inbox" / "letter.txt").write_text(f"check\n{bag.letter('north', 'pass')}")
    for files in ([path], [file], []):
        assert "has not been played" in pbm("adjudicate", game.path, *files).output
    assert game.status["letters"] == 2 and (file.parent / "checked" / file.name).exists()
    bag.post("north", f"Here it is, then.\n\n{bag.letter('north', 'pass')}")
    bag.run()
    assert game.status["letters"] == 3


def test_a_keyed_letter_through_a_relay_is_taken(bag):
    game = bag.set_up()
    bag.post("north", bag.letter("north", "pass"), List_Unsubscribe="<mailto:a@example.org>")
    bag.run()
    assert game.status["letters"] == 3


@pytest.mark.parametrize("body", ["note hello", "standing auto"])
def test_the_office_knows_an_old_letter_under_any_heading(bag, body):
    game = bag.set_up()
    bag.post("south", old := bag.letter("south", body))
    bag.run()
    before = game.status
    bag.post("south", UNKNOWN_HEADING + old)
    (reply,) = bag.run()
    assert "sent before" in said(reply) and game.status == before
    bag.post("south", old)
    assert "sent before" not in " ".join(map(said, bag.run()))


def test_a_new_letter_is_taken_above_an_old_one_under_any_heading(bag):
    game = bag.new("korea")
    bag.post("north", old := bag.letter("north", SETUPS["north"]))
    bag.post("south", bag.letter("south", SETUPS["south"]))
    bag.run()
    bag.post("north", bag.letter("north", "pass") + UNKNOWN_HEADING + old)
    bag.run()
    assert game.status["letters"] == 3


def test_a_mistyped_order_under_a_note_is_not_sent_to_the_opponent(bag):
    bag.set_up()
    note = "note Good luck, and may the better general win this little war"
    bag.post("north", bag.letter("north", f"{note}\natack Seoul with everything that I have"))
    (reply,) = bag.run()
    assert reply["To"].startswith("north") and "line 6: `atack Seoul" in said(reply)


def readers(scenario, writer, *lines):
    return by_reader([Word(line, 1) for line in lines], load_world(scenario), writer)


def test_a_note_goes_to_the_side_that_it_names():
    lines = "Hello.", "to the West: hold on", "I am coming", "to all: peace!"
    assert readers("ww3/three-way", "east", *lines) == {
        "all": ["Hello.", "peace!"],
        "west": ["hold on", "I am coming"],
    }


@pytest.mark.parametrize(
    "line",
    [
        *("to the Wset: x", "to west and eastasia: x", "to west x", "for the West only x"),
        *("West, x", "@west x", "(west) x", "privately x", "Hi West x", "to east: x", "Bob: x"),
        *("Russia, x", "Russia - x", "Hi Russia x", "ally (east only)", "to west: x. To all: y"),
    ],
)
def test_a_note_whose_reader_is_in_doubt_goes_to_nobody(line):
    with pytest.raises(PbmError, match="nobody gets it"):
        readers("ww3/three-way", "east", line)


@pytest.mark.parametrize("line", ["To be honest, no", "Sorry: late", "West is winning", "Hi all"])
def test_a_plainly_public_note_goes_to_all(line):
    assert readers("ww3/three-way", "east", line) == {"all": [line]}


def test_with_two_players_a_note_for_anyone_else_is_not_sent():
    lines = "to south: x", "To be fair, y", "PS: z"
    assert readers("moscow/korea", "north", *lines) == {"all": ["x", "To be fair, y", "PS: z"]}
    for line in ("to self x", "to Bob: x"):
        with pytest.raises(PbmError, match="nobody gets it"):
            readers("moscow/korea", "north", line)


def test_a_sealed_letter_is_replaced_and_the_log_keeps_both(fresh):
    fresh.play("north", f"standing auto\n{SETUPS['north']}")
    assert "add a line `replace`" in fresh.send(fresh.letter("north", MOVED, number=1)).output
    second = fresh.letter("north", f"replace\nstanding lose weakest\n{MOVED}", number=1)
    assert "is accepted" in fresh.send(second).output
    assert "accepted before" in fresh.send(second).output
    assert "replaces North's earlier letter 1" in fresh.report("south")
    assert "NK-I22 0740" not in fresh.report("south")
    assert fresh.json("audit")["ok"] and pbm("audit", fresh.export()).exit_code == 0
    fresh.play("south", SETUPS["south"])
    assert fresh.hex_of("NK-I22") == "0740" and fresh.status["letters"] == 3
    secret = fresh.report("north").partition("YOUR SECRET ORDERS")[2].partition("PROOF")[0]
    assert secret.strip() == "standing lose weakest"
    assert fresh.json("audit")["ok"] and pbm("report", fresh.path, "--book").exit_code == 0


def test_a_faulty_replacement_leaves_the_first_in_force(fresh):
    fresh.play("north", SETUPS["north"])
    assert fresh.send(fresh.letter("north", "replace\nplace NK-I1 0144", number=1)).exit_code == 1
    fresh.play("south", SETUPS["south"])
    assert fresh.hex_of("NK-I22") == "0641"


def test_only_its_writer_replaces_a_letter_and_only_while_it_is_sealed(fresh):
    fresh.play("north", SETUPS["north"])
    assert fresh.send(fresh.letter("south", f"replace\n{SETUPS['south']}", number=1)).exit_code == 1
    fresh.play("south", SETUPS["south"])
    late = fresh.letter("north", f"replace\n{MOVED}", number=1)
    assert "that is final" in fresh.send(late).output
    fresh.act("rewind", 2)
    assert "that is final" in fresh.send(late).output


def test_standing_orders_filed_since_outlast_a_replacement_by_mail(bag):
    game = bag.new("korea")
    bag.ask("north", SETUPS["north"])
    bag.ask("north", "standing auto")
    assert "is accepted" in said(bag.ask("north", f"letter 1\nreplace\n{MOVED}"))
    assert "standing auto" in game.report("north") and game.json("audit")["ok"]
