"""Whether the referee was bound before the dice could be known."""

from datetime import datetime

from pbm.dice import beacon
from pbm.dice.calendar import opening_time
from pbm.dice.draws import Draw
from pbm.errors import PbmError
from pbm.log.entries import Entry, Founding, LetterTaken


def knowable_from(draw: Draw) -> datetime:
    """A quiet stock may make its last sale at any time after the opening, so the close is too late.

    Before the opening nothing is known, since its auction adds to every volume.
    """
    return beacon.time_of(draw) if isinstance(draw, int) else opening_time(draw)


def could_see_dice_first(
    founding: Founding, entry: Entry, last_page: Draw | None, signed: datetime
) -> bool:
    """Whether a letter was signed once the dice that it would have got on arrival could be known.

    The referee could then have taken it, looked, put back a copy of the game, and taken it again.
    """
    letter = entry.cause
    assert isinstance(letter, LetterTaken)
    by_mail = founding.source_by_mail
    try:
        # No entry says which delay it had, but its round shows it.
        was_quick = entry.dice_day == by_mail.bind(
            None, letter.accepted, letter.accepted, last_page
        )
        source = by_mail if was_quick else founding.source
        prompt = source.bind(None, letter.postmark, letter.postmark, last_page)
    except PbmError:  # the postmark is older than the beacon, or than the market's calendar
        return True
    return knowable_from(max(prompt, letter.named_day or prompt)) <= signed
