"""The orders of battle of the three fronts and two campaigns of Objective: Moscow.

The totals here are counted from the rulebook's text, not from the data.
"""

import re
import tomllib
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import pytest

from pbm.engine import position
from pbm.engine.hexes import HEX_NUMBER
from pbm.games.moscow import setup, stacking
from pbm.letters.lines import words_in
from pbm.worlds.catalogue import game_for, load_world
from pbm.worlds.charts import read_chart

ROOT = Path(__file__).resolve().parents[1]
MOSCOW = ROOT / "scenarios" / "moscow"
RULEBOOK = ROOT.parent / "shared" / "rulebooks" / "objective-moscow.txt"
needs_rulebook = pytest.mark.skipif(
    not RULEBOOK.is_file(), reason="the rulebook is not shipped; expected in ../shared/rulebooks"
)

FRONTS = ("nato", "china", "mideast")
each_front = pytest.mark.parametrize("front", FRONTS)

US_ALLIED = {"US", "UK", "WG", "BG", "NL", "DK", "FR", "NO", "IT", "SP", "NATO", "TK", "IR"}
UNTRIED = {"SU", "EG", "PL", "CZ", "HY", "RM", "MN", "IQ", "PRC", "AF"}
AIR = {"fighter": "F", "fighter-bomber": "F", "bomber": "B"}
LAND = {
    "armor": "T", "mechanized": "Z", "motorized": "R", "infantry": "I", "mountain": "J",
    "marine": "M", "airborne": "P", "airmobile": "H", "cavalry": "K", "artillery": "Y",
    "corps HQ": "C", "army HQ": "A",
}  # fmt: skip
KEYS = {"counter", "units", "at", "moves", "mechanized", "turn", "via", "option", "stand_in"}
WAYS_IN = {
    "port", "airbase", "western-city", "western-airbase", "pacific-airbase", "west-edge",
    "railhead",
}  # fmt: skip
STRENGTH = r"\d+-\d+(?:-\d+|\(\d+\))"


class Unit(NamedTuple):
    name: str
    nation: str
    type: str
    readiness: str
    strength: str
    at: str
    turn: int
    force: dict

    @property
    def kind(self):
        return f"{self.type} {self.readiness}".strip()


@cache
def order_of_battle(front):
    return tomllib.loads((MOSCOW / "forces" / f"{front}.toml").read_text(encoding="utf-8"))


@cache
def counters(front):
    rows = read_chart(MOSCOW / "charts" / f"{front}-counters.csv", "counters").rows
    assert len({row.name for row in rows}) == len(rows)
    return {row.name: row.cells for row in rows}


def values(cells):
    return {k: int(c.value) if c.value.isdigit() else c.value for k, c in cells.items()}


def strength_of(row):
    reach = f"({row['movement']})" if row.get("weather") == "limited" else f"-{row['movement']}"
    return f"{row['attack']}-{row['defense']}{reach}"


@cache
def units(front):
    found = []
    for force in order_of_battle(front)["forces"]:
        row = values(counters(front)[force["counter"]])
        counter = (row["nation"], row["type"], row.get("class", ""), strength_of(row))
        arrival = (force.get("at", ""), force.get("turn", 0))
        found += [Unit(name, *counter, *arrival, force) for name in force["units"].split()]
    return found


def all_units():
    return [unit for front in FRONTS for unit in units(front)]


def all_rows():
    return {name: values(cells) for front in FRONTS for name, cells in counters(front).items()}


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


# The rulebook's own lists.

NATIONS = {
    "Soviet": "SU", "East German": "EG", "Polish": "PL", "Czechoslovakian": "CZ",
    "Hungarian": "HY", "Rumanian": "RM", "Mongolian": "MN", "Iraqi": "IQ", "U.S.": "US",
    "US": "US", "U.K.": "UK", "West German": "WG", "Belgian": "BG", "Dutch": "NL", "Danish": "DK",
    "French": "FR", "Norwegian": "NO", "Italian": "IT", "Spanish": "SP", "NATO": "NATO",
    "Turkish": "TK", "Iranian": "IR", "Chinese": "PRC", "Austrian": "AT", "Swedish": "SWE",
    "Finnish": "FI", "Afghan": "AF", "North Korean": "NK",
}  # fmt: skip
NATION = re.compile(r"(?<!\w)(" + "|".join(map(re.escape, NATIONS)) + r")(?=$|:|\)| [—(A])")
TYPES = {name.casefold(): name for name in (*LAND, *AIR)}
TYPES |= {"tank": "armor", "t": "armor", "m": "motorized"}
LABEL = re.compile(
    rf"(?:Class (I+)-)?(?<![a-z])({'|'.join(TYPES)})(?:-P)?(?: \(\w+\))?:", re.IGNORECASE
)


