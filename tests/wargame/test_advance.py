from pbm.wargame.advance import on_the_way, open_part, stops
from tests.wargame.test_retreat import MAP


def test_an_advance_ends_before_the_first_closed_step():
    assert open_part("a", "bcd", lambda *step: step != ("b", "c")) == ("b",)
    assert open_part("a", "bcd", lambda here, _: here != "a") == ()
    assert open_part("a", "bcd", lambda *_: True) == ("b", "c", "d")


def test_a_victor_may_stop_anywhere_and_goes_by_the_first_path():
    found = stops([("a", "b"), ("c", "b")])
    assert found == {"a": ("a",), "b": ("a", "b"), "c": ("c",)}


def test_only_hexes_toward_the_goal_are_on_the_way():
    paths = stops([("0302", "0303", "0203")]).values()
    assert on_the_way(MAP, paths, "0305") == ["0303", "0302"]
