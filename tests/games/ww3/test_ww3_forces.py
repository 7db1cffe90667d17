"""World War 3's orders of battle against section 24, and its stand-in charts against the prose."""

from collections import Counter
from functools import cache
from itertools import pairwise

import pytest

from pbm.engine import loop
from pbm.engine.position import Position
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import POOL, Board, label
from pbm.games.ww3.model.charts import result_of
from pbm.games.ww3.rules import (
    naval_supply,
    neutrals,
    pipelines,
    production,
    setup,
    stacking,
    supply,
)
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for

SCENARIOS = ("standard", "limited", "land", "naval", "three-way", "1984")

# What the text of 24.1 still has, as a number of units in each of some hexes.
PRINTED_LAND = [
    ("US", 2, "2324"),
    ("US", 1, "1702 2009 2040 2112 2207"),
    ("SAM-SD", 1, "0513 0515 1017 1316"),
    ("NO-SD", 1, "2623 2926"),
    ("SP-SD", 2, "2222"),
    ("GR-SD", 1, "2126"),
    ("TK-SD", 1, "2127 2128"),
    ("IR-SD", 1, "1930 2030"),
    ("SU", 8, "2325"),
    ("SU", 4, "2425"),
    ("SU", 2, "2131 2226 2228 2240 2341 2440"),
    ("SU", 1, "2438"),
    ("WP-SD", 1, "2226 2325 2326 2425"),
    ("CU-SD", 1, "1712"),
    ("SWE", 1, "2525"),
    ("SWE-SD", 1, "2624 2825"),
    ("YU-SD", 3, "2225"),
    ("IN", 1, "1833"),
    ("IN-SD", 1, "1933 1934 1936"),
    ("EG-SD", 2, "1927"),
    ("IQ-SD", 1, "1929"),
]
PRINTED_NAVAL = [
    ("CD", 3, "2424"),
    ("CD", 1, "2126"),
    ("ASW", 1, "1619 2022 2142 2522 2721 2824"),
    ("SB", 1, "0642 2041 2142 2242 1735"),
    ("MS", 5, "2006"),
    ("MS", 4, "2323"),
    ("MS", 2, "0824 1028 1521 1731 1732 2221"),
    ("MS", 1, "1436 1639 1713 2003 2044 2113 2125 2214 2321"),
]
# The text has lost the empty cells of these rows, so only the order of the numbers is known.
FLEET_COLUMNS = ("SA", "SB", "SS", "SSN", "ASW", "AM", "CD")
PRINTED_FLEETS = {
    "1639": [2, 1, 2, 1],
    "1702": [1, 2, 1, 1],
    "2006": [1, 1, 1],
    "2827": [3, 3, 4, 3, 1],
    "2526": [1, 3, 1, 7],
    "2227": [4, 2],
}


@cache
def opening(name: str, *options: str) -> Board:
    game = game_for(load_world(f"ww3/{name}", options=options))
    return game.play(loop.begin(game).position)


def census(board: Board, name=label) -> Counter[tuple[str, str]]:
    return Counter((name(unit), unit.place) for unit in board.position.units.values())


def spelt_out(rows) -> Counter[tuple[str, str]]:
    return Counter({(what, hex_): n for what, n, hexes in rows for hex_ in hexes.split()})


def nations_of(board: Board, side: str) -> set[str]:
    return {code for code in board.scenario.nations if board.side_of(code) == side}


def on_map(board: Board):
    return [unit for unit in board.position.units.values() if unit.place in board.map.hexes]


def test_the_printed_armies_are_whole_and_have_nothing_added():
    printed = spelt_out(PRINTED_LAND)
    labels = {what for what, _ in printed}
    assert {k: n for k, n in census(opening("standard")).items() if k[0] in labels} == printed


def test_the_printed_single_naval_units_are_in_their_hexes():
    found, printed = census(opening("standard"), counters.kind), spelt_out(PRINTED_NAVAL)
    assert {key: found[key] for key in printed} == printed
    assert {key for key in found if key[0] == "MS"} <= printed.keys()


@pytest.mark.parametrize(("port", "printed"), PRINTED_FLEETS.items())
def test_a_fleet_keeps_the_printed_numbers_in_their_order(port, printed):
    found = census(opening("standard"), counters.kind)
    counts = [found[kind, port] for kind in FLEET_COLUMNS if found[kind, port]]
    is_cut_short = port in ("2006", "2227")
    assert (counts[: len(printed)] if is_cut_short else counts) == printed


def test_whatever_is_not_printed_is_marked_as_a_stand_in():
    printed = spelt_out(PRINTED_LAND) + spelt_out(PRINTED_NAVAL)
    for force in opening("standard").scenario.muster(()):
        name = force.nation if force.kind == "LAND" else f"{force.nation}-{force.kind}"
        for hex_ in force.at.split():
            is_printed = force.count in (printed[name, hex_], printed[force.kind, hex_])
            assert force.stand_in != is_printed, force


