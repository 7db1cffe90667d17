"""Tells a saved message from a plain letter, without the cost of loading the mail reader."""

import codecs
import re

from pbm.files.text import to_text

_HEADER_BLOCK = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_MAIL_HEADER = re.compile(
    rb"^(from|to|subject|date|received|return-path|message-id|mime-version|content-type):",
    re.IGNORECASE | re.MULTILINE,
)
_SAMPLE_BYTES = 65_536


def is_message(data: bytes, name: str) -> bool:
    """Whether a file is a mail message. Its content decides; `.eml` settles a doubt."""
    block = _HEADER_BLOCK.match(as_sent(data[:_SAMPLE_BYTES]))
    names = {found.lower() for found in _MAIL_HEADER.findall(block[0])} if block else set()
    if name.lower().endswith(".eml"):
        return bool(names)
    # A paper letter may be headed From, To and Date too, but no program's headers come with those.
    return len(names) > 1 and not names <= {b"from", b"to", b"subject", b"date"}


def as_sent(raw: bytes) -> bytes:
    """Undoes what an editor does to a saved message: a wide encoding, a mark, other line ends."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in raw[:2]:
        raw = to_text(raw, None).encode()
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    return raw.replace(b"\r\r\n", b"\r\n") if b"\n" in raw else raw.replace(b"\r", b"\n")
