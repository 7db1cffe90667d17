"""The orders of battle of the two campaigns of Objective: Moscow, as the game loads them.

The totals here are counted from the rulebook's text, not from the data.
"""

from collections import Counter
from functools import cache

import pytest

from pbm.engine import position
from pbm.games.moscow.rules import setup, stacking
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for
from tests.support.fronts import FRONTS, UNTRIED, all_units, units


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
