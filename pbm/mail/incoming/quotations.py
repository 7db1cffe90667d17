"""Parts a text into its writer's own words and what he quotes, with marks or without."""

import re
from itertools import groupby
from typing import NamedTuple

from pbm.mail.incoming.vocabulary import ENVELOPE, NOTE, first_word, is_order, keywords

_MARKS = re.compile(r"[\s\ufeff\u200b]*(?:>[ \t]?)+")
_FORWARDED = re.compile(
    r"[\s>*_-]*(?:begin forwarded message|forwarded message|forwarded by .*"
    r"|(?:anfang der )?weitergeleitete[n]? nachricht|(?:début du )?message (?:transféré|réexpédié)"
    r"|(?:inicio del )?mensaje reenviado|(?:inizio )?messaggio inoltrato"
    r"|(?:begin )?doorgestuurd bericht|mensagem encaminhada)[\s:*_-]*",
    re.IGNORECASE,
)
_RULE = re.compile(
    r"_{25,}|[-\u2010-\u2015]{2,} ?(?:original[ -]?(?:message|nachricht)|ursprüngliche nachricht"
    r"|message d.origine|mensaje original|messaggio originale|oorspronkelijk bericht"
    r"|reply message) ?[-\u2010-\u2015]{2,}",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*?([^\W\d][\w .-]{0,19}?) ?[:\uff1a]")
_FROM = frozenset(("from", "von", "de", "da", "van", "fra", "från", "od", "от", "发件人", "差出人"))
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|scritto|schreef|skrev|escreveu|napisał|kirjoitti)\b",
    re.IGNORECASE,
)
_DATE = re.compile(r"\b(?:20\d\d|\d{1,2}[:.]\d\d|\d{1,2}/\d{1,2}/\d\d)\b")
_ADDRESS = re.compile(r"\w@\w")
_END_TOUCHED = re.compile(r"^([ \t]*(?i:end)\.?) *(?=(?:On|Am|Le|El|Il|Op|Sent|From:) \S)", re.M)
_LONGEST_HEADING = 300


class Layers(NamedTuple):
    own: str
    quotations: list[str]
    is_forward: bool


def separate(text: str) -> Layers:
    lines = _END_TOUCHED.sub("\\1\n", text).split("\n")
    lines = [_unescaped(line) for line in lines]
    start = _start_of_unmarked(lines)
    above, below = _marking_indented(lines[:start]), lines[start:]
    headings = _attributions(above)
    own = [line for i, line in enumerate(above) if not _MARKS.match(line) and i not in headings]
    marked = _marked(above)
    return Layers(
        own="\n".join(own).strip("\n"),
        quotations=["\n".join(map(_unmarked, each)) for each in (marked, below) if each],
        is_forward=any(_FORWARDED.fullmatch(line[:_LONGEST_HEADING]) for line in lines),
    )


def _marked(lines: list[str]) -> list[str]:
    """With the orders typed among them: a new line in a quotation often gets no mark."""
    marked, in_quoted_letter = [], False
    for line in lines:
        is_marked, word = bool(_MARKS.match(line)), first_word(_unmarked(line))
        if word == "game":
            in_quoted_letter = is_marked
        if is_marked or (in_quoted_letter and is_order(line)):
            marked.append(line)
    return marked


def _unescaped(line: str) -> str:
    """An mbox puts a mark before every line that starts with 'From '."""
    return line[1:] if line.startswith(">From ") else line


def _unmarked(line: str) -> str:
    marks = _MARKS.match(line)
    return line[marks.end() :] if marks else line


def _start_of_unmarked(lines: list[str]) -> int:
    """Nothing shows where a quotation without marks ends, so it runs to the end of the text."""
    filled = [(i, line.strip()[:_LONGEST_HEADING]) for i, line in enumerate(lines) if line.strip()]
    for at, (index, line) in enumerate(filled):
        if _MARKS.match(line):
            continue
        following = [text for _, text in filled[at + 1 : at + 5]]
        if _is_header_block(line, following):
            return index
        if following and _MARKS.match(following[0]):
            continue
        if _RULE.fullmatch(line) or _FORWARDED.fullmatch(line):
            return index
        if length := _attribution_length(lines, index):
            return index + 1 - length
    return len(lines)


def _is_header_block(line: str, following: list[str]) -> bool:
    """From, Sent, To and Subject; in a language that is not listed, an address gives it away."""
    label = _label(line)
    if not label:
        return False
    others = sum(bool(_label(each)) for each in following)
    if label in _FROM:
        run_together = "Subject:" in line
        return others > 1 or run_together or (others > 0 and bool(_ADDRESS.search(line)))
    return others > 1 and bool(_ADDRESS.search(line))


def _label(line: str) -> str:
    field = _FIELD.match(line)
    return field[1].casefold() if field and field[1].casefold() not in keywords() else ""


def _attribution_length(lines: list[str], last: int) -> int:
    """Over how many lines an 'On DATE, NAME wrote:' that ends at `last` is wrapped; else 0."""
    if not lines[last].rstrip().endswith((":", "\uff1a")):
        return 0
    joined = ""
    for length, line in enumerate(reversed(lines[max(0, last - 2) : last + 1]), start=1):
        if first_word(line) in ("", "end", NOTE, *ENVELOPE) or "#" in line or _MARKS.match(line):
            break
        joined = f"{line[-_LONGEST_HEADING:]} {joined}"
        if _DATE.search(joined) and (_WROTE.search(joined) or _ADDRESS.search(joined)):
            return length
    is_undated = _WROTE.search(joined) and _ADDRESS.search(lines[last])
    return 1 if is_undated else 0


def _attributions(lines: list[str]) -> set[int]:
    return {i - back for i in range(len(lines)) for back in range(_attribution_length(lines, i))}


def _marking_indented(lines: list[str]) -> list[str]:
    """Outlook can quote by indenting alone. A letter that is merely indented is still one's own.

    So a run of indented lines is a quotation if it stands under words that are not indented, and
    either opens with prose above its letter, or follows a letter.
    """
    marked: list[str] = []
    has_words = has_letter = False
    for is_indented, group in groupby(lines, key=_is_indented):
        run = list(group)
        firsts = [word for line in run if (word := first_word(line))]
        if not is_indented:
            has_words, has_letter = True, has_letter or "end" in firsts
        elif has_words and "game" in firsts and (has_letter or firsts[0] != "game"):
            run = [f"> {line.lstrip()}" for line in run]
        marked += run
    return marked


def _is_indented(line: str) -> bool:
    return not line.strip() or line.startswith(("\t", "  ", "\xa0"))
