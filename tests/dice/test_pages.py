"""Reading a page, however it was saved or typed. The pages written out here are invented."""

import csv
import io
import json
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbm.dice.pages import Listing, Method, transcript
from pbm.dice.stocks import rolls_of
from pbm.errors import PbmError
from tests.support.market import needs_market, read, vendors_file, volumes

MARCH_1 = date(2024, 3, 1)


@pytest.mark.parametrize(
    "text",
    [
        "symbol,volume\nZB,1200300\n za ,52900\nZA,52900",
        'Ticker,Avg Volume,Share Volume\nZA,1,"52,900"\nZB,2,"1,200,300"',
        "Sym;Vol.\nZA;52.900\nZB;1.200.300",
        "Volume\tStock\n52\u202f900\tZA\n1 200 300\tZB",
        "Symbol,Shares traded\nZA,52900.0\nZB,1200300.00\nZC,\nZD,N/A\nZE,--",
        "Date,20240301\nRows,2\nSymbol,Volume\nZA,5.2900E+04\nZB,1.2003000e6",
        "ZA,20240301,1.5E+00,2,1,2,52900\nZB,20240301,1.5E+00,2,1,2,1200300",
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
        ('// saved\n[{"symbol": "ZA", "volume": 1}]', "line 2: .*JSON with other text"),
        ("Stock Sales 100s Bid\nZA 529 56", "line 1: .*a heading that pbm does not know"),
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
def test_an_unclear_page_is_refused(text, message):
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
@pytest.mark.parametrize(
    ("name", "count", "first_volume", "day"),
    [
        ("eoddata-NYSE_20210125.csv", 3281, 1_365_400, date(2021, 1, 25)),
        ("eoddata-metastock-NYSE-20210406.csv", 3460, 1_623_100, date(2021, 4, 6)),
        ("nasdaq-api-rows-nyse-20210406-CUT.json", 2555, 1_623_166, None),
        ("nasdaq-screener-nyse-20210504.csv", 3099, 1_752_428, None),
        ("nasdaq-screener-all-exchanges-intraday.csv", 7090, 204_741, None),
        ("massive-grouped-daily-vendor-mock.json", 1, 895_345, date(2020, 10, 14)),
    ],
)
def test_vendors_listings_are_read(name, count, first_volume, day):
    page = vendors_file(name)
    assert (len(page.listings), page.listings[0].volume, page.day) == (count, first_volume, day)


@needs_market
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nasdaq-history-ACV.csv", "one stock's history"),
        ("stooq-history-aapl.us.txt", "one stock's history"),
        ("yahoo-history-ACV.csv", "one stock's history"),
    ],
)
def test_vendors_other_files_are_refused(name, message):
    with pytest.raises(PbmError, match=message):
        vendors_file(name)


@pytest.mark.parametrize(
    "text",
    [
        # Massive: 1709326800000 is 16:00 in New York, and 1709341200000 is the 2nd in Greenwich.
        '{"results": [{"T": "ZA", "v": 52900.75, "c": 2, "t": 1709326800000, "n": 9},'
        ' {"T": "ZB", "v": 1.2003e+06, "c": 2, "t": 1709341200000, "n": 9}], "status": "OK"}',
        '{"data": {"asOf": "Last price as of Mar 1, 2024", "headers": {"symbol": "Symbol"},'
        ' "rows": [{"symbol": "ZA", "volume": "52900"}, {"symbol": "ZB", "volume": "1200300"}]},'
        ' "message": null, "status": {"rCode": 200, "bCodeMessage": null}}',
        '[{"exchangeCode": "NYSE", "symbolCode": "ZA", "dateStamp": "2024-03-01", "volume": 52900},'
        ' {"exchangeCode": "NYSE", "symbolCode": "ZB", "dateStamp": "2024-03-01",'
        ' "volume": 1200300}]',
        'NYSE Stock Exchange\n"Friday, March 01, 2024 6:05 PM"\n\n'
        "Name,Symbol,Open,High,Low,Close,Net Chg,% Chg,Volume,52 Wk High,52 Wk Low,Div,P/E\n"
        'Ash,ZA,1,2,1,2,unch,...,"52,900",3,1,...,dd\nYew,ZB,1,2,1,2,0.5,1,"1,200,300",3,1,1,9\n'
        "Elm,ZC,...,...,...,2,...,...,...,3,1,...,...",
        "Date|Symbol|Short Exempt Volume|Short Volume|Total Volume|Market\n"
        "20240301|ZA|0|11000|52900|N\n20240301|ZB|5|22000|1200300|N\n2",
    ],
    ids=["Massive", "Nasdaq", "EODData", "WSJ", "NYSE short volume"],
)
def test_vendors_layouts(text):
    page = read(text)
    assert (volumes(page), page.day) == ({"ZA": 52_900, "ZB": 1_200_300}, MARCH_1)


