"""Finds every letter in one stretch of text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from pbm.errors import PbmError
from pbm.letters.lines import words_in
from pbm.mail.incoming.run_together import parted
from pbm.mail.incoming.vocabulary import ENVELOPE, first_word, is_misspelt_order, is_order
from pbm.mail.incoming.wrapping import mended, without_links

_JSON_START = re.compile(r'^[ \t\ufeff]*(?=\{\s*["\u201c])', re.MULTILINE)
_JSON_KEYS = [re.compile(f'["\u201c]{key}["\u201d]') for key in ("game", "orders")]
_MOST_JSON_STARTS = 20
_CUT_OFF = (
    "the letter has no `end` line, so it may have been cut off; send all of it, with `end` on a "
    "line of its own"
)


@dataclass(frozen=True)
class Found:
    text: str = ""
    gist: str = ""
    """Its characters without the blanks, which no wrapping changes."""
    is_filled: bool = True
    """Whether it holds anything beyond a blank form."""
    has_orders: bool = True
    """Whether some of that reads as an order."""
    fault: str | None = None

    def matches(self, other: "Found") -> bool:
        return self.text.casefold() == other.text.casefold() or self.gist == other.gist


def letters_in(text: str) -> list[Found]:
    try:
        return [*_json_letters(text), *_text_letters(text)]
    except PbmError as error:
        return [Found(fault=str(error))]


def _text_letters(text: str) -> Iterator[Found]:
    lines = list(parted(text.split("\n")))
    starts = _starts(lines)
    for start, stop in zip(starts, [*starts[1:], None], strict=False):
        orders, count = mended(lines[start:stop])
        is_whole = orders[-1] == "end"
        body = [order for order in orders if first_word(order) not in (*ENVELOPE, "end")]
        yield Found(
            text="\n".join(orders) + "\n",
            gist=_gist(" ".join(lines[start : start + count])),
            # Under a form that is cut off comes any text at all, which does not fill it in.
            is_filled=bool(body) if is_whole else any(map(is_order, body)),
            has_orders=any(is_order(order) or is_misspelt_order(order) for order in body),
            fault=None if is_whole else _CUT_OFF,
        )


def _starts(lines: list[str]) -> list[int]:
    """A greeting such as 'Game on!' has no letter under it."""
    filled = [index for index, line in enumerate(lines) if first_word(line)]
    return [
        index
        for index, following in pairwise(filled)
        if first_word(lines[index]) == "game" and _opens(lines[index], lines[following])
    ]


def _opens(line: str, following: str) -> bool:
    word = first_word(following)
    if word in ENVELOPE:
        return word != "game"
    return len(words_in(line)) == 2 and word != "end" and is_order(following) and "!" not in line


def _gist(text: str) -> str:
    return re.sub(r"[^\w#]", "", without_links(text)).casefold()


def _json_letters(text: str) -> Iterator[Found]:
    read_to = 0
    for start in islice(_JSON_START.finditer(text), _MOST_JSON_STARTS):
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
            verbatim = text[start.end() : read_to]
            yield Found(text if text.strip() == verbatim else verbatim, _gist(verbatim))
