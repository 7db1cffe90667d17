"""Tells the players who are kept waiting why, and now and then again."""

from datetime import datetime, timedelta

from pbm.mail.office import MailOffice
from pbm.referee.clocks import GRACE, Clock
from pbm.referee.outbox import Outbox

AGAIN_AFTER = timedelta(days=3)


def tell_of_undelivered(mail: MailOffice, side: str) -> None:
    last = mail.outbox.last_told(f"undelivered {side}")
    if last is None or mail.referee.clock() >= last + AGAIN_AFTER:
        _tell(mail, _others(mail, side), f"undelivered {side}", cause="undelivered", about=side)


def tell_of_outage(mail: MailOffice, side: str) -> None:
    _tell(mail, [side, *_others(mail, side)], f"outage {side}", cause="outage", about=side)


def next_word_of_lateness(outbox: Outbox, clock: Clock) -> datetime | None:
    if clock.stage != "overdue":
        return None
    first, last = clock.until - GRACE, outbox.last_told(f"late {clock.letter}")
    return max(first, last + AGAIN_AFTER) if last else first


def tell_of_lateness(mail: MailOffice, clock: Clock) -> bool:
    """Whether it was time to. The late player has just had a notice of his own the first time."""
    due, topic = next_word_of_lateness(mail.outbox, clock), f"late {clock.letter}"
    if due is None or mail.referee.clock() < due:
        return False
    readers = _others(mail, clock.side)
    readers += [clock.side] if mail.outbox.last_told(topic) or not readers else []
    _tell(mail, readers, topic, cause="late", about=clock.side, letter=clock.letter)
    return True


def _others(mail: MailOffice, side: str) -> list[str]:
    playing = mail.referee.log.register("players").keys() - mail.clocks.given_up()
    return sorted(playing - {side})


def _tell(mail: MailOffice, readers: list[str], topic: str, **details: object) -> None:
    told = mail.referee.clock().isoformat()
    with mail.referee.log.db.atomic():
        for reader in readers:
            if not any(parcel.is_undelivered for parcel in mail.outbox.waiting_for(reader)):
                mail.outbox.add(reader, "waiting", topic=topic, told=told, **details)
        mail.outbox.note_telling(topic, told)
