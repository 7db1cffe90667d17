"""A page: one market day's listing, and the method by which it gives dice."""

import csv
import io
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from typing import Literal

from pbm import limits
from pbm.dice.prices import Price
from pbm.files.controls import harmless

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


def read_page(data: bytes, name: str) -> Page:
    """The page in a CSV, JSON or typed file. `name` is for messages."""
    from pbm.dice import reader  # its patterns are slow to compile, and most commands read no page

    return reader.read(data, name)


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
