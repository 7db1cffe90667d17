"""18.2, 19.22 and 23.34 The set-up, by sealed letters. Neutrals are placed by turns (19.23)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.grid.paths import Reach
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Orders, Phase
from pbm.games.moscow.model.board import COUNTERMIX, UNPLACED, Board, names
from pbm.games.moscow.model.charts import POINT
from pbm.games.moscow.model.events import NeutralPlaced, Placed
from pbm.games.moscow.model.orders import Enlist, PlaceUnits, Top
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import camouflage, landings, neutrals, special_units, stacking
from pbm.games.moscow.rules.combat import untried
from pbm.wargame.stacking import check_arrivals


def unplaced_neutrals(board: Board, side: str = "") -> list[Unit]:
    """All the neutral units that are still to be placed, or those in which one side has a say."""
    units = (unit for unit in board.position.at(UNPLACED) if unit.side == NEUTRAL)
    return [unit for unit in units if not side or side in _placers(board, board.nation(unit))]


def _placers(board: Board, nation: str) -> tuple[str, str]:
    """The Soviet Player, and then his enemy on that front."""
    soviet = board.side_for("Soviet")
    return soviet, neutrals.refuge_from(board, soviet, nation)


def _of_nation(board: Board, nation: str) -> list[Unit]:
    return [unit for unit in unplaced_neutrals(board) if board.nation(unit) == nation]


def _neutral_countries(board: Board, unit: Unit) -> tuple[str, ...]:
    return board.scenario.nations[board.nation(unit)].countries


def _home(board: Board, unit: Unit) -> list[str]:
    return sorted(board.ground.within(_neutral_countries(board, unit)))


def hexes_for_neutral(board: Board, unit: Unit) -> list[str]:
    home = _home(board, unit)
    return [h for h in home if h in board.ground.airbases] if board.is_air(unit) else home


def file_wishes(board: Board, side: str, orders: Sequence[PlaceUnits]) -> None:
    wishes = []
    for order in orders:
        for unit in (u for u in map(board.unit, order.units) if u.side == NEUTRAL):
            with board.judging(order):
                _check_wish(board, side, unit, order.hex)
                wishes.append([unit.id, order.hex])
    if wishes:
        board.change(events.track(f"wishes:{side}", wishes), rule="18.2")


def _check_wish(board: Board, side: str, unit: Unit, hex_: str) -> None:
    if unit not in unplaced_neutrals(board, side):
        raise IllegalOrderError("18.2", f"{unit.id} is not yours to place", "leave it out")
    if hex_ not in _home(board, unit):
        country = listing(_neutral_countries(board, unit), "or")
        raise IllegalOrderError("18.2", f"{hex_} is not in {country}", f"put {unit.id} there")
    if hex_ not in (bases := hexes_for_neutral(board, unit)):
        way_out = f"its airbases are {listing(bases)}"
        raise IllegalOrderError("6.41", f"{unit.id} needs an airbase, and {hex_} has none", way_out)


def _fits(board: Board, unit: Unit, hex_: str) -> bool:
    """There is room for it, and then still room for every air unit that is yet to come."""
    if unit.place != UNPLACED or not stacking.has_room(board, hex_, [unit]):
        return False
    air = [u for u in _of_nation(board, board.nation(unit)) if board.is_air(u) and u != unit]
    room = 0
    for base in hexes_for_neutral(board, air[0]) if air else ():
        stack = [*board.position.at(base), *([unit] if base == hex_ else [])]
        free = stacking.capacity(board, base) - sum(map(board.is_air, stack))
        room += min(free, stacking.COMBINED_LIMIT - len(stack))
    return room >= len(air)


def _defaults(board: Board, nation: str) -> Iterator[tuple[Unit, str]]:
    """For a player whose wishes have run out: the emptiest hex, the nearest to a city."""
    for unit in _of_nation(board, nation):
        home = _home(board, unit)
        cities = [hex_ for hex_ in home if hex_ in board.ground.cities] or home
        ranked = (
            (len(board.position.at(h)), min(board.map.distance(h, city) for city in cities), h)
            for h in hexes_for_neutral(board, unit)
        )
        yield from ((unit, hex_) for *_, hex_ in sorted(ranked))


class PlaceNeutrals(Action[Board]):
    """In his turn, each player gets the first of his wishes that is still possible."""

    name = "place-neutrals"

    def run(self, board: Board) -> None:
        for nation in sorted(set(map(board.nation, unplaced_neutrals(board)))):
            self._place(board, nation)
        board.change(*(events.track(f"wishes:{side}", None) for side in board.sides), rule="18.2")

    def _place(self, board: Board, nation: str) -> None:
        for side, _ in zip(cycle(_placers(board, nation)), _of_nation(board, nation)):
            listed = board.track(f"wishes:{side}", [])
            wishes = ((board.unit(name), hex_) for name, hex_ in listed)
            ours = (wish for wish in wishes if board.nation(wish[0]) == nation)
            wish = next((wish for wish in ours if _fits(board, *wish)), None)
            unit, hex_ = wish or next(one for one in _defaults(board, nation) if _fits(board, *one))
            event = NeutralPlaced(side=side, unit=unit.id, hex=hex_, wished=bool(wish))
            board.emit(event, "18.2", [events.place(unit.id, hex_)])


def neutrals_form(board: Board, side: str) -> list[dict[str, object]]:
    nations = sorted(set(map(board.nation, unplaced_neutrals(board, side))))
    return [_form_for(board, _of_nation(board, nation)) for nation in nations]


def _form_for(board: Board, units: Sequence[Unit]) -> dict[str, object]:
    home = _home(board, units[0])
    bases = {base: stacking.capacity(board, base) for base in home if base in board.ground.airbases}
    country = _neutral_countries(board, units[0])[0]
    return {"country": country, "units": names(units), "bases": bases}


def home_hexes(board: Board, side: str) -> list[str]:
    return sorted(hex_ for hex_ in board.ground.land if board.home_side(hex_) == side)


def border(board: Board, side: str) -> list[str]:
    """The side's hexes from which a unit could step into the enemy's country."""
    foes, exits = board.foes(side), board.ground.exits
    return [h for h in home_hexes(board, side) if any(board.home_side(t) in foes for t in exits[h])]


def free_to_place(board: Board, side: str) -> list[Unit]:
    """Those that must be placed, and those that may move before the game (19.22)."""
    forces = board.scenario.force_of
    units = board.units_of(side)
    return [u for u in units if u.place == UNPLACED or forces[u.id].moves]


def _countries(board: Board, unit: Unit) -> tuple[str, ...]:
    """Or regions."""
    own = board.scenario.nations[board.nation(unit)].countries
    return board.scenario.force_of[unit.id].within or own


def _area(board: Board, unit: Unit) -> str:
    sheet = board.scenario.force_of[unit.id].sheet
    countries = listing(_countries(board, unit), "or")
    if special_units.is_ship(board, unit):
        return f"the sea beside {countries}"
    return f"{countries} on the {sheet} map" if sheet else countries


def _free_hexes(board: Board, unit: Unit, home: frozenset[str]) -> list[str]:
    """20.1, 22.1"""
    if special_units.is_ship(board, unit):
        return sorted({t for hex_ in home for t in board.map.neighbours[hex_]} & board.ground.sea)
    sheet = board.scenario.force_of[unit.id].sheet
    hexes = sorted(hex_ for hex_ in home if hex_.startswith(sheet))
    hovers = special_units.is_hovercraft(board, unit)
    return list(special_units.terrain_costs(board, hexes)) if hovers else hexes


def hexes_open_to(board: Board, unit: Unit) -> list[str]:
    """18.2, 19.22: its listed hexes, and all of its country within its points of them."""
    force = board.scenario.force_of[unit.id]
    home = board.ground.within(board.scenario.countries(_countries(board, unit)))
    if not force.at:
        return _free_hexes(board, unit, home)
    mechanized = force.mechanized or board.counter(unit).is_mechanized

    def steps(here: str) -> list[tuple[str, int]]:
        costs = board.ground.costs_from(here, mechanized=mechanized)
        return [step for step in costs.items() if step[0] in home]

    reaches = (Reach(start, steps, force.moves * POINT) for start in force.at.split())
    return sorted({hex_ for reach in reaches for hex_ in reach.cost})


class Setup(Phase[Board]):
    name = "setup"
    rule = "23.34"
    accepts = (PlaceUnits, Enlist, Top)

    def has_business(self, board: Board, side: str) -> bool:
        has_units = free_to_place(board, side) or unplaced_neutrals(board, side)
        return bool(has_units) and not board.is_at_peace(side)

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        return [unit.id for unit in free_to_place(board, side) if unit.place == hex_]

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        if board.is_at_peace(side):  # it has resigned
            return
        placings = of_type(PlaceUnits, orders)
        landings.enlist(board, side, of_type(Enlist, orders))
        file_wishes(board, side, placings)
        last_arrival: dict[str, Order] = {}
        placed: set[str] = set()
        for order in placings:
            if self._place(board, side, order, placed):
                last_arrival[order.hex] = order
        check_arrivals(board, stacking.breach, side, last_arrival)
        untried.warn_of_exposed(board, side, last_arrival)
        named = {name for order in placings for name in order.units}
        with board.judging(None):
            unplaced = (u.id for u in board.units_of(side) if u.place == UNPLACED)
            if missing := [name for name in unplaced if name not in named]:
                message = f"no line places {listing(missing)}"
                raise IllegalOrderError("18.2", message, "every unit must be set up")
        with board.judging(None):
            board.special.check_setup(board, side)
        camouflage.put_on_top(board, side, of_type(Top, orders))

    def _place(self, board: Board, side: str, order: PlaceUnits, placed: set[str]) -> list[str]:
        units = []
        for name in order.units:
            with board.judging(order):
                if board.unit(name).side != NEUTRAL:
                    _check_placing(board, board.own(side, name, "18.2"), order.hex, placed)
                    placed.add(name)
                    units += special_units.with_air(board, board.unit(name))
        if units:
            changes = [events.place(name, order.hex) for name in units]
            board.emit(Placed(units=units, hex=order.hex), "18.2", changes)
        return units

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        forces, groups = board.scenario.force_of, dict[tuple[str, int], list[str]]()
        areas: dict[str, list[Unit]] = {}
        for unit in free_to_place(board, side):
            if (force := forces[unit.id]).at:
                groups.setdefault((force.at, force.moves), []).append(unit.id)
            else:
                areas.setdefault(_area(board, unit), []).append(unit)
        return {
            "areas": [_area_form(board, area, units) for area, units in areas.items()],
            "space_marines": bool(landings.can_enlist(board, side)),
            "groups": [{"at": at.split(), "moves": n, "units": u} for (at, n), u in groups.items()],
            "border": border(board, side) if board.scenario.is_for_capitals else [],
            "neutrals": neutrals_form(board, side),
        }


def bases_open_to(board: Board, unit: Unit) -> list[str]:
    return sorted(set(hexes_open_to(board, unit)).intersection(board.ground.airbases))


def _area_form(board: Board, area: str, units: Sequence[Unit]) -> dict[str, object]:
    hexes = bases_open_to(board, air) if (air := next(filter(board.is_air, units), None)) else []
    bases = {base: stacking.capacity(board, base) for base in hexes}
    return {"area": area, "units": names(units), "bases": bases}


def _check_placing(board: Board, unit: Unit, hex_: str, placed: set[str]) -> None:
    force = board.scenario.force_of[unit.id]
    if unit.id in placed:
        raise IllegalOrderError("18.2", f"{unit.id} is placed twice", "keep one")
    if special_units.comes_on_deck(board, unit):
        raise IllegalOrderError("13.12", f"{unit.id} comes with its naval unit", "leave it out")
    if force.turn or unit.place == COUNTERMIX:
        raise IllegalOrderError("15.2", f"{unit.id} is a reinforcement", "leave it out")
    if unit.place != UNPLACED and not force.moves:
        raise IllegalOrderError("18.2", f"{unit.id} must set up at {force.at}", "leave it out")
    special_units.check_terrain(board, unit, hex_)
    if hex_ not in (hexes := hexes_open_to(board, unit)):
        raise _out_of_bounds(board, unit, hex_, hexes)
    if board.is_air(unit) and hex_ not in board.ground.airbases:
        way_out = f"your airbases are {listing(bases_open_to(board, unit))}"
        raise IllegalOrderError("6.41", f"{unit.id} needs an airbase, and {hex_} has none", way_out)


def _out_of_bounds(board: Board, unit: Unit, hex_: str, hexes: list[str]) -> IllegalOrderError:
    force = board.scenario.force_of[unit.id]
    countries = board.scenario.nations[board.nation(unit)].countries
    country, starts = listing(countries, "or"), listing(force.at.split(), "or")
    if not force.at:
        return IllegalOrderError("18.2", f"{hex_} is not in {_area(board, unit)}", "set up there")
    if not force.moves:
        message = f"{unit.id} has no move before the game"
        return IllegalOrderError("18.2", message, f"place it in {starts}")
    message = f"{unit.id} cannot get from {starts} to {hex_} on {force.moves} movement points"
    if hex_ not in board.ground.within(countries):
        message = f"{hex_} is not in {country}, which {unit.id} may not leave before the game"
    nearest = min(hexes, key=lambda there: board.map.distance(there, hex_))
    return IllegalOrderError("19.22", message, f"the nearest that it can get is {nearest}")
