"""A page counts only when something shows which day it is. Unless said, the pages are invented."""

import json
import sqlite3
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import pytest

from pbm.dice import history_check
from pbm.dice.history_check import Quote
from pbm.errors import PbmError
from pbm.referee import page_checks
from pbm.referee.office import open_game
from tests.conftest import SETUPS, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.market import needs_market, read
from tests.support.nasdaq import (
    Nasdaq,
    as_csv,
    at,
    invented_evenings,
    invented_rows,
    real_evenings,
    rolls_in,
)
from tests.support.postbag import Postbag, said, text_of

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY = (date(2026, 3, day) for day in range(2, 7))
ON_TIME = [(day, day) for day in (MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY)]
A_DAY_BEHIND = [(MONDAY, MONDAY), (TUESDAY, MONDAY), (WEDNESDAY, TUESDAY), (THURSDAY, WEDNESDAY)]
NO_TUESDAY = [(MONDAY, MONDAY), (TUESDAY, MONDAY), *ON_TIME[2:]]

pytestmark = pytest.mark.usefixtures("no_pictures")


@contextmanager
def office(folder, evenings):
    post = Postbag(folder, 'tell = "me@example.org"')
    with Nasdaq(evenings, lambda: post.now) as nasdaq:
        settings = folder / "mail.toml"
        settings.write_text(settings.read_text().replace("fetch = false", f'url = "{nasdaq.url}"'))
        yield post, nasdaq


def attack(post, name="korea"):
    """A new game, with the letters that make it wait for dice in the mailbox."""
    game = post.new(name)
    for side, orders in SETUPS.items():
        post.post(side, post.letter(side, orders, name))
    post.post("north", post.letter("north", f"letter 3\n{TWO_ATTACKS}", name, numbered=False))
    return game


def run_at(post, day, hour, minute=0):
    post.now = at(day, hour, minute)
    return post.run()


def assert_rolled_from(game, nasdaq):
    """Returns the day."""
    found = game.json("audit")
    (page,) = found["pages"]
    rolls, day = [(r["symbol"], r["die"]) for r in found["rolls"]], date.fromisoformat(page["day"])
    assert found["ok"] and page["dated_by"] == "history"
    assert rolls and rolls == rolls_in(nasdaq.days[day])[: len(rolls)]
    return day


@needs_market
@pytest.mark.slow
@pytest.mark.parametrize("month", ["2025-06", "2025-10"])
@pytest.mark.parametrize(
    ("hours", "history_lag"),
    [([(8, 0), (21, 0)], 2), ([(19, 30)], 2), ([(8, 0), (21, 0)], 15), ([(19, 30)], 15)],
    ids=["twice a day", "at 19:30", "twice, histories next morning", "19:30, next morning"],
)
def test_an_unattended_office_rolls_only_from_the_day_that_it_names(
    tmp_path, month, hours, history_lag
):
    evenings, games = real_evenings(month), []
    first, last = evenings[0].downloaded.date(), evenings[-1].downloaded.date()
    with office(tmp_path, evenings) as (post, nasdaq):
        nasdaq.history_lag = timedelta(hours=history_lag)
        for day in (first + timedelta(days) for days in range((last - first).days + 3)):
            post.now = at(day, 7)
            games += [(day, attack(post, f"korea-{day.day}"))] if day <= last else []
            for hour in hours:
                run_at(post, day, *hour)
    for accepted, game in games:
        if game.status["last_page"]:
            assert assert_rolled_from(game, nasdaq) > accepted
        else:
            assert date.fromisoformat(game.status["page_due"]) not in nasdaq.days
    assert sum(bool(game.status["last_page"]) for _, game in games) >= len(games) - 4


