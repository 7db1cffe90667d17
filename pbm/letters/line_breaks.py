"""What mail programs do to a letter's line breaks: undoing it, and giving them no cause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from pbm.engine.letter import Remark
from pbm.errors import PbmError
from pbm.letters.lines import NARROWEST, Line, Word, fault, plain, words_in
from pbm.letters.vocabulary import (
    JOINING_WORDS,
    NOTE,
    is_full_name,
    is_misspelt_keyword,
    is_name,
    keywords,
    may_be_an_order,
    starts_an_order,
)

_USUAL, _WIDEST = 72, 80
"""The columns at which mail programs wrap. Some let a line pass 72, and yet wrap others there."""
_NOTE = re.compile(r"\W*note\b[:*]*\s*(.*)", re.IGNORECASE)
_SPACED_RANGE = re.compile(
    r"(?<![\w-])((?:[a-z]{1,5}-)?([a-z]{0,3})\d{1,3}([a-z]{0,3}))(?:\s+\.{2,4}\s*|\.{2,4}\s+)"
    r"(?=((?:[a-z]{1,5}-)?\2\d{1,3}\3)(?![\w-]))",
    re.IGNORECASE,
)
_SETTLE_IT = "leave a blank line between the two if it is a line of its own, or start it with {}"


class Typed(NamedTuple):
    """One line of a text."""

    number: int
    text: str
    words: list[str]

    @property
    def first(self) -> str:
        return self.words[0].casefold() if self.words else ""

    @property
    def is_end(self) -> bool:
        return self.first == "end" and len(self.words) == 1

    @property
    def is_quoted(self) -> bool:
        return self.first.startswith(">")


@dataclass
class Unwrapped:
    lines: list[Line] = field(default_factory=list)
    """A note is two words: `note`, and its text."""
    pushed: set[int] = field(default_factory=set)
    """The lines that may be only the rest of the order above."""
    comments: list[Line] = field(default_factory=list)
    """The lines that were taken for the tail of a comment or a note."""
    faults: list[Remark] = field(default_factory=list)
    end: int | None = None


def unwrap(lines: Sequence[Typed], *, as_typed: bool) -> Unwrapped:
    """The letter that starts `lines`.

    Text that is `as_typed` is known not to be wrapped, except after a line that ends in a blank.
    """
    last_end = max((index for index, line in enumerate(lines) if line.is_end), default=len(lines))
    lines, done = lines[: last_end + 1], Unwrapped()
    taken: list[Typed] = []
    width, inside = None if as_typed else _narrowest_width(lines), ""
    for index, line in enumerate(lines):
        above = lines[index - 1].text if index else ""
        is_pushed = _was_pushed(above, line.text, width, as_typed=as_typed) and index != last_end
        if line.is_quoted:
            _check_quoted(line, done)
        elif is_pushed and inside and not _must_be_its_own(line, lines, inside):
            _take_tail(line, inside, done)
            inside = "comment" if "#" in line.text else inside
            continue
        elif line.is_end:
            done.end = line.number
            break
        else:
            _take(line, done, above if is_pushed else None)
            taken += [line] if line.first != NOTE else []
        inside = "comment" if "#" in line.text else NOTE if line.first == NOTE else ""
    done.faults += _spaced_ranges(taken)
    return done


def _spaced_ranges(lines: Sequence[Typed]) -> Iterator[Remark]:
    """Dots beside a blank are punctuation, so `I1 .. I3` would quietly leave out I2."""
    texts = [" ".join(plain(line.text).split()) for line in lines]
    for line, text, below in zip(lines, texts, [*texts[1:], ""], strict=False):
        for found in _SPACED_RANGE.finditer(f"{text} {below[:40]}") if ".." in text else ():
            if found.start() < len(text):
                first, last = found[1], found[4]
                message = f"the dots between {first} and {last} may mean a range, or just those two"
                way_out = f"write `{first}..{last}` without blanks, or leave out the dots"
                yield fault(line.number, message, way_out)


def _narrowest_width(lines: Sequence[Typed]) -> int | None:
    """At which the text could have been wrapped. None if a line shows that it was not."""
    texts = [line.text.rstrip() for line in lines if len(line.text.split(maxsplit=2)) > 2]
    if any(" " in text[_WIDEST:] for text in texts):
        return None
    return min(max([NARROWEST, *map(len, texts)]), _USUAL)


def _was_pushed(above: str, line: str, width: int | None, *, as_typed: bool) -> bool:
    """Whether the line's first word may have had no room on the one above."""
    if not above.strip() or not words_in(line) or line[0].isspace():  # a wrap never indents
        return False
    if as_typed:
        return above.endswith(" ")
    above = above.rstrip()
    gap = 2 if above.endswith((".", "!", "?")) else 1
    reach = len(above.encode(errors="replace")) + gap + len(line.split()[0])
    return width is not None and reach > width


