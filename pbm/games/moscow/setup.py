"""18.2, 19.22 and 23.34 What the players choose in the set-up, by sealed letters."""

from collections.abc import Mapping, Sequence

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.paths import Reach
from pbm.engine.position import Unit
from pbm.engine.steps import Orders, Phase
from pbm.games.moscow import neutral_setup, stacking, zero_strength
from pbm.games.moscow.board import UNPLACED, Board, names
from pbm.games.moscow.charts import POINT
from pbm.games.moscow.orders import PlaceUnits
from pbm.games.moscow.scenario import NEUTRAL


def unplaced(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.units_of(side) if unit.place == UNPLACED]


def home_hexes(board: Board, side: str) -> list[str]:
    return sorted(hex_ for hex_ in board.ground.land if board.home_side(hex_) == side)


def home_bases(board: Board, side: str) -> list[str]:
    return [base for base in board.ground.airbases if board.home_side(base) == side]


def border(board: Board, side: str) -> list[str]:
    """The side's hexes from which a unit could step into the enemy's country."""
    foe, exits = board.foe(side), board.ground.exits
    return [h for h in home_hexes(board, side) if any(board.home_side(t) == foe for t in exits[h])]


def free_to_place(board: Board, side: str) -> list[Unit]:
    """Those that must be placed, and those that may move before the game (19.22)."""
    forces = board.scenario.force_of
    units = board.units_of(side)
    return [u for u in units if u.place == UNPLACED or forces[u.id].moves]


def hexes_open_to(board: Board, unit: Unit) -> list[str]:
    """18.2, 19.22: its listed hexes, and all of its country within its points of them."""
    force = board.scenario.force_of[unit.id]
    home = board.ground.within(board.scenario.nations[board.nation(unit)].countries)
    if not force.at:
        return sorted(home)
    mechanized = force.mechanized or board.counter(unit).is_mechanized

    def steps(here: str) -> list[tuple[str, int]]:
        costs = board.ground.costs_from(here, mechanized=mechanized)
        return [step for step in costs.items() if step[0] in home]

    reaches = (Reach(start, steps, force.moves * POINT) for start in force.at.split())
    return sorted({hex_ for reach in reaches for hex_ in reach.cost})


class Setup(Phase[Board]):
    name = "setup"
    rule = "23.34"
    accepts = (PlaceUnits,)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(free_to_place(board, side) or unplaced(board, NEUTRAL))

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        return [unit.id for unit in free_to_place(board, side) if unit.place == hex_]

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        placings = of_type(PlaceUnits, orders)
        neutral_setup.file_wishes(board, side, placings)
        last_arrival: dict[str, Order] = {}
        placed: set[str] = set()
        for order in placings:
            if self._place(board, side, order, placed):
                last_arrival[order.hex] = order
        stacking.check_arrivals(board, side, last_arrival)
        zero_strength.warn_of_exposed(board, side, last_arrival)
        named = {name for order in placings for name in order.units}
        with board.judging(None):
            if missing := [name for name in names(unplaced(board, side)) if name not in named]:
                message = f"no line places {listing(missing)}"
                raise IllegalOrderError("18.2", message, "every unit must be set up")
        with board.judging(None):
            board.special.check_setup(board, side)

    def _place(self, board: Board, side: str, order: PlaceUnits, placed: set[str]) -> list[str]:
        units = []
        for name in order.units:
            with board.judging(order):
                if board.unit(name).side != NEUTRAL:
                    _check_placing(board, board.own(side, name, "18.2"), order.hex, placed)
                    placed.add(name)
                    units.append(name)
        if units:
            changes = [events.place(name, order.hex) for name in units]
            board.emit("placed", "18.2", changes, units=units, hex=order.hex)
        return units

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        forces, groups = board.scenario.force_of, dict[tuple[str, int], list[str]]()
        for unit in free_to_place(board, side):
            groups.setdefault((forces[unit.id].at, forces[unit.id].moves), []).append(unit.id)
        return {
            "units": groups.pop(("", 0), []),
            "groups": [{"at": at.split(), "moves": n, "units": u} for (at, n), u in groups.items()],
            "border": border(board, side),
            "bases": {base: stacking.capacity(board, base) for base in home_bases(board, side)},
            "neutrals": neutral_setup.form(board),
        }


def _check_placing(board: Board, unit: Unit, hex_: str, placed: set[str]) -> None:
    force = board.scenario.force_of[unit.id]
    if unit.id in placed:
        raise IllegalOrderError("18.2", f"{unit.id} is placed twice", "keep one")
    if force.turn:
        raise IllegalOrderError("15.2", f"{unit.id} is a reinforcement", "leave it out")
    if unit.place != UNPLACED and not force.moves:
        raise IllegalOrderError("18.2", f"{unit.id} must set up at {force.at}", "leave it out")
    if hex_ not in (hexes := hexes_open_to(board, unit)):
        raise _out_of_bounds(board, unit, hex_, hexes)
    if board.is_air(unit) and hex_ not in board.ground.airbases:
        way_out = f"your airbases are {listing(home_bases(board, unit.side))}"
        raise IllegalOrderError("6.41", f"{unit.id} needs an airbase, and {hex_} has none", way_out)


def _out_of_bounds(board: Board, unit: Unit, hex_: str, hexes: list[str]) -> IllegalOrderError:
    force = board.scenario.force_of[unit.id]
    countries = board.scenario.nations[board.nation(unit)].countries
    country, starts = listing(countries, "or"), listing(force.at.split(), "or")
    if not force.at:
        return IllegalOrderError("18.2", f"{hex_} is not in {country}", "set up there")
    if not force.moves:
        message = f"{unit.id} has no move before the game"
        return IllegalOrderError("18.2", message, f"place it in {starts}")
    message = f"{unit.id} cannot get from {starts} to {hex_} on {force.moves} movement points"
    if hex_ not in board.ground.within(countries):
        message = f"{hex_} is not in {country}, which {unit.id} may not leave before the game"
    nearest = min(hexes, key=lambda there: board.map.distance(there, hex_))
    return IllegalOrderError("19.22", message, f"the nearest that it can get is {nearest}")
