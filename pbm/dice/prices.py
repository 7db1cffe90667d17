"""A page's prices. They give no dice, but show when its figures were taken."""

import re
from dataclasses import dataclass
from decimal import Decimal

_NUMBER = re.compile(r"[-+]?(\d{1,9}(\.\d{0,20})?|\.\d{1,20})")
_UNCHANGED = ("unch", "unch.")


@dataclass(frozen=True, slots=True)
class Price:
    """A stock's last price in dollars, and its change from the close before, if the page has it."""

    symbol: str
    last: Decimal
    change: Decimal | None = None


def read_price(symbol: str, last: str, change: str) -> Price | None:
    """The price in two cells, or None. A page is never refused for its prices."""
    price = dollars(last)
    return Price(symbol, price, dollars(change)) if price else None


def dollars(cell: str) -> Decimal | None:
    if cell.lower() in _UNCHANGED:
        return Decimal(0)
    figure = cell.replace("$", "").replace(" ", "").replace("\u2212", "-")
    if figure.rfind(",") > figure.rfind("."):
        figure = figure.replace(".", "").replace(",", ".")
    figure = figure.replace(",", "")
    # No market quotes finer than four places; more is a float's noise, as in 24.950001.
    return round(Decimal(figure), 4) if _NUMBER.fullmatch(figure) else None
