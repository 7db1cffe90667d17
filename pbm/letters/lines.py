"""Finds the letter in a text, and cuts it into words."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from pbm import limits
from pbm.errors import PbmError

_DASHES = re.compile("[\u2010-\u2015\u2212]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_PUNCTUATION = re.compile(r"[,;*]|(?<![.:])[.:]+(?=\s|$)")
_PIECE = re.compile(rf"[^ ]{{1,{limits.WORD_CHARACTERS}}}")
"""Normalizing a long run of accents in one go takes the square of its length."""
_ENVELOPE = ("side", "letter", "key", "dice")


class Word(NamedTuple):
    text: str
    line: int

    @property
    def folded(self) -> str:
        return self.text.casefold()


Line = list[Word]


def words_in(text: str) -> list[str]:
    """The words of one line, less its comment and what keyboards and mail programs add."""
    if not text.isascii():
        text = _PIECE.sub(lambda piece: unicodedata.normalize("NFKC", piece[0]), text)
        text = _DASHES.sub("-", _INVISIBLE.sub("", text))
    return _PUNCTUATION.sub(" ", text.partition("#")[0]).split()


def find_letter(text: str) -> list[Line]:
    """The lines from `game` up to `end`. Quoted lines, and all text outside, are ignored."""
    check_length(text)
    lines = list(_own_lines(text))
    starts = _starts(lines)
    if not starts and '"game"' in text and '"orders"' in text:
        raise PbmError("this looks like a JSON letter with other text before it; remove that")
    if not starts:
        raise PbmError("no letter found: a letter runs from a line `game NAME` to a line `end`")
    letters = [_up_to_end(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    if len({tuple(word.folded for line in one for word in line) for one in letters}) > 1:
        where = " and ".join(str(one[0][0].line) for one in letters[:2])
        raise PbmError(f"different letters start at lines {where}; send one at a time")
    for word in (word for line in letters[0] for word in line):
        if len(word.text) > limits.WORD_CHARACTERS:
            raise PbmError(
                f"line {word.line} has a word of more than {limits.WORD_CHARACTERS} characters; "
                "remove it, or put # before it"
            )
    return letters[0]


def too_much(limit: int, what: str) -> PbmError:
    return PbmError(
        f"the text has more than {limit:,} {what}, which is more than any letter needs; "
        "send the letter by itself, with each order once"
    )


def check_length(text: str) -> None:
    if len(text) > limits.TEXT_CHARACTERS:
        raise too_much(limits.TEXT_CHARACTERS, "characters")
    if text.count("\n") > limits.TEXT_LINES:
        raise too_much(limits.TEXT_LINES, "lines")


def _own_lines(text: str) -> Iterator[Line]:
    count = 0
    for number, raw in enumerate(text.split("\n"), start=1):
        if (words := words_in(raw)) and not words[0].startswith(">"):
            if (count := count + len(words)) > limits.LETTER_WORDS:
                raise too_much(limits.LETTER_WORDS, "words")
            yield [Word(word, number) for word in words]


def _starts(lines: list[Line]) -> list[int]:
    """Where letters start. A greeting such as 'Game on!' has no envelope under it."""
    named = [i for i, line in enumerate(lines) if line[0].folded == "game"]
    addressed = [i for i in named if i + 1 < len(lines) and lines[i + 1][0].folded in _ENVELOPE]
    return addressed or named[-1:]


def _up_to_end(lines: list[Line]) -> list[Line]:
    for i, line in enumerate(lines):
        if [word.folded for word in line] == ["end"]:
            return lines[:i]
    raise PbmError(
        f"the letter that starts at line {lines[0][0].line} has no `end` line, so it may have "
        "been cut off; send all of it, with `end` on a line of its own"
    )
