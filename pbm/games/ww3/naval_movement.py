"""12.0 Naval movement."""

from collections.abc import Sequence
from itertools import pairwise

from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, kinds, stations, surprise, transit, waters
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import AMPH, ASW, CD, FLEETS, MS, NAVAL, SURF_A, Mark
from pbm.games.ww3.orders import Sail

FLEET_RANGE, OTHERS_RANGE = 30, 25  # 12.1; 5.5.1, 12.3, 12.5


def range_of(unit: Unit) -> int:
    """16.1.1: supply does not change it."""
    return FLEET_RANGE if kinds.kind(unit) in FLEETS else OTHERS_RANGE


def check_can_sail(unit: Unit) -> None:
    forces.only("12.0", "a naval unit", *NAVAL)(unit)
    if kinds.kind(unit) == CD:
        raise IllegalOrderError("12.4", f"{forces.name_of(unit)} never moves", "leave it out")
    if Mark.SAILED in unit.marks:
        message = f"{forces.name_of(unit)} has moved already"
        raise IllegalOrderError("12.0", message, "give its whole route in one order, with `via`")


def _are_merchants(units: Sequence[Unit]) -> bool:
    """12.5: their move is only a change of schedules, which no enemy unit bars."""
    return all(kinds.kind(unit) == MS for unit in units)


def closed_to(board: Board, units: Sequence[Unit]) -> frozenset[str]:
    """The hexes that they cannot pass through."""
    side, start = units[0].side, units[0].place
    if _are_merchants(units):
        return waters.shut_canals(board, side)
    return waters.closed_to(board, units) | surprise.barred_waters(board, side, start)


def check_may_stop(board: Board, units: Sequence[Unit], hex_: str) -> None:
    side, name, elsewhere = units[0].side, forces.name_of(units[0]), "choose another hex"
    if hex_ not in board.ground.water:
        raise IllegalOrderError("12.6", f"{hex_} is all land", elsewhere)
    if hex_ in surprise.barred_waters(board, side, units[0].place):
        raise IllegalOrderError("21.1.1", f"{name} cannot leave its own seas on turn 1", elsewhere)
    if hex_ in waters.blocked(board, side) and not _are_merchants(units):
        raise IllegalOrderError("12.6", f"{hex_} holds enemy units", elsewhere)
    if hex_ in waters.canals_closed_to(board, units):
        rule = "21.6.1" if kinds.of(units, SURF_A) else "21.6.2"
        raise IllegalOrderError(rule, f"the canal in {hex_} is closed to {name}", elsewhere)


def route_for(board: Board, units: Sequence[Unit], stops: Sequence[str]) -> tuple[str, ...]:
    check_may_stop(board, units, stops[-1])
    slowest, closed = min(units, key=range_of), closed_to(board, units)
    route: tuple[str, ...] = ()
    for number, stop in enumerate(stops):
        here = route[-1] if route else slowest.place
        later = sum(board.map.distance(*leg) for leg in pairwise(stops[number:]))
        left = range_of(slowest) - len(route) - later
        if (leg := waters.route(board, slowest.side, here, stop, closed, left)) is None:
            raise _no_route(slowest, stop)
        route += leg
    return route


def _no_route(unit: Unit, stop: str) -> IllegalOrderError:
    rule = {AMPH: "5.5.1", MS: "12.5"}.get(kinds.kind(unit), "12.1")
    message = f"no open route of {range_of(unit)} hexes takes {forces.name_of(unit)} to {stop}"
    way_out = "enemy units, land and closed canals bar the way (12.6, 21.6)"
    return IllegalOrderError(rule, message, way_out)


def airfields(board: Board, unit: Unit) -> list[str]:
    """12.3: any friendly land hex in range."""
    free = board.territory(unit.side) - waters.blocked(board, unit.side)
    return sorted(hex_ for hex_ in free if board.map.distance(unit.place, hex_) <= OTHERS_RANGE)


def _parties(units: Sequence[Unit]) -> list[list[Unit]]:
    """Ships that start together sail together. Merchant ships and ASWs go their own ways."""
    parties: dict[tuple[str, str], list[Unit]] = {}
    for unit in units:
        way = kinds.kind(unit) if kinds.kind(unit) in (MS, ASW) else ""
        parties.setdefault((unit.place, way), []).append(unit)
    return list(parties.values())


class Sailing(OrderStep[Board]):
    name = "sailing"

    order: Sail

    def do(self, board: Board) -> None:
        units = forces.pick(board, self.side, self.order.units, check_can_sail, (*FLEETS, AMPH))
        for party in _parties(units):
            if party[0].place == self.order.hex:
                message = f"{forces.name_of(party[0])} is there already"
                raise IllegalOrderError("12.0", message, "leave it out")
            self._go(board, party, self._route(board, party))

    def _route(self, board: Board, party: Sequence[Unit]) -> tuple[str, ...]:
        if kinds.kind(party[0]) != ASW:
            return route_for(board, party, (*self.order.way, self.order.hex))
        if (hex_ := self.order.hex) not in airfields(board, party[0]):
            message = f"{hex_} is not friendly land within {OTHERS_RANGE} hexes of the ASW"
            raise IllegalOrderError("12.3", message, "choose another hex")
        return (hex_,)

    def _go(self, board: Board, party: Sequence[Unit], route: tuple[str, ...]) -> None:
        start, fleets = party[0].place, kinds.of(party, *FLEETS)
        leaving_port = [unit for unit in fleets if stations.is_in_port(board, unit)]
        board.mark(leaving_port, Mark.HOME_PORT, start)
        board.mark(party, Mark.SAILED)
        board.mark(party, Mark.ESCORTING, None)
        board.move(party, route, "flew" if kinds.kind(party[0]) == ASW else "sailed", "12.0")
        if risks := " ".join(transit.risks(board, fleets, (start, *route), "movement")):
            board.note(self.order, f"the route is {' '.join(route)}; the enemy watches {risks}")
        transit.pass_along(board, fleets, (start, *route), "movement")
