"""15.2 Reinforcements."""

from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.position import Unit
from pbm.games.moscow import airbases, arrival, carriers, levies, restrictions
from pbm.games.moscow.board import WAITING, Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.orders import Enter
from pbm.games.moscow.railroads import Railroads
from pbm.games.moscow.scenario import Gate
from pbm.wargame.arrivals import Arrivals

ARRIVALS = Arrivals(WAITING, rule="15.2")


def _check_due(board: Board, unit: Unit) -> None:
    if unit.place != WAITING:
        raise IllegalOrderError("15.2", f"{unit.id} is not waiting to arrive", "leave it out")
    if Mark.DRAWN in unit.marks:
        return
    if carriers.comes_on_deck(board, unit):
        raise IllegalOrderError("13.12", f"{unit.id} comes with its naval unit", "leave it out")
    board.special.check_arrival(board, unit)
    ARRIVALS.check_turn(board, unit.id, board.scenario.force_of[unit.id].turn)


def due(board: Board, side: str) -> list[Unit]:
    """Those whose turn has come, however long ago: they may be withheld."""
    return [unit for unit in ARRIVALS.waiting(board, side) if allows(_check_due, board, unit)]


def _gate_places(board: Board, unit: Unit, gate: Gate) -> list[str]:
    ground = board.ground
    if gate.kind == "railhead":
        return [ground.hex_on("SE", number) for number in gate.hexes]
    if gate.kind == "east-edge":  # 20.33. A ship could never leave a bay of one hex.
        edge = (hex_ for hex_ in sorted(ground.sea) if hex_[:2] == "NE" and hex_.endswith("52"))
        return [hex_ for hex_ in edge if not ground.sea.isdisjoint(board.map.neighbours[hex_])]
    if gate.kind == "airbase" and board.is_air(unit):
        places = airbases.friendly_bases(board, unit)
    elif gate.kind == "west-edge":
        places = [hex_ for hex_ in ground.edges if hex_.endswith("01")]
    else:
        of_kind = {"port": ground.ports, "airbase": ground.airbases, "city": ground.cities}
        places = [hex_ for hex_ in of_kind[gate.kind] if board.holder(hex_) == unit.side]
    if not (countries := board.scenario.countries(gate.countries)):
        return places
    hexes = board.map.hexes
    return [place for place in places if place in hexes and hexes[place].country in countries]


def _gate_of(board: Board, unit: Unit) -> Gate | None:
    is_drawn = Mark.DRAWN in unit.marks
    name = levies.GATES[board.nation(unit)] if is_drawn else board.scenario.force_of[unit.id].via
    return board.scenario.gates.get(name)


def entry_places(board: Board, unit: Unit) -> list[str]:
    """Enemy units keep a reinforcement out of a hex. Their zones of control do not."""
    force = board.scenario.force_of[unit.id]
    gate = _gate_of(board, unit)
    places = _gate_places(board, unit, gate) if gate else force.at.split()
    if board.is_air(unit):
        bases = airbases.friendly_bases(board, unit)
        places = [place for place in places if place in bases]
    closed, country = restrictions.closed_countries(board, unit), board.ground.country
    return [
        place
        for place in places
        if not board.strangers_at(place, unit.side)
        and country.get(place) not in closed
        and board.special.may_arrive_in(board, unit, country.get(place, ""))
    ]


def comes_by_rail(board: Board, unit: Unit) -> bool:
    gate = _gate_of(board, unit)
    return bool(gate and gate.kind == "railhead")


def enter(board: Board, side: str, orders: list[Enter]) -> dict[str, Enter]:
    """Returns the last order that put a unit in each place."""
    last_arrival = {}
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.own(side, name, "15.2")
                _check_due(board, unit)
                _place(board, unit, order)
                last_arrival[order.place] = order
    return last_arrival


def _place(board: Board, unit: Unit, order: Enter) -> None:
    places = entry_places(board, unit)
    path = (order.place,) if order.place in places else _by_rail(board, unit, places, order.place)
    if not path:
        beyond = ", or by rail from there" if comes_by_rail(board, unit) else ""
        raise ARRIVALS.refusal(unit.id, order.place, some_of(places) + beyond if places else "")
    arrival.appear(board, unit, path, "15.2", order)


def _by_rail(board: Board, unit: Unit, railheads: list[str], goal: str) -> tuple[str, ...]:
    """19.25: a unit may ride on from where it enters, in one of the turn's ten trains (9.12)."""
    if not comes_by_rail(board, unit):
        return ()
    railroads = Railroads(board, unit.side)
    starts = (start for start in railheads if not railroads.must_stop_in(start))
    searches = ((start, railroads.reach(unit, start, goal=goal)) for start in starts)
    routes = [(start, *reach.path(goal)) for start, reach in searches if goal in reach.cost]
    if not routes:
        return ()
    route = min(routes, key=len)
    restrictions.check_may_stop(board, unit, goal)
    railroads.book(unit, route)
    return route
