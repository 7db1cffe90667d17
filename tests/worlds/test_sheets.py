"""What the four sheets of Objective: Moscow must offer the printed scenarios."""

from collections.abc import Callable, Iterable
from functools import cache

import pytest

from pbm.engine.grid.hexmap import HexMap
from pbm.files.shipped import shipped
from pbm.reports.map import draw_map
from pbm.worlds.maps import read_map

MAPS = shipped("scenarios") / "moscow" / "maps"
SHEETS = ("nw", "sw", "se", "ne")
PACT = {"USSR", "East Germany", "Poland", "Czechoslovakia", "Hungary", "Rumania"}
WEST = {"West Germany", "France", "Belgium", "Netherlands", "Luxembourg", "Denmark"}
NATO = WEST | {"Norway", "Turkey"}
KOREAS = {"North Korea", "South Korea"}
RAIL = {"primary-rail", "secondary-rail"}
PORTS = ("major-port", "minor-port")
AIRBASES = {"major-airbase": 5, "minor-airbase": 2}

# Every hex of section 19 where a unit sets up or arrives, under the country that it must be in.
SET_UP = {
    ("nw", "USSR"): """0212 0411 0427 0507 0511 0517 0619 0711 0809 0810 0907 0908 0909 0910 1005
        1006 1019 1023 1105 1109 1111 1116 1120 1124 1206 1210 1221 1307 1309 1311 1313 1326 1409
        1411 1415 1421 1508 1509 1513 1514 1606 1608 1614 1615 1707 1708 1715 1717 1807 1809 1814
        1816 1818 1831 1907 1910 1913 1915 2010 2014 2022 2023 2026 2113 2123 2124 2213 2214 2223
        2224 2315 2316 2317 2414 2420 2513 2532 2734""",
    ("nw", "East Germany"): """2806 2906 2907 2908 3005 3006 3007 3009 3010 3106 3107 3108 3109
        3110 3206 3209""",
    ("nw", "Poland"): "2108 2207 2310 2607 2608 2609 2610 2611 2708 2710 2808 2909 2910",
    ("nw", "Czechoslovakia"): "2106 2205 2404 2506 2704 2705 2706 2804 2805 2905",
    ("nw", "Hungary"): "1904 2002 2102 2103 2201 2202 2203 2302 2303",
    ("nw", "Rumania"): "1202 1203 1302 1704",
    ("nw", "West Germany"): """3001 3004 3101 3102 3104 3201 3202 3203 3301 3302 3303 3304 3306
        3307 3308 3309 3404 3405 3406 3407 3503 3505 3506 3507 3602""",
    ("nw", "West Berlin"): "3008",
    ("nw", "France"): "3401 3501 3502 3601 3901 3902 3903",
    ("nw", "Belgium"): "3804",
    ("nw", "Netherlands"): "3705 3706 3806",
    ("nw", "Denmark"): "3212 3511",
    ("nw", "Norway"): "3518 3530 3713 3722",
    ("nw", "Austria"): "2501 2503 2801",
    ("nw", "Sweden"): "2918 3115 3121 3128",
    ("nw", "Finland"): "2521",
    ("sw", "USSR"): """0626 0729 0734 0928 0931 1021 1037 1038 1039 1119 1130 1131 1138 1140 1219
        1318 1418 1545 1717 1946 2210 2313 2349 2411 2512 2609 2649 2709 2710 2808 2813 2842 2909
        2910 3009 3011 3012 3208 3209 3434 3436 3526 3538 3635 3710 3717 3735 3810 3825""",
    ("sw", "Iraq"): "1401 2001 2302 2304 2503",
    ("sw", "Turkey"): "2601 2708 2807 2908 3007 3008 3108 3701 3702 3703 3704",
    ("sw", "Iran"): "0105 1017 1302 1609",
    ("se", "USSR"): """1342 1441 1442 1542 1641 1716 1728 1741 1742 1825 1842 1917 1924 1925 1943
        2014 2023 2042 2122 2142 2224 2235 2239 2335 2340 2342 2434 2509 2527 2533 2534 2604 2628
        2630 2642 2648 2846""",
    ("se", "Mongolia"): "0820 1123 1317 1318 1524",
    ("se", "China"): """0110 0125 0126 0127 0128 0129 0130 0228 0331 0334 0431 0601 0936 1036 1135
        1137 1235 1239 1536 1632 1840 1937 2130""",
}
# A hex is listed once for each air unit.
AIR_UNITS = {
    "nw": """0212 0212 0907 0907 1202 1202 1206 1206 1210 1210 1807 1807 1904 1904 2010 2010 2103
        2103 2106 2108 2108 2108 2317 2317 2503 2521 2608 2609 2610 2611 2705 2705 2705 2734 2734
        2907 2907 2918 2918 2918 3001 3004 3006 3006 3006 3109 3110 3110 3202 3202 3202 3202 3212
        3304 3505 3505 3505 3518 3518 3602 3804 3806 3806 3901""",
    "sw": "0626 1021 1039 1302 1609 2001 2001 2709 2910 3735 3825",
    "se": """0130 0130 0130 0130 0130 1442 1442 1536 1536 1716 1728 2014 2122 2122 2142 2340 2527
        2534 2628""",
}
AIRBORNE = {"nw": "1019 1206 1717 1818 2207 2214 3405", "sw": "0931 2411", "se": "1536 2630"}
SOVIET_HQS = {
    "nw": """0212 0910 1221 1302 1311 1313 1415 1509 1606 1608 1704 1807 1814 1915 2002 2022 2026
        2113 2202 2303 2310 2316 2506 2513 2607 2704 2706 2708 2710 2805 2806 2808 2906 2907 2908
        3007 3106 3108""",
    "sw": "1039 1131 2709 2813 2910 3208 3735 3825",
    "se": "1317 2122 2342 2604",
}


