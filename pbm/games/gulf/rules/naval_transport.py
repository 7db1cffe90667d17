"""Naval Transport and Amphibious Assault."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import HEIGHTS, WAITING, Board, Mark, names
from pbm.games.gulf.model.orders import Land, Ship
from pbm.games.gulf.model.scenario import PACT
from pbm.games.gulf.rules import borders, impulses, movement, new_units, stacking, transport, zones

PACT_CAPABILITY = 3
EVACUATION, REPULSE = 2, 2
"""The disruptions that each costs."""
VOYAGE, ASSAULT = "Naval Transport", "Amphibious Assault"
_SPECIAL, _OUT = "Amphibious Assault Special Rules", "leave it out"


def _group_of(board: Board, unit: Unit) -> str | None:
    if unit.place == WAITING:
        return new_units.gate_of(board, unit).by_sea or None
    return borders.sea_at(board, unit.side, unit.place)


def _staying(board: Board, unit: Unit, sailing: Sequence[Unit]) -> list[Unit]:
    """The others that began the phase in its hex, and are there still."""
    leaving, stack = {unit.id, *names(sailing)}, board.stack(unit.side, unit.place)
    return [u for u in stack if u.id not in leaving and movement.is_where_it_began(u)]


def _leave_port(board: Board, unit: Unit, sailing: Sequence[Unit]) -> None:
    movement.check_has_not_moved(unit)
    if unit.place != WAITING and unit.place not in board.ground.ports:
        raise IllegalOrderError(VOYAGE, f"{unit.id} is not in a port", _OUT)
    if not zones.is_in_contact(board, unit):
        return
    if not (staying := _staying(board, unit, sailing)):
        message = f"{unit.id} is in an enemy zone, and no unit stays there to cover it"
        raise IllegalOrderError(VOYAGE, message, "leave one behind")
    board.mark(staying, Mark.REARGUARD)


def _use_capability(board: Board, side: str, group: str, points: int) -> None:
    if side == PACT and impulses.spent(board, f"boats:{group}") + points > PACT_CAPABILITY:
        limit = f"only {PACT_CAPABILITY} stacking points an impulse in that sea"
        message = f"the Pact can land or evacuate {limit}"
        raise IllegalOrderError(_SPECIAL, message, "an opposed landing takes them all")
    impulses.spend(board, f"boats:{group}", points)


def is_evacuation(board: Board, unit: Unit, sailing: Sequence[Unit] = ()) -> bool:
    """For an amphibious unit that could not sail in the ordinary way."""
    if unit.place == WAITING or not board.counter(unit).can("amphibious"):
        return False
    if unit.place not in board.ground.ports or not movement.is_where_it_began(unit):
        return True
    return zones.is_in_contact(board, unit) and not _staying(board, unit, sailing)


def _is_beach(board: Board, hex_: str) -> bool:
    return hex_ in board.ground.having("coast") and board.ground.terrain_name(hex_) not in HEIGHTS


class Shipping(OrderStep[Board]):
    name = "shipping"

    order: Ship

    def _check_port(self, board: Board) -> None:
        side, port = self.side, self.order.hex
        transport.check_is_allowed(board, side, VOYAGE, port, is_assault=False)
        is_free = port in board.ground.ports and not board.enemies_at(port, side)
        if not (is_free and borders.was_friendly_all_impulse(board, side, port)):
            message = f"{port} is not a port that you held as the impulse began"
            raise IllegalOrderError(VOYAGE, message, "choose another")

    def do(self, board: Board) -> None:
        self._check_port(board)
        units = transport.passengers(board, self.side, self.order.units, self.order.hex)
        for unit in units:
            if is_evacuation(board, unit, units):
                self._evacuate(board, unit)
            else:
                _leave_port(board, unit, units)
                self._sail(board, unit)

    def _evacuate(self, board: Board, unit: Unit) -> None:
        if Mark.EMBARKED in unit.marks:
            raise IllegalOrderError(ASSAULT, f"{unit.id} has been carried once this phase", _OUT)
        if not (_is_beach(board, unit.place) and (group := _group_of(board, unit))):
            message = f"{unit.id} is not on a coast from which it can be evacuated"
            raise IllegalOrderError(ASSAULT, message, _OUT)
        movement.check_is_not_the_rearguard(board, unit)
        _use_capability(board, self.side, group, board.counter(unit).points)
        message = f"{unit.id} can leave only by evacuation, which costs it two disruptions"
        board.warn(self.order, ASSAULT, message)
        self._sail(board, unit)
        board.disrupt([unit], EVACUATION, ASSAULT)

    def _sail(self, board: Board, unit: Unit) -> None:
        port = self.order.hex
        start, end = _group_of(board, unit), borders.sea_at(board, self.side, port)
        is_ferry = unit.place in board.ground.ports and port in board.map.neighbours[unit.place]
        transport.embark(board, [unit], may_attack=False)
        if is_ferry or (start and start == end):
            transport.arrive(board, [unit], port, "ship", VOYAGE)
        elif start and end and self.side != PACT and unit.place != WAITING:
            new_units.depart(board, unit, VOYAGE, sea=end)
        else:
            message = f"no naval zone that is open to you takes {unit.id} to {port}"
            raise IllegalOrderError(VOYAGE, message, _OUT)


def check_can_assault(board: Board, unit: Unit, hex_: str) -> None:
    counter = board.counter(unit)
    if not counter.can("amphibious", "amphibious-trained"):
        raise IllegalOrderError(ASSAULT, f"{unit.id} is not amphibious", _OUT)
    is_empty_port = hex_ in board.ground.ports and not board.enemies_at(hex_, unit.side)
    if not counter.can("amphibious") and not is_empty_port:
        message = f"{unit.id} can land only in a port that has no enemy units"
        raise IllegalOrderError(_SPECIAL, message, _OUT)
    group = borders.sea_at(board, unit.side, hex_)
    if hex_ not in board.ground.having("coast") or not group or group != _group_of(board, unit):
        message = f"{hex_} is not a coast of the sea that {unit.id} is on"
        raise IllegalOrderError(ASSAULT, message, _OUT)


class Assaulting(OrderStep[Board]):
    name = "assaulting"

    order: Land

    def _plan(self, board: Board) -> list[Unit]:
        side, hex_ = self.side, self.order.hex
        transport.check_is_allowed(board, side, ASSAULT, hex_, is_assault=True)
        units = transport.passengers(board, side, self.order.units, hex_)
        for unit in units:
            check_can_assault(board, unit, hex_)
            _leave_port(board, unit, units)
        # Against the enemy, the first brigade takes the Pact's whole capability.
        surcharge = PACT_CAPABILITY - 1 if board.enemies_at(hex_, side) else 0
        group = str(borders.sea_at(board, side, hex_))
        _use_capability(board, side, group, board.points(units) + surcharge)
        transport.embark(board, units, may_attack=True)
        return units

    def do(self, board: Board) -> None:
        units = self._plan(board)
        board.then(*transport.storm_rolls(board, units, self.order.hex))
        board.then(Beaching(units=names(units), hex=self.order.hex))

    def foresee(self, board: Board) -> None:
        Beaching(units=names(self._plan(board)), hex=self.order.hex).run(board)


class Beaching(Action[Board]):
    """A unit that is opposed stays where it was on the record, until its attack is settled."""

    name = "beaching"

    units: tuple[str, ...]
    hex: str

    def run(self, board: Board) -> None:
        if not (units := transport.still_going(board, self.units)):
            return
        if board.enemies_at(self.hex, units[0].side):
            changes = [events.mark(unit.id, Mark.LANDING, self.hex) for unit in units]
            board.emit(told.OpposedLanding(units=names(units), hex=self.hex), ASSAULT, changes)
        else:
            transport.arrive(board, units, self.hex, "landed", ASSAULT)


def settle_landings(board: Board, units: Sequence[Unit]) -> None:
    """They stay if the hex is empty, and otherwise go back with two disruptions."""
    for unit in (unit for unit in board.surviving(names(units)) if Mark.LANDING in unit.marks):
        hex_ = unit.marks[Mark.LANDING]
        board.mark([unit], Mark.LANDING, None)
        if board.enemies_at(hex_, unit.side) or not stacking.has_room(board, hex_, [unit]):
            board.emit(told.Repulsed(units=[unit.id], hex=hex_), ASSAULT)
            board.disrupt([unit], REPULSE, ASSAULT)
        else:
            transport.arrive(board, [unit], hex_, "landed", ASSAULT)
