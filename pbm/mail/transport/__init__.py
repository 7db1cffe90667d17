"""How mail comes in and goes out. Nothing here knows what a message means."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from pbm.mail.settings import Settings
from pbm.mail.transport.base import (
    Arrived,
    Carrier,
    Fallback,
    MailboxError,
    RefusedError,
    TryLaterError,
    UnreadError,
)
from pbm.mail.transport.local import (
    FolderCarrier,
    Pigeonhole,
    eml_arrivals,
    maildir_arrivals,
    mbox_arrivals,
)

__all__ = [
    "Arrived",
    "Carrier",
    "MailboxError",
    "RefusedError",
    "TryLaterError",
    "UnreadError",
    "arrivals",
    "carrier",
    "carrier_to_self",
]


def arrivals(settings: Settings, cursor: str) -> Iterator[Arrived]:
    """What is new since the cursor ("" at first), oldest first. The mailbox is never changed.

    A cursor that no longer fits the mailbox starts it again, so expect duplicates. A message
    that cannot be read raises MailboxError after all the others, and is tried again next time.
    """
    if settings.imap:
        from pbm.mail.transport.imap import imap_arrivals

        yield from imap_arrivals(settings.imap, settings.home, cursor)
    elif settings.maildir:
        yield from maildir_arrivals(settings.maildir.path, cursor)
    elif settings.mbox:
        yield from mbox_arrivals(settings.mbox.path, cursor)
    elif settings.files:
        yield from eml_arrivals(settings.files.path, cursor)


def carrier(settings: Settings, home: Path) -> AbstractContextManager[Carrier]:
    """The way out for messages: the SMTP server, or else files in home/outbox."""
    if not settings.smtp:
        return nullcontext(FolderCarrier(home / "outbox"))
    from pbm.mail.transport.smtp import SmtpCarrier

    return closing(SmtpCarrier(settings.smtp, settings.address, settings.home))


def carrier_to_self(settings: Settings, usual: Carrier) -> Carrier:
    """A message for the office's own mailbox can be put there, if it cannot be sent."""
    if settings.imap:
        from pbm.mail.transport.imap import Appender

        return Fallback(usual, Appender(settings.imap, settings.home))
    if not (local := settings.maildir or settings.files):
        return usual
    direct = Pigeonhole(local.path / "new" if settings.maildir else local.path, usual)
    return Fallback(usual, direct) if settings.smtp else direct