def between(start, end):
    """From the last line that starts one way, which is past the contents, to the next other."""
    lines = RULEBOOK.read_text(encoding="utf-8").splitlines()
    first = max(i for i, line in enumerate(lines) if line.startswith(start))
    last = next(i for i in range(first + 1, len(lines)) if lines[i].startswith(end))
    return lines[first:last]


def entries(text):
    """The strength and the hex of each unit under one label; either may be blank."""
    text = re.sub(r"\d{4} and/or \d{4}|either .*", "", text)
    text = re.sub(r"(\(x \d+\)) (\d{4})", r"\2 \1", text)
    for item in filter(str.strip, re.split(r"(?=\[)", text)):
        bracket = re.match(rf"\[(?:(.*)/)?({STRENGTH})\]", item)
        names, strength = bracket.groups("") if bracket else ("", "")
        hexes = re.findall(r"(\d{4})(?: \(x (\d+)\))?", item)
        if hexes:
            yield from ((strength, at) for at, times in hexes for _ in range(int(times or 1)))
        else:
            times = re.search(r"\(x (\d+)\)", item)
            yield from [(strength, "")] * (int(times[1]) if times else names.count(",") + 1)


def comparable(turn, nation, type_, readiness, strength, at):
    """Section 19 leaves out the strengths of untried units, and 19.27 heads all its air Bomber."""
    if nation in UNTRIED and type_ in LAND and (nation, type_) != ("SU", "army HQ"):
        strength = ""
    if (turn, nation) == (4, "US") and type_ in AIR:
        type_ = "bomber"
    return turn, nation, type_, readiness, strength, at if len(at) == 4 else ""


def section_19(front):
    number = FRONTS.index(front) + 1
    found, turn, nation = Counter(), 0, ""
    section = "\n".join(between(f"19.{number} ", ("19.2 ", "19.3 ", "20.0 ")))
    for line in re.split(r"\n| (?=(?:U\.K\.|French|Norwegian) —)", section):
        if due := re.match(r"GAME-TURN (\d+)", line, re.IGNORECASE):
            turn = int(due[1])
        if named := NATION.search(line):
            nation = NATIONS[named[1]]
        _, *rest = LABEL.split(line)
        for readiness, label, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            group = (turn, nation, TYPES[label.casefold()], readiness or "")
            found.update(comparable(*group, *entry) for entry in entries(text))
    return found


@needs_rulebook
@each_front
def test_hexes_and_strengths_are_those_of_section_19(front):
    ours = [(u.turn, u.nation, u.type, u.readiness, u.strength, u.at) for u in units(front)]
    assert Counter(comparable(*unit) for unit in ours) == section_19(front)


def answers_to(unit, designation):
    """Numbers are kept whole, perhaps with a `b`. Towns are shortened, so any town will do."""
    own = unit.name.partition("-")[2][:-1]
    if designation[0].isdigit():
        return own in (designation, f"{designation}b")
    return not own[0].isdigit()


@needs_rulebook
@pytest.mark.parametrize(
    ("front", "start", "end", "differences"),
    [
        (
            "nato",
            "NATO Scenario",
            "Mideast Scenario",
            "30G 2134, 318G 1906, Kursk 0916, 128 0407, Konotop 1211, Krivoy Rog 0710, "
            "5 2617, 6 2617, Pr 2705",
        ),
        (
            "mideast",
            "Mideast Scenario",
            "China Scenario",
            "Ural 3733, Kamyslov 3426, 261 2709, 6 2110, Simipalatinsk 1426",
        ),
        ("china", "China Scenario", "23.5", "Komsomul'skna Amure 2741, Tsugol 2124"),
        ("china", "23.5", "Within 16", "196 0139, Ms 1630"),
    ],
)
def test_section_23_differs_only_where_the_manual_says(front, start, end, differences):
    left = [u for u in units(front) if "stand_in" not in u.force and u.nation in UNTRIED]
    unmatched = []
    for line in between(start, end):
        if listed := re.fullmatch(rf"(?:- )?({STRENGTH}): (?:\(Class.*?\) )?(.*)", line):
            for name, at in re.findall(r"(\w[^,(]*) \((\d{4})\)", listed[2]):
                same = [u for u in left if (u.strength, u.at) == (listed[1], at)]
                if unit := next((u for u in same if answers_to(u, name)), None):
                    left.remove(unit)
                else:
                    unmatched.append(f"{name} {at}")
    assert ", ".join(unmatched) == differences


