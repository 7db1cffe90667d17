"""What a spreadsheet makes of a cell that it takes for a number or a date."""

import re
from decimal import Decimal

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
