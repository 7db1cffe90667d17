"""Doubts about a page that can be read. The pages written out here are invented."""

from dataclasses import replace
from datetime import date
from itertools import permutations

import pytest

from pbm.dice.doubts import doubts_about
from pbm.dice.invented import invent_page
from pbm.dice.pages import transcript
from pbm.dice.reader import read_page
from tests.conftest import pbm
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.market import MARKET, needs_market, read, vendors_file

THURSDAY, FRIDAY, MONDAY = date(2024, 2, 29), date(2024, 3, 1), date(2024, 3, 4)
GOOD_FILES = (
    "eoddata-NYSE_20210125.csv",
    "eoddata-metastock-NYSE-20210406.csv",
    "nasdaq-api-rows-nyse-20210406-CUT.json",
    "nasdaq-screener-nyse-20210504.csv",
    "massive-grouped-daily-vendor-mock.json",
)


def market(rows=200, last="20.00", change="0.00", least=10_000, also=(), initial="Z"):
    symbols = [f"{initial}{n}" for n in range(rows)] + list(also)
    lines = (f"{s};{last};{change};{least + 100 * n}\n" for n, s in enumerate(symbols))
    return read("Symbol;Last Sale;Net Change;Volume\n" + "".join(lines))


def only_doubt(page, day=MONDAY, earlier=None):
    (doubt,) = doubts_about(page, day, earlier)
    return doubt


def test_a_listing_of_all_exchanges():
    giants = ("AAPL", "AMZN", "MSFT", "NVDA")
    assert "all exchanges: its 1,204 stocks" in only_doubt(market(1200, also=giants))
    assert doubts_about(market(20, also=giants), MONDAY, None) == []


@pytest.mark.parametrize("last", ["$20.005", "20,0051", "1,020.015"])
def test_prices_between_cents_are_from_midday(last):
    assert "midday" in only_doubt(market(last=last))


@pytest.mark.parametrize("last", ["20.125", "24.950001", "0.8601", "n/a", ""])
def test_eighths_noise_and_cheap_stocks_are_not(last):
    assert doubts_about(market(last=last), MONDAY, None) == []


def test_the_earlier_pages_volumes_are_stale_even_if_revised():
    doubt = only_doubt(market(least=10_040), earlier=(THURSDAY, market()))
    assert "stale: 100%" in doubt
    assert "2024-02-29" in doubt


def test_the_price_chain_binds_only_neighbouring_trading_days():
    before = market(last="$20.00", least=50_000)
    assert doubts_about(market(last="$19.25", change="-0.75"), MONDAY, (FRIDAY, before)) == []
    broken = market(last="$19.25", change="0.25")
    assert "another day's" in only_doubt(broken, earlier=(FRIDAY, before))
    assert doubts_about(broken, MONDAY, (THURSDAY, before)) == []
    assert doubts_about(broken, None, (FRIDAY, before)) == []


def test_a_listing_cut_short():
    assert "stop at B99" in only_doubt(market(initial="B", also=("ABBV", "ABT", "ACN")))
    assert "200 stocks" in only_doubt(market(), earlier=(FRIDAY, market(1200, least=50_000)))


def test_a_small_table_is_not_judged():
    small = market(12, last="20.005", also=("ABBV", "ABT", "ACN"), initial="B")
    assert doubts_about(small, MONDAY, (FRIDAY, market(1200, initial="B"))) == []


@pytest.mark.parametrize("rows", [60, 3000])
def test_invented_pages_raise_no_doubt(rows):
    before, page = (read_page(invent_page(day, 1, rows), "page") for day in (FRIDAY, MONDAY))
    assert doubts_about(page, MONDAY, (FRIDAY, before)) == []


@needs_market
def test_seventy_real_days_raise_no_doubt():
    earlier = None
    for path in sorted((MARKET / "days").iterdir()):
        day, page = date.fromisoformat(path.stem), read_page(path.read_bytes(), path.name)
        assert doubts_about(page, day, earlier) == []
        earlier = day, page
    assert "cut short" in only_doubt(replace(page, listings=page.listings[:1500]))


@needs_market
def test_real_listings_are_doubted_only_for_cause():
    pages = {name: vendors_file(name) for name in GOOD_FILES}
    for name, before in permutations(GOOD_FILES, 2):
        doubts = doubts_about(pages[name], MONDAY, (THURSDAY, pages[before]))
        if "20210406" in name and "20210406" in before:
            assert ["stale" in doubt for doubt in doubts] == [True]
        else:
            assert doubts == []
    april, may = (pages[name] for name in GOOD_FILES[2:4])
    assert "another day's" in only_doubt(may, date(2021, 4, 7), (date(2021, 4, 6), april))


@needs_market
def test_a_real_midday_listing_of_all_exchanges():
    page = vendors_file("nasdaq-screener-all-exchanges-intraday.csv")
    exchanges, midday = doubts_about(page, None, None)
    assert "all exchanges" in exchanges
    assert "midday" in midday


@needs_market
@pytest.mark.parametrize("stocks", [954, 518, 40])
def test_a_listing_cut_down_by_filters_is_doubted_as_a_first_page(table, stocks):
    header, *rows = (MARKET / "evenings" / "2025-06-09.csv").read_text().splitlines()
    table.play("north", TWO_ATTACKS, "2025-06-06T18:00-04:00")
    kept = rows[:: len(rows) // stocks][-stocks:]
    (table.path / "pages" / "2025-06-09.csv").write_text("\n".join([header, *kept]))
    assert f"filters: it has {stocks} stocks" in pbm("adjudicate", table.path).output
    assert table.status["rolls"] == 0


def test_a_listing_of_another_vendor_is_doubted(table):
    table.play("north", TWO_ATTACKS)
    (table.path / "pages" / "1978-06-06.csv").write_text("ZZA,06-Jun-1978,1,1,1,1,12100\n")
    assert "columns of EODData's quotes" in pbm("adjudicate", table.path).output
    assert table.status["rolls"] == 0


@needs_market
@pytest.mark.parametrize("vendor", ["nasdaq", "eoddata"])
def test_real_listings_pass_only_as_their_own_vendors(vendor):
    for name in GOOD_FILES[:4]:
        for page in (vendors_file(name), read(transcript(vendors_file(name)))):
            assert bool(doubts_about(page, None, None, vendor)) != name.startswith(vendor)
