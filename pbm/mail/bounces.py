"""Matches a bounce to the message that we sent, and tries that one again later."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from pbm.mail import copies, delays
from pbm.mail.office import MailOffice
from pbm.referee import clocks
from pbm.referee.outbox import Parcel

_OUR_ID = r"\s*<pbm\.([0-9a-f]{16})(?:\.([a-z][a-z0-9-]*)|\.\d+)?@"
_NAMING_IT = [re.compile(rf"(?i){label}{_OUR_ID}") for label in ("message-id:", "in-reply-to:", "")]
_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?![\d.]*\d)")
_OF_THE_CONTENT = re.compile(r"5\.(6\.\d+|3\.4|2\.3|7\.0)")
_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(hours=6), timedelta(days=1)
_STALE = timedelta(days=14)
"""One that is older is met only when the mailbox is read again."""


@dataclass(frozen=True)
class Bounce:
    token: str
    """Of the parcel; for a game's first message to a side, its game's tag. It may be empty."""
    side: str
    """Only for such a first message."""
    status: str
    text: str

    @classmethod
    def read(cls, raw: bytes) -> Self:
        parts = [raw, *copies.bodies_in(raw, "text")]
        text = "\n".join(part.decode(errors="replace") for part in parts)
        found = next(filter(None, (each.search(text) for each in _NAMING_IT)), None)
        token, side = (found[1], found[2] or "") if found else ("", "")
        body = text.replace("\r\n", "\n").partition("\n\n")[2]
        status = _STATUS.search(body.partition("\nStatus:")[2] or body)
        return cls(token, side, status[0] if status else "", text.casefold())


def take(mail: MailOffice, bounce: Bounce, parcel: Parcel, arrived: datetime) -> str | None:
    """Returns what to tell the referee; None if it changes nothing."""
    referee, side, now = mail.referee, parcel.side, mail.referee.clock()
    address = referee.log.register("players")[side]
    is_for_another = (
        mail.clocks.has_had_another_player(side) and address.casefold() not in bounce.text
    )
    with referee.log.db.atomic():
        if (
            now - arrived > _STALE
            or is_for_another
            or not mail.outbox.is_new(f"bounce {parcel.token}")
        ):
            return None
        again = parcel.details.get("again", 0)
        kind, details = parcel.kind, {k: v for k, v in parcel.details.items() if k != "first"}
        if kind in ("reminder", "overdue"):  # his clock starts afresh, with the form
            kind, details = "report", {"letters": referee.status.letters}
        if _OF_THE_CONTENT.fullmatch(bounce.status):
            details["text_only"] = True
        pause = min(_FIRST_PAUSE * 2 ** min(again, 8), _LONGEST_PAUSE)
        mail.outbox.add_for(now + pause, side, kind, {**details, "again": again + 1})
        clocks.stop(referee, side)
        delays.tell_of_undelivered(mail, side)
    status = f" ({bounce.status})" if bounce.status else ""
    return (
        f"mail to {address} has bounced{status}, or is delayed. It will be tried again, and "
        f"no clock runs for {side} meanwhile; `pbm referee player` gives the side another address"
    )
