"""The steps of docs/referee/two-friends.md, with a clock that is set."""

import shutil
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

import pytest

from pbm.dice.invented import invent_page
from pbm.referee import postmarks
from pbm.worlds.catalogue import load_world
from tests.conftest import SETUPS, Table, pbm
from tests.dice.test_beacon import DUE, reply
from tests.dice.test_dating import FRIDAY, MONDAY, NO_TUESDAY, ON_TIME, THURSDAY, TUESDAY, WEDNESDAY
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.nasdaq import Nasdaq, at, invented_evenings

FORESEEN = "could have seen"


class Clock:
    now = at(MONDAY, 9)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now.astimezone(UTC)

    clock = Clock()
    monkeypatch.setattr(postmarks, "datetime", Stopped)
    return clock


def run(*words, status=0):
    result = pbm(*words)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


class Friend(Table):
    def __init__(self, home, side):
        super().__init__(home / side / "korea")
        self.side = side

    def write(self, orders, *options):
        """Take one's own letter, and return the file to send."""
        said = run("adjudicate", self.path, letter := self.letter(self.side, orders), *options)
        sent = self.path / "for-friend" / f"letter-{int(letter.stem.split('-')[0]):03}.txt"
        assert f"Send your friend {sent}" in said
        return sent

    def take(self, *files, status=0):
        return run("adjudicate", self.path, *files, status=status)

    def fetch(self, nasdaq, status=0):
        return run("pages", "fetch", self.path, "--url", nasdaq.url, status=status)

    def trusted(self):
        found = self.json("audit")
        assert found["ok"], found["problems"]
        return "\n".join(found["trusted"])


def start(home, *options, scenario="moscow/korea"):
    north, south = Friend(home, "north"), Friend(home, "south")
    run("new", north.path, "--scenario", scenario, *options)
    run("export", north.path, home / "start.zip", "--private")
    run("import", home / "start.zip", south.path)
    for friend, side in zip((north, south), load_world(scenario).sides, strict=False):
        friend.side = side
        friend.take("--as", friend.side)
    return north, south


def set_up(home, *options):
    """The set-ups cross in the post."""
    north, south = start(home, *options)
    one, other = north.write(SETUPS["north"]), south.write(SETUPS["south"])
    north.take(other)
    south.take(one)
    assert_alike(north, south)
    return north, south


def assert_alike(one, other):
    for key in ("fingerprint", "page_due", "rolls", "due"):
        assert one.status[key] == other.status[key]
    # Of letters that crossed, each copy calls a different one the last before the roll.
    rolls = [[roll | {"letter": 0} for roll in f.json("audit")["rolls"]] for f in (one, other)]
    assert rolls[0] == rolls[1]
    assert one.trusted() and other.trusted()


def test_a_prompt_letter_and_pages_fetched_by_each(tmp_path, clock):
    north, south = set_up(tmp_path)
    sent = north.write(TWO_ATTACKS)
    clock.now = at(TUESDAY, 8)
    assert FORESEEN not in south.take(sent)
    assert "accepted before" in south.take(sent)
    clock.now = at(TUESDAY, 20)
    with Nasdaq(invented_evenings(*ON_TIME), lambda: clock.now) as nasdaq:
        for friend in (north, south):
            friend.fetch(nasdaq)
            friend.take()
    assert south.status["rolls"]
    assert_alike(north, south)
    trusted = south.trusted()
    assert "north took letters 1 and 3 at the times on his receipts" in trusted
    assert "declared" not in trusted and "late receipt" not in trusted


def test_a_slow_letter_and_the_page_passed_on(tmp_path, clock):
    north, south = set_up(tmp_path)
    sent = north.write(f"dice {TUESDAY}\n{TWO_ATTACKS}")
    with Nasdaq(invented_evenings(*ON_TIME), lambda: clock.now) as nasdaq:
        clock.now = at(TUESDAY, 20)
        north.fetch(nasdaq)
        north.take()
        clock.now = at(FRIDAY, 20)
        assert f"north {FORESEEN} the dice of {TUESDAY}" in south.take(sent)
        assert "Ask north for" in south.fetch(nasdaq, status=1)
    shutil.copy(north.path / "pages" / f"{TUESDAY}.json", south.path / "pages")
    assert "Nothing shows which day" in south.take(status=1)
    shutil.copy(north.path / "pages" / f"histories-{TUESDAY}.csv", south.path / "pages")
    south.take()
    assert south.status["rolls"]
    assert_alike(north, south)
    assert "north had not seen the dice of letter 3" in south.trusted()


