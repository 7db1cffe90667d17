"""A battle's arithmetic: the strengths, their odds, and the column of a results table.

The terms of each sum are kept apart, so that a report can show the working.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf, prod
from typing import Generic, TypeVar

from pbm.engine.figures import figure
from pbm.engine.steps import Roll
from pbm.engine.world import Cell, Chart, Column, Row

Total = TypeVar("Total", Fraction, int)
Factor = tuple[str, Fraction]
"""A multiplier, with its cause."""


@dataclass(frozen=True)
class Term:
    unit: str
    printed: int
    factors: tuple[Factor, ...] = ()

    @property
    def strength(self) -> Fraction:
        return prod((factor for _, factor in self.factors), start=Fraction(self.printed))

    def facts(self) -> list[object]:
        return [self.unit, self.printed, self.factors, self.strength]


def term(unit: str, printed: int, *factors: Factor) -> Term:
    """Without the factors that change nothing."""
    return Term(unit, printed, tuple(factor for factor in factors if factor[1] != 1))


def total(terms: Iterable[Term]) -> Fraction:
    return sum((each.strength for each in terms), Fraction())


def written_out(terms: Sequence[Term]) -> str:
    """'A 4 + B 2 x0.5 (river) = 5'"""

    def one(each: Term) -> str:
        factors = (f" x{figure(by)} ({cause.replace('-', ' ')})" for cause, by in each.factors)
        return f"{each.unit} {each.printed}{''.join(factors)}"

    is_plain = len(terms) == 1 and not terms[0].factors
    return " + ".join(map(one, terms)) + ("" if is_plain else f" = {figure(total(terms))}")


@dataclass(frozen=True)
class Strengths(Generic[Total]):
    """The two sides of a battle. The totals are as the game rounds them."""

    attackers: list[Term]
    defenders: list[Term]
    attack: Total
    defense: Total

    @property
    def differential(self) -> Total:
        return self.attack - self.defense

    def facts(self) -> dict[str, object]:
        return {
            "attackers": [each.facts() for each in self.attackers],
            "defenders": [each.facts() for each in self.defenders],
            "attack": self.attack,
            "defense": self.defense,
        }


def working(attackers: Sequence[Term], defenders: Sequence[Term]) -> str:
    return f"sum: {written_out(attackers)}, against {written_out(defenders)}"


def ratio(attack: Fraction | int, defense: Fraction | int) -> Fraction | float:
    """Any attack overwhelms a defense of 0. An attack of 0 overwhelms nothing."""
    return Fraction(attack, defense) if defense else inf if attack else 0


@dataclass(frozen=True)
class ResultsTable:
    least: Sequence[Fraction | int]
    """The odds, or the differential, that each column needs."""
    columns: Sequence[Column]
    below: Column | None = None
    """What less than the first column comes to. With None, it is the first column."""

    def column(self, odds: Fraction | float, shift: int = 0) -> Column:
        """Rounded in the defender's favour, and capped, and then shifted to the right.

        No shift brings odds onto the table.
        """
        index = bisect_right(self.least, odds) - 1
        if index < 0 or index + shift < 0:
            return self.below or self.columns[0]
        return self.columns[min(index + shift, len(self.columns) - 1)]


def read_columns(
    chart: Chart, labels: Iterable[str], cell: Callable[[Row, str], Cell]
) -> list[Column]:
    """Of a chart with a row for each face of the die. `cell` is given a row and a heading."""
    return [
        Column(label, tuple(cell(row, heading) for row in chart.rows))
        for label, heading in zip(labels, chart.columns, strict=True)
    ]


def checked_columns(
    chart: Chart, labels: Iterable[str], parse: Callable[[str], object]
) -> list[Column]:
    """With the cells as they are written, once `parse` has accepted every one."""
    for row in chart.rows:
        for heading in chart.columns:
            chart.read(row, heading, parse)
    return read_columns(chart, labels, lambda row, heading: row.cells[heading])


def read_result(column: Column, roll: Roll) -> tuple[str, dict[str, object]]:
    """The result, and the facts that let a reader check it."""
    cell = column.cells[roll.die - 1]
    facts = {"column": column.label, "roll": roll.number}
    return cell.value, {**facts, "result": cell.value, "source": cell.source}


def outcomes(cells: Sequence[Cell]) -> str:
    """A column's cells face by face, and on a second line their chances."""
    faces = " ".join(cell.value + "*" * (cell.source == "stand-in") for cell in cells)
    return f"die 1-6: {faces}\nchances: {chances(cells)}"


def chances(cells: Sequence[Cell]) -> str:
    """'D1 33%, Ex 17%, A1* 50% (* stand-in)', for a column's cells."""
    faces = Counter(cell.value for cell in cells)
    ours = {cell.value for cell in cells if cell.source == "stand-in"}
    shares = (f"{r}{'*' * (r in ours)} {round(100 * n / len(cells))}%" for r, n in faces.items())
    return ", ".join(shares) + (" (* stand-in)" if ours else "")
