"""A page's stocks and their volumes, told from its totals, footnotes and damaged rows."""

import re
from collections import Counter
from collections.abc import Iterable

from pbm.dice.columns import Columns, refuse_unit_in_notes
from pbm.dice.pages import Listing, PageError
from pbm.files.spreadsheet import Row

_NO_FIGURE = re.compile(r"[-\u2013\u2014.: ]*|#?n[/.]?a\.?|nan|null|none|nil", re.IGNORECASE)
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[,. '\u2019])(?:\d{2,3}(?P=group)){0,3}\d{3})"
    r"(?:(?!(?P=group))(?P<point>[.,])(?P<fraction>\d{1,20}))?"
)
_UNGROUPED = re.compile(r"(?P<whole>\d{1,15})(?:(?P<point>[.,])(?P<fraction>\d{0,20}))?")
_EXPONENT = re.compile(r"(\d)[.,](\d{1,20})e\+?(\d\d?)", re.IGNORECASE)
_SHORTENED = re.compile(r"[\d.,]+ ?(?:[kmb]|mil|mio|mn|bn|e[-+]?\d+)\.?", re.IGNORECASE)
# Too many decimals for a column in thousands, so the vendor counts parts of a share.
_PART_OF_A_SHARE = re.compile(r"\d+[.,]\d{4,}")
# A newspaper's marks: x is ex-dividend, z is "sales in full", and y is both.
_MARKED = re.compile(r"(?P<mark>[xyz]) ?(?P<figure>\d[\d,]*)", re.IGNORECASE)
_POINT_THAT_GOES_WITH = {",": ".", ".": ","}
_MOST_DIGITS = 15


def is_blank(cell: str) -> bool:
    """Whether a cell gives no figure, as for a stock that did not trade."""
    return _NO_FIGURE.fullmatch(cell) is not None


class VolumeReader:
    """Reads the cells of one column, whose figures count `unit` shares each.

    Alone, 52.947 is 52,947 shares. Beside 52947.0 it might not be, so the column must keep to
    one decimal point.
    """

    def __init__(self, unit: int, cells: Iterable[str]) -> None:
        self._unit = unit
        self._counts_parts = any(map(_PART_OF_A_SHARE.fullmatch, cells))
        self._example_of_point: dict[str, str] = {}

    def shares(self, cell: str, line: int) -> int:
        if cell.isdecimal() and len(cell) <= _MOST_DIGITS:
            return int(cell) * self._unit
        figure, unit = _without_exponent(cell.removeprefix("+")), self._unit
        if unit == 100 and (marked := _MARKED.fullmatch(cell)):
            figure, unit = marked["figure"], unit if marked["mark"] in "xX" else 1
        number = _GROUPED.fullmatch(figure) or _UNGROUPED.fullmatch(figure)
        if number is None:
            raise PageError(f"the volume {cell!r} {_why_no_number(cell)}", line)
        fraction = number["fraction"] or ""
        digits = int(re.sub(r"\D", "", number["whole"]) + fraction)
        shares, part_of_a_share = divmod(digits * unit, 10 ** len(fraction))
        if part_of_a_share and not self._counts_parts:
            raise PageError(
                f"the volume {cell!r} is not a whole number of shares; write it in full, "
                "or head the column 'Volume (100s)' if it is in hundreds",
                line,
            )
        self._keep_to_one_point(number, line)
        return int(shares)

    def _keep_to_one_point(self, number: re.Match[str], line: int) -> None:
        point = number["point"] or _POINT_THAT_GOES_WITH.get(number.groupdict().get("group", ""))
        if point:
            self._example_of_point.setdefault(point, number[0])
        if len(self._example_of_point) > 1:
            earlier, this = self._example_of_point.values()
            raise PageError(
                f"the volumes {earlier!r} and {this!r} disagree on what marks thousands and "
                "what marks decimals; write the volumes with digits only",
                line,
            )


