"""The orders of battle of the three fronts of Objective: Moscow.

The totals here are counted from the rulebook's text, not from the data.
"""

import re
import tomllib
from collections import Counter, defaultdict
from statistics import median_low

from pbm.engine.grid.hexes import HEX_NUMBER
from pbm.letters.lines import words_in
from tests.support.fronts import (
    AIR,
    FRONTS,
    LAND,
    MOSCOW,
    all_rows,
    all_units,
    counters,
    each_front,
    order_of_battle,
    strength_of,
    units,
    values,
)

US_ALLIED = {"US", "UK", "WG", "BG", "NL", "DK", "FR", "NO", "IT", "SP", "NATO", "TK", "IR"}
KEYS = {"counter", "units", "at", "moves", "mechanized", "turn", "via", "option", "stand_in"}
WAYS_IN = {
    "port", "airbase", "western-city", "western-airbase", "pacific-airbase", "west-edge",
    "railhead",
}  # fmt: skip

# The totals, by turn (0 is the set-up) and nation.

TOTALS = {
    "nato": {
        (0, "SU"): "23 armor I, 11 armor II, 6 armor III, 26 motorized I, 13 motorized II, "
        "12 motorized III, 5 airborne, 6 artillery, 16 corps HQ, 12 army HQ, 8 fighter, "
        "6 bomber, 15 fighter-bomber",
        (0, "EG"): "2 armor, 4 motorized, 2 corps HQ, 1 fighter-bomber",
        (0, "PL"): "5 armor, 9 motorized, 1 airborne, 3 corps HQ, 3 fighter-bomber, 1 bomber",
        (0, "CZ"): "5 armor, 5 motorized, 2 corps HQ, 3 fighter-bomber",
        (0, "HY"): "2 armor, 4 motorized, 2 corps HQ, 2 fighter-bomber",
        (0, "RM"): "2 armor, 8 motorized, 2 corps HQ, 2 fighter-bomber",
        (0, "US"): "2 armor, 2 mechanized, 2 corps HQ, 1 army HQ, 2 fighter-bomber",
        (0, "UK"): "3 armor, 1 corps HQ, 1 army HQ, 1 fighter-bomber",
        (0, "WG"): "4 armor, 4 mechanized, 1 infantry, 1 mountain, 1 airborne, 3 corps HQ, "
        "4 fighter-bomber",
        (0, "BG"): "2 mechanized, 1 corps HQ, 1 fighter-bomber",
        (0, "NL"): "3 mechanized, 1 corps HQ, 2 fighter-bomber",
        (0, "DK"): "1 mechanized, 1 fighter-bomber",
        (0, "FR"): "5 mechanized, 2 corps HQ, 1 army HQ, 5 fighter-bomber",
        (0, "NATO"): "1 infantry, 2 army HQ",
        (0, "AT"): "3 infantry, 1 fighter-bomber",
        (0, "SWE"): "4 infantry, 1 fighter, 2 fighter-bomber",
        (0, "FI"): "1 infantry, 1 fighter-bomber",
        (1, "US"): "2 fighter-bomber",
        (1, "UK"): "1 bomber, 2 fighter-bomber",
        (1, "FR"): "1 mechanized, 4 infantry, 3 bomber, 2 fighter-bomber",
        (1, "NO"): "4 infantry, 2 fighter-bomber",
        (2, "US"): "2 armor, 2 mechanized, 1 corps HQ, 3 bomber, 6 fighter-bomber",
        (2, "NATO"): "1 army HQ",
        (2, "IT"): "2 armor, 5 infantry, 3 corps HQ, 1 fighter-bomber",
        (2, "SP"): "1 armor, 2 mechanized, 2 mountain, 2 fighter-bomber",
        (3, "US"): "1 airborne, 1 airmobile, 2 marine, 1 corps HQ",
        (4, "US"): "1 infantry",
        (7, "US"): "3 infantry, 1 army HQ",
        (8, "US"): "1 armor, 1 mechanized, 1 army HQ",
        (9, "US"): "1 armor, 1 infantry, 1 army HQ",
    },
    "china": {
        (0, "SU"): "2 armor I, 2 armor III, 13 motorized I, 11 motorized II, 9 motorized III, "
        "1 airborne, 4 artillery, 4 army HQ, 6 fighter, 2 bomber, 4 fighter-bomber",
        (0, "MN"): "2 infantry",
        (0, "PRC"): "4 armor, 49 infantry, 1 airborne, 1 cavalry, 15 corps HQ, 2 army HQ, "
        "1 bomber, 6 fighter-bomber",
        (0, "NK"): "2 armor, 22 infantry, 5 fighter-bomber",
        (1, "PRC"): "2 armor, 9 infantry, 1 airborne, 4 corps HQ, 1 army HQ, 5 fighter-bomber",
        (2, "PRC"): "12 infantry, 2 corps HQ",
        (3, "PRC"): "13 infantry, 2 corps HQ",
        (4, "PRC"): "4 armor, 22 infantry, 2 airborne, 7 corps HQ, 2 army HQ, 5 fighter-bomber",
        (5, "PRC"): "1 infantry, 1 cavalry, 1 corps HQ",
        (4, "US"): "1 bomber, 2 fighter-bomber",
        (6, "SU"): "2 armor I",
        (8, "SU"): "2 motorized I",
    },
    "mideast": {
        (0, "SU"): "1 armor II, 2 armor III, 9 motorized I, 12 motorized II, 15 motorized III, "
        "2 airborne, 4 artillery, 3 corps HQ, 5 army HQ, 7 fighter-bomber",
        (0, "IQ"): "4 armor, 2 mechanized, 4 infantry, 2 fighter-bomber",
        (0, "TK"): "9 infantry, 2 corps HQ",
        (0, "IR"): "3 armor, 4 mechanized, 1 army HQ, 2 fighter-bomber",
        (0, "AF"): "3 armor, 10 infantry, 2 fighter-bomber",
        (1, "TK"): "2 fighter-bomber",
        (2, "US"): "1 airborne, 1 airmobile, 2 marine, 1 corps HQ, 3 fighter-bomber",
        (2, "TK"): "1 armor, 2 mechanized, 3 infantry, 1 corps HQ, 1 army HQ, 1 fighter-bomber",
        (3, "TK"): "2 infantry",
    },
}


