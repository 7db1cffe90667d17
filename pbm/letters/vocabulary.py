"""Tells an order from prose by its words alone, since a letter is found before its game is known.

Whatever needs `keywords` loads every game, so an ordinary letter must never need it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points

from pbm import limits
from pbm.engine import OPEN, stacks

ENVELOPE = {
    "game": "game NAME",
    "side": "side SIDE",
    "letter": "letter NUMBER",
    "key": "key YOUR-KEY",
    "dice": "dice YYYY-MM-DD",
}
"""With how each line is written."""
NOTE = "note"
REQUESTS = (
    *("address", "away", "check", "draw", "help", NOTE),
    *("replace", "report", "resign", "status", "timezone"),
)
JOINING_WORDS = ("to", "with", "else", stacks.WORD)
AND, IN_OR_AT = "and", ("in", "at")
SMALL_WORDS = (AND, *IN_OR_AT)
"""People put these into orders whose syntax lacks them."""

_NAME = re.compile(
    r"[a-z]{0,3}\d{3,6}|(\d{1,2}x)?[a-z]{1,5}-[a-z-]*\d[\w/-]*|(?-i:[A-Z]{1,5}-[A-Z][\w-]*)", re.I
)
_SHORT_NAME = re.compile(
    r"[a-z]{1,3}\d{1,3}[a-z]?|\d{1,3}(?!(st|nd|rd|th|am|pm|kt|x)$)[a-z]{1,3}"
    r"|[\w-]*\d[a-z]*\.{2,4}[a-z-]*\d\w*",
    re.IGNORECASE,
)
"""`I11`, `23R`, or a range."""
_MOST_PLAIN_WORDS = 2
"""A box, a choice or a slip of the thumb. With more plain words than this, a line is a sentence."""
_SHORTEST_SURE_WORD = 3
"""A shorter keyword, such as `on`, starts too many lines of prose."""


@cache
def keywords() -> dict[str, frozenset[str]]:
    """Each word that starts a line in a game with rules, with the set words that may follow."""
    following: dict[str, set[str]] = defaultdict(set)
    for game in (game for game in entry_points(group="pbm.games") if game.name != OPEN):
        for order in game.load().order_types().values():
            for kind in (order, *order.clause_types()):
                words = kind.keywords()
                for first in kind.first_words():
                    # A second spelling may start with a word that the first one lacks.
                    at = words.index(first.casefold()) if first.casefold() in words else 0
                    following[first].update(words[at + 1 :])
    firsts = (*following, *ENVELOPE, *REQUESTS, "phase", "end")
    return {first: frozenset(following[first]) for first in firsts}


@cache
def _set_words() -> frozenset[str]:
    return frozenset(keywords()).union(JOINING_WORDS, *keywords().values())


def is_name(word: str) -> bool:
    """Whether it looks like a hex or a unit. Only a game can tell a town."""
    return is_full_name(word) or bool(_SHORT_NAME.fullmatch(word[: limits.WORD_CHARACTERS]))


def is_full_name(word: str) -> bool:
    return bool(_NAME.fullmatch(word))


def continues_an_order(word: str) -> bool:
    return word.casefold() in (*JOINING_WORDS, *SMALL_WORDS) or is_name(word)


def starts_an_order(word: str) -> bool:
    return len(word) >= _SHORTEST_SURE_WORD and word.casefold() in keywords()


def is_misspelt_keyword(word: str) -> bool:
    """One letter too many, too few, wrong or out of place."""
    return len(word) >= _SHORTEST_SURE_WORD and not slips(word.casefold()).isdisjoint(_all_slips())


def slips(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(min(len(word), 20)))}


@cache
def _all_slips() -> set[str]:
    return {slip for word in keywords() if len(word) > _SHORTEST_SURE_WORD for slip in slips(word)}


def may_be_an_order(words: Sequence[str]) -> bool:
    """Or a part of one, or a mistyped one. If not, the line is plainly prose."""
    if starts_an_order(words[0]):
        return True
    plain = [w for w in words if not (w.casefold() in _set_words() or w.isdecimal() or is_name(w))]
    has_figures = any(is_name(word) or word.isdecimal() for word in words)
    return len(plain) <= _MOST_PLAIN_WORDS and (has_figures or is_misspelt_keyword(words[0]))
