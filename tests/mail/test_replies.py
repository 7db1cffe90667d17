"""A reply needs no envelope, and nothing in one is played on a guess."""

import pytest

from tests.conftest import SETUPS, Table, pbm
from tests.support.postbag import Postbag, said

pytestmark = pytest.mark.usefixtures("no_pictures")
MOVE = "move NK-I22 to 0740"


class Players:
    """Of a game of Korea that waits for letter 3, the North's first move."""

    def __init__(self, home):
        self.bag, self.newest = Postbag(home, 'tell = "boss@example.org"'), {}
        self.game = self.bag.new("korea")
        self.welcomes = self.read()
        for side, orders in SETUPS.items():
            self.bag.reply(self.welcomes[side], f"{orders}\nend")
        self.read()

    def read(self):
        sent = {message["To"].partition("@")[0]: message for message in self.bag.run()}
        self.newest |= sent
        return sent

    def reply(self, side, body, to=None, **headers):
        self.bag.reply(to or self.newest[side], body, **headers)
        return self.read()

    @property
    def letters(self):
        return Table(self.game.path).status["letters"]


@pytest.fixture
def players(tmp_path):
    return Players(tmp_path / "club")


@pytest.mark.parametrize(
    "body",
    [
        *("pass", "Pass!", "Hi,\n\npass\n\nCheers,\nNat", "pass\n\nSent from my phone"),
        *(f"Here you go.\n{MOVE}\nend", "standing auto\npass"),
    ],
)
def test_a_reply_is_played_as_typed(players, body):
    assert "3 from north (movement) is accepted" in said(players.reply("north", body)["north"])
    assert players.letters == 3


def test_the_receipt_shows_the_full_form_of_a_short_order(players):
    answer = players.reply("north", "move I22 to 740\nend")["north"]
    assert MOVE in said(answer) and players.game.hex_of("NK-I22") == "0740"


@pytest.mark.parametrize(
    "body",
    [
        *(MOVE, f"pass\n{MOVE}", "pass\nor wait, maybe not", "resign", "I pass on that one"),
        *("end\n\nKim", f"pass\nend\nP.S.\n{MOVE}", "pass\nend\nnote to referee: Why?"),
    ],
)
def test_what_may_be_cut_off_or_not_meant_is_answered_and_not_played(players, body):
    answer = said(players.reply("north", body)["north"])
    assert "`end`" in answer or "found no orders" in answer
    assert players.letters == 2 and not players.game.status["finished"]


def test_a_reply_to_an_older_message_is_never_the_letter_now_due(players):
    answer = players.reply("north", "pass", to=players.welcomes["north"])["north"]
    assert "older message" in said(answer) and players.letters == 2


def test_nor_is_a_reply_to_a_message_that_asked_for_nothing(players):
    idle = players.reply("south", "status")["south"]
    for _ in range(3):  # movement, combat, mechanized
        players.reply("north", "pass")
    before = players.letters
    assert players.game.status["due"][0]["side"] == "south"
    assert "no letter was due" in said(players.reply("south", "pass", to=idle)["south"])
    assert players.letters == before


def test_a_message_id_serves_only_its_own_side_address_and_key(players):
    report = players.newest["north"]
    forged = report["Message-ID"].strip().replace(".3.", ".4.")
    players.reply("north", "pass", sender="south")
    players.reply("north", "pass", to=report, sender="stranger@example.org")
    players.reply("north", "pass", to=report, In_Reply_To=forged)
    assert pbm("referee", "key", players.game.path, "north", "--reason", "lost").exit_code == 0
    players.reply("north", "pass", to=report)
    assert players.letters == 2


def test_a_reply_that_is_copied_to_the_opponent_changes_the_key(players):
    key, report = players.bag.key("north"), players.newest["north"]
    players.bag.post("north", "status", In_Reply_To=report["Message-ID"], Cc="south@example.org")
    assert "key has been changed" in said(players.read()["north"])
    assert players.bag.key("north") != key


@pytest.mark.parametrize("body", ["Thanks", "Thank you!\n\nKim", "ok, got it"])
def test_thanks_is_no_letter_and_no_error(players, body):
    assert players.reply("north", body) == {} and players.letters == 2


def test_a_question_in_plain_words_is_told_how_to_reach_a_person(players):
    answer = players.reply("north", "Can my tanks cross the river?")["north"]
    assert "note to referee:" in said(answer) and len(said(answer).split()) < 80
    assert "not played" not in answer["Subject"]


def test_a_note_to_the_referee_goes_to_him_alone(players):
    sent = players.reply("north", "note to referee: Can my tanks\ncross the river?")
    assert "cross the river?" in said(sent["boss"]) and "north@example.org" in said(sent["boss"])
    assert "south" not in sent and "to referee" in said(sent["north"])


def test_a_note_goes_to_the_opponent(players):
    assert "Well played" in said(players.reply("south", "note Well played")["north"])


def test_a_draw_needs_both_sides_and_passes_the_audit(players):
    assert "a draw is offered" in players.reply("north", "draw")["south"]["Subject"]
    players.reply("north", "draw")
    assert not players.game.status["finished"]
    assert players.reply("south", "draw")["north"]["Subject"].endswith("it is a draw")
    assert players.game.status["finished"] and players.game.status["winners"] == []
    assert pbm("audit", players.game.path).exit_code == 0


def test_asking_about_a_draw_accepts_none(players):
    players.reply("south", "draw")
    assert "the word `draw` alone" in said(players.reply("north", "Draw?")["north"])
    assert not players.game.status["finished"]


def test_an_offer_lapses_when_the_other_side_plays_on(players):
    players.reply("south", "draw")
    players.reply("north", "pass")
    players.reply("north", "draw")
    assert not players.game.status["finished"]
