"""Rolls that are looked up in a table, and draws from a list."""

import math
import re
from collections.abc import Sequence

from pbm.engine import dealer
from pbm.engine.dice import Throwing
from pbm.engine.events import Public
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action, Step
from pbm.engine.world import Chart, Row
from pbm.errors import did_you_mean
from pbm.games.open.orders import Draw, Roll
from pbm.games.open.table import COUNTERS, Table

_TOTAL = r"([-+]?\d{1,7})"


class LookedUp(Public):
    table: str
    column: str
    row: str
    result: str


class Drawn(Public):
    side: str
    label: str
    items: Sequence[str]
    drawn: Sequence[str]


def totals_of(row: Row) -> tuple[float, float] | None:
    """The least and the most that a row such as `7`, `3-5`, `12+` or `1 or less` stands for."""
    name = row.name.casefold().replace("\u2013", "-").replace("\u2212", "-")
    if found := re.fullmatch(rf"{_TOTAL}(?: ?(?:-|to|\.\.) ?{_TOTAL})?", name):
        return int(found[1]), int(found[2] or found[1])
    if found := re.fullmatch(rf"{_TOTAL} ?(?:\+|or more)|(?:>=|\u2265) ?{_TOTAL}", name):
        return int(found[1] or found[2]), math.inf
    if found := re.fullmatch(rf"{_TOTAL} ?(?:-|or less)|(?:<=|\u2264) ?{_TOTAL}", name):
        return -math.inf, int(found[1] or found[2])
    return None


def row_for(chart: Chart, total: int) -> Row | None:
    """A total beyond either end takes the last row there."""
    spans = [(span, row) for row in chart.rows if (span := totals_of(row))]
    total = int(min(max(total, min(s[0] for s, _ in spans)), max(s[1] for s, _ in spans)))
    return next((row for (least, most), row in spans if least <= total <= most), None)


class Rolling(Throwing[Table]):
    table: str = ""
    column: str = ""

    def read_off(self, table: Table, total: int) -> None:
        if self.table:
            row = row_for(table.world.chart(self.table), total)
            cell = row.cells.get(self.column) if row else None
            found = {"row": row.name if row else "", "result": cell.value if cell else ""}
            table.emit(LookedUp(table=self.table, column=self.column, **found))


def roll(table: Table, side: str, order: Roll) -> list[Step[Table]]:
    name = column = ""
    if order.table:
        charts = {chart.name: chart for chart in table.world.charts if chart.name != COUNTERS}
        name = _one_of("table", order.table.removeprefix("the "), list(charts))
        columns = charts[name].columns
        column = _one_of("column", order.column or columns[0] * (len(columns) == 1), columns)
    return [Rolling(side=side, throw=order.throw, reason=order.purpose, table=name, column=column)]


def _one_of(what: str, word: str, known: Sequence[str]) -> str:
    for name in known:
        if name.casefold() == word.casefold():
            return name
    hint = did_you_mean(word, known) if what == "table" and " " not in word else ""
    listed = f"write `on TABLE column NAME`, with the {what} {listing(known, 'or')}"
    listed = listed if known else "put all your words after `for`"
    message = f"there is no {what} '{word}'" if word else "this table needs `column NAME`"
    raise IllegalOrderError("", message, hint.removeprefix("; ") or listed)


class Drawing(Action[Table]):
    name = "drawing"
    side: str
    label: str
    count: int
    items: tuple[str, ...]

    def run(self, table: Table) -> None:
        drawn = dealer.shuffled(table, self.label, self.items, secretly=False)[: self.count]
        table.emit(Drawn(side=self.side, label=self.label, items=self.items, drawn=drawn))


def draw(side: str, order: Draw) -> Drawing:
    if not 0 < order.count <= len(order.items) or not order.items[1:]:
        message = f"{order.count} cannot be drawn from a list of {len(order.items)}"
        raise IllegalOrderError("", message, "put commas between the items")
    return Drawing(side=side, label="draw", count=order.count, items=order.items)
