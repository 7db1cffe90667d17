"""Asks each source of the office's dice for its latest figures, and keeps none of them."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from pbm.dice import beacon, dating, vendors
from pbm.dice.calendar import is_trading_day, new_york_date, previous_trading_day
from pbm.dice.pages import read_page
from pbm.errors import PbmError
from pbm.log.store import Log
from pbm.mail import games, peeking
from pbm.mail.checkup.finding import Finding
from pbm.mail.settings import Settings
from pbm.mail.trouble import worded
from pbm.referee.fetching import source_name
from pbm.referee.folder import Folder

_SURELY_OUT = timedelta(minutes=-1)


def check_dice_sources(settings: Settings, now: datetime) -> Iterator[Finding]:
    served, needed = set[str](), set[str]()
    for path in games.folders_in(settings.home):
        try:
            with peeking.game_log(Folder(path)) as db:
                log = Log(db)
                if log.register("players"):
                    served.add(source := source_name(*log.dice_source()))
                    needed |= set() if log.status().finished else {source}
        except Exception as error:  # one broken game must hide no other
            yield Finding("mend", f"{path.name} cannot be read: {worded(error)}")
    if not settings.pages.fetch:
        yield Finding("note", "fetch is false in [pages], so you save each page by hand")
        return
    served = served or {vendors.NASDAQ.name}
    for source in sorted(needed or served):
        # With every source, as in a run: they decide whether `url` may be given a key.
        yield _check_source(source, settings.pages.url_for(source, served), now)


def _check_source(source: str, url: str | None, now: datetime) -> Finding:
    vendor = vendors.VENDORS.get(source)
    if vendor is None and source != "beacon":
        return Finding("note", "a game has a source that pbm cannot fetch; save its pages by hand")
    title = vendor.title if vendor else "the beacon"
    try:
        given = _ask_vendor(vendor, url, now) if vendor else _ask_beacon(url, now)
    except PbmError as error:
        advice = f"check the network, and {'the address' if url else f'{source}_url'} in [pages]"
        return Finding("mend", f"no dice from {title}: {error}; if that lasts, {advice}")
    return Finding("ok", f"{title} gave {given}")


def _ask_beacon(url: str | None, now: datetime) -> str:
    beacon.fetch_round(number := beacon.round_after(now, _SURELY_OUT), url)
    return f"round {number}, with a good signature"


def _ask_vendor(vendor: vendors.Vendor, url: str | None, now: datetime) -> str:
    day = _last_settled_day(vendor, now)
    page = read_page(vendors.fetch_listing(vendor, day, now, url), "the reply")
    listing = f"a listing of {len(page.listings):,} stocks"
    if vendor.dated:
        return listing
    span = vendors.span_for(day, new_york_date(now))
    histories = vendors.fetch_histories(vendor, dating.busiest(page), span, url)
    return f"{listing}, and dated histories up to {max(histories)}"


def _last_settled_day(vendor: vendors.Vendor, now: datetime) -> date:
    today = new_york_date(now)
    is_settled = is_trading_day(today) and now >= vendor.settled(today)
    return today if is_settled else previous_trading_day(today)