@each_front
def test_totals_by_turn_nation_type_and_class(front):
    printed = {
        (*group, kind): int(number)
        for group, text in TOTALS[front].items()
        for number, kind in re.findall(r"(\d+) ([^,]+)", text)
    }
    assert Counter((u.turn, u.nation, u.kind) for u in units(front)) == printed


def test_replacement_points():
    def points(front):
        return [
            (r["alliance"], r.get("nation"), r["turn"], r["mechanized"], r["infantry"])
            for r in order_of_battle(front)["replacements"]
        ]

    schedule = [(2, 12, 3), (3, 9, 14), (7, 10, 3), (8, 5, 2), (9, 7, 2)]
    assert points("nato") == [("US", None, *due) for due in schedule]
    assert points("china") == []
    assert points("mideast") == [("Soviet", "IQ", 1, 1, 1), ("US", None, 1, 2, 4)]


def test_the_chinese_moves_before_the_game():
    moving = [u for u in all_units() if "moves" in u.force]
    moves = Counter((u.force["moves"], u.force.get("mechanized", False), u.type) for u in moving)
    assert {u.nation for u in moving} == {"PRC"}
    assert moves == {
        (10, False, "infantry"): 30,
        (10, False, "corps HQ"): 10,
        (5, False, "infantry"): 9,
        (5, False, "corps HQ"): 3,
        (16, True, "armor"): 2,
        (16, True, "airborne"): 1,
        (16, True, "army HQ"): 1,
    }


def test_only_the_forces_of_19_27_are_optional():
    optional = Counter((u.nation, u.force["option"]) for u in all_units() if "option" in u.force)
    assert optional == {("US", "additional-forces"): 3, ("SU", "additional-forces"): 4}


def test_where_the_units_without_one_printed_hex_go():
    def places(front):
        free = (u for u in units(front) if len(u.at.split()) != 1)
        return Counter((u.nation, u.at or u.force.get("via", "placed")) for u in free)

    assert places("nato") == {
        ("US", "airbase"): 11,
        ("US", "port"): 21,
        ("UK", "western-airbase"): 3,
        ("FR", "western-city"): 5,
        ("FR", "western-airbase"): 5,
        ("NATO", "3001 3101 3201 3301"): 1,
        ("IT", "3001 3101 3201 3301"): 10,
        ("IT", "airbase"): 1,
        ("SP", "3901 3902 3903"): 5,
        ("SP", "western-airbase"): 2,
    }
    assert places("china") == {
        ("PRC", "0125 0129"): 12,
        ("PRC", "0125 0126 0127 0128 0129 0130"): 16,
        ("PRC", "railhead"): 17 + 13 + 15 + 37 + 3,
        ("PRC", "airbase"): 10,
        ("NK", "placed"): 29,
        ("US", "pacific-airbase"): 3,
        ("SU", "west-edge"): 4,
    }
    assert places("mideast") == {
        ("AF", "placed"): 15,
        ("US", "airbase"): 4,
        ("US", "0105 1302"): 4,
        ("TK", "airbase"): 3,
        ("TK", "3701 3702 3703 3704"): 10,
    }


@each_front
def test_forces_are_well_formed(front):
    forces = order_of_battle(front)["forces"]
    assert {force["counter"] for force in forces} == set(counters(front))
    for force in forces:
        assert set(force) <= KEYS, force
        assert all(re.fullmatch(r"\d{4}", at) for at in force.get("at", "").split()), force
        assert force.get("via", "port") in WAYS_IN, force
        if "turn" in force:
            assert ("at" in force) != ("via" in force), force
        else:
            assert "via" not in force, force


