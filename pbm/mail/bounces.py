"""Matches a bounce to the message that we sent, and tries that one again later."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from pbm.mail import copies, delays
from pbm.mail.office import MailOffice
from pbm.referee import clocks
from pbm.referee.outbox import Parcel

_OUR_ID = r"\s*<pbm\.([0-9a-f]{16})(?:\.\d[0-9a-f.]*)?@"
_NAMING_IT = [re.compile(rf"(?i){label}{_OUR_ID}") for label in ("message-id:", "in-reply-to:", "")]
_STATUS = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?![\d.]*\d)")
_OF_THE_CONTENT = re.compile(r"5\.(6\.\d+|3\.4|2\.3|7\.0)")
_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(hours=6), timedelta(days=1)
_STALE = timedelta(days=14)
"""One that is older is met only when the mailbox is read again."""


@dataclass(frozen=True)
class Bounce:
    token: str
    """Of the message. It may be empty."""
    status: str
    text: str

    @classmethod
    def read(cls, raw: bytes) -> Self:
        parts = [raw, *copies.bodies_in(raw, "text")]
        text = "\n".join(part.decode(errors="replace") for part in parts)
        found = next(filter(None, (each.search(text) for each in _NAMING_IT)), None)
        body = text.replace("\r\n", "\n").partition("\n\n")[2]
        status = _STATUS.search(body.partition("\nStatus:")[2] or body)
        return cls(found[1] if found else "", status[0] if status else "", text.casefold())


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
        carried = mail.outbox.carried_by(parcel)
        again = max(each.details.get("again", 0) for each in carried)
        retry = {"again": again + 1}
        if _OF_THE_CONTENT.fullmatch(bounce.status):
            retry["text_only"] = True
        pause = min(_FIRST_PAUSE * 2 ** min(again, 8), _LONGEST_PAUSE)
        for each in carried:
            kind, details = each.kind, each.details
            if kind in ("reminder", "overdue"):  # his clock starts afresh, with the form
                kind, details = "report", {"letters": referee.status.letters}
            elif each.is_report and parcel.details.get("before"):
                details = details | {"told": parcel.details["before"]}
            mail.outbox.add_for(now + pause, side, kind, details | retry)
        clocks.stop(referee, side)
        delays.tell_of_undelivered(mail, side)
    status = f" ({bounce.status})" if bounce.status else ""
    return (
        f"mail to {address} has bounced{status}, or is delayed. It will be tried again, and "
        f"no clock runs for {side} meanwhile; `pbm referee player` gives the side another address"
    )
