"""A page whose columns are split by spaces, as when it is typed in from a newspaper.

Names hold spaces, and a paper leaves a dividend or a ratio out without a trace. So each line is
read from its ends inwards, and refused unless its figures fit the header.
"""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from pbm.dice.columns import find_table, has_header
from pbm.dice.listings import is_note
from pbm.dice.pages import PageError
from pbm.files.spreadsheet import Row, split_aligned

# What a heading can be. A line may lack the figures that are "optional".
_KINDS = {
    "volume": r"(sales|vol(ume)?|shares)\.?( ?\(?(in )?(1?00'?s|hundreds|hds\.?|shares)\)?)?",
    "symbol": r"stocks?|symbol|ticker",
    "name": r"name|company",
    "optional": r"(and |& )?div(idend)?s?\.?( in dollars)?|(yld|yield)\.?( ?%)?|p[-/]?e( ratio)?",
    "high": r"((52[- ]?w(ee)?ks?|\d{4}) )?(high|hi)",
    "low": r"((52[- ]?w(ee)?ks?|\d{4}) )?(low|lo)",
    "price": r"open|close|last|price",
    "change": r"(net )?(change|chg)\.?",
}
_HEADING = re.compile(
    "(?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items()) + ")(?: |$)", re.I
)
_YEAR = re.compile(r"\b(19|20)\d\d\b|\d/\d+/\d")
_SALES_IN_HUNDREDS = re.compile(r"\bsales\b.{0,20}\bin (hundreds|100'?s)\b", re.IGNORECASE)

_FRACTION_SIGN = re.compile(r"[\u00bc-\u00be\u215b-\u215e]")
_SPACE_IN_A_PRICE = re.compile(r"(?<=\d)[ -](?=\d\d?/\d)")
_SPACE_IN_SALES = re.compile(r"(?<= [xyz]) (?=\d)")
_SPACED_NUMBER = re.compile(r"\d{1,3} \d{3}")
_CHANGE = re.compile(r"( ?[-+] ?[\d./_]+| [-.]+| unch\.?| 0)$", re.IGNORECASE)
# u and d mark a new high and a new low.
_PRICE = re.compile(r"[ud$]?(?P<whole>\d{0,6}(\.\d{1,6})?)_?(?P<part>\d\d?/[1-9]\d?)?")
# A letter beside a dividend refers to a footnote.
_FIGURE = re.compile(r"[-+$a-z]?\.?\d[\d.,_/]*[a-z%]?|[-.]+")
# A company's preferred shares are told apart by their dividends.
_PREFERRED = re.compile(r"[a-z]?p[fr][A-Z]?")


@dataclass(frozen=True, slots=True)
class _Header:
    """The kinds of column before the stock, from it to the volume, and after the volume."""

    line: int
    volume_heading: str
    before: tuple[str, ...]
    middle: tuple[str, ...]
    after: tuple[str, ...]


def typed_rows(text: str) -> list[Row]:
    """The page as the rows of a table, or none if no line of it is a header."""
    return _word_by_word(text) or _aligned(text)


def _aligned(text: str) -> list[Row]:
    """Any other columns, if wide gaps part them. An empty cell would shift those after it."""
    rows = split_aligned(text)
    if not has_header(rows):
        return []
    _, columns, body = find_table(rows)
    for row in body:
        if 1 < len(row.cells) < len(columns.headings) and not is_note(row.cells[0]):
            raise PageError(
                f"the row has {len(row.cells)} cells and the header {len(columns.headings)}; "
                "put two spaces between columns, and a dash in each empty cell",
                row.line,
            )
    return rows


def _word_by_word(text: str) -> list[Row]:
    """The titles, and a table of symbol, name and volume."""
    lines = {
        number: " ".join(line.split())
        for number, line in enumerate(text.split("\n"), start=1)
        if line.strip()
    }
    headers = [header for item in lines.items() if (header := _read_header(*item))]
    if not headers:
        return []
    # A title such as "Stock sales" reads as a header too, but as one that says less.
    header = max(headers, key=_detail)
    _refuse_uncheckable(header)
    titles = [
        _title(number, line, header) for number, line in lines.items() if number < header.line
    ]
    repeats = {each.line for each in headers}
    body = [
        _body_row(number, line, header)
        for number, line in lines.items()
        if number > header.line and number not in repeats
    ]
    return [*titles, Row(header.line, ("Symbol", "Name", _volume_heading(header, text))), *body]


def _read_header(number: int, line: str) -> _Header | None:
    kinds, at, volume_heading = [], 0, ""
    while heading := _HEADING.match(line, at):
        kinds.append(str(heading.lastgroup))
        volume_heading = heading["volume"] or volume_heading
        at = heading.end()
    if at < len(line) or kinds.count("symbol") != 1 or kinds.count("volume") != 1:
        return None
    first = next(at for at, kind in enumerate(kinds) if kind in ("symbol", "name"))
    volume = kinds.index("volume")
    before, middle, after = kinds[:first], kinds[first:volume], kinds[volume + 1 :]
    if {"symbol", "name", "optional"} & {*before, *after} or "change" in before + after[:-1]:
        return None
    return _Header(number, volume_heading, tuple(before), tuple(middle), tuple(after))


