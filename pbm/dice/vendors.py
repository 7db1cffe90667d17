"""The sources from which pbm can fetch a day's page, and where a player can check it."""

import json
import os
import time as clock
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from http import HTTPStatus
from typing import Any
from urllib import parse

from pbm.dice import beacon, history_check
from pbm.dice.calendar import NEW_YORK, closing_time, next_trading_day, opening_time, why_closed
from pbm.dice.download import DownloadError, Limits, download
from pbm.dice.draws import Draw
from pbm.dice.history_check import PLAIN_SYMBOL, Histories, Quote
from pbm.dice.pages import LARGEST_PAGE, USUAL_VENDOR, dollars
from pbm.errors import PbmError

# Nasdaq is reported to leave a request unanswered unless it has these.
_HEADERS = {"User-Agent": "Mozilla/5.0", "Accept": "application/json", "Accept-Language": "en-US"}
_ROWS_ASKED_FOR = 10_000
_MOST_PARTS = 200
_LARGEST_HISTORY, _HISTORY_SECONDS = 1_000_000, 15
_SETTLING = timedelta(hours=3)
_WEEK = timedelta(days=7)

Get = Callable[[str, Mapping[str, object]], bytes]
"""Asks a vendor for a path, with a query."""
Span = tuple[date, date]


@dataclass(frozen=True, slots=True)
class Vendor:
    """A source of pages.

    One with a `history` has only its latest listing, which states no day. `corrects_until` is a
    time in New York. `stock_page` is where a person can see one stock's past volumes.
    """

    name: str
    title: str
    base_url: str
    stock_page: str
    listing: Callable[[Get, date], bytes]
    history: Callable[[Get, str, Span], dict[date, Quote]] | None = None
    key_variable: str | None = None
    corrects_until: time | None = None

    @property
    def dated(self) -> bool:
        return self.history is None

    def settled(self, day: date) -> datetime:
        """When the day's figures have all but stopped changing."""
        if self.corrects_until:
            return datetime.combine(day, self.corrects_until, NEW_YORK)
        return usually_settled(day)

    def last_chance(self, day: date) -> datetime:
        """Of an undated listing holding the day. It may be one day behind; this allows for two."""
        return opening_time(next_trading_day(next_trading_day(next_trading_day(day))))


def usually_settled(day: date) -> datetime:
    return closing_time(day) + _SETTLING


def _nasdaq_listing(get: Get, _day: date) -> bytes:
    """The screener's reply as it came, or its parts joined if it came in several."""

    def part(offset: int) -> bytes:
        query = {"tableonly": "true", "limit": _ROWS_ASKED_FOR, "offset": offset}
        return get("/api/screener/stocks", query | {"exchange": "nyse", "download": "true"})

    first = part(0)
    data = _screener_data(first)
    rows, total = data["rows"], str(data.get("totalrecords"))
    if not total.isdecimal() or len(rows) >= int(total):
        return first
    for _ in range(_MOST_PARTS):
        rows += _screener_data(part(len(rows)))["rows"]
        joined = json.dumps({"data": data}).encode()
        if len({str(row.get("symbol")) for row in rows}) < len(rows) or len(joined) > LARGEST_PAGE:
            break
        if len(rows) >= int(total):
            return joined
    raise PbmError(f"the listing came in parts that do not add up to its {total} stocks")


def _screener_data(reply: bytes) -> dict[str, Any]:
    try:
        envelope = json.loads(reply)
    except (ValueError, RecursionError):
        raise PbmError("the reply is a web page or is damaged, and is no listing") from None
    match envelope:
        case {"data": {"rows": [_, *_] as rows}} if all(isinstance(row, dict) for row in rows):
            return dict(envelope["data"])
    raise PbmError("the reply holds no stocks, or stops before the last; try again later")


def _nasdaq_history(get: Get, symbol: str, span: Span) -> dict[date, Quote]:
    first, last = span
    query = {"assetclass": "stocks", "fromdate": first, "todate": last}
    reply = get(f"/api/quote/{symbol}/historical", query | {"limit": (last - first).days + 1})
    quotes = {}
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        for row in json.loads(reply)["data"]["tradesTable"]["rows"]:
            month, day, year = map(int, str(row["date"]).split("/"))
            shares = str(row.get("volume")).replace(",", "")
            volume = int(shares) if shares.isdecimal() and len(shares) < 15 else None
            if (close := dollars(str(row.get("close")))) and close > 0:
                quotes[date(year, month, day)] = Quote(close, volume)
    return {day: quote for day, quote in quotes.items() if first <= day <= last}


def _eoddata_listing(get: Get, day: date) -> bytes:
    return get("/Quote/List/NYSE", {"DateStamp": day})


NASDAQ = Vendor(
    "nasdaq",
    USUAL_VENDOR,
    "https://api.nasdaq.com",
    "https://www.nasdaq.com/market-activity/stocks/{}/historical",
    _nasdaq_listing,
    _nasdaq_history,
)
EODDATA = Vendor(
    "eoddata",
    "EODData's NYSE quotes",
    "https://api.eoddata.com",
    "https://www.eoddata.com/stockquote/NYSE/{}.htm",
    _eoddata_listing,
    key_variable="PBM_EODDATA_KEY",
    corrects_until=time(19),
)
VENDORS: Mapping[str, Vendor] = {vendor.name: vendor for vendor in (NASDAQ, EODDATA)}


