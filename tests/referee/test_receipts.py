"""Signed receipts, the audit's grades, and what it says rests on trust."""

import json
import shutil
import stat
import textwrap
from base64 import b64decode
from email.message import EmailMessage

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pbm.referee.audit.findings import Spread
from pbm.referee.audit.trust import runs
from pbm.referee.office import open_game
from tests.conftest import SETUPS, Table, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS


def audit(game, *options):
    result = pbm("audit", game.path, "--json", *options)
    found = json.loads(result.stdout)
    assert result.exit_code == (0 if found["ok"] else 1)
    return found


def kept(table, name):
    """A player's own copy of something that the referee sent him."""
    return shutil.copy(table.path / name, table.path.parent / name.replace("/", "-"))


def test_a_receipt_is_signed_before_the_dice_exist_and_binds_them(table):
    table.play("north", TWO_ATTACKS)
    lines = (table.path / "receipts" / "003.txt").read_text().splitlines()[1:-1]
    fields = dict(line.split(": ") for line in lines[:-1])
    status = table.status
    assert (fields["is"], fields["next-dice"]) == ("letter 3 from north", "1978-06-06")
    assert (fields["head"], fields["signer"]) == (status["head"], status["signer"])
    signed = "pbm-receipt-1:" + "".join("".join(lines[:-2]).split())
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(fields["signer"]))
    key.verify(b64decode(fields["signature"] + lines[-1].strip()), signed.encode())
    assert max(map(len, lines)) <= 72
    assert all(fields["head"] in table.report(side) for side in ("north", "south"))


def test_the_signing_key_is_its_owners_alone(table):
    key = table.path / "signing.key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    key.chmod(0o644)
    table.play("north", "pass")
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert key.read_bytes().strip() not in (table.path / "log.db").read_bytes()


@pytest.mark.parametrize(
    "name", ["receipts/002.txt", "reports/002-south.txt", "reports/002-north.html"]
)
def test_a_receipt_or_a_report_anchors_the_log(table, name):
    receipt = kept(table, name)
    table.play("north", "pass")
    assert audit(table)["grades"] == ["consistent"]
    found = audit(table, "--receipt", receipt)
    assert (found["grades"], found["anchored_to"]) == (["consistent", "anchored"], 2)


def test_a_receipt_survives_quoting_wrapping_and_another_encoding(table, tmp_path):
    text = (table.path / "receipts" / "002.txt").read_text()
    wrapped = [f"> > {part}" for line in text.splitlines() for part in textwrap.wrap(line, 30)]
    (tmp_path / "mailed.txt").write_text("Here it is:\r\n" + "\r\n".join(wrapped), "utf-16")
    assert "anchored" in audit(table, "--receipt", tmp_path / "mailed.txt")["grades"]


def test_a_receipt_catches_a_shortened_log(table, tmp_path):
    earlier = shutil.copy(table.path / "log.db", tmp_path / "earlier.db")
    table.play("north", TWO_ATTACKS)
    receipt = kept(table, "receipts/003.txt")
    shutil.copy(earlier, table.path / "log.db")
    assert audit(table)["ok"]
    (problem,) = audit(table, "--receipt", receipt)["problems"]
    assert problem.startswith("entry 3, receipt:") and "shortened" in problem

    (table.path / "journal").unlink()  # or pbm would bring the entry back
    table.play("north", "pass")
    (problem,) = audit(table, "--receipt", receipt)["problems"]
    assert "rewritten" in problem


def test_a_receipt_catches_a_log_rebuilt_from_scratch_with_a_new_key(table):
    receipt = kept(table, "reports/002-south.txt")
    shutil.rmtree(table.path)
    pbm("new", table.path, "--scenario", "moscow/korea")
    for side, orders in SETUPS.items():
        table.play(side, orders)
    assert audit(table)["ok"]
    (problem,) = audit(table, "--receipt", receipt)["problems"]
    assert "rebuilt with a new key" in problem