@needs_rulebook
def test_the_other_chinese_units_are_those_of_23_5_and_23_6():
    printed, turn = Counter(), 0
    for line in between("Within 16", "Historical Rationale"):
        if due := re.match(r"Game-Turn (\d)", line):
            turn = int(due[1])
        elif listed := re.search(rf"({STRENGTH}).*?: (.*)", line):
            text = re.sub(r"XXXX?|[Ii]nf|armored|on 0110", "", listed[2])
            printed.update((turn, listed[1], name) for name in re.findall(r"\w+", text))
    ours = Counter(
        (u.turn, u.strength, u.name.removeprefix("PRC-")[:-1])
        for u in units("china")
        if u.nation == "PRC" and u.type in LAND
        if "stand_in" not in u.force and u.force.get("moves") != 10
    )
    assert ours == printed


# The campaigns, as the game loads them.


@cache
def campaign(name):
    return game_for(load_world(f"moscow/{name}", options=("no-fog",))).play(position.Position())


def muster(name):
    """Each unit's name, force and counter."""
    board = campaign(name)
    return [(n, f, board.charts.counters[f.counter]) for n, f in board.scenario.force_of.items()]


def described(counter):
    """The rulebook gives the class of an untried unit, and the strength of any other."""
    if counter.kind == "cruise missile" or (counter.is_land and counter.nation in UNTRIED):
        return f"{counter.kind} {counter.readiness}".strip()
    return f"{counter.kind} {counter.strengths}"


def counted(totals):
    return {
        (*group, kind): int(number)
        for group, text in totals.items()
        for number, kind in (item.split(" ", 1) for item in text.split(", "))
    }


def test_the_campaign_sets_up_the_three_fronts_on_their_sheets():
    forces = campaign("campaign").scenario.force_of
    for front, sheet in zip(FRONTS, ("NW", "SE", "SW"), strict=True):
        for unit in units(front):
            is_moved = unit.turn and (
                unit.nation in ("US", "UK", "TK", "IT", "SP", "NATO") or "option" in unit.force
            )
            if not is_moved:
                force = forces[unit.name]
                at = " ".join(sheet + hex_ for hex_ in unit.at.split())
                assert (force.counter, force.turn, force.at) == (
                    unit.force["counter"],
                    unit.turn,
                    at,
                )


# By turn, place and nation. 20.1 heads US-F45b, US-F3, US-F134 and two British units as bombers.
ADDED = {
    (0, "SW", "PRC"): "13 infantry",
    (0, "", "SK"): "2 armor 1-1-5, 3 infantry 3-3-4, 4 infantry 2-2-4, 11 infantry 1-1-4, "
    "1 corps HQ 4-4-5, 1 fighter 0-2-7, 1 fighter-bomber 5-2-18, 1 fighter-bomber 9-6-11",
    (0, "Turkey", "TK"): "1 armor 4-5-5, 2 mechanized 3-3-5, 5 infantry 2-2-4, 1 corps HQ 1-1-5, "
    "1 army HQ 0-0-5, 1 fighter-bomber 9-3-10, 2 fighter-bomber 4-2-10",
    (0, "Italy", "IT"): "1 armor 4-5-5, 1 armor 3-5-5, 1 infantry 3-3-4, 2 infantry 2-2-4, "
    "2 infantry 1-1-4, 1 corps HQ 0-0-5, 2 corps HQ 3-3-5, 1 fighter-bomber 9-9-18",
    (0, "Italy", "SP"): "1 armor 4-5-5, 1 mechanized 3-3-5, 1 mechanized 2-2-5, 2 mountain 2-2-2, "
    "1 fighter-bomber 5-3-11, 1 fighter-bomber 6-3-4",
    (0, "Italy", "NATO"): "1 army HQ 0-0-5",
    (0, "Italy", "US"): "1 fighter-bomber 8-5-11",
    (0, "Europe-Ports", "US"): "1 fighter-bomber 99-4-23, 1 fighter-bomber 8-5-11",
    (0, "Europe-Ports", "UK"): "1 bomber 41-3-13, 1 fighter-bomber 5-5-10, "
    "1 fighter-bomber 10-8-10",
    (0, "Eastern-USA", "US"): "1 armor 13-16-5, 1 armor 11-14-5, 1 mechanized 12-15-5, "
    "1 mechanized 9-11-5, 1 infantry 5-6-4, 1 airborne 5-6-2, 1 airmobile 4-5-5, 1 marine 3-3-4, "
    "1 marine 2-2-4, 1 corps HQ 0-0-5, 1 corps HQ 3-3-5, 2 bomber 82-2-80, 1 bomber 55-1-80, "
    "1 fighter-bomber 83-3-23, 1 fighter-bomber 12-8-15, 1 fighter-bomber 21-13-11, "
    "1 fighter-bomber 58-4-14, 1 fighter-bomber 41-6-11, 1 fighter-bomber 99-4-23, "
    "1 fighter-bomber 15-9-11, 1 fighter-bomber 50-2-9, 1 fighter-bomber 13-5-11",
    (0, "Western-USA", "US"): "1 mechanized 9-11-5, 1 infantry 4-5-4, 1 infantry 5-6-4, "
    "1 marine 4-5-4, 2 bomber 55-1-80, 1 fighter-bomber 8-5-11",
    (0, "Japan-Ports", "US"): "1 infantry 7-9-4, 1 marine 4-5-4, 1 corps HQ 0-0-5, "
    "1 army HQ 2-2-5, 1 bomber 27-1-80, 1 fighter-bomber 28-3-9",
    (5, "Eastern-USA", "US"): "2 armor 9-11-5, 5 infantry 3-3-4, 3 army HQ 0-0-5",
    (5, "Western-USA", "US"): "1 mechanized 7-9-5",
    (9, "Eastern-USA", "US"): "9 infantry 3-3-4",
    (9, "Western-USA", "US"): "2 infantry 3-3-4",
    (2, "east-edge", "US"): "1 naval -5-",
    (2, "deck", "US"): "1 fighter-bomber 35-5-11",
    (3, "east-edge", "US"): "2 naval -5-, 3 naval -8-, 1 naval -6-",
    (3, "deck", "US"): "3 fighter-bomber 35-5-11, 2 fighter-bomber 27-2-14, "
    "1 fighter-bomber 9-6-15",
    **{(turn, "soviet-airbase", "SU"): "1 fighter 0-4-12" for turn in (11, 14, 17, 20, 23)},
    **{(turn, "airbase", "US"): "1 fighter 0-6-14" for turn in (11, 14, 17, 20, 23)},
    **{(turn, "airbase", "US"): "1 fighter 0-8-14" for turn in (16, 25)},
    **{(turn, "airbase", "US"): "1 fighter-bomber 7-2-7" for turn in (12, 15, 18, 21, 24)},
}


