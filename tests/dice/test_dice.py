"""Stock-sales dice: the method, invented pages, the calendar and the dice day."""

import csv
from collections import Counter
from datetime import date, datetime

import pytest

from pbm.dice.calendar import closing_time, dice_day, is_trading_day, new_york_date, why_closed
from pbm.dice.invented import invent_page
from pbm.dice.pages import Listing, Method, Page
from pbm.dice.reader import read_page
from pbm.dice.stocks import StockRoll, rolls_of
from pbm.errors import PbmError
from tests.support.market import MARKET, needs_market, read

at = datetime.fromisoformat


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


@needs_market
def test_seventy_real_days():
    days = list(csv.DictReader((MARKET / "first-rolls.csv").read_text().splitlines()))
    assert len(days) == 70
    for day in days:
        page = read_page((MARKET / "days" / f"{day['day']}.csv").read_bytes(), day["day"])
        dice = "".join(str(roll.die) for roll in rolls_of(page, Method()))
        assert (len(dice), dice[:10]) == (int(day["three_digit_stocks"]), day["first_ten_rolls"])
        assert is_trading_day(date.fromisoformat(day["day"]))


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
