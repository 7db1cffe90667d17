"""Takes a MIME message apart into the texts that could hold a letter."""

import quopri
import re
from dataclasses import dataclass, field
from email import message_from_bytes
from email.message import Message

from pbm.errors import PbmError
from pbm.files.charsets import to_text
from pbm.files.text import decode
from pbm.mail.incoming import tnef
from pbm.mail.incoming.flowed import unflow
from pbm.mail.incoming.headers import without_comments
from pbm.mail.incoming.html_text import html_to_text

_MOST_PARTS = 200
_MOST_LINES = 700_000
_MOST_RULES = 5_000
"""Lines that start with `--`, each of which may open a part."""
_DEEPEST = 20
_LONGEST_PART = 2_000_000
_MOST_TEXT = 1_000_000
_MOST_LINES_OF_TEXT = 40_000
_LONGEST_TYPE = 2_000

_CONTENT_TYPE = re.compile(rb"^content-type:(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.MULTILINE)
_ENCODING = "content-transfer-encoding"
_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")
_DOCUMENTS = (".txt", ".text", ".json", ".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".zip")
_SEND_ALONE = "send the letter by itself, in a new message"
_TOO_LONG = f"the message is too long to read; {_SEND_ALONE}"
_TOO_MANY_PARTS = f"the message has too many parts to read; {_SEND_ALONE}"


@dataclass
class Contents:
    plain: list[str] = field(default_factory=list)
    """The body's text parts."""
    html: list[str] = field(default_factory=list)
    """The body's HTML parts, as text."""
    files: list[str] = field(default_factory=list)
    enclosed: list[str] = field(default_factory=list)
    """The texts of messages that are attached to this one."""
    unreadable: list[str] = field(default_factory=list)
    """Why each part that may hold a letter could not be read."""

    @property
    def texts(self) -> list[str]:
        return [*self.plain, *self.html, *self.files, *self.enclosed]

    def check_length(self) -> None:
        lines = sum(text.count("\n") for text in self.texts)
        if lines > _MOST_LINES_OF_TEXT or sum(map(len, self.texts)) > _MOST_TEXT:
            raise PbmError(_TOO_LONG)


def contents_of(raw: bytes) -> Contents:
    """Raises PbmError if the message is beyond what can be read in a moment."""
    _check_shape(raw)
    contents = Contents()
    try:
        _add(contents, message_from_bytes(raw), depth=0)
    except (RecursionError, ValueError, LookupError, TypeError):
        # The email package promises to record defects, but raises these for some parameters.
        raise PbmError(f"the message is damaged; {_SEND_ALONE}") from None
    return contents


def _check_shape(raw: bytes) -> None:
    """The parser tries every open boundary on every line, so this comes before it."""
    types = _CONTENT_TYPE.findall(raw)
    containers = sum(b"multipart/" in value.lower() for value in types)
    if len(types) > _MOST_PARTS or containers > _DEEPEST or raw.count(b"\n--") > _MOST_RULES:
        raise PbmError(_TOO_MANY_PARTS)
    if raw.count(b"\n") > _MOST_LINES or any(len(value) > _LONGEST_TYPE for value in types):
        raise PbmError(_TOO_LONG)


def _add(contents: Contents, part: Message, depth: int) -> None:
    kind = part.get_content_type()
    if depth > _DEEPEST or (part.is_multipart() and len(part.get_payload()) > _MOST_PARTS):
        raise PbmError(_TOO_MANY_PARTS)
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        contents.unreadable.append("the message is encrypted or sealed; send it as plain text")
    elif part.is_multipart():
        inner = Contents() if kind.startswith("message/") else contents
        for child in part.get_payload():
            assert isinstance(child, Message)
            _add(inner, child, depth + 1)
        if inner is not contents:
            contents.enclosed += inner.texts
    else:
        _add_leaf(contents, part)
    contents.check_length()


def _add_leaf(contents: Contents, part: Message) -> None:
    kind, name = part.get_content_type(), _name_of(part)
    if kind.startswith(("image/", "audio/", "video/")):
        return
    data = _bytes_of(part)
    if kind.startswith("multipart/"):
        contents.unreadable.append(f"the message is damaged or cut off; {_SEND_ALONE}")
    elif data.startswith(tnef.SIGNATURE) or "ms-tnef" in kind or name.lower() == "winmail.dat":
        _add_winmail(contents, data)
    elif name or part.get_content_disposition() == "attachment" or not kind.startswith("text/"):
        _add_file(contents, data, name, part.get_content_charset())
    elif len(data) > _LONGEST_PART:
        raise PbmError(_TOO_LONG)
    elif kind == "text/html":
        contents.html.append(html_to_text(to_text(data, part.get_content_charset())))
    elif kind == "text/plain":
        contents.plain.append(_plain_text(part, data))


def _bytes_of(part: Message) -> bytes:
    """The email package decodes nothing if a blank or a comment follows the encoding's name."""
    encoding = without_comments(str(part.get(_ENCODING, ""))).strip().lower()
    del part[_ENCODING]
    if encoding != "quoted-printable":
        part[_ENCODING] = encoding
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return b""
    if encoding == "quoted-printable":
        return quopri.decodestring(_PADDED_BREAK.sub(b"=", data))
    return data


def _name_of(part: Message) -> str:
    if len(str(part.get("content-disposition", ""))) > _LONGEST_TYPE:
        return ""
    return "".join(filter(str.isprintable, part.get_filename("")))[-80:]


def _plain_text(part: Message, data: bytes) -> str:
    text = to_text(data, part.get_content_charset())
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")


def _add_file(contents: Contents, data: bytes, name: str, charset: str | None = None) -> None:
    """The content decides what a file is: mail programs label most files octet-stream."""
    try:
        text = _file_text(data, f"the attachment {name}".strip(), charset)
    except PbmError as error:
        if name.lower().endswith(_DOCUMENTS):
            contents.unreadable.append(str(error))
        return
    if name.lower().endswith((".eml", ".mbox")):
        contents.enclosed.append(text)
    elif name.lower().endswith((".html", ".htm")):
        contents.files.append(html_to_text(text))
    else:
        contents.files.append(text)


def _file_text(data: bytes, name: str, charset: str | None) -> str:
    if len(data) > _MOST_TEXT // 2:
        raise PbmError(f"{name} is too large to be a letter; {_SEND_ALONE}")
    text = decode(data, name)
    return to_text(data, charset) if charset else text


def _add_winmail(contents: Contents, data: bytes) -> None:
    files = tnef.unpack(data)
    for name, content in (files or [])[:_MOST_PARTS]:
        _add_file(contents, content, name)
    # Without files it holds only the body's formatting, and the body is beside it as a rule.
    if files is None or not any(text.strip() for text in contents.texts):
        contents.unreadable.append(
            "the attachment winmail.dat cannot be read; in Outlook, choose Format Text, "
            "Plain Text, and send the letter again"
        )
