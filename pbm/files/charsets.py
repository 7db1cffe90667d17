"""From bytes to text, where the charset's label may be missing, unknown or wrong."""

import codecs
import re
from contextlib import suppress

from pbm.errors import PbmError
from pbm.files.text import decode

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LINE_END = re.compile("\r\r\n|\r\n|[\r\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ALIASES = {"windows-874": "cp874", "iso-8859-8-i": "iso-8859-8", "iso-8859-1": "cp1252"}
_SEVEN_BIT = ("iso-2022", "utf-7", "hz-gb")
"""Their bytes pass for UTF-8, so only the label can tell."""
_NOT_NARROW = ("utf-16", "utf-32", "punycode", "idna", "unicode-escape", "raw-unicode-escape")
"""Python's codecs that would make nonsense of a text without zero bytes, and not complain."""


def to_text(data: bytes, label: str | None) -> str:
    """Never fails. Every line end becomes "\\n"."""
    text = _wide(data) or _narrow(data.removeprefix(codecs.BOM_UTF8), (label or "").lower())
    return _LINE_END.sub("\n", _SURROGATE.sub("\ufffd", text)).replace("\0", "")


def _wide(data: bytes) -> str | None:
    if data.startswith(_WIDE_MARKS) or b"\0" in data[:4]:
        with suppress(PbmError):
            return decode(data, "the text")
    return None


def _narrow(data: bytes, label: str) -> str:
    # Other text is hardly ever valid UTF-8 by chance, while a Latin label fits any bytes at all.
    named = _ALIASES.get(label, label)
    for charset in (named, "utf-8") if label.startswith(_SEVEN_BIT) else ("utf-8", named):
        with suppress(LookupError, ValueError):
            if not codecs.lookup(charset).name.startswith(_NOT_NARROW):
                return data.decode(charset)
    return data.decode("cp1252", errors="replace")
