"""Dice that are no d6 are fair, although small sales are the commoner."""

from random import Random

import pytest

from benchmarks.dice import FACES, chance_of, dice_of


@pytest.mark.parametrize("faces", FACES)
def test_skewed_figures_give_even_dice(faces):
    chance = Random(1)
    figures = [int(10 ** chance.uniform(2, 3)) for _ in range(120_000)]
    assert chance_of((figure % 100 + 1 for figure in figures), 100) < 1e-9
    assert chance_of(dice_of(figures, faces), faces) > 0.001
