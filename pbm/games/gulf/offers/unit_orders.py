"""Where each ground unit can go: on foot, by air and by sea."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from pbm.engine.letter import allows
from pbm.engine.offers import Alert, UnitOrder, gathered
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.gulf import (
    air_transport,
    alerts,
    borders,
    homeward,
    impulses,
    morale,
    naval_transport,
    new_units,
    transport,
    weather,
)
from pbm.games.gulf.board import Board
from pbm.games.gulf.movement import March
from pbm.games.gulf.orders import Airlift, Drop, Enter, Exit, Land, Move, Ship
from pbm.games.gulf.scenario import foe

_STACKING = "Stacking is not counted."
_JOURNEYS: dict[str, Callable[..., Order]] = {
    kind.name(): kind for kind in (Enter, Airlift, Drop, Ship, Land)
}


def can(board: Board, act: Callable[..., object], *arguments: object) -> bool:
    """Whether something that changes the board would find no fault."""
    trial = board.scratch()
    return allows(act, trial, *arguments) and not trial.faults


def costs(board: Board, side: str, order: Order) -> list[str]:
    return [f"{alert.message} ({alert.rule})" for alert in alerts.of(board, side, order)]


def _alerts(board: Board, side: str, unit_order: UnitOrder) -> list[Alert]:
    def journey(hex_: str) -> Order:
        if unit_order.verb == "move":
            return Move(units=(unit_order.unit,), goal=hex_)
        return _JOURNEYS[unit_order.verb](units=(unit_order.unit,), hex=hex_)

    return gathered({hex_: costs(board, side, journey(hex_)) for hex_ in unit_order.places})


def _can_do(board: Board, step: OrderStep[Board]) -> bool:
    return can(board, step.foresee)


def of(board: Board, side: str) -> Iterator[UnitOrder]:
    for unit in (*impulses.operating(board, side), *new_units.arriving(board, side)):
        ways = [*_on_foot(board, unit), *_by_air(board, side, unit), *_by_sea(board, side, unit)]
        yield from (replace(e, alerts=_alerts(board, side, e)) for e in ways if e.places)
        order = Exit(units=(unit.id,))
        if _can_do(board, new_units.Exiting(side=side, unit=unit.id, order=order)):
            yield UnitOrder(unit.id, "exit", "exit {units}", spends=True)
        if unit.side == side and new_units.can_organize(board, unit):
            yield UnitOrder(unit.id, "organize", "organize {units}", spends=True)


def _on_foot(board: Board, unit: Unit) -> Iterator[UnitOrder]:
    if unit.place in board.map.hexes:
        goals = _homeward(board, unit, March(board, unit).destinations())
        yield UnitOrder(unit.id, "move", "move {units} to {hex}", goals, estimate=_STACKING)
    else:
        gates = list(new_units.entry_places(board, unit))
        yield UnitOrder(unit.id, "enter", "enter {units} {hex}", gates, estimate=_STACKING)


def _homeward(board: Board, unit: Unit, hexes: Iterable[str]) -> list[str]:
    if not morale.of(board, unit):
        return sorted(hexes)
    return sorted(hex_ for hex_ in hexes if allows(homeward.check_heads_home, board, unit, hex_))


def _by_air(board: Board, side: str, unit: Unit) -> Iterator[UnitOrder]:
    """One flight is tried in full. The other hexes need only be fit to land in."""
    for kind, word in ((Airlift, "to"), (Drop, "on")):
        is_assault = kind is Drop
        if is_assault and not board.counter(unit).can("airborne"):
            continue
        points = air_transport.cost(board, [unit], is_assault=is_assault)
        fields = _landing_grounds(board, side, is_assault)
        hexes = _homeward(board, unit, fields - borders.closed_to(board, unit) - {unit.place})
        for order in (kind(units=(unit.id,), hex=hex_) for hex_ in hexes[:1]):
            if _can_do(board, air_transport.Airlifting(side=side, order=order)):
                left = air_transport.points_left(board, side)
                yield UnitOrder(
                    unit.id,
                    order.order,
                    f"{order.order} {{units}} {word} {{hex}}",
                    hexes,
                    estimate=f"It takes {points} of your {left} air transport points. {_STACKING}",
                    spends=not is_assault,
                )


@cached
def _landing_grounds(board: Board, side: str, is_assault: bool) -> frozenset[str]:
    hexes = board.ground.land if is_assault else air_transport.destinations(board, side)
    return frozenset(
        hex_
        for hex_ in set(hexes) - board.hexes_of(foe(side))
        if weather.at(board, hex_) != weather.SEVERE
        and allows(transport.check_is_allowed, board, side, "", hex_, is_assault=is_assault)
    )


def _by_sea(board: Board, side: str, unit: Unit) -> Iterator[UnitOrder]:
    coast, names = board.ground.having("coast") | board.ground.ports, (unit.id,)
    if unit.place in board.map.hexes and unit.place not in coast:
        return
    voyages = (Ship(units=names, hex=port) for port in sorted(board.ground.ports))
    ports = [o.hex for o in voyages if _can_do(board, naval_transport.Shipping(side=side, order=o))]
    is_flight = unit.place in coast and naval_transport.is_evacuation(board, unit)
    note = "An evacuation costs two disruptions." if is_flight else _STACKING
    yield UnitOrder(unit.id, "ship", "ship {units} to {hex}", ports, estimate=note, spends=True)
    landings = (
        Land(units=names, hex=hex_)
        for hex_ in sorted(coast)
        if allows(naval_transport.check_can_assault, board, unit, hex_)
    )
    beaches = [
        o.hex for o in landings if _can_do(board, naval_transport.Assaulting(side=side, order=o))
    ]
    note = f"If the enemy is there, it must attack that hex. {_STACKING}"
    yield UnitOrder(unit.id, "land", "land {units} on {hex}", beaches, estimate=note)