def _detail(header: _Header) -> tuple[int, int]:
    return len(header.before + header.middle + header.after), len(header.volume_heading)


def _refuse_uncheckable(header: _Header) -> None:
    """Only a high and a low can show that a missing price has let a ratio pass for the sales."""
    if "optional" in header.middle and header.after and not {"high", "low"} <= {*header.after}:
        raise PageError(
            "without a high and a low, the sales cannot be told from the figures beside them; "
            "type only each stock and its sales, or put commas between the columns",
            header.line,
        )


def _volume_heading(header: _Header, text: str) -> str:
    if header.volume_heading.lower() == "sales" and _SALES_IN_HUNDREDS.search(text):
        return "Sales (100s)"
    return header.volume_heading


def _title(number: int, line: str, header: _Header) -> Row:
    """A line above the header. One that reads as a stock is passed on as such, to be refused."""
    with suppress(PageError):
        row = _body_row(number, line, header)
        if not _YEAR.search(line) and re.fullmatch(r"\S+( p[fr]\S*)?", row.cells[0]):
            return Row(number, (*row.cells, line))
    return Row(number, (line,))


def _body_row(number: int, line: str, header: _Header) -> Row:
    if is_note(line) or not re.search(r"\d", line):
        return Row(number, (line,))
    try:
        return Row(number, _cells(_words(line, header), header))
    except PageError as fault:
        raise PageError(
            f"{line!r} {fault}; mend the line, or type only each stock and its sales under the "
            "header 'Stock,Sales (100s)'",
            number,
        ) from None


def _words(line: str, header: _Header) -> list[str]:
    """The line without its change, and with each figure as one word: 56 1/2 becomes 56_1/2."""
    line = _FRACTION_SIGN.sub(lambda sign: f" {unicodedata.normalize('NFKC', sign[0])}", line)
    line = " ".join(re.sub(r"[\u2212\u2013\u2014]", "-", line).replace("\u2044", "/").split())
    line = _SPACE_IN_SALES.sub("", line.replace("\u2026", "..."))
    line = _join_fractions(line)
    return (_CHANGE.sub("", line) if "change" in header.after else line).split()


def _join_fractions(line: str) -> str:
    def join(space: re.Match[str]) -> str:
        word_before = line[line.rfind(" ", 0, space.start()) + 1 : space.start()]
        # After sales with a mark, or after another fraction, a fraction is a price under $1.
        return space[0] if re.search(r"^[xyz]|[/.]", word_before) else "_"

    return _SPACE_IN_A_PRICE.sub(join, line)


def _cells(words: list[str], header: _Header) -> tuple[str, str, str]:
    after = [kind for kind in header.after if kind != "change"]
    start, volume = len(header.before), len(words) - len(after) - 1
    if volume <= start:
        raise PageError("has fewer figures than the header")
    _check_prices(list(header.before), words[:start])
    _check_prices(after, words[volume + 1 :])
    if "_" in words[volume]:
        raise PageError("has a fraction where the sales should be (write a price under $1 as .75)")
    if header.middle[-1] == "name" and _SPACED_NUMBER.fullmatch(" ".join(words[volume - 1 :][:2])):
        raise PageError("has a volume that could be one number or two")
    return *_symbol_and_name(words[start:volume], header.middle), words[volume]


def _check_prices(kinds: list[str], words: list[str]) -> None:
    prices = dict(zip(kinds, map(_price, words), strict=True))
    if {"high", "low", "price"} <= prices.keys():
        low, high = prices["low"], prices["high"]
        if not low <= prices["price"] <= high <= 2 * low + 1:
            raise PageError("has a high, low and close that do not fit, as if a figure is missing")


def _price(word: str) -> Fraction:
    price = _PRICE.fullmatch(word)
    if price is None or not (price["whole"] or price["part"]):
        raise PageError(f"has {word.replace('_', ' ')!r} where the header has a price")
    return Fraction(price["whole"] or 0) + Fraction(price["part"] or 0)


def _symbol_and_name(words: list[str], kinds: tuple[str, ...]) -> tuple[str, str]:
    for kind in reversed(kinds):
        if kind not in ("symbol", "name") and _ends_in_a_figure(words):
            words = words[:-1]
    if "name" not in kinds:
        if _ends_in_a_figure(words):
            raise PageError("has more figures than the header")
        return " ".join(words), ""
    if kinds[0] == "symbol":
        return words[0], " ".join(words[1:])
    return words[-1], " ".join(words[:-1])


def _ends_in_a_figure(words: list[str]) -> bool:
    if len(words) < 2 or (_PREFERRED.fullmatch(words[-2]) and re.search(r"\d", words[-1])):
        return False
    return _FIGURE.fullmatch(words[-1]) is not None
