"""8.4.2, 15.3.4 and 15.4.2 The owner chooses the units that are lost, or depleted."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.ww3 import forces, kinds
from pbm.games.ww3.board import Board, ids, told
from pbm.games.ww3.kinds import Mark
from pbm.games.ww3.model.events import Depleted
from pbm.games.ww3.orders import Lose, StandingLose
from pbm.wargame.losses import Debt

Cause = Literal["combat", "sunk", "overstacked", "depletion"]
_RULES = {"combat": "8.4.2", "sunk": "15.0", "overstacked": "7.0", "depletion": "15.4.2"}


def cheapest_first(board: Board, units: Sequence[Unit], first: Sequence[str] = ()) -> list[Unit]:
    """By what it costs to rebuild. Among equals the leading nation's go last."""

    def worth(unit: Unit) -> tuple[int, int, bool, str]:
        face, price = kinds.face(unit), board.charts.prices.get((kinds.kind(unit), "rebuild"))
        leads = kinds.nation(unit) == board.leader(unit.side)
        rank = first.index(face) if face in first else len(first)
        return rank, price.points if price else 0, leads, forces.name_of(unit)

    return sorted(units, key=worth)


def inflict(board: Board, units: Sequence[Unit], count: int, cause: Cause) -> None:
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
        rule, among = _RULES[self.cause], board.surviving(self.units)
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
        return {"count": self._owed(board), "cause": self.cause, "units": among}


def deplete(board: Board, unit: Unit, rule: str) -> None:
    change = events.mark(unit.id, Mark.DEPLETED)
    board.tell(Depleted(side=unit.side, hex=unit.place, units=told([unit])), rule, [change])
