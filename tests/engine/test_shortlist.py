"""Which answers a question lists."""

from itertools import combinations

import pytest

from pbm.engine import events
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.shortlist import MOST_LISTED, MOST_WEIGHED, shortlist
from pbm.games.moscow.model.orders import Advance, Lose, Retreat
from pbm.worlds.catalogue import load_world


@pytest.fixture(scope="module")
def listed():
    hexmap, play = load_world("moscow/korea").map, Play(Position())
    play.change(*(events.create(f"I{n}", "north", "infantry", "0439") for n in range(1, 6)))
    play.change(events.create("A1", "north", "armor", "0439"))
    play.change(events.create("I9", "north", "infantry", "0540"))

    def pick(answers, **how):
        chosen, more = shortlist(play, hexmap, iter(answers), **how)
        return ["; ".join(order.text() for order in answer) for answer in chosen], more

    return pick


def retreats(*paths):
    return [[Retreat(path=tuple(path.split()))] for path in paths]


def test_like_counters_in_one_hex_make_one_answer(listed):
    pairs = combinations(["I1", "I2", "I3", "I4", "I5", "I9", "A1"], 2)
    answers, more = listed([Lose(units=pair)] for pair in pairs)
    assert answers == ["lose I1 I2", "lose I1 I9", "lose I1 A1", "lose I9 A1"] and more


def test_paths_to_one_hex_make_one_answer(listed):
    answers, _ = listed(retreats("0539 0639", "0540 0639", "0540 0640"))
    assert answers == ["retreat 0539 0639", "retreat 0540 0640"]


def test_the_first_stays_first_and_the_rest_lie_far_apart(listed):
    row = retreats(*(f"{n:02}40" for n in range(1, 13)))
    answers, more = listed(row)
    assert len(answers) == MOST_LISTED and more
    assert (answers[0], answers[-1]) == ("retreat 0140", "retreat 1240")
    assert listed(row, is_ranked=True)[0] == [answer[0].text() for answer in row[:MOST_LISTED]]


def test_doing_nothing_is_never_crowded_out(listed):
    advances = ([Advance(units=("I1",), hex=f"{n:02}40")] for n in range(1, 13))
    assert listed([*advances, []])[0][-1] == ""


def test_answers_that_are_all_alike_still_give_a_choice(listed):
    assert listed(retreats("0539 0639", "0540 0639")) == (
        ["retreat 0539 0639", "retreat 0540 0639"],
        False,
    )


def test_only_so_many_are_weighed(listed):
    answers = iter(retreats("0539") * (MOST_WEIGHED + 1))
    assert listed(answers)[1] and len(list(answers)) == 1
