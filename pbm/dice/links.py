"""Where a player can check a page's figures for himself."""

from collections.abc import Sequence
from urllib.parse import quote

from pbm.dice import beacon, vendors
from pbm.dice.dating import PLAIN_SYMBOL
from pbm.dice.draws import Draw


def where_to_check(draw: Draw, agreed_vendor: str, symbols: Sequence[str]) -> tuple[int, str]:
    """Which of the stocks that were rolled to look up, and the address of its dated history."""
    if isinstance(draw, int):
        return 0, beacon.address_of(draw)
    index = next((n for n, symbol in enumerate(symbols) if PLAIN_SYMBOL.fullmatch(symbol)), 0)
    vendor = vendors.vendor_named(agreed_vendor) or vendors.NASDAQ
    return index, vendor.stock_page.format(quote(symbols[index], safe=""))
