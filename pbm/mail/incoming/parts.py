"""Takes a MIME message apart into the texts that could hold a letter."""

import quopri
import re
from email import message_from_bytes
from email.message import Message
from email.policy import compat32
from hashlib import sha256

from pbm import limits
from pbm.errors import PbmError
from pbm.files.text import decode, to_text
from pbm.mail.incoming import tnef
from pbm.mail.incoming.headers import without_comments
from pbm.mail.incoming.html_text import html_to_text
from pbm.mail.own_text import SEND_ALONE, Contents, check_limit

_MOST_RULES = 5_000
"""Lines that start with `--`, each of which may open a part."""
_LONGEST_TYPE = 2_000

_CONTENT_TYPE = re.compile(rb"^content-type:(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.MULTILINE)
_ENCODING = "content-transfer-encoding"
_PADDED_BREAK = re.compile(rb"=[ \t]+(?=\r?\n)")
_DOCUMENTS = (".txt", ".text", ".json", ".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".zip")
_MANY_PARTS = "has too many parts"


def contents_of(raw: bytes) -> Contents:
    """Raises PbmError if the message is beyond what can be read in a moment."""
    check_shape(raw)
    contents = Contents()
    try:
        _add(contents, message_from_bytes(raw), depth=0)
    except (RecursionError, ValueError, LookupError, TypeError):
        # The email package promises to record defects, but raises these for some parameters.
        raise PbmError(f"the message is damaged; {SEND_ALONE}") from None
    return contents


def check_shape(raw: bytes) -> None:
    """The parser tries every open boundary on every line, so this comes before it."""
    types = _CONTENT_TYPE.findall(raw)
    containers = sum(b"multipart/" in value.lower() for value in types)
    check_limit(len(types), limits.MESSAGE_PARTS, "in all", _MANY_PARTS)
    check_limit(containers, limits.MESSAGE_NESTING, "that hold others", _MANY_PARTS)
    check_limit(raw.count(b"\n--"), _MOST_RULES, "lines that could start one", _MANY_PARTS)
    check_limit(max(raw.count(b"\n"), raw.count(b"\r")), limits.MESSAGE_LINES, "lines")
    check_limit(max(map(len, types), default=0), _LONGEST_TYPE, "characters in a Content-Type")


def _add(contents: Contents, part: Message, depth: int) -> None:
    kind = part.get_content_type()
    check_limit(depth, limits.MESSAGE_NESTING, "levels deep", _MANY_PARTS)
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        contents.unreadable.append("the message is encrypted or sealed; send it as plain text")
    elif part.is_multipart():
        check_limit(len(part.get_payload()), limits.MESSAGE_PARTS, "in all", _MANY_PARTS)
        is_enclosed = kind.startswith("message/")
        inner = Contents(body_bytes=contents.body_bytes) if is_enclosed else contents
        for child in part.get_payload():
            assert isinstance(child, Message)
            _add(inner, child, depth + 1)
        if is_enclosed:
            contents.enclosed += inner.texts
            contents.body_bytes = inner.body_bytes
    else:
        _add_leaf(contents, part)
    contents.check_length()


def _add_leaf(contents: Contents, part: Message) -> None:
    kind, name = part.get_content_type(), name_of(part)
    if kind.startswith(("image/", "audio/", "video/")):
        return
    data = bytes_of(part)
    if kind.startswith("multipart/"):
        contents.unreadable.append(f"the message is damaged or cut off; {SEND_ALONE}")
    elif data.startswith(tnef.SIGNATURE) or "ms-tnef" in kind or name.lower() == "winmail.dat":
        _add_winmail(contents, data)
    elif name or part.get_content_disposition() == "attachment" or not kind.startswith("text/"):
        _add_file(contents, data, name, part.get_content_charset())
    else:
        contents.count_body(len(data))
        if kind == "text/html":
            contents.html.append(html_to_text(to_text(data, part.get_content_charset())))
        elif kind == "text/plain":
            _add_plain(contents, part, to_text(data, part.get_content_charset()))


def bytes_of(part: Message) -> bytes:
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


def name_of(part: Message) -> str:
    if len(str(part.get("content-disposition", ""))) > _LONGEST_TYPE:
        return ""
    return "".join(filter(str.isprintable, part.get_filename("")))[-80:]


def _add_plain(contents: Contents, part: Message, text: str) -> None:
    if str(part.get_param("format")).lower() == "flowed":
        deletes_space = str(part.get_param("delsp")).lower() == "yes"
        contents.flowed.append(unflow(text, delete_space=deletes_space))
    else:
        contents.plain.append(text)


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
        contents.count_body(len(data))
        contents.files.append(html_to_text(text))
    else:
        contents.files.append(text)


def _file_text(data: bytes, name: str, charset: str | None) -> str:
    if len(data) > limits.TEXT_CHARACTERS // 2:
        raise PbmError(f"{name} is too large to be a letter; {SEND_ALONE}")
    text = decode(data, name)
    return to_text(data, charset) if charset else text


def _add_winmail(contents: Contents, data: bytes) -> None:
    files = tnef.unpack(data)
    for name, content in (files or [])[: limits.MESSAGE_PARTS]:
        _add_file(contents, content, name)
    # Without files it holds only the body's formatting, and the body is beside it as a rule.
    if files is None or not any(text.strip() for text in contents.texts):
        contents.unreadable.append(
            "the attachment winmail.dat cannot be read; in Outlook, choose Format Text, "
            "Plain Text, and send the letter again"
        )


_SIGNATURE_RULE = "-- "
_NARROWEST = 60


def unflow(text: str, *, delete_space: bool) -> str:
    """A break that may follow a typed blank is kept, with the blank, for `letters` to judge."""
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for raw in text.split("\n"):
        unquoted = raw.lstrip(">")
        depth, line = len(raw) - len(unquoted), unquoted.removeprefix(" ")
        pieces = paragraphs[-1][1] if flowing and depth == paragraphs[-1][0] else []
        if pieces and line != _SIGNATURE_RULE and (delete_space or _is_full(pieces[-1], line)):
            pieces[-1:] = [pieces[-1][:-1] if delete_space else pieces[-1], line]
        else:
            paragraphs.append((depth, [line]))
        flowing = line.endswith(" ") and line != _SIGNATURE_RULE
    return "\n".join(">" * depth + " " * bool(depth) + "".join(each) for depth, each in paragraphs)


def _is_full(above: str, line: str) -> bool:
    """Some programs leave a typed blank at a line's end. It shows where the next word had room."""
    return len(above.encode(errors="replace")) + len(line.partition(" ")[0]) >= _NARROWEST


TOO_LARGE = "X-PBM-Too-Large"
"""The header of a message of which only the headers are kept."""
LEFT_OUT = "X-PBM-Left-Out"
"""That of an attachment of which only the hash is."""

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
                part[LEFT_OUT] = f"sha256={digest}"
                part.set_payload("")
        slim = message.as_bytes(policy=compat32.clone(max_line_length=None))
    except (PbmError, RecursionError, ValueError, LookupError, TypeError):
        return headers_alone(raw)
    return slim if len(slim) <= limits.LETTER_BYTES else headers_alone(raw)


def headers_alone(raw: bytes) -> bytes:
    """Enough to answer a message that is too large to read."""
    head = raw[:_LONGEST_HEAD].replace(b"\r\n", b"\n").partition(b"\n\n")[0].rstrip(b"\n")
    return head + f"\n{TOO_LARGE}: yes\n\n".encode()
