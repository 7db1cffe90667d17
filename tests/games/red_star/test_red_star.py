"""Red Star/White Star as a whole: its stand-ins, its manual, its simulations and its mail."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from pbm.engine import loop
from pbm.games.red_star.rules import victory
from pbm.worlds.catalogue import load_world, scenarios
from pbm.worlds.installed import game_for
from tests.conftest import Table, pbm
from tests.support.postbag import Postbag, address, filled, form_in, said

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "games" / "red-star.md").read_text(encoding="utf-8")
LETTERS = re.findall(r"```(us|ussr)\n(.*?)```", MANUAL, re.DOTALL)
SCENARIOS = {s.id: s.options for s in scenarios() if s.id.startswith("red-star/")}
TEN = "red-star/10-airmobile-attack"


def at_the_start(scenario):
    return loop.begin(game_for(load_world(scenario)))


@pytest.fixture(scope="module")
def board():
    return at_the_start("red-star/08-rear-guard")


def odds(attack, defense):
    return json.loads(pbm("odds", "red-star", attack, defense, "--json").stdout)


def test_the_first_row_of_the_table_is_the_printed_one():
    columns = [odds(attack, 2) for attack in (1, *range(2, 26, 2))]
    assert [c["column"] for c in columns] == ["1-2", *(f"{n}-1" for n in range(1, 13))]
    assert " ".join(c["results"][0] for c in columns) == "• D0 D1 D1 D2 D3 D3 D4 D4 X X X X"
    assert {c["sources"][0] for c in columns} == {"printed"}
    assert "printed" not in {source for c in columns for source in c["sources"][1:]}


def test_no_cell_is_better_than_the_one_above_it_or_on_its_right(board):
    worth = ["none", "D0", "D1", "D2", "D3", "D4", "X"].index
    table = [
        [worth(c.value) for c in col.cells] for col in list(board.charts.columns.values())[:13]
    ]
    assert all(column == sorted(column, reverse=True) for column in table)
    assert all(list(row) == sorted(row) for row in zip(*table, strict=True))


def test_an_otow_cripples_soviet_infantry_for_certain_only_with_another_unit(board):
    counters = board.charts.counters
    infantry, otows = counters["SU mech"], [c for n, c in counters.items() if "OTOW" in n]
    helpers = [c for name, c in counters.items() if c.weapon and not name.startswith("SU")]
    weakest = min(c.attack / 2 if c.weapon == "LG" else c.attack for c in helpers)
    assert infantry.is_hard and len(otows) == 4
    for otow in otows:
        alone = odds(otow.attack, infantry.defense)
        assert alone["column"] == "11-1" and set(alone["results"]) != {"X"}
        assert set(odds(otow.attack + weakest, infantry.defense)["results"]) == {"X"}


def test_clearing_a_town_of_tanks_and_infantry_takes_some_hundreds_of_he_and_luck(board):
    counters = board.charts.counters
    defenses = [counters["US mech"].defense * 10, *[counters["US M60"].defense * 5] * 3]

    def chance(attack):
        product = 1
        for defense in defenses:
            product *= sum(r not in ("•", "D0") for r in odds(attack, defense)["results"]) / 6
        return product

    assert chance(200) < 0.01 and 0.2 < chance(300) < chance(400) < 0.8


def test_the_map_has_what_the_text_names(board):
    hexmap, ground = board.map, board.ground
    sectors = {n: hexmap.having(f"sector-{n}") for n in range(1, 7)}
    assert sorted(h for hexes in sectors.values() for h in hexes) == sorted(hexmap.hexes)
    assert max(h[2:] for n in (1, 2, 3) for h in sectors[n]) < min(h[2:] for h in sectors[5])
    for n in (4, 5):
        assert ground.around(sectors[1], 1).keys() & set(sectors[n])
        assert 0 < len(ground.east_bank.intersection(sectors[n])) < len(sectors[n])
    assert {hexmap.hexes[ground.named(letter)].terrain for letter in "ABCDEF"} == {"clear"}
    assert victory.controlled_routes(board, ["north", "south"]) == 6


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_forces_keep_to_the_counter_mix_and_are_called_stand_ins(scenario):
    board, world = at_the_start(scenario), load_world(scenario)
    counts = Counter(recruit.counter.name for recruit in board.recruits.values())
    assert counts["US M125"] <= 6 and counts["US M106"] <= 4 and counts["US M113/OTOW"] <= 12
    assert all(re.fullmatch(r"(US|WG|SU)-\d{3}", code) for code in board.recruits)
    assert world.source == world.map.source == "stand-in" and "stand-in" in world.briefing


def test_there_are_ten_scenarios_with_the_printed_dummies_and_observers():
    worlds = [load_world(scenario).scenario for scenario in SCENARIOS]
    assert [w["dummies"]["us"] for w in worlds] == [2, 2, 5, 2, 2, 5, 6, 2, 2, 2]
    assert [w["dummies"]["ussr"] for w in worlds] == [2, 2, 0, 2, 2, 5, 6, 2, 2, 2]
    assert [worlds[n - 1]["observers"] for n in (3, 5, 6, 8, 9)] == [3, 4, 5, 2, 4]


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "scenario"), list(enumerate(SCENARIOS, start=1)))
def test_a_simulated_game_ends_within_the_budget_and_passes_its_audit(seed, scenario):
    names = ("hidden", "observation", "nuclear") if seed % 3 == 0 else ()
    options = [f"--option={name}" for name in names if name in SCENARIOS[scenario]]
    result = pbm("simulate", "--scenario", scenario, "--seed", 2 * seed - 1, *options, "--audit")
    assert result.exit_code == 0, result.output
    assert all(f"  {it}\n" in result.output for it in ("audited", "verdict", "disrupted"))
    assert 0 < max(map(int, re.findall(r"player-turns that took (\d+)", result.output))) <= 3


def test_the_letters_in_the_manual_play_as_it_says(tmp_path):
    assert pbm("new", tmp_path / "ten", "--scenario", TEN).exit_code == 0
    game, dice = Table(tmp_path / "ten"), iter([(6, 1), (6,), (1,)])
    for side, orders in LETTERS:
        game.play(side, orders)
        if game.status["page_due"]:
            game.page(*next(dice), 6, 6, 6)
    assert game.status["due"] == [{"side": "ussr", "letter": 6, "kind": "offensive"}]
    assert [game.hex_of(unit) for unit in ("US-261", "US-621", "US-601")] == ["1939", None, "1842"]


def test_an_owner_can_type_in_his_own_counters_and_table(tmp_path):
    assert pbm("charts", "red-star", tmp_path / "charts").exit_code == 0
    for name, old, new in (("counters", "30 [stand-in]", "33"), ("combat", "D0 [stand-in]", "•")):
        path = tmp_path / "charts" / f"{name}.csv"
        path.write_text(path.read_text().replace(old, new), encoding="utf-8")
    assert pbm("new", tmp_path / "g", "--scenario", TEN, "--charts", path.parent).exit_code == 0
    units = {unit["id"]: unit for unit in Table(tmp_path / "g").json("show")["units"]}
    assert units["SU-111"]["attack"] == 33


@pytest.mark.usefixtures("no_pictures")
def test_it_is_played_by_mail_and_each_side_s_orders_stay_its_own(tmp_path):
    bag = Postbag(tmp_path / "home")
    game = bag.new("ten", scenario=TEN, sides=("us", "ussr"))
    forms = {}
    for side, orders in LETTERS[:3]:
        forms |= {m["To"]: m for m in bag.run() if "YOUR FORM" in said(m)}
        wrapped = orders.replace(" strikes", "\nstrikes").replace(" odds", "\nodds")
        bag.post(side, f"My orders:\n\n{filled(form_in(forms[address(side)]), wrapped)}\n\nBye")
    sent = {(m["X-PBM-Kind"], m["To"]): said(m) for m in bag.run()}
    assert game.status["letters"] == 3 and game.status["page_due"]
    assert "70 to 12 is 5-1" in sent["reply", address("us")]
    pads = [part.get_filename() for part in forms[address("us")].iter_attachments()]
    assert "002-us-pad.html" in pads
    bag.post("ussr", "report")
    told = said(bag.run()[0])
    assert "US-261 is dropped at 1939" in told
    assert "1842" not in told + sent["report", address("ussr")]


def test_nothing_outside_its_own_folders_knows_its_name():
    shared = [*(ROOT / "pbm").rglob("*.py"), *(ROOT / "templates").rglob("*.j2")]
    shared += (ROOT / "tools").rglob("*.py")
    shared.remove(ROOT / "tools/pad_monkey/positions.py")  # it lists scenarios of every game
    name = re.compile(r"red.?star", re.IGNORECASE)
    others = (path for path in shared if not name.search(str(path.relative_to(ROOT))))
    assert [path for path in others if name.search(path.read_text(encoding="utf-8"))] == []
