"""From the bytes of a message to all that the referee needs of it."""

from dataclasses import dataclass
from datetime import datetime

from pbm import limits
from pbm.errors import PbmError
from pbm.mail.incoming.automatic import why_automatic
from pbm.mail.incoming.choice import Choice, choose
from pbm.mail.incoming.headers import Headers
from pbm.mail.incoming.parts import Contents, contents_of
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
    letter: str | None = None
    """The sender's own: mended, one order a line and without comments; or JSON, verbatim."""
    fault: str | None = None
    """Why a letter that is there cannot be taken."""
    quoted: tuple[str, ...] = ()
    """The letters with orders that stand only inside a quotation."""
    text: str = ""
    """The sender's own words, without what he quotes."""


def read_message(raw: bytes) -> Incoming:
    """Never raises for bad mail: what is wrong with it is in `fault`."""
    raw = as_sent(raw)
    headers = Headers(raw)
    automatic = why_automatic(headers)
    choice = Choice() if automatic else _choice_in(raw, headers.subject)
    return Incoming(
        sender=headers.sender,
        subject=headers.subject,
        message_id=headers.message_id,
        received=headers.received,
        automatic=automatic,
        **choice._asdict(),
    )


def read_text(text: str) -> Incoming:
    """As `read_message`, for a letter in a text file, which may have been pasted from a mail.

    Raises PbmError if the text is far too long to be one.
    """
    return Incoming(**choose(Contents(plain=[text]), subject="")._asdict())


def _choice_in(raw: bytes, subject: str) -> Choice:
    if len(raw) > limits.MESSAGE_BYTES:
        size = f"over {limits.MESSAGE_BYTES:,} bytes"
        return Choice(fault=f"the message is too large to read ({size}); send the letter by itself")
    try:
        return choose(contents_of(raw), subject)
    except PbmError as error:
        return Choice(fault=str(error))
