"""12.0 Naval movement."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.ww3 import escorts, forces, kinds, stations, surprise, transit, waters
from pbm.games.ww3.board import Board, told
from pbm.games.ww3.deeds import Deed
from pbm.games.ww3.kinds import AMPH, ASW, CD, FLEETS, MS, NAVAL, SURF_A
from pbm.games.ww3.orders import Sail
from pbm.games.ww3.transit import SAILED

FLEET_RANGE, OTHERS_RANGE = 30, 25  # 12.1; 5.5.1, 12.3, 12.5


def range_of(unit: Unit) -> int:
    """16.1.1: supply does not change it."""
    return FLEET_RANGE if kinds.kind(unit) in FLEETS else OTHERS_RANGE


def check_can_sail(unit: Unit) -> None:
    forces.only("12.0", "a naval unit", *NAVAL)(unit)
    if kinds.kind(unit) == CD:
        raise IllegalOrderError("12.4", f"{forces.name_of(unit)} never moves", "leave it out")
    if SAILED in unit.marks:
        message = f"{forces.name_of(unit)} has moved already"
        raise IllegalOrderError("12.0", message, "give its whole route in one order, with `via`")


def closed_to(board: Board, units: Sequence[Unit]) -> frozenset[str]:
    """The hexes that they cannot pass through."""
    side, start = units[0].side, units[0].place
    if all(kinds.kind(unit) == MS for unit in units):  # 12.5: this is only a change of schedules
        return waters.shut_canals(board, side)
    closed = waters.closed_to(board, units)
    if surprise.is_first_strike(board, side):  # 21.1.1: nobody has closed the straits yet
        closed -= (
            board.troop_hexes(*board.foes(side))
            - board.enemy_ship_hexes(side)
            - board.ground.canals
        )
    return closed | surprise.barred_waters(board, side, start)


def check_may_stop(board: Board, units: Sequence[Unit], hex_: str) -> None:
    side, name, elsewhere = units[0].side, forces.name_of(units[0]), "choose another hex"
    if hex_ not in board.ground.water:
        raise IllegalOrderError("12.6", f"{hex_} is all land", elsewhere)
    if hex_ in surprise.barred_waters(board, side, units[0].place):
        raise IllegalOrderError("21.1.1", f"{name} cannot leave its own seas on turn 1", elsewhere)
    if hex_ in board.ground.canals and hex_ in waters.closed_to(board, units) - waters.blocked(
        board, side
    ):
        rule = "21.6.1" if kinds.of(units, SURF_A) else "21.6.2"
        raise IllegalOrderError(rule, f"the canal in {hex_} is closed to {name}", elsewhere)
    if hex_ in waters.blocked(board, side) and len(kinds.of(units, MS)) < len(units):
        raise IllegalOrderError("12.6", f"{hex_} holds enemy units", elsewhere)


def route_for(board: Board, units: Sequence[Unit], stops: Sequence[str]) -> tuple[str, ...]:
    first, closed = units[0], closed_to(board, units)
    check_may_stop(board, units, stops[-1])
    route, most = tuple[str, ...](), min(map(range_of, units))
    for number, stop in enumerate(stops):
        here = (first.place, *route)[-1]
        later = sum(map(board.map.distance, stops[number:], stops[number + 1 :]))
        leg = waters.route(board, first.side, here, stop, closed, most - len(route) - later)
        if leg is None:
            message = f"no open route of {most} hexes takes {forces.name_of(first)} to {stop}"
            way_out = "enemy units, land and closed canals bar the way (12.6, 21.6)"
            raise IllegalOrderError("12.1" if most == FLEET_RANGE else "12.5", message, way_out)
        route += leg
    return route


def airfields(board: Board, unit: Unit) -> list[str]:
    """12.3: any friendly land hex in range."""
    held = (hex_ for hex_ in sorted(board.ground.land) if board.holder(hex_) == unit.side)
    free = (hex_ for hex_ in held if hex_ not in waters.blocked(board, unit.side))
    return [hex_ for hex_ in free if board.map.distance(unit.place, hex_) <= OTHERS_RANGE]


def _parties(units: Sequence[Unit]) -> list[list[Unit]]:
    """Ships that start together sail together. Merchant ships and ASWs go their own ways."""
    parties: dict[tuple[str, str], list[Unit]] = {}
    for unit in units:
        way = kinds.kind(unit) if kinds.kind(unit) in (MS, ASW) else ""
        parties.setdefault((unit.place, way), []).append(unit)
    return list(parties.values())


class Sailing(Deed):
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
        if self.order.hex not in airfields(board, party[0]):
            message = (
                f"{self.order.hex} is not friendly land within {OTHERS_RANGE} hexes of the ASW"
            )
            raise IllegalOrderError("12.3", message, "choose another hex")
        return (self.order.hex,)

    def _go(self, board: Board, party: Sequence[Unit], route: tuple[str, ...]) -> None:
        start, fleets = party[0].place, kinds.of(party, *FLEETS)
        board.mark(
            [unit for unit in fleets if stations.is_in_port(board, unit)], stations.HOME, start
        )
        board.mark(party, SAILED)
        board.mark(party, escorts.ESCORTING, None)
        how = "flew" if kinds.kind(party[0]) == ASW else "sailed"
        changes = [events.place(unit.id, route[-1]) for unit in party]
        facts = {"side": self.side, "units": told(party), "start": start, "path": route, "how": how}
        board.emit("moved", "12.0", changes, audience=None, **facts)
        if risks := transit.risks(board, fleets, (start, *route)):
            board.note(
                self.order, f"the route is {' '.join(route)}; the enemy watches {' '.join(risks)}"
            )
        transit.pass_along(board, fleets, (start, *route), "movement")
