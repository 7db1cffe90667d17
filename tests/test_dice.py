"""Stock-sales dice: the method, the page reader, the calendar and the dice day."""

import csv
from collections import Counter
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbm.dice.binding import dice_day
from pbm.dice.calendar import closing_time, is_trading_day, new_york_date, why_closed
from pbm.dice.invented import invent_page
from pbm.dice.pages import Listing, Method, Page, read_page
from pbm.dice.stocks import StockRoll, rolls_of
from pbm.errors import PbmError

MARKET = Path(__file__).resolve().parents[2] / "shared" / "market"
needs_market = pytest.mark.skipif(
    not MARKET.is_dir(), reason="real market data is not shipped; expected in ../shared/market"
)
at = datetime.fromisoformat


def read(text):
    return read_page(text.encode(), "page.csv")


def rolls(*volumes, **method):
    listings = (Listing(f"Z{n}", "", volume) for n, volume in enumerate(volumes))
    return rolls_of(Page(tuple(listings), invented=True), Method(**method))


def test_the_rulebooks_examples():
    assert rolls(11_200, 12_000) == [
        StockRoll("Z0", 11_200, 112, 4),
        StockRoll("Z1", 12_000, 120, 6),
    ]


@pytest.mark.parametrize(
    ("rounding", "hundreds"), [("down", [100, 112, 999, 999]), ("nearest", [100, 100, 113, 999])]
)
def test_only_three_digits_count(rounding, hundreds):
    found = rolls(9_949, 9_950, 10_000, 11_250, 99_949, 99_950, 100_000, rounding=rounding)
    assert [roll.hundreds for roll in found] == hundreds


@pytest.mark.parametrize(("order", "symbols"), [("symbol", "ZAE ZA^D ZB"), ("name", "ZA^D ZB ZAE")])
def test_the_agreed_order(order, symbols):
    page = read("symbol,name,volume\nZB,Ash,10000\nza^d ,ash,10000\nZAE,Yew,10000")
    assert [roll.symbol for roll in rolls_of(page, Method(order=order))] == symbols.split()


def test_order_by_name_needs_names():
    with pytest.raises(PbmError, match="no names"):
        rolls(10_000, order="name")


@pytest.mark.parametrize(
    "text",
    [
        "symbol,volume\nZB,1200300\n za ,52900\nZA,52900",
        'Ticker,Avg Volume,Share Volume\nZA,1,"52,900"\nZB,2,"1,200,300"',
        "Sym;Vol.\nZA;52.900\nZB;1.200.300",
        "Volume\tStock\n52\u202f900\tZA\n1 200 300\tZB",
        "Symbol,Shares traded\nZA,52900.0\nZB,1200300.00\nZC,\nZD,N/A\nZE,--",
        "Symbol,Sales in hundreds\nZA,529\nZB,12003",
        "Symbol,Vol (100s)\nZA,529\nZB,12003",
        "Symbol,Volume (00s)\nZA,529.00\nZB,12003",
        "Symbol,Volume x100\nZA,529\nZB,12003",
        "Sales in hundreds\nSymbol,Sales 100s\nZA,529\nZB,12003",
        "NYSE, closing\n\nSymbol,Volume\nZA,52900\nZB,1200300\nTotal,1253200\nSource: Daily, 2024",
        "Symbol,Volume\nZA,52900\nZB,1200300\nSum,1253200",
        "Symbol,Volume\nZA,52900\nSymbol,Volume\nZB,1200300,busy\n,1253200",
        "| Symbol | Volume |\n|---|---|\n| ZA | 52900 |\n| ZB | 1200300 |",
        "ZA,20240301,n/a,2,1,2,52900\nZB,20240301,1,2,1,2,1200300",
        '{"data": {"rows": [{"symbol": "ZA", "volume": "52900"},'
        ' {"symbol": "ZB", "volume": 1200300}, {"symbol": "ZC", "volume": null}]}}',
    ],
)
def test_the_same_figures_however_they_are_saved(text):
    assert read(text).listings == (Listing("ZA", "", 52_900), Listing("ZB", "", 1_200_300))


