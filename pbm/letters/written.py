"""Finds the letters in a text, and sorts each one's lines into envelope, requests and orders.

This needs no game, and is done once: the mail office routes by it, and `reader` goes on from it.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile, islice, pairwise

from pbm import limits
from pbm.engine.letter import Remark
from pbm.errors import PbmError
from pbm.letters.envelope import Envelope
from pbm.letters.line_breaks import Typed, Unwrapped, parted, unwrap
from pbm.letters.lines import Line, Word, check_length, fault, too_much, without_links, words_in
from pbm.letters.requests import ABOUT_THE_LETTER, Requests
from pbm.letters.vocabulary import (
    ENVELOPE,
    NOTE,
    continues_an_order,
    is_name,
    keywords,
    starts_an_order,
)

NO_LETTER = "no letter found: a letter runs from a line `game NAME` to a line `end`"

_JSON_START = re.compile(r'^[ \t\ufeff]*(?=\{\s*["\u201c])', re.MULTILINE)
_JSON_KEYS = [re.compile(f'["\u201c]{key}["\u201d]') for key in ("game", "orders")]
_SUGGESTED = "#suggestedstandingorders"
"""In the gist of a first form, whose own standing orders do not make it a letter."""
_GAME_TURN = re.compile(r"\W*game[ -]turn\W+\d", re.IGNORECASE)
"""A heading, in a letter of an open game."""
_MOST_LETTERS = 50
_LINES_TO_THE_ENVELOPE = 3


@dataclass
class Written:
    """A letter as its writer sent it, before any game's grammar has seen its orders."""

    text: str
    """What the line numbers refer to."""
    span: range
    """The numbers of its lines."""
    envelope: Envelope = field(default_factory=Envelope)
    requests: Requests = field(default_factory=Requests)
    orders: list[Line] = field(default_factory=list)
    source: Unwrapped = field(default_factory=Unwrapped)
    faults: list[Remark] = field(default_factory=list)
    is_json: bool = False
    is_cut_off: bool = False
    prose: list[Word] | None = None
    """For an open game, in place of `orders`: its lines as they were typed."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Its attachments, which only an open game passes on."""

    @property
    def _lines(self) -> list[str]:
        return self.text.split("\n")[self.span.start - 1 : self.span.stop - 1]

    @cached_property
    def gist(self) -> str:
        """Its characters without the blanks, which no wrapping or quoting changes."""
        own = (line for line in self._lines if not line.lstrip().startswith(">"))
        return re.sub(r"[^\w#]", "", without_links(" ".join(own))).casefold()

    @property
    def is_filled(self) -> bool:
        """Whether it is more than a blank form. Under one that is cut off comes any text at all."""
        if self.is_json or self.requests.asks:
            return True
        orders = self.orders
        if _SUGGESTED in self.gist:
            orders = [line for line in orders if line[0].folded != "standing"]
        has_comments = any(line.lstrip().startswith("#") for line in self._lines)
        if self.is_cut_off or (has_comments and (self.source.faults or self.source.comments)):
            return any(map(reads_as_an_order, orders))
        return bool(orders)

    @property
    def is_filing(self) -> bool:
        """Standing orders on their own, which answer no letter that is due."""
        firsts = {line[0].folded for line in self.orders if not continues_an_order(line[0].text)}
        return "letter" not in self.envelope.lines and firsts == {"standing"}

    @property
    def has_orders(self) -> bool:
        if self.prose is not None:
            return bool(self.files) or any(line.text for line in self.prose)
        return self.is_json or bool(self.orders)

    def matches(self, other: "Written") -> bool:
        if self.gist == other.gist:
            return True
        is_sure = not (self.faults or other.faults or self.is_json or other.is_json)
        return is_sure and _all_words(self) == _all_words(other)

    def has_orders_of(self, other: "Written") -> bool:
        mine, his = ([w.folded for line in one.orders for w in line] for one in (self, other))
        return mine == his

    def for_the_referee(self) -> "Written":
        """Less the requests that the mail office meets."""
        asks = {word: line for word, line in self.requests.asks.items() if word in ABOUT_THE_LETTER}
        return replace(self, requests=Requests(asks))

    def spelt(self) -> str:
        """One order a line, without comments; or the JSON, verbatim."""
        if self.is_json:
            return self.text
        lines: list[list[str]] = []
        for first, *rest in self.source.lines:
            words = [word.text for word in rest]
            if lines and _continues(lines[-1], first, self.source):
                lines[-1] += [first.text, *words]
            else:
                lines.append([first.folded if first.folded in keywords() else first.text, *words])
        if "check" in self.requests.asks and ["check"] not in lines:
            lines.append(["check"])
        return "".join(f"{' '.join(line).strip()}\n" for line in [*lines, ["end"]])


