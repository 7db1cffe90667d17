"""The fronts' orders of battle against the rulebook's own lists, which are parsed here."""

import re
from collections import Counter

import pytest

from tests.support.fronts import (
    AIR,
    FRONTS,
    LAND,
    ROOT,
    UNTRIED,
    each_front,
    units,
)

RULEBOOK = ROOT.parent / "shared" / "rulebooks" / "objective-moscow.txt"
pytestmark = pytest.mark.skipif(
    not RULEBOOK.is_file(), reason="the rulebook is not shipped; expected in ../shared/rulebooks"
)
STRENGTH = r"\d+-\d+(?:-\d+|\(\d+\))"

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
