"""Parts the letters that a writer sends from those that he only quotes, with marks or without.

The heading of a quotation is looked for only in the prose between the letters.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbm.errors import PbmError
from pbm.letters.written import Written, letters_in

_MARKS = re.compile(r"[\s\ufeff\u200b]*(?:>[ \t]?)+")
_FORWARDED = re.compile(
    r"[\s>*_=\u2010-\u2015-]*(?:begin forwarded message|forwarded message|forwarded by "
    r"|(?:anfang der )?weitergeleitete[n]? nachricht|(?:début du )?message (?:transféré|réexpédié)"
    r"|(?:inicio del )?mensaje reenviado|(?:inizio )?messaggio inoltrato"
    r"|(?:begin )?doorgestuurd bericht|mensagem encaminhada)",
    re.IGNORECASE,
)
_RULE = re.compile(
    r"_{25,}$|[\s*_=\u2010-\u2015-]*(?:original[ -]?(?:message|nachricht|email)"
    r"|ursprüngliche nachricht|message d.origine|mensaje original|messaggio originale"
    r"|oorspronkelijk bericht|mensagem original|reply message|replied message)"
    r"\s*(?:[:*_=\u2010-\u2015-]|$)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d][\w .-]{0,19}?)\*? ?[:\uff1a]")
_FROM = frozenset(("from", "von", "de", "da", "van", "fra", "från", "od", "от", "发件人", "差出人"))
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|scritto|schreef|skrev|escreveu|napisał|kirjoitti)\b",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b(?:20\d\d|\d{1,2}[:.]\d\d|\d{1,2}/\d{1,2}/\d\d)(?!\d)")
_ADDRESS = re.compile(r"\w@\w")
_LONGEST_HEADING, _MOST_HEADING_LINES = 300, 3


class Layers(NamedTuple):
    own: list[Written]
    quoted: list[Written]
    prose: list[tuple[int, str]]
    """The writer's own lines outside any letter, with their numbers."""
    is_forward: bool


def separate(text: str, *, as_typed: bool = False, is_file: bool = False) -> Layers:
    """A file may be headed From, To and Date. Raises PbmError if the text cannot be read."""
    # An mbox puts a mark before every line that starts with 'From '.
    lines = [
        line.removeprefix(">") if line.startswith(">From ") else line for line in text.split("\n")
    ]
    letters = letters_in("\n".join(lines), as_typed=as_typed)
    inside = {number for letter in letters for number in letter.span}
    # A mail program may run its heading on from the letter's last line.
    lasts = {letter.span[-1] for letter in letters if not letter.is_json}
    between = [line if n not in inside or n in lasts else "" for n, line in enumerate(lines, 1)]
    between = [line.strip()[:_LONGEST_HEADING] for line in between]
    if is_file:
        between = _less_head(between)
    headings = _headings(between)
    start = next((n for n in headings if not _is_over_marks(between, n, headings)), len(lines) + 1)
    start = min([start, *_indented(letters, lines)])
    own = [letter for letter in letters if letter.span.start <= start - (start not in inside)]
    own = [letter for letter in own if not _is_indented_quotation(letter, letters, lines)]
    prose = [
        (number, line)
        for number, line in enumerate(lines[: start - 1], start=1)
        if number not in inside and number not in headings and not _MARKS.match(line)
    ]
    quoted = [*(letter for letter in letters if letter not in own), *_marked(lines)]
    return Layers(own, quoted, prose, any(map(_FORWARDED.match, between)))


def _marked(lines: Sequence[str]) -> list[Written]:
    """With the orders typed among them: a new line in a quotation often gets no mark."""
    if not any(map(_MARKS.match, lines)):
        return []
    try:
        found = letters_in("\n".join(_unmarked(line) for line in lines))
    except PbmError:
        return []
    return [letter for letter in found if _MARKS.match(lines[letter.span.start - 1])]


def _unmarked(line: str) -> str:
    marks = _MARKS.match(line)
    return line[marks.end() :] if marks else line


def _less_head(lines: list[str]) -> list[str]:
    count = next((n for n, line in enumerate(lines) if line and not _FIELD.match(line)), len(lines))
    return [""] * count + lines[count:]


def _headings(lines: Sequence[str]) -> dict[int, None]:
    """The numbers of the lines that introduce a quotation, in order."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if line and not _MARKS.match(line)]
    found: dict[int, None] = {}
    for at, (number, line) in enumerate(filled):
        following = [text for _, text in filled[at + 1 : at + 5]]
        if _RULE.match(line) or _FORWARDED.match(line) or _is_header_block(line, following):
            found[number] = None
        else:
            found |= dict.fromkeys(
                range(number + 1 - _attribution_length(lines, number), number + 1)
            )
    return dict.fromkeys(sorted(found))


def _is_over_marks(lines: Sequence[str], number: int, headings: dict[int, None]) -> bool:
    """Nothing shows where a quotation without marks ends, so that one runs to the end."""
    below = (lines[n - 1] for n in range(number + 1, len(lines) + 1) if n not in headings)
    return bool(_MARKS.match(next(filter(None, below), "")))


def _is_header_block(line: str, following: list[str]) -> bool:
    """From, Sent, To and Subject; in a language that is not listed, an address gives it away."""
    if not (field := _FIELD.match(line)):
        return False
    others, has_address = sum(bool(_FIELD.match(each)) for each in following), _ADDRESS.search(line)
    if field[1].casefold() in _FROM:
        return others > 1 or "Subject:" in line or bool(has_address)
    return others > 1 and bool(has_address)


def _attribution_length(lines: Sequence[str], last: int) -> int:
    """Over how many lines an attribution that ends at line `last` is wrapped; else 0.

    It has two of these: a date, an address, a word for 'wrote'. A colon or a rule at its end, or
    an address there, tells it from a sentence.
    """
    if lines[last - 1].endswith((".", "!", "?")):
        return 0
    joined = ""
    for length, line in enumerate(reversed(lines[max(0, last - _MOST_HEADING_LINES) : last]), 1):
        if not line or _MARKS.match(line) or (length > 1 and line.endswith((":", "\uff1a"))):
            break
        joined = f"{line} {joined}"
        has_date, signs = _DATE.search(joined), (_ADDRESS.search(joined), _WROTE.search(joined))
        if has_date and any(signs) and any(p.search(lines[last - 1]) for p in _ENDINGS):
            return length
    return int(bool(_ADDRESS.search(lines[last - 1]) and _WROTE.search(lines[last - 1])))


_ENDINGS = (_ADDRESS, _WROTE, re.compile(r"[:\uff1a]$"))


def _indented(letters: Sequence[Written], lines: Sequence[str]) -> list[int]:
    """Where each quotation that is made by indenting alone begins."""
    starts = []
    for letter in (one for one in letters if _is_indented_quotation(one, letters, lines)):
        start = letter.span.start
        while start > 1 and _is_indented(lines[start - 2]):
            start -= 1
        starts.append(start)
    return starts


def _is_indented_quotation(
    letter: Written, letters: Sequence[Written], lines: Sequence[str]
) -> bool:
    """Outlook can quote so. A letter that is merely indented is still one's own.

    It is quoted if it stands under words that are not indented, and either has indented prose
    above it, or follows another letter.
    """
    above = [line for line in lines[: letter.span.start - 1] if line.strip()]
    if not _is_indented(lines[letter.span.start - 1]) or all(map(_is_indented, above)):
        return False
    return letter is not letters[0] or _is_indented(above[-1])


def _is_indented(line: str) -> bool:
    return not line.strip() or line.startswith(("\t", "  ", "\xa0"))