def test_symbols_that_look_like_other_words_are_stocks():
    page = read("symbol,volume\nNA,1\nNAN,2\nTRUE,3\nSUM,4")
    assert [listing.symbol for listing in page.listings] == ["NA", "NAN", "SUM", "TRUE"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("symbol,volume\nZA,N/A", "empty"),
        ("<!DOCTYPE html><html>", "HTML"),
        ('[{"symbol": "ZA", "vol', "cut off"),
        ('[{"symbol": "ZA", "volume": "many"}]', "record 1: .*'many'"),
        ("ZA,52900", "no line names"),
        ("name,volume\nAsh,1", "no symbol column"),
        ("symbol,average volume\nZA,1", "no volume column"),
        ("symbol,volume,vol\nZA,1,2", "both 'volume' and 'vol'"),
        ("date,volume\n2024-03-01,1", "one stock's history"),
        ("symbol,date,volume\nZA,2024-02-29,1\nZA,2024-03-01,2", "one stock's history"),
        ("symbol,date,volume\nZA,2024-02-29,1\nZB,2024-03-01,2", "line 3: .*one day"),
        ("symbol,volume\nZA,1\nza,2", "line 3: ZA is listed twice"),
        ("symbol,volume\nZA,1.2M", "line 2: .*'1.2M' is shortened"),
        ("symbol,volume\nZA,5.29E+04", "shortened"),
        ("symbol,volume\nZA,-52900", "not a number"),
        ("symbol;volume\nZA;52,9", "not a whole number"),
        ("symbol,volume\nZA,52.947\nZB,52947.0", "disagree"),
        ("symbol,volume\nZA,52,947", "3 cells and the header 2"),
        ("symbol,volume (000s)\nZA,52.9", "thousands"),
        ("symbol,sales\nZA,529", "could be in hundreds"),
        ("Sales in hundreds\nsymbol,volume\nZA,529", "line 1: .*hundreds"),
        ("symbol,volume\nZA,529\nVolumes are in 100s", "line 3: .*100s"),
        ("symbol,volume\n,52900\nZB,1", "line 2: .*no symbol"),
        ("symbol,volume\n#N/A,52900", "not a stock symbol"),
        ("symbol,volume\nZA,1\nZB;52900", "line 3: .*looks like a stock"),
        ("symbol,name,volume\nZA,52900", "looks like a stock"),
        ("AZ,52900\nsymbol,volume\nZA,1", "line 1: .*above the header"),
    ],
)
def test_a_doubtful_page_is_refused(text, message):
    with pytest.raises(PbmError, match=f"page.csv.*{message}"):
        read(text)


@pytest.mark.parametrize(
    "cell",
    ["2021-01-25 16:00", "20210125", "25-Jan-21", "Jan 25 2021", "1/25/2021", "25.01.21", "44221"],
)
def test_the_stated_day(cell):
    assert read(f"symbol,date,volume\nZA,{cell},1").day == date(2021, 1, 25)


def test_an_ambiguous_day_is_not_guessed():
    assert read("symbol,date,volume\nZA,01/02/2024,1").day is None


@given(st.lists(st.sampled_from([*',,,;\n\n" .-²', "ZA", "1", "000", "20240301", "9" * 5000])))
def test_no_page_gives_a_traceback(pieces):
    with suppress(PbmError):
        read("symbol,volume,date\nZA," + "".join(pieces))


@needs_market
def test_seventy_real_days():
    days = list(csv.DictReader((MARKET / "first-rolls.csv").read_text().splitlines()))
    assert len(days) == 70
    for day in days:
        page = read_page((MARKET / "days" / f"{day['day']}.csv").read_bytes(), day["day"])
        dice = "".join(str(roll.die) for roll in rolls_of(page, Method()))
        assert (len(dice), dice[:10]) == (int(day["three_digit_stocks"]), day["first_ten_rolls"])
        assert is_trading_day(date.fromisoformat(day["day"]))


@needs_market
@pytest.mark.parametrize(
    ("name", "count", "first_volume", "day"),
    [
        ("eoddata-NYSE_20210125.csv", 3281, 1_365_400, date(2021, 1, 25)),
        ("eoddata-metastock-NYSE-20210406.csv", 3460, 1_623_100, date(2021, 4, 6)),
        ("nasdaq-api-rows-nyse-20210406-CUT.json", 2555, 1_623_166, None),
        ("nasdaq-screener-nyse-20210504.csv", 3099, 1_752_428, None),
    ],
)
def test_vendors_listings_are_read(name, count, first_volume, day):
    page = read_page((MARKET / "formats" / name).read_bytes(), name)
    assert (len(page.listings), page.listings[0].volume, page.day) == (count, first_volume, day)


