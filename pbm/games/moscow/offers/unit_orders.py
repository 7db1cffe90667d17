"""Where each unit can go."""

from collections.abc import Iterable, Iterator
from functools import partial

from pbm.engine.offers import UnitOrder
from pbm.engine.position import Unit
from pbm.games.moscow import (
    advance,
    airbases,
    airborne,
    carriers,
    grid,
    headquarters,
    marines,
    missions,
    mobilization,
    movers,
    neutral_setup,
    quotas,
    railroads,
    reinforcements,
    replacements,
    restrictions,
    samurai,
    setup,
    space_marines,
    strategic,
    weather,
)
from pbm.games.moscow.board import Board
from pbm.games.moscow.movement import Marching
from pbm.games.moscow.offers import costs
from pbm.games.moscow.supply import Supply

_STACKING = "Stacking is not counted here."
_LIMITED = "Only so many units can go this way in a turn."
_JOINTS = {"place": "", "enter": "", "drop": "on ", "land": "on ", "replace": "at "}


def _to(unit: Unit, verb: str, places: Iterable[str], doubt: str = "") -> Iterator[UnitOrder]:
    if hexes := sorted(place for place in places if place != unit.place):
        joint = _JOINTS.get(verb, "to ")
        estimate = "" if verb == "fly" else f"{doubt} {_STACKING}".strip()
        yield UnitOrder(unit.id, verb, f"{verb} {{units}} {joint}{{hex}}", hexes, estimate=estimate)


def _straight_to(
    board: Board, unit: Unit, verb: str, places: Iterable[str], doubt: str = ""
) -> Iterator[UnitOrder]:
    return costs.of_arriving(board, unit, _to(unit, verb, places, doubt))


def _plain(units: Iterable[Unit], verb: str) -> Iterator[UnitOrder]:
    return (UnitOrder(unit.id, verb, f"{verb} {{units}}") for unit in units)


def placings(board: Board, side: str) -> Iterator[UnitOrder]:
    for unit in setup.free_to_place(board, side):
        hexes = setup.hexes_open_to(board, unit)
        open_ = (h for h in hexes if h in board.ground.airbases or not board.is_air(unit))
        yield from _to(unit, "place", open_)
    for unit in neutral_setup.waiting(board, side):
        wish = "This is a wish: the other player has a say too."
        yield from _to(unit, "place", neutral_setup.hexes_for(board, unit), wish)


def new_bases(board: Board, side: str) -> Iterator[UnitOrder]:
    for unit in airbases.aloft(board, side):
        yield from _to(unit, "ferry", airbases.bases_with_room(board, unit))


def aborts(board: Board, side: str) -> Iterator[UnitOrder]:
    return _plain(missions.flying(board, side), "abort")


def _marches(marching: Marching, units: Iterable[Unit], estimate: str = "") -> Iterator[UnitOrder]:
    for unit in units:
        paths, route = marching.destinations(unit), partial(marching.path_for, unit, ())
        unit_orders = _to(unit, "move", paths, estimate)
        yield from costs.of_travelling(marching.board, unit, unit_orders, paths, route)


def movement(board: Board, side: str) -> Iterator[UnitOrder]:
    marching = Marching(board, side, full=True)
    free = movers.free_units(board, side)
    yield from _marches(marching, free)
    yield from _transport(board, side, [unit for unit in free if marching.is_supplied(unit.id)])
    for unit in free:
        ports = [*grid.sailings(board, unit), *grid.overland(board, unit)]
        yield from _straight_to(board, unit, "ship", ports, _LIMITED)
        yield from _straight_to(board, unit, "sail", marines.voyages(board, unit))
    yield from _plain(mobilization.candidates(board, side), "mobilize")
    yield from _flights(board, side)
    yield from _specials(board, side)