def test_a_listing_that_is_a_day_behind_is_taken_the_next_evening(tmp_path):
    with office(tmp_path, invented_evenings(*A_DAY_BEHIND)) as (post, nasdaq):
        game = attack(post)
        post.run()
        assert run_at(post, TUESDAY, 21) == [] and game.status["page_due"] == str(TUESDAY)
        waiting = run_at(post, WEDNESDAY, 12)
        assert [m["X-PBM-Kind"] for m in waiting] == ["delay", "delay"]
        assert "still waiting for the stock sales of 2026-03-03" in said(waiting[0])
        assert run_at(post, WEDNESDAY, 13) == []
        report = run_at(post, WEDNESDAY, 21)[0]
    assert assert_rolled_from(game, nasdaq) == TUESDAY and post.trouble == []
    assert "The page is dated by the vendor's histories of Z" in said(report)
    link = f"https://www.nasdaq.com/market-activity/stocks/{rolls_in(nasdaq.days[TUESDAY])[0][0]}"
    assert f"{link}/historical" in text_of(report)
    assert f'href="{link}/historical"' in report.get_body(("html",)).get_content()
    post.post("south", "report")
    (zipped,) = (p for p in post.run()[0].walk() if str(p.get_filename()).endswith("-pages.zip"))
    assert f"histories-{TUESDAY}.csv" in ZipFile(BytesIO(zipped.get_content())).namelist()
    with ZipFile(game.export()) as archive:
        rows = [json.loads(archive.read(n)) for n in archive.namelist() if n.startswith("log/")]
    (evidence,) = (page["evidence"] for entry in rows for page in entry.get("pages", ()))
    assert {line.split(",")[1] for line in evidence.split()[1:]} >= {str(MONDAY), str(TUESDAY)}


def test_a_day_that_is_never_listed_moves_the_dice_by_an_entry(tmp_path):
    with office(tmp_path, invented_evenings(*NO_TUESDAY)) as (post, nasdaq):
        game = attack(post)
        post.run()
        run_at(post, TUESDAY, 21)
        told = {m["To"]: said(m) for m in run_at(post, WEDNESDAY, 21)}
        for side in SETUPS:
            assert "moves the dice from 2026-03-03 to 2026-03-05" in told[f"{side}@example.org"]
        assert "the dice move to 2026-03-05" in told["me@example.org"]
        run_at(post, THURSDAY, 21)
    assert assert_rolled_from(game, nasdaq) == THURSDAY
    assert any("2026-03-03 could not be had" in claim for claim in game.json("audit")["trusted"])


@pytest.mark.parametrize(("hour", "day_taken"), [(17, WEDNESDAY), (19, TUESDAY)])
def test_an_office_that_runs_once_a_day_gets_its_page(tmp_path, hour, day_taken):
    evenings = [replace(e, downloaded=at(e.holds, 16, 20)) for e in invented_evenings(*ON_TIME)]
    with office(tmp_path, evenings) as (post, nasdaq):
        game = attack(post)
        post.run()
        for day in (TUESDAY, WEDNESDAY):
            run_at(post, day, hour, 30)
            assert bool(game.status["last_page"]) == (day >= day_taken)
    assert assert_rolled_from(game, nasdaq) == TUESDAY and post.trouble == []


def wrong_prices(handler):
    rows = [{"date": f"03/0{day}/2026", "close": "$1.00", "volume": "9"} for day in (3, 2)]
    handler.answer(json.dumps({"data": {"tradesTable": {"rows": rows}}}))


@pytest.mark.parametrize(
    "trouble",
    [
        lambda handler: None,
        lambda handler: handler.server.closing.wait(2),
        lambda handler: handler.answer("Access Denied", 403),
        lambda handler: handler.answer("<html>Are you a robot?</html>"),
        lambda handler: handler.answer('{"data": null}'),
        lambda handler: handler.answer('{"data": {"tradesTable": {"rows": [7, {"date": []}]}}}'),
        wrong_prices,
    ],
    ids=["down", "slow", "blocked", "a web page", "null", "odd rows", "wrong prices"],
)
def test_without_histories_nothing_is_rolled_until_they_are_back(tmp_path, monkeypatch, trouble):
    with office(tmp_path, invented_evenings(*ON_TIME)) as (post, nasdaq):
        game = attack(post)
        post.run()
        with monkeypatch.context() as patch:
            patch.setattr("pbm.dice.vendors._HISTORY_SECONDS", 0.5)
            nasdaq.trouble = trouble
            assert [m["To"] for m in run_at(post, TUESDAY, 21)] == ["me@example.org"]
            run_at(post, WEDNESDAY, 21)
        assert game.status["rolls"] == 0 and "dated histories" in post.trouble[0]
        nasdaq.trouble = None
        run_at(post, THURSDAY, 21)
    assert assert_rolled_from(game, nasdaq) == TUESDAY


def test_the_vendor_is_asked_once_for_all_games_and_is_not_pressed(tmp_path):
    with office(tmp_path, invented_evenings(*A_DAY_BEHIND)) as (post, nasdaq):
        games = [attack(post, name) for name in ("korea-1", "korea-2")]
        post.run()
        for minute in range(0, 60, 10):
            run_at(post, TUESDAY, 21, minute)
        assert len(nasdaq.asked) == 3 * (1 + 5)
        nasdaq.asked.clear()
        run_at(post, WEDNESDAY, 21)
    assert len(nasdaq.asked) == len(set(nasdaq.asked)) == 1 + 5
    assert [assert_rolled_from(game, nasdaq) for game in games] == [TUESDAY, TUESDAY]


