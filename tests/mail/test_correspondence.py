"""What players get: how many messages, how large, and with what at the top."""

import csv
import re
import shutil
from datetime import date, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import sync_playwright

from pbm.dice.calendar import closing_time
from pbm.referee.demo import example_named
from pbm.referee.office import open_game
from pbm.worlds.catalogue import load_world, scenarios
from tests.conftest import SETUPS, Table, pbm
from tests.support import correspondents
from tests.support.browser import launch
from tests.support.postbag import Postbag, address, said, text_of

BEFORE = {"north": (56, 15_345_059), "south": (55, 14_974_032)}
"""Messages and bytes for the same two turns, when each receipt and report was a message."""
ATTACK = "pass\nphase combat\nattack 0440 with NK-I1 NK-I2 NK-I3 NK-I4 NK-I5 NK-I6"
SCENARIOS = [scenario.id for scenario in scenarios()]
FIRST_SCENARIOS = ["moscow/korea", "red-star/01-tank-battle", "ww3/land", "gulf/gulf"]


@pytest.fixture
def bag(tmp_path):
    return Postbag(tmp_path / "club")


def attached(message):
    return [part.get_filename() for part in message.walk() if part.get_filename()]


def by_side(messages):
    inboxes = {message["To"].partition("@")[0]: message for message in messages}
    assert len(inboxes) == len(messages), "a side got two messages from one run"
    return inboxes


def test_two_turns_of_korea_take_half_the_messages_and_a_third_of_the_bytes(bag, capsys):
    inboxes, written = correspondents.play(bag, turns=2)
    for side, messages in inboxes.items():
        count, size = len(messages), correspondents.size_of(messages)
        with capsys.disabled():
            print(f"\n{side}: {count} messages, {size} bytes, {written[side]} round trips")
        assert count <= BEFORE[side][0] / 2 and size <= BEFORE[side][1] / 3
        maps = [
            p.get_content() for m in messages for p in m.walk() if "png" in p.get_content_type()
        ]
        assert len(set(maps)) == len(maps) > 1
        for message in messages:
            has_pad = any(name.endswith("-pad.html") for name in attached(message))
            assert has_pad == bool(re.search("your (move|answer) by", message["Subject"]))


@pytest.mark.slow
def test_messages_average_under_200_kb_over_a_game_of_korea(bag, capsys):
    inboxes, _ = correspondents.play(bag, turns=10)
    messages = [*inboxes["north"], *inboxes["south"]]
    average = correspondents.size_of(messages) / len(messages)
    with capsys.disabled():
        print(f"\n{len(messages)} messages, of {average:.0f} bytes on average")
    assert Table(bag.home / "korea").status["finished"] and average < 200_000


def test_receipt_note_and_form_come_in_one_message(bag, no_pictures):
    bag.new("korea")
    bag.run()
    for side, orders in SETUPS.items():
        bag.post(side, bag.letter(side, f"{orders}\nnote Good luck from the {side}"))
    north = by_side(bag.run())["north"]
    for part in ("1 from north (setup) is accepted", "luck from the south", "letter 3"):
        assert part in said(north)
    assert north["Subject"] == "korea turn 1: letter accepted; your move by Mon 9 Mar"


def test_each_side_holds_a_short_receipt_before_the_dice_exist(bag, no_pictures):
    game = bag.set_up()
    bag.post("north", bag.letter("north", ATTACK))
    inboxes = by_side(bag.run())
    with open_game(game.path) as office:
        receipt = office.referee.log.receipt(office.referee.log.entry_of_letter(3)).text()
    assert game.status["page_due"] and inboxes.keys() == {"north", "south"}
    for message in inboxes.values():
        assert receipt in text_of(message) and not message.is_multipart()
        assert "NK-" not in message["Subject"] and "0440" not in message["Subject"]
    assert len(text_of(inboxes["south"]).replace(receipt, "").strip().splitlines()) <= 4