def _specials(board: Board, side: str) -> Iterator[UnitOrder]:
    for ship in board.ships(side):
        yield from _to(ship, "sail", carriers.waters(board, ship.place))
    for unit in space_marines.ready(board, side):
        free = board.ground.land - board.closed_hexes(side) - board.allied_hexes(side)
        yield from _straight_to(board, unit, "land", _open_to(board, unit, free))
    yield from _plain(
        (u for u in board.land_units(side) if samurai.can_convert(board, u)), "convert"
    )


def _open_to(board: Board, unit: Unit, hexes: Iterable[str]) -> set[str]:
    return set(hexes) - board.ground.within(restrictions.closed_countries(board, unit))


def _transport(board: Board, side: str, supplied: list[Unit]) -> Iterator[UnitOrder]:
    lines, lift = railroads.Railroads(board, side), board.scenario.sides[side].airlift
    supply, bases = Supply(board, side, "movement"), strategic.guarded_bases(board, side)
    for unit in supplied:
        if lines.is_station(unit.place):
            reach = lines.reach(unit, unit.place)
            paths = {hex_: reach.path(hex_) for hex_ in reach.cost}
            rides = _to(unit, "rail", paths, _LIMITED)
            yield from costs.of_travelling(board, unit, rides, paths, partial(lines.route, unit))
        is_light = strategic.load(board, unit) <= lift and board.counter(unit).kind != "armor"
        if is_light and unit.place in bases:
            landings = _open_to(board, unit, strategic.landings(board, unit, supply))
            yield from _straight_to(board, unit, "airlift", landings, _LIMITED)
        if airborne.is_ready(board, unit):
            within = (hex_ for hex_ in board.ground.land if airborne.can_reach(board, unit, hex_))
            drops = _to(unit, "drop", _open_to(board, unit, within), _LIMITED)
            yield from costs.of_flying(board, unit, drops, airborne.range_of(board, unit))


def _flights(board: Board, side: str) -> Iterator[UnitOrder]:
    supplied = missions.supplied_air(board, side)
    enemies = board.target_hexes(side) | carriers.hostile(board, side)
    for unit in board.air_units(side):
        if unit.id in supplied:
            near = (hex_ for hex_ in enemies if missions.is_in_range(board, unit, hex_))
            clear = (hex_ for hex_ in near if not weather.grounding(board, unit, hex_))
            sorties = _to(unit, "fly", _open_to(board, unit, clear))
            yield from costs.of_flying(board, unit, sorties, board.counter(unit).range)
        yield from _to(unit, "ferry", airbases.bases_with_room(board, unit))


def reaction(board: Board, side: str) -> Iterator[UnitOrder]:
    for name, trails in advance.owed(board, side).items():
        unit = board.unit(name)
        paths = advance.open_hexes(board, unit, trails)
        unit_orders = _to(unit, "advance", paths)
        yield from costs.of_travelling(board, unit, unit_orders, paths, paths.__getitem__)
    command = headquarters.Command(board, side)
    able = (unit for unit in movers.mechanized_units(board, side) if command.reaches(unit))
    rated = "An HQ can move only as many units as its rating."
    yield from _marches(Marching(board, side, full=False), able, rated)


def mechanized(board: Board, side: str) -> Iterator[UnitOrder]:
    yield from _marches(Marching(board, side, full=False), movers.mechanized_units(board, side))
    for unit in reinforcements.due(board, side):
        yield from _straight_to(board, unit, "enter", reinforcements.entry_places(board, unit))
    supply, paid = Supply(board, side, "combat"), "Your points may not pay for all."
    for unit in replacements.replaceable(board, side):
        if replacements.can_pay(board, unit):
            yield from _to(unit, "replace", replacements.cities_for(board, unit, supply), paid)
    for units in quotas.replaceable(board, side).values():
        for unit in units:
            yield from _to(
                unit, "replace", quotas.places_for(board, unit), "Each type has its quota."
            )
    yield from _plain(replacements.rested(board, side), "rebuild")
    yield from _specials(board, side)
