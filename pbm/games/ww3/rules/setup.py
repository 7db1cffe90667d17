"""22.0, 23.1 and 24.0 The set-up: what a scenario gives each side, and what the players place."""

from collections.abc import Mapping, Sequence
from functools import partial

from pbm.engine import events
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Orders, Phase
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import POOL, STOCK, Board, label_counts
from pbm.games.ww3.model.counters import AMPH, ASW, CD, FLEETS, ICBM, LAND, MS, PORT, SD, Mark
from pbm.games.ww3.model.events import Conquered, Placed
from pbm.games.ww3.model.orders import Place
from pbm.games.ww3.model.scenario import EAST, NEUTRAL, WEST, StartingForce
from pbm.games.ww3.rules import control, naval_supply, production, restrictions, stacking, waters
from pbm.games.ww3.rules.naval_movement import route_for

FREE_SETUP, MOBILE_DEFENSE = "free-setup", "mobile-defense"  # 23.1, 23.4


def muster(board: Board) -> None:
    for force in board.scenario.muster(board.options):
        kind = LAND if force.kind == SD and MOBILE_DEFENSE in board.options else force.kind
        hexes = force.at.split() or [POOL]
        places = [POOL if _is_free(board, force) else hex_ for hex_ in hexes] * force.count
        side = board.side_of(force.nation)
        board.change(*production.new_units(board, side, force.nation, kind, places), rule="22.0")


def is_free_russian(board: Board, nation: str, kind: str) -> bool:
    return (nation, kind) == ("SU", LAND) and FREE_SETUP in board.options  # 23.1


def _is_free(board: Board, force: StartingForce) -> bool:
    is_listed = force.nation in board.scenario.placed_freely
    return is_listed or is_free_russian(board, force.nation, force.kind)


def conquer(board: Board, turn: int) -> None:
    """24.3.1, 24.4.1: what the scenario gives to the East."""
    for conquest in (each for each in board.scenario.conquests if each.turn == turn):
        for hex_ in sorted(board.ground.within(*conquest.countries).union(conquest.hexes)):
            control.occupy(board, EAST, hex_)
        changes = [control.award(country, EAST) for country in conquest.countries]
        places = [*conquest.countries, *conquest.hexes]
        board.emit(Conquered(places=places), "24.4.1" if turn else "24.3.1", changes)


FREE_SETUP_COUNTRIES = ("USSR", "Eastern Europe")


def _is_stranded(board: Board, unit: Unit) -> bool:
    """It would start in a country that is not its side's. Merchant ships are not really there."""
    is_abroad = unit.place in board.ground.land and not board.holds(unit.side, unit.place)
    return is_abroad and unit.side != NEUTRAL and counters.kind(unit) != MS


class Deployment(Action[Board]):
    """Once the blocs are known."""

    name = "deployment"

    def run(self, board: Board) -> None:
        stranded = [unit for unit in board.position.units.values() if _is_stranded(board, unit)]
        board.change(*(events.place(unit.id, POOL) for unit in stranded), rule="22.0")
        starts = {s: sorted(board.ground.industry & board.territory(s)) for s in board.sides}
        board.change(events.track("industry", starts), rule="22.0")
        if FREE_SETUP in board.options:  # 23.1
            board.then(Setup(sides=tuple(board.foes(EAST))), Setup(sides=(EAST,)))
        elif sides := tuple(side for side in board.sides if board.at(POOL, side)):
            board.then(Setup(sides=sides))


def _countries_for(board: Board, unit: Unit) -> Sequence[str]:
    """Those to which the set-up of a land unit is confined."""
    if counters.kind(unit) == ICBM:  # 23.3.3
        return board.nation(unit).countries[:1]
    if is_free_russian(board, counters.nation(unit), counters.kind(unit)):
        return FREE_SETUP_COUNTRIES
    return board.scenario.placed_freely.get(counters.nation(unit), board.ground.countries)  # 24.3.4


def places_for(board: Board, unit: Unit) -> list[str]:
    ground, side, kind = board.ground, unit.side, counters.kind(unit)
    if kind == MS:
        foreign = ground.land - board.territory(side)
        return sorted(ground.water - waters.shut_canals(board, side) - foreign)
    if kind in (*FLEETS, AMPH):
        return sorted(board.ports(side) - ground.canals)
    if kind in (CD, ASW, PORT):
        return sorted(production.shore_sites(board, unit))
    places = board.territory(side) & ground.within(*_countries_for(board, unit))
    closed = ground.industry if kind == ICBM else restrictions.closed_to(board, unit)
    return sorted(places - closed)


def may_go_on_station(board: Board, unit: Unit) -> bool:
    """23.1"""
    is_free = FREE_SETUP in board.options and unit.side == EAST and counters.kind(unit) in FLEETS
    return is_free and unit.place != POOL and Mark.HOME_PORT not in unit.marks


def _check_may_set_up(board: Board, unit: Unit, hex_: str) -> None:
    name = forces.name_of(unit)
    if may_go_on_station(board, unit):
        route_for(board, [unit], [hex_])
    elif unit.place != POOL:
        raise IllegalOrderError("22.0", f"{name} must stay where it is", "leave it out")
    elif hex_ not in (places := places_for(board, unit)):
        way_out = f"it can go to {some_of(board.map.nearest(places, hex_), 6)}"
        raise IllegalOrderError("22.0", f"{name} cannot set up in {hex_}", way_out)


def _check_stations(board: Board, side: str, placings: Sequence[Place]) -> None:
    """12.1, 23.1: the fleets that start at sea have their reliefs in port."""
    adrift = [unit for unit in naval_supply.allot(board, side)[1] if Mark.HOME_PORT in unit.marks]
    last_to = {order.hex: order for order in placings}
    for hex_, units in forces.by_place(adrift).items():
        with board.judging(last_to.get(hex_), carried_out=True):
            raise naval_supply.why_unsupported(board, units)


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
        board.change(*(events.place(port.id, STOCK) for port in ports), rule="19.3.3")
        if (left := board.at(POOL, side)) and not board.faults:
            with board.judging(None):
                message = f"no line places {listing(forces.names(left))}"
                raise IllegalOrderError("22.0", message, "every unit must be set up")
        _check_stations(board, side, placings)

    def _place(self, board: Board, side: str, order: Place) -> None:
        check = partial(_check_may_set_up, board, hex_=order.hex)
        units = stacking.fitting(board, forces.pick(board, side, order.units, check), order.hex)
        for port in counters.of(units, PORT)[:1]:
            production.open_port(board, port, order.hex)
        if units := [unit for unit in units if counters.kind(unit) != PORT]:
            changes = [events.mark(u.id, Mark.HOME_PORT, u.place) for u in units if u.place != POOL]
            changes += [events.place(unit.id, order.hex) for unit in units]
            board.emit(Placed(side=side, units=label_counts(units), hex=order.hex), "22.0", changes)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        pool = forces.grouped(board.at(POOL, side)).values()
        fleets = [unit for unit in board.on_map(side, *FLEETS) if may_go_on_station(board, unit)]
        return {
            "pool": [_pool_form(board, units) for units in pool],
            "limit": stacking.LIMIT,
            "fleets": forces.names(fleets),
            "is_free": FREE_SETUP in board.options and side != WEST,
        }


def _pool_form(board: Board, units: Sequence[Unit]) -> Mapping[str, object]:
    unit = units[0]
    return {
        "name": forces.names(units)[0],
        "kind": counters.kind(unit),
        "title": counters.TITLES[counters.face(unit)],
        "near": board.map.nearest(places_for(board, unit), board.home(unit.side))[:4],
    }
