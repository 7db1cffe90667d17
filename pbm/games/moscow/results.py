"""11.5 Combat resolution: what land and air combat share."""

from collections.abc import Sequence
from typing import Any

from pbm.engine.figures import figure, listing
from pbm.engine.game import Column
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.steps import Orders, Roll
from pbm.games.moscow.board import Board
from pbm.games.moscow.orders import Lose
from pbm.wargame.odds import Term, outcomes, read_result, total, working


def read(board: Board, column: Column, roll: Roll, shift: int = 0) -> tuple[str, dict[str, Any]]:
    """The result, and the facts that let a reader check it. Under 1-4 the die is not read."""
    result, facts = read_result(column, roll)
    facts["die"] = die = None if column is board.charts.results.below else roll.die
    return result, facts | ({"shift": shift} if die and shift else {})


def retreat_length(result: str) -> int:
    """3 for A3 or D3; 0 for a result that is no retreat."""
    return int(result[1]) if result[1].isdigit() else 0


def prospects(attack: Sequence[Term], defense: Sequence[Term], column: Column) -> str:
    odds = f"the column {column.label}" if "," in column.label else column.label
    heading = f"{figure(total(attack))} to {figure(total(defense))} is {odds}"
    return f"{heading}; {outcomes(column.cells)}\n{working(attack, defense)}"


def losses_wished(clauses: Orders) -> list[str]:
    return [name for clause in of_type(Lose, clauses) for name in clause.units]


def check_losses(board: Board, clauses: Orders, attackers: Sequence[str]) -> None:
    """23.23: the writer lists his own losses only."""
    for clause in of_type(Lose, clauses):
        with board.judging(clause):
            check_named(clause.units, attackers, "11.12", "one of your units in this attack")


def check_named(named: Sequence[str], among: Sequence[str], rule: str, what: str) -> None:
    for name in named:
        if name not in among:
            way_out = f"choose among {listing(among)}" if among else "drop this line"
            raise IllegalOrderError(rule, f"{name} is not {what}", way_out)
