"""Reading a map, what the Korea map must offer its game, and drawing it."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.view import Marker, Trace, UnitView
from pbm.errors import PbmError
from pbm.files.shipped import shipped
from pbm.reports.map import draw_map, shapes
from pbm.worlds.maps import read_map

HEADER = 'title = "Isle"\nsource = "owner"\nnumbering = "rows-up-even-right"\n'
HEXES = "hex,terrain,country,name,features\n0101,clear,Red,Alpha,port coast\n0102,hill\n0201,sea\n"
SIDES = "hex,neighbour,features\n0102,0101,road river\n"
NORTH, SOUTH = "North Korea", "South Korea"
SVG = "{http://www.w3.org/2000/svg}"


def isle(folder: Path, changes: dict[str, str] | None = None) -> HexMap:
    files = {"map.toml": HEADER, "hexes.csv": HEXES, "hexsides.csv": SIDES} | (changes or {})
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return read_map(folder)


def test_a_map_is_read(tmp_path):
    hexmap = isle(tmp_path, {"coastline.csv": "shape,x,y\n1,0,0\n1,1.5,0\n2,3,4\n"})
    assert (hexmap.title, hexmap.source) == ("Isle", "owner")
    assert hexmap.hexes == {
        "0101": Hex(terrain="clear", country="Red", name="Alpha", features=("port", "coast")),
        "0102": Hex(terrain="hill"),
        "0201": Hex(terrain="sea"),
    }
    assert hexmap.hexsides == {"0101 0102": ("road", "river")}
    assert hexmap.neighbours["0101"] == ("0102", "0201")
    assert hexmap.drawing == {"coastline": [[[0, 0], [1.5, 0]], [[3, 4]]]}
    assert HexMap.model_validate_json(hexmap.model_dump_json()).model_dump() == hexmap.model_dump()


def test_a_map_survives_a_spreadsheet(tmp_path):
    hexmap = isle(
        tmp_path,
        {
            "hexes.csv": "Terrain;Hex;Country;Name;Features;Remark\nClear;101;;;;mine\nhill;102\n",
            "hexsides.csv": "hex;neighbour;features\n101;102;Road, river\n",
            "coastline.csv": "shape;x;y\n1;1,5;2\n",
        },
    )
    assert hexmap.hexes == {"0101": Hex(terrain="clear"), "0102": Hex(terrain="hill")}
    assert hexmap.between("0102", "0101") == {"road", "river"}
    assert hexmap.drawing["coastline"] == [[[1.5, 2]]]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("hexes.csv", HEXES + "101,clear\n", "line 5: hex 0101 is already on line 2"),
        ("hexes.csv", HEXES + "A7,clear\n", "line 5: 'A7' is not a hex number"),
        ("hexes.csv", HEXES + "0303\n", "line 5: hex 0303 has no terrain"),
        ("hexes.csv", HEXES + "0303,clear,,,port,coast\n", "line 5: there are more cells"),
        ("hexes.csv", "hex,terrain\n0101,clear\n", "line 1: the first row must name"),
        ("hexes.csv", "", "line 1: the first row must name"),
        ("hexes.csv", "hex,terrain,country,name,features\n", "lists no hexes"),
        ("hexsides.csv", SIDES + "0101,0909,road\n", "line 3: hex 0909 is not on the map"),
        ("hexsides.csv", SIDES + "0101,0101,road\n", "line 3: 0101 and 0101 are not neighbours"),
        ("hexsides.csv", SIDES + "0101,0102,sea\n", "line 3: hexside 0101 0102 is already on"),
        ("coastline.csv", "shape,x,y\n1,east,2\n", "line 2: x and y must be numbers"),
        ("coastline.csv", "shape,x,y\n1,inf,2\n", "line 2: x and y must be numbers"),
        ("map.toml", HEADER + "note = \n", "line 4"),
        ("map.toml", HEADER + 'notes = ""\n', "did you mean note?"),
        ("map.toml", HEADER.replace("owner", "mine"), "source"),
        (
            "map.toml",
            HEADER.replace("rows-up", "rows-down"),
            "numbering must be a table, or one of",
        ),
        ("map.toml", HEADER + '[drawing.terrain]\nclear = "red"\n', "must be a table"),
        ("map.toml", HEADER + "[drawing]\ncoastline = 1\n", "belongs in coastline.csv"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_line(tmp_path, name, text, message):
    with pytest.raises(PbmError, match=f"{name}.*{re.escape(message)}"):
        isle(tmp_path, {name: text})


def test_a_hexside_joins_neighbours(tmp_path):
    changes = {"hexes.csv": HEXES + "0202,sea\n", "hexsides.csv": SIDES + "0101,0202,road\n"}
    with pytest.raises(PbmError, match="line 3: 0101 and 0202 are not neighbours"):
        isle(tmp_path, changes)


def test_a_word_that_is_not_in_the_key_is_refused(tmp_path):
    key = "[drawing.hexsides]\nroad = {}\nrivers = {}\n"
    with pytest.raises(PbmError, match=r"hexsides\.csv, line 2: 'river' .* did you mean rivers\?"):
        isle(tmp_path, {"map.toml": HEADER + key})


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PbmError, match=r"map\.toml does not exist"):
        read_map(tmp_path)


@pytest.fixture(scope="module")
def korea() -> HexMap:
    return read_map(shipped("scenarios") / "moscow" / "maps" / "korea")


def land_of(hexmap: HexMap, country: str) -> set[str]:
    return {number for number, place in hexmap.hexes.items() if place.country == country}


def steps(hexmap: HexMap, number: str) -> set[str]:
    closed = {"sea", "blocked"}
    return {n for n in hexmap.neighbours[number] if not hexmap.between(number, n) & closed}


def reach(hexmap: HexMap, start: str, within: set[str], *, by_road: bool) -> set[str]:
    found, edge = set(), {start}
    while edge:
        found |= edge
        edge = {
            b
            for a in edge
            for b in (steps(hexmap, a) & within) - found
            if not by_road or "road" in hexmap.between(a, b)
        }
    return found


def test_korea_says_that_it_is_a_stand_in(korea):
    assert korea.source == "stand-in"
    assert "will not match" in korea.note
    assert all(name in korea.credits for name in ("Natural Earth", "GeoNames", "CC BY 4.0"))


def test_korea_has_the_cities_that_the_rules_name(korea):
    cities = {
        "0539": ("Pyongyang", NORTH),
        "0640": ("Wonsan", NORTH),
        "0340": ("Inchon", SOUTH),
        "0341": ("Seoul", SOUTH),
        "0144": ("Pusan", SOUTH),
    }
    assert {n: (korea.hexes[n].name, korea.hexes[n].country) for n in cities} == cities
    assert [n for n, h in korea.hexes.items() if h.terrain == "urban"] == ["0144", "0341", "0539"]
    both = land_of(korea, NORTH) | land_of(korea, SOUTH)
    assert set(cities) <= reach(korea, "0341", both, by_road=True)


def test_koreas_ports_are_on_the_coast(korea):
    assert "0144" in korea.having("major-port")
    ports = set(korea.having("major-port", "minor-port"))
    assert {"0340", "0640"} <= ports <= set(korea.having("coast"))


def test_koreas_land_and_sea_agree(korea):
    sea = land_of(korea, "")
    assert sea == {n for n, h in korea.hexes.items() if h.terrain == "sea"}
    assert not sea & {number for pair in korea.hexsides for number in pair.split()}
    assert {n for s in sea for n in korea.neighbours[s]} - sea <= set(korea.having("coast"))
    assert not any({"road", "sea"} <= set(found) for found in korea.hexsides.values())


@pytest.mark.parametrize(
    ("country", "enemy", "capital"), [(NORTH, SOUTH, "0539"), (SOUTH, NORTH, "0341")]
)
def test_each_korea_can_set_up_and_fight(korea, country, enemy, capital):
    home = land_of(korea, country)
    assert reach(korea, capital, home, by_road=False) == home
    border = {n for n in home if steps(korea, n) & land_of(korea, enemy)}
    assert 3 * len(border) >= 9
    roads = reach(korea, capital, home, by_road=True)
    assert len(roads) < len(home)
    near = border | {n for b in border for n in steps(korea, b) & home}
    assert all(n in roads or steps(korea, n) & roads for n in near)
    bases = home.intersection(korea.having("major-airbase", "minor-airbase"))
    assert len(bases) >= 3
    assert any(all(korea.distance(base, n) >= 2 for n in border) for base in bases)
    beaches = {korea.hexes[n].terrain for n in home.intersection(korea.having("coast"))}
    assert beaches - {"broken", "rough", "urban"}


def test_the_norths_aircraft_can_reach_seoul(korea):
    near = {n for n in land_of(korea, NORTH) if korea.distance(n, "0341") <= 4}
    major, minor = (near.intersection(korea.having(f"{s}-airbase")) for s in ("major", "minor"))
    assert 5 * len(major) + 2 * len(minor) >= 5


@pytest.mark.parametrize("capital", ["0341", "0539"])
def test_each_capital_can_be_attacked_without_crossing_a_river(korea, capital):
    rivers = {"minor-river", "major-river"}
    dry = [n for n in steps(korea, capital) if not korea.between(capital, n) & rivers]
    assert sum(int(n[:2]) == 4 for n in dry) == 2


def unit(name: str, side: str, number: str | None, strengths: str = "2-2-4") -> UnitView:
    return UnitView(name, side, side, "infantry", number, number or "box", 2, 2, strengths)


def texts(svg: str) -> list[str]:
    return [element.text or "" for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_the_picture_shows_hexes_places_and_units(korea):
    units = [unit("NK-I14", "north", "0439", "5-8(4)"), unit("US-25", "south", None)]
    svg = draw_map(korea, units, ["north", "south"])
    assert ElementTree.fromstring(svg).get("viewBox")
    shown = set(texts(svg))
    assert {"NK-I14", "5-8(4)", "Seoul", "rough", "major airbase", "road", *korea.hexes} <= shown
    assert "US-25" not in svg


def test_all_text_is_escaped():
    nasty = "\"/><script>&'"
    style = {"colour": nasty, "label": nasty, "width": nasty, "dashes": nasty, "symbol": nasty}
    style |= {"outline": nasty, "mark": nasty, "ties": nasty}
    place = Hex(terrain="a", country=nasty, name=nasty + "\x00", features=("a",))
    hexmap = HexMap(
        title=nasty,
        source="owner",
        note=nasty,
        credits=nasty,
        numbering="rows-up-even-right",
        hexes={"0101": place, "0102": place},
        hexsides={"0101 0102": ("a",)},
        drawing={table: {"a": style} for table in ("terrain", "features", "hexsides")},
    )
    piece = replace(unit(nasty, nasty, "0101", nasty), kind=nasty, notes=(nasty,), model=nasty)
    units = [replace(piece, markers=(Marker(nasty, nasty),))] * 7
    traces = [Trace(kind, nasty, ("0102", "0101")) for kind in ("move", "attack", "elimination")]
    traces.append(Trace("attack", nasty, (nasty,)))
    svg = draw_map(hexmap, units, [nasty], traces, names={nasty: nasty}, caption=nasty)
    assert "<script" not in svg.lower()
    assert nasty in texts(svg)


def test_a_map_needs_no_drawing_table(tmp_path):
    assert "Alpha" in texts(draw_map(isle(tmp_path), [], []))


@pytest.mark.parametrize("count", range(1, 13))
def test_counters_in_a_hex_do_not_overlap(korea, count):
    svg = draw_map(korea, [unit(f"U{n}", "south", "0341") for n in range(count)], ["south"])
    stack = ElementTree.fromstring(svg).find(f".//{SVG}g[{SVG}title]/..")
    boxes = []
    for counter in stack:
        across, down = map(int, re.findall(r"-?\d+", counter.get("transform", "0 0")))
        x, y, *size = (float(counter[1].get(name)) for name in ("x", "y", "width", "height"))
        boxes.append([across + x, down + y, *size])
    assert len(boxes) == count
    for index, (x, y, width, height) in enumerate(boxes):
        assert all(abs(x - x2) >= width or abs(y - y2) >= height for x2, y2, *_ in boxes[:index])


def test_sides_differ_in_colour_and_battles_are_marked(korea):
    units = [unit("A", "north", "0439"), unit("B", "south", "0440")]
    svg = draw_map(korea, units, ["north", "south"], [Trace("attack", "north", ("0439", "0440"))])
    faces = ElementTree.fromstring(svg).findall(f".//{SVG}g[{SVG}title]/{SVG}rect")
    assert len({face.get("fill") for face in faces}) == 2
    assert 'class="battles"' in svg
    assert 'class="battles"' not in draw_map(korea, units, ["north", "south"])


@pytest.mark.parametrize("kind", ["motorized", "airborne", "airmobile", "cavalry", "artillery"])
def test_a_counter_of_any_kind_is_drawn(korea, kind):
    svg = draw_map(korea, [replace(unit("A", "north", "0439"), kind=kind)], ["north"])
    assert f"<title>A {kind}</title>" in svg


def test_a_neutral_has_a_colour_of_its_own_and_a_place_in_the_key(korea):
    units = [unit("A", "north", "0439"), unit("B", "south", "0440"), unit("C", "neutral", "0441")]
    svg = draw_map(korea, units, ["north", "south"])
    faces = ElementTree.fromstring(svg).findall(f".//{SVG}g[{SVG}title]/{SVG}rect")
    assert len({face.get("fill") for face in faces}) == 3
    assert "Neutral" in texts(svg)


def test_a_railway_hides_the_road_beside_it_and_an_area_is_outlined(tmp_path):
    key = """
        [drawing.features]
        port = { outline = "orange", mark = "Z" }
        coast = {}
        [drawing.hexsides]
        road = { colour = "brown", across = true }
        rail = { colour = "black", across = true, ties = 12 }
    """
    sides = SIDES.replace("river", "rail")
    svg = draw_map(isle(tmp_path, {"map.toml": HEADER + key, "hexsides.csv": sides}), [], [])
    # Each is drawn once more, in the key.
    assert [svg.count(f'stroke="{colour}"') for colour in ("brown", "black", "orange")] == [1, 2, 2]
    assert "Z" in texts(svg)


def test_a_region_is_outlined_without_its_inner_hexsides():
    centres = [(0, 0), (shapes.WIDTH, 0), (shapes.WIDTH // 2, shapes.ROW)]
    assert len(shapes.rim(centres)) == 12
    assert shapes.region(centres).count("M") == 1


def test_a_full_picture_stays_small(korea):
    places = sorted(land_of(korea, SOUTH))
    units = [unit(f"SK-I{n}", "south", places[n % len(places)]) for n in range(61)]
    battles = [Trace("attack", "north", (place,)) for place in places[:5]]
    assert len(draw_map(korea, units, ["north", "south"], battles).encode()) < 60_000
