"""`pbm mail --check`. Every office here has `fetch = false`, or a source on this computer."""

from datetime import date, timedelta
from functools import partial

import pytest

from pbm.dice import beacon
from pbm.mail.run import run_once
from tests.conftest import pbm
from tests.dice import test_beacon, test_fetch
from tests.support.mailservers import PASSWORD, PASSWORD_ENV, REFEREE, write_settings
from tests.support.nasdaq import Nasdaq, invented_evenings
from tests.support.postbag import MONDAY, Postbag

pytest_plugins = ["tests.support.mailservers"]
serve = test_fetch.serve

NO_FETCH, TELL = "[pages]\nfetch = false", 'tell = "me@pbm.example"'
GOOD = b"Authentication-Results: mx7.pbm.example; dkim=pass header.d=pbm.example\r\n"


class Time:
    """Passes only while the check sleeps."""

    def __init__(self):
        self.now, self.meanwhile = MONDAY, lambda: None

    def sleep(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.meanwhile()


@pytest.fixture(autouse=True)
def time(monkeypatch):
    time = Time()
    monkeypatch.setattr("pbm.referee.postmarks.now", lambda: time.now)
    monkeypatch.setattr("pbm.cli.mail.time", time)
    return time


@pytest.fixture
def servers(mailservers, time):
    mailservers.smtp.clock = lambda: time.now
    return mailservers


def check(home, exit_code, *options):
    result = pbm("mail", home, "--check", *options)
    assert result.exit_code == exit_code, result.output
    assert PASSWORD not in result.output
    return result.output


def stamp(monkeypatch, dovecot, header):
    deliver = dovecot.deliver
    monkeypatch.setattr(dovecot, "deliver", lambda raw, time: deliver(header + raw, time))


def sender_check(name):
    return f'[sender_check]\nauthserv_id = "{name}"'


def test_a_sound_office_passes_and_the_next_run_is_not_troubled(servers, tmp_path, time):
    servers.write_settings(tmp_path, TELL, NO_FETCH)
    assert "arrived" in check(tmp_path, 0)
    assert [path.name for path in tmp_path.iterdir()] == ["mail.toml"]
    said = []
    assert run_once(tmp_path, said.append, said.append, lambda: time.now)
    assert (said, servers.smtp.kept) == ([], {})
    assert "arrived" in check(tmp_path, 0)


def test_both_refused_logins_are_told(servers, tmp_path, monkeypatch):
    servers.write_settings(tmp_path, NO_FETCH)
    monkeypatch.setenv(PASSWORD_ENV, "not-the-password")
    output = check(tmp_path, 1)
    assert output.count(f"the login of {REFEREE} was refused") == 2
    assert "not-the-password" not in output


def test_the_wait_is_bounded_and_an_older_test_does_not_count(servers, tmp_path, time):
    servers.write_settings(tmp_path, NO_FETCH)
    check(tmp_path, 0)
    servers.smtp.mailbox = None
    assert "did not arrive in 20 seconds" in check(tmp_path, 1, "--wait", 20)
    assert time.now == MONDAY + timedelta(seconds=20)


@pytest.mark.parametrize(
    ("head", "exit_code", "words"),
    [(b"", 0, "arrived"), (b"From: mailer-daemon@pbm.example\r\n\r\n", 1, "came back")],
)
def test_a_slow_message_or_its_bounce(servers, tmp_path, time, head, exit_code, words):
    servers.write_settings(tmp_path, NO_FETCH)
    servers.smtp.mailbox = None
    time.meanwhile = lambda: servers.imap.deliver(head + servers.smtp.kept[REFEREE][0], time.now)
    assert words in check(tmp_path, exit_code)
    assert run_once(tmp_path, print, pytest.fail, lambda: time.now)


@pytest.mark.parametrize(
    ("table", "header", "exit_code", "words"),
    [
        ("", GOOD, 0, 'authserv_id = "pbm.example"'),
        (sender_check("mx.google.com"), GOOD, 1, 'authserv_id = "pbm.example"'),
        (sender_check("pbm.example"), GOOD, 0, "pass (dkim=pass)"),
        (sender_check("pbm.example"), GOOD.replace(b"pass", b"fail"), 1, "fail (dkim=fail)"),
        (sender_check("pbm.example"), b"", 1, "no verdict"),
        (sender_check("pbm.example"), b"Authentication-Results: spf=pass\r\n", 1, "no name"),
    ],
)
def test_the_verdict(servers, tmp_path, monkeypatch, table, header, exit_code, words):
    servers.write_settings(tmp_path, NO_FETCH, table)
    stamp(monkeypatch, servers.imap, header)
    assert words in check(tmp_path, exit_code)


def test_a_provider_that_does_not_judge_its_own_mail_is_known_by_other_mail(servers, tmp_path):
    servers.write_settings(tmp_path, NO_FETCH, sender_check("pbm.example"))
    servers.imap.deliver(GOOD + b"From: friend@pbm.example\r\n\r\nHello\r\n", MONDAY)
    run_once(tmp_path, print, print, lambda: MONDAY)
    assert "other mail" in check(tmp_path, 0)


@pytest.mark.parametrize("kind", ["files", "maildir", "mbox"])
def test_a_mailbox_on_disk(tmp_path, kind):
    write_settings(tmp_path, f'[{kind}]\npath = "in"', NO_FETCH)
    assert f"check path in [{kind}]" in check(tmp_path, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["mail.toml"]
    for name in () if kind == "mbox" else ("new", "cur"):
        (tmp_path / "in" / name).mkdir(parents=True)
    (tmp_path / "in").touch()
    assert ("arrived" in check(tmp_path, 0)) == (kind != "mbox")
    assert not (tmp_path / "outbox").exists()


def test_a_missing_tell_and_a_password_that_others_can_read(servers, tmp_path):
    keys = {"password_env": None, "password_command": "cat password"}
    settings = partial(write_settings, tmp_path)
    tables = NO_FETCH, servers.imap.table(**keys), servers.smtp.table(password_env=None)
    (password := tmp_path / "password").write_text(PASSWORD)
    password.chmod(0o644)
    settings(*tables)
    output = check(tmp_path, 0)
    assert (output.count("chmod 600"), output.count("tell = ")) == (1, 1)
    password.chmod(0o600)
    settings(TELL, *tables)
    output = check(tmp_path, 0)
    assert (output.count("chmod 600"), output.count("tell = ")) == (0, 0)


@pytest.fixture
def site(time):
    days = date(2026, 2, 26), date(2026, 2, 27)
    with Nasdaq(invented_evenings(*zip(days, days, strict=True)), lambda: time.now) as site:
        yield site


def office(home, site, more=""):
    bag = Postbag(home)
    write_settings(home, '[files]\npath = "in"', f'[pages]\nurl = "{site.url}"\n{more}')
    return bag


def test_nasdaq_is_asked_for_its_listing_and_its_histories(tmp_path, site):
    office(tmp_path, site)
    assert "Nasdaq" in check(tmp_path, 0)
    assert {path.split("/")[2] for path in site.asked} == {"screener", "quote"}
    site.trouble = lambda request: request.answer("no", 403)
    assert "the dated histories" in check(tmp_path, 1)


def test_nothing_is_asked_if_pages_are_not_fetched(tmp_path, site):
    office(tmp_path, site, "fetch = false")
    check(tmp_path, 0)
    assert site.asked == []


def test_only_the_games_own_source_is_asked_and_no_game_changes(tmp_path, site):
    game = office(tmp_path, site).new("korea", "--dice", "beacon")
    site.trouble = lambda request: request.answer("no", 403)
    before = {path: path.read_bytes() for path in game.path.rglob("*") if path.is_file()}
    assert "beacon" in check(tmp_path, 1)
    assert [path.split("/")[1] for path in site.asked] == [beacon.CHAIN]
    assert before == {path: path.read_bytes() for path in game.path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("first", "exit_code", "words"),
    [("b", 0, "the beacon gave round 1000, with a good signature"), ("9", 1, "not quicknet's")],
)
def test_the_beacon_is_asked_for_a_signed_round(tmp_path, serve, time, first, exit_code, words):
    signature = first + test_beacon.ROUND_1000["signature"][1:]
    relay = serve(test_fetch.reply(test_beacon.ROUND_1000 | {"signature": signature}))
    office(tmp_path, relay).new("korea", "--dice", "beacon")
    time.now = test_beacon.DUE + timedelta(minutes=1)
    assert words in check(tmp_path, exit_code)
    assert relay.asked == [f"/{beacon.CHAIN}/public/1000"]


@pytest.mark.parametrize(("hours", "day"), [(0, "2026-02-27"), (1, "2026-03-02")])
def test_eoddata_is_asked_for_its_last_settled_day(tmp_path, serve, time, monkeypatch, hours, day):
    monkeypatch.setenv("PBM_EODDATA_KEY", test_fetch.KEY)
    vendor = serve(test_fetch.reply(test_fetch.quotes(day)))
    office(tmp_path, vendor, f'eoddata_url = "{vendor.url}"').new("korea", "--vendor", "eoddata")
    time.now += timedelta(hours=hours)  # its figures change until seven in New York
    output = check(tmp_path, 0)
    assert "EODData's NYSE quotes gave a listing" in output and test_fetch.KEY not in output
    assert vendor.queries() == [{"DateStamp": day, "ApiKey": test_fetch.KEY}]


def test_a_missing_key_and_a_damaged_game_are_told(tmp_path, site, monkeypatch):
    monkeypatch.delenv("PBM_EODDATA_KEY", raising=False)
    office(tmp_path, site).new("korea", "--vendor", "eoddata")
    (tmp_path / "junk").mkdir()
    (tmp_path / "junk" / "log.db").write_bytes(b"junk" * 2000)
    output = check(tmp_path, 1)
    assert "PBM_EODDATA_KEY" in output
    assert "is damaged" in output


def test_a_run_does_not_answer_the_test_even_if_the_referee_plays(tmp_path, no_pictures):
    bag = Postbag(tmp_path)
    bag.new("korea", "--player=north=referee@example.org", sides=["south"])
    bag.run()
    check(tmp_path, 0)
    assert (bag.run(), bag.trouble) == ([], [])


def test_options_that_do_not_go_together(tmp_path):
    Postbag(tmp_path)
    check(tmp_path, 2, "--watch", 5)
    assert pbm("mail", tmp_path, "--wait", 5).exit_code == 2
