"""The stand-in cells of Objective: Moscow's results tables never punish better odds."""

from itertools import combinations

import pytest

from pbm.games.moscow.model.charts import NUCLEAR_RESULTS
from pbm.worlds.catalogue import load_world

# An exchange kills the defender at a price, so players differ on whether it beats a retreat.
EXCHANGE_IS_WORSE = ("Ae", "A3", "A2", "A1", "Ex", "D1", "D2", "D3", "De")
EXCHANGE_IS_BETTER = ("Ae", "A3", "A2", "A1", "D1", "D2", "D3", "Ex", "De")


@pytest.mark.parametrize(
    ("name", "worst_first"),
    [("combat", EXCHANGE_IS_WORSE), ("combat", EXCHANGE_IS_BETTER), ("nuclear", NUCLEAR_RESULTS)],
)
def test_no_stand_in_cell_is_worse_at_higher_odds(name, worst_first):
    chart = load_world("moscow/nato").chart(name)
    assert len(chart.rows) == 6
    for row in chart.rows:
        for low, high in combinations(chart.columns, 2):
            cells = row.cells[low], row.cells[high]
            if any(cell.source == "stand-in" for cell in cells):
                ranks = [worst_first.index(cell.value) for cell in cells]
                assert ranks == sorted(ranks), f"die {row.name}: {low} against {high}"