def test_a_file_saved_before_its_day_is_not_taken_and_blocks_nothing(tmp_path):
    with office(tmp_path, invented_evenings(*ON_TIME)) as (post, nasdaq):
        game = attack(post)
        post.run()
        (game.path / "pages" / f"{TUESDAY}.csv").write_text(as_csv(invented_rows(MONDAY)))
        run_at(post, TUESDAY, 16, 5)
        assert game.status["rolls"] == 0
        run_at(post, TUESDAY, 21)
    assert assert_rolled_from(game, nasdaq) == TUESDAY
    assert (game.path / "pages" / f"refused-{TUESDAY}.csv").exists()


@pytest.fixture
def live(table, monkeypatch):
    """A game run by hand that waits for Tuesday's page. It is Wednesday morning."""
    table.now = at(MONDAY, 18)
    clocked = partial(open_game, clock=lambda: table.now)
    monkeypatch.setattr("pbm.referee.office.open_game", clocked)
    assert pbm("adjudicate", table.path, table.letter("north", TWO_ATTACKS)).exit_code == 0
    table.now, table.file = at(WEDNESDAY, 8), table.path / "pages" / f"{TUESDAY}.csv"
    return table


def dated_by(game):
    found = game.json("audit")
    assert found["ok"]
    return [page["dated_by"] for page in found["pages"]]


def test_a_page_saved_by_hand_is_taken_once_it_is_dated(live):
    live.file.write_text(as_csv(invented_rows(TUESDAY)))
    refused = pbm("adjudicate", live.path)
    assert refused.exit_code == 1 and "Nothing shows which day it holds" in refused.output
    live.now = at(FRIDAY, 21)  # long after the listing has moved on
    with Nasdaq(invented_evenings(*ON_TIME), lambda: live.now) as nasdaq:
        assert str(live.file) in pbm("pages", "fetch", live.path, "--url", nasdaq.url).output
    assert pbm("adjudicate", live.path).exit_code == 0
    assert assert_rolled_from(live, nasdaq) == TUESDAY


def test_the_histories_of_one_page_do_not_date_another(live):
    with Nasdaq(invented_evenings(*ON_TIME), lambda: live.now) as nasdaq:
        pbm("pages", "fetch", live.path, "--url", nasdaq.url)
    live.file.with_suffix(".json").write_text(as_csv(invented_rows(MONDAY)))
    assert "it holds the figures of 2026-03-02" in pbm("adjudicate", live.path).output


def test_whoever_overrules_a_page_of_another_day_is_seen_to(live):
    live.file.write_text(as_csv(invented_rows(MONDAY)))
    with Nasdaq(invented_evenings(*A_DAY_BEHIND), lambda: live.now) as nasdaq:
        assert pbm("pages", "fetch", live.path, "--url", nasdaq.url).exit_code == 1
    assert "it holds the figures of 2026-03-02" in pbm("adjudicate", live.path).output
    pbm("referee", "overrule", live.path, "--reason", "I like it")
    assert "it holds the figures of 2026-03-02" in live.report("south")


def test_the_referee_can_vouch_for_an_undated_page(live):
    live.file.write_text(as_csv(invented_rows(TUESDAY)))
    assert pbm("referee", "overrule", live.path, "--reason", "I saved it").exit_code == 0
    assert dated_by(live) == ["overruled"]
    assert "Nothing dates the page but the referee's word" in live.report("south")


@pytest.mark.parametrize(
    ("title", "how"), [(f"NYSE, {TUESDAY}", "itself"), ("Invented", "invented")]
)
def test_a_page_that_states_its_day_or_is_invented_needs_no_history(live, title, how):
    live.file.write_text(f"{title}\n{as_csv(invented_rows(TUESDAY))}")
    assert pbm("adjudicate", live.path).exit_code == 0
    assert dated_by(live) == [how]


def test_a_declared_postmark_vouches_for_its_own_dice_alone(table):
    table.play("north", TWO_ATTACKS)
    with open_game(table.path) as game:
        assert page_checks.is_declared(game.referee.log)
    assert pbm("referee", "postpone", table.path, "--reason", "lost").exit_code == 0
    with open_game(table.path) as game:
        assert not page_checks.is_declared(game.referee.log)


