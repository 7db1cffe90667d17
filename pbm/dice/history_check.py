"""Tells which day an undated listing holds, from a few stocks' dated histories."""

import csv
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal, InvalidOperation

from pbm.dice.calendar import next_trading_day, previous_trading_day
from pbm.dice.pages import Page
from pbm.errors import PbmError

STOCKS_ASKED_FOR, FEWEST_STOCKS = 5, 3
LARGEST_EVIDENCE = 100_000

PLAIN_SYMBOL = re.compile(r"[A-Z]{1,5}")
"""How vendors' addresses spell preferred shares and share classes is not known."""

_HEADER = ["symbol", "date", "close", "volume"]
_HALF_A_CENT = Decimal("0.005")
_REVISED, _SAME_VOLUME = 0.25, 0.02
"""How far a volume may be from the history's: beside an equal close, and with no close to go by."""


@dataclass(frozen=True, slots=True)
class Quote:
    close: Decimal | None
    volume: int | None


Quotes = Mapping[str, Quote]
"""One day's, by symbol."""
Histories = Mapping[date, Quotes]


def busiest(page: Page) -> list[str]:
    """By money, where the page has prices: a dear stock seldom closes twice on one cent."""
    turnover = {
        symbol: (quote.volume or 0) * (quote.close or 1)
        for symbol, quote in _quotes(page).items()
        if PLAIN_SYMBOL.fullmatch(symbol)
    }
    return sorted(turnover, key=turnover.__getitem__, reverse=True)[:STOCKS_ASKED_FOR]


def has_day(histories: Histories, day: date) -> bool:
    return len(histories.get(day, ())) >= FEWEST_STOCKS


def days_held(page: Page, histories: Histories) -> list[date]:
    """The days whose figures the page has. A good page has one."""
    own = _quotes(page)
    return [day for day in sorted(histories) if _mostly(_same_trading, own, histories[day])]


def why_not_of(day: date, page: Page, histories: Histories) -> str | None:
    """None if the histories show that the page is that day's, and neither neighbour's."""
    if not has_day(histories, day):
        return f"the dated histories do not have {day}"
    own, held = _quotes(page), days_held(page, histories)
    if day not in held:
        return f"it holds the figures of {held[-1] if held else 'no day in the dated histories'}"
    for other in _neighbours(day):
        # The dice come from the volumes, so new prices beside old volumes will not do.
        if other in held or _mostly(_same_volume, own, histories.get(other, {})):
            return f"its figures fit {other} as well as {day}"
    return None


def _neighbours(day: date) -> tuple[date, date]:
    return previous_trading_day(day), next_trading_day(day)


def _quotes(page: Page) -> Quotes:
    closes = {price.symbol: price.last for price in page.prices}
    return {stock.symbol: Quote(closes.get(stock.symbol), stock.volume) for stock in page.listings}


def _mostly(is_same: Callable[[Quote, Quote], bool], own: Quotes, dated: Quotes) -> bool:
    """One stock may be out, since a history is adjusted after a split."""
    same = sum(symbol in own and is_same(own[symbol], dated[symbol]) for symbol in dated)
    return same >= max(FEWEST_STOCKS, len(dated) - 1)


def _same_trading(own: Quote, dated: Quote) -> bool:
    if own.close is None or dated.close is None:
        return _same_volume(own, dated)
    is_whole_day = dated.volume is None or _same_volume(own, dated, _REVISED)
    return abs(own.close - dated.close) <= _HALF_A_CENT and is_whole_day


def _same_volume(own: Quote, dated: Quote, within: float = _SAME_VOLUME) -> bool:
    if not (own.volume and dated.volume):
        return False
    return abs(own.volume - dated.volume) <= within * dated.volume


def evidence_for(day: date, histories: Histories) -> str:
    """The rows that date a page of that day, as CSV."""
    rows = (
        f"{symbol},{each},{quote.close or ''},{quote.volume or ''}"
        for each in sorted((day, *_neighbours(day)))
        for symbol, quote in sorted(histories.get(each, {}).items())
    )
    return "".join(f"{line}\n" for line in (",".join(_HEADER), *rows))


def read_evidence(text: str) -> Histories:
    histories: dict[date, dict[str, Quote]] = {}
    try:
        header, *rows = filter(None, csv.reader(text.splitlines()))
        if header != _HEADER:
            raise ValueError(header)
        for symbol, day, close, volume in rows:
            if not (PLAIN_SYMBOL.fullmatch(symbol) and re.fullmatch(r"[\d.]{0,20}", close)):
                raise ValueError(symbol)
            quote = Quote(Decimal(close) if close else None, int(volume[:20]) if volume else None)
            histories.setdefault(date.fromisoformat(day), {})[symbol] = quote
    except (ValueError, InvalidOperation, csv.Error):
        raise PbmError(
            "the dated histories beside the page are not as pbm wrote them; "
            "`pbm pages fetch` gets them again"
        ) from None
    return histories
