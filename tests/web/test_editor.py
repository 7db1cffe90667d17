"""`pbm gamebox edit`: what it saves, and a whole evening's work in a browser."""

import re
from collections import defaultdict

import pytest

from pbm.web.editor import Editor
from pbm.worlds.catalogue import load_world
from tests.conftest import Table, pbm
from tests.reports import test_pad
from tests.support.boxes import change, copied, lettered, scan_of_korea
from tests.support.served import running

chromium = test_pad.chromium


class Bench:
    def __init__(self, box):
        self.box, self.editor = box, Editor(box / "korea.toml", 8977, pytest.fail)
        self.client = self.editor.app.test_client()

    def post(self, path, **body):
        return self.client.post(self.editor.url + path, json=body)

    def edit(self, *edits):
        return self.post("edit", edits=edits).json["undo"]


@pytest.fixture
def bench(tmp_path):
    return Bench(copied(tmp_path))


def test_an_edit_changes_one_line_and_keeps_comments_and_edits_beside_it(bench):
    path = bench.box / "maps/korea/hexes.csv"
    bench.post("state")
    text = (
        path.read_text().replace(",", ";").replace("\n0", "\n").replace("features", "features;note")
    )
    text = "# From my own map\n" + text.replace("Sokcho", "Yangyang")
    path.write_text(text, newline="\r\n")
    bench.edit({"table": "hexes", "key": ["0542"], "cells": {"terrain": "swamp"}})
    old, new = text.split("\n"), path.read_bytes().decode("utf-8-sig").split("\r\n")
    ((_, line),) = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    assert line.startswith("542;swamp;South Korea;Yangyang;")


def test_every_kind_of_edit_is_undone(bench):
    before = load_world(bench.box)
    undoing = bench.edit(
        {"table": "hexes", "key": ["0440"], "cells": {"name": "=1+1"}, "add": "minor-port"},
        {"table": "hexes", "key": ["0242"], "delete": True},
        {"table": "hexsides", "key": ["0739", "0639"], "add": "major-river"},
        {"table": "counters", "key": ["NK armor 4-5-5"], "cells": {"attack": "7"}},
    )
    after = load_world(bench.box)
    assert after.map.hexes["0440"].name == "=1+1" and "0242" not in after.map.hexes
    assert ",'=1+1," in (bench.box / "maps/korea/hexes.csv").read_text()
    assert "major-river" in after.map.between("0639", "0739")
    assert after.chart("counters").rows[0].cells["attack"].source == "owner"
    bench.edit(*undoing)
    assert load_world(bench.box) == before


def test_a_unit_is_set_up_apart_from_its_force_and_comments_stay(bench):
    bench.edit({"table": "forces", "key": ["NK-I3"], "cells": {"start": "0541"}})
    forces = load_world(bench.box).scenario["forces"]
    assert next((f["units"], f["at"]) for f in forces if "at" in f) == ("NK-I3", "0541")
    assert "# 21.1 to 21.3." in (bench.box / "korea.toml").read_text()


def test_a_box_with_faults_still_shows_and_marks_them(bench):
    change(bench.box / "maps/korea/hexes.csv", "0440,", "0440,x")
    state = bench.post("state").json
    assert [fault["hexes"] for fault in state["faults"]] == [["0440"]] and state["hexes"]


def test_nothing_is_given_or_changed_without_the_token(bench):
    assert bench.client.post("http://127.0.0.1:8977/x/state", json={}).status_code == 404
    stranger = {"Origin": "https://example.org"}
    assert (
        bench.client.post(f"{bench.editor.url}state", json={}, headers=stranger).status_code == 403
    )
    assert bench.client.get(f"{bench.editor.url}faces/..%2Fkorea.toml").status_code == 404
    assert bench.post("edit", edits=[{"table": "scenario", "key": []}]).status_code == 400


class Owner:
    def __init__(self, page, pixels):
        self.page, self._pixels = page, pixels

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def point(self, *numbers):
        frame = self.page.locator("#map").bounding_box()
        zoom = frame["width"] / float(self.page.get_attribute("#board", "width"))
        x, y = (sum(self._pixels[n][axis] for n in numbers) / len(numbers) for axis in (0, 1))
        return round(frame["x"] + x * zoom), round(frame["y"] + y * zoom)

    def click(self, *numbers):
        for number in numbers:
            self.page.mouse.click(*self.point(number))

    def drag(self, start, *points):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for point in points:
            self.page.mouse.move(*point, steps=2)
        self.page.mouse.up()

    def settle(self):
        loaded = self.page.get_attribute("body", "data-loaded")
        self.page.evaluate("dispatchEvent(new Event('focus'))")
        self.page.wait_for_selector(f"body:not([data-loaded='{loaded}'])")


