"""The world map of World War 3, as shipped."""

import shutil
from collections import Counter
from collections.abc import Callable, Collection
from itertools import pairwise
from pathlib import Path

import pytest

from pbm.reports.map import draw_map
from pbm.worlds.maps import read_map

FOLDER = Path(__file__).resolve().parents[3] / "scenarios/ww3/maps/world"
WORLD = read_map(FOLDER)
HEXES = WORLD.hexes
LAND = {number for number, place in HEXES.items() if place.terrain != "sea"}
COAST, PORTS, COMM = (set(WORLD.having(feature)) for feature in ("coast", "port", "comm"))
NAVIGABLE = (HEXES.keys() - LAND) | COAST
SUEZ, PANAMA, GIBRALTAR, CAPE_HORN = "1927", "1512", "2022", "0213"
ATLANTIC, PACIFIC = "2118", "1704"

COUNTRIES = (
    "USA, Canada, United Kingdom, Iceland, Western Europe, Italy, Denmark, Spain, Norway, Sweden, "
    "Finland, Greece, Turkey, Yugoslavia, Eastern Europe, USSR, Mongolia, Iran, Iraq, Syria, "
    "Israel, Egypt, Arabia, North Africa, South Africa, Africa, Afghanistan, Pakistan, India, "
    "China, North Korea, South Korea, North Vietnam, South Vietnam, Southeast Asia, Singapore, "
    "Indonesia, Philippines, Taiwan, Japan, Australia, Cuba, Central America, Panama, "
    "South America, Greenland, Azores"
)
SET_UP = {
    "USA": "1702 2006 2009 2112 2113 2207",
    "Western Europe": "2323 2324 2424",
    "South Korea": "2040",
    "South America": "0513 0515 1017 1316",
    "Norway": "2623 2824 2926",
    "Spain": "2022 2222",
    "Greece": "2126",
    "Turkey": "2127 2128",
    "Iran": "1930 2030",
    "USSR": "2131 2227 2228 2240 2341 2438 2440 2526 2827",
    "Eastern Europe": "2226 2325 2326 2425",
    "Cuba": "1712",
    "Sweden": "2525 2624 2825",
    "Yugoslavia": "2225",
    "India": "1735 1833 1933 1934 1936",
    "Egypt": "1927",
    "Iraq": "1929",
    "China": "2039 2239",
    "Japan": "2041 2142 2242",
    "Philippines": "1639",
    "Australia": "0642",
    "United Kingdom": "2522",
    "Iceland": "2721",
    "Azores": "1619",
}
FLEETS = "0642 1639 1702 1735 2006 2041 2113 2142 2227 2240 2242 2526 2827"
ASW_AND_CD = "1619 2022 2142 2522 2721 2824 2126 2424"
HOLDING = "0824 1028 1436 1521 1639 1713 1731 1732 2003 2006 2044 2113 2125 2214 2221 2321 2323"


def spread(start: str, may_step: Callable[[str, str], bool]) -> dict[str, int]:
    steps, queue = {start: 0}, [start]
    for here in queue:
        for there in WORLD.neighbours[here]:
            if there not in steps and may_step(here, there):
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def sail(start: str, without: Collection[str] = ()) -> dict[str, int]:
    water = NAVIGABLE.difference(without)
    return spread(start, lambda a, b: b in water and "land" not in WORLD.between(a, b))


def march(start: str, within: Collection[str] = LAND) -> dict[str, int]:
    return spread(start, lambda a, b: b in within and "sea" not in WORLD.between(a, b))


def of(*countries: str) -> set[str]:
    return {number for number in LAND if HEXES[number].country in countries}


def test_the_map_is_a_credited_stand_in():
    assert WORLD.source == "stand-in"
    assert all(name in WORLD.credits for name in ("Natural Earth", "GeoNames", "MODIS", "Mapzen"))


