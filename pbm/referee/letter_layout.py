"""Lays out a letter that a player wrote, with its comments and notes, so that it is safe to mail.

The order pad's `folding.js` does the same to what is typed into it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from textwrap import wrap

from pbm.letters.line_breaks import WIDTH, folded
from pbm.letters.lines import words_in
from pbm.letters.vocabulary import continues_an_order

_NOTE = re.compile(r"\s*note\b(\s+(to|for)\b[^:]{0,30}:|:)?", re.IGNORECASE)
_LIKE_A_READER = re.compile(r" (?=(to|for) |[@(\[]|\S+:(\s|$))", re.IGNORECASE)
"""The blank before a word that must not start a note's next line."""
_TIE = "\0"
_COUNTED = re.compile(r"(?<!\S)(\d{1,2}) *[xX*\N{MULTIPLICATION SIGN}] *(?=[A-Za-z]+-)")
_SHEET = re.compile(r"(?<!\S)([NS][EW]) +(?=\d{4}\b)", re.IGNORECASE)


@dataclass
class _Block:
    """An order with the lines that it runs on to, and all that is said of it."""

    comments: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def laid_out(self) -> Iterator[str]:
        yield from self.comments
        yield from [""] if self.comments else ()
        yield from self.lines


def tidied(text: str) -> str:
    """What stands above `game` or below `end` is no part of the letter, and is left alone."""
    lines = text.split("\n")
    words = [[word.casefold() for word in words_in(line)] for line in lines]
    start = next((n for n, some in enumerate(words) if some[:1] == ["game"]), 0)
    end = next((n + 1 for n in range(start, len(lines)) if words[n] == ["end"]), start)
    letter = [line for block in _blocks(lines[start:end]) for line in block.laid_out()]
    return "\n".join([*lines[:start], *letter, *lines[end:]])


def _blocks(lines: Iterable[str]) -> list[_Block]:
    blocks: list[_Block] = []
    comments: list[str] = []
    for line in (line.rstrip() for line in lines):
        order, _, comment = line.partition("#")
        is_whole = line.startswith("#") and len(line) <= WIDTH
        comments += [line] if is_whole else _prose("# ", comment)
        if words := words_in(order):
            if not blocks or not continues_an_order(words[0]):
                blocks.append(_Block())
            blocks[-1].comments += comments
            blocks[-1].lines += _narrowed(order.rstrip())
            comments = []
        elif not line and not comments and blocks and blocks[-1].lines[-1]:
            blocks[-1].lines.append("")
    return blocks


def _narrowed(line: str) -> list[str]:
    if note := _NOTE.match(line):
        text = _LIKE_A_READER.sub(_TIE, " ".join(line[note.end() :].split()))
        parts = _prose(f"{note[0].strip()} ", text) if len(line) > WIDTH else [line]
        return [piece for part in parts for piece in (part.replace(_TIE, " "), "")]
    if len(line) <= WIDTH:
        return [line]
    # As one word, a name cannot be broken.
    return folded([_SHEET.sub(r"\1", _COUNTED.sub(r"\1x", line))])


def _prose(lead: str, text: str) -> list[str]:
    words = " ".join(text.split())
    return wrap(words, WIDTH, initial_indent=lead, subsequent_indent=lead, break_on_hyphens=False)
