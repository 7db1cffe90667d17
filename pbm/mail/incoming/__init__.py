"""Reads a mail message: who sent it, whether a person did, and the letter in it."""

from dataclasses import dataclass, field
from datetime import datetime

from pbm import limits
from pbm.errors import PbmError
from pbm.mail.incoming.headers import Headers, is_bounce, may_be_a_players_own, why_automatic
from pbm.mail.incoming.parts import TOO_LARGE, contents_of
from pbm.mail.own_text import OwnText, of_message
from pbm.mail.saved import as_sent


@dataclass(frozen=True)
class Incoming:
    sender: str = ""
    """The one From address, in lower case. Empty if there is none, or several."""
    subject: str = ""
    message_id: str = ""
    """With its angle brackets. Empty unless it is safe to put into In-Reply-To."""
    received: datetime | None = None
    """From the topmost Received header, in UTC. The sender sets Date, so that is never read."""
    automatic: str | None = None
    """Why no letter is taken from it."""
    is_bounce: bool = False
    recipients: frozenset[str] = frozenset()
    """In To and Cc, in lower case."""
    texts: tuple[str, ...] = ()
    """All that its readers could see, with its quotations."""
    own: OwnText = field(default_factory=OwnText)
    references: tuple[str, ...] = ()
    """The Message-IDs of its thread."""

    @property
    def in_reply_to(self) -> str:
        return self.references[-1] if self.references else ""


def read_message(raw: bytes) -> Incoming:
    """Never raises for bad mail: what is wrong with it is in `own.fault`."""
    raw = as_sent(raw)
    headers = Headers(raw)
    automatic = why_automatic(headers)
    is_read = not automatic or may_be_a_players_own(headers)
    own, texts = _read(raw, headers) if is_read else (OwnText(), [])
    return Incoming(
        sender=headers.sender,
        subject=headers.subject,
        message_id=headers.message_id,
        received=headers.received,
        automatic=automatic,
        is_bounce=is_bounce(headers),
        recipients=headers.recipients,
        texts=tuple(texts),
        own=own,
        references=headers.references,
    )


def _read(raw: bytes, headers: Headers) -> tuple[OwnText, list[str]]:
    if len(raw) > limits.MESSAGE_BYTES or TOO_LARGE.lower() in headers:
        size = f"over {limits.MESSAGE_BYTES:,} bytes, or {limits.LETTER_BYTES:,} of text"
        fault = f"the message is too large to read ({size}); send the letter by itself"
        return OwnText(fault=fault), []
    try:
        contents = contents_of(raw)
        return of_message(contents, headers.subject), contents.texts
    except PbmError as error:
        return OwnText(fault=str(error)), []
