"""A stand-in for Nasdaq on this computer, which replays evenings by a clock that the test sets."""

import csv
import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from random import Random
from string import ascii_uppercase
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

from pbm.dice.calendar import NEW_YORK
from tests.support.market import MARKET


@dataclass
class Evening:
    downloaded: datetime
    holds: date | None
    """None for a midday snapshot."""
    rows: list


def at(day, hour, minute=0):
    return datetime.combine(day, time(hour, minute), NEW_YORK)


def real_evenings(month):
    folder = MARKET / "evenings"
    return [
        Evening(
            datetime.fromisoformat(row["downloaded"]),
            None if row["holds"] == "midday" else date.fromisoformat(row["holds"]),
            list(csv.DictReader((folder / row["file"]).read_text().splitlines())),
        )
        for row in csv.DictReader((folder / "index.csv").read_text().splitlines())
        if row["file"].startswith(month)
    ]


def invented_rows(day, stocks=2100):
    """Made-up stocks, each of which rises a cent a day."""
    chance, change = Random(str(day)), 3 if day.weekday() == 0 else 1
    names = ["Z" + "".join(letters) for letters in product(ascii_uppercase, repeat=3)][:stocks]
    return [
        {
            "symbol": name + ("^A" if number % 10 == 9 else ""),
            "lastsale": f"${(2000 + number + day.toordinal() % 1000) / 100:.2f}",
            "netchange": f"{change / 100:.2f}",
            "volume": str(chance.randrange(10_000, 10 ** (5 + number % 3))),
        }
        for number, name in enumerate(names)
    ]


def invented_evenings(*days):
    """Each is the day of a download, and the day that it holds."""
    return [Evening(at(day, 19), holds, invented_rows(holds)) for day, holds in days]


def as_csv(rows):
    return "".join(",".join(row) + "\n" for row in [rows[0], *(row.values() for row in rows)])


def rolls_in(rows):
    """By Objective: Moscow 23.2."""
    sales = sorted((row["symbol"].strip(), int(row["volume"] or 0) // 100) for row in rows)
    return [(symbol, (hundreds - 1) % 6 + 1) for symbol, hundreds in sales if 99 < hundreds < 1000]


class Nasdaq(ThreadingHTTPServer):
    """`trouble` takes a request for a history, and answers it in some bad way."""

    def __init__(self, evenings, clock):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.evenings, self.clock, self.url = (
            evenings,
            clock,
            f"http://127.0.0.1:{self.server_port}",
        )
        self.days = {evening.holds: evening.rows for evening in evenings if evening.holds}
        self.history_lag, self.trouble, self.asked = timedelta(hours=2), None, []
        self.closing = Event()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def listing(self):
        out = [evening for evening in self.evenings if evening.downloaded <= self.clock()]
        return {"data": {"asOf": None, "rows": (out or self.evenings[:1])[-1].rows}}

    def history(self, symbol, first, last):
        rows = [
            {"date": f"{day:%m/%d/%Y}", "close": close, "volume": volume}
            for day, (close, volume) in sorted(self._quotes(symbol).items(), reverse=True)
            if first <= day <= last and at(day, 16) + self.history_lag <= self.clock()
        ]
        return {"data": {"symbol": symbol, "tradesTable": {"rows": rows or None}}}

    def _quotes(self, symbol):
        """A day that was never listed has its close from the next day's change."""
        quotes, days = {}, [evening.downloaded.date() for evening in self.evenings]
        for day, rows in self.days.items():
            for row in (row for row in rows if row["symbol"] == symbol):
                quotes[day] = row["lastsale"], f"{int(row['volume']):,}"
                if before := [other for other in days if other < day]:
                    close = Decimal(row["lastsale"][1:]) - Decimal(row["netchange"])
                    quotes.setdefault(before[-1], (f"${close}", "N/A"))
        return quotes


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, address = self.server, urlsplit(self.path)
        site.asked.append(address.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/api/screener/stocks":
            self.answer(json.dumps(site.listing()))
        elif site.trouble:
            site.trouble(self)
        else:
            first, last = (date.fromisoformat(query[name]) for name in ("fromdate", "todate"))
            assert first < last and query["assetclass"] == "stocks"
            self.answer(json.dumps(site.history(address.path.split("/")[3], first, last)))

    def answer(self, text, status=200):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
