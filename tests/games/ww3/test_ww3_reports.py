"""World War 3 as its players get it: the map of a globe, the reports and the pad's offers."""

import re
from random import Random

import pytest

from pbm.engine.view import Trace
from pbm.errors import PbmError
from pbm.games.ww3.model.charts import Charts, result_of
from pbm.referee.demo import example_named, play_example
from pbm.reports.map import crop, draw_map
from pbm.reports.map.shapes import WIDTH
from pbm.reports.map.sheet import Sheet
from pbm.worlds.catalogue import load_world
from tests.conftest import POSTMARK, Table, pbm
from tests.reports.test_map_action import hexes_in, texts, unit
from tests.reports.test_offers import offers_by_letter
from tools.refresh_example import kept_reports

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


def check_unit_order(unit_order, verdict, chance):
    hex_ = chance.choice(unit_order.places)
    units = unit_order.unit if unit_order.verb == "overrun" else f"1x{unit_order.unit}"
    line = unit_order.line.format(units=units, hex=f"{unit_order.via.get(hex_, '')} {hex_}")
    excused = "would hold|on station"  # the pad's limits count these
    faults = [f for f in verdict(line).faults if f.line and not re.search(excused, str(f))]
    assert faults == [], line


def check_target(target, offers, verdict, chance):
    """With one of a force, which is first moved up if it is not there."""
    name = chance.choice(list(target.sums[-1].attackers))
    label, _, hex_ = name.rpartition("-")
    ways = [e for e in offers.unit_orders if e.unit.rpartition("-")[0] == label and not e.spends]
    lines = [target.line.format(units=f"1x{name}")]
    if "you have no" in str(verdict(lines[0]).faults):
        way = next(unit_order for unit_order in ways if hex_ in unit_order.places)
        lines.insert(
            0, way.line.format(units=f"1x{way.unit}", hex=f"{way.via.get(hex_, '')} {hex_}")
        )
    judgment = verdict("\n".join(lines))
    if not target.table or re.search("12.1|5.6.1|7.0", str(judgment.faults)):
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
    for offers, verdict in offers_by_letter(scenario, (), letters):
        for verb in sorted({unit_order.verb for unit_order in offers.unit_orders}):
            alike = [unit_order for unit_order in offers.unit_orders if unit_order.verb == verb]
            for unit_order in chance.sample(alike, min(3, len(alike))):
                check_unit_order(unit_order, verdict, chance)
            offered.add(verb)
        for target in chance.sample(offers.targets, min(6, len(offers.targets))):
            if check_target(target, offers, verdict, chance):
                offered.add(target.label.split()[0])
        for ware in offers.shop.wares if offers.shop else ():
            assert verdict(ware.line.format(count=1)).faults == []
            offered.add(ware.label.split()[0])
    assert offered >= set(expected.split())


@pytest.mark.parametrize("count", ["3x", "3 x ", "3x ", "3 ", "3 \N{MULTIPLICATION SIGN} "])
def test_a_count_may_stand_apart_from_its_force(ashore, count):
    letter = ashore.letter("east", f"attack 2324 with {count}SU-2325")
    assert "12 to 6 is +6" in pbm("check", ashore.path, letter, "--postmark", POSTMARK).output


def test_an_owner_may_type_a_ratio_with_a_colon_and_no_loss_as_a_dash(tmp_path):
    assert pbm("charts", "ww3", tmp_path / "mine").exit_code == 0
    for name, old, new in (("range", "5 to 1", "2:1"), ("combat", "1", "-")):
        path = tmp_path / "mine" / f"{name}.csv"
        text = path.read_text("utf-8")
        path.write_text(text.replace(f",{old} [stand-in]", f",{new}", 1), "utf-8")
    charts = Charts(load_world("ww3/standard", tmp_path / "mine"))
    assert charts.ratios["surface"][11] == (2, 1)
    assert result_of(charts.land.column(0).cells[0].value).losses == 0


def test_the_kept_reports_of_the_example_are_what_the_game_gives(tmp_path):
    example = example_named("ruhr")
    play_example(example, tmp_path / "ruhr", lambda _told: None)
    kept = {path.name: path.read_text("utf-8") for path in (example.folder / "reports").iterdir()}
    assert kept == kept_reports(example, tmp_path / "ruhr"), "run `python -m tools.refresh_example`"
    assert Table(tmp_path / "ruhr").json("audit")["ok"]
    assert pbm("report", tmp_path / "ruhr", "--book").exit_code == 0
    assert "2 battles" in (tmp_path / "ruhr" / "book" / "index.html").read_text("utf-8")  # on land


def test_the_letters_in_the_manual_are_those_of_the_example():
    letters = example_named("ruhr").folder / "letters"
    manual = (letters.parents[2] / "docs" / "games" / "ww3.md").read_text("utf-8")
    shown = re.findall(r"```(east|west)\n(.*?)```", manual, re.DOTALL)
    assert len(shown) == 6
    for number, (side, body) in enumerate(shown, start=1):
        assert body in (letters / f"{number:02}-{side}.txt").read_text("utf-8")


@pytest.mark.parametrize("cells", [",2 [stand-in]", ","], ids=["half", "both"])
def test_a_price_that_the_rules_need_cannot_be_left_blank(tmp_path, cells):
    assert pbm("charts", "ww3", tmp_path / "mine").exit_code == 0
    path = tmp_path / "mine" / "production.csv"
    old, text = "8 [stand-in],3 [stand-in],2 [stand-in]", path.read_text("utf-8")
    path.write_text(text.replace(old, f"8 [stand-in],{cells}"), "utf-8")
    with pytest.raises(PbmError, match=r"SA.*refit points"):
        Charts(load_world("ww3/standard", tmp_path / "mine"))