def test_the_map_wraps_round_the_pacific():
    assert list(HEXES) == [f"{r:02}{c:02}" for r in range(1, 31) for c in range(1, 49)]
    assert (WORLD.numbering, WORLD.girth) == ("rows-up-even-right", 48)
    assert sail("2048")["2001"] == 1
    assert not any(number.endswith("48") for number in LAND)


def test_a_hexside_may_lie_on_the_seam(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "world")
    with (folder / "hexsides.csv").open("a") as file:
        file.write("2848,2801,land\n")
    assert read_map(folder).between("2801", "2848") == {"land"}


def test_the_vocabulary():
    assert {place.terrain for place in HEXES.values()} == {"sea", "clear", "rough"}
    assert {feature for place in HEXES.values() for feature in place.features} == {
        *("coast", "comm", "port", "industrial", "restricted", "canal", "holding"),
        *("oil-mideast", "oil-africa", "oil-america", "oil-singapore"),
        *("baltic", "black-sea", "mediterranean", "red-sea"),
    }
    assert {f for side in WORLD.hexsides.values() for f in side} == {"mountain", "sea", "land"}
    assert {HEXES[number].country for number in LAND} == set(COUNTRIES.split(", "))
    assert not any(HEXES[number].country for number in HEXES.keys() - LAND)


def test_features_lie_where_they_can():
    assert PORTS <= COAST <= LAND
    assert set(WORLD.having("industrial")) <= COMM <= LAND
    assert set(WORLD.having("restricted", "holding", "canal")) <= NAVIGABLE
    assert all(HEXES[number].name for number in WORLD.having("port", "industrial"))
    for pair, features in WORLD.hexsides.items():
        assert set(pair.split()) <= (COAST if "land" in features else LAND), pair
        assert not {"mountain", "sea"} <= set(features), pair


def test_land_beside_the_sea_is_coast():
    assert {n for n in LAND if not LAND.issuperset(WORLD.neighbours[n])} <= COAST


@pytest.mark.parametrize("country", SET_UP)
def test_set_up_hexes_are_in_their_countries(country):
    assert set(SET_UP[country].split()) <= of(country)


def test_naval_set_up_hexes():
    assert {*FLEETS.split(), "2039", "2239"} <= PORTS
    assert set(ASW_AND_CD.split()) <= COAST
    assert WORLD.having("holding") == HOLDING.split()


def test_the_errata():
    assert "1702" in PORTS
    assert sail("2524")["2525"] == 1
    assert WORLD.between("2342", "2241") == WORLD.between("2242", "2142") == {"mountain"}
    assert "sea" in WORLD.between("2323", "2422")
    assert march("2122")["1922"] == 2
    assert march("1436")["1237"] == 2


def test_the_canals():
    assert {n: (HEXES[n].name, HEXES[n].country) for n in WORLD.having("canal")} == {
        SUEZ: ("Suez", "Egypt"),
        PANAMA: ("Panama", "Panama"),
    }
    assert sail("1612")["1411"] == 2
    assert sail("2026")["1827"] == 2


def test_every_port_is_reached_without_the_canals():
    assert sail(ATLANTIC, {SUEZ, PANAMA}).keys() >= PORTS


def test_no_water_is_cut_off():
    assert sail(ATLANTIC).keys() == NAVIGABLE


def test_the_americas_are_passed_only_by_panama_or_cape_horn():
    old_world = {f"{row:02}26" for row in range(1, 8)} | {SUEZ}
    horn = {CAPE_HORN, "0113"}
    assert PACIFIC not in sail(ATLANTIC, old_world | horn | {PANAMA})
    assert PACIFIC in sail(ATLANTIC, old_world | horn)
    assert PACIFIC in sail(ATLANTIC, old_world | {PANAMA})


@pytest.mark.parametrize(
    ("sea", "inside", "gates"),
    [
        ("baltic", "2526", {"2524"}),
        ("black-sea", "2227", {"2127"}),
        ("mediterranean", "2025", {GIBRALTAR, SUEZ, "2127"}),
        ("red-sea", "1728", {SUEZ, "1628"}),
    ],
)
def test_an_inner_sea_is_left_only_by_its_straits(sea, inside, gates):
    assert sail(inside, gates).keys() == set(WORLD.having(sea)) - gates
    assert gates <= set(WORLD.having("restricted", "canal"))


