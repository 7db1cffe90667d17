"""Simulated games of Persian Gulf."""

import re

import pytest

from tests.conftest import pbm


def letters_in(kind, output):
    return [int(n) for n in re.findall(rf"{kind}: whole turns that took (\d+)", output)]


@pytest.mark.slow
def test_the_short_war_ends_within_the_budget_and_passes_its_audit():
    options = ("--option", "nuclear", "--option", "chemical", "--option", "advantage")
    result = pbm("simulate", "--scenario", "gulf/war", "--audit", *options)
    assert result.exit_code == 0, result.output
    assert all(f"  {sign}" in result.output for sign in ("audited", "verdict", "battle", "mission"))
    assert 0 < max(letters_in("at war", result.output)) <= 20


def test_the_diplomacy_game_brings_factions_in_and_passes_its_audit():
    result = pbm("simulate", "--scenario", "gulf/gulf", "--audit", "--letters", "20")
    assert result.exit_code == 0, result.output
    assert all(f"  {sign}" in result.output for sign in ("audited", "card", "committed", "joined"))
