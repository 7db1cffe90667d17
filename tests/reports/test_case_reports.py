"""Whatever can happen in a rule case can be reported, and the next letter has a form and a pad."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from pbm.dice.pages import Method
from pbm.engine.due import letters_due
from pbm.log.entries import Act, Entry, Founding, LoggedRoll
from pbm.reports.reporter import Reporter
from pbm.reports.templates import Templates
from tests import casebook
from tests.test_cases import CASES

NOW = datetime(1978, 6, 5, tzinfo=UTC)
TEMPLATES = Templates()


def log_of(table, before, events, after):
    """As much of a log as a report reads, with one entry."""
    count = len(table.rolls)
    rolls = [LoggedRoll(n, "1978-06-05", "ZZ", 12100, 1, "", False) for n in range(count + 1)]
    entry = Entry(1, NOW, 1, NOW.date(), Act("clock", "", NOW, False, [], {}), events, rolls)
    return SimpleNamespace(
        founding=Founding("case", Method(), table.world),
        span=lambda _: range(1, 2),
        file_names=lambda _: [],
        file=lambda *_: b"",
        entry_asking_for=lambda _: 1,
        status=lambda: SimpleNamespace(head="0" * 64),
        entry=lambda _: entry,
        entry_of_letter=lambda _: None,
        position=lambda number: (before, after)[number].copy(),
        fold=lambda *_: None,  # the later position is asked for first
        receipt=lambda _: SimpleNamespace(head="0" * 64, text=lambda: "a receipt"),
        register=lambda _: {},
    )


def shapes_of(events, position):
    """Two events of one shape are likely to take the same way through a template."""
    for event in events:
        facts = ((name, bool(value), type(value)) for name, value in event.facts.items())
        words = (event.facts.get(name) for name in ("result", "cause", "how", "by", "choice"))
        yield event.kind, event.rule, *sorted(facts, key=str), *map(str, words)
    yield from ((due.kind, position.steps[-1]["step"]) for due in letters_due(position))


@pytest.mark.slow
@pytest.mark.parametrize("game", sorted({case.values[1] for case in CASES}))
def test_each_shape_of_event_and_each_kind_of_letter(game):
    seen = set()
    for case in (case.values[0] for case in CASES if case.values[1] == game):
        table = casebook.run(case, game)
        for before, events, after in table.stops:
            if not (new := set(shapes_of(events, after)) - seen):
                continue
            seen |= new
            reporter = Reporter(log_of(table, before, events, after), table.game, TEMPLATES)
            writers = {due.side: due.letter for due in letters_due(after)}
            readers = {*writers, *(event.audience for event in events if event.facts)}
            for side in readers.intersection(table.world.sides) or [None]:
                text = reporter.text(side, 1)
                assert (f"\nletter {writers.get(side)}\n" in text) == (side in writers), case.id
                if side in writers and any(len(shape) == 2 for shape in new):
                    assert "<svg" in reporter.pad(after.seen_by(side), side)
    steps = {shape[-1] for shape in seen if len(shape) == 2}
    assert steps >= {step.name for step in table.game.steps if hasattr(step, "accepts")}
