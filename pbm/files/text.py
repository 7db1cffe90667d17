"""From a file or a mail to its text, whichever program saved it, and text made safe to show."""

import codecs
import os
import re
from contextlib import suppress
from pathlib import Path

from pbm.errors import PbmError

_WIDE = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_SAMPLE_BYTES = 4096
_ALIASES = {"windows-874": "cp874", "iso-8859-8-i": "iso-8859-8", "iso-8859-1": "cp1252"}
_SEVEN_BIT = ("iso-2022", "utf-7", "hz-gb")
"""Their bytes pass for UTF-8, so only the label can tell."""
_NOT_NARROW = ("utf-16", "utf-32", "punycode", "idna", "unicode-escape", "raw-unicode-escape")
"""Python's codecs that would make nonsense of a text without zero bytes, and not complain."""
_LINE_END = re.compile("\r\r\n|\r\n|[\r\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")

_SAVE_TABLE = "open it and use Save As, CSV"
_SAVE_TEXT = "open it and use Save As, Plain Text"
_TYPE_IT = "copy or type what it shows into a plain text file"

# How a file that is not text starts, what it is, and the way out. The first match counts.
_OTHER_FORMATS = (
    (rb"PK\x03\x04.*xl/workbook", "an Excel workbook (.xlsx)", _SAVE_TABLE),
    (rb"PK\x03\x04.*word/document", "a Word document (.docx)", _SAVE_TEXT),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "a spreadsheet (.ods)", _SAVE_TABLE),
    (rb"PK\x03\x04.*opendocument\.text", "a word processor's document (.odt)", _SAVE_TEXT),
    (rb"PK\x03\x04", "a zip archive", "unpack it, or save it again as CSV or plain text"),
    (rb"\x1f\x8b", "a gzip archive", "unpack it first"),
    (rb"\xd0\xcf\x11\xe0", "an Office file (.xls or .doc)", "save it as CSV or plain text"),
    (rb"%PDF-", "a PDF", _TYPE_IT),
    (rb"\{\\rtf", "rich text (RTF)", f"{_SAVE_TEXT} (in TextEdit: Format, Make Plain Text)"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", _TYPE_IT),
)

# Tabs, line ends, form feeds and escapes turn up in text; the other control codes do not.
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_DOS_END_OF_FILE = "\x1a"


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file of at most `limit` bytes."""
    if path.is_dir():
        raise PbmError(f"{path} is a folder; name a file inside it")
    try:
        with path.open("rb") as file:
            # A read sets aside all that it asks for. A pipe has no size, so it needs the second.
            data = file.read(min(limit, os.fstat(file.fileno()).st_size) + 1)
            data += file.read(limit + 1 - len(data)) if file.peek(1) else b""
    except (FileNotFoundError, NotADirectoryError):
        raise PbmError(f"{path} does not exist; check its name and folder") from None
    except PermissionError:
        raise PbmError(
            f"{path}: no permission to read it; allow reading, or close the program that has it"
        ) from None
    except OSError as error:
        raise PbmError(f"{path} cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise PbmError(f"{path} is larger than {limit:,} bytes; check that it is the right file")
    return data


def decode(data: bytes, name: str) -> str:
    """The text in `data`, with "\\n" for every line end. `name` is for messages."""
    _refuse_other_formats(data, name)
    text = _wide(data, name) or _narrow(data, "")
    # Files that were joined together have byte-order marks in the middle too.
    text = text.replace("\ufeff", "").rstrip(_DOS_END_OF_FILE)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if code := _CONTROL_CODE.search(text):
        line = text.count("\n", 0, code.start()) + 1
        raise PbmError(
            f"{name} is not a text file (line {line} holds the control code "
            f"{ord(code[0]):#04x}); save it as plain text or CSV"
        )
    return text


def _refuse_other_formats(data: bytes, name: str) -> None:
    for start, kind, way_out in _OTHER_FORMATS:
        if re.match(start, data, re.DOTALL):
            raise PbmError(f"{name} is {kind}, not plain text; {way_out}")


def to_text(data: bytes, label: str | None) -> str:
    """For mail, whose label may be missing, unknown or wrong. Never fails."""
    try:
        text = _wide(data, "the text")
    except PbmError:
        text = None
    text = (text or _narrow(data, label or "")).removeprefix("\ufeff")
    return _LINE_END.sub("\n", _SURROGATE.sub("\ufffd", text)).replace("\0", "")


def codec_for(label: str) -> str:
    """Python's name for what mail programs mean by a charset's label."""
    return _ALIASES.get(label.lower(), label.lower())


def _wide(data: bytes, name: str) -> str | None:
    """None unless it is UTF-16 or UTF-32, which has a mark or a zero byte in each Latin letter."""
    sample = data[:_SAMPLE_BYTES]
    if not data.startswith(_WIDE_MARKS) and sample.count(0) * 4 <= len(sample):
        return None
    from charset_normalizer import from_bytes

    # Without the broken end of a file that is cut off, so that the fault can name that cause.
    whole_units = data[: len(data) // 4 * 4] if len(data) % 2 else data
    if not (found := from_bytes(whole_units, cp_isolation=_WIDE, threshold=1).best()):
        return None
    try:
        return data.decode(found.encoding)
    except UnicodeDecodeError as error:
        raise PbmError(
            f"{name} starts as {error.encoding.upper()} text, but is damaged or cut off at byte "
            f"{error.start}; save it again as UTF-8"
        ) from None


def _narrow(data: bytes, label: str) -> str:
    # Not charset-normalizer, which guesses wrong from so few clues: in Windows-1252 it reads
    # "game Köln" as Big5, and a newspaper's "110½" as Shift JIS.
    # Other text is hardly ever valid UTF-8 by chance, while a Latin label fits any bytes at all.
    data, named = data.removeprefix(codecs.BOM_UTF8), codec_for(label)
    for charset in (named, "utf-8") if named.startswith(_SEVEN_BIT) else ("utf-8", named):
        with suppress(LookupError, ValueError):
            if not codecs.lookup(charset).name.startswith(_NOT_NARROW):
                return data.decode(charset)
    return data.decode("cp1252", errors="replace")


_OBEYED_BY_A_TERMINAL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"
    r"\u202a-\u202e\u2066-\u2069]"  # these turn the rest of a line round
    r"(?<!\r(?=\n))"
)


def harmless(text: str) -> str:
    """With each such code spelt out, as in Python. Tabs and line ends stay."""
    return _OBEYED_BY_A_TERMINAL.sub(lambda code: code[0].encode("unicode_escape").decode(), text)
