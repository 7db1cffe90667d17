"""Reads a mail message: who sent it, whether a person did, and the letter in it."""

from pbm.mail.incoming.authentication import sender_verdict
from pbm.mail.incoming.message import Incoming, read_message
from pbm.mail.saved import is_message

__all__ = [
    "Incoming",
    "is_message",
    "read_message",
    "sender_verdict",
]
