"""New Units, the Timing of Reinforcements, and the special rules that bring units on."""

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import ELIMINATED, SLOTS_IN_A_TURN, WAITING, Board, Mark, names
from pbm.games.gulf.model.orders import Enter, Exit, Organize
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT, Gate, foe
from pbm.games.gulf.rules import borders, impulses, movement, nuclear
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air import interdiction
from pbm.wargame.arrivals import Arrivals

GUARDS = "RG"
OFF_THE_EDGE = 1
"""The movement points that it costs to leave the map."""
RULE, _OUT = "New Units", "leave it out"
ARRIVALS = Arrivals(WAITING, RULE, when_shut_out="it must wait, or come by air or sea")


def turns_overdue(board: Board, unit: Unit) -> int | None:
    """0 on the turn that it is due. None before that."""
    piece = board.piece(unit)
    clock, turns = piece.arrives or ("joining", 0)
    mobilizer = PACT if board.nation(unit).side == PACT else NATO
    event = {
        "alert": "alert:nato",
        "smd": "alert:pact",
        "mobilization": f"mobilization:{mobilizer}",
        "joining": f"joining:{piece.nation}",
    }
    since = board.since(event[clock])
    return None if since is None or since < turns else since - turns


def _awaits_call(board: Board, unit: Unit) -> bool:
    return board.piece(unit).is_territorial and Mark.CALLED not in unit.marks


def is_due(board: Board, unit: Unit) -> bool:
    if unit.place != WAITING or Mark.LANDING in unit.marks:
        return False
    if Mark.AWAY in unit.marks:
        return bool(board.clock >= unit.marks[Mark.AWAY][0])
    return turns_overdue(board, unit) is not None and not _awaits_call(board, unit)


def is_on_the_net(unit: Unit) -> bool:
    return Mark.AWAY in unit.marks and not unit.marks[Mark.AWAY][1]


def receive_air(board: Board) -> None:
    for unit in board.position.at(WAITING):
        if board.is_air(unit) and is_due(board, unit):
            theater = board.aircraft(unit).start
            change = events.place(unit.id, theater)
            board.emit(told.AirArrived(unit=unit.id, theater=theater), RULE, [change])


def due(board: Board, side: str) -> list[Unit]:
    """The ground units that could come on in this phase. NATO places the neutrals'."""
    sides, is_first = (side, NEUTRAL) if side == NATO else (side,), impulses.now(board).is_first
    units = (unit for unit in ARRIVALS.waiting(board, *sides) if not board.is_air(unit))
    return [unit for unit in units if is_due(board, unit) and (is_first or Mark.AWAY in unit.marks)]


def fallen_guards(board: Board, side: str) -> list[Unit]:
    """Revolutionary Guard Replacements: one a turn."""
    has_the_right = impulses.now(board).is_first and not impulses.spent(board, GUARDS)
    if not has_the_right or nuclear.has_gone_strategic(board):
        return []
    fallen = board.stack(side, ELIMINATED)
    return [unit for unit in fallen if board.code(unit) == GUARDS and not board.is_air(unit)]


def arriving(board: Board, side: str) -> list[Unit]:
    return [*due(board, side), *fallen_guards(board, side)]


def gate_of(board: Board, unit: Unit) -> Gate:
    if Mark.AWAY in unit.marks:
        sea = unit.marks[Mark.AWAY][1]
        return Gate(by_sea=sea) if sea else Gate(edge="edge", countries=board.scenario.off_map_net)
    at_home = Gate(appear="cities", countries=(board.nation(unit).country,))
    if unit.place == ELIMINATED:
        return at_home
    return board.scenario.gates.get(board.counter(unit).start, at_home)


def _towns_to_appear_in(board: Board, side: str, gate: Gate) -> list[str]:
    """Only one unit appears in a hex."""
    if not gate.appear:
        return []
    towns = board.cities() if gate.appear == "cities" else borders.source_ports(board, side)
    held = (town for town in towns if borders.is_friendly(board, side, town))
    return [town for town in held if not impulses.spent(board, f"appeared:{town}")]


def entry_places(board: Board, unit: Unit) -> dict[str, int]:
    """With what each costs: nothing to appear, and the hex's cost to march on."""
    ground, gate, kind = board.ground, gate_of(board, unit), board.counter(unit).kind
    land = ground.within(*gate.countries) if gate.countries else ground.land
    land -= borders.closed_to(board, unit) | board.hexes_of(foe(unit.side))
    costs = {hex_: ground.entry_cost(kind, hex_) for hex_ in ground.having(gate.edge)}
    costs |= dict.fromkeys(_towns_to_appear_in(board, unit.side, gate), 0)
    return {h: cost for h, cost in sorted(costs.items()) if h in land and cost is not None}