def test_an_old_game_takes_an_undated_page_and_its_dice_never_move_to_the_present(table):
    table.play("north", TWO_ATTACKS)
    with Nasdaq(invented_evenings(*ON_TIME), lambda: at(FRIDAY, 21)) as nasdaq:
        assert "by hand" in pbm("pages", "fetch", table.path, "--url", nasdaq.url).stderr
    (table.path / "pages" / "1978-06-06.csv").write_text("symbol,volume\nZZA,12100\n")
    assert pbm("adjudicate", table.path).exit_code == 0
    assert dated_by(table) == ["declared"]


def test_fetching_by_hand_moves_the_dice_when_the_day_has_gone(live):
    live.now = at(THURSDAY, 21)
    with Nasdaq(invented_evenings(*ON_TIME), lambda: live.now) as nasdaq:
        result = pbm("pages", "fetch", live.path, "--url", nasdaq.url)
    assert result.exit_code == 0 and "gone on to 2026-03-05" in result.output
    assert live.status["page_due"] == str(FRIDAY) and live.json("audit")["ok"]


@pytest.mark.parametrize("claim", ["history", "itself", "declared", "overruled"])
def test_the_audit_checks_what_a_page_is_said_to_be_dated_by(live, monkeypatch, claim):
    live.file.write_text(as_csv(invented_rows(MONDAY)))
    quotes = {
        r["symbol"]: Quote(Decimal(r["lastsale"][1:]), None) for r in invented_rows(TUESDAY, 5)
    }
    (live.path / "pages" / f"histories-{TUESDAY}.csv").write_text(
        history_check.evidence_for(TUESDAY, {TUESDAY: quotes})
    )
    monkeypatch.setattr(page_checks, "_dating", lambda *_: (claim, None))
    assert pbm("adjudicate", live.path).exit_code == 0
    assert f"dated by `{claim}`, and that does not date it" in live.json("audit")["problems"][0]


def test_a_page_of_the_first_release_is_of_unknown_date(live, monkeypatch):
    live.file.write_text(as_csv(invented_rows(TUESDAY)))
    monkeypatch.setattr(page_checks, "_dating", lambda *_: (None, None))
    pbm("adjudicate", live.path)
    with sqlite3.connect(live.path / "log.db") as db:
        db.executescript(
            "ALTER TABLE pages DROP dated_by; ALTER TABLE pages DROP evidence;"
            "DROP TABLE files; PRAGMA user_version = 1"
        )
    assert dated_by(live) == ["unknown"]


def day_of(closes, volumes=(1000, 2000, 3000, 4000, 5000)):
    pairs = zip("ABCDE", closes, volumes, strict=False)
    return {symbol: Quote(Decimal(close), volume) for symbol, close, volume in pairs}


PAGE = "symbol,close,volume\nA,1,1000\nB,2,2000\nC,3,3000\nD,4,4000\nE,5,5000\n"
OTHER = day_of("67899", (700, 700, 700, 700, 700))


@pytest.mark.parametrize(
    ("tuesday", "monday", "fault"),
    [
        (day_of("12345"), OTHER, None),
        (day_of("12349"), OTHER, None),
        (day_of("12345", (1100, 2200, 3300, None, None)), OTHER, None),
        (day_of("12399"), OTHER, "no day"),
        (day_of("12"), OTHER, "do not have"),
        (day_of("12345", (4000, 8000, 12000, 16000, 20000)), OTHER, "no day"),
        (OTHER, day_of("12345"), "figures of 2026-03-02"),
        (day_of("12345"), day_of("12345"), "as well"),
        (day_of("12345", [None] * 5), day_of("67899"), "as well"),
    ],
)
def test_a_page_must_match_its_day_and_no_neighbour(tuesday, monday, fault):
    stored = history_check.evidence_for(TUESDAY, {TUESDAY: tuesday, MONDAY: monday})
    found = history_check.why_not_of(TUESDAY, read(PAGE), history_check.read_evidence(stored))
    assert fault in found if fault else found is None


def test_a_page_without_prices_is_dated_by_its_volumes():
    page = read("symbol,volume\nA,1000\nB,2000\nC,3000\nD,4000\nE,5050\n")
    assert history_check.days_held(page, {TUESDAY: day_of("12345"), MONDAY: OTHER}) == [TUESDAY]


@pytest.mark.parametrize("text", ["", "a,b\n", "symbol,date,close,volume\nA,today,1,1\n"])
def test_damaged_histories_are_named(text):
    with pytest.raises(PbmError, match="dated histories"):
        history_check.read_evidence(text)
