"""Whether the referee was bound before the dice existed: by his own times, and by saved mail."""

import json
import mailbox
from datetime import datetime, timedelta
from email.message import EmailMessage

import pytest

from pbm import limits
from pbm.dice.pages import Method
from pbm.log.entries import Entry, Founding, LetterTaken
from pbm.referee.audit.cases import read_receipts
from pbm.referee.audit.timeliness import could_see_dice_first
from pbm.referee.office import open_game
from pbm.referee.postmarks import Arrival
from pbm.worlds.catalogue import load_world
from tests.conftest import SETUPS, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS

MONDAY_EVENING, TUESDAY_EVENING = "5 Jun 1978 18:05 -0400", "6 Jun 1978 18:05 -0400"
GENESIS = datetime.fromisoformat("2023-08-23T15:09:27Z")
"""Of quicknet, whose round N comes 3 (N - 1) seconds later."""


def late_letters(table):
    claims = [claim for claim in table.json("audit")["trusted"] if "late receipt" in claim]
    return claims[0].rpartition(": ")[2] if claims else None


@pytest.mark.parametrize(
    ("postmark", "signed", "line", "late"),
    [
        ("2026-06-01T23:50", "2026-06-02T09:29", "", None),  # the market has not opened
        ("2026-06-01T23:50", "2026-06-02T16:30", "", "letter 3"),  # under a day, and it has closed
        ("2026-06-05T18:00", "2026-06-07T22:00", "", None),  # over a day, in a weekend
        ("2026-06-01T18:00", "2026-06-03T18:00", "dice 2026-06-05", None),
        ("2026-06-01T18:00", "2026-06-05T18:00", "dice 2026-06-05", "letter 3"),
    ],
)
def test_a_letter_is_late_once_the_market_has_opened_on_its_day(
    table, postmark, signed, line, late
):
    letter = table.letter("north", f"{line}\n{TWO_ATTACKS}").read_bytes()
    arrival = Arrival(datetime.fromisoformat(f"{postmark}-04:00"), letter, {})
    with open_game(table.path, write=True) as office:
        office.referee.clock = lambda: datetime.fromisoformat(f"{signed}-04:00")
        assert office.referee.take_letter(letter, "it", arrival=arrival).outcome == "accepted"
    assert late_letters(table) == late


