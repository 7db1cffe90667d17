"""15.2 Reinforcements, with the divisions drawn at random (20.3), and 15.3 Soviet mobilization."""

from collections.abc import Iterable, Sequence

from pbm.engine import dealer, events
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow.model.board import COUNTERMIX, ELIMINATED, WAITING, Board, clearing, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Levied, MobilizationRolled, Mobilized, Mobilizing
from pbm.games.moscow.model.orders import Enter, Mobilize
from pbm.games.moscow.model.scenario import Gate
from pbm.games.moscow.rules import restrictions, special_units
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.movement import arrival, transport
from pbm.wargame.arrivals import Arrivals

FIRST_LEVY_TURN = 11
CITIES_FOR_A_DIVISION = 6


GATES = {"SU": "soviet-city", "PRC": "railhead"}

_POOLS = {
    "Soviet": {
        ("SU", "armor", "III"): 1,
        ("SU", "motorized", "III"): 2,
        ("SU", "infantry", "IV"): 10,
    },
    "Chinese": {("PRC", "infantry", ""): 10},
}
"""By nation, type and class, with the most that a turn may take from each."""

_TRACK = "levy"
"""For each side and pool, the units that this turn's draws will take, in order."""
_MOST_DRAWN = 10

ARRIVALS = Arrivals(WAITING, rule="15.2")

DECLARED_ON = 1  # 15.31
READY_ON = {"II": 2, "III": 7}  # 15.33, 15.34
ROLLS_FROM, HIGHEST_SUCCESS = 5, 2  # 15.34


def _pool_of(board: Board, unit: Unit) -> tuple[str, str, str]:
    counter = board.counter(unit)
    return counter.nation, counter.kind, counter.readiness


def pooled(board: Board, side: str) -> list[Unit]:
    """The side's eliminated and spare units from which it draws."""
    pools = _POOLS.get(board.alliance(side), {}) if board.turn >= FIRST_LEVY_TURN else {}
    off_map = (*board.position.at(ELIMINATED), *board.position.at(COUNTERMIX))
    return [unit for unit in off_map if unit.side == side and _pool_of(board, unit) in pools]


class DrawLots(Action[Board]):
    """Straight after the cut, so that nobody chooses his losses knowing who would come back."""

    name = "draw-lots"

    def run(self, board: Board) -> None:
        lots = {side: list(self._lots(board, side)) for side in board.sides}
        board.change(events.track(_TRACK, lots), rule="20.3")

    def _lots(self, board: Board, side: str) -> Iterable[str]:
        units = pooled(board, side)
        for pool, most in _POOLS.get(board.alliance(side), {}).items():
            ours = (unit.id for unit in units if _pool_of(board, unit) == pool)
            order = dealer.shuffled(board, " ".join(("levy", *pool)).strip(), ours, secretly=False)
            yield from order[: min(most, _MOST_DRAWN)]


def _levies_due(board: Board, side: str) -> int:
    if board.alliance(side) != "Soviet":
        return _MOST_DRAWN
    ussr = board.ground.within(["USSR"])
    held = sum(city in ussr and board.holder(city) == side for city in board.ground.cities)
    return held // CITIES_FOR_A_DIVISION


class CallUp(Action[Board]):
    """As the mechanized letter falls due. Class III divisions come at wartime strength."""

    name = "call-up"
    side: str

    def run(self, board: Board) -> None:
        pool, lots = pooled(board, self.side), board.track(_TRACK, {})
        drawn = [name for name in lots.get(self.side, []) if name in names(pool)]
        drawn = drawn[: _levies_due(board, self.side)]
        if not drawn or board.is_at_peace(self.side):
            return
        rule = "20.31" if board.alliance(self.side) == "Soviet" else "20.32"
        peacetime = (u for u in pool if board.counter(u).wartime and Mark.WARTIME not in u.marks)
        board.mark(peacetime, Mark.WARTIME, rule)
        untried.shuffle(board, pooled(board, self.side), rule)
        changes = []
        for u in map(board.unit, drawn):
            changes += [events.mark(u.id, Mark.DRAWN, u.place), events.place(u.id, WAITING)]
        board.emit(Levied(side=self.side, units=drawn), rule, changes)


def send_home(board: Board, side: str) -> None:
    """Those that have not entered are not saved for a later turn."""
    changes = []
    for unit in (unit for unit in board.units_of(side) if Mark.DRAWN in unit.marks):
        changes.append(events.mark(unit.id, Mark.DRAWN, None))
        if unit.place == WAITING:
            message = f"{unit.id} has no `enter` line, and cannot be saved for later"
            board.alert(None, "20.3", message)
            changes.append(events.place(unit.id, unit.marks[Mark.DRAWN]))
    if changes:
        board.change(*changes, rule="20.3")


def _check_due(board: Board, unit: Unit) -> None:
    if unit.place != WAITING:
        raise IllegalOrderError("15.2", f"{unit.id} is not waiting to arrive", "leave it out")
    if Mark.DRAWN in unit.marks:
        return
    if special_units.comes_on_deck(board, unit):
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
    name = GATES[board.nation(unit)] if is_drawn else board.scenario.force_of[unit.id].via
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
    railroads = transport.Railroads(board, unit.side)
    starts = (start for start in railheads if not railroads.must_stop_in(start))
    searches = ((start, railroads.reach(unit, start, goal=goal)) for start in starts)
    routes = [(start, *reach.path(goal)) for start, reach in searches if goal in reach.cost]
    if not routes:
        return ()
    route = min(routes, key=len)
    restrictions.check_may_stop(board, unit, goal)
    railroads.book(unit, route)
    return route