@needs_market
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("massive-grouped-daily-vendor-mock.json", "symbol column and a volume column"),
        ("nasdaq-history-ACV.csv", "one stock's history"),
        ("stooq-history-aapl.us.txt", "one stock's history"),
        ("yahoo-history-ACV.csv", "one stock's history"),
    ],
)
def test_vendors_other_files_are_refused(name, message):
    with pytest.raises(PbmError, match=message):
        read_page((MARKET / "formats" / name).read_bytes(), name)


def test_an_invented_page_says_so_and_depends_on_day_and_seed():
    def page(day, seed):
        return read_page(invent_page(date(2027, 1, day), seed), "page.csv")

    assert page(12, 1).invented
    assert len(page(12, 1).listings) == 60
    assert page(12, 2) != page(12, 1) == page(12, 1) != page(13, 1)
    assert not read("symbol,name,volume\nZA,Invented Things,1").invented


def test_invented_dice_are_fair():
    page = read_page(invent_page(date(2027, 1, 12), 1, rows=9000), "page.csv")
    faces = Counter(roll.die for roll in rolls_of(page, Method()))
    # Two thirds of 9,000 rows give each face 1,000 times, with a standard deviation of 30.
    assert all(880 < faces[die] < 1120 for die in range(1, 7))


@pytest.mark.parametrize(
    ("day", "reason"),
    [
        (date(2024, 3, 2), "a Saturday"),
        (date(2024, 3, 29), "Good Friday"),
        (date(2023, 11, 23), "Thanksgiving Day"),
        (date(2023, 11, 24), None),
        (date(2024, 10, 14), None),  # Columbus Day closes the banks only.
    ],
)
def test_why_the_market_is_closed(day, reason):
    assert why_closed(day) == reason


@pytest.mark.parametrize("close", ["2024-03-01T21:00Z", "2024-07-01T20:00Z", "2023-11-24T18:00Z"])
def test_the_close_in_winter_in_summer_and_on_a_half_day(close):
    assert closing_time(at(close).date()) == at(close)


def test_the_date_in_new_york():
    assert new_york_date(at("2024-03-02T04:59Z")) == date(2024, 3, 1)
    assert new_york_date(at("2024-03-02T05:00Z")) == date(2024, 3, 2)
    with pytest.raises(PbmError, match="check the year"):
        new_york_date(at("9999-12-31T23:00-12:00"))


def november(day):
    """In November 2023 the 20th is a Monday, and the 23rd is Thanksgiving."""
    return day and date(2023, 11, day)


def bind(named, posted, accepted, last_page):
    postmark, receipt = (at(f"2023-11-{day:02}T22:00-05:00") for day in (posted, accepted))
    return dice_day(november(named), postmark, receipt, november(last_page))


@pytest.mark.parametrize(
    ("named", "posted", "accepted", "last_page", "bound"),
    [
        (None, 20, 20, None, 21),
        (None, 20, 22, None, 24),
        (None, 20, 20, 24, 27),
        (21, 20, 20, 20, 21),
        (27, 13, 13, None, 27),
        (28, 13, 13, 14, 28),
        (21, 20, 22, 20, 24),
        (22, 20, 22, None, 24),
    ],
)
def test_the_dice_day(named, posted, accepted, last_page, bound):
    assert bind(named, posted, accepted, last_page) == november(bound)


@pytest.mark.parametrize(
    ("named", "posted", "last_page", "message"),
    [
        (20, 20, None, r"postmark.*23\.22.*from 2023-11-21"),
        (23, 20, None, "Thanksgiving Day"),
        (22, 20, 22, "last page.*from 2023-11-24"),
        (28, 13, None, "more than 14 days.*to 2023-11-27"),
    ],
)
def test_a_day_that_may_not_be_named(named, posted, last_page, message):
    with pytest.raises(PbmError, match=message):
        bind(named, posted, posted, last_page)
