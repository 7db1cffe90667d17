"""Runs the rule cases in tests/cases/. The format is described in tests/cases/README.md.

A game adds one module, named as its folder of cases is, with subclasses `Stage` and `Table`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from tests.casebook.directives import CaseError, find
from tests.casebook.reader import Case, Line
from tests.casebook.table import Table


def run(case: Case, game: str) -> Table:
    """Raises CaseError if the case is badly written, and AssertionError if the game differs."""
    kit = import_module(f"{__name__}.{game.replace('-', '_')}")
    staging, playing = [], []
    for line in case.lines:
        with _blaming(line):
            if found := find(kit.Table, line.text):
                playing.append((line, *found))
            elif not (found := find(kit.Stage, line.text)):
                raise CaseError("this is not a directive")
            elif playing:
                raise CaseError("the position must be complete before play begins")
            else:
                staging.append((line, *found))
    if not playing or not playing[-1][0].text.startswith("expect "):
        raise CaseError(f"{case.where}: a case must end with something that it expects")

    stage = kit.Stage()
    for line, method, words in staging:
        with _blaming(line):
            method(stage, *words)
    table = kit.Table(stage)
    for line, method, words in playing:
        with _blaming(line):
            if not line.text.startswith("expect refused"):
                table.check_nothing_else_was_refused()
            method(table, *words)
    with _blaming(case.lines[-1]):
        table.check_nothing_else_was_refused()
    return table


@contextmanager
def _blaming(line: Line) -> Iterator[None]:
    try:
        yield
    except (CaseError, AssertionError) as error:
        raise type(error)(f"{line.where}: {line.text}\n{error}") from None
