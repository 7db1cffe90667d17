"""Signs that a readable page is not the day's closing NYSE listing. A referee may overrule them.

docs/referee/pages.md gives the measurements behind each threshold.
"""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from pbm.dice.calendar import next_trading_day
from pbm.dice.pages import Page

_NASDAQ_GIANTS = frozenset({"AAPL", "AMZN", "MSFT", "NVDA"})
# Near the top of every real NYSE listing, and unlikely together in a made-up one.
_FIRST_NYSE_STOCKS = frozenset({"ABBV", "ABT", "ACN"})
_WHOLE_MARKET_ROWS = 1000
_FEWEST_ON_THE_NYSE = 2000
_PREFERRED = {"nasdaq": re.compile(r"[A-Z]+\^[A-Z]"), "eoddata": re.compile(r"[A-Z]{1,3}-[A-Z]")}
_VENDORS = {"nasdaq": "Nasdaq's screener", "eoddata": "EODData's quotes"}
FEWEST_TO_JUDGE = 100

_CENT = Decimal("0.01")
_SIXTY_FOURTH = Decimal(1) / 64
_CHEAP = 5
_MOST_BETWEEN_CENTS = 0.15
_MOST_REPEATED = 0.5
_MOST_BROKEN_LINKS = 0.5
_LEAST_OF_EARLIER = 2 / 3
_LATE_IN_THE_ALPHABET = "S"


def doubts_about(
    page: Page, day: date | None, earlier: tuple[date, Page] | None, vendor: str | None = None
) -> list[str]:
    """A sentence for each doubt about `page` as that of `day`.

    `earlier` is the last page used. `vendor` is the agreed one's short name, if pbm knows it.
    """
    doubts = [_all_exchanges(page), _midday(page)]
    cut_short = _stops_early(page)
    if earlier:
        doubts.append(_same_volumes(page, *earlier) or _broken_chain(page, day, *earlier))
        cut_short = cut_short or _much_shorter(page, *earlier)
    if vendor and not page.invented and page.layout != "newspaper":
        doubts.append(None if doubts[0] else _other_vendor(page, vendor))
        cut_short = cut_short or _filtered(page)
    return [doubt for doubt in (*doubts, cut_short) if doubt]


def _other_vendor(page: Page, vendor: str) -> str | None:
    agreed = f"the players agreed on {_VENDORS[vendor]}, and each vendor lists other securities"
    if page.layout not in (None, vendor):
        return f"It has the columns of {_VENDORS[page.layout]}; {agreed}."
    # The spelling of preferred shares outlasts a change of columns.
    for other, spelling in _PREFERRED.items():
        count = sum(bool(spelling.fullmatch(listing.symbol)) for listing in page.listings)
        if other != vendor and count >= FEWEST_TO_JUDGE:
            return f"It spells its preferred shares as in {_VENDORS[other]}; {agreed}."
    return None


def _filtered(page: Page) -> str | None:
    count = len(page.listings)
    if count >= _FEWEST_ON_THE_NYSE or (count < FEWEST_TO_JUDGE and page.layout != "nasdaq"):
        return None
    return (
        f"It looks cut down, as by a screener's filters: it has {count:,} stocks, "
        "and the whole NYSE about 2,700."
    )


def _all_exchanges(page: Page) -> str | None:
    if len(page.listings) <= _WHOLE_MARKET_ROWS or not _symbols(page) >= _NASDAQ_GIANTS:
        return None
    return (
        f"It looks like a listing of all exchanges: its {len(page.listings):,} stocks include "
        f"{', '.join(sorted(_NASDAQ_GIANTS))}, which are not on the NYSE."
    )


def _midday(page: Page) -> str | None:
    # The closing auction ends on a whole cent, and other trades often do not. Until 2001, prices
    # went in eighths and their halves.
    lasts = [price.last for price in page.prices if price.last > _CHEAP]
    share = _share([bool(last % _CENT and last % _SIXTY_FOURTH) for last in lasts])
    if share <= _MOST_BETWEEN_CENTS:
        return None
    return (
        f"It looks like a midday snapshot: {share:.0%} of its prices over ${_CHEAP} have a "
        "fraction of a cent, against about 4% after the close."
    )


def _same_volumes(page: Page, earlier_day: date, earlier: Page) -> str | None:
    # In hundreds, since some vendors drop the odd shares.
    before = {listing.symbol: listing.volume // 100 for listing in earlier.listings}
    traded = [listing for listing in page.listings if before.get(listing.symbol)]
    share = _share([listing.volume // 100 == before[listing.symbol] for listing in traded])
    if share <= _MOST_REPEATED:
        return None
    return f"It looks stale: {share:.0%} of its volumes are those of the page for {earlier_day}."


def _broken_chain(page: Page, day: date | None, earlier_day: date, earlier: Page) -> str | None:
    if (day or page.day) != next_trading_day(earlier_day):
        return None
    before = {price.symbol: price.last for price in earlier.prices}
    broken = [
        abs(price.last - price.change - before[price.symbol]) > _CENT
        for price in page.prices
        if price.change is not None and price.symbol in before
    ]
    if (share := _share(broken)) <= _MOST_BROKEN_LINKS:
        return None
    return (
        f"It or the page for {earlier_day} may be another day's: for {share:.0%} of its stocks, "
        "the last price less the change is not that page's last price."
    )


def _stops_early(page: Page) -> str | None:
    symbols = _symbols(page)
    is_real = len(symbols) >= FEWEST_TO_JUDGE and symbols >= _FIRST_NYSE_STOCKS
    if not is_real or max(symbols) >= _LATE_IN_THE_ALPHABET:
        return None
    return f"It looks cut short: its {len(symbols):,} stocks stop at {max(symbols)}."


def _much_shorter(page: Page, earlier_day: date, earlier: Page) -> str | None:
    shared = len(_symbols(page) & _symbols(earlier))
    now, before = len(page.listings), len(earlier.listings)
    if shared < FEWEST_TO_JUDGE or before <= _WHOLE_MARKET_ROWS or _all_exchanges(earlier):
        return None
    if now >= before * _LEAST_OF_EARLIER:
        return None
    return f"It looks cut short: it has {now:,} stocks, and the page for {earlier_day} {before:,}."


def _symbols(page: Page) -> set[str]:
    return {listing.symbol for listing in page.listings}


def _share(signs: Sequence[bool]) -> float:
    """The share of the stocks that show a sign, or 0 if they are too few to judge by."""
    return sum(signs) / len(signs) if len(signs) >= FEWEST_TO_JUDGE else 0