@cache
def sheet(name: str) -> HexMap:
    return read_map(MAPS / name)


def land_of(hexmap: HexMap, *countries: str) -> set[str]:
    return {number for number, place in hexmap.hexes.items() if place.country in countries}


def urban(hexmap: HexMap, *countries: str) -> set[str]:
    return {n for n in land_of(hexmap, *countries) if hexmap.hexes[n].terrain == "urban"}


def set_up(name: str, *countries: str) -> set[str]:
    return {n for country in countries for n in SET_UP.get((name, country), "").split()}


def room(hexmap: HexMap, number: str) -> int:
    return sum(AIRBASES.get(feature, 0) for feature in hexmap.hexes[number].features)


def walkable(hexmap: HexMap, a: str, b: str) -> bool:
    return bool(hexmap.hexes[b].country) and not hexmap.between(a, b) & {"sea", "blocked"}


def line(hexmap: HexMap, kinds: set[str]) -> Callable[[str, str], bool]:
    """Whether one of these lines joins two hexes, counting those of a communication zone."""
    zone = set(hexmap.having("comm-zone")) if kinds != {"primary-rail"} else set()
    return lambda a, b: (
        bool(hexmap.between(a, b) & kinds) or ({a, b} <= zone and walkable(hexmap, a, b))
    )


def spread(
    hexmap: HexMap,
    starts: Iterable[str],
    within: set[str],
    kinds: set[str] | None = None,
    steps: int = 999,
) -> set[str]:
    """The hexes within reach along lines of these kinds, or else across country."""
    joined = line(hexmap, kinds) if kinds else lambda a, b: walkable(hexmap, a, b)
    found = edge = set(starts)
    for _ in range(steps):
        edge = {b for a in edge for b in hexmap.neighbours[a] if b in within and joined(a, b)}
        edge -= found
        if not edge:
            break
        found = found | edge
    return found


def on_line(hexmap: HexMap, numbers: Iterable[str], kinds: set[str]) -> set[str]:
    joined = line(hexmap, kinds)
    return {a for a in numbers if any(joined(a, b) for b in hexmap.neighbours[a])}


