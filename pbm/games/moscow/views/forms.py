"""The facts from which the templates make each letter's form, and the orders that it shows."""

from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow.model import orders
from pbm.games.moscow.model.board import Board, Setting, names
from pbm.games.moscow.rules import camouflage, reinforcements, replacements, stacking, unrest
from pbm.games.moscow.rules.air import airbases, interception
from pbm.games.moscow.rules.combat import advance, attack_list, compulsion, nuclear
from pbm.games.moscow.rules.headquarters import Command
from pbm.games.moscow.rules.landings import in_orbit, is_ready_to_drop, voyages
from pbm.games.moscow.rules.movement import land_movement, strategic, transport
from pbm.games.moscow.rules.movement.land_movement import Marching, points
from pbm.games.moscow.rules.special_units import can_convert, ships_at
from pbm.games.moscow.rules.weather import forecast

Facts = dict[str, object]


def _movers(marching: Marching, units: list[Unit]) -> dict[str, list[Facts]]:
    stacks: dict[str, list[Facts]] = {}
    for unit in sorted(units, key=lambda unit: unit.place):
        mover: Facts = {
            "id": unit.id,
            "points": points(marching.allowance(unit)),
            "bonus": points(marching.bonus(unit)),
            "supplied": marching.is_supplied(unit.id),
        }
        stacks.setdefault(unit.place, []).append(mover)
    return stacks


def _baseless(board: Board, side: str) -> dict[str, list[str]]:
    return {u.id: airbases.bases_with_room(board, u) for u in airbases.aloft(board, side)}


def _can_ship(board: Board, unit: Unit) -> bool:
    return unit.place in board.ground.ports and bool(transport.sailings(board, unit))


def _boxes(board: Board, units: list[Unit]) -> dict[str, Facts]:
    """The land units in each box of the grid, and the boxes that are one move from it."""
    boxes: dict[str, Facts] = {}
    for box in board.scenario.grid:
        if here := [unit for unit in units if unit.place == box]:
            by_sea = {place for unit in here for place in transport.sailings(board, unit)}
            overland = {place for unit in here for place in transport.overland(board, unit)}
            boxes[box] = {
                "units": names(here),
                "by_sea": sorted(by_sea & board.scenario.grid.keys()),
                "ports": sorted(by_sea - board.scenario.grid.keys()),
                "overland": sorted(overland),
            }
    return boxes


def _specials(board: Board, side: str) -> Facts:
    return {
        "ships": {ship.id: ship.place for ship in board.ships(side)},
        "orbital": names(in_orbit(board, side)),
        "samurai": names(u for u in board.land_units(side) if can_convert(board, u)),
    }


def movement(board: Board, side: str) -> Facts:
    land, marching = land_movement.free_units(board, side), Marching(board, side, full=True)
    supplied = [unit for unit in land if marching.is_supplied(unit.id)]
    lines = transport.Railroads(board, side)
    return {
        "baseless": _baseless(board, side),
        "overstacked": stacking.overstacked_hexes(board, side),
        "movers": _movers(marching, [u for u in land if land_movement.can_march(board, u)]),
        "weather": forecast(board),
        "pinned": sorted(marching.pinned),
        "boxes": _boxes(board, land),
        **_specials(board, side),
        "bound": names(compulsion.bound_units(marching)),
        "peacetime": names(reinforcements.can_mobilize(board, side)),
        "stations": sorted({unit.place for unit in supplied if lines.is_station(unit.place)}),
        "trains": transport.UNITS_A_TURN.get(board.alliance(side)),
        "ports": sorted({unit.place for unit in land if _can_ship(board, unit)}),
        "airlift": board.scenario.sides[side].airlift,
        "guarded": strategic.guarded_bases(board, side),
        "airborne": names(unit for unit in supplied if is_ready_to_drop(board, unit)),
        "voyages": {u.id: hexes for u in land if (hexes := voyages(board, u))},
        "air": names(board.air_units(side)),
    }


