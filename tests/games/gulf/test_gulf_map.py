"""The stand-in map of Persian Gulf, as shipped."""

from collections.abc import Collection
from pathlib import Path

import pytest

from pbm.reports.map import draw_map
from pbm.worlds.maps import read_map

GULF = read_map(Path(__file__).resolve().parents[3] / "scenarios/gulf/maps/gulf")
HEXES = GULF.hexes
LAND = {number for number, place in HEXES.items() if place.terrain != "sea"}
AT = {place.name: number for number, place in HEXES.items() if place.name}
SIDES = {tuple(pair.split()): set(features) for pair, features in GULF.hexsides.items()}
CITIES = ("major-city", "minor-city")
OBJECTIVES = (*CITIES, "port", "airfield", "oilfield")
THEATERS = {"theater-asia", "theater-gulf"}
ZONES = {"zone-gulf", "zone-caspian", "zone-black"}

MAJOR_CITIES = (
    "Tehran, Tabriz, Isfahan, Meshed, Shiraz, Baghdad, Basra, Mosul, Baku, Tbilisi, Yerevan, "
    "Riyadh, Damascus, Aleppo, Amman"
)
MINOR_CITIES = (
    "Rasht, Qazvin, Qom, Hamadan, Kermanshah, Sanandaj, Urmia, Ardabil, Ahwaz, Abadan, Dezful, "
    "Yazd, Kerman, Zahedan, Gorgan, Bandar Abbas, Kirkuk, Najaf, Nasiriyah, Erzurum, Diyarbakir, "
    "Van, Kars, Malatya, Leninakan, Kirovabad, Nakhichevan, Batumi, Ashkhabad, Mary, Krasnovodsk, "
    "Herat, Kuwait, Dhahran, Doha, Abu Dhabi, Dubai, Muscat, Deir ez-Zor"
)
ISLANDS = "Kharg, Qeshm, Bahrain, Masirah"
PORTS = {
    "zone-black": "Batumi, Trabzon",
    "zone-caspian": "Baku, Krasnovodsk, Lenkoran, Bandar Anzali",
    "zone-gulf": "Abadan, Bandar Khomeini, Bushehr, Bandar Abbas, Chah Bahar, Basra, Kuwait, "
    f"Dhahran, Jubail, Doha, Abu Dhabi, Dubai, Muscat, {ISLANDS}",
}
AIRFIELDS = "Shindand, Kushka, Hafar al-Batin, Turaif, H-4, Birjand, H-3, Tabuk, Batman, Jiwani"
OILFIELDS = (
    "Masjed Soleyman, Marun, Agha Jari, Gachsaran, Rumaila, Bai Hassan, Naft Khaneh, Burgan, "
    "Safaniya, Abqaiq, Ghawar, Dukhan, Murban, Fahud"
)
COUNTRIES = {
    "USSR": "Baku, Tbilisi, Yerevan, Leninakan, Kirovabad, Nakhichevan, Batumi, Lenkoran, "
    "Ashkhabad, Mary, Krasnovodsk, Kushka",
    "Turkey": "Erzurum, Diyarbakir, Van, Kars, Malatya, Trabzon, Batman",
    "Syria": "Damascus, Aleppo, Deir ez-Zor",
    "Jordan": "Amman, H-4",
    "Iraq": "Baghdad, Basra, Mosul, Kirkuk, Najaf, Nasiriyah, H-3, Rumaila, Bai Hassan, "
    "Naft Khaneh",
    "Iran": "Tehran, Tabriz, Isfahan, Meshed, Shiraz, Rasht, Qazvin, Qom, Hamadan, Kermanshah, "
    "Sanandaj, Urmia, Ardabil, Ahwaz, Abadan, Dezful, Yazd, Kerman, Zahedan, Gorgan, Bandar Abbas, "
    "Bandar Anzali, Bandar Khomeini, Bushehr, Chah Bahar, Kharg, Qeshm, Birjand, Masjed Soleyman, "
    "Marun, Agha Jari, Gachsaran",
    "Afghanistan": "Herat, Shindand",
    "Pakistan": "Jiwani",
    "Kuwait": "Kuwait, Burgan",
    "Saudi Arabia": "Riyadh, Dhahran, Jubail, Hafar al-Batin, Turaif, Tabuk, Safaniya, Abqaiq, "
    "Ghawar",
    "Qatar": "Doha, Bahrain, Dukhan",
    "United Arab Emirates": "Abu Dhabi, Dubai, Murban",
    "Oman": "Muscat, Masirah, Fahud",
}


