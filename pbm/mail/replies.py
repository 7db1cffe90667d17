"""Reads a reply that has no envelope. Nothing in it is played on a guess."""

import re
from collections.abc import Sequence
from contextlib import suppress
from textwrap import shorten
from typing import Any

from pbm.engine.open_game import OpenGame
from pbm.errors import PbmError
from pbm.letters.lines import Word, is_number, words_in
from pbm.letters.prose import as_prose, is_end
from pbm.letters.requests import Requests, asks_for_a_check
from pbm.letters.vocabulary import NOTE, may_be_an_order
from pbm.letters.written import Written, letter_without_envelope, reads_as_an_order
from pbm.mail.own_text import TWO_VERSIONS, OwnText, Prose

_GREETING = re.compile(
    r"\W*(hi|hello|hey|dear|greetings|good (morning|afternoon|evening)|ok|okay|thanks|thank you"
    r"|here (you|we|it|they|is|are|goes)|here.s|my (orders|moves?|letter|set-?up))\b"
    r"[^\d?]{0,30}",
    re.IGNORECASE,
)
_SIGNATURE = re.compile(r"-- ?$|_{5,}$|(sent|get outlook) (from|for|with|via) ", re.IGNORECASE)
_SECOND_THOUGHT = re.compile(
    r"\?|\b(actually|but|except|if|ignore|instead|kidding|maybe|no|not|unless|wait)\b|n['\u2019]t\b",
    re.IGNORECASE,
)
_THANKS = re.compile(
    r"\W*((many |ok,? |great,? )?(thanks|thank you|thx|cheers|ta)|got it|ok|okay|noted|received"
    r"|great|will do|good game|gg)\b[^?\d]{0,30}$|[^\w?]+$",
    re.IGNORECASE,
)
_WORDS_OF_A_SIGN_OFF, _LINES_OF_A_SIGN_OFF = 4, 4
_NO_END = (
    "line {}: it is not clear whether '{}' belongs to your letter, or whether more was cut off; "
    "send all of it again, with a line `end` under its last order or note"
)
_LONGEST_QUOTE = 40


def letter_in(own: OwnText, subject: str) -> Written | None:
    """None for plain words. Raises PbmError if it seems to be a letter, and is not a whole one."""
    if not own.versions:
        return None
    letter = _read(own.versions[0], subject)
    for version in own.versions[1:] if letter else ():
        other = None
        with suppress(PbmError):  # the text part is often mangled
            other = _read(version, subject)
        if letter and other and not (other.faults or other.matches(letter)):
            raise PbmError(TWO_VERSIONS)
    return letter


def prose_in(own: OwnText, subject: str, game: OpenGame[Any]) -> Written | None:
    """As `letter_in`, for an open game. Without `end`, only `pass`, requests and notes count."""
    if not own.versions:
        return None
    lines = own.versions[0].text.split("\n")
    if not (is_closed := any(map(is_end, lines))):
        lines = _less_signature(lines)
        start = next((n for n, line in enumerate(lines) if _is_more_than_a_greeting(line)), 0)
        first, *rest = _filled(lines[start:]) or [""]
        is_whole = _is_whole(_words(first)) and _is_sign_off(rest)
        if not is_whole and not re.match(rf"(?i){NOTE}\s+to\s", first):
            return None
        is_a_note = _words(first)[0] == NOTE
        lines = [*[""] * start, *(lines[start:] if is_a_note else [first.rstrip("!. ")]), "end"]
    letter = as_prose(_letter([line.rstrip() for line in lines], 0, as_typed=True), game)
    if not is_closed and letter.has_orders and _words(first) != ["pass"]:
        return None
    return _checked_if_asked(letter, [subject])


def is_thanks(own: OwnText) -> bool:
    first, *rest = _filled(_less_signature(own.words.split("\n"))) or [""]
    return bool(_THANKS.match(first)) and _is_sign_off([first, *rest], most=8)


