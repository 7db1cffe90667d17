"""Puts back the line breaks that a mail program has dropped, or turned into blanks."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from pbm.errors import PbmError
from pbm.letters.lines import words_in
from pbm.letters.vocabulary import NOTE, keywords

_ENVELOPE = re.compile(r"game\s\S{1,60}?\s?side\s\S{1,30}?\s?(?:letter\s\d|key\s\S)", re.IGNORECASE)
_END_TOUCHED = re.compile(r"[ \t]*(?i:end)\.? *(?=(?:On|Am|Le|El|Il|Op|Sent|From:) \S)")
_LONGEST_ORDER = 500
_SHORTEST_SURE_WORD = 3
"""A shorter keyword, such as `on`, is the end of too many other words."""


def parted(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """With their numbers. Raises PbmError where free text hides the breaks."""
    inside = False
    for number, line in enumerate(lines, start=1):
        envelope = _ENVELOPE.search(line.partition("#")[0])
        if envelope and _first_word(line) != NOTE and not line.lstrip().startswith(">"):
            inside, line = True, line[envelope.start() :]
        if not inside:
            yield number, "end" if _END_TOUCHED.match(line) else line
            continue
        for piece in _pieces(line):
            if "#" in piece or _first_word(piece) == NOTE:
                raise PbmError(
                    "the letter's lines have run together, so nothing shows where its comment or "
                    "note ends; send it again as plain text, or as an attached text file"
                )
            yield number, piece.strip()
            if _first_word(piece) == "end":
                inside = False
                break


def _first_word(line: str) -> str:
    return next(iter(words_in(line.lstrip()[:80])), "").casefold()


@cache
def _keyword() -> re.Pattern[str]:
    words = "|".join(map(re.escape, sorted(keywords(), key=len, reverse=True)))
    return re.compile(rf"(?i:{words})(?=[\s.]|$|(?i:{words})\b)|(?i:end)(?=[A-Z-])")


def _pieces(line: str) -> Iterator[str]:
    start = 0
    for found in _keyword().finditer(line):
        if found.start() - start > _LONGEST_ORDER:
            break
        if _starts_a_line(found[0].casefold(), line[start : found.start()]):
            yield line[start : found.start()]
            start = found.start()
        if found[0].casefold() == "end" and start == found.start():
            yield "end"
            return
    yield line[start:]


def _starts_a_line(word: str, before: str) -> bool:
    earlier = before.casefold().split()
    if not earlier:
        return True
    if len(word) < _SHORTEST_SURE_WORD and before[-1].islower():
        return False
    lacks_its_value = len(earlier) == 1 and earlier[0] in ("game", "side", "key", "phase")
    if before[-1] == "-" or (lacks_its_value and before[-1].isspace()):
        return False
    return word not in keywords().get(earlier[0], ()) or word in earlier
