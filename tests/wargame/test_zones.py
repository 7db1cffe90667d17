import pytest

from pbm.engine import events
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.wargame import zones
from pbm.wargame.movement import destinations
from pbm.wargame.zones import Stopping

ROW = {"a": ("b",), "b": ("a", "c"), "c": ("b", "d"), "d": ("c",)}


def along_the_row(here):
    return dict.fromkeys(ROW[here], 1)


def test_only_enemies_on_the_map_have_zones():
    play = Play(Position())
    for name, side, place in (("A", "red", "a"), ("B", "blue", "c"), ("C", "blue", "waiting")):
        play.change(events.create(name, side, "infantry", place))
    assert zones.enemy_zones(play, "red", ROW) == {"b", "d"}


@pytest.mark.parametrize(
    ("stopping", "start", "reached"),
    [
        (Stopping("6.1"), "a", {"b"}),
        (Stopping("6.1"), "b", {"a", "c"}),
        (Stopping("6.1", zone_to_zone="6.2"), "b", {"a"}),
        (Stopping("6.1", locking="6.3"), "b", set()),
    ],
)
def test_zones_limit_a_move(stopping, start, reached):
    ways = stopping.limit(along_the_row, start, {"b", "c"})
    assert destinations(ways, start, 9).keys() == reached


def test_a_step_that_is_refused_names_its_rule():
    breach = Stopping("6.1", zone_to_zone="6.2").breach
    assert breach("A", {"b", "c"}, "b", "a", is_first=True) is None
    assert breach("A", {"b", "c"}, "b", "a", is_first=False).rule == "6.1"
    assert breach("A", {"b", "c"}, "b", "c", is_first=True).rule == "6.2"
