"""The files that friends send each other, and what is suspect in the times on their receipts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from pbm.dice.draws import Draw
from pbm.engine.letter import Remark
from pbm.errors import PbmError
from pbm.files.atomic import make_folder, save_text
from pbm.files.text import decode
from pbm.log.entries import Act, Entry, LetterTaken
from pbm.log.receipts import Receipt, receipts_in, squeezed
from pbm.log.store import Log
from pbm.referee.friends.notes import KEY, note_of

_MOVE_UNQUOTED = re.compile(r"(?m)^After letter (\d{1,9}), the dice of (\d{4}-\d\d-\d\d) are moved")
_RECEIPT_UNQUOTED = re.compile(rb"(?m)^-----BEGIN PBM RECEIPT")


@dataclass(frozen=True)
class Parcel:
    receipts: list[Receipt]
    move: tuple[int, date] | None = None
    """The last letter before a move of the dice, and the day that was lost."""
    arrived: datetime | None = None
    """By its topmost Received line, if it is a saved mail."""

    @property
    def numbers(self) -> list[int]:
        """Of the letters that its receipts are for."""
        found = (re.search(r"is:letter(\d{1,9})from", r.statement) for r in self.receipts)
        return [int(number[1]) for number in found if number]

    def receipt_of(self, game: str, subject: str) -> Receipt | None:
        """The first, since a reply may quote older ones. Raises PbmError if it is not genuine."""
        name, what = re.escape(squeezed(game)), re.escape(squeezed(subject))
        for receipt in self.receipts:
            if re.match(rf"for:{name}entry:\d+is:{what}signed:", receipt.statement):
                if not receipt.is_genuine:
                    raise PbmError("its receipt has been altered; ask for the file again")
                return receipt
        return None


def unpack(data: bytes, name: str) -> Parcel:
    from pbm.referee.audit.saved_receipts import arrival_of, texts_in

    try:
        texts = texts_in(whole := decode(data, name), name)
    except PbmError:  # a mail with binary parts
        texts = texts_in(whole := data.decode(errors="replace").replace("\r\n", "\n"), name)
    receipts = [receipt for text in texts for receipt in receipts_in(text) if receipt]
    for found in filter(None, map(_MOVE_UNQUOTED.search, texts)):
        try:
            move = int(found[1]), date.fromisoformat(found[2])
        except ValueError:
            raise PbmError(f"{found[2]} is not a date; ask for the file again") from None
        return Parcel(receipts, move, arrival_of(whole))
    return Parcel(receipts, None, arrival_of(whole))


def is_from_another_copy(log: Log, data: bytes) -> bool:
    """Whether a letter lies over a receipt for one that this copy has yet to take."""
    if not _RECEIPT_UNQUOTED.search(data):
        return False
    status, found = log.status(), receipts_in(data.decode(errors="replace"))
    due = [f"is:letter{due['letter']}from{due['side']}signed:" for due in status.due]
    own = [r for r in found if r and r.game == squeezed(status.game)]
    return any(subject in receipt.statement for receipt in own for subject in due)


def write_parcels(log: Log, folder: Path) -> list[Path]:
    """Those that are missing. They come from the log, so a run that was cut off loses none."""
    query = """
        SELECT entry, printf('letter-%03d.txt', number) FROM letters JOIN secrets USING (entry)
        WHERE owner = side AND json_extract(content, :note || '.receipt') = ''
        UNION SELECT entry, 'moved-' || json_extract(details, '$.day') || '.txt' FROM acts
        WHERE json_extract(details, :note || '.receipt') = '' ORDER BY entry
    """
    written = []
    for number, name in log.db.execute(query, {"note": f"$.{KEY}"}).fetchall():
        if not (path := folder / name).exists():
            make_folder(folder, private=True)
            save_text(path, f"{_text(log, number)}\n\n{log.receipt(number).text()}\n", private=True)
            written.append(path)
    return written


def _text(log: Log, number: int) -> str:
    entry = log.entry(number)
    if isinstance(entry.cause, LetterTaken) and (note := note_of(entry)):
        return note.text
    assert isinstance(entry.cause, Act)
    query = "SELECT coalesce(max(number), 0) FROM letters WHERE entry < ?"
    (letter,) = log.db.execute(query, [number]).fetchone()
    return f"After letter {letter}, the dice of {entry.cause.details['day']} are moved."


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
