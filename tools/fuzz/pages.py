"""A day's sales as CSV, as JSON and as typed from a newspaper, and a round of the beacon."""

import json
from datetime import date

from pbm.dice import beacon
from pbm.dice.doubts import doubts_about
from pbm.dice.invented import invent_page
from pbm.dice.pages import Method, transcript
from pbm.dice.reader import read_page
from pbm.dice.stocks import rolls_of
from pbm.errors import PbmError
from tools.fuzz.target import Seed, Target

_DAY = date(2024, 3, 1)
_RECORDS = [{"symbol": "ZA", "volume": 52947, "lastsale": "$1.5"}, {"symbol": "ZB", "volume": 1e5}]
_PAGES = (
    invent_page(_DAY, 1, rows=6).decode(),
    'Symbol,Name,Last Sale,Net Change,Volume\nZA,"Za, Inc.",$12.50,-0.25,"52,947"\n'
    "ZB^D,Zb,$3.125,UNCH,1.2345E+04\nZC,Zc,N/A,,\nTotal,,,,65292\n",
    "sep=;\nSales of March 1, 2024\nTicker;Datum;Close;Volumen\nZA;01.03.2024;12,5;52.947\n"
    "ZB;45352;3;12.345,0\n",
    "ZA,20240301,1,2,1,2,52947\nZB,1-Mar-24,1,2,1,2,12345\n",
    "High Low Stock Div Yld P/E Sales (100s) High Low Close Chg\n"
    "60 1/2 41 ZaLb 1.20 2.3 14 529 56 1/2 55 56 + 1/4\n"
    "30 22\u00bd Z T&T pf2.24 8 z12300 26 25 25 3/8 ...\nz - Sales in full\n",
    "Symbol  Company  Sector  Volume\nZA  Za Inc  Toys  52947\nZB  Zb  -  12345\n",
    json.dumps({"data": {"asOf": "Mar 1, 2024", "rows": _RECORDS}}, indent=0),
    json.dumps({"results": [{"T": "ZA", "v": 52947.1234, "c": 2, "t": 1709326800000}]}, indent=0),
)
_ROUND = {
    "round": 1000,
    "signature": "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b1957"
    "6350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
}


def target(_: bool) -> Target:
    seeds = [Seed(page.encode(), _read) for page in _PAGES]
    seeds.append(Seed(json.dumps(_ROUND, indent=0).encode(), _read_round))
    return Target(seeds, ("pbm.dice", "pbm.files"))


def _read(data: bytes) -> bool:
    try:
        page = read_page(data, "page.csv")
    except PbmError as error:
        assert str(error).startswith("page.csv")
        return False
    doubts_about(page, page.day, (date(2024, 2, 29), page))
    assert all(1 <= roll.die <= 6 for roll in rolls_of(page, Method()))
    assert read_page(transcript(page).encode(), "its transcript").figures == page.figures
    return True


def _read_round(data: bytes) -> bool:
    try:
        found = beacon.read_round(data, "round.json")
    except PbmError:
        return False
    assert (found.number, found.signature.hex()) == (_ROUND["round"], _ROUND["signature"])
    return True
