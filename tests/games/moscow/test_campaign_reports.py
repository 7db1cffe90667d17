"""What the three players of a campaign get: the joined map, fog, forms and mail."""

import re
import shutil
from copy import deepcopy
from html import unescape
from itertools import pairwise
from math import dist
from unittest.mock import patch

import pytest

from pbm.engine.view import Trace
from pbm.letters.reader import read_letter
from pbm.referee.office import Office, open_game
from pbm.reports.layout import columns
from pbm.reports.map import crop, draw_map, draw_parts
from pbm.reports.reporter import Reporter
from pbm.worlds.catalogue import load_world
from tests.conftest import Table, pbm
from tests.reports.test_map_action import texts, unit
from tests.support.postbag import Postbag, address, said

SIDES = ["china", "us", "ussr"]


@pytest.fixture(scope="module")
def joined():
    return load_world("moscow/campaign").map


def is_ashore(hexmap, x, y):
    """By the even-odd rule, as the picture is filled."""
    edges = (edge for s in hexmap.drawing["coastline"] for edge in pairwise([*s, s[0]]))
    crossings = (
        (ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax)
        for (ax, ay), (bx, by) in edges
    )
    return sum(crossings) % 2 == 1


@pytest.mark.parametrize("spot", [(30, 33.1), (30, 33.6), (52.8, 20), (53.2, 40), (53.1, 33.4)])
def test_no_water_is_drawn_where_sheets_overlap(joined, spot):
    assert is_ashore(joined, *spot)


def test_no_coast_is_drawn_along_a_join(joined):
    edges = (edge for s in joined.drawing["coastline"] for edge in pairwise([*s, s[0]]))
    inland = [(a, b) for a, b in edges if all(1 < x < 105 and 1 < y < 66 for x, y in (a, b))]
    assert max(dist(a, b) for a, b in inland if a[0] == b[0] or a[1] == b[1]) < 2


def test_fronts_far_apart_get_a_picture_each(joined):
    fights = ["NW3006", "NW2807", "SW2613", "SE1744"]
    traces = [Trace("attack", "us", (number,)) for number in fights]
    parts = crop.to_fronts(joined, [], traces)
    assert len(parts) == 3 and all(len(part) < 350 for part in parts)
    shown = texts(draw_parts(joined, [], SIDES, traces, parts))
    assert set(fights) <= set(shown) and shown.count("hex attacked") == 1


def test_a_quiet_report_shows_each_front(joined):
    places = {"NW3306": "us", "NW3206": "ussr", "SE1641": "china", "SE1542": "ussr"}
    units = [unit(number, side, number) for number, side in places.items()]
    parts = crop.to_fronts(joined, [*units, unit("rear", "ussr", "NW1221")], [])
    assert len(parts) == 2 and places.keys() <= set().union(*parts)


def test_the_weather_is_written_in_its_area(joined):
    shown = crop.around(joined, "NW3006", 2)
    assert "rain" in texts(draw_map(joined, [], SIDES, shown=shown, notes={"weather-9": "rain"}))


def test_the_command_draws_one_sheet_and_knows_both_numbers_of_a_hex(tmp_path):
    def drawn(*options):
        assert pbm("map", "moscow/campaign", *options, "-o", tmp_path / "m.svg").exit_code == 0
        return set(re.findall(r">([NS][EW]\d{4})<", (tmp_path / "m.svg").read_text()))

    assert {number[:2] for number in drawn("--sheet", "se")} == {"SE"}
    assert "SW3815" in drawn("--around", "NW0115", "--radius", 1)
    assert "NW, NE, SW or SE" in pbm("map", "moscow/campaign", "--sheet", "N").stderr


def test_a_wide_table_is_printed_in_parts():
    lines = columns([["row", *(letter * 30 for letter in "abcd")]]).split("\n")
    assert max(map(len, lines)) <= 76
    assert [line[:6] for line in lines] == ["row  a", "", "row  c"]


def test_moves_beside_a_fight_share_its_picture(joined):
    traces = [Trace("attack", "us", ("NW2907",)), Trace("flight", "us", ("NW3306", "NW3804"))]
    assert len(crop.to_fronts(joined, [], traces)) == 1


def _without_files():
    """Reports and pads of the whole map take seconds."""
    return patch.object(Office, "write_reports", return_value=[])


def _without_pads():
    return patch.object(Office, "pad", return_value="")