def supplied(hexmap: HexMap, sources: set[str], hqs: Iterable[str] = ()) -> set[str]:
    everywhere = set(hexmap.hexes)
    depots = spread(hexmap, sources, everywhere, steps=3).intersection(hqs)
    return spread(hexmap, sources | depots, everywhere, steps=1)


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_is_whole_and_consistent(name):
    hexmap = sheet(name)
    assert list(hexmap.hexes) == [f"{r:02}{c:02}" for r in range(1, 40) for c in range(1, 53)]
    assert hexmap.source == "stand-in"
    for number, place in hexmap.hexes.items():
        assert (place.terrain == "sea") == (not place.country), number
        assert sum(feature.startswith("weather-") for feature in place.features) == 1, number
    zone = set(hexmap.having("comm-zone"))
    for pair, found in hexmap.hexsides.items():
        assert all(hexmap.hexes[number].country for number in pair.split()), pair
        if zone.issuperset(pair.split()):
            assert not {"road", "secondary-rail"}.intersection(found), pair
        elif RAIL.intersection(found):
            assert "road" in found, pair
        if {"sea", "blocked"}.intersection(found):
            assert not (RAIL | {"road"}).intersection(found), pair


def test_every_word_is_used():
    places = [place for name in SHEETS for place in sheet(name).hexes.values()]
    sides = [found for name in SHEETS for found in sheet(name).hexsides.values()]
    key = sheet("nw").drawing
    assert {place.terrain for place in places} == set(key["terrain"])
    assert {feature for place in places for feature in place.features} == set(key["features"])
    assert {feature for found in sides for feature in found} == set(key["hexsides"])


@pytest.mark.parametrize("name", SHEETS)
def test_each_sea_port_has_one_heading_and_the_caspians_have_none(name):
    for number, place in sheet(name).hexes.items():
        is_port = bool(set(PORTS).intersection(place.features))
        headings = [feature for feature in place.features if feature.startswith("ports-")]
        assert len(headings) == (is_port and "coast" in place.features), number
        if is_port and not headings:
            assert place.name in {
                *("Baku", "Astrakhan", "Makhachkala", "Shevchenko", "Krasnovodsk", "Rasht")
            }


@pytest.mark.parametrize(
    ("name", "number", "city", "country"),
    [
        ("nw", "2310", "Warsaw", "Poland"),
        ("nw", "2908", "East Berlin", "East Germany"),
        ("nw", "3008", "West Berlin", "West Berlin"),
        ("nw", "2705", "Prague", "Czechoslovakia"),
        ("nw", "1302", "Bucharest", "Rumania"),
        ("nw", "2202", "Budapest", "Hungary"),
        ("nw", "1220", "Moscow", "USSR"),
        ("nw", "1221", "Moscow", "USSR"),
        ("nw", "1121", "Moscow", "USSR"),
        ("se", "1442", "Vladivostok", "USSR"),
    ],
)
def test_the_cities_that_the_rules_name_are_urban(name, number, city, country):
    place = sheet(name).hexes[number]
    assert (place.name, place.country, place.terrain) == (city, country, "urban")


def test_the_ports_that_the_rules_name():
    europe = {sheet("nw").hexes[number].name for number in sheet("nw").having("ports-europe")}
    assert {"Antwerp", "Riga"} <= europe
    assert {"major-port", "ports-ussr-ne"} <= set(sheet("se").hexes["1442"].features)


def test_west_berlin_is_one_hex():
    assert land_of(sheet("nw"), "West Berlin") == {"3008"}


@pytest.mark.parametrize(("name", "country"), SET_UP)
def test_set_up_hexes_are_in_their_country_and_joined_to_it(name, country):
    hexmap, printed = sheet(name), set_up(name, country)
    home = land_of(hexmap, country)
    assert printed <= home
    assert all(any(walkable(hexmap, a, b) for b in hexmap.neighbours[a]) for a in printed)
    sakhalin = {"2648", "2846"} if name == "se" else set()
    assert printed - spread(hexmap, [min(printed)], home) == sakhalin & printed


@pytest.mark.parametrize("name", AIR_UNITS)
def test_air_and_airborne_units_start_on_airbases(name):
    hexmap, units = sheet(name), AIR_UNITS[name].split()
    assert [n for n in units if room(hexmap, n) < units.count(n)] == []
    assert [n for n in AIRBORNE[name].split() if not room(hexmap, n)] == []


