"""The preferences behind `standing auto`. They rank legal answers, and make none legal."""

from collections.abc import Iterable, Mapping

from pbm.engine.orders import Standing
from pbm.engine.position import Unit
from pbm.games.gulf.model.board import Board
from pbm.games.gulf.model.orders import StandingLose
from pbm.games.gulf.model.scenario import foe


def worth(board: Board, unit: Unit) -> int:
    if board.is_air(unit):
        return sum(rating.value for rating in board.aircraft(unit).ratings.values())
    return board.counter(unit).attack + board.counter(unit).defense


def by_worth(board: Board, units: Iterable[Unit], *, strongest: bool = False) -> list[Unit]:
    return sorted(units, key=lambda unit: (worth(board, unit) * (-1 if strongest else 1), unit.id))


def loses_strongest(orders: Mapping[str, Standing]) -> bool | None:
    """What a side's `standing lose` says; None if it has filed none."""
    order = orders.get("lose")
    return order.which == "strongest" if isinstance(order, StandingLose) else None


def foremost(board: Board, units: Iterable[Unit]) -> list[Unit]:
    """The nearest to their enemy first."""

    def gap(unit: Unit) -> int:
        enemies = board.hexes_of(foe(unit.side))
        return min((board.map.distance(unit.place, hex_) for hex_ in enemies), default=0)

    return sorted(units, key=gap)
