"""The order pad, clicked in real Chromium. `pbm check` has the last word on what it writes."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import POSTMARK, SETUPS, Table, pbm
from tests.support.browser import DESKTOP, PHONE, Pad, launch


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def open_pad(chromium):
    contexts = []

    def opened(game, side, device=DESKTOP):
        contexts.append(chromium.new_context(**device, offline=True))
        path = game.path / "reports" / f"{game.status['letters']:03}-{side}-pad.html"
        return Pad(contexts[-1], path, touch=device is PHONE)

    yield opened
    for context in contexts:
        context.close()


def check(game, pad):
    file = game.path.parent / "clicked.txt"
    file.write_text(pad.letter, encoding="utf-8")
    result = pbm("check", game.path, file, "--postmark", POSTMARK)
    assert result.exit_code == 0, result.output
    return result.output


def send(game, pad):
    said = check(game, pad)
    assert game.send(game.path.parent / "clicked.txt").exit_code == 0
    return said


@pytest.fixture
def at_war(table):
    table.play("north", "move NK-A1 NK-A2 to 0439\nmove NK-I1 NK-I2 to 0539\nfly NK-F1 0440")
    table.play("south", "pass")
    return table


def test_a_set_up_is_clicked_out(fresh, open_pad):
    pad = open_pad(fresh, "south")
    lines = (line.split() for line in SETUPS["south"].strip().splitlines())
    places = {unit: words[-1] for words in lines for unit in words[1:-1]}
    pad.chip("SK-F1")
    assert "0341" in pad.marked() and pad.marked().isdisjoint({"0440", "0539"})  # its own airbases
    for _ in places:  # each comes to hand when the last is placed
        pad.hex(places[re.search(r"marked hex for (\S+)\.", pad.panel)[1]])
    assert "Off the map: 0 left" in pad.panel
    send(fresh, pad)
    fresh.play("north", SETUPS["north"])
    assert {unit: fresh.hex_of(unit) for unit in places} == places


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_move_letter_is_clicked_out(table, open_pad, device):
    pad = open_pad(table, "north", device)
    assert pad.orders == ["pass"]
    pad.counter("NK-A1", "0539")
    assert "0538" in pad.marked() and pad.marked().isdisjoint({"0439", "0440", "0144"})
    pad.chip("NK-A2")
    pad.counter("NK-I1", "0439")
    assert "0439 (Kaesong) can hold 3 land units" in pad.panel and pad.orders == ["pass"]
    pad.press("Send NK-A1 NK-A2 there, and move others out")
    assert pad.owed.startswith("Not ready. 0439 (Kaesong) can hold 3 land units")
    pad.counter("NK-I2", "0439")
    pad.hex("0539")
    assert pad.owed == "Ready to send."
    pad.counter("NK-F1", "0539")
    pad.hex("0440")
    pad.counter("NK-F2", "0539")
    pad.press("ferry")
    pad.hex("0740")
    moves = ["move NK-A1 NK-A2 to 0439", "move NK-I1 NK-I2 to 0539", "fly NK-F1 to 0440"]
    assert pad.orders == [*moves, "ferry NK-F2 to 0740"]
    pad.press("Undo")
    assert pad.orders == moves
    send(table, pad)
    assert table.hex_of("NK-A2") == "0439"
    assert pad.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_attack_letter_is_clicked_out_with_its_contingencies(at_war, open_pad):
    pad = open_pad(at_war, "north")
    assert {"0440", "0441", "0542"} <= pad.marked("target")
    pad.hex("0440")
    pad.chip("NK-F1")
    assert "2.5 to 2 is 1-1" in pad.panel  # 11.33: air alone is halved
    pad.counter("NK-A1", "0439")
    pad.chip("NK-A2")
    assert "8.5 to 2 is 4-1" in pad.panel and "No retreat is given for D1, D2" in pad.panel
    pad.press("Defender retreats")
    assert "0439" not in pad.marked() and "0341" in pad.marked()
    pad.hex("0341")
    assert "0241" not in pad.marked()  # 11.63: it is occupied, and 0342 is not
    pad.hex("0342", "0242")
    assert "No retreat is given" not in pad.panel
    pad.press("Advance into 0440", "NK-A2", "Ex", "De")
    pad.press("Pursue on D2 or D3")
    assert pad.marked() == {"0341"}
    pad.hex("0341")
    pad.press("Fill in the rest")
    assert pad.orders[:2] == [
        "attack 0440 with NK-F1 NK-A1 NK-A2",
        "  defender retreats 0341 0342 0242",
    ]
    assert "  on Ex De advance NK-A1 to 0440" in pad.orders
    assert "  on D2 D3 advance NK-A1 to 0341" in pad.orders

    pad.hex("0542")
    pad.press("Attack with all", "Fill in the rest")
    assert "Earlier attacks may change these odds." in pad.panel
    pad.press("Earlier")
    assert [line[:11] for line in pad.orders if line[0] != " "] == ["attack 0542", "attack 0440"]
    said = send(at_war, pad)
    assert "8.5 to 2 is 4-1" in said and "no retreat covers" not in said


def test_a_draft_as_the_first_release_stored_it_opens_whole(at_war, open_pad):
    pad = open_pad(at_war, "north")
    pad.hex("0440")
    pad.counter("NK-A1", "0439")
    pad.chip("NK-A2")
    pad.press("Defender retreats")
    pad.hex("0341")
    letter, [(key, stored)] = pad.letter, pad.page.evaluate("Object.entries(localStorage)")
    old = re.sub(r'"clause(s?)":', r'"rider\1":', stored)
    assert '"rider":' in old and "0341" in letter
    pad.page.evaluate("([key, old]) => localStorage.setItem(key, old)", [key, old])
    pad.page.reload()
    assert pad.letter == letter


def test_unfinished_work_survives_a_reload_and_can_be_saved_copied_or_mailed(table, open_pad):
    pad = open_pad(table, "north")
    pad.counter("NK-I22", "0641")
    pad.hex("0740")
    pad.press("Type")
    pad.page.click("#typing >> text=Standing orders")
    pad.press("standing auto")
    pad.page.keyboard.type("\n# </pre><script>alert(1)</script> & more")
    letter = pad.letter
    assert pad.orders[:2] == ["move NK-I22 to 0740", "standing auto"] and "<script>" in letter
    pad.page.reload()
    assert pad.letter == letter
    check(table, pad)
    with pad.page.expect_download() as saving:
        pad.press("Save")
    assert saving.value.path().read_text() == letter
    assert saving.value.suggested_filename == "korea-3-north.txt"
    link = urlsplit(pad.page.get_attribute("#mail", "href"))
    assert (link.scheme, parse_qs(link.query)["body"]) == ("mailto", [letter.replace("\n", "\r\n")])
    pad.press("Copy", "Type")
    pad.page.fill("#typed", "")
    pad.page.keyboard.press("ControlOrMeta+V")
    assert pad.page.input_value("#typed") == letter


def test_a_question_is_answered_with_a_click(at_war, open_pad):
    at_war.play("north", "attack 0440 with NK-A2 NK-I4")
    at_war.page(3)  # A1, with no path given
    pad = open_pad(at_war, "south")
    pad.page.click("[data-answer='2']")
    assert pad.orders == ["answer 2"]
    check(at_war, pad)


def test_the_nato_pad_is_small_and_pans_and_zooms_without_redrawing(tmp_path, open_pad):
    game = Table(tmp_path / "nato")
    assert pbm("new", game.path, "--scenario", "moscow/nato").exit_code == 0
    while [(d["side"], d["kind"]) for d in game.status["due"]] != [("ussr", "movement")]:
        if game.status["page_due"]:
            game.page(*[1] * 20)
        else:
            game.play(game.status["due"][0]["side"], "standing auto")
    assert max(path.stat().st_size for path in game.path.glob("reports/*-pad.html")) < 1_500_000
    pad = open_pad(game, "ussr")
    watch = """window.edits = 0; new MutationObserver(found => edits += found.length)
        .observe(document.getElementById('world'), {subtree: true, childList: true})"""
    pad.page.evaluate(watch)
    (x, y), apart = pad.point("2208"), pad.point("2209")[0] - pad.point("2208")[0]
    pad.drag(-200, -90)
    assert pad.point("2208") == pytest.approx((x - 200, y - 90), abs=1)
    pad.press("Zoom in")
    assert pad.point("2209")[0] - pad.point("2208")[0] == pytest.approx(1.4 * apart, abs=1)
    assert pad.page.evaluate("edits") == 0 and pad.orders == ["pass"]


def test_the_same_pad_writes_the_letters_of_another_game(tmp_path, open_pad):
    game, scenario = Table(tmp_path / "ten"), "red-star/10-airmobile-attack"
    assert pbm("new", game.path, "--scenario", scenario, "--option", "hidden").exit_code == 0
    soviets = "place SU-210 1635\nplace SU-111 SU-112 1637\nplace SU-011 SU-301 SU-302 2529"
    game.play("ussr", f"{soviets}\nplace SU-511 SU-512 2429\nstanding auto")

    pad = open_pad(game, "us")
    pad.chip("US-210")
    pad.press("break down")
    places = {"US-031": "1548", "US-110": "1545", "US-220": "1646", "US-230": "1646"}
    for unit, hex_ in (places | dict.fromkeys(["US-211", "US-212", "US-213"], "1445")).items():
        if f"marked hex for {unit}." not in pad.panel:
            pad.chip(unit)
        pad.hex(hex_)
    send(game, pad)

    pad = open_pad(game, "us")
    pad.hex("1637")
    pad.page.click("[data-attack] .chip")
    pad.press("One more", "Triple")
    pad.page.click(".clause.editing .chip")
    assert "148 to 12 is 12-1 X" in pad.panel  # 36 tripled, and a strike of 40
    assert re.fullmatch(r"bombard 1637 with (US-X\d) strikes 1\n  triple \1", "\n".join(pad.orders))
    pad.press("Remove this attack")
    pad.chip("US-261")
    assert "1939" in pad.marked() and pad.marked().isdisjoint({"1638", "1842"})
    pad.hex("1939")
    send(game, pad)

    pad = open_pad(game, "us")
    pad.hex("1545")
    pad.press("break down")
    pad.counter("US-112", "1545")
    pad.hex("1640")
    assert pad.orders[0].startswith("split US-X") and pad.orders[1] == "move US-112 to 1640"
    assert "US-112 goes" in check(game, pad)


def test_forces_are_split_moved_up_to_attack_and_built(tmp_path, open_pad):
    game = Table(tmp_path / "war")
    assert pbm("new", game.path, "--scenario", "ww3/standard").exit_code == 0
    pad = open_pad(game, "east")
    assert "2003" not in pad.marked("target")
    pad.page.fill("#find", "SU-SSN-2240")
    pad.how_many("SU-SSN-2240", 2)
    pad.hex("2002")
    assert pad.page.locator(".arrow.move").count() == 2  # one at each edge of the globe
    pad.hex("2003")
    pad.chip("SU-SSN-2002")
    assert pad.orders == ["sail 2xSU-SSN-2240 to 2002", "raid 2003 with 2xSU-SSN-2002"]
    assert "24 to 0 is +18 or more" in pad.panel and "24 to 0 is +24" in check(game, pad)
    game.play("east", "pass")
    game.play("west", "pass")

    pad = open_pad(game, "east")
    pad.counter("SU-2226", "2226")
    pad.how_many("SU-2226", 1)
    pad.hex("2325", "2324")
    pad.chip("SU-2325")
    assert "36 to 6 is +15 or more" in pad.panel
    pad.how_many("SU-2325", 1)
    assert "4 to 6 is too weak to attack" in pad.panel
    pad.how_many("SU-2325", 9)
    pad.press("Advance")
    pad.how_many("SU-2325", 4)
    attack = ["attack 2324 with 9xSU-2325", "  advance 4xSU-2325"]
    assert pad.orders == ["move 1xSU-2226 to 2325", *attack]
    assert "36 to 6 is +30" in check(game, pad)
    pad.press("Remove this order")
    assert pad.orders[0] == "attack 2324 with 8xSU-2325"
    game.play("east", "pass")
    game.play("west", "pass")

    pad = open_pad(game, "west")
    pad.how_many("build US", 2)
    pad.how_many("build US-MS", 1)
    assert "2 of 13 left" in pad.panel and "A stand-in price" in pad.panel
    assert pad.orders == ["build 2 US", "build 1 US-MS"]
    check(game, pad)


def test_a_pool_is_set_up_a_few_at_a_time(tmp_path, open_pad):
    game = Table(tmp_path / "war")
    assert pbm("new", game.path, "--scenario", "ww3/land").exit_code == 0
    pad = open_pad(game, "east")
    pad.chip("SU-pool")
    pad.how_many("SU-pool", 5)
    pad.hex("2324", "2325")
    assert pad.orders == ["place 5xSU-pool 2324", "place 5xSU-pool 2325"]
    assert "45xSU-pool" in pad.panel
    assert pad.letter.endswith("\nstanding retreat toward 2528\nstanding lose SD\nend\n")
