"""What the tests of market pages share. Every page written out in a test is invented."""

from pathlib import Path

import pytest

from pbm.dice.reader import read_page

MARKET = Path(__file__).resolve().parents[3] / "shared" / "market"
needs_market = pytest.mark.skipif(
    not MARKET.is_dir(), reason="real market data is not shipped; expected in ../shared/market"
)


def read(text):
    return read_page(text.encode(), "page.csv")


def vendors_file(name):
    return read_page((MARKET / "formats" / name).read_bytes(), name)


def volumes(page):
    return {listing.symbol: listing.volume for listing in page.listings}
