"""Tables as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, islice

from pbm import limits
from pbm.errors import PbmError
from pbm.files.text import decode

# The comma loses a tie, since it also turns up inside names and numbers.
_SEPARATORS = "\t;|,"
_SEPARATOR_LINE = re.compile(r'\A\s*"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_GAP = re.compile(r"\s{2,}|\t")
_SAMPLE_LINES = 60
_PLAIN_SPACES = {"\u00a0": " ", "\u2007": " ", "\u2009": " ", "\u202f": " ", "\u200b": ""}


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table, and the line of the file on which it starts."""

    line: int
    cells: tuple[str, ...]


def read_rows(data: bytes, name: str) -> list[Row]:
    """Every row that holds something, titles included. `name` is for messages."""
    return split_rows(decode(data, name), name)


def split_rows(text: str, name: str) -> list[Row]:
    """`read_rows`, for text that is decoded already."""
    check_size(text, name)
    for odd, plain in _PLAIN_SPACES.items():
        text = text.replace(odd, plain)
    if declared := _SEPARATOR_LINE.match(text):
        # Keep the line ends, so that line numbers stay true.
        blank_lines = "\n" * declared[0].count("\n")
        return _split(blank_lines + text[declared.end() :], declared[1], name)
    return _split(text, _find_separator(text), name)


def without_comments(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.cells[0].startswith("#")]


def separator_of(text: str) -> str:
    declared = _SEPARATOR_LINE.match(text)
    return declared[1] if declared else _find_separator(text)


def check_size(text: str, name: str) -> None:
    """Memory goes by lines and cells, and not by bytes."""
    if text.count("\n") > limits.TABLE_LINES:
        raise too_large(name, limits.TABLE_LINES, "lines")
    if sum(map(text.count, _SEPARATORS)) > limits.TABLE_CELLS:
        raise too_large(name, limits.TABLE_CELLS, "cells")


def too_large(where: str, limit: int, what: str) -> PbmError:
    return PbmError(
        f"{where} has more than {limit:,} {what}; check that it is the right file, and save it "
        "without empty rows and columns"
    )


def split_aligned(text: str) -> list[Row]:
    """The rows of a table whose columns are two or more spaces apart."""
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return [Row(number, tuple(_GAP.split(line))) for number, line in lines if line]


def _find_separator(text: str) -> str:
    lines = list(islice(filter(_is_telling, io.StringIO(text)), _SAMPLE_LINES))
    return max(_SEPARATORS, key=lambda separator: _fit(lines, separator))


def _is_telling(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("# ")


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """The longest run of lines that `separator` splits, and the most split to one width.

    A run counts, not a total, because commas in titles and in decimals stop at the header.
    """
    if not any(separator in line for line in lines):
        return 0, 0
    try:
        widths = [len(next(csv.reader([line], delimiter=separator))) for line in lines]
    except csv.Error:
        return 0, 0
    runs = [len(list(run)) for split, run in groupby(width > 1 for width in widths) if split]
    alike = Counter(width for width in widths if width > 1)
    return max(runs, default=0), max(alike.values(), default=0)


def _split(text: str, separator: str, name: str) -> list[Row]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    clean = _unwrap if "'" in text or "=" in text else str.strip
    rows = []
    line = 1
    try:
        for raw in reader:
            if reader.line_num > line:
                _check_quotes(lines[line - 1 : reader.line_num], separator)
            cells = list(map(clean, raw))
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > limits.TABLE_COLUMNS:
                raise too_large(f"{name}, line {line},", limits.TABLE_COLUMNS, "columns")
            if sum(map(len, raw)) > limits.ROW_CHARACTERS:
                raise too_large(f"{name}, line {line},", limits.ROW_CHARACTERS, "characters")
            if cells:
                rows.append(Row(line, tuple(cells)))
            line = reader.line_num + 1
    except (csv.Error, ValueError):
        raise PbmError(
            f"{name}, line {line}: a quotation mark is never closed, or a cell is far too "
            "long; mend the line, or save the table again as CSV"
        ) from None
    return rows


def _check_quotes(lines: list[str], separator: str) -> None:
    """Raise csv.Error if a row has several lines only because a stray quote swallowed them."""
    next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))


def _unwrap(cell: str) -> str:
    """A cell without the ="0539" or '0539 that keeps a spreadsheet from making it a number."""
    cell = cell.strip()
    if cell[:1] not in "='":
        return cell
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1].strip()
    return cell.removeprefix("'").lstrip()


_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,20})?E[-+][0-9]{1,2}", re.IGNORECASE)
# As Excel and LibreOffice shorten them in the languages of western Europe, Polish and Russian.
_MONTHS = (
    "jan j\u00e4n ene gen feb f\u00e9v fev mar m\u00e4r mrz mrt apr avr abr may mai mag mei maj "
    "jun jui giu jul lug aug ao\u00fb ago sep set oct okt ott out nov dec d\u00e9c dez dic des "
    "sty lut kwi cze lip sie wrz pa\u017a lis gru"
)
_MONTH = rf"(?:(?:{_MONTHS.replace(' ', '|')})[a-z]?|[\u0430-\u044f]{{3,4}})\.?"
_DATE = (
    r"(?i)\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}\.?(?: .*)?"
    rf"|\d\d?\.?[-/ ]?{_MONTH}(?:[-/ ]?\d{{2,4}})?|{_MONTH}[-/ ]?\d{{1,4}}"
    r"|(?:\d+[\u5e74\ub144] ?)?\d\d?[\u6708\uc6d4] ?\d\d?[\u65e5\uc77c]"  # as in East Asia
    r"|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|0\d\.\d\d\.?|[45]\d{4}"  # without its year; and without its format, as a count of days
)


def without_exponent(cell: str) -> str:
    """5.39E+02 as 539. Any other cell stays as it is."""
    if not _SCIENTIFIC.fullmatch(cell):
        return cell
    return f"{Decimal(cell.replace(',', '.')).normalize():f}"


def looks_like_a_date(cell: str) -> bool:
    """Or a time: what becomes of 1-2, 1/2, 1.5 or 1:2, depending on the country."""
    return re.fullmatch(_DATE, cell) is not None
