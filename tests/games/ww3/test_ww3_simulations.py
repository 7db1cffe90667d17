"""Simulated games of World War 3: the two that are short."""

import re

import pytest

from tests.conftest import pbm


@pytest.mark.parametrize(
    ("scenario", "signs"),
    [("ww3/land", ("moved assaulted", "battle")), ("ww3/naval", ("sea-fight", "transit-attack"))],
)
@pytest.mark.slow
def test_a_simulated_game_ends_within_the_budget_and_passes_its_audit(scenario, signs):
    result = pbm("simulate", "--scenario", scenario, "--audit")
    assert result.exit_code == 0, result.output
    assert all(f"  {sign}" in result.output for sign in ("audited", "verdict", *signs))
    assert 0 < max(map(int, re.findall(r"whole turns that took (\d+)", result.output))) <= 10
    assert "player-turns" not in result.output
