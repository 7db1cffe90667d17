"""Naval Transport and Amphibious Assault."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.deeds import Deed
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf import (
    disruption,
    impulses,
    movement,
    new_units,
    sea_lanes,
    stacking,
    transport,
    zones,
)
from pbm.games.gulf.board import SLOTS_IN_A_TURN, WAITING, Board, names
from pbm.games.gulf.ground import HEIGHTS
from pbm.games.gulf.movement import MOVED
from pbm.games.gulf.orders import Land, Ship
from pbm.games.gulf.scenario import PACT

PACT_CAPABILITY, EVACUATION = 3, 2
REARGUARD = "rearguard"
"""The mark of a unit that must stay all this phase, because another has sailed from its hex."""
_OUT = "leave it out"


def _group_of(board: Board, unit: Unit) -> str | None:
    if unit.place == WAITING:
        return new_units.gate_of(board, unit).by_sea or None
    return sea_lanes.group_at(board, unit.side, unit.place)


def _leave_port(board: Board, unit: Unit, sailing: Sequence[Unit]) -> None:
    movement.check_has_not_moved(unit)
    if unit.place != WAITING and unit.place not in board.ground.ports:
        raise IllegalOrderError("Naval Transport", f"{unit.id} is not in a port", _OUT)
    if unit.place in zones.against(board, unit.side):
        stack = (
            other for other in board.stack(unit.side, unit.place) if other.id not in names(sailing)
        )
        if not (
            staying := [
                other for other in stack if MOVED not in other.marks or REARGUARD in other.marks
            ]
        ):
            message = f"{unit.id} is in an enemy zone, and no unit stays there to cover it"
            raise IllegalOrderError("Naval Transport", message, "leave one behind")
        guard = [max(staying, key=lambda other: REARGUARD in other.marks)]
        board.mark(guard, REARGUARD)
        board.mark(guard, MOVED)


def _use_capability(board: Board, side: str, group: str, points: int) -> None:
    if side == PACT and impulses.spent(board, f"boats:{group}") + points > PACT_CAPABILITY:
        message = f"the Pact can land or evacuate only {PACT_CAPABILITY} stacking points an impulse in that sea"
        raise IllegalOrderError(
            "Amphibious Assault Special Rules", message, "an opposed landing takes them all"
        )
    impulses.spend(board, f"boats:{group}", points)


def is_evacuation(board: Board, unit: Unit) -> bool:
    """For an amphibious unit that could not sail in the ordinary way."""
    if unit.place == WAITING or not board.counter(unit).can("amphibious"):
        return False
    is_alone_in_a_zone = (
        unit.place in zones.against(board, unit.side) and not board.stack(unit.side, unit.place)[1:]
    )
    return unit.place not in board.ground.ports or MOVED in unit.marks or is_alone_in_a_zone


class Shipping(Deed[Board]):
    name = "shipping"

    order: Ship

    def do(self, board: Board) -> None:
        side, port, rule = self.side, self.order.hex, self.order.rule
        transport.check_is_allowed(board, side, rule, port, is_assault=False)
        is_open = (
            port in board.ground.ports
            and sea_lanes.is_friendly(board, side, port)
            and not board.enemies_at(port, side)
        )
        if not is_open or (board.holder(port) == side and not board.held_all_impulse(side, port)):
            raise IllegalOrderError(
                rule, f"{port} is not a port that you held as the impulse began", "choose another"
            )
        units = transport.passengers(board, side, self.order.units, port)
        for unit in units:
            if is_evacuation(board, unit):
                self._evacuate(board, unit)
            else:
                _leave_port(board, unit, units)
                self._sail(board, unit)

    def _evacuate(self, board: Board, unit: Unit) -> None:
        is_beach = (
            unit.place in board.ground.having("coast")
            and board.ground.terrain_name(unit.place) not in HEIGHTS
        )
        if not (is_beach and (group := _group_of(board, unit))) or transport.CARRIED in unit.marks:
            message = f"{unit.id} is not on a coast from which it can be evacuated"
            raise IllegalOrderError("Amphibious Assault", message, _OUT)
        _use_capability(board, self.side, group, board.counter(unit).points)
        self._sail(board, unit)
        disruption.inflict(board, [unit], EVACUATION, "Amphibious Assault")

    def _sail(self, board: Board, unit: Unit) -> None:
        port, rule = self.order.hex, self.order.rule
        start, end = _group_of(board, unit), sea_lanes.group_at(board, self.side, port)
        is_ferry = unit.place in board.ground.ports and port in board.map.neighbours[unit.place]
        if not is_ferry and (
            not start or not end or (start != end and (self.side == PACT or unit.place == WAITING))
        ):
            raise IllegalOrderError(
                rule, f"no naval zone that is open to you takes {unit.id} to {port}", _OUT
            )
        transport.embark(board, [unit], may_attack=False)
        if is_ferry or start == end:
            transport.arrive(board, [unit], port, "ship", rule)
            return
        changes = [
            events.place(unit.id, WAITING),
            events.mark(unit.id, new_units.AWAY, [board.clock + SLOTS_IN_A_TURN, end]),
        ]
        board.emit("departed", rule, changes, units=[unit.id], hex=unit.place)


def check_can_assault(board: Board, unit: Unit, hex_: str) -> None:
    counter, rule = board.counter(unit), "Amphibious Assault Special Rules"
    if not counter.can("amphibious", "amphibious-trained"):
        raise IllegalOrderError("Amphibious Assault", f"{unit.id} is not amphibious", _OUT)
    if not counter.can("amphibious") and (
        hex_ not in board.ground.ports or board.enemies_at(hex_, unit.side)
    ):
        raise IllegalOrderError(
            rule, f"{unit.id} can land only in a port that has no enemy units", _OUT
        )
    group = sea_lanes.group_at(board, unit.side, hex_)
    if hex_ not in board.ground.having("coast") or not group or group != _group_of(board, unit):
        raise IllegalOrderError(
            "Amphibious Assault", f"{hex_} is not a coast of the sea that {unit.id} is on", _OUT
        )


class Assaulting(Deed[Board]):
    name = "assaulting"

    order: Land

    def _plan(self, board: Board) -> list[Unit]:
        side, hex_ = self.side, self.order.hex
        transport.check_is_allowed(board, side, self.order.rule, hex_, is_assault=True)
        units = transport.passengers(board, side, self.order.units, hex_)
        for unit in units:
            check_can_assault(board, unit, hex_)
            _leave_port(board, unit, units)
        points = board.points(units)
        if side == PACT and board.enemies_at(hex_, side):
            points = PACT_CAPABILITY + points - 1
        _use_capability(board, side, str(sea_lanes.group_at(board, side, hex_)), points)
        transport.embark(board, units, may_attack=True)
        return units

    def do(self, board: Board) -> None:
        units = self._plan(board)
        board.then(
            *transport.storm_rolls(board, units, self.order.hex),
            Beaching(units=names(units), hex=self.order.hex),
        )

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
            changes = [events.mark(unit.id, zones.LANDING, self.hex) for unit in units]
            board.emit(
                "opposed-landing", "Amphibious Assault", changes, units=names(units), hex=self.hex
            )
        else:
            transport.arrive(board, units, self.hex, "landed", "Amphibious Assault")


def settle_landings(board: Board, units: Sequence[Unit]) -> None:
    """They stay if the hex is empty, and otherwise go back with two disruptions."""
    for unit in (unit for unit in board.surviving(names(units)) if zones.LANDING in unit.marks):
        hex_ = unit.marks[zones.LANDING]
        board.mark([unit], zones.LANDING, None)
        if board.enemies_at(hex_, unit.side) or not stacking.has_room(board, hex_, [unit]):
            board.emit("repulsed", "Amphibious Assault", units=[unit.id], hex=hex_)
            disruption.inflict(board, [unit], EVACUATION, "Amphibious Assault")
        else:
            transport.arrive(board, [unit], hex_, "landed", "Amphibious Assault")