def test_an_altered_receipt_accuses_nobody(table, tmp_path):
    text = (table.path / "receipts" / "002.txt").read_text()
    (tmp_path / "altered.txt").write_text(text.replace("1978-06-06", "1978-06-07"))
    (problem,) = audit(table, "--receipt", tmp_path / "altered.txt")["problems"]
    assert "the receipt itself has been altered" in problem


@pytest.mark.parametrize(
    ("lost", "cause"), [("-----END", "no whole receipt"), ("head:", "lines missing")]
)
def test_half_a_receipt_is_refused(table, tmp_path, lost, cause):
    lines = (table.path / "receipts" / "002.txt").read_text().splitlines()
    (tmp_path / "half.txt").write_text("\n".join(x for x in lines if not x.startswith(lost)))
    result = pbm("audit", table.path, "--receipt", tmp_path / "half.txt")
    assert result.exit_code == 1 and cause in result.stderr


def test_a_lost_key_is_replaced_on_the_record_and_old_receipts_hold(table):
    receipt, before = kept(table, "receipts/002.txt"), table.status["signer"]
    (table.path / "signing.key").unlink()
    table.play("north", "pass")
    assert table.status["signer"] != before
    assert "signs with a new key" in table.report("south", "--at", 2)
    found = audit(table, "--receipt", receipt, "--receipt", table.path / "receipts" / "003.txt")
    assert found["anchored_to"] == 4
    assert any(claim.startswith("entry 3: the new signing key") for claim in found["trusted"])


def test_other_copies_of_the_pages_agree_with_the_dice_or_contradict_them(table, tmp_path):
    table.play("north", TWO_ATTACKS)
    table.page(1, 2)
    (own := tmp_path / "own").mkdir()
    assert audit(table, "--pages", own)["grades"] == ["consistent"]
    (own / "1978-06-06.txt").write_text("Ticker;Vol.\nZZB;12.234\nZZA;12.100\n")
    assert audit(table, "--pages", own)["ok"]
    (own / "1978-06-06.txt").write_text("Ticker;Vol.\nZZB;12.234\nZZA;12.300\n")
    (problem,) = audit(table, "--pages", own)["problems"]
    assert problem.startswith("entry 4 (page of 1978-06-06), page: roll 1 is ZZA, 12100")


def test_the_audit_lists_what_rests_on_trust(eventful):
    claims = "\n".join(audit(eventful)["trusted"])
    for words in ("rebuilt", "invented", "declared postmarks", "late receipt", "could not be had"):
        assert words in claims
    assert "rewind to before letter 15" in claims and "threw away roll" in claims
    assert "every side agreed" in claims and "north and south did not agree" in claims


def test_many_games_are_audited_in_order_with_progress_and_one_sheet(eventful, tmp_path):
    pbm("new", tmp_path / "other", "--scenario", "moscow/korea")
    (tmp_path / "junk.zip").write_bytes(b"junk" * 99)
    games = [eventful.export(), tmp_path / "junk.zip", tmp_path / "other"]
    receipt, sheet = max((eventful.path / "receipts").iterdir()), tmp_path / "proof.html"
    result = pbm("audit", *games, "--json", "--receipt", receipt, "--sheet", sheet)
    assert result.exit_code == 1 and "[3/3]" in result.stderr
    grades = [game["grades"] for game in json.loads(result.stdout)]
    assert grades == [["consistent", "anchored"], [], ["consistent"]]
    html = sheet.read_text()
    assert html.count("<article>") == 3 and "THROWN AWAY" in html
    assert "a &lt;test&gt;" in html and "<test>" not in html


def test_a_receipt_for_none_of_the_games_is_not_passed_over(table, tmp_path):
    for name in "ab":
        pbm("new", tmp_path / name, "--scenario", "moscow/korea")
    receipt = table.path / "receipts" / "001.txt"
    result = pbm("audit", tmp_path / "a", tmp_path / "b", "--receipt", receipt)
    assert result.exit_code == 1 and "for game korea" in result.stderr
    assert "is for game korea" in audit(Table(tmp_path / "a"), "--receipt", receipt)["problems"][0]


