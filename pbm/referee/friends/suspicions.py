"""What a player is told about the times on his friend's receipt, which nothing proves."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from pbm.dice.draws import Draw
from pbm.engine.letter import Remark
from pbm.log.entries import Entry, LetterTaken
from pbm.log.receipts import Receipt, receipts_in
from pbm.log.store import Log
from pbm.referee.friends.notes import KEY

_CLOCKS_DIFFER = timedelta(minutes=10)


def about_receipt(log: Log, side: str, receipt: Receipt, arrived: datetime) -> Iterator[Remark]:
    signed = receipt.time("signed")
    if receipt.letter and (accepted := receipt.time("accepted")) != signed:
        yield _alert(f"{side} declared the time {_when(accepted)}, and signed at {_when(signed)}")
    if signed > arrived + _CLOCKS_DIFFER:
        yield _alert(f"{side} signed at {_when(signed)}, after it came here: a clock is wrong")
    if (earlier := _last_signer(log, side)) and earlier != receipt.signer:
        yield _alert(f"another key signs this receipt than signed the last from {side}; ask why")


def about_order(side: str, receipt: Receipt, before: Entry) -> Iterator[Remark]:
    """`before` is a letter that he must have had, to write his."""
    assert isinstance(before.cause, LetterTaken)
    had = min(before.cause.postmark, before.time)
    if receipt.time("accepted") < had - _CLOCKS_DIFFER:
        yield _alert(
            f"{side} dates this before letter {before.cause.number}, which it follows: "
            "one of the two times is false"
        )


def about_dice(side: str, draw: Draw, arrived: datetime, deed: str) -> Iterator[Remark]:
    from pbm.referee.audit.timeliness import knowable_from

    if knowable_from(draw) <= arrived:
        dice = f"round {draw}" if isinstance(draw, int) else draw
        yield _alert(
            f"{side} could have seen the dice of {dice} before he {deed}: they could be known "
            f"from {_when(knowable_from(draw))}, and this copy can show only that his receipt was "
            f"here by {_when(arrived)}. If it reached you no sooner, you have only his word"
        )


def _last_signer(log: Log, side: str) -> str | None:
    query = """
        SELECT json_extract(content, ?) AS receipt FROM secrets
        WHERE owner = ? AND receipt != '' ORDER BY entry DESC LIMIT 1
    """
    rows = log.db.execute(query, [f"$.{KEY}.receipt", side])
    return next((r.signer for (text,) in rows.fetchall() for r in receipts_in(text) if r), None)


def _alert(message: str) -> Remark:
    return Remark("alert", 0, message)


def _when(time: datetime) -> str:
    return time.isoformat(" ", "minutes")