@pytest.mark.parametrize(
    ("delay", "gap", "is_late"),
    [(60, 57, False), (60, 60, True), (3600, 3597, False), (3600, 3600, True)],
)
def test_a_beacons_letter_is_late_by_the_delay_that_bound_it(delay, gap, is_late):
    founding = Founding("korea", Method(), load_world("moscow/korea"), "beacon")
    signed = GENESIS + timedelta(seconds=gap)
    letter = LetterTaken(3, "north", "movement", GENESIS, signed, False, None, [])
    entry = Entry(3, signed, 1, (gap + delay) // 3 + 1, letter, [])
    assert could_see_dice_first(founding, entry, None, signed) == is_late


def test_a_beacon_game_lists_a_letter_held_for_two_hours(tmp_path):
    pbm("new", tmp_path / "korea", "--scenario", "moscow/korea", "--dice", "beacon")
    letter = f"game korea\nside north\nletter 1\n{SETUPS['north']}\nend\n".encode()
    with open_game(tmp_path / "korea", write=True) as office:
        arrival = Arrival(office.referee.clock() - timedelta(hours=2), letter, {})
        office.referee.take_letter(letter, "it", arrival=arrival)
    assert "late receipt" in pbm("audit", tmp_path / "korea").stdout


@pytest.fixture
def bound(table):
    """Letter 3 has bound the dice of Tuesday, 6 June 1978."""
    table.play("north", TWO_ATTACKS)
    return table


def receipt(table, letter):
    return (table.path / "receipts" / f"{letter:03}.txt").read_text()


def mail(text, *received):
    message = EmailMessage()
    for time in received:
        message["Received"] = f"from a.example.org by b.example.org (a; b); {time}"
    message["From"], message["Date"] = "referee@example.org", MONDAY_EVENING
    message.set_content(text, cte="base64")
    return message


def mbox(path, *messages):
    box = mailbox.mbox(path)
    for message in messages:
        box.add(message)
    box.close()
    return path


@pytest.mark.parametrize(
    ("received", "in_time", "words"),
    [
        ([MONDAY_EVENING], True, "before the dice of 1978-06-06 existed"),
        ([TUESDAY_EVENING, MONDAY_EVENING], False, "AFTER the dice of 1978-06-06"),
        ([], None, "no time of arrival"),
        (["the day before", MONDAY_EVENING], None, "no time of arrival"),
    ],
)
def test_a_saved_mail_shows_whether_it_came_before_its_dice(bound, received, in_time, words):
    (file := bound.path.parent / "kept.eml").write_bytes(bytes(mail(receipt(bound, 3), *received)))
    found = bound.json("audit", "--receipt", file)
    assert [(r["entry"], r["dice"], r["in_time"]) for r in found["receipts"]] == [
        (3, "1978-06-06", in_time)
    ]
    assert words in pbm("audit", bound.path, "--receipt", file).stdout
    assert any("bound in time" in claim for claim in found["trusted"]) != bool(in_time)


def test_every_message_of_an_mbox_is_read_and_the_first_arrival_counts(bound, tmp_path):
    box = mbox(
        tmp_path / "Inbox",
        mail(receipt(bound, 1), MONDAY_EVENING),
        mail("Lunch?", MONDAY_EVENING),
        mail(receipt(bound, 3), TUESDAY_EVENING),
        mail(receipt(bound, 3), MONDAY_EVENING),
    )
    found = bound.json("audit", "--receipt", box)
    assert found["anchored_to"] == 3
    assert found["receipts"][-1]["arrived"] == "1978-06-05T22:05:00+00:00"


def test_a_mailbox_that_an_editor_has_saved_is_not_read_as_one_mail(bound, tmp_path):
    box = mbox(tmp_path / "Inbox", mail(receipt(bound, 1)), mail(receipt(bound, 3)))
    box.write_text(box.read_text(), "utf-16")
    assert "export it again" in pbm("audit", bound.path, "--receipt", box).stderr


def test_a_folder_is_searched_and_what_is_passed_over_is_told(bound, tmp_path):
    pbm("new", tmp_path / "other", "--scenario", "moscow/korea")
    (kept := tmp_path / "kept" / "cur").mkdir(parents=True)
    (kept / "1").write_bytes(bytes(mail(receipt(bound, 3), MONDAY_EVENING)))
    (kept / "cut.txt").write_text(receipt(bound, 2).replace("head:", ""))
    (kept / "map.png").write_bytes(b"\x89PNG")
    (kept / "other.txt").write_text((tmp_path / "other/reports/000-north.txt").read_text())
    result = pbm("audit", bound.path, "--json", "--receipt", kept.parent)
    assert result.exit_code == 0 and json.loads(result.stdout)["anchored_to"] == 3
    assert "cut.txt" in result.stderr and "game other" in result.stderr

    (kept / "1").unlink()  # so that none is for this game
    assert pbm("audit", bound.path, "--receipt", kept).exit_code == 1
    (kept / "other.txt").unlink()
    assert "no whole receipt" in pbm("audit", bound.path, "--receipt", kept).stderr


@pytest.mark.parametrize("limit", ["RECEIPT_FILES", "RECEIPTS_BYTES"])
def test_a_folder_and_an_mbox_have_limits(bound, tmp_path, monkeypatch, limit):
    box = mbox(tmp_path / "Inbox", *(mail(receipt(bound, letter)) for letter in (1, 2, 3)))
    assert len(read_receipts(box)) == len(read_receipts(bound.path / "receipts")) == 3
    monkeypatch.setattr(limits, limit, 2)
    for path in (box, bound.path / "receipts"):
        assert "more than 2 " in pbm("audit", bound.path, "--receipt", path).stderr


def test_a_receipt_in_time_speaks_only_for_what_it_follows(bound, tmp_path):
    first = mail(receipt(bound, 3), MONDAY_EVENING)
    bound.act("rewind", 3)
    bound.play("north", TWO_ATTACKS)  # for the same dice
    box = mbox(tmp_path / "Inbox", first, mail(receipt(bound, 4), TUESDAY_EVENING))
    claims = bound.json("audit", "--receipt", box)["trusted"]
    assert any("bound in time by entry 5" in claim for claim in claims)


def test_the_last_report_does_not_show_that_earlier_dice_were_bound_in_time(bound):
    bound.page(6, 2)
    claims = bound.json("audit", "--receipt", bound.path / "reports" / "002-south.txt")["trusted"]
    assert any("bound in time for the dice of 1978-06-06" in claim for claim in claims)
