"""Decides which of the letters in a message or a file are its writer's own."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pbm import limits
from pbm.errors import PbmError
from pbm.letters.requests import asks_for_a_check
from pbm.letters.written import NO_LETTER, Written, check_is_whole, less_blank_forms
from pbm.mail.quotations import separate

SEND_ALONE = "send the letter by itself, in a new message"

_FORWARD_SUBJECT = re.compile(r"(?:fwd?|wg|tr|rv|enc|doorst) ?:", re.IGNORECASE)
_TWO_LETTERS = "the message holds two different letters; send one at a time"
TWO_VERSIONS = (
    "the message's plain text and its HTML hold different letters; send the letter again in a "
    "new message, as plain text"
)
_FORWARDED = (
    "the letter is in a forwarded message, so it does not count as your own; copy it into a new "
    "message"
)
_ONLY_QUOTED = (
    "the only letter is inside a quotation, which is never taken; write it above the quotation, "
    "or in a new message"
)
_BLANK = "the letter has no orders; write `pass` if you mean to do nothing, or orders above `end`"


@dataclass
class Contents:
    plain: list[str] = field(default_factory=list)
    """The body's text parts, which a mail program may have wrapped."""
    flowed: list[str] = field(default_factory=list)
    """Those that say where they were wrapped, with their lines rejoined."""
    html: list[str] = field(default_factory=list)
    """The body's HTML parts, as text."""
    files: list[str] = field(default_factory=list)
    enclosed: list[str] = field(default_factory=list)
    """The texts of messages that are attached to this one."""
    unreadable: list[str] = field(default_factory=list)
    """Why each part that may hold a letter could not be read."""
    body_bytes: int = 0

    @property
    def texts(self) -> list[str]:
        return [*self.plain, *self.flowed, *self.html, *self.files, *self.enclosed]

    def count_body(self, size: int) -> None:
        """Markup takes time to read, even where it leaves no text."""
        self.body_bytes += size
        check_limit(self.body_bytes, limits.BODY_BYTES, "bytes of text and HTML")

    def check_length(self) -> None:
        check_limit(sum(map(len, self.texts)), limits.TEXT_CHARACTERS, "characters of text")
        check_limit(
            sum(text.count("\n") for text in self.texts), limits.TEXT_LINES, "lines of text"
        )


def check_limit(found: int, limit: int, what: str, fault: str = "is too long") -> None:
    if found > limit:
        raise PbmError(f"the message {fault} to read (over {limit:,} {what}); {SEND_ALONE}")


class Prose(NamedTuple):
    text: str
    """What he wrote outside any letter, with blank lines in place of the rest."""
    as_typed: bool


@dataclass(frozen=True)
class OwnText:
    letters: tuple[Written, ...] = ()
    """Several, if nothing in the text shows that the others are quoted."""
    fault: str | None = None
    """Why a letter that is there cannot be taken."""
    quoted: tuple[Written, ...] = ()
    """The letters that stand only inside a quotation."""
    words: str = ""
    """What he wrote outside any letter."""
    versions: tuple[Prose, ...] = ()
    """The same, as the HTML and the plain text each have it. There are none in a forward."""
    opens_with_letter: bool = False
    """No text of his stands above it, so it cannot be a quotation with an unknown heading."""

    def only_letter(self) -> Written:
        """Raises PbmError unless there is one whole letter. It never guesses between two."""
        if self.fault or not self.letters:
            raise PbmError(self.fault or (_ONLY_QUOTED if self.quoted else NO_LETTER))
        if self.letters[1:]:
            raise PbmError(_TWO_LETTERS)
        check_is_whole(self.letters[0])
        return self.letters[0]


