"""A cached result lasts until what it reads changes."""

import pytest

from pbm.engine import events
from pbm.engine.play import Play, cached
from pbm.engine.position import Position

CHANGES = {"units": events.create("A", "red", "foot", "0101"), "tracks": events.track("turn", 1)}


@pytest.mark.parametrize("changed", CHANGES)
@pytest.mark.parametrize("reads", ["units", "tracks", "both"])
def test_a_result_outlives_only_a_change_of_what_it_does_not_read(reads, changed):
    work = (cached if reads == "both" else cached(reads=reads))(lambda play, side: object())
    play = Play(Position())
    first = work(play, "red")
    assert work(play, "red") is first is not work(play, "blue")
    play.change(CHANGES[changed])
    assert (work(play, "red") is first) == (reads not in (changed, "both"))


def test_a_scratch_copy_does_not_spoil_the_cache_of_the_original():
    turn, play = cached(reads="tracks")(lambda play: play.turn), Play(Position())
    trial = play.scratch()
    trial.change(CHANGES["tracks"])
    assert (turn(play), turn(trial), turn(play)) == (0, 1, 0)
