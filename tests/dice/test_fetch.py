"""Downloads and vendors, against servers that the tests start on this computer.

Every reply is invented.
"""

import json
import socket
import traceback
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

from pbm.dice import download as downloading
from pbm.dice.download import DownloadError, Limits, download
from pbm.dice.pages import Method
from pbm.dice.reader import read_page
from pbm.dice.vendors import VENDORS, fetch_listing, vendor_named
from pbm.errors import PbmError
from pbm.mail.settings import Pages
from tests.conftest import SETUPS, Table, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.market import volumes
from tests.support.nasdaq import at
from tests.support.postbag import Postbag

FRIDAY = date(2024, 3, 1)
EVENING = "2024-03-01T20:00-05:00"
KEY = "sesame/open+1"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.asked.append(self.path)
        with suppress(ConnectionError):
            site.replies[min(len(site.asked), len(site.replies)) - 1](self)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Gives its replies in turn, and then the last one again."""

    def __init__(self, replies):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.asked, self.closing = replies, [], Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def queries(self):
        return [dict(parse_qsl(urlsplit(path).query)) for path in self.asked]


@pytest.fixture
def serve():
    sites = []

    def start(*replies):
        sites.append(Site(replies))
        Thread(target=sites[-1].serve_forever, args=(0.01,), daemon=True).start()
        return sites[-1]

    yield start
    for site in sites:
        site.closing.set()
        site.shutdown()
        site.server_close()


def reply(body="", status=200, **headers):
    data = (body if isinstance(body, str) else json.dumps(body)).encode()

    def send(handler):
        handler.send_response(status)
        for name, value in ({"Content_Length": len(data)} | headers).items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def drip(start):
    """A reply that never ends, and never pauses long enough for one read to time out."""

    def send(handler):
        handler.wfile.write(start)
        while not handler.server.closing.wait(0.01):
            handler.wfile.write(b"x")

    return send


def get(url, pauses=None, **limits):
    sleep = ([] if pauses is None else pauses).append
    return download(url, what="the thing", limits=Limits(**limits), sleep=sleep)


@pytest.mark.parametrize(
    "trouble",
    [reply(status=503), reply(""), reply("cut", Content_Length=99), lambda handler: None],
    ids=["busy", "empty", "cut off", "hung up"],
)
def test_passing_trouble_is_retried_with_growing_pauses(serve, trouble):
    pauses = []
    assert get(serve(trouble, trouble, reply("whole")).url, pauses) == b"whole"
    assert pauses == [2, 4]


@pytest.mark.parametrize(("status", "attempts"), [(500, 3), (429, 3), (404, 1), (403, 1), (206, 1)])
def test_attempts_are_bounded(serve, status, attempts):
    site = serve(reply("no", status))
    with pytest.raises(DownloadError, match=f"the thing: 127.0.0.1 answered {status}") as caught:
        get(site.url)
    assert (len(site.asked), caught.value.status) == (attempts, status)


@pytest.mark.parametrize(
    ("asked", "pause"), [(17, 17), (0, 2), ("soon", 2), ("Fri, 01 Mar 2024 00:00:00 GMT", 2)]
)
def test_retry_after_is_honoured(serve, asked, pause):
    pauses = []
    get(serve(reply(status=429, Retry_After=asked), reply("whole")).url, pauses)
    assert pauses == [pause]


@pytest.mark.parametrize("asked", [61, "Fri, 01 Jan 2500 00:00:00 GMT"])
def test_a_long_wait_is_reported_and_not_sat_out(serve, asked):
    pauses = []
    with pytest.raises(PbmError, match="asks for a wait"):
        get(serve(reply(status=429, Retry_After=asked)).url, pauses)
    assert pauses == []


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_reply_that_drips_in_is_given_up(serve, start):
    with pytest.raises(PbmError, match="did not answer in full"):
        get(serve(drip(start)).url, seconds=0.1, attempts=1)


def test_the_size_is_bounded(serve):
    site = serve(reply("x" * 100))
    assert len(get(site.url, size=100)) == 100
    with pytest.raises(PbmError, match="more than 99 bytes"):
        get(site.url, size=99)


def test_nobody_listening():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(PbmError, match=r"cannot be reached.*3 attempts"):
            get(f"http://127.0.0.1:{unheard.getsockname()[1]}")


@pytest.mark.parametrize(
    "url", ["http://pages.invalid/", "ftp://pages.invalid/", "file:///page", "https://[", "page"]
)
def test_only_https_may_leave_this_computer(monkeypatch, url):
    monkeypatch.setattr(downloading, "_attempt_in_time", lambda *_: pytest.fail("it was tried"))
    with pytest.raises(PbmError, match="must be https"):
        get(url)


def test_headers_are_sent_and_follow_a_redirect_within_the_site(serve):
    site = serve(reply(status=302, Location="/new"), lambda h: reply(h.headers["Token"])(h))
    assert download(site.url, headers={"Token": "abc"}, what="the thing") == b"abc"
    assert site.asked == ["/", "/new"]


def test_redirects_are_bounded_and_never_leave_the_site(serve):
    elsewhere = serve(reply("whole"))
    with pytest.raises(PbmError, match="another site"):
        get(serve(reply(status=302, Location=elsewhere.url)).url)
    assert elsewhere.asked == []
    with pytest.raises(PbmError, match="keeps redirecting"):
        get(serve(reply(status=302, Location="/")).url)


def test_a_malformed_address_is_not_quoted(serve):
    with pytest.raises(PbmError, match="malformed") as caught:
        get(f"{serve(reply('whole')).url}/?key={KEY} and a space")
    assert "sesame" not in "".join(traceback.format_exception(caught.value))
    assert caught.value.__context__ is None


def fetch(name, site, now=EVENING, day=FRIDAY, key=KEY):
    return fetch_listing(
        VENDORS[name],
        day,
        datetime.fromisoformat(now),
        base_url=site.url,
        environ={"PBM_EODDATA_KEY": key},
        sleep=lambda seconds: None,
    )


def screener(*symbols, **more):
    rows = [{"symbol": symbol, "volume": "52900"} for symbol in symbols]
    return {"data": {"asOf": None, "rows": rows, **more}, "status": {"rCode": 200}}


def quotes(day="2024-03-01", **more):
    return [{"symbolCode": "ZA", "dateStamp": day, "close": 2.5, "volume": 52900, **more}]


def test_a_vendor_by_its_name_or_title():
    assert vendor_named(" NASDAQ ") is vendor_named(Method().vendor) is VENDORS["nasdaq"]
    assert vendor_named(VENDORS["eoddata"].title.upper()) is VENDORS["eoddata"]
    assert vendor_named("The Erewhon Times") is None


@pytest.mark.parametrize("now", ["2024-03-01T21:00Z", "2024-03-04T09:29-05:00"])
def test_nasdaqs_reply_is_kept_as_it_came(serve, now):
    site = serve(reply(screener("ZA")))
    assert fetch("nasdaq", site, now) == json.dumps(screener("ZA")).encode()
    (query,) = site.queries()
    assert (query["exchange"], query["download"], "ApiKey" in query) == ("nyse", "true", False)


@pytest.mark.parametrize(
    ("name", "day", "now", "cause"),
    [
        ("nasdaq", FRIDAY, "2024-03-01T15:59-05:00", "closes at 16:00"),
        ("nasdaq", date(2023, 11, 24), "2023-11-24T12:59-05:00", "closes at 13:00"),
        ("eoddata", FRIDAY, "2024-03-01T18:59-05:00", "change until 19:00"),
        ("eoddata", date(2024, 2, 25), EVENING, "closed.*Sunday"),
    ],
)
def test_nothing_is_asked_outside_the_window(serve, name, day, now, cause):
    site = serve(reply(screener("ZA")))
    with pytest.raises(PbmError, match=cause):
        fetch(name, site, now, day)
    assert site.asked == []


def test_a_paged_reply_is_joined(serve):
    parts = (("ZA", "ZB"), ("ZC", "ZD"), ("ZE",))
    site = serve(*(reply(screener(*part, totalrecords=5)) for part in parts))
    page = read_page(fetch("nasdaq", site), "page")
    assert list(volumes(page)) == ["ZA", "ZB", "ZC", "ZD", "ZE"]
    assert [query["offset"] for query in site.queries()] == ["0", "2", "4"]


@pytest.mark.parametrize(
    ("name", "bodies", "cause"),
    [
        ("nasdaq", [""], "empty reply"),
        ("nasdaq", [screener()], "no stocks"),
        ("nasdaq", [{"data": None, "status": {"rCode": 400}}], "no stocks"),
        ("nasdaq", ["<html>Access Denied</html>"], "web page"),
        ("nasdaq", [screener("ZA", totalrecords=2)], "do not add up"),
        ("nasdaq", [screener("ZA", totalrecords=2), screener()], "stops before the last"),
        ("eoddata", [[]], "no list of stocks"),
        ("eoddata", [{"Message": "No data"}], "no list of stocks"),
        ("eoddata", ["<html>Access Denied</html>"], "web page"),
    ],
)
def test_a_reply_that_is_not_the_days_page(serve, name, bodies, cause):
    with pytest.raises(PbmError, match=cause):
        fetch(name, serve(*map(reply, bodies)))


def test_eoddata_has_past_days(serve):
    site = serve(reply(status=429), reply(quotes()))
    page = read_page(fetch("eoddata", site, "2025-01-01T00:00Z"), "page")
    assert (volumes(page), page.day) == ({"ZA": 52_900}, FRIDAY)
    assert site.asked[-1].startswith("/Quote/List/NYSE?")
    assert site.queries()[-1] == {"DateStamp": "2024-03-01", "ApiKey": KEY}


def test_eoddata_needs_a_key(serve):
    with pytest.raises(PbmError, match="environment variable PBM_EODDATA_KEY"):
        fetch("eoddata", serve(reply(quotes())), key=" ")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(f"{KEY} is wrong", 401), "check the key"),
        (reply(status=404), "may not have this day"),
        (reply(quotes(user=KEY)), "repeats the key"),
        (lambda handler: reply(quotes(link=handler.path))(handler), "repeats the key"),
        (lambda handler: handler.send_error(500, handler.path), "answered 500"),
        (lambda handler: handler.wfile.write(handler.path.encode()), "broke off"),
    ],
)
def test_the_key_is_never_shown_or_kept(serve, answer, cause):
    with pytest.raises(PbmError, match=cause) as caught:
        fetch("eoddata", serve(answer))
    assert "sesame" not in "".join(traceback.format_exception(caught.value))


def wait_for_a_page(folder, vendor):
    pbm("new", folder / "korea", "--scenario", "moscow/korea", "--vendor", vendor)
    table = Table(folder / "korea")
    for side, orders in [*SETUPS.items(), ("north", TWO_ATTACKS)]:
        table.play(side, orders, "2024-02-29T18:00-05:00")
    return table


def test_the_command_fetches_the_page_that_is_due_from_the_agreed_vendor(
    serve, tmp_path, monkeypatch
):
    monkeypatch.setenv("PBM_EODDATA_KEY", KEY)
    table, site = wait_for_a_page(tmp_path, "eoddata"), serve(reply(quotes()))
    for _ in range(2):
        result = pbm("pages", "fetch", table.path, "--url", site.url)
        assert result.exit_code == 0 and "2024-03-01.json" in result.stdout
    assert len(site.asked) == 1
    assert pbm("adjudicate", table.path).exit_code == 0
    assert table.json("audit")["rolls"][0]["symbol"] == "ZA"


def test_yesterdays_figures_are_not_saved_to_block_the_next_fetch(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("PBM_EODDATA_KEY", KEY)
    table = wait_for_a_page(tmp_path, "eoddata")
    days = [("2024-03-01", 12_600), ("2024-03-04", 12_600), ("2024-03-04", 12_300)]
    site = serve(*(reply(quotes(day, volume=shares)) for day, shares in days))
    command = ["pages", "fetch", table.path, "--url", site.url]
    pbm(*command)
    pbm("adjudicate", table.path)
    stale = pbm(*command)
    assert stale.exit_code == 1 and "was used for 2024-03-01" in stale.stderr
    assert pbm(*command).exit_code == pbm("adjudicate", table.path).exit_code == 0
    assert table.status["last_page"] == "2024-03-04"


def test_the_command_asks_for_a_file_if_it_cannot_fetch_from_the_vendor(serve, tmp_path):
    table, site = wait_for_a_page(tmp_path, "The Erewhon Times"), serve(reply())
    result = pbm("pages", "fetch", table.path, "--url", site.url)
    assert result.exit_code == 1 and "save the page by hand" in result.stderr and not site.asked


def test_a_reply_that_states_another_day_is_not_saved(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("PBM_EODDATA_KEY", KEY)
    table, site = wait_for_a_page(tmp_path, "eoddata"), serve(reply(quotes("2024-02-29")))
    result = pbm("pages", "fetch", table.path, "--url", site.url)
    assert "holds the sales of 2024-02-29" in result.stderr
    assert not list((table.path / "pages").glob("2024*"))


def mailed_eoddata_game(folder, monkeypatch, site):
    """It waits for 2025-11-28, when the market closed at 13:00."""
    monkeypatch.setenv("PBM_EODDATA_KEY", KEY)
    post = Postbag(folder)
    settings = folder / "mail.toml"
    settings.write_text(settings.read_text().replace("fetch = false", f'url = "{site.url}"'))
    post.now = at(date(2025, 11, 26), 18)
    game = post.set_up("--vendor", "eoddata")
    post.ask("north", TWO_ATTACKS)
    return post, game


@pytest.mark.usefixtures("no_pictures")
def test_eoddata_on_a_half_day_is_no_trouble(serve, tmp_path, monkeypatch):
    site = serve(reply(quotes("2025-11-28")))
    post, game = mailed_eoddata_game(tmp_path, monkeypatch, site)
    for hour, last_page in ((14, None), (18, None), (19, "2025-11-28")):
        post.now = at(date(2025, 11, 28), hour)
        post.run()
        assert (game.status["last_page"], post.trouble) == (last_page, [])


@pytest.mark.usefixtures("no_pictures")
def test_a_key_goes_only_to_its_own_vendor(serve, tmp_path, monkeypatch):
    relay, vendor = serve(reply(status=404)), serve(reply(quotes("2025-11-28")))
    monkeypatch.setitem(VENDORS, "eoddata", replace(VENDORS["eoddata"], base_url=vendor.url))
    post, game = mailed_eoddata_game(tmp_path, monkeypatch, relay)
    post.new("by-beacon", "--dice", "beacon")
    post.now = at(date(2025, 11, 28), 21)
    post.run()
    assert relay.asked == [] and game.status["last_page"] == "2025-11-28"


def test_an_address_elsewhere_gets_a_key_only_if_it_is_named_as_that_vendors():
    pages = Pages(url="https://relay.invalid")
    assert pages.url_for("eoddata", {"eoddata"}) is None
    assert pages.url_for("beacon", {"eoddata", "beacon"}) == "https://relay.invalid"
    pages = Pages(url="https://relay.invalid", eoddata_url="https://quotes.invalid")
    assert pages.url_for("eoddata", {"eoddata", "beacon"}) == "https://quotes.invalid"
