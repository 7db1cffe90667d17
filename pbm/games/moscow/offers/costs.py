"""Which of a unit order's places would start the war or violate a neutral."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace

from pbm.engine.letter import IllegalOrderError
from pbm.engine.offers import UnitOrder, gathered
from pbm.engine.paths import Path
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.moscow import alerts
from pbm.games.moscow.board import Board


def _told(
    unit_orders: Iterable[UnitOrder], cost: Callable[[str], list[str]]
) -> Iterator[UnitOrder]:
    for unit_order in unit_orders:
        yield replace(
            unit_order, alerts=gathered({place: cost(place) for place in unit_order.places})
        )


@cached
def _touchy(board: Board, side: str) -> Set[str]:
    """A path through none of these hexes raises no alert. Most are such, and there are many."""
    if board.special.price_of_war(board, side):
        return board.map.hexes.keys()
    return board.ground.within(board.inviolate_countries())


def of_arriving(board: Board, unit: Unit, unit_orders: Iterable[UnitOrder]) -> Iterator[UnitOrder]:
    """The unit enters no hex on its way."""
    is_land = board.counter(unit).is_land
    return _told(unit_orders, lambda hex_: alerts.for_move(board, unit, (hex_,)) if is_land else [])


def of_flying(
    board: Board, unit: Unit, unit_orders: Iterable[UnitOrder], reach: int
) -> Iterator[UnitOrder]:
    return _told(unit_orders, lambda hex_: alerts.for_flight(board, unit, hex_, reach))


def of_travelling(
    board: Board,
    unit: Unit,
    unit_orders: Iterable[UnitOrder],
    cheapest: Mapping[str, Path],
    route: Callable[[str], Path],
) -> Iterator[UnitOrder]:
    """`route` is the way that the order would take, which leaves the cheapest only to avoid harm.

    It needs a search for each hex, and so is asked only where the cheapest does harm.
    """

    touchy = _touchy(board, unit.side)

    def cost(goal: str) -> list[str]:
        if touchy.isdisjoint(cheapest[goal]):
            return []
        if found := alerts.for_move(board, unit, cheapest[goal]):
            with suppress(IllegalOrderError):
                return alerts.for_move(board, unit, route(goal))
        return found

    return _told(unit_orders, cost)