def _without_exponent(figure: str) -> str:
    """5.2947E+04 as 52947. One that has lost digits, such as 5.29E+04, is left as it is."""
    if number := _EXPONENT.fullmatch(figure):
        first, rest, places = number[1], number[2], int(number[3])
        if len(rest) >= places and not rest[places:].strip("0"):
            return first + rest[:places]
    return figure


def _why_no_number(cell: str) -> str:
    if _SHORTENED.fullmatch(cell):
        return (
            "is shortened, and the die needs its last digits; download the page again with "
            "full figures, or format the column as plain numbers before you save it"
        )
    if _MARKED.fullmatch(cell):
        return "has a newspaper's mark; if the column is in hundreds, head it 'Sales (100s)'"
    return "is not a number of shares; write it like 52947, or leave it empty if none were traded"


# Vendors mark a class of shares in many ways: BRK.B, BRK/B, ABR^D, ABR-D, ABR PRD.
# A newspaper has short names instead: AbbtLb, Am T&T, ACF pf2.24.
_SYMBOL = re.compile(
    r"[A-Z][A-Z0-9.^/+*$=#_:&'-]{0,15}|[A-Z]{1,5}( [A-Z]{1,4}){1,2}"
    r"|[A-Z][A-Z&'. -]{0,9}( ?[A-Z]?P[FR][A-Z]?([\d.]{1,6}[A-Z]?)?| W[TI]| RT| UN)?"
)
_SPACE_BEFORE_DIVIDEND = re.compile(r"(?<=P[FR]) (?=[\d.])|(?<=P[FR][A-Z]) (?=[\d.])")
_SMALL_LETTER = re.compile(r"([A-Z]+)([prw])([A-Z]?)")
"""It marks a preferred share, a right, or a share traded when issued."""
_TOTAL = re.compile(
    r"((grand |sub-? ?)?totals?|average|count|gesamt|summe"
    r"|advances|declines|unchanged|new highs|new lows)\b.*",
    re.IGNORECASE,
)
# SUM is also a stock, so a row with one of these is a total only if the figures say so.
_PERHAPS_TOTAL = ("", "SUM")
_UNSPLIT_ROW = re.compile(r"[A-Z][A-Z.^/-]{0,7}( *[,;|\t].*| .*\d\d\d)")
_UNSPLIT_SALES = re.compile(rf"({_SYMBOL.pattern})[ ,;|\t]+[XYZ]?\d[\d,]*", re.IGNORECASE)
# A footnote's commas can carry it as far as the volume column.
_REMARK = re.compile(r"# |//|.*: |(downloaded|exported|generated|printed|as of) ", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[a-z]{1,2} ?[-\u2013\u2014=] ?[A-Za-z]+[- ]")
_NUMBER = re.compile(r"\d[\d,. ]*")


def read_listings(rows: list[Row], columns: Columns) -> list[tuple[Row, Listing]]:
    """Each row that gives a stock's volume, with what it says."""
    volumes = VolumeReader(columns.unit or 1, (cell_at(row, columns.volume) for row in rows))
    spellings = Counter(map(str.upper, {cell_at(row, columns.symbol) for row in rows}))
    padding = ("",) * len(columns.headings)
    found = []
    notes = []
    for row in rows:
        cells = row.cells + padding
        symbol, volume = _symbol(cells[columns.symbol], spellings), cells[columns.volume]
        if not _is_stock(row, symbol, volume, columns):
            notes.append(row)
            continue
        if len(row.cells) > len(columns.headings):
            _refuse_extra_cells(row, columns)
        name = "" if columns.name is None else cells[columns.name]
        found.append((row, Listing(symbol, name, volumes.shares(volume, row.line))))
    refuse_unit_in_notes(columns, [row for row in notes if not _has_symbol(row, columns)])
    return _without_sums(found)


def refuse_stocks_in_titles(titles: list[Row], columns: Columns) -> None:
    """Sorting a sheet with its header leaves stocks above it."""
    for row in titles:
        symbol = cell_at(row, columns.symbol)
        # Small letters mark a title, such as "Rows,25", except among a newspaper's names.
        is_symbol = _SYMBOL.fullmatch(symbol.upper() if columns.unit == 100 else symbol)
        if is_symbol and _NUMBER.fullmatch(cell_at(row, columns.volume)):
            raise PageError(
                f"{symbol} looks like a stock, but is above the header; "
                "move the header above every stock",
                row.line,
            )


def cell_at(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def is_note(line: str) -> bool:
    """Whether a line of text is a total, a remark or a footnote."""
    return any(pattern.match(line) for pattern in (_TOTAL, _REMARK, _FOOTNOTE))


def _symbol(cell: str, spellings: Counter[str]) -> str:
    if cell.isupper() and " " not in cell:
        return cell
    # In capitals, the preferred share TpC would be the stock TPC.
    if spellings[cell.upper()] > 1 and (marked := _SMALL_LETTER.fullmatch(cell)):
        issuer, letter, series = marked.groups()
        return f"{issuer}^{series}" if letter == "p" else f"{issuer}#{letter.upper()}{series}"
    return _SPACE_BEFORE_DIVIDEND.sub("", " ".join(cell.upper().split()))


def _is_stock(row: Row, symbol: str, volume: str, columns: Columns) -> bool:
    if len(symbol) < 5 and symbol.isascii() and symbol.isalpha() and volume.isdecimal():
        return True  # Most rows, spared the patterns below.
    if is_blank(volume):
        _refuse_misplaced_volume(row, columns)
        return False
    if _TOTAL.fullmatch(symbol) or row.cells == columns.headings:
        return False
    if _SYMBOL.fullmatch(symbol):
        return True
    if not symbol:
        return not any(map(_TOTAL.fullmatch, row.cells))
    if _REMARK.match(row.cells[0]):
        return False
    raise PageError(
        f"{cell_at(row, columns.symbol)!r} is not a stock symbol; mend or shorten it, "
        "or remove the line if it is not a stock",
        row.line,
    )


def _has_symbol(row: Row, columns: Columns) -> bool:
    return _SYMBOL.fullmatch(cell_at(row, columns.symbol)) is not None


def _refuse_misplaced_volume(row: Row, columns: Columns) -> None:
    line = row.cells[0] if len(row.cells) == 1 else ""
    from_a_paper = columns.unit == 100 and not is_note(line)
    unsplit = _UNSPLIT_ROW.fullmatch(line) or (from_a_paper and _UNSPLIT_SALES.fullmatch(line))
    shifted = _has_symbol(row, columns) and _NUMBER.fullmatch(cell_at(row, columns.name))
    if unsplit or shifted:
        raise PageError(
            f"{' '.join(row.cells)!r} looks like a stock, but has nothing in the volume column; "
            "give the line the same separators as the header, or remove it",
            row.line,
        )


def _refuse_extra_cells(row: Row, columns: Columns) -> None:
    """A remark beside the last column is harmless; anything else may have moved the volume."""
    width = len(columns.headings)
    if columns.volume < width - 1 or any(map(_NUMBER.fullmatch, row.cells[width:])):
        raise PageError(
            f"the row has {len(row.cells)} cells and the header {width}; put quotation marks "
            'around a name or number with a comma in it ("52,947"), or head every column',
            row.line,
        )


def _without_sums(found: list[tuple[Row, Listing]]) -> list[tuple[Row, Listing]]:
    everything = sum(listing.volume for _, listing in found)
    kept = []
    for row, listing in found:
        if listing.symbol in _PERHAPS_TOTAL and 2 * listing.volume == everything:
            continue
        if not listing.symbol:
            raise PageError(
                "the row has a volume but no symbol; add the symbol, or remove the line", row.line
            )
        kept.append((row, listing))
    return kept
