"""An open game on an owner's map, with his counters."""

import pytest

from tests.conftest import pbm
from tests.games.open.conftest import OpenTable
from tests.reports.test_pad import DESKTOP, chromium  # noqa: F401
from tests.support.boxes import module
from tests.support.browser import Pad

COUNTERS = """\
Counter,Side,Type,Attack,Reduced attack,Movement,Start
GE-15,red,armor,6,3,8,0202
GE-21,red,armor,6,3,8,
UK-7,blue,armor,4,2,8,0505
Fort,,,,,,0606
"""


@pytest.fixture
def boxed(tmp_path):
    assert pbm("gamebox", "import", module(tmp_path / "m.vmod"), tmp_path / "box").exit_code == 0
    (tmp_path / "box/charts/counters.csv").write_text(COUNTERS)
    return OpenTable(tmp_path / "desert", sides=(), scenario=tmp_path / "box")


def places(game):
    return {unit["id"]: unit["place"] for unit in game.json("show")["units"]}


def test_counters_go_wherever_they_are_put(boxed):
    assert "did you mean GE-" in boxed.returned("red", "move GE-16 to 0303")
    assert "not on the map" in boxed.returned("red", "move GE-15 to 9999")
    assert "nearly an order" in boxed.returned("red", "mvoe GE-15 to 0303")
    boxed.write("red", "move ge-15, GE-21 to 505\nremove UK-7\nflip GE-15\nmove Fort to off-map")
    assert places(boxed) == {
        "GE-15": "0505",
        "GE-21": "0505",
        "UK-7": "eliminated",
        "Fort": "off-map",
    }
    assert "GE-15 3-8 (flipped)" in boxed.said_to("blue") and "<svg" in boxed.seen_by("blue")
    assert pbm("referee", "restore", boxed.path, "UK-7", "0101", "--reason=x").exit_code == 0
    assert places(boxed)["UK-7"] == "0101" and pbm("report", boxed.path, "--book").exit_code == 0
    boxed.audited()


def test_counters_are_dragged_on_the_pad(boxed, chromium, tmp_path):  # noqa: F811
    pad = Pad(chromium.new_context(**DESKTOP), boxed.path / "reports/000-red-pad.html")
    for start, goal in (("0202", "0304"), ("0505", "0506")):
        pad.page.mouse.move(*pad.point(start))
        pad.page.mouse.down()
        pad.page.mouse.move(*pad.point(goal), steps=4)
        pad.page.mouse.up()
    pad.press("Type")
    pad.page.fill("#typed", f"Attack #1: {'on and on, ' * 12}\n\nroll 1d6 for it")
    (letter := tmp_path / "pad.txt").write_text(pad.letter)
    assert "is accepted" in pbm("adjudicate", boxed.path, letter).output
    assert [places(boxed)[unit] for unit in ("GE-15", "UK-7")] == ["0304", "0506"]
    assert f"| Attack #1: {'on and on, ' * 12}" in boxed.said_to("blue")
