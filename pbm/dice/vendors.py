"""The sources from which pbm can fetch a day's page."""

import json
import os
import time as clock
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from http import HTTPStatus
from typing import Any
from urllib.parse import quote_plus, urlencode

from pbm.dice.calendar import NEW_YORK, closing_time, next_trading_day, why_closed
from pbm.dice.download import DownloadError, Limits, download
from pbm.dice.pages import LARGEST_PAGE, USUAL_VENDOR, read_page
from pbm.errors import PbmError

_OPENING = time(9, 30)
_LIMITS = Limits(size=LARGEST_PAGE)
# Nasdaq is reported to leave a request unanswered unless it has these.
_HEADERS = {"User-Agent": "Mozilla/5.0", "Accept": "application/json", "Accept-Language": "en-US"}
_ROWS_ASKED_FOR = 10_000
_MOST_PARTS = 200
_BY_HAND = "A file saved by hand always works."

Get = Callable[[str, Mapping[str, object]], bytes]
"""Asks a vendor for a path, with a query."""


@dataclass(frozen=True, slots=True)
class Vendor:
    """A source of pages. One that is not `dated` has only the latest day's figures.

    `settled` is the time in New York until which it corrects a day's figures, if that is known.
    """

    name: str
    title: str
    base_url: str
    listing: Callable[[Get, date], bytes]
    dated: bool
    key_variable: str | None = None
    settled: time | None = None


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


def _eoddata_listing(get: Get, day: date) -> bytes:
    return get("/Quote/List/NYSE", {"DateStamp": day})


VENDORS: Mapping[str, Vendor] = {
    vendor.name: vendor
    for vendor in (
        Vendor("nasdaq", USUAL_VENDOR, "https://api.nasdaq.com", _nasdaq_listing, dated=False),
        Vendor(
            "eoddata",
            "EODData's NYSE quotes",
            "https://api.eoddata.com",
            _eoddata_listing,
            dated=True,
            key_variable="PBM_EODDATA_KEY",
            settled=time(19),
        ),
    )
}


def vendor_named(text: str) -> Vendor | None:
    """The vendor with this short name or title, in any case."""
    wanted = " ".join(text.replace("\u2019", "'").casefold().split())
    return next((v for v in VENDORS.values() if wanted in (v.name, v.title.casefold())), None)


def fetch_page(
    vendor: Vendor,
    day: date,
    now: datetime,
    *,
    base_url: str | None = None,
    environ: Mapping[str, str] = os.environ,
    sleep: Callable[[float], object] = clock.sleep,
) -> bytes:
    """The vendor's page for `day`, which `read_page` reads and which holds no key."""
    try:
        _check_window(vendor, day, now)
        get = _getter(vendor, base_url or vendor.base_url, _key(vendor, environ), sleep)
        data = vendor.listing(get, day)
        stated = read_page(data, "the reply").day
        if stated not in (None, day):
            raise PbmError(f"the reply holds the figures of {stated}; try again later")
    except PbmError as error:
        raise PbmError(
            f"no page for {day} from {vendor.title}: {error}{_hint(vendor, error)}. {_BY_HAND}"
        ) from None
    return data


def _check_window(vendor: Vendor, day: date, now: datetime) -> None:
    if reason := why_closed(day):
        raise PbmError(f"the market is closed that day ({reason})")
    if now < (close := closing_time(day)):
        raise PbmError(f"the market closes at {close:%H:%M} New York time; try again after that")
    if vendor.settled and now < datetime.combine(day, vendor.settled, NEW_YORK):
        raise PbmError(
            f"its figures change until {vendor.settled:%H:%M} New York time; try again after that"
        )
    opening = datetime.combine(next_trading_day(day), _OPENING, NEW_YORK)
    if not vendor.dated and now >= opening:
        raise PbmError(
            "it has a day's figures only until the next opening, which was on "
            f"{opening:%Y-%m-%d at %H:%M} New York time"
        )


def _key(vendor: Vendor, environ: Mapping[str, str]) -> str:
    if vendor.key_variable is None:
        return ""
    if key := environ.get(vendor.key_variable, "").strip():
        return key
    raise PbmError(f"it needs your key in the environment variable {vendor.key_variable}")


def _getter(vendor: Vendor, base_url: str, key: str, sleep: Callable[[float], object]) -> Get:
    def get(path: str, query: Mapping[str, object]) -> bytes:
        fields = urlencode({**query, "ApiKey": key} if key else query, errors="replace")
        url = f"{base_url.rstrip('/')}{path}?{fields}"
        reply = download(url, headers=_HEADERS, what="the listing", limits=_LIMITS, sleep=sleep)
        # A page goes to every player, and a message may quote it.
        if key and _repeats(reply, key):
            raise PbmError(f"the reply repeats the key in {vendor.key_variable}, so it is not kept")
        return reply

    return get


def _repeats(reply: bytes, key: str) -> bool:
    text = reply.decode(errors="replace").replace("\\/", "/")
    spellings = (key, quote_plus(key, errors="replace"), json.dumps(key)[1:-1])
    return any(spelling in text for spelling in spellings)


def _hint(vendor: Vendor, error: PbmError) -> str:
    status = error.status if isinstance(error, DownloadError) else None
    if vendor.key_variable and status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"; check the key in {vendor.key_variable}, and that your plan covers this day"
    if vendor.dated and status == HTTPStatus.NOT_FOUND:
        return "; it may not have this day yet"
    return ""