def test_a_json_number_has_no_thousands_mark():
    assert volumes(read('[{"symbol": "ZA", "volume": 52.947}]')) == {"ZA": 52}


def test_parts_of_a_share_are_dropped_where_they_cannot_be_thousands():
    assert volumes(read("symbol,volume\nZA,812.5\nZB,52999.999871")) == {"ZA": 812, "ZB": 52_999}


def test_a_preferred_share_is_kept_apart_from_a_stock_with_the_same_letters():
    page = read("symbol,volume\nZpC,1\nZPC,2\nZApD,3")
    assert volumes(page) == {"Z^C": 1, "ZPC": 2, "ZAPD": 3}
    page = read("symbol,volume\nZAr,1\nZAR,2\nZpP,3\nZPp,4")
    assert volumes(page) == {"ZA#R": 1, "ZAR": 2, "Z^P": 3, "ZP^": 4}


@pytest.mark.parametrize("shares", [(200, 100), (100, 200)])
def test_two_preferred_shares_that_eoddata_cuts_to_one_symbol_are_both_kept(shares):
    page = read("".join(f"ZAB-A,20240301,1,1,1,1,{volume}\n" for volume in shares))
    assert volumes(page) == {"ZAB-A": 100, "ZAB-A#2": 200}


@pytest.mark.parametrize(
    ("title", "day"),
    [
        ("NYSE closing figures for 2024-03-01", MARCH_1),
        ("Friday, March 1st, 2024, 4:00 PM", MARCH_1),
        ("Top 25 stocks, 1 Mar 2024", MARCH_1),
        ("NYSE_20240301", MARCH_1),
        ("Trading of 2/29/24", date(2024, 2, 29)),
        ("As of 2024-03-01T16:00\nDownloaded 2024-03-02", MARCH_1),
        ("Trading of 03/01/2024", None),
        ("From 2024-02-26 to 2024-03-01", None),
        ("Exported on 2024-03-02", None),
        ("Report date: 2024-03-02", None),
        ("The Erewhon Times, March 2, 2024", None),
        ("March 2024, version 1.2.30", None),
    ],
)
def test_a_date_in_a_title(title, day):
    assert read(f"{title}\nsymbol,volume\nZA,1").day == day


def test_a_date_column_outranks_a_title():
    assert read("2024-03-04\nsymbol,date,volume\nZA,2024-03-01,1").day == MARCH_1


TYPED = {"ZBBTLB": 52_900, "ZCF PF2.24": 150, "ZM T&T": 120_300, "ZUPONT": 11_200}


@pytest.mark.parametrize(
    "text",
    [
        "Stock,Sales (100s)\nZbbtLb,529\nZCF pf2.24,z150\nZm T&T,1203\nzuPont,x112",
        "Stock Sales 100s\nZbbtLb 529\nZCF pf 2.24 z 150\nZm T&T 1,203\nzuPont x112\nZed ...",
        "Stock sales\nSales in hundreds\n\nStock  Sales\nZbbtLb\t529\nZCF pf2.24   y150\n"
        "Stock  Sales\nZm  T&T 1203\nzuPont 112\nz - Sales in full.\nTotal 1845",
        "Stock sales in hundreds\nStock Div Sales\n"
        "ZbbtLb 1.44 529\nZCF pf2.24 z150\nZm T&T 4 1203\nzuPont 112",
        "Stock Div P-E Sales(hds) High Low Close Net Chg\n"
        "ZbbtLb 1.44 13 529 56 1/2 55 3/4 56 + 1/4\n"
        "ZCF pf2.24 .. z150 31\u00bd 31 31\u215b -\u215b\n"
        "Zm T&T 4.60 9 1203 u62-1/8 60 62 +1 1/8\n"
        "zuPont .20e x112 7/8 3/4 3/4 .....\n",
        "1978 High Low Stock and Div Yld % P/E Sales 100s High Low Last Chg.\n"
        "60 1/4 48 ZbbtLb 1.44 2.6 13 529 56.5 55.75 56 +.25\n"
        "33 29 7/8 ZCF pf 2.24 7.2 z150 31 31 31\n"
        "63 57 Zm T&T 4.60 7.4 9 1203 62 60 62 unch\n"
        "9 5 zuPont x112 8 7 1/2 7 1/2- 1/2\n",
    ],
)
def test_a_page_typed_from_a_newspaper(text):
    page = read(text)
    assert volumes(page) == TYPED
    assert [roll.die for roll in rolls_of(page, Method())] == [529 - 88 * 6, 112 - 18 * 6]
    assert read(transcript(page)).listings == page.listings


