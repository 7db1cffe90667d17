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
    is_misspelt_order,
    is_order,
    keywords,
)

_NARROWEST, _USUAL, _WIDEST = 36, 72, 80
"""The columns at which mail programs wrap."""
_LONG, _NEARLY_FULL = 60, 68
"""A line this long was probably wrapped, or very probably."""
_NOTE = re.compile(r"\W*note\b[:*]*\s*(.*)", re.IGNORECASE | re.DOTALL)
_LINK = re.compile(r" ?<(?:mailto|https?|tel|callto|x-apple-data-detectors):[^<>\s]{0,500}>")


def without_links(text: str) -> str:
    """Outlook writes each link's target after its text."""
    return _LINK.sub("", text)


def mended(lines: list[str]) -> tuple[list[str], int]:
    """The lines of the letter that starts `lines`, and how many were read to reach its `end`."""
    orders: list[list[str]] = []
    read = 0
    for pieces in _unwrapped(lines):
        read += len(pieces)
        words = _words(" ".join(map(str.strip, pieces)))
        if words and orders and _belongs_to(orders[-1], words[0]):
            orders[-1] += words
        elif words:
            orders.append(words)
        if words == ["end"]:
            break
    return [" ".join(order).strip() for order in orders], read


def _words(line: str) -> list[str]:
    """With the keyword in lower case. The text of a note is one word, kept as it was typed."""
    first = first_word(line)
    if note := first == NOTE and _NOTE.match(line):
        return [NOTE, note[1]]
    words = words_in(without_links(line))
    return [first, *words[1:]] if first in keywords() else words


def _is_alone(word: str, line: str) -> bool:
    return first_word(line) == word and len(words_in(line)) == 1


def _belongs_to(order: list[str], word: str) -> bool:
    return order[0] != NOTE and order[0] not in ENVELOPE and continues_an_order(word)


def _unwrapped(lines: list[str]) -> list[list[str]]:
    """Each line that was typed, in the pieces in which it came."""
    last = max((i for i, line in enumerate(lines) if _is_alone("end", line)), default=len(lines))
    lines = lines[: last + 1]
    width = min(max(_NARROWEST, *(len(line.rstrip()) for line in lines)), _USUAL)
    typed = [[lines[0]]]
    for index, (above, line) in enumerate(pairwise(lines), start=1):
        if index != last and _was_pushed(above, line, width) and _is_tail(typed[-1], line):
            typed[-1].append(line)
        else:
            typed.append([line])
    return typed


def _was_pushed(above: str, line: str, width: int) -> bool:
    """Whether the first word had no room on the line above. A wrap never indents."""
    if not above.strip() or not line or line[0].isspace() or line[0] == "#":
        return False
    length = len(above.rstrip())
    return length <= _WIDEST and length + 1 + len(line.split()[0]) > width


def _is_tail(pieces: list[str], line: str) -> bool:
    """Where it could be either, a line that reads as an order is one: none is lost in silence."""
    head, word = first_word(pieces[0]), first_word(line)
    reach = len(pieces[-1]) + len(line.split()[0])
    if head != NOTE and "#" not in pieces[0]:
        return reach >= _LONG and word not in keywords() and not is_misspelt_order(line)
    if reach >= _LONG and _is_alone("end", line):
        return True
    if reach >= _NEARLY_FULL and (_is_alone("resign", line) or word == NOTE != head):
        # Taken wrongly, one would end the game, and the other show a comment to the enemy.
        raise PbmError(
            f"the line that starts with `{word}` may be only the wrapped end of the line above "
            "it; leave a blank line between the two, or reword the one above"
        )
    if head not in ("", NOTE) and continues_an_order(word):
        return reach >= _LONG
    return not is_order(line) and not is_misspelt_order(line)