def _read(prose: Prose, subject: str) -> Written | None:
    lines = prose.text.split("\n")
    start = next((n for n, line in enumerate(lines) if _is_more_than_a_greeting(line)), len(lines))
    if not any(_words(line) == ["end"] for line in lines[start:]):
        return _unclosed(lines, start, subject)
    letter = _letter(lines[start:], start, as_typed=prose.as_typed)
    if letter.is_cut_off:
        raise _unclear(lines, lines[start])
    if not (letter.source.lines or letter.faults):
        raise PbmError("there is nothing above `end`; send all of your orders again, above it")
    below = lines[letter.span[-1] :]
    if stray := next(filter(_is_more_than_words, _less_signature(below)), None):
        number = lines.index(stray, letter.span[-1]) + 1
        raise PbmError(f"line {number} is under `end`; move it above, or take it out")
    return _checked_if_asked(letter, [subject, *lines[:start], *below])


def _is_more_than_words(line: str) -> bool:
    return _words(line)[:1] == [NOTE] or (_seems_an_order(line) and not asks_for_a_check(line))


def _unclear(lines: Sequence[str], line: str) -> PbmError:
    return PbmError(
        _NO_END.format(lines.index(line) + 1, shorten(line, _LONGEST_QUOTE, placeholder="..."))
    )


def _unclosed(lines: list[str], start: int, subject: str) -> Written | None:
    """Only lines that are whole in themselves, such as `pass`, need no `end`."""
    taken, rest, is_in_note = [], _less_signature(lines[start:]), False
    while rest:
        line, words = rest[0], _words(rest[0])
        is_closed_by_a_pass = words[:1] == ["standing"] and ["pass"] in map(_words, rest)
        if not words or words[0] == NOTE or _is_whole(words) or is_closed_by_a_pass:
            is_in_note = words[:1] == [NOTE]
            taken.append(line if is_in_note else line.rstrip("! "))
        elif is_in_note and not may_be_an_order(words_in(line)):
            taken.append(f"{NOTE} {line}")
        else:
            break
        rest = rest[1:]
    is_letter = any(map(_words, taken))
    if any(map(_seems_an_order, rest)) or (is_letter and not _is_sign_off(rest)):
        raise _unclear(lines, next(filter(_seems_an_order, rest), rest[0]))
    if not is_letter:
        return None
    letter = _letter([*(line.rstrip() for line in taken), "end"], start, as_typed=True)
    return _checked_if_asked(letter, [subject, *lines[:start], *rest])


def _letter(lines: Sequence[str], start: int, *, as_typed: bool) -> Written:
    return letter_without_envelope("\n" * start + "\n".join(lines), as_typed=as_typed)


def _checked_if_asked(letter: Written, around: Sequence[str]) -> Written:
    if any(map(asks_for_a_check, around)):
        letter.requests.asks.setdefault("check", 0)
    return letter


def _words(line: str) -> list[str]:
    return words_in(line.rstrip("! ").casefold())


def _filled(lines: Sequence[str]) -> list[str]:
    return [line.strip() for line in lines if line.strip()]


def _is_more_than_a_greeting(line: str) -> bool:
    is_greeting = _GREETING.fullmatch(line.strip()) and not _SECOND_THOUGHT.search(line)
    return bool(line.strip()) and not is_greeting


def _is_whole(words: list[str]) -> bool:
    """Resigning is too grave to be among them."""
    match words:
        case ["pass"] | ["check"]:
            return True
        case ["answer", number]:
            return is_number(number)
        case ["resign" | "check", *_]:
            return False
    try:
        return Requests().read([Word(word, 1) for word in words])
    except ValueError:
        return False


def _seems_an_order(line: str) -> bool:
    words = [Word(word, 1) for word in words_in(line)]
    return bool(words) and "?" not in line and reads_as_an_order(words)


def _less_signature(lines: Sequence[str]) -> list[str]:
    end = next((n for n, line in enumerate(lines) if _SIGNATURE.match(line.strip())), len(lines))
    return list(lines[:end])


def _is_sign_off(lines: Sequence[str], most: int = _WORDS_OF_A_SIGN_OFF) -> bool:
    filled = _filled(lines)
    is_brief = len(filled) <= _LINES_OF_A_SIGN_OFF and all(len(f.split()) <= most for f in filled)
    return is_brief and not any(map(_SECOND_THOUGHT.search, filled))
