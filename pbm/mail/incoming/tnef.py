"""Takes the files out of Outlook's winmail.dat (MS-OXTNEF).

Not tnefparse, which hands over a letter that is cut off as if it were whole, fails on a file named
Züge.txt, and takes time by the square of the size.
"""

import struct

from pbm.files.text import to_text

SIGNATURE = b"\x78\x9f\x3e\x22"

_FIRST_ATTRIBUTE = 6
_HEAD = struct.Struct("<BHHI")
"""Of an attribute: its level, name, type and length. Its value and a checksum follow."""
_CHECKSUM = struct.Struct("<H")
_BODY, _FILE_DATA, _FILE_NAME = 0x800C, 0x800F, 0x8010
_MOST_ATTRIBUTES = 2_000


def unpack(data: bytes) -> list[tuple[str, bytes]] | None:
    """The name and content of each file, a plain body among them. None if it is damaged."""
    attributes = _attributes(data) if data.startswith(SIGNATURE) else None
    if attributes is None:
        return None
    files, name = [], ""
    for attribute, value in attributes:
        if attribute == _FILE_NAME:
            name = "".join(filter(str.isprintable, to_text(value[:80], None)))
        elif attribute == _FILE_DATA:
            files.append((name, value))
            name = ""
        elif attribute == _BODY:
            files.append(("", value.rstrip(b"\0")))
    return files


def _attributes(data: bytes) -> list[tuple[int, bytes]] | None:
    attributes: list[tuple[int, bytes]] = []
    at = _FIRST_ATTRIBUTE
    while at + _HEAD.size <= len(data):
        _, name, _, length = _HEAD.unpack_from(data, at)
        end = at + _HEAD.size + length
        if end + _CHECKSUM.size > len(data) or len(attributes) == _MOST_ATTRIBUTES:
            return None
        value = data[at + _HEAD.size : end]
        if name == _FILE_DATA and _CHECKSUM.unpack_from(data, end)[0] != sum(value) % 0x10000:
            return None
        attributes.append((name, value))
        at = end + _CHECKSUM.size
    return attributes or None