@pytest.mark.parametrize(
    "scenario",
    [pytest.param(s, marks=[] if s in FIRST_SCENARIOS else pytest.mark.slow) for s in SCENARIOS],
)
def test_a_welcome_is_under_80_lines(bag, no_pictures, scenario):
    bag.new("game", scenario=scenario, sides=load_world(scenario).sides)
    for welcome in by_side(bag.run()).values():
        assert len(text_of(welcome).splitlines()) < 80
        for part in ("You play", "HOW TO WIN", "order pad", "reply"):
            assert part in said(welcome)


def test_the_example_game_is_played_by_replies_alone(bag, no_pictures, tmp_path):
    example, newest = example_named("korea"), {}
    with (example.folder / "post.csv").open() as post:
        rows = [(r["file"], datetime.fromisoformat(r["postmark"])) for r in csv.DictReader(post)]
    bag.now = rows[0][1] - timedelta(hours=1)
    game = bag.new(example.game)
    shutil.copytree(example.folder / "pages", game.path / "pages", dirs_exist_ok=True)

    def read_mail():
        newest.update(by_side(bag.run()))
        while day := game.status["page_due"]:
            bag.now = max(bag.now, closing_time(date.fromisoformat(day)) + timedelta(hours=1))
            newest.update(by_side(bag.run()))
            assert game.status["page_due"] != day, bag.trouble

    read_mail()
    for name, bag.now in rows:
        text = (example.folder / "letters" / name).read_text()
        side, orders = re.search(r"(?ms)^side (\w+)\nletter \d+\n(.*?^end$)", text).groups()
        bag.reply(newest[side], orders.strip())
        read_mail()
    assert pbm("demo", tmp_path / "demo").exit_code == 0
    by_hand = Table(tmp_path / "demo")
    assert game.status["finished"] and game.json("show") == by_hand.json("show")
    assert newest["north"]["Subject"].endswith("South won")
    assert pbm("audit", game.path).exit_code == 0


def test_templates_of_the_first_release_still_work_when_all_are_edited(bag, no_pictures, tmp_path):
    game = bag.new("korea")
    with ZipFile(Path(__file__).parents[1] / "frozen/0.1.0/games/korea.zip") as frozen:
        for name in frozen.namelist():
            if name.endswith(".j2"):
                path = game.path / "templates" / name.partition("templates/")[2]
                path.write_bytes(frozen.read(name) + b"{# edited #}")
    welcome = by_side(bag.run())["north"]
    assert "ORDERS" in text_of(welcome).upper() and len(text_of(welcome).splitlines()) > 200
    for side, orders in SETUPS.items():
        bag.post(side, bag.letter(side, f"{orders}\nnote Good luck"))
    north = by_side(bag.run())["north"]
    assert "is accepted" in said(north) and "Good luck" in said(north)
    assert "letter 3\nkey " in text_of(north)
    bag.reply(north, f"{ATTACK}\nend")
    bag.run()
    day = game.status["page_due"]
    bag.now = closing_time(date.fromisoformat(day)) + timedelta(hours=1)
    (game.path / "pages" / f"{day}.csv").write_bytes(correspondents.invent_page(day, 1))
    assert any("0440" in said(message) for message in bag.run())
    assert bag.trouble == [] and pbm("report", game.path, "--all").exit_code == 0


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", FIRST_SCENARIOS)
def test_a_phones_first_screen_has_result_standing_and_deadline(bag, chromium, scenario, tmp_path):
    game = bag.new("game", scenario=scenario, sides=load_world(scenario).sides)
    correspondents.play_to_a_battle(game)
    bag.run()
    side = game.status["due"][0]["side"]
    bag.post(address(side), "report")
    message = by_side(bag.run())[side]
    pages = [part for part in message.walk() if part.get_content_type() == "text/html"]
    for number, part in enumerate(p for p in pages if "-pad" not in (p.get_filename() or "")):
        for scheme in ("light", "dark"):
            page = chromium.new_page(viewport={"width": 390, "height": 720}, color_scheme=scheme)
            page.set_content(part.get_content())
            page.screenshot(path=tmp_path / f"{number}-{scheme}.png")
            for words in (r"lost|took|weakened", r"if the game ended|a secret", r"from you by"):
                box = page.get_by_text(re.compile(words)).first.bounding_box()
                assert box["y"] + box["height"] <= 720
            page.set_viewport_size({"width": 360, "height": 720})
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
