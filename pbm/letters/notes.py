"""Sorts a player's notes by reader. One whose reader is in any doubt goes to nobody."""

import re
from collections.abc import Mapping, Sequence

from pbm.engine.figures import listing
from pbm.engine.world import World
from pbm.errors import PbmError
from pbm.letters.lines import Word

EVERYONE = "all"

_ADDRESSED = re.compile(r"(to\s+|for\s+)?(?:the\s+)?([^:]{1,60}?)\s*:\s*(.*)", re.IGNORECASE)
_AS_IF_ADDRESSED = re.compile(r"(to|for)\b|[@(\[]", re.IGNORECASE)
_PRIVATE = frozenset(("alone", "confidential", "only", "private", "privately", "secret"))
_NEVER_THE_OPPONENT = frozenset(("referee", "ref", "umpire", "gm", "self", "myself", "me"))
_OPENING_WORDS = 4


def by_reader(notes: Sequence[Word], world: World, writer: str) -> dict[str, list[str]]:
    """`to SIDE:` holds until the next such line."""
    others = [side for side in world.sides if side != writer]
    readers = {EVERYONE: EVERYONE, "everyone": EVERYONE} | {
        name.casefold(): side for side in others for name in (side, world.names.get(side, side))
    }
    sorted_notes: dict[str, list[str]] = {}
    reader = EVERYONE
    for note in notes:
        text, found = note.text, _ADDRESSED.fullmatch(note.text)
        if found and found[2].casefold() in readers:
            reader, text = readers[found[2].casefold()] if others[1:] else EVERYONE, found[3]
        elif _seems_addressed(text, readers, writer, to_several=bool(others[1:])):
            ways = listing([f"`note to {side}: ...`" for side in (*others, EVERYONE)], "or")
            raise PbmError(
                f"line {note.line}: it is not clear whom this note is for, so nobody gets it; "
                f"write {ways}, or start it with # to keep it to yourself"
            )
        sorted_notes.setdefault(reader, []).append(text)
    return sorted_notes


def _seems_addressed(
    text: str, readers: Mapping[str, str], writer: str, *, to_several: bool
) -> bool:
    opening = re.findall(r"[\w-]+", text.casefold())[:_OPENING_WORDS]
    is_directed, has_colon = _AS_IF_ADDRESSED.match(text), _ADDRESSED.fullmatch(text)
    if not to_several:
        named = [word for word in opening if word not in ("to", "for", "the")][:1]
        is_for_another = not _NEVER_THE_OPPONENT.isdisjoint(named) or named == [writer]
        has_strange_reader = opening[:1] == ["to"] and has_colon
        return bool(has_strange_reader or (is_for_another and (is_directed or has_colon)))
    sides = {name for name, reader in readers.items() if reader != EVERYONE}
    is_greeted = not sides.isdisjoint(opening[:2]) or not _PRIVATE.isdisjoint(opening)
    return bool(is_directed or is_greeted or (has_colon and len(has_colon[2].split()) <= 4))
