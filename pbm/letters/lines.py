"""Cuts a line into words, and bounds the text that is read."""

import re
import unicodedata
from typing import NamedTuple

from pbm import limits
from pbm.engine.letter import Remark
from pbm.errors import PbmError

NARROWEST = 60
"""The least column at which a mail program wraps."""

_DASHES = re.compile("[\u2010-\u2015\u2212]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_PUNCTUATION = re.compile(r"[,;*]|(?<![.:])[.:]+(?=\s|$)")
_PIECE = re.compile(rf"[^ ]{{1,{limits.WORD_CHARACTERS}}}")
"""Normalizing a long run of accents in one go takes the square of its length."""
_LINK = re.compile(r" ?<(?:mailto|https?|tel|callto|x-apple-data-detectors):[^<>\s]{0,500}>")


class Word(NamedTuple):
    text: str
    line: int

    @property
    def folded(self) -> str:
        return self.text.casefold()


Line = list[Word]


def words_in(text: str) -> list[str]:
    """The words of one line, less its comment and what keyboards and mail programs add."""
    return _PUNCTUATION.sub(" ", plain(text)).split()


def plain(text: str) -> str:
    """One line up to its comment, with ordinary dots, dashes and blanks."""
    if not text.isascii():
        text = _PIECE.sub(lambda piece: unicodedata.normalize("NFKC", piece[0]), text)
        text = _DASHES.sub("-", _INVISIBLE.sub("", text))
    return text.partition("#")[0]


def without_links(text: str) -> str:
    """Outlook writes each link's target after its text."""
    return _LINK.sub("", text)


def may_be_wrapped(above: str, line: str) -> bool:
    """Whether the line's first word may have had no room on the one above."""
    words = line.split()
    return bool(words) and len(above.encode(errors="replace")) + len(words[0]) >= NARROWEST


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10


def fault(line: int, message: str, way_out: str = "") -> Remark:
    return Remark("fault", line, message, "", way_out.removeprefix("; "))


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
