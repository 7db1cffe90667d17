"""What the dice come to, on land and at sea: a table's result, its losses, or a chit."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, DiceStep, Orders, Roll
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, ids, label_counts
from pbm.games.ww3.model.charts import Result, result_of
from pbm.games.ww3.model.counters import Mark
from pbm.games.ww3.model.events import Depleted
from pbm.games.ww3.model.orders import Lose, StandingLose
from pbm.wargame.losses import Debt
from pbm.wargame.odds import ResultsTable, Strengths, Term, outcomes, read_result, term, working


def with_surprise(terms: Sequence[Term], multiple: int) -> list[Term]:
    return [term(t.unit, t.printed, *t.factors, ("surprise", Fraction(multiple))) for t in terms]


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


Cause = Literal["combat", "sunk", "overstacked", "depletion"]
_LOSS_RULES = {"combat": "8.4.2", "sunk": "15.0", "overstacked": "7.0", "depletion": "15.4.2"}


def cheapest_first(board: Board, units: Sequence[Unit], first: Sequence[str] = ()) -> list[Unit]:
    """By what it costs to rebuild. Among equals the leading nation's go last."""

    def worth(unit: Unit) -> tuple[int, int, bool, str]:
        face, price = counters.face(unit), board.charts.prices.get((counters.kind(unit), "rebuild"))
        leads = counters.nation(unit) == board.leader(unit.side)
        rank = first.index(face) if face in first else len(first)
        return rank, price.points if price else 0, leads, forces.name_of(unit)

    return sorted(units, key=worth)


def inflict_losses(board: Board, units: Sequence[Unit], count: int, cause: Cause) -> None:
    if units and count > 0:
        board.then(Losses(owner=units[0].side, units=ids(units), count=count, cause=cause))


class Losses(Choice[Board]):
    name, rule, accepts = "losses", "8.4.2", (Lose,)

    units: tuple[str, ...]
    count: int
    cause: Cause

    def _owed(self, board: Board) -> int:
        return min(self.count, len(board.surviving(self.units)))

    def answers(self, board: Board) -> Iterator[Orders]:
        ranked = cheapest_first(board, board.surviving(self.units))
        groups = forces.grouped(ranked)
        debt = Debt(self._owed(board), {name: [1] * len(alike) for name, alike in groups.items()})
        for toll in debt.tolls([*dict.fromkeys(map(forces.name_of, ranked))]) if ranked else ():
            share = [unit for name, count in toll.items() for unit in groups[name][:count]]
            yield [Lose(units=forces.names(share))]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("lose"), StandingLose):
            return None
        ranked = cheapest_first(board, board.surviving(self.units), order.types)
        return [Lose(units=forces.names(ranked[: self.count]))]

    def carry_out(self, board: Board, answer: Orders) -> None:
        rule, among = _LOSS_RULES[self.cause], board.surviving(self.units)
        written = [name for order in of_type(Lose, answer) for name in order.units]
        if len(units := forces.pick_among(board, written, among, rule)) != self._owed(board):
            message = f"you owe {self._owed(board)}, and have named {len(units)}"
            raise IllegalOrderError(rule, message, f"choose among {listing(forces.names(among))}")
        if self.cause == "depletion":
            deplete(board, units[0], rule)
        else:
            board.eliminate(units, rule, self.cause)

    def question(self, board: Board) -> Mapping[str, object]:
        among = forces.names(board.surviving(self.units))
        facts = {"count": self._owed(board), "cause": self.cause, "units": among}
        places = sorted({unit.place for unit in board.surviving(self.units)})
        return facts if board.predates(3) else {**facts, "hexes": places}


def deplete(board: Board, unit: Unit, rule: str) -> None:
    change = events.mark(unit.id, Mark.DEPLETED)
    board.emit(Depleted(side=unit.side, hex=unit.place, units=label_counts([unit])), rule, [change])


class ChitDraw(DiceStep[Board]):
    low: int | None = None
    rolls: tuple[int, ...] = ()

    @abstractmethod
    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None: ...

    def resolve(self, board: Board, roll: Roll) -> bool:
        rolls = (*self.rolls, roll.number)
        if self.low is None:
            low = roll.die - 1 if roll.die < 6 else None
            board.then(self.model_copy(update={"low": low, "rolls": rolls}))
        else:
            self.drawn(board, self.low + 5 * (roll.die > 3), rolls)
        return True
