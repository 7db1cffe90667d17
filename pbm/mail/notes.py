"""Sorts a player's notes by reader. Two of three players may keep things from the third."""

import re
from collections.abc import Sequence

from pbm.engine.figures import listing

EVERYONE = "all"

_ADDRESSED = re.compile(r"(?:to\s+)?(\w+)\s*:\s*(.*)|to\s+(\w+),?\s*(.*)", re.IGNORECASE)


def by_reader(lines: Sequence[str], others: Sequence[str]) -> dict[str, list[str]]:
    """`to SIDE:` holds until the next such line. Raises ValueError if it names no other side."""
    notes: dict[str, list[str]] = {}
    reader = EVERYONE
    for line in lines:
        found = _ADDRESSED.fullmatch(line) if others[1:] else None
        name = (found[1] or found[3]).casefold() if found else ""
        if found and name in (*others, EVERYONE):
            reader, text = name, found[2] or found[4] or ""
        elif found and re.match(r"to\s+\w+\s*:", line, re.IGNORECASE):
            readers = listing([*others, EVERYONE], "or")
            raise ValueError(f"a note is addressed to '{name}'; name {readers}")
        else:
            text = line
        notes.setdefault(reader, []).append(text)
    return notes
