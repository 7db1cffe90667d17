import pytest

from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.letter import IllegalOrderError
from pbm.wargame import movement

# 0201 touches 0101 and 0102, and 0202 touches 0102 and 0103.
MAP = HexMap(
    title="Two rows",
    source="stand-in",
    numbering="rows-up-even-right",
    hexes={
        **{n: Hex(terrain="clear") for n in ("0101", "0103", "0104", "0201", "0202")},
        "0102": Hex(terrain="forest"),
        "0203": Hex(terrain="lake"),
    },
    hexsides={"0103 0104": ("river",), "0102 0103": ("road",), "0102 0202": ("cliff",)},
)
LINKS = movement.links_into(MAP, MAP.hexes, {"cliff"})
COSTS = movement.TerrainCosts({"clear": 2, "forest": 6, "road": 1}, {"river": 3, "creek": 1})
WAYS = COSTS.ways(MAP, LINKS)


def test_a_barrier_cuts_a_link_both_ways():
    assert LINKS["0102"] == ("0101", "0103", "0201")
    assert "0102" not in LINKS["0202"]


def test_a_road_stands_for_terrain_a_river_adds_and_unlisted_terrain_is_barred():
    assert WAYS("0103") == {"0102": 1, "0104": 5, "0202": 2}


def test_only_the_first_feature_of_a_hexside_counts():
    assert COSTS.of("clear", {"creek", "river"}) == 5


def test_a_unit_goes_the_cheapest_way_and_can_always_move_one_hex():
    assert movement.destinations(WAYS, "0101", 4) == {
        "0102": ("0102",),
        "0201": ("0201",),
        "0202": ("0201", "0202"),
    }
    assert movement.cheapest_path(WAYS, "0101", "0103", avoid={"0202"}) == ("0102", "0103")


def test_an_order_may_list_its_start_and_leave_the_rest_to_be_found():
    checked = []
    path = movement.path_meant(
        "0101", ("0101", "0201"), "0202", checked.append, lambda path, goal: (*path, goal)
    )
    assert (checked, path) == ([("0201",)], ("0201", "0202"))


def test_a_move_that_is_too_long_says_how_far_the_unit_can_get():
    assert movement.route_to(WAYS, "A", "0101", "0103", 6, "5.1") == ("0201", "0202", "0103")
    with pytest.raises(IllegalOrderError, match="A needs 11 movement points, and has 5") as fault:
        movement.route_to(WAYS, "A", "0101", "0104", 5, "5.1")
    assert fault.value.way_out == "it can get as far as 0202"
    with pytest.raises(IllegalOrderError, match="no way takes A from 0101 to 0203"):
        movement.route_to(WAYS, "A", "0101", "0203", 99, "5.1")
