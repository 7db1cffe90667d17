"""Every way of numbering hexes: names and places agree, and neighbours touch in the drawing."""

import math
from itertools import combinations, product
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.grid.numbering import NUMBERINGS, USUAL, Numbering, Style
from pbm.reports.map import shapes
from pbm.reports.map.sheet import Sheet
from pbm.worlds.gamebox.fitting import fit

_FIELDS = ("tops", "first", "columns_run", "rows_run", "stagger")
LAYOUTS = [
    dict(zip(_FIELDS, chosen, strict=True))
    for chosen in product(*(get_args(Numbering.model_fields[f].annotation) for f in _FIELDS))
]


def map_of(numbering, cells):
    hexes = {numbering.name(cell): Hex(terrain="clear") for cell in cells}
    return HexMap(title="", source="owner", numbering=numbering, hexes=hexes)


@st.composite
def spellings(draw):
    columns, rows = (draw(st.sampled_from(get_args(Style))) for _ in range(2))
    runs_on = columns.isalpha() != rows.isalpha() or {columns, rows} <= {"01", "001", "0001"}
    between = draw(st.sampled_from(["-", ".", "/", *[""] * 3 * runs_on]))
    return {"columns": columns, "rows": rows, "between": between}


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: "-".join(layout.values()))
@settings(max_examples=8, deadline=None, derandomize=True)
@given(spelling=spellings(), left=st.integers(1, 90), top=st.integers(1, 90))
def test_names_and_places_agree_and_neighbours_touch(layout, spelling, left, top):
    numbering = Numbering(**layout, **spelling)
    cells = list(product(range(left, left + 4), range(top, top + 4)))
    hexmap = map_of(numbering, cells)
    assert [numbering.read(name) for name in hexmap.hexes] == cells
    assert [numbering.cell_at(place) for place in hexmap.axial.values()] == cells
    assert all(hexmap.place_at(hexmap.spot(n)) == place for n, place in hexmap.axial.items())
    at = Sheet(hexmap).at
    corners = {n: {a for a, _ in shapes.rim([at[n]], flat=hexmap.is_flat)} for n in at}
    for a, b in combinations(at, 2):
        assert len(corners[a] & corners[b]) == 2 * (b in hexmap.neighbours[a])
    (x, y), (right, _), (_, down) = (at[numbering.name(c)] for c in (cells[0], cells[8], cells[2]))
    assert (right > x, down > y) == (layout["columns_run"] == "right", layout["rows_run"] == "down")


@pytest.mark.parametrize(
    ("settings_", "name", "near"),
    [
        ({}, "0404", "0304 0305 0403 0405 0504 0505"),
        ({}, "0503", "0402 0403 0502 0504 0602 0603"),
        ({"stagger": "odd", "columns": "A", "rows": "1"}, "C3", "B3 B4 C2 C4 D3 D4"),
        (
            {"tops": "pointed", "first": "row", "rows": "A", "columns": "1", "stagger": "rising"},
            "Z4",
            "AA4 AA5 Y3 Y4 Z3 Z5",
        ),
        ({"columns": "AB", "rows": "1", "between": "-"}, "AB-4", "AA-4 AA-5 AB-3 AB-5 AC-4 AC-5"),
    ],
)
def test_neighbours_as_a_printed_map_has_them(settings_, name, near):
    hexmap = map_of(Numbering(**settings_), product(range(1, 31), repeat=2))
    assert " ".join(hexmap.neighbours[name]) == near


def test_the_usual_numbering_is_the_same_by_name_and_in_full():
    full = map_of(NUMBERINGS[USUAL], product(range(1, 6), repeat=2))
    named = HexMap(title="", source="owner", numbering=USUAL, hexes=full.hexes)
    assert named.axial == full.axial


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: "-".join(layout.values()))
def test_three_clicks_on_a_turned_scan_tell_the_numbering(layout):
    hexmap = map_of(Numbering(**layout), product(range(1, 31), range(1, 21)))
    turn = 70 * math.e ** (1j * math.radians(1.5))
    pixels = {name: complex(*hexmap.spot(name)) * turn for name in hexmap.hexes}
    names = [Numbering(**layout).name(cell) for cell in ((1, 1), (30, 2), (4, 19))]
    slips = zip(names, (3 + 2j, -2 - 3j, 2 - 2j), strict=True)
    grid = fit({n: ((pixels[n] + slip).real, (pixels[n] + slip).imag) for n, slip in slips})[0]
    assert max(abs(complex(*grid.affine(grid.map.spot(n))) - pixels[n]) for n in pixels) < 12