def test_a_name_is_one_short_word_that_shows_nation_and_type():
    for unit in all_units():
        assert words_in(unit.name) == [unit.name]
        assert not HEX_NUMBER.fullmatch(unit.name.upper())
        assert len(unit.name) <= 12
        if unit.nation != "NK":
            form = rf"{AIR[unit.type]}\w+" if unit.type in AIR else rf"\w+{LAND[unit.type]}"
            assert re.fullmatch(f"{unit.nation}-{form}", unit.name, re.ASCII), unit.name


def test_only_the_same_formation_has_the_same_name_on_two_fronts():
    korea = tomllib.loads((MOSCOW / "korea.toml").read_text(encoding="utf-8"))["scenario"]
    uses = defaultdict(list)
    for front in (*FRONTS, "korea"):
        for force in (korea if front == "korea" else order_of_battle(front))["forces"]:
            for name in force["units"].split():
                uses[name.casefold()].append((front, name, force["counter"]))
    shared = {found[0][1]: found for found in uses.values() if len(found) > 1}
    north = {u.name for u in units("china") if u.nation == "NK"}
    american = {"US-82P", "US-101H", "US-2M", "US-4M", "US-17C", "US-B12", "US-F314"}
    assert set(shared) == north | american
    for name, (one, other) in shared.items():
        assert one[0] != other[0]
        assert one[1:] == other[1:] or name == "NK-A1"  # 4-4-5 in 19.23, but 4-5-5 in 21.1


def test_a_counter_is_named_for_its_values():
    for name, row in all_rows().items():
        parts = (row["nation"], row["type"], row.get("class"), strength_of(row))
        assert name == " ".join(filter(None, parts))
        assert ("weather" in row) == (row["type"] in AIR)
        classed = row["nation"] == "SU" and row["type"] in ("armor", "motorized")
        assert (row.get("class") in ("I", "II", "III")) == classed


def test_a_counter_is_the_same_in_every_file():
    first = {}
    for front in ("korea", *FRONTS):
        for name, cells in counters(front).items():
            assert first.setdefault(name, cells) == cells, name
            assert all(cell.source != "owner" for cell in cells.values()), name


def test_only_us_allied_land_units_have_a_reduced_side():
    for name, row in all_rows().items():
        reduced = {key for key in row if key.startswith("reduced")}
        expected = row["nation"] in US_ALLIED and row["type"] in LAND and row["personnel"] > 1
        assert len(reduced) == (3 if expected else 0), name
        if reduced:
            assert 1 <= row["reduced personnel"] < row["personnel"]
            assert 0 < row["reduced attack"] < row["attack"]
            assert 0 < row["reduced defense"] < row["defense"]


def test_only_classes_two_and_three_have_a_stronger_wartime_side():
    for name, row in all_rows().items():
        wartime = {key for key in row if key.startswith("wartime")}
        assert len(wartime) == (3 if row.get("class") in ("II", "III") else 0), name
        if wartime:
            assert row["wartime attack"] >= row["attack"] + 2
            assert row["wartime defense"] >= row["defense"] + 2
            assert row["wartime personnel"] >= row["personnel"]


def test_personnel_points_fit_the_examples_of_11_52_and_15_14():
    rows = all_rows()
    assert rows["SU armor I 7-9-5"]["personnel"] == 2
    assert rows["SU corps HQ 0-0-5"]["personnel"] == 0
    assert rows["PRC infantry 2-2-2"]["personnel"] + rows["PRC infantry 1-1-2"]["personnel"] == 3
    assert rows["US armor 12-15-5"]["personnel"] == 4
    for row in rows.values():
        if row["type"] in AIR:
            assert row["personnel"] == 1
        elif row["personnel"] == 4:
            assert row["reduced personnel"] == 2
    for name in ("US armor 9-11-5", "US mechanized 9-11-5"):
        assert [rows[name][f"reduced {k}"] for k in ("attack", "defense", "personnel")] == [4, 5, 1]


def test_one_point_of_air_transport_can_carry_something():
    assert all_rows()["SU airborne 1-1-5"]["personnel"] == 1
    rows = [values(cells) for cells in counters("mideast").values()]
    light = [r for r in rows if r["personnel"] == 1 and r["type"] in ("mechanized", "infantry")]
    assert {row["nation"] for row in light} >= {"IQ", "TK", "IR"}


def test_a_stand_in_has_the_middle_strength_of_its_pool():
    pools = defaultdict(list)
    for unit in all_units():
        if "stand_in" not in unit.force:
            pools[unit.nation, unit.kind].append(unit.strength)
    for unit in all_units():
        if "stand_in" not in unit.force:
            continue
        if pool := pools[unit.nation, unit.kind]:
            assert unit.strength == median_low(pool), unit.name
        else:
            assert unit.nation == "AF" or unit.type == "cavalry", unit.name
