"""Decides which of the letters in a message is the sender's own. It never guesses between two."""

import re
from typing import NamedTuple

from pbm.mail.incoming.finding import Found, letters_in
from pbm.mail.incoming.parts import Contents
from pbm.mail.incoming.quotations import separate
from pbm.mail.incoming.vocabulary import first_word

_FORWARD_SUBJECT = re.compile(r"(?:fwd?|wg|tr|rv|enc|doorst) ?:", re.IGNORECASE)
_MOST_LETTERS = 50

_TWO_LETTERS = "the message holds two different letters; send one at a time"
_TWO_VERSIONS = (
    "the message's plain text and its HTML hold different letters; send the letter again in a "
    "new message, as plain text"
)
_FORWARDED = (
    "the letter is in a forwarded message, so it does not count as your own; copy it into a new "
    "message"
)
_BLANK = "the letter has no orders; write them above `end`, or `pass` if you mean to do nothing"


class Choice(NamedTuple):
    letter: str | None = None
    fault: str | None = None
    quoted: tuple[str, ...] = ()
    text: str = ""


class _Reading:
    """The letters with orders in some texts of one kind."""

    def __init__(self, texts: list[str]) -> None:
        layers = [separate(text) for text in texts]
        self.words = "\n".join(each.own for each in layers).strip()
        self.is_forward = any(each.is_forward for each in layers)
        own = [found for each in layers for found in letters_in(each.own)]
        quoted = [
            found for each in layers for text in each.quotations for found in letters_in(text)
        ]
        self.is_bare_form = bool(own) and first_word(self.words) == "game"
        self.own = _distinct([found for found in own if found.is_filled])
        self.quoted = _distinct([found for found in quoted if found.has_orders and found.text])

    def only_quotes(self, letter: Found) -> bool:
        return any(map(letter.matches, self.quoted)) and not any(map(letter.matches, self.own))


def choose(contents: Contents, subject: str) -> Choice:
    """Raises PbmError if there is too much text."""
    contents.check_length()
    plain, html = _Reading(contents.plain), _Reading(contents.html)
    files, enclosed = _Reading(contents.files), _Reading(contents.enclosed)
    own, fault = _in_body(plain, html)
    quoted = _distinct(html.quoted + plain.quoted + files.quoted)
    forwarded = enclosed.own + enclosed.quoted
    if plain.is_forward or html.is_forward or _FORWARD_SUBJECT.match(subject):
        # A forwarded message brings its attachments along.
        forwarded, quoted = forwarded + quoted + files.own, []
    else:
        own = _distinct(own + files.own)
    if own:
        fault = fault or _fault_among(own)
    elif forwarded:
        fault = _FORWARDED
    elif contents.unreadable:
        fault = contents.unreadable[0]
    elif not quoted and (plain.is_bare_form or html.is_bare_form):
        fault = _BLANK
    return Choice(
        letter=own[0].text if own and not fault else None,
        fault=fault,
        quoted=tuple(each.text for each in quoted if not any(map(each.matches, own))),
        text=html.words or plain.words,
    )


def _in_body(plain: _Reading, html: _Reading) -> tuple[list[Found], str | None]:
    """The two parts are one text twice. Either may show a quotation that the other does not."""
    in_plain = [letter for letter in plain.own if not html.only_quotes(letter)]
    in_html = [letter for letter in html.own if not plain.only_quotes(letter)]
    whole_in_plain = [letter for letter in in_plain if not letter.fault]
    if not in_html:
        # Where the HTML only quotes a letter, one in the text part is that one, mangled.
        return ([] if html.quoted else in_plain), None
    if whole_in_plain and all(letter.fault for letter in in_html):
        return in_plain, None
    # The HTML keeps lines as they were typed, where the text part wraps them or runs them together.
    agree = all(any(map(letter.matches, in_html)) for letter in whole_in_plain)
    return in_html, None if agree else _TWO_VERSIONS


def _fault_among(letters: list[Found]) -> str | None:
    faults = [letter.fault for letter in letters if letter.fault]
    return _TWO_LETTERS if len(letters) > 1 else next(iter(faults), None)


def _distinct(letters: list[Found]) -> list[Found]:
    kept: list[Found] = []
    for letter in letters:
        if len(kept) < _MOST_LETTERS and not any(map(letter.matches, kept)):
            kept.append(letter)
    return kept