@pytest.mark.parametrize(
    ("counts", "chance", "word"),
    [
        ((10, 10, 10, 10, 10, 10), 1.0, "not unusual"),
        ((15, 5, 15, 5, 10, 10), 0.0752, "not unusual"),  # chi-square 10, from a printed table
        ((20, 0, 10, 10, 10, 10), 0.00125, "UNUSUAL"),  # chi-square 20
        ((20, 0, 0, 0, 0, 0), None, "too few"),
    ],
)
def test_the_spread_of_the_faces(counts, chance, word):
    assert Spread(counts).chance == (chance and pytest.approx(chance, rel=0.01))
    assert Spread(counts).verdict.startswith(word)


def test_numbers_are_listed_as_runs():
    assert runs([9, 1, 2, 3, 7]) == "1 to 3, 7 and 9"


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64"])
def test_a_receipt_is_read_from_a_saved_mail(table, tmp_path, encoding):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "referee@example.org", "korea"
    mail.set_content((table.path / "reports" / "002-south.txt").read_text(), cte=encoding)
    (tmp_path / "kept.eml").write_bytes(bytes(mail))
    assert audit(table, "--receipt", tmp_path / "kept.eml")["anchored_to"] == 2


def test_a_page_cut_short_to_reach_the_next_days_dice_is_caught(table, tmp_path):
    table.play("north", TWO_ATTACKS)
    table.page(6)
    assert table.status["page_due"] == "1978-06-07"
    (own := tmp_path / "own").mkdir()
    (own / "1978-06-06.csv").write_text("symbol,volume\nZZA,12600\n")
    assert audit(table, "--pages", own)["ok"]
    (own / "1978-06-06.csv").write_text("symbol,volume\nZZA,12600\nZZB,12200\n")
    (problem,) = audit(table, "--pages", own)["problems"]
    assert "ran out after roll 1" in problem and "goes on with ZZB" in problem


@pytest.mark.parametrize("act", [("postpone",), ("rewind", 3), ("resign", "south")])
def test_an_act_that_drops_dice_which_could_be_known_says_so(table, act):
    table.play("north", TWO_ATTACKS)
    table.act(*act)
    assert "it dropped the dice of 1978-06-06 once they could be" in audit(table)["trusted"][-1]


def test_an_act_before_the_dice_day_is_not_suspected(table):
    assert pbm("adjudicate", table.path, table.letter("north", TWO_ATTACKS)).exit_code == 0
    assert pbm("referee", "postpone", table.path, "--reason", "a storm").exit_code == 0
    assert "could be known" not in audit(table)["trusted"][-1]


def test_a_backdated_act_that_picks_a_day_gone_by_says_so(table):
    table.play("north", TWO_ATTACKS)
    table.page(6, 2)
    table.act("void", "1978-06-06", time="1978-06-20T18:00-04:00")
    assert "it chose the dice of 1978-06-21 once they could be" in audit(table)["trusted"][-1]


def test_a_rewind_that_brings_old_rolls_back_says_so(table):
    table.play("north", TWO_ATTACKS)
    table.page(6, 2)
    later = table.status["due"][0]["letter"]
    table.play_on(letters=1)
    table.act("rewind", 3)
    assert "cannot be brought back" in table.try_act("rewind", later).stderr
    with open_game(table.path, write=True) as office:  # as an altered pbm could
        details = {"letter": later, "to": office.referee.log.entry_of_letter(later) - 1}
        office.referee.record("rewind", "forged", details)
    found = audit(table)
    assert "it brought back rolls 1 to 2" in found["trusted"][-1]
    assert not any(roll["thrown_away"] for roll in found["rolls"][:2])
