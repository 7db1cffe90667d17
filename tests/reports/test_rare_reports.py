"""What reports and pads say of things that seldom happen in a game."""

from pathlib import Path

import pytest

from pbm.reports.reporter import Reporter
from tests import casebook
from tests.casebook.reader import Case, Line, read_cases
from tests.reports.test_case_reports import TEMPLATES, log_of

FOLDER = Path(__file__).parents[1] / "cases"


def played(game, topic, *lines):
    """The lines as a case, after those that every case of a topic starts with."""
    first, second, *_ = read_cases(FOLDER / game / f"{topic}.case")
    shared = [line for line in first.lines if line in second.lines]
    return casebook.run(Case(topic, topic, [*shared, *(Line(topic, text) for text in lines)]), game)


def last_report(table, side=None):
    """On one line. Of the rolls, its letter has only the last."""
    log = log_of(table, *table.stops[-1])
    del log.entry(1).rolls[:-1]
    return " ".join(Reporter(log, table.game, TEMPLATES).text(side, 1).split())


def until_first(game, topic, expectation):
    """The topic's first case that expects something, cut short there."""
    for case in read_cases(FOLDER / game / f"{topic}.case"):
        for end, line in enumerate(case.lines, start=1):
            if line.text.startswith(expectation):
                return casebook.run(Case(case.id, case.where, case.lines[:end]), game)
    raise AssertionError(f"no case has: {expectation}")


@pytest.mark.parametrize(
    ("game", "topic", "expectation"),
    [
        ("moscow", "weather", "expect weather"),
        ("ww3", "armageddon", "expect event first-draw"),
        ("gulf", "strikes", "expect event logistics-hit"),
    ],
)
def test_a_throw_of_two_dice_may_have_begun_under_an_earlier_letter(game, topic, expectation):
    """A page runs out between the dice, and the next is declared void some letters later."""
    table = until_first(game, topic, expectation)
    last = len(table.rolls)
    assert f"Roll {last - 1} is in an earlier report. Roll {last}: ZZ sold" in last_report(table)


def test_half_a_victory_point_in_the_gulf_is_not_written_as_a_fraction():
    table = played(
        "gulf", "victory", "track lateness = 27", "track nuclear-turns = [2]", "expect due nothing"
    )
    assert "The Pact has 27.5 Victory Points, which would be" in last_report(table)


def test_the_gulfs_pad_shows_no_pull_on_a_nation_that_has_joined_a_side():
    table = played("gulf", "diplomacy", "nation IQ joined nato", "expect due both diplomacy")
    offers = table.game.offers(table.board, "pact", table.game.next_step(table.position))
    notes = {pick.line: pick.note for pick in offers.picks}
    assert "TUD 3 Soviet" in notes["play 1"] and "IQ" not in notes["play 3"]


def test_a_clash_of_former_allies_says_whose_points_are_the_attackers():
    lines = "unit SU-2 SU-3 armor 7-9-5 at 0714", "roll 6", "expect CZ-1 eliminated"
    report = last_report(played("moscow", "reliability", *lines))
    assert "with those that changed sides as the attackers" in report
    assert "the attackers have 1 and the defenders 2" in report  # CZ-1, against SU-2 and SU-3


@pytest.mark.parametrize(
    ("topic", "expectation", "words"),
    [
        ("displacement", "expect event dropped-out", "attack 2: NK-I1 at 0508 is not next to 0609"),
        ("retreat", "expect event retreat-illegal 11.64", "is of 2 hexes, and the path has 1 ("),
        ("three-players", "expect event attack-lapsed 4.3", "Interception 1 over SE0509 lapses"),
    ],
)
def test_what_fails_in_moscow_is_told_in_plain_words(topic, expectation, words):
    assert words in last_report(until_first("moscow", topic, expectation))