@pytest.mark.parametrize(
    ("name", "countries", "arriving"),
    [
        ("nw", WEST, 40),
        ("nw", PACT, 40),
        ("sw", {"Turkey"}, 8),
        ("sw", {"Iran"}, 8),
        ("sw", {"Afghanistan"}, 2),
        ("sw", {"USSR"}, 10),
        ("se", {"China"}, 10),
        ("se", {"Japan"}, 3),
        ("se", {"South Korea"}, 3),
        ("se", {"North Korea"}, 5),
        ("se", {"USSR"}, 10),
    ],
)
def test_there_are_airbases_to_spare(name, countries, arriving):
    hexmap, units = sheet(name), AIR_UNITS[name].split()
    assert sum(room(hexmap, n) - units.count(n) for n in land_of(hexmap, *countries)) >= arriving


@pytest.mark.parametrize(
    ("name", "country"),
    [
        *(("nw", c) for c in ("West Germany", "Austria", "Sweden", "Finland")),
        *(("sw", c) for c in ("Iraq", "Iran", "Turkey", "Afghanistan")),
        *(("se", c) for c in ("North Korea", "China")),
    ],
)
def test_a_country_has_a_city_on_its_roads(name, country):
    assert on_line(sheet(name), urban(sheet(name), country), {"road"})


@pytest.mark.parametrize(
    ("name", "cut_off"),
    [("nw", set()), ("sw", set()), ("se", {"0820", "1123", "1524", "2648", "2846"})],
)
def test_soviet_units_start_in_supply(name, cut_off):
    hexmap = sheet(name)
    home = land_of(hexmap, *PACT)
    near_oil = spread(hexmap, home.intersection(hexmap.having("refinery")), home, steps=5)
    combat = spread(hexmap, on_line(hexmap, urban(hexmap, "USSR"), RAIL), home, RAIL)
    movement = spread(hexmap, on_line(hexmap, near_oil, RAIL), home, RAIL)
    fed = supplied(hexmap, combat & movement, SOVIET_HQS[name].split())
    assert set_up(name, *PACT, "Mongolia") - fed == cut_off


@pytest.mark.parametrize(
    ("name", "start", "garrisons"),
    [
        ("nw", "1220", "3108 3109 3106 2906 2908 2805 2704 2310 2202 1302 2513 2316 2022 2734"),
        ("sw", "3825", "2910 2709 2710 3208 2313 1318 1021 0626 1131 1039 2649 3735"),
        ("se", "2604", "2014 1917 2122 1925 2534 2342 2142 1742 1442"),
    ],
)
def test_primary_rail_reaches_the_soviet_fronts(name, start, garrisons):
    hexmap = sheet(name)
    reached = spread(hexmap, [start], land_of(hexmap, *PACT), {"primary-rail"})
    assert set(garrisons.split()) <= reached


def test_chinese_units_start_in_supply_and_arrive_on_rail():
    hexmap = sheet("se")
    rail = spread(hexmap, ["1536"], land_of(hexmap, "China"), RAIL)
    assert rail & urban(hexmap, "China")
    assert {"0110", "0125", "0126", "0127", "0128", "0129", "0130"} <= rail
    assert set_up("se", "China") <= supplied(hexmap, rail)


@pytest.mark.parametrize(
    ("name", "countries", "source"),
    [
        ("nw", WEST, "friendly-edge"),
        ("nw", {"Norway"}, "ports-norway"),
        ("sw", {"Turkey"}, "friendly-edge"),
        ("sw", {"Iran"}, "friendly-edge"),
    ],
)
def test_us_allied_units_start_in_supply(name, countries, source):
    hexmap = sheet(name)
    home = land_of(hexmap, *countries)
    starts = on_line(hexmap, home.intersection(hexmap.having(source)), {"road"})
    fed = supplied(hexmap, spread(hexmap, starts, home, {"road"}))
    assert set_up(name, *countries) <= fed


@pytest.mark.parametrize(
    ("name", "country"), [("sw", "Iraq"), ("nw", "Austria"), ("nw", "Sweden"), ("nw", "Finland")]
)
def test_iraqis_and_neutrals_have_roads_to_their_own_cities(name, country):
    hexmap = sheet(name)
    roads = spread(hexmap, urban(hexmap, country), land_of(hexmap, country), {"road"})
    assert set_up(name, country) <= supplied(hexmap, roads)


