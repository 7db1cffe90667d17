"""The Air War: theaters, ranges, the boxes of the displays, air superiority, and Transfer."""

from collections.abc import Iterable, Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import WAITING, Board, Mark, names
from pbm.games.gulf.model.orders import Superiority, Transfer
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import borders, weather

AVAILABLE, SUPERIORITY, FLOWN = "available", "superiority", "flown"
SHOT_DOWN, GROUNDED = "shot down", "grounded"

_ANYWHERE = 99
_MISSION_REACH = {"short": 0, "medium": 0, "long": 1, "intercontinental": _ANYWHERE}
_TRANSFER_REACH = {"short": 0, "medium": 1, "long": _ANYWHERE, "intercontinental": _ANYWHERE}
"""In theaters, after a mission."""
_OUT = "leave it out"


def box(unit: Unit) -> str:
    return str(unit.marks.get(Mark.BOX, AVAILABLE))


def in_box(board: Board, side: str, name: str, theater: str = "") -> list[Unit]:
    """By the theater in which they are based."""
    bases = [theater] if theater else board.scenario.theaters
    units = (unit for base in bases for unit in board.position.at(base))
    return [unit for unit in units if unit.side == side and box(unit) == name]


def put(board: Board, units: Iterable[Unit], name: str) -> None:
    board.mark(units, Mark.BOX, None if name == AVAILABLE else name)


def is_shot_down(unit: Unit) -> bool:
    return not {"SH", "SX"}.isdisjoint(unit.marks.get(Mark.HITS, ()))


def _apart(board: Board, one: str, other: str) -> int:
    order = list(board.scenario.theaters)
    return abs(order.index(one) - order.index(other))


def check_theater(board: Board, place: str) -> None:
    if place not in board.scenario.theaters:
        way_out = f"they are {' '.join(board.scenario.theaters)}"
        raise IllegalOrderError("Basics", f"{place} is not a theater", way_out)


def check_is_ready(board: Board, unit: Unit, theater: str, mission: str) -> None:
    """For a unit that is to leave the available box."""
    aircraft = board.aircraft(unit)
    if unit.place == WAITING or box(unit) != AVAILABLE or Mark.TASKED in unit.marks:
        raise IllegalOrderError("Missions", f"{unit.id} is not in the available box", _OUT)
    check_theater(board, theater)
    if _apart(board, unit.place, theater) > _MISSION_REACH[aircraft.range]:
        message = f"{unit.id} has {aircraft.range} range, and is based in {unit.place}"
        raise IllegalOrderError("Basics", message, "`transfer` it, or choose another")
    if not aircraft.ratings[mission].value:
        raise IllegalOrderError("Missions", f"{unit.id} has no {mission} rating", _OUT)
    if not weather.rating_in(board, theater, aircraft.ratings[mission]):
        message = f"{unit.id} has no {mission} rating in {weather.in_theater(board, theater)}"
        raise IllegalOrderError("Weather Effects", message, _OUT)


def commit(board: Board, side: str, order: Superiority) -> None:
    for name in order.units:
        with board.judging(order):
            unit = board.own(side, name, air=True)
            theater = order.theater or unit.place
            check_is_ready(board, unit, theater, "superiority")
            patrol = events.mark(name, Mark.PATROL, theater)
            boxed = events.mark(name, Mark.BOX, SUPERIORITY)
            board.change(boxed, patrol, rule=order.rule)


def patrols(board: Board, side: str, theater: str) -> list[Unit]:
    """Those in the theater's air superiority box that have no mission yet."""
    return [unit for unit in _committed(board, side, theater) if Mark.TASKED not in unit.marks]


def _committed(board: Board, side: str, theater: str) -> list[Unit]:
    return [unit for unit in in_box(board, side, SUPERIORITY) if unit.marks[Mark.PATROL] == theater]


def settle_superiority(board: Board) -> None:
    for theater in board.scenario.theaters:
        units = {side: names(_committed(board, side, theater)) for side in (PACT, NATO)}
        winner = next((side for side in units if len(units[side]) > len(units[foe(side)])), None)
        if any(units.values()):
            changes = [events.track(f"superiority:{theater}", winner)]
            rule = "Air Superiority Allocation"
            board.emit(told.Superiority(theater=theater, side=winner, units=units), rule, changes)


def flight_size(board: Board, side: str, theater: str) -> int:
    return 2 if board.track(f"superiority:{theater}") == side else 1


def _check_may_base(board: Board, unit: Unit, theater: str) -> None:
    aircraft = board.aircraft(unit)
    if aircraft.bases and theater not in aircraft.bases:
        message = f"{unit.id} cannot be based in {theater}"
        raise IllegalOrderError("Special Air Units", message, _OUT)
    is_assigned = borders.AREAS in board.options and aircraft.area
    if is_assigned and theater not in board.scenario.areas[aircraft.area]:
        message = f"{unit.id} belongs to {aircraft.area}"
        raise IllegalOrderError("Restrictions on Operations", message, _OUT)


def check_may_transfer(board: Board, unit: Unit, theater: str) -> None:
    check_theater(board, theater)
    if unit.place in (WAITING, theater):
        raise IllegalOrderError("Transfer", f"{unit.id} is there already, or has not arrived", _OUT)
    if box(unit) not in (AVAILABLE, SUPERIORITY):
        raise IllegalOrderError("Transfer", f"{unit.id} is in the {box(unit)} box", _OUT)
    _check_may_base(board, unit, theater)
    if weather.SEVERE in (weather.in_theater(board, end) for end in (unit.place, theater)):
        raise IllegalOrderError("Weather Effects", "nothing transfers in severe storms", _OUT)


def order_transfer(board: Board, side: str, order: Transfer) -> None:
    for name in order.units:
        with board.judging(order):
            unit = board.own(side, name, air=True)
            check_may_transfer(board, unit, order.theater)
            board.mark([unit], Mark.BOUND, order.theater)


def _transfer(board: Board, unit: Unit) -> None:
    there = unit.marks[Mark.BOUND]
    changes = [events.place(unit.id, there), events.mark(unit.id, Mark.BOUND, None)]
    board.emit(told.Transferred(unit=unit.id, theater=there), "Transfer", changes)


def flies_on(board: Board, unit: Unit) -> bool:
    """Whether it has a transfer that it can make straight from a mission."""
    reach = _TRANSFER_REACH[board.aircraft(unit).range]
    return Mark.BOUND in unit.marks and _apart(board, unit.place, unit.marks[Mark.BOUND]) <= reach


def land(board: Board, units: Sequence[Unit]) -> None:
    """After a mission, or an abort."""
    for unit in board.surviving(names(units)):
        for mark in (Mark.PATROL, Mark.TASKED, Mark.HITS):
            board.mark([unit], mark, None)
        put(board, [unit], SHOT_DOWN if is_shot_down(unit) else FLOWN)
        if not is_shot_down(unit) and flies_on(board, unit):
            _transfer(board, unit)


def land_all(board: Board) -> None:
    """The Aircraft Landing Phase. The Pact transfers first."""
    for side in (PACT, NATO):
        leaving = [unit for unit in in_box(board, side, AVAILABLE) if Mark.BOUND in unit.marks]
        put(board, [*in_box(board, side, SUPERIORITY), *leaving], FLOWN)
        for unit in leaving:
            _transfer(board, unit)
    board.unmark(Mark.PATROL, Mark.TASKED, Mark.BOUND)
    for theater in board.scenario.theaters:
        board.set_track(f"superiority:{theater}", None)