def test_armageddon_adds_the_printed_weapons():
    added = census(opening("standard", "armageddon")) - census(opening("standard"))
    assert added == spelt_out(
        [
            ("US-SSBN", 3, "2113 2006"),
            ("US-ICBM", 11, POOL),
            ("US-SAC", 4, POOL),
            ("SU-SSBN", 2, "2827 2240"),
            ("SU-ICBM", 15, POOL),
        ]
    )


@pytest.mark.parametrize("name", ["limited", "three-way"])
def test_a_scenario_of_chits_starts_from_the_standard_forces(name):
    assert census(opening(name)) == census(opening("standard"))


def test_1984_moves_only_the_us_point_in_korea():
    standard, found = census(opening("standard")), census(opening("1984"))
    assert (standard - found, found - standard) == ({("US", "2040"): 1}, {("US", POOL): 1})


def test_the_naval_game_has_every_naval_unit_and_no_other():
    standard = census(opening("standard"), counters.kind)
    naval = {key: n for key, n in standard.items() if key[0] in counters.NAVAL}
    assert census(opening("naval"), counters.kind) == naval


def test_the_land_game_has_its_own_pool_and_the_minor_armies():
    standard, found = census(opening("standard")), census(opening("land"))
    pool = {what: n for (what, place), n in found.items() if place == POOL}
    chinese = {w: sum(n for (k, _), n in standard.items() if k == w) for w in ("PRC", "PRC-SD")}
    west = {"US": 12, "US-MS": 48, "US-AM": 20, "US-PORT": 4, "US-SUP": 4}
    assert pool == {**west, "SU": 55, "SU-SUP": 10, **chinese}
    allies = {"NO", "SAM", "IR", "TW", "JP", "AU", "ZA", "IL", "WP", "YU", "NK", "NVN"}
    staying = allies | {"CU", "SWE", "IN", "EG", "IQ", "SY", "PK"}
    armies = {name for nation in staying for name in (nation, f"{nation}-SD")}
    placed = {key: n for key, n in found.items() if key[1] != POOL}
    assert placed == {key: n for key, n in standard.items() if key[0] in armies}


@pytest.mark.parametrize(
    ("name", "side", "printed"),
    [
        ("limited", "east", "SU WP"),
        ("limited", "west", "US IS"),
        ("land", "east", "SU WP YU PRC NK NVN"),
        ("three-way", "east", "SU WP"),
        ("three-way", "china", "PRC NK NVN"),
        ("three-way", "west", "US IS NATO SP NO IR SVN TW SK IL AU"),
        ("1984", "east", "SU WP"),
        ("1984", "asia", "SVN TW SK JP PRC NK NVN"),
        ("1984", "west", "US IS NATO SP NO GR TK IR SAM ZA IL AU IN PK IQ SY EG"),
    ],
)
def test_a_bloc_has_the_printed_nations(name, side, printed):
    """By a ruling, the island bases go with the US, and Spain with Western Europe."""
    assert nations_of(opening(name), side) == set(printed.split())


@pytest.mark.parametrize(
    ("name", "side", "printed"),
    [
        ("limited", "west", "AU5 EG9 TW6 GR7 IN6 IR9 IQ9 IL3 JP6"),
        ("limited", "east", "PRC6 NK7 NVN8"),
        ("three-way", "west", "GR5 TK5 JP6 SAM7 ZA2 YU8 IN4 PK7 EG6"),
        ("three-way", "east", "IQ8 SY7"),
    ],
)
def test_an_ally_needs_the_printed_chit(name, side, printed):
    allies = (a for a in opening(name).scenario.allies if a.side == side and not a.stand_in)
    assert [f"{ally.nation}{ally.least}" for ally in allies] == printed.split()


@pytest.mark.parametrize(
    ("name", "turns"), [("land", (13, 20)), ("naval", (1, 6)), ("standard", (1, 20))]
)
def test_a_scenario_has_the_printed_turns(name, turns):
    scenario = opening(name).scenario
    assert (scenario.first_turn, scenario.last_turn) == turns


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_unit_starts_on_a_hex_that_suits_it(name):
    board = opening(name)
    ground = board.ground
    for unit in on_map(board):
        kind = counters.kind(unit)
        if kind in counters.TROOPS:
            is_great_power = counters.nation(unit) in ("US", "SU")
            assert unit.place in ground.land, unit
            assert is_great_power or board.is_at_home(unit), unit
        elif kind == counters.MS:
            assert unit.place in ground.having("holding"), unit
        else:
            assert unit.place in (ground.coast if kind in ("CD", "ASW") else ground.ports), unit
    assert not any(stacking.overstacked(board, side) for side in board.sides)


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_unit_in_a_pool_has_somewhere_to_go(name):
    board = opening(name)
    assert all(setup.places_for(board, unit) for unit in board.position.at(POOL))


