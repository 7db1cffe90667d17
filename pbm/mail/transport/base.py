"""What every kind of mailbox hands over, what every way of sending offers, and how they fail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from email import policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from typing import Protocol

from pbm import limits
from pbm.errors import PbmError

LARGEST_MESSAGE = limits.MESSAGE_BYTES
HEAD_BYTES = 65_536
"""Enough of a message's start to hold the headers that matter here."""

_FAULTS_SHOWN = 3
_END_OF_HEADERS = re.compile(rb"(?:\A|\n)\r?\n|\Z")
_ADDRESS = re.compile(r"[\w.+=-]{1,64}@[\w.-]{1,255}", re.ASCII)


class MailboxError(PbmError):
    """The mailbox, or a message in it, could not be read. Nothing is lost: try again."""


class UnreadError(MailboxError):
    """The mailbox was read, except for some messages."""


@dataclass(frozen=True, slots=True)
class Arrived:
    raw: bytes
    """Only its start, if the message is too large."""
    time: datetime
    """When it reached the mailbox."""
    cursor: str
    """Where to go on from once this message is stored."""
    oversize: str | None = None
    """What is known of a message that is too large; the same each time it is found."""


def received_time(head: bytes) -> datetime | None:
    """The time in the topmost Received header. The sender could have written any lower one."""
    try:
        time = parsedate_to_datetime(_header(head, "Received").rpartition(";")[2])
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def describe_oversize(head: bytes, size: int, time: datetime) -> str:
    senders = _ADDRESS.findall(_header(head, "From")) or ["an unknown sender"]
    return (
        f"a message of {size:,} bytes from {senders[-1]}, which arrived at "
        f"{time:%Y-%m-%d %H:%M:%S} UTC, is over the limit of {LARGEST_MESSAGE:,} bytes"
    )


def raise_for_unread(faults: Sequence[str]) -> None:
    """Tell of the messages that were passed over, since any of them may be a letter."""
    if faults:
        more = len(faults) - _FAULTS_SHOWN
        listed = "; ".join([*faults[:_FAULTS_SHOWN], *([f"and {more} more"] if more > 0 else [])])
        raise UnreadError(f"some mail cannot be read, and will be tried again: {listed}")


def _header(head: bytes, name: str) -> str:
    """The first. It is asked of every file in a mailbox at every run, so it reads no further."""
    headers = head[: next(_END_OF_HEADERS.finditer(head, 0, HEAD_BYTES)).start()]
    found = re.search(rb"(?im)^%b:[ \t]*(.*(?:\n[ \t].*)*)" % name.encode(), headers)
    return found[1].decode("ascii", errors="replace").rstrip() if found else ""


class TryLaterError(PbmError):
    """The message was not sent, but may yet be."""

    def __init__(self, message: str, everyone: bool = False) -> None:
        super().__init__(message)
        self.everyone = everyone
        """No other message could get through now either."""


class RefusedError(PbmError):
    """The server will not take this message, or any for this recipient, as things stand."""

    def __init__(self, message: str, of_the_content: bool = False) -> None:
        super().__init__(message)
        self.of_the_content = of_the_content
        """A plainer message might get through."""


class Carrier(Protocol):
    def send(self, message: EmailMessage, recipient: str) -> None:
        """Send to this recipient alone, or raise TryLaterError or RefusedError."""


class Fallback:
    """Two ways to the office's own mailbox. One that fails is not tried again in this run."""

    def __init__(self, first: Carrier, second: Carrier) -> None:
        self._ways, self._failures = (first, second), list[TryLaterError | RefusedError]()

    def send(self, message: EmailMessage, recipient: str) -> None:
        for way in self._ways[len(self._failures) :]:
            try:
                return way.send(message, recipient)
            except (TryLaterError, RefusedError) as error:
                self._failures.append(error)
        raise self._failures[0]


def on_the_wire(message: EmailMessage, international: bool = False) -> bytes:
    """The message as a server takes it. `international` leaves its headers in UTF-8."""
    own = message.policy if isinstance(message.policy, policy.EmailPolicy) else policy.default
    return message.as_bytes(policy=own.clone(linesep="\r\n", utf8=international))
