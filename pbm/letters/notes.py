"""Sorts a player's notes by reader. One whose reader is in any doubt goes to nobody."""

import re
from collections.abc import Mapping, Sequence

from pbm.engine.figures import listing
from pbm.engine.world import World
from pbm.errors import PbmError
from pbm.letters.lines import Word

EVERYONE = "all"

_ADDRESSED = re.compile(r"(to\s+|for\s+)?(?:the\s+)?([^:]{1,60}?)\s*:\s*(.*)", re.IGNORECASE)
_AS_IF_ADDRESSED = re.compile(r"(to|for)\b(?! (be|think|my|now|once|what)\b)|[@(\[]", re.IGNORECASE)
_GREETED = re.compile(
    r"(?:(?:hi|hello|hey|dear|psst)\W+(?:the )?([\w-]+)|(?:the )?([\w-]+)\s*(?:[,:!]| - ))", re.I
)
_NOBODY_IN_PARTICULAR = frozenset(
    """again all also anyway both congratulations everyone friends gentlemen guys hello hi no oh ok
    oops ouch please ps so sorry thanks there well yes""".split()  # noqa: SIM905
)
_PRIVATE = re.compile(
    r"^(\S+ ){0,3}(alone|confidential|only|private|privately|secret)\b|only\)", re.I
)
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
            is_in_doubt = False
        else:
            is_in_doubt = _seems_addressed(text, writer, to_several=bool(others[1:]))
        if is_in_doubt or (others[1:] and _turns_to_another(text, readers)):
            ways = listing([f"`note to {side}: ...`" for side in (*others, EVERYONE)], "or")
            raise PbmError(
                f"line {note.line}: it is not clear whom this note is for, so nobody gets it; "
                f"write {ways}, or start it with # to keep it to yourself"
            )
        sorted_notes.setdefault(reader, []).append(text)
    return sorted_notes


def _seems_addressed(text: str, writer: str, *, to_several: bool) -> bool:
    opening = re.findall(r"[\w-]+", text.casefold())[:_OPENING_WORDS]
    is_directed, has_colon = _AS_IF_ADDRESSED.match(text), _ADDRESSED.fullmatch(text)
    if not to_several:
        named = [word for word in opening if word not in ("to", "for", "the")][:1]
        is_for_another = not _NEVER_THE_OPPONENT.isdisjoint(named) or named == [writer]
        has_strange_reader = opening[:1] == ["to"] and has_colon
        return bool(has_strange_reader or (is_for_another and (is_directed or has_colon)))
    greeted = _GREETED.match(text)
    is_to_someone = greeted and (greeted[1] or greeted[2]).casefold() not in _NOBODY_IN_PARTICULAR
    is_labelled = has_colon and not greeted and len(has_colon[2].split()) <= _OPENING_WORDS
    return bool(is_directed or is_to_someone or is_labelled or _PRIVATE.search(text))


def _turns_to_another(text: str, readers: Mapping[str, str]) -> bool:
    names = "|".join(map(re.escape, readers))
    return bool(re.search(rf"\b(to|for) (the )?({names}) ?:", text, re.IGNORECASE))
