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
_NAME = re.compile(r"[a-z]{0,3}\d{3,6}|[a-z]{1,5}-[a-z]*\d[\w/-]*|(?-i:[A-Z]{1,5}-[A-Z]\w*)", re.I)
"""A hex or a unit."""
_SYNTAX_WORD = re.compile(r"(?<![<\w])[a-z]+")
_MOST_OTHER_WORDS = 2
"""A box, a choice or a slip of the thumb. With more plain words than this, a line is a sentence."""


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


@cache
def _fewest_words() -> dict[str, int]:
    """In the shortest order that starts with each word."""
    fewest: dict[str, int] = {}
    for kind in _kinds_of_order():
        for spelling in kind.spellings():
            for first in kind.words_for(spelling[0]):
                fewest[first] = min(fewest.get(first, len(spelling)), len(spelling))
    return fewest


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
    """Whether a line reads as one of a letter's own, rather than as prose."""
    first, *rest = words_in(line) or [""]
    set_words = keywords().get(first.casefold())
    if set_words is None or first.casefold() == NOTE:
        return set_words is not None
    if len(rest) + 1 < _fewest_words().get(first.casefold(), 0) and not any(map(_NAME.match, rest)):
        return False  # a scrap such as "on a"
    others = [word for word in rest if word not in set_words and not continues_an_order(word)]
    return sum(word.islower() and word.isalpha() for word in others) <= _MOST_OTHER_WORDS


def is_misspelt_order(line: str) -> bool:
    """One unknown word, and after it only what an order holds."""
    first, *rest = words_in(line) or [""]
    has_names = any(map(_NAME.fullmatch, rest))
    return has_names and not continues_an_order(first) and all(map(continues_an_order, rest))
