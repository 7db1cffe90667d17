"""What the three players of a campaign get: the joined map, fog, forms and mail."""

import re
from itertools import pairwise
from math import dist

import pytest
from conftest import pbm
from test_map_action import texts, unit

from pbm.engine.view import Trace
from pbm.reports.layout import columns
from pbm.reports.map import crop, draw_map, draw_parts
from pbm.worlds.catalogue import load_world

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