def test_the_campaign_adds_the_units_of_20_1_and_20_3():
    on_a_front = {u.name for u in all_units() if not u.turn or u.nation in ("FR", "NO", "PRC")}
    added, chinese_air = Counter(), Counter()
    for name, force, counter in muster("campaign"):
        if name in on_a_front or force.at == "countermix":
            continue
        if counter.nation == "PRC" and counter.is_air:  # 20.32 does not say which
            chinese_air[force.turn] += 1
        else:
            place = force.at or force.via or force.sheet
            added[force.turn, place, counter.nation, described(counter)] += 1
    assert added == counted(ADDED)
    assert chinese_air == dict.fromkeys(range(11, 24), 2)


SOVIET_AIR = "{} fighter 0-8-15, {} bomber 25-3-25, {} fighter-bomber 8-5-15"
FUTURE = {
    ("NW", "SU"): "12 armor I, 21 motorized I, 2 armor II, 4 motorized II, 11 motorized III, "
    "2 cruise missile, " + SOVIET_AIR.format(11, 8, 5),
    ("SW", "SU"): "5 armor I, 9 motorized I, 2 armor II, 9 motorized II, 4 armor III, "
    "11 motorized III, 7 infantry IV, 3 hovercraft, 1 cruise missile, "
    + SOVIET_AIR.format(6, 3, 5),
    ("NE", "SU"): "5 motorized II, 10 infantry IV, 8 hovercraft, 4 fighter 0-8-15, "
    "2 fighter-bomber 8-5-15",
    ("SE", "SU"): "4 armor I, 10 motorized I, 3 armor II, 8 motorized II, 8 motorized III, "
    "15 infantry IV, 2 hovercraft, 5 cruise missile, " + SOVIET_AIR.format(6, 6, 6),
    ("SE", "MN"): "2 infantry",
    ("Europa", "US"): "8 armor 8-6-5, 8 mechanized 7-7-5, 8 infantry 3-3-4, 3 airmobile 6-6-5, "
    "2 cruise missile, 2 bomber 25-5-40, 10 fighter-bomber 10-8-20",
    ("Norway", "US"): "1 marine 4-5-4",
    ("Iran Iraq", "US"): "2 armor 8-6-5, 1 mechanized 7-7-5, 1 infantry 3-3-4, 1 cruise missile, "
    "2 bomber 25-5-40, 5 fighter-bomber 10-8-20",
    ("Japan", "US"): "2 infantry 3-3-4, 3 marine 4-5-4, 1 cruise missile, 1 bomber 25-5-40, "
    "3 fighter-bomber 10-8-20, 2 naval -8-",
    ("deck", "US"): "2 fighter-bomber 10-8-20",
    ("Alaska", "US"): "9 hovercraft 3-3-7, 2 bomber 25-5-40, 1 fighter-bomber 10-8-20",
    ("countermix", "US"): "2 space marine 1-9-1",  # 13.71
    ("Europa", "CA"): "1 infantry 5-5-4",
    ("Alaska", "CA"): "5 infantry 5-5-4, 9 hovercraft 3-3-7, 1 bomber 25-5-40, "
    "2 fighter-bomber 10-8-20",
    ("Europa", "EU"): "15 armor 7-7-5, 5 mechanized 5-5-5, 15 infantry 3-3-4, 2 cruise missile, "
    "2 bomber 25-8-40, 5 fighter-bomber 10-8-20",
    ("Norway Finland", "SC"): "2 mechanized 4-5-5, 16 infantry 2-3-4, 4 fighter 0-8-10",
    ("Iran Iraq", "IR"): "3 armor 6-7-5, 7 mechanized 3-3-5, 3 hovercraft 3-3-7, "
    "2 fighter-bomber 10-8-20",
    ("Iran Iraq", "IL"): "2 armor 10-10-5, 1 mechanized 9-9-5, 2 infantry 2-2-4, "
    "1 cruise missile, 3 fighter-bomber 10-8-20",
    ("", "TK"): "5 armor 3-3-5, 12 infantry 2-2-4, 3 fighter 0-8-10",
    ("Japan", "JP"): "3 armor 5-3-5, 12 mechanized 3-3-5, 6 hovercraft 3-3-7, "
    "6 fighter-bomber 10-8-20",
    ("China Korea", "PRC"): "6 armor, 12 mechanized, 93 infantry, 3 cruise missile, "
    "8 fighter 0-6-10, 3 bomber 20-3-30",
    ("Korea", "PRC"): "7 infantry",
    ("China Korea", "VN"): "3 mechanized 4-6-5",
}


