"""Tells an order from prose by its words alone, since a letter is read before its game is known."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points

from pbm.engine.orders import Order
from pbm.letters.body import JOINING_WORDS
from pbm.letters.envelope import USAGE
from pbm.letters.lines import words_in
from pbm.worlds.catalogue import rules_of

ENVELOPE = frozenset(USAGE)
NOTE = "note"

_REQUESTS = ("away", "check", "help", NOTE, "report", "resign", "status", "timezone")
"""What a letter may ask of the referee's mailbox, beside its orders."""
_NAME = re.compile(r"[a-z]{0,3}\d{3,6}|[a-z]{1,5}-[a-z]*\d[\w/-]*|(?-i:[A-Z]{1,5}-[A-Z]+)", re.I)
"""A hex or a unit."""
_SYNTAX_WORD = re.compile(r"(?<![<\w])[a-z]+")
_LONGEST_WITHOUT_NAMES = 3


@cache
def keywords() -> dict[str, frozenset[str]]:
    """Each word that starts a line in any installed game, with the set words that may follow it."""
    following: dict[str, set[str]] = defaultdict(set)
    for kind in _kinds_of_order():
        words = _SYNTAX_WORD.findall(kind.syntax)
        for first in kind.first_words():
            following[first].update(words[words.index(first) + 1 :] if first in words else words)
    firsts = (*following, *ENVELOPE, *_REQUESTS, "phase", "end")
    return {first: frozenset(following[first]) for first in firsts}


def _kinds_of_order() -> Iterator[type[Order]]:
    for game in entry_points(group="pbm.games").names:
        for order in rules_of(game).order_types().values():
            yield from (order, *order.clause_types())


def first_word(line: str) -> str:
    """In lower case; empty for a blank line or a comment."""
    return next(iter(words_in(line.lstrip()[:80])), "").casefold()


def continues_an_order(word: str) -> bool:
    return word.casefold() in JOINING_WORDS or bool(_NAME.fullmatch(word))


def is_order(line: str) -> bool:
    """Whether a line reads as one of a letter's own, even with its first word misspelt."""
    first, *rest = words_in(line) or [""]
    if first.casefold() not in keywords():
        is_word = not continues_an_order(first)
        return is_word and bool(rest) and all(map(continues_an_order, rest)) and _names_any(rest)
    is_free = first.casefold() in (NOTE, "standing")
    return is_free or len(rest) < _LONGEST_WITHOUT_NAMES or _names_any(rest)


def _names_any(words: list[str]) -> bool:
    return any(map(_NAME.fullmatch, words))