def interceptions(board: Board, side: str) -> Facts:
    def fighters(stacks: dict[str, list[Unit]]) -> dict[str, list[tuple[str, int]]]:
        return {h: [(u.id, board.air_to_air(u)) for u in units] for h, units in stacks.items()}

    return {
        "baseless": _baseless(board, side),
        "stacks": fighters(interception.raids(board, side)),
        "able": fighters(interception.able_to_intercept(board, side)),
    }


def _defenders(board: Board, side: str, hex_: str) -> list[str]:
    units = board.targets_at(hex_, side) or ships_at(board, hex_)
    seen = camouflage.seen(board, units)
    return [*names(seen), *"?" * (len(units) - len(seen))]


def combat(board: Board, side: str) -> Facts:
    able = attack_list.possible_attacks(board, side)
    armed = (unit for units in able.values() for unit in units if nuclear.is_armed(board, unit))
    return {
        "baseless": _baseless(board, side),
        "able": {hex_: names(units) for hex_, units in able.items()},
        "defenders": {hex_: _defenders(board, side, hex_) for hex_ in able},
        "compulsion": board.special.compulsion,
        "bound": list(compulsion.duties(board, side)),
        "armed": {unit.id: nuclear.points_of(board, unit) for unit in armed},
    }


def reaction(board: Board, side: str) -> Facts:
    command = Command(board, side)
    able = [unit for unit in land_movement.mechanized_units(board, side) if command.reaches(unit)]
    owed = advance.owed(board, side).items()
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
    movers = land_movement.mechanized_units(board, side)
    return {
        "baseless": _baseless(board, side),
        "movers": _movers(Marching(board, side, full=False), movers),
        "arrivals": [{"units": u, "places": p, "by_rail": rail} for (p, rail), u in gates.items()],
        "replaceable": {unit.id: replacements.price(board, unit) for unit in affordable},
        "rested": {u.id: replacements.price(board, u) for u in replacements.rested(board, side)},
        "quotas": _quotas(board, side),
        "emergency": replacements.may_declare_emergency(board, side),
        **_specials(board, side),
        "rolling": names(reinforcements.to_roll_for(board, side)),
    }


def _quotas(board: Board, side: str) -> list[Facts]:
    allowance = replacements.quota_allowance(board, side)
    return [
        {"kinds": quota.kinds, "most": allowance[quota], "units": names(units)}
        for quota, units in replacements.replaceable_by_quota(board, side).items()
    ]


def out_of_use(setting: Setting, side: str) -> set[type[Order]]:
    scenario, own = setting.scenario, setting.scenario.sides[side]
    counters = setting.charts.counters.values()
    kinds = {c.kind for c in counters if scenario.first_side.get(c.nation) == side}
    has_ports = own.alliance == "US" and not scenario.is_for_capitals
    has_points = any(due.alliance == own.alliance for due in scenario.replacements)
    in_use: dict[type[Order], object] = {
        orders.Rail: own.alliance in transport.UNITS_A_TURN and any(setting.ground.rails.values()),
        orders.Ship: has_ports,
        orders.Favour: has_ports,
        orders.Airlift: own.airlift,
        orders.Drop: "airborne" in kinds,
        orders.Sail: "marine" in kinds and scenario.sheet in ("NE", "SE", ""),
        orders.Mobilize: own.alliance == "Soviet" and not scenario.quotas,
        orders.Replace: has_points or scenario.quotas,
        orders.Rebuild: has_points and own.alliance == "US",
        orders.Nuke: nuclear.OPTION in setting.options,
        orders.Top: scenario.fog,
        orders.Strike: own.alliance == "Soviet" and scenario.grid,
        orders.Convert: own.alliance == "US" and scenario.quotas,
        orders.Enlist: "space marine" in kinds,
        orders.Land: "space marine" in kinds,
        orders.Emergency: own.alliance == "Soviet" and scenario.quotas,
        orders.StandingRevolt: own.alliance == "US" and unrest.REVOLT_OPTION in setting.options,
    }
    return {kind for kind, is_in_use in in_use.items() if not is_in_use}
