"""A cached result lasts until what it reads changes."""

import pytest

from pbm.engine import events
from pbm.engine.play import Play, cached
from pbm.engine.position import Position

CHANGES = {"units": events.create("A", "red", "foot", "0101"), "tracks": events.track("turn", 1)}
READERS = {"units": cached(reads="units"), "tracks": cached(reads=("turn",)), "both": cached}


@pytest.mark.parametrize("changed", CHANGES)
@pytest.mark.parametrize("reads", ["units", "tracks", "both"])
def test_a_result_outlives_only_a_change_of_what_it_does_not_read(reads, changed):
    work = READERS[reads](lambda play, side: object())
    play = Play(Position())
    first = work(play, "red")
    assert work(play, "red") is first is not work(play, "blue")
    play.change(CHANGES[changed])
    assert (work(play, "red") is first) == (reads not in (changed, "both"))


@pytest.mark.parametrize(
    ("change", "sides"),
    [
        (events.place("A", "0102"), {"red"}),
        (events.mark("B", "shaken"), {"blue"}),
        (events.remove("A"), {"red"}),
        (events.create("C", "blue", "foot", "0101"), {"blue"}),
        (events.side("A", "blue"), {"red", "blue"}),
        (events.track("turn", 1), set()),
    ],
)
def test_a_result_for_a_side_lasts_until_one_of_its_units_changes(change, sides):
    work, play = cached(reads="side")(lambda play, side: object()), Play(Position())
    play.change(CHANGES["units"], events.create("B", "blue", "foot", "0202"))
    first = {side: work(play, side) for side in ("red", "blue")}
    trial = play.scratch()
    trial.change(change)
    assert {side for side in first if work(trial, side) is not first[side]} == sides
    assert all(work(play, side) is first[side] for side in first)


@pytest.mark.parametrize(
    ("track", "lasts"), [("held", False), ("held:0101", False), ("turn", False), ("helder", True)]
)
def test_a_result_lasts_until_a_track_of_its_families_changes(track, lasts):
    work, play = cached(reads=("turn", "held"))(lambda play: object()), Play(Position())
    first = work(play)
    play.change(events.track(track, 1))
    assert (work(play) is first) == lasts


def test_a_scratch_copy_does_not_spoil_the_cache_of_the_original():
    turn, play = READERS["tracks"](lambda play: play.turn), Play(Position())
    trial = play.scratch()
    trial.change(CHANGES["tracks"])
    assert (turn(play), turn(trial), turn(play)) == (0, 1, 0)