@pytest.mark.parametrize(
    "text",
    [
        "Symbol Name Volume\nZA Ash 3 Corp 52,900",
        "Name Symbol Last Volume\nAsh 3 Corp ZA $2.50 52900",
        "Symbol  Name        Volume  Sector\nZA      Ash 3 Corp  52 900  Sky hooks",
    ],
)
def test_columns_split_by_spaces(text):
    assert read(text).listings == (Listing("ZA", "Ash 3 Corp", 52_900),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ZbbtLb 529\nZCF 112", r"no line names.*Stock,Sales \(100s\)"),
        ("Stock Sales\nZbbtLb 529", "line 1: .*could be in hundreds"),
        ("Stock Sales 100s\nZbbtLb 1.44 529", "line 2: .*more figures than the header"),
        ("Stock Sales 100s\nZbbtLb 52O", "line 2: .*'52O' is not a number"),
        ("zuPont 112\nStock Sales 100s\nZbbtLb 529", "line 1: .*above the header"),
        ("Stock P-E Sales 100s High Low Close\nZbbtLb 13 529 56 56", "line 2: .*high, low"),
        ("Stock Sales 100s High Low Close\nZbbtLb 529", "line 2: .*fewer figures"),
        ("Stock Div P-E Sales 100s Close\nZbbtLb 1.44 13 529 56", "line 1: .*cannot be told"),
        ("Symbol Name Volume\nZA Ash 52 900", "line 2: .*one number or two"),
        ("Stock  Div  Sales 100s  Bid  Ask\nZA  529  55  56", "line 2: .*4 cells and the header 5"),
        ("Stock,Sales (100s)\nZbbtLb,529\nZlcoa x112", "line 3: .*looks like a stock"),
        ("Symbol,Volume\nZA,52900\nNumber of rows,1", "line 3: .*not a stock symbol"),
        ("Symbol,Volume\nZA,z150", r"line 2: .*'z150'.*Sales \(100s\)"),
    ],
)
def test_an_unclear_typed_page_is_refused(text, message):
    with pytest.raises(PbmError, match=f"page.csv.*{message}"):
        read(text)


@pytest.mark.parametrize("name", ["Zen Motors", "ZlaP dpf.87", "ZTT pfB3.74", "Zm Airln wt"])
def test_a_newspapers_short_names(name):
    assert volumes(read(f"May 1978\nStock Sales 100s\n{name} 529")) == {name.upper(): 52_900}


@given(st.lists(st.sampled_from([*"  \n+-/.zx\u00bd\u00b2", "ZA ", "pf", "1", "0", "12 ", "1/0"])))
def test_no_typed_page_gives_a_traceback(pieces):
    with suppress(PbmError):
        read("High Low Stock Div Sales 100s High Low Close Chg\n" + "".join(pieces))


def test_the_figures_are_the_symbols_and_volumes_alone():
    one = read("symbol,name,volume\nZB,Yew,1200300\nZA,Ash,52900\nZC,Elm,0")
    other = read("2024-03-01\nTicker;Vol (100s)\nza;529\nzb;12.003\nzc;N/A")
    assert one.figures == other.figures == sha256(b"ZA,52900\nZB,1200300\n").hexdigest()
    assert read("symbol,volume\nZA,52901\nZB,1200300").figures != one.figures


def test_the_transcript():
    page = read('Ticker;Company;Vol (100s)\nzb;"Yew, Inc.";7\nza;=1+1;529')
    assert transcript(page) == 'symbol,name,volume\nZA,\'=1+1,52900\nZB,"Yew, Inc.",700\n'


@given(st.lists(st.text("=+-@'\" \t\r\n,;|aB1\x00\u00a0\u200b\ufeff\ud800"), min_size=1))
def test_a_transcript_gives_the_same_rolls_and_holds_no_formula(names):
    records = [
        {"symbol": f"Z{n}", "name": name, "volume": 10_000 + 100 * n}
        for n, name in enumerate(["Ash", *names])
    ]
    page = read(json.dumps(records))
    text = transcript(page)
    for method in (Method(), Method(order="name")):
        assert rolls_of(read(text), method) == rolls_of(page, method)
    assert transcript(read(text)) == text
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_the_manuals_typed_pages_give_the_same_figures():
    manual = (Path(__file__).parents[2] / "docs/referee/pages.md").read_text(encoding="utf-8")
    simple, full = map(read, manual.split("```\n")[1::2])
    assert volumes(simple) == {"ABBTLB": 52_900, "ACF PF2.24": 150, "DUPONT": 11_200}
    assert (simple.figures, simple.day) == (full.figures, date(1978, 5, 1))
