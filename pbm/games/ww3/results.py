"""8.6 and 15.4 Reading a results table: what land and naval combat share."""

from typing import Any

from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Roll
from pbm.games.ww3.charts import Result, result_of
from pbm.wargame.odds import (
    ResultsTable,
    Strengths,
    outcomes,
    read_result,
    working,
)


def check_differential(sum_: Strengths[int], rule: str) -> None:
    if sum_.differential < 0:
        message = f"an attack of {sum_.attack} on a defense of {sum_.defense} is below +0"
        raise IllegalOrderError(rule, message, "add to it, or drop it")


def can_hurt(table: ResultsTable, sum_: Strengths[int]) -> bool:
    return any(result_of(cell.value).losses for cell in table.column(sum_.differential).cells)


def prospects(table: ResultsTable, sum_: Strengths[int]) -> str:
    losses = outcomes(table.column(sum_.differential).cells)
    heading = f"{sum_.attack} to {sum_.defense} is +{sum_.differential}; losses on {losses}"
    return f"{heading}\n{working(sum_.attackers, sum_.defenders)}"


def read(table: ResultsTable, sum_: Strengths[int], roll: Roll) -> tuple[Result, dict[str, Any]]:
    result, facts = read_result(table.column(sum_.differential), roll)
    return result_of(result), sum_.facts() | facts