@pytest.fixture(scope="module")
def _founded(tmp_path_factory):
    bag = Postbag(tmp_path_factory.mktemp("campaign") / "home")
    with (
        patch("pbm.mail.compose.to_png", lambda svg, **_: svg.encode()),
        _without_files(),
        _without_pads(),
    ):
        bag.new("war", "--late", "forfeit", scenario="moscow/campaign", sides=SIDES)
        return bag, {message["To"].partition("@")[0]: message for message in bag.run()}


@pytest.fixture
def bag(_founded, tmp_path, no_pictures):
    """A campaign whose three players have been welcomed."""
    bag = deepcopy(_founded[0])
    bag.home = shutil.copytree(bag.home, tmp_path / "home")
    shutil.rmtree(bag.home / "outbox")
    with _without_files(), _without_pads(), patch.object(Reporter, "_picture", return_value=""):
        yield bag


def attached_report(message):
    (page,) = (part for part in message.iter_attachments() if "html" in part.get_content_type())
    return " ".join(re.sub(r"<[^>]*>", "", unescape(page.get_content())).split())


def test_a_welcome_explains_fog_and_has_the_fronts_and_not_the_continent(_founded):
    bag, welcomes = _founded
    told = attached_report(welcomes["us"])
    assert "U-5 is an untried unit" in told and "(untried" not in told
    assert re.search(r"\?(\w{6})a is a unit under camouflage in \1", told)
    assert "letter 2 (setup) is due from you" in told and "letter 1 from china" in told
    (picture,) = (p for p in welcomes["us"].walk() if p.get_content_type() == "image/png")
    assert len(re.findall(rb">[NS][EW]\d{4}<", picture.get_content())) < 1400
    for side in SIDES:
        assert [s for s in SIDES if bag.key(s, "war") in said(welcomes[side])] == [side]


def test_only_its_owner_is_told_where_a_camouflaged_unit_is(_founded):
    with open_game(_founded[0].home / "war") as office:
        ours, theirs = (" ".join(office.reporter.text(s, 0).split()) for s in ("ussr", "us"))
    assert "SU-6GT U-5 (hidden)" in ours
    assert theirs.count("SU-6GT ") == 1 and re.search(r"camouflaged: [^:]*SU-6GT ", theirs)


def test_a_note_to_an_ally_does_not_reach_the_enemy(bag):
    notes = "note Good luck\nnote to China: I strike in Iran\nnote on turn 2"
    bag.post("us", bag.letter("us", notes, "war", numbered=False))
    sent = bag.run()
    china, ussr = (" ".join(said(m) for m in sent if m["To"] == address(s)) for s in SIDES[::2])
    assert "Good luck" in china and "to you alone: | I strike in Iran | on turn 2" in china
    assert "Good luck" in ussr and "Iran" not in ussr and "turn 2" not in ussr


def test_a_note_to_a_misspelt_side_goes_to_nobody(bag):
    bag.post("us", bag.letter("us", "note to chna: I strike in Iran", "war", numbered=False))
    (reply,) = bag.run()
    assert "nobody gets it; write `note to china: ...`" in said(reply)


def test_two_late_allies_forfeit_to_an_enemy_who_has_written(bag):
    bag.ask("ussr", "pass", game="war")
    bag.wait(10)
    assert Table(bag.home / "war").status["winner"] == "ussr"


def test_nobody_forfeits_if_all_who_are_left_are_late(bag):
    assert "You have resigned" in said(bag.ask("china", "resign", game="war", numbered=False))
    bag.wait(10)
    assert [due["side"] for due in Table(bag.home / "war").status["due"]] == ["us", "ussr"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("move US-1T NW 3105 nw-3106", "move US-1T NW3105 NW3106"),
        ("move US-1T to\nNW 0115", "move US-1T to SW3815"),
        ("ship US-24I to eastern usa", "ship US-24I to Eastern-USA"),
        ("ship US-2I\nUSSR NE Ports", "ship US-2I to USSR-NE-Ports"),
    ],
)
def test_a_hex_or_a_box_may_be_written_with_spaces(_founded, typed, meant):
    with open_game(_founded[0].home / "war") as office:
        text, referee = f"game war\nside us\nletter 2\n{typed}\nend", office.referee
        reading = read_letter(text, referee.game, referee.position)
    assert reading.faults == [] and meant in reading.letter.lines()
