"""What the order pad is told beforehand is what the referee says of the order."""

from pathlib import Path

import pytest

from pbm.games.moscow.views import pad
from tests import casebook
from tests.casebook.reader import Case, Line, read_cases

CASES = Path(__file__).parents[2] / "cases" / "moscow"


def played(topic, *lines):
    """The lines that a file's cases share, and then these."""
    first, *_, last = read_cases(CASES / f"{topic}.case")
    shared = [line for line in first.lines if line in last.lines]
    return casebook.run(Case("", "", [*shared, *(Line("", text) for text in lines)]), "moscow")


def moving(name, *path):
    return lambda board: pad.move_alerts(board, board.unit(name), path)


def flying(name, hex_, reach):
    return lambda board: pad.flight_alerts(board, board.unit(name), hex_, reach)


@pytest.mark.parametrize(
    ("topic", "letter", "ask", "count"),
    [
        ("war", "north: move NK-A1 0610", moving("NK-A1", "0610"), 0),
        ("war", "north: move NK-A1 0610 0611", moving("NK-A1", "0610", "0611"), 1),
        ("war", "north: fly NK-F1 0511", flying("NK-F1", "0511", 9), 1),
        ("war", "north: pass\nphase combat\nattack 0511 with NK-A1",
         lambda board: pad.attack_alerts(board, "north", "0511"), 1),
        ("neutrals", "us: move US-1 0904", moving("US-1", "0904"), 0),
        ("neutrals", "us: move US-1 1003 0904", moving("US-1", "1003", "0904"), 1),
    ],
)  # fmt: skip
def test_an_alert_is_foretold_in_its_own_words(topic, letter, ask, count):
    foretold = ask(played(topic, "expect no event war").board)
    remarks = played(topic, letter, "expect no event eliminated").remarks
    assert foretold == [f"{r.message} ({r.rule})" for r in remarks if r.level == "alert"]
    assert len(foretold) == count
