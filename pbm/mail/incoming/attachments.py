"""The files that came with a letter, for a game that passes them on."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email import message_from_bytes
from email.message import Message

from pbm.errors import PbmError
from pbm.files.text import decode
from pbm.letters.written import letters_in
from pbm.mail.incoming import tnef
from pbm.mail.incoming.parts import LEFT_OUT, bytes_of, name_of
from pbm.mail.saved import as_sent

_LARGEST_LOGO = 20_000
_UNSAFE = re.compile(r"[^\w .()+,-]")


def attachments_of(raw: bytes) -> dict[str, bytes]:
    """For a message that `contents_of` has read. Raises PbmError if one cannot be passed on."""
    return named(file for part in message_from_bytes(as_sent(raw)).walk() for file in _in(part))


def named(files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """Under names that differ, and that are safe in any folder."""
    found: dict[str, bytes] = {}
    for given, content in files:
        name = _UNSAFE.sub("_", re.split(r"[/\\]", given)[-1])[-80:].strip(". -") or "attachment"
        while name.casefold() in map(str.casefold, found):
            name = f"{len(found) + 1}-{name}"
        found[name] = content
    return found


def _in(part: Message) -> Iterator[tuple[str, bytes]]:
    kind, name = part.get_content_type(), name_of(part)
    if kind.startswith("message/") or name.lower().endswith(".eml"):
        raise PbmError("an attached message may hold secrets, and is not passed on; leave it out")
    if LEFT_OUT in part:
        raise PbmError(f"the attachment {name} is too large; send the letter again without it")
    is_attached = name or part.get_content_disposition() == "attachment"
    if part.is_multipart() or kind.endswith("-signature"):
        return
    if kind.startswith("text/") and not is_attached:
        return
    content, own_id = bytes_of(part), str(part.get("content-id", "")).strip()
    is_shown = own_id and part.get_content_disposition() != "attachment" and "image/" in kind
    if own_id.startswith("<pbm.") or (is_shown and len(content) < _LARGEST_LOGO):
        return
    files = _unpacked(content) if content.startswith(tnef.SIGNATURE) else [(name, content)]
    yield from (file for file in files if not _is_a_letter(file[1]))


def _unpacked(winmail: bytes) -> list[tuple[str, bytes]]:
    """Less Outlook's copy of the body, which has no name."""
    if (files := tnef.unpack(winmail)) is None:
        raise PbmError("winmail.dat cannot be read; in Outlook, send the letter as Plain Text")
    return [(name, content) for name, content in files if name]


def _is_a_letter(content: bytes) -> bool:
    """Which has its writer's key, and any sealed text."""
    with suppress(PbmError):
        return any(letter.envelope.side for letter in letters_in(decode(content, "it")))
    return False
