from itertools import product

import pytest

from pbm.wargame.losses import Debt

STEPS = {"corps": [3, 2], "division": [2], "brigade": [1], "hq": [0]}


def test_wishes_are_followed_less_what_can_be_spared():
    assert Debt(3, STEPS).toll(["hq", "brigade", "corps", "division"]) == {"corps": 1}


def test_a_unit_named_once_loses_its_second_step_only_after_the_others_pay():
    assert Debt(5, STEPS).toll(["corps", "division"]) == {"corps": 1, "division": 1}
    assert Debt(5, STEPS).toll(["corps", "stranger"]) == {"corps": 2}


def test_wishes_that_fall_short_come_to_nothing():
    assert Debt(4, STEPS).toll(["division", "brigade"]) is None


@pytest.mark.parametrize("owed", range(10))
def test_the_tolls_are_all_those_with_no_step_to_spare(owed):
    def paid(toll):
        return sum(sum(STEPS[name][:count]) for name, count in toll.items())

    counts = product(*(range(len(steps), -1, -1) for steps in STEPS.values()))
    every = [{name: n for name, n in zip(STEPS, row, strict=True) if n} for row in counts]
    least = [t for t in every if paid(t) >= owed and all(paid(t | {n: t[n] - 1}) < owed for n in t)]
    assert list(Debt(owed, STEPS).tolls(list(STEPS))) == least
