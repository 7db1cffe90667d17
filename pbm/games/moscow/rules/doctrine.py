"""The preferences behind `standing auto`. They rank legal answers, and make none legal."""

from collections.abc import Iterable, Mapping

from pbm.engine.orders import Standing
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.orders import StandingLose
from pbm.wargame.retreat import Ranking


def by_worth(board: Board, units: Iterable[Unit], *, strongest: bool = False) -> list[Unit]:
    """Weakest first, by attack plus defense; ties by name."""

    def worth(unit: Unit) -> tuple[int, str]:
        counter = board.counter(unit)
        return (counter.attack + counter.defense) * (-1 if strongest else 1), unit.id

    return sorted(units, key=worth)


def loses_strongest(orders: Mapping[str, Standing]) -> bool | None:
    """What a side's `standing lose` says; None if it has filed none."""
    order = orders.get("lose")
    return order.which == "strongest" if isinstance(order, StandingLose) else None


def falling_back(board: Board, rally: str, *, own_units: bool) -> Ranking:
    """The chooser's own units go toward his rallying point, and the enemy's away from it."""
    sign = 1 if own_units else -1
    return lambda hex_: (sign * board.map.distance(hex_, rally), hex_)


def safest_bases(board: Board, side: str, bases: Iterable[str]) -> list[str]:
    """Bases that no enemy land unit stands beside come first; among them, the nearest to home."""
    enemies, neighbours = board.enemy_hexes(side), board.map.neighbours
    way_home = board.map.distances_to(board.home(side))

    def risk(base: str) -> tuple[bool, bool, int, str]:
        if base not in neighbours:
            return False, True, 0, base
        return not enemies.isdisjoint(neighbours[base]), False, way_home(base), base

    return sorted(bases, key=risk)
