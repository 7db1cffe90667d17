"""`pbm check` and `pbm adjudicate` take a saved mail with a photo."""

from email.message import EmailMessage
from random import Random

from pbm import limits
from tests.conftest import SETUPS, pbm


def test_a_mail_with_a_photo_is_taken_and_stored_without_it(fresh):
    message = EmailMessage()
    message["From"], message["Subject"] = "north@example.org", "My set-up"
    message.set_content(fresh.letter("north", SETUPS["north"]).read_text())
    message.add_attachment(Random(1).randbytes(7_000_000), "image", "jpeg", filename="board.jpg")
    (saved := fresh.path / "inbox" / "north.eml").write_bytes(message.as_bytes())
    assert "would be accepted" in pbm("check", fresh.path, saved).output
    assert "is accepted" in pbm("adjudicate", fresh.path).output
    assert (fresh.path / "log.db").stat().st_size < 2_000_000


def test_a_plain_letter_keeps_its_limit(fresh):
    letter = fresh.letter("north", "#" * limits.LETTER_BYTES)
    for command in ("check", "adjudicate"):
        result = pbm(command, fresh.path, letter)
        assert result.exit_code == 1 and f"larger than {limits.LETTER_BYTES:,}" in result.output