def grouped(hexmap, words_of):
    groups = defaultdict(list)
    for number, place in hexmap.hexes.items():
        for word in words_of(place):
            groups[word].append(number)
    return groups


def paint_by_colour(owner, korea):
    """Returns the share of the hexes that are right."""
    terrains = grouped(korea, lambda place: [place.terrain])
    for terrain, numbers in terrains.items():
        owner.press(terrain)
        owner.click(*numbers[:: max(len(numbers) // 5, 1)][:5])
    owner.press("Guess the rest by colour")
    owner.press("Keep the guesses")
    owner.settle()
    return terrains


@pytest.mark.slow
def test_from_a_turned_scan_in_another_numbering_to_a_turn_of_play(chromium, tmp_path):
    box, troubles = tmp_path / "box", []
    korea, pixels = scan_of_korea(tmp_path / "scan.jpg")
    assert (
        pbm("gamebox", "import", tmp_path / "scan.jpg", box, "--rules", "moscow/korea").exit_code
        == 0
    )
    with running("gamebox", "edit", box, "--no-browser", "--port", 0) as (_, url):
        page = chromium.new_page(viewport={"width": 1500, "height": 1000})
        page.set_default_timeout(10_000)
        page.on("pageerror", troubles.append)
        page.goto(url)
        owner = Owner(page, pixels)
        owner.press("Grid")
        for number in ("0140", "0244", "0739"):
            owner.click(number)
            page.keyboard.type(f"{lettered(number)}\n")
        owner.press("Use this grid")
        page.wait_for_selector("text=Guess the rest")
        owner.settle()
        terrains = paint_by_colour(owner, korea)
        painted = dict(
            re.findall(r"(?m)^(\w+),([\w-]+)", (box / "maps/korea/hexes.csv").read_text())
        )
        wrong = [n for n, place in korea.hexes.items() if painted[lettered(n)] != place.terrain]
        print(f"right: {len(korea.hexes) - len(wrong)} of {len(korea.hexes)}")
        assert len(wrong) <= 0.1 * len(korea.hexes)
        for terrain, numbers in terrains.items():
            owner.press(terrain)
            owner.click(*(number for number in numbers if number in wrong))

        owner.press("Countries")
        for country in ("North Korea", "South Korea"):
            page.get_by_label("Country").fill(country)
            owner.click(*grouped(korea, lambda place: [place.country])[country])
        owner.press("Features")
        for feature in ("major-airbase", "minor-airbase"):
            owner.press(feature)
            owner.click(*grouped(korea, lambda place: place.features)[feature])
        owner.press("Roads and rivers")
        owner.press("road")
        owner.drag(*map(owner.point, ("0539", "0440", "0341")))
        owner.press("minor-river")
        owner.drag(owner.point("0440", "0439"), owner.point("0440", "0540"))
        owner.press("Towns")
        owner.click("0341")
        page.keyboard.type("Seoul\n")
        owner.click("0539")
        page.keyboard.type("A slip\n")
        owner.settle()
        owner.press("Undo")
        owner.settle()
        assert "hex 0341 is not on the map" in page.inner_text("#faults")

        scenario = box / "korea.toml"
        scenario.write_text(re.sub(r"\b0\d{3}\b", lambda m: lettered(m[0]), scenario.read_text()))
        owner.press("Counters")
        for unit, number in (("NK-A1", "0539"), ("NK-I2", "0540")):
            handle = page.locator(f"button[data-unit={unit}]").bounding_box()
            owner.drag((handle["x"] + 9, handle["y"] + 9), owner.point(number))
        page.get_by_label("attack of NK armor 4-5-5", exact=True).fill("6")
        page.keyboard.press("Enter")
        owner.settle()
        page.wait_for_selector("text=No faults")
        page.screenshot(path=tmp_path / "editor.png")
        page.close()

    hexmap = load_world(box).map
    assert troubles == [] and {place.name for place in hexmap.hexes.values()} == {"", "Seoul"}
    assert "road" in hexmap.between(lettered("0440"), lettered("0341"))
    assert "minor-river" in hexmap.between(lettered("0440"), lettered("0540"))
    assert pbm("new", tmp_path / "korea", "--scenario", box).exit_code == 0
    game = Table(tmp_path / "korea")
    assert game.hex_of("NK-I2") == lettered("0540")
    while game.status["turn"] < 2:
        game.play_on(1)
    assert game.json("audit")["ok"] and "data:image/jpeg" in game.report("north", "--html")