def test_1998_has_the_units_of_22_2_to_22_4():
    found = Counter(
        (f.sheet or f.at or f.via or " ".join(f.within), counter.nation, described(counter))
        for _, f, counter in muster("1998")
    )
    assert found == counted(FUTURE)
    for _, force, counter in muster("1998"):
        assert not (force.turn or counter.wartime or counter.reduced or counter.limited_weather)


def test_1998_has_the_quotas_of_22_5():
    quotas = [(q.alliance, q.kinds[0], q.units) for q in campaign("1998").scenario.quotas]
    assert quotas == [
        *(("Soviet", "armor", 3), ("Soviet", "motorized", 6), ("Soviet", "infantry", 4)),
        *(("Soviet", "fighter", 5), ("US", "armor", 1), ("US", "mechanized", 2)),
        *(("US", "infantry", 3), ("US", "fighter", 6), ("Chinese", "armor", 2)),
        *(("Chinese", "infantry", 6), ("Chinese", "fighter", 2)),
    ]


each_campaign = pytest.mark.parametrize("name", ["campaign", "1998"])


@each_campaign
def test_every_hex_that_a_campaign_names_is_on_the_joined_map(name):
    board = campaign(name)
    scenario, land = board.scenario, board.ground.land
    for unit, force, counter in muster(name):
        hexes = set(force.at.split()) - {*scenario.grid, "countermix"}
        assert hexes <= (set(board.ground.airbases) if counter.is_air else land), unit
    assert {side.home for side in scenario.sides.values()} <= land
    assert {hex_ for hexes in scenario.supply.values() for hex_ in hexes} <= land
    assert {f"SE{hex_}" for gate in scenario.gates.values() for hex_ in gate.hexes} <= land
    for title, box in scenario.grid.items():
        assert set(box.gateway) <= (board.ground.sea if title == "Alaska" else land), title
        assert not box.beyond or box.beyond in board.map.hexes, title
        assert not box.ports or board.ground.having(box.ports), title


@each_campaign
def test_each_area_of_free_set_up_has_airbases_for_its_air_units(name):
    board, wanted = campaign(name), Counter()
    for unit, force, counter in muster(name):
        if counter.is_air and not (force.at or force.via):
            bases = setup.bases_open_to(board, position.Unit(unit, "", force.counter, "unplaced"))
            wanted[tuple(bases)] += 1
    assert wanted
    for bases, number in wanted.items():
        assert sum(stacking.capacity(board, base) for base in bases) >= number, bases
