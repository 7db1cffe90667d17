from dataclasses import replace

from pbm.engine.grid.hexmap import Hex, HexMap
from pbm.engine.position import Unit
from pbm.wargame.retreat import Rear, Shove, Withdrawal, best_ways, parties, paths_away

MAP = HexMap(
    title="Plain",
    source="stand-in",
    numbering="rows-up-even-right",
    hexes={f"0{x}0{y}": Hex(terrain="clear") for x in range(1, 6) for y in range(1, 6)},
)
DEFILE = {"0301", "0302", "0303", "0304"}


def rear(passable, friends):
    return Rear(
        MAP,
        ways_out=lambda hex_, _: [there for there in MAP.neighbours[hex_] if there in passable],
        stack_at=lambda hex_: friends.get(hex_, ()),
        ranking=lambda hex_: (0, hex_),
    )


def test_every_hex_of_a_path_is_farther_and_one_that_is_cut_off_comes_short():
    paths = list(paths_away(MAP, "0303", 2, MAP.neighbours.__getitem__))
    assert len(paths) == 18 and {MAP.distance("0303", end) for _, end in paths} == {2}
    defile = Withdrawal(rear(DEFILE, {}), "0301", ("A",), 4)
    assert list(defile.away()) == [("0302", "0303", "0304")] and not defile.paths


def test_a_worse_way_is_legal_only_when_no_better_one_can_end():
    zones = {"0101": 2, "0102": 0, "0103": 1, "0104": 1}.get
    hexes = ["0104", "0103", "0102", "0101"]
    assert best_ways(hexes, zones) == ["0102"]
    assert best_ways(hexes, zones, lambda hex_: hex_ != "0102") == ["0103", "0104"]
    assert best_ways(hexes, zones, lambda _: False) == []


def test_a_retreat_goes_on_no_farther_than_the_first_room():
    roads = {"0301": ["0302"], "0302": ["0303"], "0303": ["0304"], "0201": ["0202"]}

    def go_on(path):
        return [(*path, there) for there in roads.get(path[-1], ())]

    best = best_ways([("0301",), ("0201",)], len, lambda p: p[-1] in ("0303", "0304"), go_on)
    assert best == [("0301", "0302", "0303")]


def test_units_part_if_their_hexes_or_their_terms_differ():
    a, b, c, d = (
        Unit(name, "red", kind, hex_)
        for name, kind, hex_ in map(str.split, ("A foot 1", "B horse 1", "C foot 2", "D foot 1"))
    )
    assert parties([a, b, c, d], lambda unit: unit.counter) == [[a, d], [b], [c]]


def test_a_vacant_path_comes_before_any_displacement():
    assert Withdrawal(rear(DEFILE, {"0301": ("B",)}), "0302", ("A",), 1).paths == [("0303",)]


def test_a_chain_is_displaced_from_its_end_or_not_at_all():
    friends = {"0302": ("B",), "0303": ("C",)}
    (plan,) = Withdrawal(rear(DEFILE, friends), "0301", ("A",), 1).plans(("0302",))
    assert plan.shoves == (Shove(("C",), "0304"), Shove(("B",), "0303"))
    assert not Withdrawal(rear(DEFILE - {"0304"}, friends), "0301", ("A",), 1).paths


def test_a_wish_settles_where_a_stack_goes_if_it_is_legal():
    ways = Withdrawal(rear(MAP.hexes, {"0303": ("B",)}), "0302", ("A",), 1)
    (plan,) = ways.plans(("0303",), [("B", "0304")])
    assert plan.shoves == (Shove(("B",), "0304"),) and not plan.wishes
    assert len(list(ways.plans(("0303",), [("B", "0302")]))) == 5


def test_air_units_bar_a_hex_only_if_they_cannot_leave():
    based = replace(rear(DEFILE, {}), has_air="0302".__eq__)
    (plan,) = Withdrawal(based, "0301", ("A",), 1).plans(("0302",))
    assert plan.air_evicted == ("0302",)
    assert not Withdrawal(replace(based, air_can_leave=lambda _: False), "0301", ("A",), 1).paths