def named(names: str) -> set[str]:
    return {AT[name] for name in names.split(", ")}


def land_of(*countries: str) -> set[str]:
    return {number for number in LAND if HEXES[number].country in countries}


def can_drive(a: str, b: str) -> bool:
    terrains, side = {HEXES[a].terrain, HEXES[b].terrain}, GULF.between(a, b)
    return (
        not terrains & {"sea", "mountain"}
        and ("sea" not in side or "bridge" in side)
        and ("pass" not in terrains or "pass" in side)
    )


def reach(start: Collection[str], within: Collection[str] = LAND) -> dict[str, list[str]]:
    """A shortest path to each hex that a mechanized unit can get to."""
    paths = {number: [number] for number in sorted(start)}
    queue = list(paths)
    for here in queue:
        for there in GULF.neighbours[here]:
            if there not in paths and there in within and can_drive(here, there):
                paths[there] = [*paths[here], there]
                queue.append(there)
    return paths


def test_the_map_is_a_labelled_stand_in():
    assert (GULF.source, GULF.numbering) == ("stand-in", "rows-up-even-right")
    assert "stand-in" in GULF.note
    assert all(name in GULF.credits for name in ("Natural Earth", "GeoNames", "MODIS", "Mapzen"))
    assert (min(HEXES), max(HEXES), len(HEXES)) == ("0101", "6058", 60 * 58)


def test_the_vocabulary_is_that_of_the_rules():
    terrains = {"sea", "clear", "rough", "woods", "woods-rough", "swamp", "mountain", "pass"}
    others = {"coast", "island", "kurdistan", "edge", "west-edge"}
    features = {feature for place in HEXES.values() for feature in place.features}
    assert {place.terrain for place in HEXES.values()} == terrains
    assert features == {*OBJECTIVES, *THEATERS, *ZONES, *others}
    assert set().union(*SIDES.values()) == {"sea", "bridge", "major-river", "minor-river", "pass"}
    assert {HEXES[number].country for number in LAND} == set(COUNTRIES)
    assert not any(HEXES[number].country for number in HEXES.keys() - LAND)


@pytest.mark.parametrize(
    ("feature", "names"),
    [
        ("major-city", MAJOR_CITIES),
        ("minor-city", MINOR_CITIES),
        ("port", ", ".join(PORTS.values())),
        ("island", ISLANDS),
        ("airfield", AIRFIELDS),
        ("oilfield", OILFIELDS),
    ],
    ids=lambda value: value.split(",")[0],
)
def test_the_places_of_each_kind(feature, names):
    assert set(GULF.having(feature)) == named(names)


@pytest.mark.parametrize("country", COUNTRIES)
def test_the_places_of_each_country(country):
    assert land_of(country) & set(AT.values()) == named(COUNTRIES[country])


def test_each_objective_has_its_own_name_and_open_ground():
    assert sorted(AT.values()) == sorted(GULF.having(*OBJECTIVES))
    for name, number in AT.items():
        assert name.isascii()
        assert HEXES[number].terrain not in ("sea", "mountain", "pass"), name
        assert len({*CITIES, "airfield", "oilfield"} & set(HEXES[number].features)) <= 1, name


def test_every_hex_is_in_one_theater():
    assert all(len(THEATERS & set(place.features)) == 1 for place in HEXES.values())
    asia = set(GULF.having("theater-asia"))
    north = land_of("Turkey", "USSR", "Syria", "Jordan", "Iraq", "Afghanistan")
    assert asia & LAND - land_of("Iran") == north
    assert named("Tehran, Tabriz, Meshed, Kermanshah") <= asia
    assert not named("Isfahan, Ahwaz, Shiraz, Zahedan") & asia


@pytest.mark.parametrize("zone", PORTS)
def test_a_naval_zone_holds_its_ports_and_all_of_its_water(zone):
    inside = set(GULF.having(zone))
    assert named(PORTS[zone]) <= inside
    assert inside & LAND <= set(GULF.having("coast"))
    assert not inside & set(GULF.having(*ZONES - {zone}))
    for number in inside - LAND:
        assert inside.issuperset(GULF.neighbours[number]), number


def test_only_the_western_seas_are_in_no_zone():
    wet = (HEXES.keys() - LAND) | set(GULF.having("coast"))
    assert not {number for number in wet - set(GULF.having(*ZONES)) if int(number[2:]) > 8}


