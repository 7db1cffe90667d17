"""Markers and arrows."""

from pbm.engine.events import Event
from pbm.engine.view import Marker, Trace
from pbm.wargame.views import markers_for, on_the_map, route


def test_a_counter_bears_the_markers_of_its_notes():
    markers = Marker("U", "unsupplied"), Marker("D", "disrupted")
    assert markers_for(["turn 3", "disrupted"], markers) == markers[1:]


def test_a_way_of_moving_that_is_not_listed_is_a_march():
    moved = Event("moved", facts={"start": "0101", "path": ["0102"], "how": "fled"})
    assert route(moved, "red", {}) == Trace("move", "red", ("0101", "0102"))
    assert route(moved, "red", {"fled": "retreat"}).kind == "retreat"


def test_places_off_the_map_are_not_drawn():
    traces = [Trace("move", "red", ("waiting", "0101")), Trace("loss", "red", ("waiting",))]
    assert list(on_the_map(traces, {"0101"})) == [Trace("move", "red", ("0101",))]
