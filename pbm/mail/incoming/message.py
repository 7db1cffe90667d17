"""From the bytes of a message to all that the referee needs of it."""

from dataclasses import dataclass, field
from datetime import datetime

from pbm import limits
from pbm.errors import PbmError
from pbm.mail.incoming.automatic import why_automatic
from pbm.mail.incoming.headers import Headers
from pbm.mail.incoming.parts import contents_of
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
    """Why the message must not be answered. Such a message has no letter and no fault."""
    own: OwnText = field(default_factory=OwnText)


def read_message(raw: bytes) -> Incoming:
    """Never raises for bad mail: what is wrong with it is in `own.fault`."""
    raw = as_sent(raw)
    headers = Headers(raw)
    automatic = why_automatic(headers)
    return Incoming(
        sender=headers.sender,
        subject=headers.subject,
        message_id=headers.message_id,
        received=headers.received,
        automatic=automatic,
        own=OwnText() if automatic else _own_text(raw, headers.subject),
    )


def _own_text(raw: bytes, subject: str) -> OwnText:
    if len(raw) > limits.MESSAGE_BYTES:
        size = f"over {limits.MESSAGE_BYTES:,} bytes"
        return OwnText(
            fault=f"the message is too large to read ({size}); send the letter by itself"
        )
    try:
        return of_message(contents_of(raw), subject)
    except PbmError as error:
        return OwnText(fault=str(error))