def _all_words(letter: Written) -> list[str]:
    return [word.folded for line in letter.source.lines for word in line]


def reads_as_an_order(line: Line) -> bool:
    is_short = len(line) <= 3 or any(is_name(word.text) for word in line)
    return is_short and starts_an_order(line[0].text)


def _continues(above: list[str], word: Word, source: Unwrapped) -> bool:
    if above[0] == NOTE or above[0] in ENVELOPE:
        return False
    is_set_word = word.folded in keywords().get(above[0], ())
    may_go_on = word.line in source.pushed and (is_set_word or word.folded not in keywords())
    is_no_order = is_set_word and word.folded not in keywords()
    is_sure = continues_an_order(word.text) or is_no_order
    return is_sure or (may_go_on and not starts_an_order(word.text))


def find_letter(text: str) -> Written:
    """The one letter in a text. Raises PbmError if there is none, or it is cut off, or several."""
    if not (letters := letters_in(text)):
        raise PbmError(NO_LETTER)
    first, *others = less_blank_forms(letters) or letters[:1]
    if other := next((other for other in others if not other.matches(first)), None):
        where = f"{first.span.start} and {other.span.start}"
        raise PbmError(f"different letters start at lines {where}; send one at a time")
    check_is_whole(first)
    return first


def less_blank_forms(letters: list[Written]) -> list[Written]:
    """The first counts even if its only order is in doubt, or another would be taken instead."""
    return [one for one in letters if one.is_filled or (one is letters[0] and one.faults)]


def check_is_whole(letter: Written) -> None:
    if letter.is_cut_off:
        raise PbmError(
            f"the letter that starts at line {letter.span.start} has no `end` line, so it may have "
            "been cut off; send all of it, with `end` on a line of its own"
        )


def letters_in(text: str, *, as_typed: bool = False) -> list[Written]:
    """All but those quoted with `>`. Text that is `as_typed` is known not to have been wrapped.

    Raises PbmError if the text cannot be read at all.
    """
    check_length(text)
    if text.lstrip("\ufeff \t\n").startswith("{") and not _has_text_after_json(text):
        return [_from_json(text, range(1, text.count("\n") + 2))]
    lines = _typed(text)
    starts = _starts(lines)[:_MOST_LETTERS]
    stretches = (lines[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False))
    found = [*_json_letters(text), *(_written(text, each, as_typed) for each in stretches)]
    return sorted(found, key=lambda letter: letter.span.start)


def letter_without_envelope(text: str, *, as_typed: bool) -> Written:
    """From the first line that has words. Raises PbmError if the text cannot be read at all."""
    check_length(text)
    return _written(text, list(dropwhile(lambda line: not line.words, _typed(text))), as_typed)


def _typed(text: str) -> list[Typed]:
    lines, count = [], 0
    for number, line in parted(without_links(text).split("\n")):
        lines.append(Typed(number, line, words_in(line)))
        count += 0 if lines[-1].is_quoted else len(lines[-1].words)
        if count > limits.LETTER_WORDS:
            raise too_much(limits.LETTER_WORDS, "words")
    return lines


