from dataclasses import replace
from fractions import Fraction

import pytest

from pbm.engine.steps import Roll
from pbm.engine.world import Cell, Chart, Column, Row, one_of
from pbm.errors import PbmError
from pbm.wargame import odds

CHART = Chart(
    name="combat",
    title="Combat",
    corner="die",
    columns=("a", "b", "c"),
    rows=tuple(
        Row(
            name=die,
            cells={c: Cell(value=v, source=source) for c, v in zip("abc", row, strict=True)},
        )
        for die, row, source in (
            ("1", ("DR", "DR", "DE"), "printed"),
            ("2", ("AE", "EX", "DE"), "stand-in"),
        )
    ),
)
TABLE = odds.ResultsTable(
    [1, 2, 4], odds.checked_columns(CHART, ["1:1", "2:1", "4:1"], str), below=Column("none", ())
)


@pytest.mark.parametrize(
    ("attack", "defense", "shift", "label"),
    [
        (4, 2, 0, "2:1"),
        (Fraction(15, 2), 2, 0, "2:1"),
        (1, 0, 0, "4:1"),
        (0, 0, 0, "none"),
        (1, 1, 9, "4:1"),
        (99, 1, -1, "2:1"),
        (1, 1, -1, "none"),
        (1, 2, 1, "none"),
    ],
)
def test_odds_are_rounded_down_then_capped_then_shifted(attack, defense, shift, label):
    assert TABLE.column(odds.ratio(attack, defense), shift).label == label


def test_a_table_with_nothing_below_it_ends_in_its_first_column():
    assert replace(TABLE, below=None).column(-3).label == "1:1"


def test_a_result_says_where_its_cell_is_from():
    result, facts = odds.read_result(TABLE.column(2), Roll(number=7, die=2))
    assert result == "EX"
    assert facts == {"column": "2:1", "roll": 7, "result": "EX", "source": "stand-in"}
    shown = "die 1-6: DR EX*\nchances: DR 50%, EX* 50% (* stand-in)"
    assert odds.outcomes(TABLE.column(2).cells) == shown


def test_a_cell_that_the_game_cannot_read_is_named():
    with pytest.raises(PbmError, match="row 2, column b: 'EX'"):
        odds.checked_columns(CHART, "abc", one_of("DR", "DE", "AE"))


def test_the_working_leaves_out_factors_that_change_nothing():
    ours = [odds.term("A", 4, ("clear", Fraction(1))), odds.term("B", 3, ("river", Fraction(1, 2)))]
    shown = "sum: A 4 + B 3 x0.5 (river) = 5.5, against C 2"
    assert odds.working(ours, [odds.term("C", 2)]) == shown
