"""Sending without a server: each message becomes a file, for the referee to send himself."""

import re
from dataclasses import dataclass
from email.message import EmailMessage
from hashlib import sha256
from pathlib import Path

from pbm.files.saving import make_folder, save_bytes
from pbm.mail.transport.sending import TryLaterError, on_the_wire

_LONGEST_STEM = 80


@dataclass(frozen=True, slots=True)
class Outbox:
    folder: Path

    def send(self, message: EmailMessage, recipient: str) -> None:
        data = on_the_wire(message, international=not recipient.isascii())
        path = self.folder / file_name(str(message["Message-ID"] or sha256(data).hexdigest()))
        try:
            make_folder(self.folder, private=True)
            save_bytes(path, data, private=True)
        except OSError as error:
            raise TryLaterError(
                f"the message to {recipient} cannot be written to {path}: {error.strerror}",
                everyone=True,
            ) from None


def file_name(message_id: str) -> str:
    """A name that any system allows. The digest keeps apart ids that would be spelt alike."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", message_id.partition("@")[0]).strip("-")
    return f"{stem[:_LONGEST_STEM]}-{sha256(message_id.encode()).hexdigest()[:12]}.eml"