def check_is_due(board: Board, side: str, unit: Unit) -> None:
    if unit not in due(board, side):
        message = f"{unit.id} is not due in this phase"
        raise IllegalOrderError(RULE, message, "new units come in your first movement phase")


def depart(board: Board, unit: Unit, rule: str, sea: str = "") -> None:
    """For a full turn: by sea to another group of zones, or else by the off-map net."""
    back = [board.clock + SLOTS_IN_A_TURN, sea]
    changes = [events.place(unit.id, WAITING), events.mark(unit.id, Mark.AWAY, back)]
    board.emit(told.Departed(units=[unit.id], hex=unit.place), rule, changes)


class Entering(OrderStep[Board]):
    name = "entering"

    unit: str
    order: Enter

    def _cost(self, board: Board, unit: Unit) -> int:
        hex_, places = self.order.hex, entry_places(board, unit)
        if hex_ not in places:
            nearest = some_of(board.map.nearest(places, hex_), 8) if places else ""
            raise ARRIVALS.refusal(unit.id, hex_, nearest)
        return places[hex_] and places[hex_] + movement.zone_cost(board, unit, hex_)

    def do(self, board: Board) -> None:
        unit, hex_ = board.unit(self.unit), self.order.hex
        if unit in fallen_guards(board, self.side):
            impulses.spend(board, GUARDS, 1)
        else:
            check_is_due(board, self.side, unit)
        impulses.check_operates(board, unit)
        if not (cost := self._cost(board, unit)):
            impulses.spend(board, f"appeared:{hex_}", 1)
        board.mark([unit], Mark.AWAY, None)
        board.mark([unit], Mark.BUSY)
        board.mark([unit], Mark.LEFT, max(movement.allowance(unit) - cost, 0))
        movement.go(board, [unit], (hex_,), "entered", RULE)
        board.then(*interdiction.strikes_on_entry(board, [unit], (hex_,)))


class Exiting(OrderStep[Board]):
    name = "exiting"

    unit: str
    order: Exit

    def do(self, board: Board) -> None:
        unit, rule = movement.on_the_map(board, self.side, self.unit), self.order.rule
        edge = board.ground.having("edge") & board.ground.within(*board.scenario.off_map_net)
        if self.side != PACT or unit.place not in edge or nuclear.has_gone_strategic(board):
            raise IllegalOrderError(rule, f"{unit.id} is not at an edge where the net runs", _OUT)
        cost = OFF_THE_EDGE + movement.zone_cost(board, unit, unit.place)
        if movement.allowance(unit) < cost:
            message = f"{unit.id} has too few movement points left"
            raise IllegalOrderError(rule, message, f"it needs {cost} to leave")
        depart(board, unit, rule)


def can_organize(board: Board, unit: Unit) -> bool:
    has_counter = f"{unit.counter} {Mark.MOUNTAIN}" in board.charts.counters
    if Mark.MOUNTAIN in unit.marks or not has_counter:
        return False
    if unit.place == WAITING:
        return Mark.AWAY not in unit.marks
    is_deploying = board.since("alert:pact") == 0 and impulses.now(board).is_first
    return is_deploying and unit.place in board.map.hexes and movement.is_where_it_began(unit)


class Organizing(OrderStep[Board]):
    name = "organizing"

    order: Organize

    def do(self, board: Board) -> None:
        units, rule = [board.own(self.side, name) for name in self.order.units], self.order.rule
        if unfit := [unit.id for unit in units if not can_organize(board, unit)]:
            message = f"{unfit[0]} has no mountain counter, or is in play already"
            raise IllegalOrderError(rule, message, "organize a unit before it enters or moves")
        changes = [events.mark(unit.id, Mark.MOUNTAIN) for unit in units]
        board.emit(told.Organized(units=names(units)), rule, changes)


def territorial_rolls(board: Board) -> list["TerritorialRoll"]:
    """As NATO's first movement phase begins."""
    return [
        TerritorialRoll(side=NATO, unit=unit.id)
        for unit in board.position.at(WAITING)
        if _awaits_call(board, unit) and turns_overdue(board, unit) is not None
    ]


class TerritorialRoll(Throw):
    name = "territorial-roll"
    label = "call-up of {unit}"

    unit: str

    def settle(self, board: Board, roll: Roll) -> None:
        needs = board.since("mobilization:nato") or 0
        is_ready = roll.die <= needs
        event = told.Territorial(unit=self.unit, needs=needs, roll=roll.number, is_ready=is_ready)
        board.emit(
            event, "Territorial Reservists", [events.mark(self.unit, Mark.CALLED)] * is_ready
        )
