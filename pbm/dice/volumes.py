"""Reading a column of volumes, however its numbers are spelt."""

import re
from collections.abc import Iterable

from pbm.dice.faults import PageError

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
