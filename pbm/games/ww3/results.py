"""8.6 and 15.4 Reading a results table: what land and naval combat share."""

from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Roll
from pbm.engine.strengths import chances, written_out
from pbm.games.ww3.charts import Result, ResultsTable, result_of
from pbm.games.ww3.strengths import Sum


def check_differential(sum_: Sum, rule: str) -> None:
    if sum_.differential < 0:
        message = f"an attack of {sum_.attack} on a defense of {sum_.defense} is below +0"
        raise IllegalOrderError(rule, message, "add to it, or drop it")


def can_hurt(table: ResultsTable, sum_: Sum) -> bool:
    return any(result_of(cell.value).losses for cell in table.column(sum_.differential).cells)


def prospects(table: ResultsTable, sum_: Sum) -> str:
    column = table.column(sum_.differential)
    faces = " ".join(cell.value + "*" * (cell.source == "stand-in") for cell in column.cells)
    return (
        f"{sum_.attack} to {sum_.defense} is +{sum_.differential}; losses on die 1-6: {faces}\n"
        f"chances: {chances(column.cells)}\n"
        f"sum: {written_out(sum_.attackers)}, against {written_out(sum_.defenders)}"
    )


def read(table: ResultsTable, sum_: Sum, roll: Roll) -> tuple[Result, dict[str, object]]:
    """The result, and the facts that let a reader check it."""
    column = table.column(sum_.differential)
    cell = column.cells[roll.die - 1]
    facts = {
        "column": column.label,
        "roll": roll.number,
        "result": cell.value,
        "source": cell.source,
    }
    return result_of(cell.value), {**sum_.facts(), **facts}
