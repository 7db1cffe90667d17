"""Persian Gulf: the stand-in tables never punish better odds, or a better aircraft."""

from fractions import Fraction
from itertools import pairwise

import pytest

from pbm.games.gulf.model import charts
from pbm.games.gulf.model.charts import AIR_RESULTS, result_of
from pbm.worlds.catalogue import load_world


def rows(name):
    chart = load_world("gulf/war").chart(name)
    return [[row.cells[column].value for column in chart.columns] for row in chart.rows]


def is_no_milder(effect, other):
    if effect.eliminates or other.eliminates:
        return effect.eliminates
    return effect.disruptions >= other.disruptions and effect.retreats >= other.retreats


@pytest.mark.parametrize("die", range(1, 7))
def test_as_the_odds_rise_the_attacker_suffers_no_more_and_the_defender_no_less(die):
    for lower, higher in pairwise(map(result_of, rows("combat")[die - 1])):
        assert is_no_milder(lower.attacker, higher.attacker)
        assert is_no_milder(higher.defender, lower.defender)
        # An exchange costs units, which is a gain only on a result that left the defender alive.
        assert not (higher.is_exchange and lower.defender.eliminates and not lower.is_exchange)


def test_the_combat_table_has_the_results_that_the_rules_quote():
    assert {"nil/R", "D/3DR", "EX"} <= {cell for row in rows("combat") for cell in row}


def test_a_higher_air_superiority_rating_never_does_less():
    for row in rows("air-combat"):
        assert row == sorted(row, key=AIR_RESULTS.index)


@pytest.mark.parametrize(
    ("attack", "defense", "column"),
    [(3, 2, "1.5:1"), (2, 1, "2:1"), (1, 1, "1:1"), (1, 2, "1:2"), (1, 5, "1:5"), (10, 1, "10:1")],
)
def test_odds_that_are_exactly_a_column_take_it_and_any_less_do_not(attack, defense, column):
    level = charts.odds_level(Fraction(attack), Fraction(defense))
    assert charts.odds_label(level) == column
    assert charts.odds_level(attack - Fraction(1, 100), Fraction(defense)) == level - 1