def can_mobilize(board: Board, side: str) -> list[Unit]:
    """The units that may begin to mobilize now."""
    units = board.land_units(side) if board.turn == DECLARED_ON else ()
    return [unit for unit in units if board.counter(unit).wartime]


def mobilizing(board: Board, side: str) -> list[Unit]:
    units = (unit for unit in board.land_units(side) if Mark.MOBILIZING in unit.marks)
    # The order of the rolls is public, and in fog it must not tell where the units are.
    return sorted(units, key=lambda unit: ("" if board.has_fog else unit.place, unit.id))


def to_roll_for(board: Board, side: str) -> list[Unit]:
    return mobilizing(board, side) if ROLLS_FROM <= board.turn < READY_ON["III"] else []


def _meant(board: Board, side: str, order: Mobilize, able: Sequence[Unit]) -> list[str]:
    classes = {unit.id: f"class-{board.counter(unit).readiness}" for unit in able}
    whole = [name for name, class_ in classes.items() if order.which in ("all", class_)]
    if meant := [*whole, *(board.in_play(side, name, "15.3").id for name in order.units)]:
        return meant
    if order.which:
        message = f"`{order.which}` means no unit: none is free to mobilize"
        raise IllegalOrderError("15.3", message, "drop this line")
    way_out = "name the units, or write `mobilize all`, `class-II` or `class-III`"
    raise IllegalOrderError("15.3", "the order names no unit", way_out)


def declare_mobilization(
    board: Board, side: str, orders: Sequence[Mobilize], moving: set[str]
) -> None:
    """15.3, 15.31. `all` and a class leave out the units that are `moving`, or have ridden."""
    able = can_mobilize(board, side)
    staying = [u for u in able if u.id not in moving and Mark.TRANSPORTED not in u.marks]
    for order in orders:
        with board.judging(order):
            _begin_mobilizing(board, _declared(board, side, order, staying))
    if not orders and able:
        message = "no unit mobilizes, and none can after this letter"
        board.warn(None, "15.31", message, "add `mobilize all`, or name some units")
    elif rest := [unit.id for unit in able if Mark.MOBILIZING not in board.unit(unit.id).marks]:
        board.note(orders[-1], f"these keep their peacetime strength for good: {listing(rest)}")


def _declared(board: Board, side: str, order: Mobilize, staying: Sequence[Unit]) -> list[str]:
    if board.turn != DECLARED_ON:
        rolls = "the order of the rolls goes in your mechanized letter"
        way_out = rolls if to_roll_for(board, side) else "drop this line"
        raise IllegalOrderError("15.31", "mobilization begins on turn 1 or never", way_out)
    meant = _meant(board, side, order, staying)
    if unfit := [name for name in meant if not board.counter(board.unit(name)).wartime]:
        message = f"only Soviet peacetime units of Class II or III mobilize, not {listing(unfit)}"
        raise IllegalOrderError("15.3", message, "name those alone")
    return meant


def _begin_mobilizing(board: Board, units: Sequence[str]) -> None:
    if fresh := [n for n in dict.fromkeys(units) if Mark.MOBILIZING not in board.unit(n).marks]:
        changes = [events.mark(name, Mark.MOBILIZING) for name in fresh]
        board.emit(Mobilizing(units=fresh), "15.3", changes)


def complete_mobilization(board: Board, side: str, orders: Sequence[Mobilize]) -> None:
    """15.33, 15.34. The letter may list the order of the rolls (23.25); the rest go by hex."""
    waiting, listed = to_roll_for(board, side), list[str]()
    for order in orders:
        with board.judging(order):
            if not waiting:
                way_out = "mobilization is declared in the movement letter of turn 1"
                raise IllegalOrderError("15.34", "no unit rolls for mobilization now", way_out)
            meant = _meant(board, side, order, waiting)
            if unfit := [name for name in meant if name not in names(waiting)]:
                raise IllegalOrderError("15.34", f"{unfit[0]} is not mobilizing", "leave it out")
            listed += meant
    board.then(*(MobilizationRoll(unit=name) for name in dict.fromkeys(listed + names(waiting))))
    units = mobilizing(board, side)
    ready = [unit.id for unit in units if board.turn >= READY_ON[board.counter(unit).readiness]]
    _make_ready(board, ready, "15.33" if board.turn == READY_ON["II"] else "15.34")


def _make_ready(board: Board, units: list[str], rule: str) -> None:
    if units:
        changes = [events.mark(name, Mark.MOBILIZING, None) for name in units]
        changes += [events.mark(name, Mark.WARTIME) for name in units]
        changes += clearing(map(board.unit, units), Mark.FACE)  # it is a new counter
        board.emit(Mobilized(units=units), rule, changes)


class MobilizationRoll(DiceStep[Board]):
    name = "mobilization-roll"
    unit: str

    def purpose(self) -> str:
        return f"mobilization of {self.unit}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        if Mark.MOBILIZING not in board.unit(self.unit).marks:  # given up from an overstacked hex
            return False
        is_ready = roll.die <= HIGHEST_SUCCESS
        board.emit(MobilizationRolled(unit=self.unit, roll=roll.number, ready=is_ready), "15.34")
        _make_ready(board, [self.unit] if is_ready else [], "15.34")
        return True