def test_a_lost_day_moves_alike(tmp_path, clock):
    north, south = set_up(tmp_path)
    shutil.copy(north.write(TWO_ATTACKS), south.path / "inbox")
    with Nasdaq(invented_evenings(*NO_TUESDAY), lambda: clock.now) as nasdaq:
        clock.now = at(WEDNESDAY, 20)
        assert "pbm referee postpone" in north.fetch(nasdaq, status=1)
        moved = north.path / "for-friend" / f"moved-{TUESDAY}.txt"
        assert str(moved) in run("referee", "postpone", north.path, "--reason", "Lost")
        clock.now = at(THURSDAY, 20)
        south.take(moved, status=1)  # it has overtaken its letter
        shutil.copy(moved, south.path / "inbox")
        said = south.take()
        assert f"to {THURSDAY}" in said and FORESEEN in said
        assert "Nothing has changed" in south.take(moved)
        assert "Only north" in run("referee", "postpone", south.path, "--reason", "x", status=1)
        for friend in (north, south):
            friend.fetch(nasdaq)
            friend.take()
    assert south.status["last_page"] == str(THURSDAY)
    assert_alike(north, south)
    assert "on north's word" in south.trusted()


def test_the_beacon(tmp_path, clock):
    clock.now = DUE - timedelta(hours=1)
    north, south = set_up(tmp_path, "--dice", "beacon")
    sent = north.write(TWO_ATTACKS)
    clock.now += timedelta(days=3)
    assert FORESEEN in south.take(sent)
    for friend in (north, south):
        (friend.path / "pages" / "1000.json").write_bytes(reply())
        friend.take()
    assert south.status["rolls"]
    assert_alike(north, south)


@pytest.mark.parametrize("crossed", [True, False])
@pytest.mark.parametrize(
    ("dice", "line"), [("stock", ""), ("stock", f"dice {FRIDAY}\n"), ("beacon", "")]
)
def test_sealed_letters_bind_the_later_dice_in_either_order(tmp_path, clock, crossed, dice, line):
    north, south = start(tmp_path, "--dice", dice)
    first = north.write(line + SETUPS["north"])
    clock.now = at(TUESDAY, 12)
    if not crossed:
        south.take(first)
    second = south.write(SETUPS["south"])
    clock.now = at(WEDNESDAY, 12)
    north.take(second)
    south.take(first)
    assert_alike(north, south)
    receipts = [(f.path / "receipts" / "002.txt").read_text() for f in (north, south)]
    assert len({text.split("next-dice: ")[1].split()[0] for text in receipts}) == 1


def test_a_game_with_secret_draws_is_dealt_alike(tmp_path, clock):
    one, other = friends = start(tmp_path, scenario="gulf/gulf")
    assert one.json("audit")["commitment"]
    while not one.status["rolls"]:
        assert clock.now < at(FRIDAY, 0) + timedelta(days=30)
        if day := one.status["page_due"]:
            clock.now = at(datetime.fromisoformat(day).date(), 20)
            for friend in friends:
                (friend.path / "pages" / f"{day}.csv").write_bytes(invent_page(day, 1))
                friend.take()
            continue
        sent = {}
        for friend in friends:  # any that are due together cross in the post, a day apart
            if any(due["side"] == friend.side for due in friend.status["due"]):
                clock.now += timedelta(days=1)
                draft = pbm("draft", friend.path, "--side", friend.side, "--auto", "--seed", 1)
                orders = draft.stdout.splitlines()[3:-1]
                sent[other if friend is one else one] = friend.write("\n".join(orders))
        for friend, file in sent.items():
            friend.take(file)
    assert_alike(one, other)
    for side in (one.side, other.side):
        assert one.json("show", "--side", side) == other.json("show", "--side", side)
    assert "neither friend looked at the secret draws" in other.trusted()


def test_a_false_time_is_told(tmp_path, clock):
    north, south = set_up(tmp_path)
    clock.now = at(FRIDAY, 12)
    said = south.take(north.write(TWO_ATTACKS, "--postmark", at(TUESDAY, 12).isoformat()))
    assert "declared" in said and f"{FORESEEN} the dice of {WEDNESDAY}" in said
    assert_alike(north, south)


def test_a_saved_mail_shows_that_the_letter_came_in_time(tmp_path, clock):
    north, south = set_up(tmp_path)
    message = EmailMessage()
    message["Received"] = f"by mx.example.org; {format_datetime(at(MONDAY, 10))}"
    message["From"] = "north@example.org"
    message.set_content("Here it is.")
    message.add_attachment(north.write(TWO_ATTACKS).read_text(), filename="letter-003.txt")
    (saved := tmp_path / "north.eml").write_bytes(message.as_bytes())
    clock.now = at(FRIDAY, 12)
    assert FORESEEN not in south.take(saved)
    assert_alike(north, south)


def test_what_would_part_the_copies_is_returned(tmp_path):
    north, south = start(tmp_path)
    sent = north.write(SETUPS["north"])
    assert "receipt" in south.take(south.letter("north", SETUPS["north"]), status=1)
    (altered := tmp_path / "altered.txt").write_text(sent.read_text().replace("T14:", "T13:"))
    assert "altered" in south.take(altered, status=1)
    again = north.letter("north", "replace\n" + SETUPS["north"].replace("0641", "0438"), 1)
    assert "cannot be replaced" in north.take(again, status=1)
    assert south.status["letters"] == 0


def test_a_referee_takes_no_time_from_a_players_receipt(tmp_path, fresh):
    north, _ = start(tmp_path)
    said = run("adjudicate", fresh.path, north.write(SETUPS["north"]), status=1)
    assert "--as" in said and fresh.status["letters"] == 0
