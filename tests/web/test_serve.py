"""`pbm serve`: a link gives one side's view, and takes its letters as mail would."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from urllib.request import Request, urlopen

import pytest

from pbm import limits
from pbm.errors import PbmError
from pbm.web.serve import Serve
from tests.conftest import SETUPS, pbm
from tests.support.postbag import Postbag, address, said, text_of
from tests.support.served import letter_on, running, steps_in, visit

pytestmark = pytest.mark.usefixtures("no_pictures")

URL = "https://games.example.org/pbm"
SETTINGS = f'tell = "tell@example.org"\n[web]\nurl = "{URL}"'
PAGES = ("", "results", "report", "report?first")
SECRET = "standing retreat toward 0843"


def link_in(message):
    return re.search(rf"{URL}/\S+", text_of(message))[0]


class Site:
    def __init__(self, home):
        self.bag, self.complaints = Postbag(home, SETTINGS), []
        self.game = self.bag.new("korea", "--option", "fog")
        self.links = {m["To"].partition("@")[0]: link_in(m) for m in self.bag.run()}
        self.client = Serve(home, 8979, lambda _: None, self.complaints.append).app.test_client()

    def get(self, side, page=""):
        return visit(self.client, self.links[side] + page)

    def post(self, side, letter, page="letter"):
        headers = {"Origin": "https://games.example.org"}
        return self.client.post(self.links[side] + page, json={"letter": letter}, headers=headers)

    def send(self, side, orders):
        return self.post(side, letter_on(self.get(side).text, orders))

    def mail(self):
        """The letters came by the real clock."""
        self.bag.now = datetime.now(UTC)
        return {message["To"]: message for message in self.bag.run()}


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "office")


def test_a_letter_is_taken_as_mail_would_take_it(site):
    site.send("south", SETUPS["south"])
    notes = "note Good luck\n\nnote to referee: Thanks"
    assert site.send("north", f"{SETUPS['north']}\n{notes}").json["outcome"] == "accepted"
    sent = site.mail()
    north, south = (sent[address(side)] for side in ("north", "south"))
    assert "BEGIN" in said(north) and "BEGIN" in said(south) and "Good luck" in said(south)
    assert "Thanks" in said(sent["tell@example.org"])
    assert (link_in(north), link_in(south)) == (site.links["north"], site.links["south"])
    assert site.links["north"] in north.get_body(("html",)).get_content()
    assert site.game.json("audit")["ok"]


def test_a_faulty_letter_or_a_repeat_is_answered_on_the_page_alone(site):
    good = letter_on(site.get("north").text, SETUPS["north"])
    assert site.send("north", "pass").status_code == 422
    assert [site.post("north", good).json["outcome"] for _ in range(2)] == ["accepted", "seen"]
    assert said(site.mail()[address("north")]).count("is accepted") == 1


def test_opening_a_link_changes_nothing(site):
    def files():
        return {p: p.read_bytes() for p in site.bag.home.rglob("*") if p.is_file()}

    before = files()
    for page in (*PAGES, "letter", "check"):
        site.get("north", page)
        site.client.head(site.links["north"] + page)
    assert files() == before


def test_a_link_gives_nothing_of_the_other_sides(site):
    site.send("south", SETUPS["south"] + SECRET)
    sealed = site.get("north").text + site.get("north", "results").text
    site.send("north", SETUPS["north"])
    pages = [site.get("north", page).text for page in PAGES]
    pages += [site.get("north", step).text for step in steps_in(pages[1])]
    theirs = "game korea\nside south\nletter 2\nreplace\npass\nend"
    answers = [site.post("north", theirs, page) for page in ("check", "letter")]
    assert all("only letters from north" in answer.text for answer in answers)
    everything = "".join([sealed, *pages])
    token = site.links["south"].split("/")[-2]
    for secret in (SECRET, site.bag.key("south"), site.bag.key("north"), token, address("south")):
        assert secret not in everything
    assert "SK-I9" not in sealed and SECRET in site.get("south", "report").text
    assert site.client.post(site.links["north"] + "take-back").status_code == 404


def test_without_a_good_link_every_page_is_the_same_404(site):
    token = site.links["north"].split("/")[-2]
    paths = [
        "",
        "korea/",
        "korea/north/",
        f"korea/{token[:-1]}/",
        f"other/{token}/",
        f"../{token}/",
    ]
    paths += [f"korea/{token}/step/99/0/1", "korea/%00/", f"korea/{token}/log.db", "mail.toml"]
    replies = [visit(site.client, f"{URL}/{path}") for path in paths]
    assert {(reply.status_code, reply.text) for reply in replies} == {(404, replies[0].text)}
    elsewhere = site.links["north"].replace("games.example.org", "evil.example.org")
    assert site.client.get(elsewhere).status_code == 403
    assert site.get("north").headers["Referrer-Policy"] == "no-referrer" and not site.complaints


def test_a_change_of_key_ends_the_link(site):
    assert pbm("referee", "key", site.game.path, "north", "--reason", "lost").exit_code == 0
    assert (site.get("north").status_code, site.get("south").status_code) == (404, 200)
    site.links["north"] = link_in(site.mail()[address("north")])
    assert site.get("north").status_code == 200


def test_a_link_that_is_copied_to_the_enemy_is_ended(site):
    site.bag.post("north", f"Look at {site.links['north']}", Cc=address("south"))
    site.bag.run()
    assert site.get("north").status_code == 404


def test_rates_are_limited_for_each_link_and_for_strangers(site):
    replies = [site.post("north", "x").status_code for _ in range(limits.LETTERS_A_MINUTE + 1)]
    assert replies[-2:] == [422, 429] and site.post("south", "x").status_code == 422
    for _ in range(limits.REQUESTS_A_MINUTE + 1):
        stranger = site.client.get(f"{URL}/none/none/")
    assert (stranger.status_code, site.get("north").status_code) == (429, 200)


@pytest.mark.parametrize(
    ("settings", "words"),
    [("", r"add \[web\]"), ('[web]\nurl = "http://games.example.org"', "https://")],
)
def test_an_office_needs_a_safe_public_address(tmp_path, settings, words):
    with pytest.raises(PbmError, match=words):
        Serve(Postbag(tmp_path / "office", settings).home, 8979, print, print)


@pytest.mark.slow
def test_fifty_players_at_once_lose_no_letter_and_no_token_is_logged(tmp_path):
    bag = Postbag(tmp_path / "office", SETTINGS)
    games = [bag.new(f"korea-{n}") for n in range(25)]
    seats = [(m["To"].partition("@")[0], link_in(m).removeprefix(f"{URL}/")) for m in bag.run()]
    with running("serve", bag.home, "--port", 0) as (process, url):

        def play(seat):
            side, path = seat
            with urlopen(url + path) as pad:
                body = json.dumps({"letter": letter_on(pad.read().decode(), SETUPS[side])}).encode()
            with urlopen(
                Request(f"{url}{path}letter", body, {"Content-Type": "application/json"})
            ) as reply:
                return json.load(reply)["outcome"]

        with ThreadPoolExecutor(50) as pool:
            assert list(pool.map(play, seats)) == ["accepted"] * 50
        process.terminate()
        log = process.stdout.read()
    assert [game.status["letters"] for game in games] == [2] * 25
    assert "fault" not in log and not any(path.split("/")[1] in log for _, path in seats)
