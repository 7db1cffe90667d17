"""`pbm play`: its guards, what it keeps, and whole games by clicks."""

import re
import socket
from urllib.request import urlopen

import pytest

from pbm.referee import table as tables
from pbm.web.play import Play
from tests.conftest import SETUPS, Table, pbm
from tests.reports import test_pad
from tests.support.browser import DESKTOP, PHONE
from tests.support.served import letter_on, pad_data, running, steps_in, visit

chromium = test_pad.chromium

HOST = "http://127.0.0.1:8978"


class Screen:
    def __init__(self, home):
        self.complaints = []
        self.play = Play(home, 8978, self.complaints.append)
        self.client = self.play.app.test_client()

    def get(self, path, **more):
        return visit(self.client, self.play.url + path, **more)

    def post(self, path, **more):
        return visit(self.client, self.play.url + path, "POST", **more)

    def send(self, seat, orders):
        letter = letter_on(self.get(seat).text, orders)
        return self.post(f"{seat}letter", json={"letter": letter})


NORTH, SOUTH = "games/korea/north/", "games/korea/south/"


@pytest.fixture
def screen(tmp_path):
    """The North, against the computer."""
    tables.start(tmp_path / "korea", "moscow/korea", "north")
    screen = Screen(tmp_path)
    yield screen
    assert screen.complaints == []


def test_the_first_page_offers_every_scenario_and_the_games_under_way(screen):
    page = screen.get("").text
    assert page.count('class="card"') == 26 and "Go on with korea" in page
    assert (
        page.index("Sicily 1943</h3>")
        < page.index("Tank Battle</h3>")
        < page.index("Korea Minigame</h3>")
    )
    assert screen.get("pictures/moscow/korea").mimetype == "image/webp"
    assert screen.get("pictures/../records.json").status_code == 404
    assert not re.search(r"""(src|href|action)=["']?(https?:)?//""", page + screen.get(NORTH).text)


def test_nothing_is_given_without_the_token_or_to_another_host_or_origin(screen, tmp_path):
    for path in ("", "x/", "x/games/korea/north/", "games/korea/north/"):
        assert screen.client.get(f"{HOST}/{path}").status_code == 404
    rebound = screen.play.url.replace("127.0.0.1", "games.example.org")
    assert screen.client.get(rebound).status_code == 403
    letter = {"letter": letter_on(screen.get(NORTH).text, SETUPS["north"])}
    for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
        assert (
            screen.post(f"{NORTH}letter", json=letter, headers={"Origin": origin}).status_code
            == 403
        )
    assert Table(tmp_path / "korea").status["letters"] == 1
    assert screen.post(f"{NORTH}letter", json=letter, headers={"Origin": HOST}).status_code == 200


def test_the_computers_seat_and_other_folders_are_not_to_be_had(screen):
    for path in (SOUTH, f"{SOUTH}results", "games/../north/", "games/%2e%2e/", "games/none/"):
        assert screen.get(path).status_code == 404
    letter = letter_on(screen.get(NORTH).text, "pass").replace("side north", "side south")
    assert "only letters from north" in screen.post(f"{NORTH}check", json={"letter": letter}).text


def test_a_double_click_starts_one_game_and_plays_one_letter(screen, tmp_path):
    form = {"scenario": "red-star/01-tank-battle", "side": "us", "nonce": "n", "option": "hidden"}
    assert [screen.post("", data=form).status_code for _ in range(2)] == [200, 200]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["korea", "tank-battle-1"]
    letter = {"letter": letter_on(screen.get(NORTH).text, SETUPS["north"])}
    outcomes = [screen.post(f"{NORTH}letter", json=letter).json["outcome"] for _ in range(2)]
    assert outcomes == ["accepted", "seen"] and Table(tmp_path / "korea").status["letters"] == 2


def test_the_check_is_the_referees_and_a_draft_outlives_the_server(screen, tmp_path):
    asked = {"letter": letter_on(screen.get(NORTH).text, "pass"), "draft": "{}", "number": "1"}
    assert "the border needs 9" in " ".join(screen.post(f"{NORTH}check", json=asked).json["faults"])
    assert pad_data(Screen(tmp_path).get(NORTH).text)["live"]["draft"] == "{}"
    screen.send(NORTH, SETUPS["north"])
    assert pad_data(screen.get(NORTH).text)["live"]["draft"] == ""


@pytest.mark.parametrize("body", [[], {"letter": 1}, {"letter": "\ud800"}, {"letter": "x" * 2**20}])
def test_a_request_that_is_no_letter_is_refused_in_words(screen, body):
    reply = screen.post(f"{NORTH}letter", json=body)
    assert reply.status_code in (400, 413, 422) and reply.json["text"]


