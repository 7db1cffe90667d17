from random import Random

from pbm.engine.grid.paths import spread
from pbm.wargame.supply import Web, can_trace, networks, with_relays

ROW = {"a": ("b",), "b": ("a", "c"), "c": ("b", "d"), "d": ("c",), "z": ()}


def test_a_line_ends_at_its_limit_or_an_obstacle():
    web = Web(ROW)
    assert web.trace("a", set(), 2) == {"a", "b", "c"}
    assert web.trace("a", {"c"}) == {"a", "b"}
    assert web.trace("a", {"a"}) == set()


def test_an_answer_holds_until_something_near_it_changes():
    web = Web(ROW)
    first = web.trace("a", {"c"})
    assert web.trace("a", {"c", "d", "z"}) is first
    assert web.trace("a", {"d"}) == {"a", "b", "c"}


def test_a_web_always_agrees_with_a_fresh_search():
    random, web = Random(1), Web(ROW)
    for _ in range(500):
        starts, blocked = (set(random.sample(list(ROW), random.randrange(3))) for _ in range(2))
        limit = random.choice([None, 0, 1, 2])
        fresh = spread(starts - blocked, ROW.__getitem__, limit, blocked)
        assert web.trace(starts, blocked, limit) == fresh.keys()


def test_a_line_needs_a_source():
    assert can_trace("a", {"d"}, ROW.__getitem__)
    assert not can_trace("a", {"z"}, ROW.__getitem__)


def test_hexes_fall_into_separate_networks():
    parts = networks("zda", lambda hex_: spread([hex_], ROW.__getitem__))
    assert list(parts) == [set("abcd"), {"z"}]


def test_relays_pass_supply_along_a_chain_but_not_over_a_gap():
    def is_fed(relay, sources):
        return not sources.isdisjoint(ROW[relay])

    assert with_relays("a", "cb", is_fed) == set("abc")
    assert with_relays("a", "cd", is_fed) == {"a"}
