"""The facts from which the templates make each letter's form, and each report's summary."""

from pbm.engine.position import Unit
from pbm.games.moscow import (
    advance,
    airbases,
    airborne,
    attack_list,
    collapse,
    compulsion,
    headquarters,
    interception,
    marines,
    missions,
    mobilization,
    railroads,
    reinforcements,
    replacements,
    restrictions,
    stacking,
    strategic,
    supply,
    victory,
    warheads,
)
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.movement import Marching, points
from pbm.games.moscow.scenario import NEUTRAL

Facts = dict[str, object]


def _free(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.land_units(side) if not restrictions.why_tied(unit)]


def mechanized_units(board: Board, side: str) -> list[Unit]:
    return [unit for unit in _free(board, side) if board.counter(unit).is_mechanized]


def _movers(marching: Marching, units: list[Unit]) -> dict[str, list[Facts]]:
    stacks: dict[str, list[Facts]] = {}
    for unit in sorted(units, key=lambda unit: unit.place):
        mover: Facts = {
            "id": unit.id,
            "points": points(marching.allowance(unit)),
            "bonus": points(marching.bonus(unit)),
            "supplied": unit.id in marching.supplied,
        }
        stacks.setdefault(unit.place, []).append(mover)
    return stacks


def _baseless(board: Board, side: str) -> dict[str, list[str]]:
    return {u.id: airbases.bases_with_room(board, u) for u in airbases.aloft(board, side)}


def movement(board: Board, side: str) -> Facts:
    land, marching = _free(board, side), Marching(board, side, full=True)
    supplied, lines = (
        [u for u in land if u.id in marching.supplied],
        railroads.Railroads(board, side),
    )
    return {
        "baseless": _baseless(board, side),
        "overstacked": stacking.overstacked_hexes(board, side),
        "movers": _movers(marching, land),
        "bound": names(compulsion.bound_units(marching)),
        "peacetime": names(mobilization.candidates(board, side)),
        "stations": sorted({unit.place for unit in supplied if lines.is_station(unit.place)}),
        "trains": railroads.UNITS_A_TURN.get(board.alliance(side)),
        "ports": sorted({unit.place for unit in land if strategic.sailings(board, unit)}),
        "airlift": board.scenario.sides[side].airlift,
        "guarded": strategic.guarded_bases(board, side),
        "airborne": names(unit for unit in supplied if airborne.is_ready(board, unit)),
        "voyages": {u.id: hexes for u in land if (hexes := marines.voyages(board, u))},
        "air": names(board.air_units(side)),
    }


def interceptions(board: Board, side: str) -> Facts:
    def fighters(stacks: dict[str, list[Unit]]) -> dict[str, list[tuple[str, int]]]:
        return {h: [(u.id, board.air_to_air(u)) for u in units] for h, units in stacks.items()}

    return {
        "baseless": _baseless(board, side),
        "stacks": fighters(missions.stacks(board, board.foe(side))),
        "able": fighters(interception.able_to_intercept(board, side)),
    }


def combat(board: Board, side: str) -> Facts:
    able = attack_list.possible_attacks(board, side)
    armed = (unit for units in able.values() for unit in units if warheads.is_armed(board, unit))
    return {
        "baseless": _baseless(board, side),
        "able": {hex_: names(units) for hex_, units in able.items()},
        "defenders": {hex_: names(board.strangers_at(hex_, side)) for hex_ in able},
        "bound": list(compulsion.duties(board, side)),
        "armed": {unit.id: warheads.points_of(board, unit) for unit in armed},
    }


def reaction(board: Board, side: str) -> Facts:
    command = headquarters.Command(board, side)
    able = [unit for unit in mechanized_units(board, side) if command.reaches(unit)]
    owed = advance.owed(board).items()
    return {
        "baseless": _baseless(board, side),
        "advances": {n: list(advance.open_hexes(board, board.unit(n), t)) for n, t in owed},
        "ratings": command.ratings,
        "movers": _movers(Marching(board, side, full=False), able),
    }


def mechanized(board: Board, side: str) -> Facts:
    gates: dict[tuple[tuple[str, ...], bool], list[str]] = {}
    for unit in reinforcements.due(board, side):
        places = tuple(reinforcements.entry_places(board, unit))
        gates.setdefault((places, reinforcements.comes_by_rail(board, unit)), []).append(unit.id)
    dead = replacements.replaceable(board, side)
    affordable = [unit for unit in dead if replacements.can_pay(board, unit, reduced=True)]
    return {
        "baseless": _baseless(board, side),
        "movers": _movers(Marching(board, side, full=False), mechanized_units(board, side)),
        "arrivals": [{"units": u, "places": p, "by_rail": rail} for (p, rail), u in gates.items()],
        "replaceable": {unit.id: replacements.price(board, unit) for unit in affordable},
        "rested": {u.id: replacements.price(board, u) for u in replacements.rested(board, side)},
        "rolling": names(mobilization.to_roll_for(board, side)),
    }


def summary(board: Board) -> Facts:
    """Nothing, for a scenario that is not decided by Victory Points."""
    if not board.scenario.margin:
        return {}
    nuclear = board.sides if warheads.OPTION in board.options else ()
    return {
        "points": {side: victory.points(board, side) for side in board.sides},
        "margin": board.scenario.margin,
        "replacements": {
            side: [[*pool, left] for pool, left in pools.items()]
            for side in board.sides
            if (pools := replacements.points(board, side))
        },
        "warheads": {side: warheads.points_left(board, side) for side in nuclear},
        "favoured": {s: units for s in board.sides if (units := supply.favoured(board, s))},
        "nations": _nations(board),
    }


def _nations(board: Board) -> list[Facts]:
    """Those on this map whose allegiance is, or was, in doubt."""
    first = board.scenario.first_side
    present = {board.nation(unit) for unit in board.position.units.values()}
    return [
        {
            "nation": nation,
            "side": board.side_of(nation),
            "stance": board.stance(nation),
            "leaving": nation in board.nations_being_left(),
            "roused": board.is_roused(nation),
            "collapsed": collapse.has_collapsed(board, nation),
        }
        for nation in first
        if nation in present
        and (
            first[nation] == NEUTRAL
            or board.stance(nation)
            or collapse.has_collapsed(board, nation)
        )
    ]