def test_a_battle_is_a_step_with_its_own_map_and_can_be_taken_back(screen, tmp_path):
    game = Table(tmp_path / "korea")
    # With standing orders, no die can stop the game for a question between the two battles.
    for orders in (f"{SETUPS['north']}\nstanding auto", "pass"):
        screen.send(NORTH, orders)
    before = game.json("show")["units"]
    screen.send(NORTH, "attack 0440 with NK-I1 NK-I2 NK-I3\nattack 0441 with NK-I7 NK-I8 NK-I9")
    page = screen.get(f"{NORTH}results").text
    sections = page.split('class="step"')[1:]
    assert "Attack 1" in sections[0] and "Attack 2" not in sections[0] and "Attack 2" in sections[1]
    assert len({screen.get(NORTH + step).text for step in steps_in(page)[:2]}) == 2
    form = {"entry": re.search(r'name="entry" value="(\d+)"', page)[1]}
    for _ in range(2):  # the second click takes back no more
        assert "combat" in screen.post(f"{NORTH}take-back", data=form).text
    assert game.json("show")["units"] == before and game.json("audit")["ok"]


def test_a_game_with_real_dice_waits_for_them_and_takes_nothing_back(table):
    screen = Screen(table.path.parent)
    for orders in ("pass", "attack 0440 with NK-I1"):
        screen.send(NORTH, orders)
    page = screen.get(NORTH).text
    assert "waiting for the stock sales" in page and "Take back" not in page
    assert (
        screen.post(f"{NORTH}take-back", data={"entry": table.status["entry"]}).status_code == 409
    )


def test_two_people_have_a_cover_between_them(tmp_path):
    tables.start(tmp_path / "korea", "moscow/korea", tables.EVERYONE)
    screen = Screen(tmp_path)
    assert "Pass the screen to North" in screen.get("games/korea/").text
    screen.send(NORTH, SETUPS["north"])
    assert 'href="../">Pass the screen' in screen.get(NORTH).text
    cover = screen.get("games/korea/").text
    assert "Pass the screen to South" in cover and "NK-" not in cover


def test_a_port_in_use_gives_way_and_a_killed_game_goes_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port, game = taken.getsockname()[1], tmp_path / "korea"
        call = "play", game, "--scenario", "moscow/korea", "--side", "south", "--no-browser"
        with running(*call, "--port", port) as (process, url):
            assert f":{port}/" not in url
            process.kill()  # before the computer has written
    with running(*call, "--port", 0) as (_, url), urlopen(url) as reply:
        assert pad_data(reply.read().decode())["side"] == "south"
    assert Table(game).status["letters"] == 1 and (game / "reports" / "001-south.txt").exists()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("--scenario", "gulf/war"), "is a game of moscow/korea"),
        (("--side", "south"), "the seats are: north"),
        (("--option", "fog"), "is for a new game"),
    ],
)
def test_a_call_that_does_not_fit_the_game_is_explained(screen, tmp_path, words, complaint):
    result = pbm("play", tmp_path / "korea", *words)
    assert result.exit_code == 2 and complaint in result.output


@pytest.mark.slow
@pytest.mark.parametrize(("side", "device"), [("North", DESKTOP), ("South", PHONE)])
def test_korea_is_played_to_its_end_by_clicks(chromium, tmp_path, side, device):
    troubles, lessons = [], set()
    call = "play", "--no-browser", "--port", 0
    with running(*call, cwd=tmp_path) as (_, url), chromium.new_context(**device) as context:
        page = context.new_page()
        page.on("pageerror", troubles.append)
        page.on("response", lambda reply: reply.status >= 400 and troubles.append(reply.url))
        page.on("request", lambda asked: asked.url.startswith(url) or troubles.append(asked.url))
        page.goto(url)
        page.get_by_role("button", name=f"Play {side}").click()
        while True:
            page.wait_for_selector("#send")
            lessons.update(page.locator("#lesson p").all_text_contents())
            for suggest in page.get_by_role("button", name="Suggest").all():
                suggest.click()
            for answer in page.locator("[data-answer='1']").all():
                answer.click()
            page.click("#send")
            page.wait_for_selector("body.stepping")
            while page.is_visible("#next"):
                page.click("#next")
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            if not page.is_visible("#onward"):
                break
            page.click("#onward")
        assert "The game is over" in page.inner_text("footer")
    game = Table(tmp_path / "korea-1")
    assert troubles == [] and len(lessons) >= 4
    assert game.status["finished"] and game.status["rolls"] and game.json("audit")["ok"]
    assert pbm("report", game.path, "--book").exit_code == 0
