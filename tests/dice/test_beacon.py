"""Dice from drand's quicknet."""

import json
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice
from threading import Thread

import pytest

from pbm.dice import beacon
from pbm.errors import PbmError
from tests.conftest import SETUPS, SHARED, Table, pbm
from tests.dice.test_fetch import Site
from tests.dice.test_fetch import reply as answer
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import Postbag

ROUND_1000 = {
    "round": 1000,
    "signature": "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b1957"
    "6350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
}
RANDOMNESS = bytes.fromhex("fe290beca10872ef2fb164d2aa4442de4566183ec51c56ff3cd603d930e54fdd")
DUE = datetime.fromtimestamp(1692806364, UTC)
AN_HOUR_BEFORE = (DUE - timedelta(hours=1)).isoformat()


def reply(**changes):
    return json.dumps(ROUND_1000 | changes).encode()


def die(index):
    """By the method in docs/archivist/dice.md."""
    digest = sha256(RANDOMNESS + index.to_bytes(4, "big")).hexdigest()
    return (int(digest[:8], 16) - 1) % 6 + 1


@pytest.fixture
def bound(tmp_path):
    """A game that waits for round 1000."""
    pbm("new", tmp_path / "korea", "--scenario", "moscow/korea", "--dice", "beacon")
    table = Table(tmp_path / "korea")
    for side, orders in [*SETUPS.items(), ("north", TWO_ATTACKS)]:
        table.play(side, orders, AN_HOUR_BEFORE)
    return table


@pytest.mark.parametrize(("seconds", "number"), [(63, 999), (62, 1000), (60, 1000), (59, 1001)])
def test_the_round_is_the_first_at_least_a_minute_after_the_receipt(seconds, number):
    assert beacon.round_after(DUE - timedelta(seconds=seconds), timedelta(minutes=1)) == number


def test_the_real_rounds_verify():
    if not (path := SHARED / "market" / "drand-quicknet.json").exists():
        pytest.skip("real rounds are not shipped; expected in ../shared/market")
    for real in json.loads(path.read_text())["rounds"]:
        found = beacon.read_round(json.dumps(real).encode(), "round")
        assert found.randomness.hex() == real["randomness"]
        assert beacon.time_of(found.number).timestamp() == real["unix_time"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (reply(round=1001), "not quicknet's for round 1001"),
        (reply(signature="b" + ROUND_1000["signature"][1:-1] + "8"), "not quicknet's"),
        (reply(signature="9" + ROUND_1000["signature"][1:]), "not quicknet's"),
        (reply(signature="c0" + "0" * 94), "not quicknet's"),
        (reply(randomness="00" * 32), "not the hash of its signature"),
        (reply(signature="abc"), "96 hexadecimal digits"),
        (reply(round="1000"), "needs JSON"),
        (b"<html>502</html>", "needs JSON"),
        (b"[]", "needs JSON"),
    ],
)
def test_a_forged_or_broken_round_is_refused(data, cause):
    with pytest.raises(PbmError, match=cause):
        beacon.read_round(data, "1000.json")


def test_a_round_gives_even_faces():
    dice = [r.die for r in islice(beacon.rolls_of(beacon.read_round(reply(), "")), 60_000)]
    assert dice[:50] == [die(index) for index in range(1, 51)]
    assert all(abs(dice.count(face) - 10_000) < 365 for face in range(1, 7))  # four deviations


def test_a_game_rolls_with_its_round_and_is_witnessed_by_it(bound):
    assert bound.status["page_due"] == 1000
    assert "binds the dice to beacon round 1000" in bound.report("south")
    (bound.path / "pages" / "1000.json").write_bytes(reply())
    assert pbm("adjudicate", bound.path).exit_code == 0
    found = json.loads(pbm("audit", bound.export(), "--json").stdout)
    assert found["grades"] == ["consistent", "witnessed"]
    dice = [roll["die"] for roll in found["rolls"]]
    assert dice and dice == [die(index) for index in range(1, len(dice) + 1)]
    assert "figure #1 of round 1000" in bound.report("north")
    printed = json.loads(pbm("dice", bound.path / "pages" / "1000.json", "--json").stdout)
    assert printed["rolls"][0]["die"] == die(1)


def test_a_genuine_round_that_is_not_the_one_due_is_refused(tmp_path):
    pbm("new", tmp_path / "b" / "korea", "--scenario", "moscow/korea", "--dice", "beacon")
    late = Table(tmp_path / "b" / "korea")
    for side, orders in [*SETUPS.items(), ("north", TWO_ATTACKS)]:
        late.play(side, orders, DUE.isoformat())
    (late.path / "pages" / "2200.json").write_bytes(reply())
    assert "holds round 1000, and round 2200 is due" in pbm("adjudicate", late.path).output


def test_a_beacon_game_names_no_day_and_moves_no_round(bound):
    assert "can always be fetched" in bound.try_act("postpone").stderr
    bound.act("rewind", 3, time=AN_HOUR_BEFORE)
    result = bound.send(bound.letter("north", "dice 2023-08-24\npass"), AN_HOUR_BEFORE)
    assert "leave out the `dice` line" in result.output


def test_the_round_is_fetched_from_a_relay(bound):
    asked = []

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(reply(round=999) if len(asked) == 1 else reply())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Relay) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        command = ["pages", "fetch", bound.path, "--url", f"http://127.0.0.1:{server.server_port}"]
        forged = pbm(*command)
        assert forged.exit_code == 1 and not list((bound.path / "pages").iterdir())
        assert pbm(*command).exit_code == 0
        server.shutdown()
    assert asked[-1] == f"/{beacon.CHAIN}/public/1000"
    pbm("adjudicate", bound.path)
    assert bound.status["last_page"] == 1000


def test_each_public_relay_is_tried_in_turn(bound, monkeypatch):
    replies = answer(status=503), answer(reply(round=999).decode()), answer(reply().decode())
    with Site(replies) as site:
        Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(beacon, "RELAYS", [f"{site.url}/{name}" for name in "abcd"])
        assert pbm("pages", "fetch", bound.path).exit_code == 0
        site.shutdown()
    assert [path.split("/")[1] for path in site.asked] == ["a", "b", "c"]


@pytest.mark.parametrize(("options", "minutes"), [((), 60), (("--delay", 5), 5)])
def test_a_receipt_sent_by_hand_has_time_to_arrive_before_its_round(tmp_path, options, minutes):
    pbm("new", tmp_path / "korea", "--scenario", "moscow/korea", "--dice", "beacon", *options)
    table = Table(tmp_path / "korea")
    for side, orders in [*SETUPS.items(), ("north", TWO_ATTACKS)]:
        table.play(side, orders, DUE.isoformat())
    assert table.status["page_due"] == 1000 + minutes * 20
    assert f"at least {minutes} minutes after" in table.report("north", "--at", 0)


@pytest.mark.usefixtures("no_pictures")
def test_a_receipt_that_is_mailed_at_once_needs_only_a_minute(tmp_path):
    post = Postbag(tmp_path)
    post.now = DUE - timedelta(minutes=1)
    game = post.set_up("--dice", "beacon")
    post.ask("north", TWO_ATTACKS)
    (game.path / "pages" / "1000.json").write_bytes(reply())
    post.now = DUE
    post.run()
    assert game.status["last_page"] == 1000 and game.json("audit")["ok"]