def test_the_black_sea_fleet_can_reach_the_red_sea_on_the_first_turn():
    allowed = set(WORLD.having("black-sea", "mediterranean", "red-sea"))
    assert sail("2227", HEXES.keys() - allowed).keys() == allowed


def test_the_gulf_is_left_only_by_hormuz():
    assert sail("1930", {"1830"}).keys() == {"1829", "1929", "1930"}


def test_no_ship_sails_the_caspian():
    assert NAVIGABLE.isdisjoint({"2130", "2229", "2230"})


def test_no_ship_crosses_malaya_or_korea():
    assert sail("1435", {"1337"})["1538"] == 6  # round Sumatra
    assert sail("2039", {"2040"})["2141"] > 3


def test_land_routes():
    reached = {HEXES[number].country for number in march("2325")}
    assert reached >= {"Spain", "Italy", "Denmark", "Greece", "Turkey", "Iran", "Israel", "Egypt"}
    assert reached >= {"Norway", "Singapore", "Japan"}
    assert reached.isdisjoint({"United Kingdom", "Iceland", "USA", "Taiwan", "Australia"})
    assert "0515" in march("2113")


@pytest.mark.parametrize(
    "countries",
    [
        ("North Korea", "South Korea"),
        ("North Vietnam", "South Vietnam"),
        *((name,) for name in ("Norway", "Sweden", "Spain", "Italy", "Western Europe", "Japan")),
        *((name,) for name in ("Turkey", "Iran", "India", "China", "Egypt", "Eastern Europe")),
    ],
    ids=" and ".join,
)
def test_countries_hold_together_by_land(countries):
    whole = of(*countries)
    assert march(min(whole), whole).keys() == whole


def test_industry():
    industry = set(WORLD.having("industrial"))
    counts = Counter(HEXES[number].country for number in industry)
    assert counts == {
        "USA": 6,
        "United Kingdom": 1,
        "Western Europe": 2,
        "Italy": 1,
        "Japan": 3,
        "USSR": 6,
        "Eastern Europe": 1,
        "China": 2,
    }
    assert {"2323", "2324"} <= industry
    assert {"2006", "2113", "2142", "2422"} <= industry & PORTS
    for country in counts:
        linked = of(country) & (industry | PORTS if country == "USSR" else industry)
        assert linked <= march(min(linked), COMM & of(country)).keys(), country


@pytest.mark.parametrize(
    ("oil", "country"),
    [
        ("oil-mideast", "Iran"),
        ("oil-africa", "North Africa"),
        ("oil-america", "South America"),
        ("oil-singapore", "Singapore"),
    ],
)
def test_each_oil_source_is_one_port(oil, country):
    (source,) = WORLD.having(oil)
    assert source in PORTS & of(country)


@pytest.mark.parametrize(
    ("source", "chain", "terminus"),
    [
        ("2113", "2214 2321", "2323"),
        ("2113", "2113 2214 2321 2323", "2422"),
        ("2006", "2003 2044", "2142"),
        ("1930", "1732 1436 1639", "1941"),
        ("1437", "1639", "1941"),
        ("1930", "1731 1028 0824 1521 2221", "2323"),
        ("1925", "2125", "2224"),
        ("1513", "1713", "1912"),
    ],
)
def test_the_printed_pipelines_connect_by_sea(source, chain, terminus):
    links, canals = chain.split(), {SUEZ, PANAMA}
    assert {source, terminus} <= PORTS
    assert sail(source, canals)[links[0]] <= 3
    assert sail(terminus, canals)[links[-1]] <= 3
    assert [(a, b) for a, b in pairwise(links) if sail(a, canals)[b] > 7] == []


def test_the_map_can_be_drawn():
    assert "Pearl Harbor" in draw_map(WORLD, [], [])
