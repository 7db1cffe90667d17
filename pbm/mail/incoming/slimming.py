"""Cuts a large message down to what could hold a letter, before it is stored."""

from email import message_from_bytes
from email.policy import compat32
from hashlib import sha256

from pbm import limits
from pbm.errors import PbmError
from pbm.mail.incoming.parts import check_shape

TOO_LARGE = "X-PBM-Too-Large"
"""The header of a message of which only the headers are kept."""

_LARGEST_KEPT = 50_000
_LONGEST_HEAD = 65_536
_BODY = ("text/plain", "text/html")


def slimmed(raw: bytes) -> bytes:
    """Over a letter's limit, each large attachment gives way to its hash. The rest is unchanged."""
    if len(raw) <= limits.LETTER_BYTES:
        return raw
    try:
        check_shape(raw)
        message = message_from_bytes(raw)
        for part in message.walk():
            payload = part.get_payload()
            is_large = isinstance(payload, str) and len(payload) > _LARGEST_KEPT
            if is_large and part.get_content_type() not in _BODY:
                digest = sha256(str(payload).encode(errors="replace")).hexdigest()
                part["X-PBM-Left-Out"] = f"sha256={digest}"
                part.set_payload("")
        slim = message.as_bytes(policy=compat32.clone(max_line_length=None))
    except (PbmError, RecursionError, ValueError, LookupError, TypeError):
        return headers_alone(raw)
    return slim if len(slim) <= limits.LETTER_BYTES else headers_alone(raw)


def headers_alone(raw: bytes) -> bytes:
    """Enough to answer a message that is too large to read."""
    head = raw[:_LONGEST_HEAD].replace(b"\r\n", b"\n").partition(b"\n\n")[0].rstrip(b"\n")
    return head + f"\n{TOO_LARGE}: yes\n\n".encode()
