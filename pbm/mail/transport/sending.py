"""What every way of sending offers, and how it can fail."""

from email import policy
from email.message import EmailMessage
from typing import Protocol

from pbm.errors import PbmError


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


def on_the_wire(message: EmailMessage, international: bool = False) -> bytes:
    """The message as a server takes it. `international` leaves its headers in UTF-8."""
    own = message.policy if isinstance(message.policy, policy.EmailPolicy) else policy.default
    return message.as_bytes(policy=own.clone(linesep="\r\n", utf8=international))
