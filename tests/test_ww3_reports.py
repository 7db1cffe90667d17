"""World War 3 as its players get it: the map of a globe, the reports and the pad's aids."""

import re
from random import Random

import pytest
from conftest import POSTMARK, Table, pbm
from test_aids import offers
from test_map_action import hexes_in, texts, unit

from pbm.engine.view import Trace
from pbm.reports.map import crop, draw_map
from pbm.reports.map.shapes import WIDTH
from pbm.reports.map.sheet import Sheet
from pbm.worlds.catalogue import load_world

SIDES = ["east", "west"]


@pytest.fixture(scope="module")
def globe():
    return load_world("ww3/standard").map


@pytest.fixture(scope="module")
def ashore(tmp_path_factory):
    """The East's first land letter is due."""
    game = Table(tmp_path_factory.mktemp("ww3") / "war")
    assert pbm("new", game.path, "--scenario", "ww3/standard").exit_code == 0
    game.play("east", "pass")
    game.play("west", "pass")
    return game


def test_a_crop_runs_on_across_the_seam(globe):
    fights = [Trace("attack", "east", (number,)) for number in ("2047", "2003")]
    (shown,) = crop.to_fronts(globe, [], fights)
    assert {"2047", "2048", "2001", "2003"} <= shown & crop.around(globe, "2001", 3)
    sheet = Sheet(globe, shown)
    assert sheet.at["2001"][0] - sheet.at["2048"][0] == WIDTH and sheet.width < 12 * WIDTH


def test_each_theatre_is_a_part_of_its_own(globe):
    fights = [Trace("attack", "east", (number,)) for number in ("2324", "2040")]
    europe, asia = crop.to_fronts(globe, [], fights)
    assert "2324" in europe and "2040" in asia and europe.isdisjoint(asia)


def test_a_voyage_leaves_one_edge_of_the_whole_map_and_comes_in_at_the_other(globe):
    svg = draw_map(globe, [], SIDES, [Trace("voyage", "west", ("2047", "2048", "2001", "2002"))])
    start, end = re.search(r'class="voyage".*?d="M(-?\d+) \d+L(\d+)', svg).groups()
    assert 0 < int(end) - int(start) < 3 * WIDTH
    assert f'<g transform="translate({48 * WIDTH} 0)"><g class="voyage"' in svg


def test_a_force_shows_its_label_and_its_count_and_the_key_is_short(globe):
    force = unit("SU-SSN-1930", "east", "1930", count=7, label="SU-SSN", symbol="submarine")
    svg = draw_map(globe, [force], SIDES, shown=crop.around(globe, "1928", 4))
    words = texts(svg)
    assert {"SU-SSN", "7", "weather line", "communications area", "canal"} <= set(words)
    assert "SU-SSN-1930" not in words and words.count("oil") == 1 and "1925" in hexes_in(svg)


def test_a_report_counts_forces_and_marks_stand_ins(ashore):
    report = ashore.report("east")
    assert "2325 (Prague): 8xSU-2325, 1xWP-SD-2325" in report
    assert "(* STAND-IN)" in report and "SSN nuclear sub 3-3*" in report


def test_fill_advances_a_force_that_has_moved_up(ashore):
    letter = ashore.letter("east", "move 1xSU-2226 to 2325\nattack 2324 with 9xSU-2325")
    text = pbm("draft", ashore.path, "--side", "east", "--fill", letter).stdout
    assert "with 9xSU-2325\n  advance 9xSU-2325\n" in text


def test_each_attack_in_the_draft_is_legal(ashore):
    draft = pbm("draft", ashore.path, "--side", "east").stdout
    attacks = re.findall(r"^# attack \d{4} .*\n(?:#   .*\n)+", draft, re.MULTILINE)
    assert len(attacks) >= 3
    for attack in attacks:
        letter = ashore.letter("east", attack.replace("# ", ""))
        assert pbm("check", ashore.path, letter, "--postmark", POSTMARK).exit_code == 0, attack


def test_odds_reads_both_tables():
    assert "is column +7 to +9" in pbm("odds", "ww3", 12, 4).output
    assert "is column +8 to +11" in pbm("odds", "ww3", 12, 4, "--table", "naval").output
    assert "too weak to attack" in pbm("odds", "ww3", 2, 4).output
    assert "name naval, or leave out" in pbm("odds", "ww3", 2, 1, "--table", "air").output


def check_errand(errand, verdict, chance):
    hex_ = chance.choice(errand.places)
    units = errand.unit if errand.verb == "overrun" else f"1x{errand.unit}"
    line = errand.line.format(units=units, hex=f"{errand.via.get(hex_, '')} {hex_}")
    excused = "would hold|on station|out of range" if errand.estimate else "$^"
    faults = [f for f in verdict(line).faults if f.line and not re.search(excused, str(f))]
    assert faults == [], line


def check_target(target, aids, verdict, chance):
    """With one of a force, which is first moved up if it is not there."""
    name = chance.choice(list(target.sums[-1].attackers))
    label, _, hex_ = name.rpartition("-")
    ways = [e for e in aids.errands if e.unit.rpartition("-")[0] == label and not e.spends]
    lines = [target.line.format(units=f"1x{name}")]
    if "you have no" in str(verdict(lines[0]).faults):
        way = next(errand for errand in ways if hex_ in errand.places)
        lines.insert(
            0, way.line.format(units=f"1x{way.unit}", hex=f"{way.via.get(hex_, '')} {hex_}")
        )
    judgment = verdict("\n".join(lines))
    if target.estimate or not target.table or re.search("12.1|5.6.1|7.0", str(judgment.faults)):
        return False
    sum_ = next(sum_ for sum_ in target.sums if name in sum_.attackers)
    attack, defense = sum_.attackers[name], sum_.defenses[0][1]
    told = (
        f"{attack} to {defense} is" if attack >= defense else f"{attack} on a defense of {defense}"
    )
    assert told in str(judgment.remarks), lines
    return True


@pytest.mark.parametrize(
    ("scenario", "letters", "expected"),
    [
        ("ww3/standard", 9, "sail escort move overrun rail ship Engage Raid Attack build rebuild"),
        ("ww3/land", 5, "place assault"),
    ],
)
def test_what_the_pad_offers_is_legal_and_adds_up_as_check_says(scenario, letters, expected):
    chance, offered = Random(1), set()
    for aids, verdict in offers(scenario, (), letters):
        for verb in sorted({errand.verb for errand in aids.errands}):
            alike = [errand for errand in aids.errands if errand.verb == verb]
            for errand in chance.sample(alike, min(3, len(alike))):
                check_errand(errand, verdict, chance)
            offered.add(verb)
        for target in chance.sample(aids.targets, min(6, len(aids.targets))):
            if check_target(target, aids, verdict, chance):
                offered.add(target.label.split()[0])
        for ware in aids.shop.wares if aids.shop else ():
            assert verdict(ware.line.format(count=1)).faults == []
            offered.add(ware.label.split()[0])
    assert offered >= set(expected.split())
