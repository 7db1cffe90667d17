"""11.5 Combat resolution and exchanges: what land and air combat share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from pbm.engine import events
from pbm.engine.figures import figure, listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders, Roll
from pbm.engine.world import Column
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Exchanged, Reduced
from pbm.games.moscow.model.orders import Lose
from pbm.games.moscow.rules import doctrine
from pbm.wargame.losses import Debt, Toll
from pbm.wargame.odds import Term, outcomes, read_result, total, working

Measure = Literal["personnel", "air-to-air", "units"]

_RULES = {"exchange": "11.52", "nuclear": "12.23", "revolt": "16.52"}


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


def steps_of(board: Board, unit: Unit, measure: Measure) -> list[int]:
    """What each of a unit's steps pays. Against land units an air unit counts one point."""
    counter = board.counter(unit)
    if measure == "air-to-air":
        return [board.air_to_air(unit)]
    if measure == "units" or counter.is_air:
        return [1]
    if counter.reduced:
        return [counter.personnel - counter.reduced.personnel, counter.reduced.personnel]
    return [counter.personnel]


def total_by(board: Board, units: Sequence[Unit], measure: Measure) -> int:
    return sum(sum(steps_of(board, unit, measure)) for unit in units)


def exchange(
    board: Board,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    measure: Measure,
    preference: Sequence[str],
) -> None:
    """The smaller force is wiped out, and the larger matches it. `preference` is the attacker's."""
    if not total_by(board, [*attackers, *defenders], measure):
        measure = "units"
    attack, defense = total_by(board, attackers, measure), total_by(board, defenders, measure)
    fighting = [board.counter(unit) for unit in (*attackers, *defenders)]
    stand_in = measure == "personnel" and any(counter.stand_in for counter in fighting)
    event = Exchanged(attacker=attack, defender=defense, measure=measure, stand_in=stand_in)
    board.emit(event, "11.52")
    owed = min(attack, defense)
    for force, points, wishes in ((defenders, defense, ()), (attackers, attack, preference)):
        if points == owed:
            board.eliminate(force, "11.52", "exchange")
        elif owed:
            side, units, wished = force[0].side, tuple(names(force)), tuple(wishes)
            board.then(Losses(owner=side, units=units, owed=owed, measure=measure, wishes=wished))


class Losses(Choice[Board]):
    """Which units pay for an exchange: enough of them, and none that could be spared."""

    name = "losses"
    rule = "11.52"
    accepts = (Lose,)
    units: tuple[str, ...]
    owed: int
    measure: Measure
    wishes: tuple[str, ...] = ()
    cause: Literal["exchange", "nuclear", "revolt"] = "exchange"

    def _debt(self, board: Board) -> Debt:
        """16.3: a collapse can take units between a clash and its losses."""
        steps = {u.id: steps_of(board, u, self.measure) for u in board.surviving(self.units)}
        return Debt(min(self.owed, sum(map(sum, steps.values()))), steps)

    def _by_worth(self, board: Board, *, strongest: bool) -> Toll:
        ranked = doctrine.by_worth(board, board.surviving(self.units), strongest=strongest)
        return self._debt(board).toll([unit.id for unit in ranked for _ in range(2)]) or Toll()

    def contingency(self, board: Board) -> Orders | None:
        toll = self._debt(board).toll(self.wishes)
        return _as_orders(toll) if toll else None

    def answers(self, board: Board) -> Iterator[Orders]:
        if (debt := self._debt(board)).owed:
            yield _as_orders(first := self._by_worth(board, strongest=False))
            largest_first = sorted(debt.steps, key=lambda name: -sum(debt.steps[name]))
            yield from (_as_orders(toll) for toll in debt.tolls(largest_first) if toll != first)

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        strongest = doctrine.loses_strongest(orders)
        return None if strongest is None else _as_orders(self._by_worth(board, strongest=strongest))

    def carry_out(self, board: Board, answer: Orders) -> None:
        wishes = losses_wished(answer)
        way_out = f"choose among {listing(self.units)}"
        if strangers := [name for name in wishes if name not in self.units]:
            raise IllegalOrderError(self.rule, f"{strangers[0]} is not in this exchange", way_out)
        debt = self._debt(board)
        if (toll := debt.toll(wishes)) is None:
            message = f"the units named do not make up the {debt.owed} that you owe"
            raise IllegalOrderError(self.rule, message, way_out)
        rule = _RULES[self.cause]
        for name in sorted(name for name in toll if toll[name] < len(debt.steps[name])):
            board.emit(Reduced(unit=name), rule, [events.mark(name, Mark.REDUCED)])
        gone = sorted(name for name in toll if toll[name] == len(debt.steps[name]))
        board.eliminate(board.surviving(gone), rule, self.cause)

    def question(self, board: Board) -> Mapping[str, object]:
        debt, measure = self._debt(board), self.measure
        return {"owed": debt.owed, "steps": debt.steps, "measure": measure, "cause": self.cause}


def _as_orders(toll: Toll) -> Orders:
    return [Lose(units=tuple(sorted(toll.elements())))]