def _must_be_its_own(line: Typed, lines: Sequence[Typed], inside: str) -> bool:
    """No letter can do without its envelope; and a note reads the same as one line or as two."""
    if line.first == NOTE == inside:
        return ":" not in line.text.lstrip()[len(NOTE) + 1 :]
    is_envelope = line.first in ("side", "letter", "key") and len(line.words) == 2
    return is_envelope and sum(other.first == line.first for other in lines) == 1


def _take(line: Typed, done: Unwrapped, pushed_from: str | None) -> None:
    words = line.words
    if line.first == NOTE and (note := _NOTE.match(line.text)):
        words = [NOTE, _less_comment(note[1])]
    elif pushed_from is not None and done.lines:
        if re.search(r"\w-$", pushed_from):  # a unit's name, broken at its hyphen
            broken = done.lines[-1].pop()
            done.lines[-1].append(Word(broken.text + words[0], broken.line))
            done.lines[-1] += [Word(word, line.number) for word in words[1:]]
            return
        done.pushed.add(line.number)
    if words:
        done.lines.append([Word(word, line.number) for word in words])


def _take_tail(line: Typed, inside: str, done: Unwrapped) -> None:
    words = line.words
    if line.is_end:  # since another follows
        is_in_doubt = False
    elif inside == NOTE:  # which the enemy will read
        is_close = starts_an_order(words[0]) or is_misspelt_keyword(words[0])
        is_in_doubt = is_close or may_be_an_order(words) or any(map(is_full_name, words))
    else:
        is_in_doubt = may_be_an_order(words)
    if is_in_doubt:
        done.faults.append(doubt_about(line.number, words, inside))
        return
    done.comments.append([Word(word, line.number) for word in words])
    if inside == NOTE:
        note = done.lines[-1]
        note[-1] = Word(f"{note[-1].text} {_less_comment(line.text)}", note[-1].line)


def doubt_about(number: int, words: Sequence[str], inside: str = "comment") -> Remark:
    is_of_a_note = inside == NOTE != words[0].casefold()
    start = " ".join(words[:6])[:60] + " ..." * (len(words) > 6)
    message = f"`{start}` may be only the wrapped end of the {inside} above it"
    return fault(number, message, _SETTLE_IT.format("`note`" if is_of_a_note else "#"))


def _check_quoted(line: Typed, done: Unwrapped) -> None:
    words = words_in(line.text.lstrip().lstrip("> \t"))
    if words and starts_an_order(words[0]) and any(map(is_name, words)):
        message = "this order is quoted, and the letter around it is not"
        done.faults.append(fault(line.number, message, "remove its > to play it, or delete it"))


def _less_comment(text: str) -> str:
    return text.partition("#")[0].strip()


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


WIDTH = 68


def folded(lines: Iterable[str]) -> list[str]:
    """Each long order goes on in indented lines, which start only with words that continue one."""
    return [piece for line in lines for piece in _folded_pieces(line)]


def _folded_pieces(line: str) -> Iterator[str]:
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    while len(line) > WIDTH and "#" not in line and (at := _last_break(line)):
        yield line[:at]
        line = indent + line[at + 1 :]
    yield line


def _last_break(line: str) -> int | None:
    start = len(line) - len(line.lstrip())
    blanks = (at for at in range(WIDTH, start, -1) if line[at] == " ")
    return next((at for at in blanks if _may_break(line[:at], line[at:])), None)


def _may_break(before: str, after: str) -> bool:
    is_half_a_name = before.split()[-1].casefold() == "stack"
    word = next(iter(after.split()), "")
    return not is_half_a_name and (word.casefold() in JOINING_WORDS or is_full_name(word))
