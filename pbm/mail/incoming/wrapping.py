"""Rejoins a letter's wrapped lines, so that each order has one, and drops its comments."""

import re
from itertools import pairwise

from pbm.errors import PbmError
from pbm.letters.lines import words_in
from pbm.mail.incoming.vocabulary import (
    ENVELOPE,
    NOTE,
    continues_an_order,
    first_word,
    is_order,
    keywords,
)

_NARROWEST, _USUAL, _WIDEST = 36, 72, 80
"""The columns at which mail programs wrap."""
_LONG = 60
_NOTE = re.compile(r"\W*note\b[:*]*\s*(.*)", re.IGNORECASE | re.DOTALL)
_LINK = re.compile(r" ?<(?:mailto|https?|tel|callto|x-apple-data-detectors):[^<>\s]{0,500}>")


def without_links(text: str) -> str:
    """Outlook writes each link's target after its text."""
    return _LINK.sub("", text)


def mended(lines: list[str]) -> tuple[list[str], int]:
    """The lines of the letter that starts `lines`, and how many were read to reach its `end`."""
    orders: list[list[str]] = []
    for text, count in _unwrapped(lines):
        words = words_in(without_links(text))
        if note := first_word(text) == NOTE and _NOTE.match(text):
            orders.append([NOTE, note[1].strip()])
        elif words and orders and _belongs_to(orders[-1], words[0]):
            orders[-1] += words
        elif words:
            orders.append(
                [words[0].casefold() if words[0].casefold() in keywords() else words[0], *words[1:]]
            )
        if orders[-1:] == [["end"]]:
            return [" ".join(order).strip() for order in orders], count
    return [" ".join(order).strip() for order in orders], len(lines)


def is_end(line: str) -> bool:
    return first_word(line) == "end" and len(words_in(line)) == 1


def _belongs_to(order: list[str], word: str) -> bool:
    return order[0] != NOTE and order[0] not in ENVELOPE and continues_an_order(word)


def _unwrapped(lines: list[str]) -> list[tuple[str, int]]:
    """Each line as it was typed, with the number of the last line that it took up."""
    last_end = max((i for i, line in enumerate(lines) if is_end(line)), default=len(lines))
    longest = max(len(line.rstrip()) for line in lines[: last_end + 1])
    width = min(max(longest, _NARROWEST), _USUAL)
    typed, ends = [[lines[0]]], [1]
    for index, (above, line) in enumerate(pairwise(lines[: last_end + 1]), start=1):
        if index != last_end and _was_pushed(above, line, width) and _is_tail(typed[-1], line):
            typed[-1].append(line)
            ends[-1] = index + 1
        else:
            typed.append([line])
            ends.append(index + 1)
    return [(" ".join(map(str.strip, each)), end) for each, end in zip(typed, ends, strict=True)]


def _was_pushed(above: str, line: str, width: int) -> bool:
    """Whether the first word had no room on the line above. A wrap never indents."""
    if not above.strip() or not line or line[0].isspace() or line[0] == "#":
        return False
    length = len(above.rstrip())
    return length <= _WIDEST and length + 1 + len(line.split()[0]) > width


def _is_tail(pieces: list[str], line: str) -> bool:
    """Where it could be either, a line that reads as an order is one: none is lost in silence."""
    head, is_long = pieces[0], len(pieces[-1]) + len(line.split()[0]) >= _LONG
    is_note = first_word(head) == NOTE
    if not is_note and "#" not in head:
        return is_long and first_word(line) not in keywords() and not is_order(line)
    if is_long and is_end(line):
        return True
    if is_long and first_word(line) == "resign" and len(words_in(line)) == 1:
        raise PbmError(
            "`resign` may be the last word of the comment or note above it; if you do mean to "
            "resign, leave a blank line before it"
        )
    follows_an_order = not is_note and bool(first_word(head))
    if follows_an_order and continues_an_order(first_word(line)):
        return is_long
    return not is_order(line)
