"""Dice from stock sales (Objective: Moscow 23.2)."""

from dataclasses import dataclass

from pbm.dice.pages import Listing, Method, Page
from pbm.errors import PbmError


@dataclass(frozen=True, slots=True)
class StockRoll:
    """A die, with the figures from which anyone can work it out again."""

    symbol: str
    volume: int
    hundreds: int
    die: int


def rolls_of(page: Page, method: Method) -> list[StockRoll]:
    """One roll for each stock whose sales in hundreds have three digits, in the agreed order."""
    return [
        StockRoll(listing.symbol, listing.volume, hundreds, hundreds % 6 or 6)
        for listing in _in_order(page, method)
        if 100 <= (hundreds := method.hundreds(listing.volume)) <= 999
    ]


def _in_order(page: Page, method: Method) -> list[Listing]:
    if method.order == "symbol":
        return sorted(page.listings, key=lambda listing: listing.symbol)
    if not any(listing.name for listing in page.listings):
        raise PbmError(
            "the dice are agreed to go in order of company name, but the page has no names; "
            "save it with a column headed Name"
        )
    return sorted(page.listings, key=_name_then_symbol)


def _name_then_symbol(listing: Listing) -> tuple[str, str]:
    return " ".join(listing.name.upper().split()), listing.symbol