def _starts(lines: Sequence[Typed]) -> list[int]:
    """A greeting such as 'Game on!' has no envelope under it."""
    filled = [index for index, line in enumerate(lines) if line.words and not line.is_quoted]
    named, addressed = [], []
    for at, index in enumerate(filled):
        if lines[index].first == "game" and not _GAME_TURN.match(lines[index].text):
            named.append(index)
            below = (lines[each] for each in filled[at + 1 : at + 1 + _LINES_TO_THE_ENVELOPE])
            first = next(
                (line.first for line in below if line.first in ENVELOPE or line.is_end), ""
            )
            addressed += [index] if first in ENVELOPE and first != "game" else []
    named = [index for index in named if index == filled[0] or len(lines[index].words) <= 2]
    has_end = named and any(line.is_end for line in lines[named[-1] :])
    return addressed or (named[-1:] if has_end else [])


def _written(text: str, lines: Sequence[Typed], as_typed: bool) -> Written:
    source = unwrap(lines, as_typed=as_typed)
    span = range(lines[0].number, (source.end or lines[-1].number) + 1)
    letter = Written(text, span, source=source, faults=[*source.faults], is_cut_off=not source.end)
    for line, below in pairwise([*source.lines, []]):
        if source.end and any(len(w.text) > limits.WORD_CHARACTERS for w in _less_note(line)):
            raise PbmError(
                f"line {line[0].line} has a word of more than {limits.WORD_CHARACTERS} characters; "
                "remove it, or put # before it"
            )
        letter.faults += filter(None, [_sort(line, below, letter)])
    for word in ("resign", "draw") if letter.orders else ():
        if number := letter.requests.asks.get(word):
            message = f"`{word}` stands beside orders"
            letter.faults.append(fault(number, message, "send one or the other"))
    return letter


def _less_note(line: Line) -> Line:
    return [] if line[0].folded == NOTE else line


def _sort(line: Line, below: Line, letter: Written) -> Remark | None:
    if line[0].folded in ENVELOPE:
        return letter.envelope.read(line)
    # `replace` is also an order of some games, and its units may be on the next line.
    runs_on = line[0].folded == "replace" and below and continues_an_order(below[0].text)
    try:
        if runs_on or not letter.requests.read(line):
            letter.orders.append(line)
    except ValueError as error:
        return fault(line[0].line, str(error))
    return None


def _has_text_after_json(text: str) -> bool:
    """Whatever else starts with a brace is left to the JSON form, which says what is wrong."""
    try:
        _, end = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return not re.match(r'\s*\{\s*"', text)
    return bool(text[end:].strip())


def _json_letters(text: str) -> Iterator[Written]:
    read_to = 0
    for start in islice(_JSON_START.finditer(text), _MOST_LETTERS):
        if start.end() < read_to or not all(key.search(text, start.end()) for key in _JSON_KEYS):
            continue
        try:
            value, read_to = json.JSONDecoder().raw_decode(text, start.end())
        except (ValueError, RecursionError):
            raise PbmError(
                "the letter is not valid JSON, or was cut off or altered on the way; check it, "
                "and send it as an attached file"
            ) from None
        if "game" in value and "orders" in value:
            span = range(text.count("\n", 0, start.end()) + 1, text.count("\n", 0, read_to) + 2)
            yield _from_json(text[start.end() : read_to], span)


def _from_json(text: str, span: range) -> Written:
    letter = Written(text, span, is_json=True)
    letter.gist = re.sub(r"\W", "", text).casefold()
    try:
        values = dict(json.loads(text))
    except (RecursionError, TypeError, ValueError) as error:
        letter.faults.append(fault(0, f"the letter is not valid JSON: {error}"[:200]))
        return letter
    for name in ENVELOPE.keys() & values.keys():
        letter.envelope.read([Word(name, 0), Word(str(values[name]), 0)])
    if values.get("replace") is True:
        letter.requests.asks["replace"] = 0
    return letter
