"""Finding a page's header, and what its columns hold."""

import re
from dataclasses import dataclass

from pbm.dice.pages import Layout, PageError
from pbm.dice.stated_days import readings
from pbm.files.spreadsheet import Row

# Headings, in lower case and without punctuation, the surest first. They match whole, so that
# "Average Volume" and "Short Volume" are never taken for the day's volume.
_SYMBOL = (
    r"(stock|ticker|act|nyse|trading)?symbols?|(stock)?tickers?",
    r"sym|symb|tkr|(stock|symbol)?code",
    r"stocks?",
)
_VOLUME = (
    r"(total|daily|days?|todays|shares?|trade[ds]?|trading)?vol(umen?)?(traded)?",
    r"sales",
    r"((number|no)(of)?)?shares(traded|sold)?|tradedshares",
)
_NAME = (r"(company|security|stock|issuer?)?name", r"company|security|issuer?|description|stock")
_DATE = (r"(trade|trading|quote|market)?(date|day)|asof(date)?|datestamp|dtyyyymmdd|datum",)
_LAST = (r"last(sale|price|trade)?|clos(e|ing)(price)?", r"price")
_CHANGE = (r"(net|price)?(change|chg)",)

_HUNDREDS = re.compile(r"hundreds?|hds|(?<![\d,.])(x ?)?1?00'?s?(?![\d,.]*\d)")
_COARSER = re.compile(r"thousands?|millions?|(x ?)?(1[,.]?)?000'?s?|\b(k|m|mm|mil|mn)\b")
_SHARES = re.compile(r"shares?|shs")
_UNIT_IN_A_NOTE = re.compile(r"\b(hundreds|thousands|millions|100'?s|1?,?000'?s)\b", re.IGNORECASE)
_JSON_KEY = re.compile(r'\w": ?["\d\[{]')
_SPACED_HEADER = re.compile(r"(?=.*\b(stock|symbol|ticker)\b).*\b(sales|volume)\b", re.IGNORECASE)
_MOST_TITLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class Columns:
    """Where each figure is in a row. `unit` is the shares in one of the volume column, if said."""

    headings: tuple[str, ...]
    symbol: int
    volume: int
    name: int | None = None
    day: int | None = None
    unit: int | None = None
    last: int | None = None
    change: int | None = None

    @property
    def layout(self) -> Layout | None:
        words = [_letters(heading) for heading in self.headings]
        if "datestamp" in words or words == [h.lower() for h in _END_OF_DAY.headings]:
            return "eoddata"
        return "nasdaq" if "lastsale" in words else "newspaper" if self.unit == 100 else None


# EODData's files have this layout and no header.
_END_OF_DAY = Columns(
    ("Symbol", "Date", "Open", "High", "Low", "Close", "Volume"), symbol=0, volume=6, day=1, last=5
)


def find_table(rows: list[Row]) -> tuple[list[Row], Columns, list[Row]]:
    """The rows above the header, the columns, and the rows below it."""
    top = rows[:_MOST_TITLE_ROWS]
    for at, row in enumerate(top):
        if columns := _read_header(row):
            return rows[:at], columns, rows[at + 1 :]
    for row in top:
        _refuse_half_a_header(row)
    if any(map(_is_end_of_day_row, top)):
        at = next(at for at, row in enumerate(top) if len(row.cells) >= len(_END_OF_DAY.headings))
        return rows[:at], _END_OF_DAY, rows[at:]
    for row in top:
        _refuse_near_miss(row)
    raise PageError(
        "no line names a symbol column and a volume column; save the page as CSV, "
        "with a header such as Symbol,Name,Volume or, from a newspaper, Stock,Sales (100s)"
    )


def has_header(rows: list[Row]) -> bool:
    return any(map(_read_header, rows[:_MOST_TITLE_ROWS]))


def refuse_unit_in_notes(columns: Columns, notes: list[Row]) -> None:
    """A title or footnote that speaks of hundreds may or may not mean the volume column."""
    if columns.unit:
        return
    for row in notes:
        if unit := _UNIT_IN_A_NOTE.search(" ".join(row.cells)):
            raise PageError(
                f"this line speaks of {unit[0]}, but the header does not; head the column "
                "'Volume (100s)' or 'Volume (shares)'",
                row.line,
            )