def vendor_named(text: str) -> Vendor | None:
    """The vendor with this short name or title, in any case."""
    wanted = " ".join(text.replace("\u2019", "'").casefold().split())
    return next((v for v in VENDORS.values() if wanted in (v.name, v.title.casefold())), None)


def fetch_listing(
    vendor: Vendor,
    day: date,
    now: datetime,
    base_url: str | None = None,
    *,
    environ: Mapping[str, str] = os.environ,
    sleep: Callable[[float], object] = clock.sleep,
) -> bytes:
    """A listing that `read_page` reads, and that holds no key. Its day is for others to check."""
    from pbm.dice.reader import read_page

    _check_is_out(vendor, day, now)
    key, limits = _key(vendor, environ), Limits(size=LARGEST_PAGE)
    try:
        data = vendor.listing(_getter(vendor, base_url, key, "the listing", limits, sleep), day)
        read_page(data, "the reply")
    except PbmError as error:
        raise PbmError(f"{error}{_hint(vendor, error)}") from None
    return data


def span_for(day: date, today: date) -> Span:
    """Days of history that take in `day` and its neighbours: the same for all recent days."""
    return (today - 3 * _WEEK, today) if day >= today - 2 * _WEEK else (day - _WEEK, day + _WEEK)


def fetch_histories(
    vendor: Vendor, symbols: Sequence[str], span: Span, base_url: str | None = None
) -> Histories:
    """Each is asked for once, and none after a failure: a vendor blocks those who press it."""
    assert vendor.history
    limits = Limits(size=_LARGEST_HISTORY, seconds=_HISTORY_SECONDS, attempts=1)
    get = _getter(vendor, base_url, "", "the dated histories", limits, clock.sleep)
    histories: dict[date, dict[str, Quote]] = {}
    for symbol in symbols:
        try:
            for day, quote in vendor.history(get, symbol, span).items():
                histories.setdefault(day, {})[symbol] = quote
        except DownloadError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
    if not any(history_check.has_day(histories, day) for day in histories):
        raise PbmError("the dated histories are empty or cannot be read")
    return histories


def _check_is_out(vendor: Vendor, day: date, now: datetime) -> None:
    if reason := why_closed(day):
        raise PbmError(f"the market is closed that day ({reason})")
    if now < (close := closing_time(day)):
        raise PbmError(f"the market closes at {close:%H:%M} New York time; try again after that")
    if vendor.corrects_until and now < (settled := vendor.settled(day)):
        raise PbmError(
            f"its figures change until {settled:%H:%M} New York time; try again after that"
        )


def _key(vendor: Vendor, environ: Mapping[str, str]) -> str:
    if vendor.key_variable is None:
        return ""
    if key := environ.get(vendor.key_variable, "").strip():
        return key
    raise PbmError(f"it needs your key in the environment variable {vendor.key_variable}")


def _getter(
    vendor: Vendor,
    base_url: str | None,
    key: str,
    what: str,
    limits: Limits,
    sleep: Callable[[float], object],
) -> Get:
    def get(path: str, query: Mapping[str, object]) -> bytes:
        fields = parse.urlencode({**query, "ApiKey": key} if key else query, errors="replace")
        url = f"{(base_url or vendor.base_url).rstrip('/')}{path}?{fields}"
        reply = download(url, headers=_HEADERS, what=what, limits=limits, sleep=sleep)
        # A page goes to every player, and a message may quote it.
        if key and _repeats(reply, key):
            raise PbmError(f"the reply repeats the key in {vendor.key_variable}, so it is not kept")
        return reply

    return get


def _repeats(reply: bytes, key: str) -> bool:
    text = reply.decode(errors="replace").replace("\\/", "/")
    spellings = (key, parse.quote_plus(key, errors="replace"), json.dumps(key)[1:-1])
    return any(spelling in text for spelling in spellings)


def _hint(vendor: Vendor, error: PbmError) -> str:
    status = error.status if isinstance(error, DownloadError) else None
    if vendor.key_variable and status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"; check the key in {vendor.key_variable}, and that your plan covers this day"
    if vendor.dated and status == HTTPStatus.NOT_FOUND:
        return "; it may not have this day yet"
    return ""


def where_to_check(draw: Draw, agreed_vendor: str, symbols: Sequence[str]) -> tuple[int, str]:
    """Which of the stocks that were rolled to look up, and the address of its dated history."""
    if isinstance(draw, int):
        return 0, beacon.address_of(draw)
    index = next((n for n, symbol in enumerate(symbols) if PLAIN_SYMBOL.fullmatch(symbol)), 0)
    vendor = vendor_named(agreed_vendor) or NASDAQ
    return index, vendor.stock_page.format(parse.quote(symbols[index], safe=""))
