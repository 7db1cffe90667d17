"""22.0, 23.1, 23.4 and 24.0 The orders of battle, and what the players place themselves."""

from collections.abc import Mapping, Sequence

from pbm.engine import events
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Orders, Phase
from pbm.games.ww3 import (
    control,
    forces,
    kinds,
    naval_movement,
    production,
    reinforcements,
    restrictions,
    stacking,
    stations,
    waters,
)
from pbm.games.ww3.board import POOL, STOCK, Board, told
from pbm.games.ww3.kinds import AMPH, ASW, CD, FLEETS, ICBM, LAND, MS, PORT, SD
from pbm.games.ww3.orders import Place
from pbm.games.ww3.scenario import EAST, NEUTRAL, WEST, Force

FREE_SETUP, MOBILE_DEFENSE = "free-setup", "mobile-defense"  # 23.1, 23.4
FREE_SETUP_COUNTRIES = ("USSR", "Eastern Europe")


def muster(board: Board) -> None:
    for force in board.scenario.muster(board.options):
        kind = LAND if force.kind == SD and MOBILE_DEFENSE in board.options else force.kind
        hexes = force.at.split() or [POOL]
        places = [POOL if _is_free(board, force) else hex_ for hex_ in hexes] * force.count
        changes = production.new_units(
            board, board.side_of(force.nation), force.nation, kind, places
        )
        board.emit("step", "22.0", changes)


def _is_free(board: Board, force: Force) -> bool:
    is_russian = (force.nation, force.kind) == ("SU", LAND) and FREE_SETUP in board.options
    return is_russian or force.nation in board.scenario.placed_freely


def conquer(board: Board, turn: int) -> None:
    """24.3.1, 24.4.1: what the scenario gives to the East."""
    for conquest in (each for each in board.scenario.conquests if each.turn == turn):
        for hex_ in sorted(board.ground.within(*conquest.countries).union(conquest.hexes)):
            control.occupy(board, EAST, hex_)
        changes = [
            events.track(f"master:{country}", [EAST, True]) for country in conquest.countries
        ]
        board.emit(
            "conquest",
            "24.4.1" if turn else "24.3.1",
            changes,
            places=[*conquest.countries, *conquest.hexes],
        )


class Deployment(Action[Board]):
    """Once the blocs are known. A unit in a country that is not its side's is placed anew."""

    name = "deployment"

    def run(self, board: Board) -> None:
        units = (
            u for u in board.position.units.values() if u.side != NEUTRAL and kinds.kind(u) != MS
        )
        abroad = [
            u for u in units if u.place in board.ground.land and not board.holds(u.side, u.place)
        ]
        board.emit("step", "22.0", [events.place(unit.id, POOL) for unit in abroad])
        starts = {
            side: [h for h in sorted(board.ground.industry) if board.holder(h) == side]
            for side in board.sides
        }
        board.emit("step", "22.0", [events.track("industry", starts)])
        if FREE_SETUP in board.options:  # 23.1
            board.then(
                Setup(sides=tuple(side for side in board.sides if side != EAST)),
                Setup(sides=(EAST,)),
            )
        elif sides := tuple(side for side in board.sides if board.at(POOL, side)):
            board.then(Setup(sides=sides))


def places_for(board: Board, unit: Unit) -> list[str]:
    ground, side, kind = board.ground, unit.side, kinds.kind(unit)
    held = frozenset(hex_ for hex_ in ground.land if board.holder(hex_) == side)
    if kind == MS:
        return sorted(ground.water - waters.shut_canals(board, side) - (ground.land - held))
    if kind in (*FLEETS, AMPH):
        return sorted(board.ports(side) - ground.canals)
    if kind in (CD, ASW, PORT):
        return sorted(held & ground.coast - (board.ports(side) if kind == PORT else set()))
    if kind == ICBM:  # 23.3.3
        return sorted(ground.within(board.nation(unit).countries[0]) - ground.industry)
    if (
        kind == LAND
        and side == EAST
        and FREE_SETUP in board.options
        and not board.scenario.conquests
    ):
        return sorted(ground.within(*FREE_SETUP_COUNTRIES))
    return sorted(held - restrictions.closed_to(board, unit))


def may_go_on_station(board: Board, unit: Unit) -> bool:
    """23.1"""
    is_free = FREE_SETUP in board.options and unit.side == EAST and kinds.kind(unit) in FLEETS
    return is_free and unit.place != POOL and stations.HOME not in unit.marks


class Opening(Phase[Board]):
    """It only names the day on whose page the allies are drawn."""

    name, rule, accepts = "opening", "24.2.2", ()

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        return


class Setup(Phase[Board]):
    name, rule, accepts = "setup", "22.0", (Place,)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.at(POOL, side))

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        return [f"{forces.ALL}-{hex_}"]

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        placings = of_type(Place, orders)
        for order in placings:
            with board.judging(order):
                self._place(board, side, order)
        ports = board.at(POOL, side, PORT)  # 24.3.2
        board.emit("step", "19.3.3", [events.place(port.id, STOCK) for port in ports])
        with board.judging(None):
            if (left := board.at(POOL, side)) and not board.faults:
                message = f"no line places {listing(forces.names(left))}"
                raise IllegalOrderError("22.0", message, "every unit must be set up")
        adrift = [unit for unit in stations.allot(board, side)[1] if stations.HOME in unit.marks]
        for hex_, units in forces.by_place(adrift).items():
            with board.judging(
                next(o for o in reversed(placings) if o.hex == hex_), carried_out=True
            ):
                raise stations.why_unsupported(board, units)

    def _place(self, board: Board, side: str, order: Place) -> None:
        def check(unit: Unit) -> None:
            if may_go_on_station(board, unit):
                naval_movement.route_for(board, [unit], [order.hex])
            elif unit.place != POOL:
                raise IllegalOrderError(
                    "22.0", f"{forces.name_of(unit)} must stay where it is", "leave it out"
                )
            elif order.hex not in (places := places_for(board, unit)):
                message = f"{forces.name_of(unit)} cannot set up in {order.hex}"
                raise IllegalOrderError(
                    "22.0",
                    message,
                    f"it can go to {some_of(board.ground.nearest(places, order.hex), 6)}",
                )

        units = stacking.fitting(board, forces.pick(board, side, order.units, check), order.hex)
        for port in kinds.of(units, PORT)[:1]:
            reinforcements.open_port(board, port, order.hex)
        if units := [unit for unit in units if kinds.kind(unit) != PORT]:
            changes = [events.mark(u.id, stations.HOME, u.place) for u in units if u.place != POOL]
            changes += [events.place(unit.id, order.hex) for unit in units]
            board.emit("placed", "22.0", changes, side=side, units=told(units), hex=order.hex)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        pool = forces.grouped(board.at(POOL, side)).values()
        fleets = [unit for unit in board.on_map(side, *FLEETS) if may_go_on_station(board, unit)]
        return {
            "pool": [
                {"name": forces.names(units)[0], "kind": kinds.kind(units[0])} for units in pool
            ],
            "fleets": forces.names(fleets),
            "is_free": FREE_SETUP in board.options and side != WEST,
        }