def unsupplied(board: Board) -> set[str]:
    armies = (unit for side in board.sides for unit in board.on_map(side, counters.LAND))
    units = [unit for unit in armies if not supply.is_supplied(board, unit)]
    units += [unit for side in board.sides for unit in naval_supply.allot(board, side)[1]]
    return {f"{label(unit)}-{unit.place}" for unit in units}


def with_the_draw(name: str, *, allies_join: bool) -> Board:
    board = opening(name).scratch()
    for ally in board.scenario.allies if allies_join else ():
        neutrals.join(board, ally.nation, ally.side, "24.2.2")
    setup.Deployment().run(board)
    return board


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.parametrize("allies_join", [True, False])
def test_nothing_starts_out_of_supply_but_the_us_point_in_korea(name, allies_join):
    """Its printed hex is four from the nearest printed Holding Areas. See the rulings."""
    assert unsupplied(with_the_draw(name, allies_join=allies_join)) <= {"US-2040"}


def test_all_the_wests_oil_and_both_its_links_start_whole():
    board = opening("standard")
    assert not any(production.oil_shortfalls(board).values())
    assert not pipelines.cut_off_countries(board)
    assert len(production.linked_industry(board, "west")) == len(
        production.working_industry(board, "west")
    )


def results(table, differential: int):
    return [result_of(cell.value) for cell in table.column(differential).cells]


def test_the_land_table_fits_the_prose():
    table = opening("standard").charts.land
    assert table.least[0] == 0  # 8.6.2
    assert any(not result.losses for result in results(table, 0))  # 8.4.1
    assert all(result.losses for result in results(table, 7))  # 5.6.1
    assert not any(result.depletes for n in table.least for result in results(table, n))


def test_the_naval_table_fits_the_prose():
    table = opening("standard").charts.naval
    every = [result for differential in table.least for result in results(table, differential)]
    assert table.least[0] == 0  # 6.5.5
    assert any(result.losses for result in results(table, 0))  # 15.6.5
    assert any(result.losses == 2 for result in every)  # 15.3.6
    assert any(result.depletes for result in every)  # 15.4.2


@pytest.mark.parametrize("name", ["land", "naval"])
def test_a_better_differential_never_does_less(name):
    table = getattr(opening("standard").charts, name)
    for die in range(6):
        losses = [results(table, differential)[die].losses for differential in table.least]
        assert losses == sorted(losses)


def test_the_range_table_has_the_ratios_of_the_examples():
    ratios = opening("standard").charts.ratios
    assert ratios["surface"][26:] == [(2, 1)] * 5  # 12.1
    assert (ratios["SS snort"][22], ratios["SS snort"][19]) == ((1, 5), (1, 2))  # 12.1.3


def test_the_strengths_fit_the_prose():
    charts = opening("standard").charts
    attack, defense = charts.attack, charts.defense
    assert (attack["SAD"], defense["SAD"]) == (attack["SB"], defense["SB"])  # 17.3.1
    assert (attack["ASWD"], defense["ASWD"]) == (0, defense["ASW"])  # 15.4.2
    assert attack["MS"] == defense["MS"] == attack["SSBN"] == 0  # 15.2, 15.3.1
    modes = {"SS silent", "SS snort", "SS fast", "SSN silent", "SSN fast"}  # 12.2
    assert modes <= charts.transit.keys() == charts.ratios.keys()


def test_the_prices_fit_the_prose():
    prices = opening("standard").charts.prices
    assert (prices["LAND", "build"].points, prices["LAND", "build"].turns) == (4, 3)  # 17.1.1
    for (kind, work), new in prices.items():
        if work == "build" and (old := prices.get((kind, "rebuild"))):  # 17.1.9
            assert old.points <= new.points
            assert old.turns <= new.turns
    assert {kind for kind, work in prices if work == "refit"} == {"SA", "ASW", "SSBN"}  # 17.3
    assert not {kind for kind, _ in prices} & {"ICBM", "SAC"}  # 23.3.3


def test_the_other_charts_fit_the_prose():
    charts = opening("standard").charts
    year = ["winter", "spring", "summer", "fall"]
    first = year.index(charts.season[1])
    assert charts.season == {turn: year[(first + turn - 1) % 4] for turn in range(1, 21)}  # 3.6
    assert charts.terrain_costs.enter["clear"] == 1  # 5.1.2
    assert min(charts.terrain_costs.enter[k] for k in ("mountain", "undeveloped")) > 0  # 5.2.1
    cells = {(total, chit) for total in range(2, 19) for chit in range(10)}  # 23.3.1
    assert charts.confrontation.keys() == cells


@pytest.mark.parametrize("name", ["land", "naval"])
def test_no_roll_is_worse_for_the_attacker_at_a_higher_differential(name):
    game = game_for(load_world("ww3/standard"))
    table = getattr(game.play(Position()).charts, name)
    for row in zip(*(column.cells for column in table.columns), strict=True):
        for lower, higher in pairwise(result_of(cell.value) for cell in row):
            assert higher.losses >= lower.losses
            assert higher.depletes <= lower.depletes
