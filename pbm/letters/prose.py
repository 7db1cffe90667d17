"""A letter of an open game, whose lines are kept as they were typed.

Only its first lines are an envelope, and only a line that is exactly a request is one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pbm import limits
from pbm.engine.letter import Remark
from pbm.engine.open_game import LIKE_A_SEAL, SEAL, OpenGame
from pbm.errors import PbmError
from pbm.letters.envelope import Envelope
from pbm.letters.lines import Word, fault, may_be_wrapped, plain, too_much, words_in
from pbm.letters.requests import Requests
from pbm.letters.vocabulary import ENVELOPE, NOTE
from pbm.letters.written import Written

_LINES_OF_A_SIGN_OFF = 4
_POSTSCRIPT = re.compile(r"\W*p\.?\s?s\b", re.IGNORECASE)
_LIKE_A_NOTE = re.compile(r"\bnote to [\w -]{1,40}:", re.IGNORECASE)
_REQUEST = re.compile(
    r"help|status|resign|draw|check|report( \d+)?|away (until )?\d\S*|timezone \S+"
    r"|address (\S+@\S+|none)"
)


def is_end(line: str) -> bool:
    return [word.casefold() for word in words_in(line)] == ["end"] and "#" not in line


def as_prose(written: Written, game: OpenGame[Any]) -> Written:
    """Sorts its lines anew. Raises PbmError if they cannot be read at all."""
    if written.prose is not None:
        return written
    if written.is_json:
        raise PbmError("an open game takes letters as text, and not as JSON")
    lines = [Word(text.rstrip(), n) for n, text in enumerate(written.text.split("\n"), 1)]
    body, below = lines[written.span.start - 1 : written.span[-1]], lines[written.span[-1] :]
    if sum(len(line.text) for line in body) > limits.PROSE_CHARACTERS:
        raise too_much(limits.PROSE_CHARACTERS, "characters")
    asked_outside = {word: 0 for word, line in written.requests.asks.items() if not line}
    fresh: dict[str, Any] = {"envelope": Envelope(), "requests": Requests(asked_outside)}
    letter = replace(written, orders=[], faults=[], prose=[], **fresh)
    numbers = [number for number in written.envelope.lines.values() if number]
    if len(set(numbers)) < len(numbers) or not is_end(re.sub(r"(?i)(?<=end).*", "", body[-1].text)):
        raise PbmError(
            "the letter's lines have run together; send it again as plain text, or as an attached "
            "text file"
        )
    start = written.envelope.lines.get("game") if "side" in written.envelope.lines else None
    _sort(_less_envelope(body[:-1], letter.envelope, start), letter, game)
    letter.faults += _left_under_the_end(below, game)
    letter.faults += _left_above(lines[: written.span.start - 1], game)
    for word in ("resign", "draw") if letter.has_orders else ():
        if number := letter.requests.asks.get(word):
            letter.faults.append(fault(number, f"`{word}` stands beside a move", "send it alone"))
    return letter


def _less_envelope(lines: Sequence[Word], envelope: Envelope, start: int | None) -> Sequence[Word]:
    for index, line in enumerate(lines):
        words = [Word(word, line.line) for word in words_in(line.text)]
        name = words[0].folded if words else ""
        is_head = name == "game" and line.line == start
        is_field = len(words) == 2 and (name not in ("letter", "dice") or line.text[-1].isdigit())
        is_new = name in ENVELOPE and name not in envelope.lines
        if line.text and not (is_new and (is_field if envelope.lines else is_head)):
            return lines[index:]
        if words:
            envelope.read(words)
    return []


def _sort(lines: Sequence[Word], letter: Written, game: OpenGame[Any]) -> None:
    """A note runs to the next, or to a seal. Whatever follows a seal is part of one."""
    assert letter.prose is not None
    readers = "|".join(map(re.escape, (*game.world.sides, "referee", "self")))
    a_note = re.compile(rf"{NOTE}\s+((?:to|for)\s|(?:{readers})\s*:)", re.IGNORECASE)
    inside, above = "", ""
    for line in lines:
        text, words = plain(line.text).strip(), " ".join(words_in(line.text)).casefold()
        is_request = _REQUEST.fullmatch(words) and not may_be_wrapped(above, line.text)
        above = line.text
        try:
            if text.startswith(">"):
                raise ValueError("this line is quoted; delete it, or remove its >")
            if words == "check" or (is_request and not inside):
                letter.requests.read([Word(word, line.line) for word in words_in(line.text)])
            elif inside and (is_request or (inside == NOTE and game.is_order(line.text))):
                raise ValueError(f"this stands inside a {inside}; move it to the top")
            elif SEAL.match(text) or inside == "sealed text":
                inside = "sealed text"
                if a_note.match(text):
                    raise ValueError("this note stands inside a sealed text; move it above")
                letter.prose.append(line)
            elif a_note.match(text) or (inside and text):
                _add_note(line, letter, is_new=bool(a_note.match(text)))
                inside = NOTE
            elif not inside:
                letter.prose.append(line)
        except ValueError as error:
            letter.faults.append(fault(line.line, str(error)))
    letter.faults += _stray_notes(letter.prose, readers)
    letter.faults += _lead_in(letter)


def _lead_in(letter: Written) -> Iterator[Remark]:
    """Such as `Hi Carl, between us:`."""
    first = min((note.line for note in letter.requests.notes), default=0)
    for line in [line for line in letter.prose or () if line.text and line.line < first][-1:]:
        if line.text.endswith((",", ":")):
            message = "this leads into a private note, and all would see it"
            yield fault(line.line, message, "put it after the note's colon")


def _add_note(line: Word, letter: Written, *, is_new: bool) -> None:
    if LIKE_A_SEAL.search(line.text) or line.folded.split()[-1] == "seal":
        raise ValueError("this may be a sealed text, inside a note; give it a line of its own")
    text, notes = line.text.strip()[len(NOTE) * is_new :].strip(), letter.requests.notes
    if not is_new:
        last = notes.pop()
        text, line = f"{last.text} {text}", last
    letter.requests.read([Word(NOTE, line.line), Word(text, line.line)])


def _stray_notes(prose: Sequence[Word], readers: str) -> Iterator[Remark]:
    """Wherever a mail program has joined or broken the lines."""
    public = list(takewhile(lambda line: not SEAL.match(plain(line.text).strip()), prose))
    text = "\n".join(line.text for line in public)
    for found in re.finditer(rf"(?i){NOTE}\s+(?:to|for)\s+(?:the\s+)?(?:{readers})\s*:", text):
        number = public[text.count("\n", 0, found.start())].line
        yield fault(number, "this may be a private note", "put it at the start of a line")


def holds_an_order(line: str, game: OpenGame[Any]) -> bool:
    return game.is_order(line) or holds_a_secret(line)


def holds_a_secret(text: str) -> bool:
    return bool(LIKE_A_SEAL.search(text) or _LIKE_A_NOTE.search(text))


def _left_above(above: Sequence[Word], game: OpenGame[Any]) -> Iterator[Remark]:
    """A greeting, a comment or a heading such as `Date:` is no part of the move."""
    for line in (line for line in above if not re.match(r"\s*(?:[#>]|[\w-]+:|$)", line.text)):
        if holds_an_order(line.text, game) or re.search(r"(?i)\d|\bsealed\b", line.text):
            message = "this is above the `game` line, and would not be passed on"
            yield fault(line.line, message, "move it into the letter, or delete it")


def _left_under_the_end(below: Sequence[Word], game: OpenGame[Any]) -> Iterator[Remark]:
    """As far as another letter, which may be a quotation."""
    own = list(takewhile(lambda line: words_in(line.text.lower())[:1] != ["game"], below))
    filled = [line for line in own if line.text and not line.text.lstrip().startswith(">")]
    for line in filled:
        is_next = line is filled[0] and holds_an_order(line.text, game)
        is_next = is_next or (
            line in filled[:_LINES_OF_A_SIGN_OFF] and bool(_POSTSCRIPT.match(line.text))
        )
        if is_end(line.text) or is_next:
            yield fault(
                line.line, "this is under the first `end`", "put one `end` under all that is to go"
            )
            return