def _read_header(row: Row) -> Columns | None:
    words = [_letters(cell) for cell in row.cells]
    symbols = _matching(_SYMBOL, words)
    volumes = _volume_columns(row)
    if not symbols or not volumes:
        return None
    symbol = _only(symbols, "symbol", row)
    volume = _only(volumes, "volume", row)
    words[symbol] = ""  # "Stock" may head the symbols or the names, but not both.
    return Columns(
        row.cells,
        symbol,
        volume,
        name=min(_matching(_NAME, words), default=None),
        day=min(_matching(_DATE, words), default=None),
        unit=_unit(row.cells[volume], row.line),
        last=min(_matching(_LAST, words), default=None),
        change=min(_matching(_CHANGE, words), default=None),
    )


def _letters(heading: str) -> str:
    # Digits stay, so that "Volume 30d" is no match; % and $ likewise.
    return re.sub(r"[^\w%$]|_", "", heading.lower())


def _matching(patterns: tuple[str, ...], words: list[str]) -> list[int]:
    """The columns that match the first pattern that any column matches."""
    for pattern in patterns:
        if found := [at for at, word in enumerate(words) if word and re.fullmatch(pattern, word)]:
            return found
    return []


def _volume_columns(row: Row) -> list[int]:
    patterns = tuple(f"({pattern})(in)?(of)?(shares|shs)?" for pattern in _VOLUME)
    return _matching(patterns, [_without_multiple(cell) for cell in row.cells])


def _without_multiple(heading: str) -> str:
    words = heading.lower().replace("_", " ")
    return _letters(_HUNDREDS.sub("", _COARSER.sub("", words)))


def _only(found: list[int], what: str, header: Row) -> int:
    if len(found) > 1:
        first, second = (header.cells[at] for at in found[:2])
        raise PageError(
            f"both {first!r} and {second!r} could be the {what} column; remove or rename one",
            header.line,
        )
    return found[0]


def _unit(heading: str, line: int) -> int | None:
    words = heading.lower().replace("_", " ")
    if _COARSER.search(words):
        raise PageError(
            f"the column {heading!r} is in thousands or millions, and the die needs the hundreds; "
            "use a page that gives volumes in shares or in hundreds",
            line,
        )
    if _HUNDREDS.search(words):
        return 100
    if _SHARES.search(words):
        return 1
    if "sales" in words:
        raise PageError(
            f"the column {heading!r} could be in hundreds, as in a newspaper, or in shares; "
            "head it 'Sales (100s)' or 'Sales (shares)'",
            line,
        )
    return None


def _refuse_half_a_header(row: Row) -> None:
    if len(row.cells) < 2:
        return
    words = [_letters(cell) for cell in row.cells]
    among = f"among {', '.join(row.cells)}"
    if _volume_columns(row):
        if _matching(_DATE, words) and not _matching(_NAME, words):
            raise PageError(
                "there are dates and volumes but no symbol column, so this looks like one "
                "stock's history; download the whole NYSE listing for one day",
                row.line,
            )
        raise PageError(
            f"there is no symbol column {among}; add one, or head it 'Symbol'", row.line
        )
    # The less sure headings could be stocks' own symbols, on a page without a header.
    if _matching(_SYMBOL[:1], words):
        raise PageError(
            f"there is no volume column {among}; download the page with the day's volumes, "
            "or head their column 'Volume'",
            row.line,
        )


def _refuse_near_miss(row: Row) -> None:
    if any(map(_JSON_KEY.search, row.cells)):
        raise PageError("this looks like JSON with other text before it; remove that", row.line)
    if len(row.cells) == 1 and _SPACED_HEADER.match(row.cells[0]):
        raise PageError(
            f"{row.cells[0]!r} is a title, or has a heading that pbm does not know; give the "
            "page a header with commas between the columns, such as Stock,Sales (100s)",
            row.line,
        )


def _is_end_of_day_row(row: Row) -> bool:
    return (
        len(row.cells) == len(_END_OF_DAY.headings)
        and bool(readings(row.cells[1]))
        and all(re.fullmatch(r"[\d., ]+([eE][-+]?\d+)?", cell) for cell in row.cells[2:])
    )