def test_the_friendly_edges_are_those_of_the_rules():
    nw, sw = sheet("nw"), sheet("sw")
    edge = {f"39{c:02}" for c in range(1, 6)} | {f"{r:02}01" for r in range(1, 40)}
    assert set(nw.having("friendly-edge")) == edge & land_of(nw, *NATO)
    edge = {f"{r}01" for r in range(26, 39)} | {f"01{c:02}" for c in range(7, 16)}
    # SW3902 is NW0201, where the sheets overlap.
    assert set(sw.having("friendly-edge")) == edge | {"3902"} <= land_of(sw, "Turkey", "Iran")
    assert {"3701", "2601", "0107", "0114"} <= on_line(sw, edge, {"road"})


def test_the_european_zone_carries_the_example_in_the_rules():
    assert {"0314", "0214", "0115"} <= set(sheet("nw").having("comm-zone"))
    zone = set(sheet("sw").having("comm-zone"))
    assert "3717" in spread(sheet("sw"), ["3815"], zone, {"road"}, steps=2)


@pytest.mark.parametrize(("north", "south"), [("nw", "sw"), ("ne", "se")])
def test_sheets_agree_where_they_overlap(north, south):
    upper, lower = sheet(north), sheet(south)
    same = {f"01{c:02}": f"38{c:02}" for c in range(1, 53)}
    same |= {f"02{c:02}": f"39{c + 1:02}" for c in range(1, 52)}
    for a, twin in same.items():
        assert upper.hexes[a] == lower.hexes[twin]
        for b in same.keys() & upper.neighbours[a]:
            assert upper.between(a, b) == lower.between(twin, same[b])


def test_the_trans_siberian_crosses_both_seams():
    def from_(name: str, start: str) -> set[str]:
        return spread(sheet(name), [start], land_of(sheet(name), "USSR"), {"primary-rail"})

    moscow, omsk, vladivostok = from_("nw", "1220"), from_("sw", "2842"), from_("se", "1442")
    assert {n[2:] for n in moscow if n[:2] == "01"} & {n[2:] for n in omsk if n[:2] == "38"}
    assert "2652" in omsk and "2601" in vladivostok
    assert "SE2601,SW2652,primary-rail road" in (MAPS / "joins.csv").read_text().splitlines()


def test_the_koreas_are_those_of_the_korea_map():
    korea, se = sheet("korea"), sheet("se")
    both = land_of(korea, *KOREAS)
    assert land_of(se, *KOREAS) == both
    for a in both:
        old, new = korea.hexes[a], se.hexes[a]
        assert (new.terrain, new.country, new.name) == (old.terrain, old.country, old.name)
        assert {f for f in new.features if not f.startswith(("weather", "ports"))} == {
            *old.features
        }
        for b in both.intersection(korea.neighbours[a]):
            assert se.between(a, b) - RAIL == korea.between(a, b)


def points(hexmap: HexMap, *countries: str) -> int:
    """What capturing the whole of these countries is worth (18.4)."""
    home = land_of(hexmap, *countries)
    each = {"aircraft-factory": 5, "refinery": 3, "industrial": 2, "major-airbase": 1}
    each |= {"major-port": 1}
    count = {f: len(home.intersection(hexmap.having(f))) for f in hexmap.drawing["features"]}
    return (
        7 * len(urban(hexmap, *countries))
        + sum(value * count[feature] for feature, value in each.items())
        + count["minor-airbase"] // 3
        + count["minor-port"] // 2
    )


def test_there_are_points_enough_for_the_printed_margins():
    nw, sw, se = sheet("nw"), sheet("sw"), sheet("se")
    only_on_sw = {number for number in urban(sw, "USSR") if number < "38"}
    assert len(urban(nw, "USSR")) + len(only_on_sw) + len(urban(se, "USSR")) > 50
    assert points(nw, *PACT) > 2 * 216
    assert points(sw, "USSR", "Iraq") > 2 * 28
    assert points(se, "USSR", "Mongolia") > 2 * 24


@pytest.mark.parametrize("name", SHEETS)
def test_a_whole_sheet_is_drawn_small(name):
    svg = draw_map(sheet(name), [], [])
    assert len(svg.encode()) < 300_000
    assert svg.count(">weather area<") == 1
    assert "ports europe" not in svg