def test_the_rim():
    rim = {number for number in LAND if len(GULF.neighbours[number]) < 6}
    assert set(GULF.having("edge")) == rim
    assert set(GULF.having("west-edge")) == {number for number in rim if number.endswith("01")}


def test_kurdistan_lies_in_four_countries():
    kurdistan = set(GULF.having("kurdistan"))
    assert {HEXES[number].country for number in kurdistan} == {"Turkey", "Syria", "Iraq", "Iran"}
    assert named("Diyarbakir, Van, Kirkuk, Sanandaj") <= kurdistan


def test_hexsides_lie_on_land_and_only_bahrain_is_bridged():
    assert all(LAND.issuperset(side) for side in SIDES)
    bridges = {side: features for side, features in SIDES.items() if "bridge" in features}
    assert bridges == {(AT["Dhahran"], AT["Bahrain"]): {"sea", "bridge"}}
    for island in named(ISLANDS):
        for shore in LAND.intersection(GULF.neighbours[island]):
            assert "sea" in GULF.between(island, shore)


def test_the_great_rivers_have_no_gap():
    south = {number for number in land_of("Iraq", "Iran", "Kuwait") if number < "4000"}
    bank = [AT["Basra"]]
    for here in bank:
        for there in sorted(south.intersection(GULF.neighbours[here]).difference(bank)):
            if not GULF.between(here, there) & {"major-river", "sea"}:
                bank.append(there)
    assert named("Basra, Kuwait, Abadan, Baghdad") & set(bank) == named("Basra, Kuwait")


def test_a_pass_leads_somewhere():
    passes = {number for number in LAND if HEXES[number].terrain == "pass"}
    assert passes <= reach([AT["Tehran"]]).keys()
    for number in passes - set(GULF.having("edge")):
        assert sum(can_drive(number, other) for other in GULF.neighbours[number]) >= 2, number
    for side, features in SIDES.items():
        assert "pass" not in features or (passes.intersection(side) and can_drive(*side)), side


def test_a_mechanized_unit_can_reach_all_but_the_unbridged_islands():
    assert set(AT.values()) - reach([AT["Tehran"]]).keys() == named("Kharg, Qeshm, Masirah")


@pytest.mark.parametrize(
    ("country", "feature"),
    [
        ("Turkey", "west-edge"),
        ("Syria", "west-edge"),
        ("Jordan", "west-edge"),
        ("USSR", "edge"),
        ("Afghanistan", "edge"),
    ],
)
def test_places_are_joined_to_their_own_map_edge(country, feature):
    home = land_of(country)
    assert named(COUNTRIES[country]) <= reach(home & set(GULF.having(feature)), home).keys()


@pytest.mark.parametrize("country", ["Iran", "Iraq"])
def test_the_mainland_of_a_country_holds_together(country):
    places = named(COUNTRIES[country]) - named(ISLANDS)
    assert places <= reach([min(places)], land_of(country)).keys()


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("Erzurum", "Tabriz"),
        ("Kars", "Leninakan"),
        ("Kars", "Yerevan"),
        ("Nakhichevan", "Tabriz"),
        ("Tabriz", "Tehran"),
        ("Lenkoran", "Tehran"),
        ("Ashkhabad", "Tehran"),
        ("Tehran", "Abadan"),
        ("Tehran", "Bushehr"),
        ("Tehran", "Bandar Abbas"),
        ("Baghdad", "Kermanshah"),
        ("Kermanshah", "Hamadan"),
        ("Herat", "Meshed"),
        ("Damascus", "Baghdad"),
        ("Amman", "Baghdad"),
    ],
)
def test_a_highway_is_nearly_direct_and_enters_no_third_country(start, end):
    a, b = AT[start], AT[end]
    path = reach([a], land_of(HEXES[a].country, HEXES[b].country))[b]
    assert len(path) - 1 <= 1.25 * GULF.distance(a, b) + 1


@pytest.mark.parametrize(
    "goal",
    [land_of("USSR"), named("Abadan, Bandar Khomeini, Bushehr, Bandar Abbas")],
    ids=["USSR", "Gulf"],
)
def test_two_separate_routes_lead_from_tehran(goal):
    free = land_of("Iran") | goal
    for _ in range(2):
        paths = reach([AT["Tehran"]], free)
        assert goal & paths.keys()
        free -= set(next(path for number, path in paths.items() if number in goal))


def test_the_map_can_be_drawn():
    assert "Bandar Abbas" in draw_map(GULF, [], [])
