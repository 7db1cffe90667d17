"""A page: one market day's listing, and the method by which it gives dice."""

import csv
import io
import re
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from hashlib import sha256
from typing import Literal

from pbm import limits
from pbm.errors import PbmError
from pbm.files.text import harmless


class PageError(PbmError):
    """A fault of a page, or of one of its lines. `read_page` adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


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


LARGEST_PAGE = limits.PAGE_BYTES

USUAL_VENDOR = "Nasdaq's NYSE screener"

Layout = Literal["nasdaq", "eoddata", "newspaper"]

# What starts a formula, and the apostrophe that guards against one.
_NEEDS_A_GUARD = ("=", "+", "-", "@", "'")


@dataclass(frozen=True, slots=True)
class Method:
    """What the players agree before the game, since each of these changes the rolls."""

    vendor: str = USUAL_VENDOR
    order: Literal["symbol", "name"] = "symbol"
    rounding: Literal["down", "nearest"] = "down"

    def hundreds(self, volume: int) -> int:
        return (volume + (50 if self.rounding == "nearest" else 0)) // 100


@dataclass(frozen=True, slots=True)
class Listing:
    """A stock's trading on one day. The symbol is trimmed and in capitals; `volume` is shares."""

    symbol: str
    name: str
    volume: int


@dataclass(frozen=True, slots=True)
class Page:
    """The stocks that have a volume, by symbol. `day` is the date that the file itself states."""

    listings: tuple[Listing, ...]
    invented: bool
    day: date | None = None
    prices: tuple[Price, ...] = field(default=(), repr=False, compare=False)
    layout: Layout | None = field(default=None, compare=False)
    """Whose columns it has, if they tell."""

    @property
    def figures(self) -> str:
        """SHA-256 of the symbols and volumes alone: the same however the page was saved."""
        # One file has 0 for an untraded stock where another has a blank.
        traded = sorted((each.symbol, each.volume) for each in self.listings if each.volume)
        lines = "".join(f"{symbol},{volume}\n" for symbol, volume in traded)
        return sha256(lines.encode()).hexdigest()


def transcript(page: Page) -> str:
    """The page as plain CSV that gives the same rolls, and is safe to open in a spreadsheet."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(("symbol", "name", "volume"))
    for listing in sorted(page.listings, key=lambda listing: listing.symbol):
        table.writerow((_as_text(listing.symbol), _as_text(listing.name), listing.volume))
    return text.getvalue()


def _as_text(cell: str) -> str:
    cell = harmless(" ".join(cell.split()))
    return f"'{cell}" if cell.startswith(_NEEDS_A_GUARD) else cell