class _Part:
    """Some texts of one kind. One that cannot be read counts only if no other holds a letter."""

    def __init__(self, wrapped: list[str], as_typed: list[str], *, is_file: bool = False) -> None:
        layers, self.faults, is_all_exact = [], [], not wrapped
        for text, is_exact in (*((t, False) for t in wrapped), *((t, True) for t in as_typed)):
            try:
                layers.append(separate(text, as_typed=is_exact, is_file=is_file))
            except PbmError as error:
                self.faults.append(str(error))
        self.prose = [line for each in layers for _, line in each.prose]
        lines = [text for each in layers for text in _in_place(each.prose)]
        self.versions = (
            [Prose("\n".join(lines), is_all_exact)] if any(map(str.strip, lines)) else []
        )
        self.is_forward = any(each.is_forward for each in layers)
        self.own = _distinct([one for each in layers for one in less_blank_forms(each.own)])
        self.quoted = _distinct([one for each in layers for one in each.quoted if one.is_filled])
        self.topmost = [
            each.own[0]
            for each in layers
            if each.own
            and not any(line.strip() for n, line in each.prose if n < each.own[0].span[0])
        ]

    def only_quotes(self, letter: Written) -> bool:
        return any(map(letter.matches, self.quoted)) and not any(map(letter.matches, self.own))


def _in_place(prose: list[tuple[int, str]]) -> list[str]:
    lines = dict(prose)
    return [lines.get(number, "") for number in range(1, max(lines, default=0) + 1)]


def of_file(text: str) -> OwnText:
    """As of a mail with that text, since it may have been pasted from one."""
    plain, nothing = _Part([text], [], is_file=True), _Part([], [])
    return _choose(plain, nothing, nothing, nothing, [], "")


def of_message(contents: Contents, subject: str) -> OwnText:
    files = ["\n".join(map(str.rstrip, text.split("\n"))) for text in contents.files]
    body = _Part(contents.plain, contents.flowed), _Part([], contents.html)
    attached = _Part([], files, is_file=True), _Part(contents.enclosed, [])
    return _choose(*body, *attached, contents.unreadable, subject)


def _choose(
    plain: _Part, html: _Part, files: _Part, enclosed: _Part, unreadable: list[str], subject: str
) -> OwnText:
    own, fault = _in_body(plain, html)
    quoted = _distinct(html.quoted + plain.quoted + files.quoted)
    forwarded = enclosed.own + enclosed.quoted
    if is_forward := plain.is_forward or html.is_forward or _FORWARD_SUBJECT.match(subject):
        # A forwarded message brings its attachments along.
        forwarded, quoted = forwarded + quoted + files.own, []
    else:
        own = _distinct(files.own + own)
    if not own:
        is_blank = not quoted and (plain.topmost or html.topmost)
        causes = [*html.faults, *plain.faults, *files.faults, *[_FORWARDED] * bool(forwarded)]
        fault = next(iter([*causes, *unreadable, *[_BLANK] * bool(is_blank)]), None)
    prose = html.prose if any(map(str.strip, html.prose)) else plain.prose
    for letter in own:
        # A game may have the word in its name, and so in every subject.
        topic = subject.casefold().replace(letter.envelope.game.casefold() or "\n", " ")
        if any(map(asks_for_a_check, [topic, *prose])):
            letter.requests.asks.setdefault("check", 0)
    topmost = [*files.own, *html.topmost, *plain.topmost]
    return OwnText(
        letters=() if fault else tuple(own),
        fault=fault,
        quoted=tuple(each for each in quoted if not any(map(each.matches, own))),
        words="\n".join(prose).strip(),
        versions=() if is_forward else (*html.versions, *plain.versions),
        opens_with_letter=bool(own) and any(map(own[0].matches, topmost)),
    )


def _in_body(plain: _Part, html: _Part) -> tuple[list[Written], str | None]:
    """The two parts are one text twice. Either may show a quotation that the other does not."""
    in_plain = [letter for letter in plain.own if not html.only_quotes(letter)]
    in_html = [letter for letter in html.own if not plain.only_quotes(letter)]
    whole_in_plain = [letter for letter in in_plain if not letter.is_cut_off]
    if not in_html:
        # Where the HTML only quotes a letter, one in the text part is that one, mangled.
        return ([] if html.quoted else in_plain), None
    if whole_in_plain and all(letter.is_cut_off for letter in in_html):
        return in_plain, None
    # The HTML keeps lines as they were typed, where the text part wraps them or runs them together.
    agree = all(any(map(letter.matches, in_html)) for letter in whole_in_plain)
    return in_html, None if agree else TWO_VERSIONS


def _distinct(letters: list[Written]) -> list[Written]:
    kept: list[Written] = []
    for letter in letters:
        if not any(map(letter.matches, kept)):
            kept.append(letter)
    return kept
