"""The Air War: theaters, ranges, the boxes of the displays, air superiority, and Transfer."""

from collections.abc import Iterable, Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf import borders, weather
from pbm.games.gulf.board import WAITING, Board, names
from pbm.games.gulf.orders import Superiority, Transfer
from pbm.games.gulf.scenario import NATO, PACT, foe

AVAILABLE, SUPERIORITY, FLOWN, SHOT_DOWN, GROUNDED = (
    "available",
    "superiority",
    "flown",
    "shot down",
    "grounded",
)
BOX, PATROL, BOUND, TASKED, HITS = "box", "patrol", "bound", "tasked", "hits"
"""Marks: its box, the theater of its air superiority box, and of its transfer; that it has a
mission; and the results that it has suffered on it."""

_MISSION_REACH = {"short": 0, "medium": 0, "long": 1, "intercontinental": 99}
_TRANSFER_REACH = {"short": 0, "medium": 1, "long": 99, "intercontinental": 99}
_OUT = "leave it out"


def box(unit: Unit) -> str:
    return str(unit.marks.get(BOX, AVAILABLE))


def in_box(board: Board, side: str, name: str, theater: str = "") -> list[Unit]:
    """By the theater in which they are based."""
    units = (u for t in board.scenario.theaters if theater in ("", t) for u in board.position.at(t))
    return [unit for unit in units if unit.side == side and box(unit) == name]


def put(board: Board, units: Iterable[Unit], name: str) -> None:
    board.mark(units, BOX, None if name == AVAILABLE else name)


def _apart(board: Board, one: str, other: str) -> int:
    order = list(board.scenario.theaters)
    return abs(order.index(one) - order.index(other))


def check_theater(board: Board, place: str) -> None:
    if place not in board.scenario.theaters:
        raise IllegalOrderError(
            "Basics", f"{place} is not a theater", f"they are {' '.join(board.scenario.theaters)}"
        )


def check_is_ready(board: Board, unit: Unit, theater: str, mission: str) -> None:
    """For a unit that is to leave the available box."""
    check_theater(board, theater)
    if unit.place == WAITING or box(unit) != AVAILABLE or TASKED in unit.marks:
        raise IllegalOrderError("Missions", f"{unit.id} is not in the available box", _OUT)
    if _apart(board, unit.place, theater) > _MISSION_REACH[board.aircraft(unit).range]:
        message = f"{unit.id} has {board.aircraft(unit).range} range, and is based in {unit.place}"
        raise IllegalOrderError("Basics", message, "`transfer` it, or choose another")
    if not (printed := board.aircraft(unit).ratings[mission]).value:
        raise IllegalOrderError("Missions", f"{unit.id} has no {mission} rating", _OUT)
    if not weather.rating_in(board, theater, printed):
        message = f"{unit.id} has no {mission} rating in {weather.in_theater(board, theater)}"
        raise IllegalOrderError("Weather Effects", message, _OUT)


def commit(board: Board, side: str, order: Superiority) -> None:
    for name in order.units:
        with board.judging(order):
            unit = board.own(side, name, air=True)
            check_is_ready(board, unit, theater := order.theater or unit.place, "superiority")
            changes = [events.mark(name, BOX, SUPERIORITY), events.mark(name, PATROL, theater)]
            board.emit("step", order.rule, changes)


def patrols(board: Board, side: str, theater: str) -> list[Unit]:
    """Those in the theater's air superiority box that have no mission yet."""
    units = in_box(board, side, SUPERIORITY)
    return [unit for unit in units if unit.marks[PATROL] == theater and TASKED not in unit.marks]


def settle_superiority(board: Board) -> None:
    for theater in board.scenario.theaters:
        ours = {
            s: [u for u in in_box(board, s, SUPERIORITY) if u.marks[PATROL] == theater]
            for s in (PACT, NATO)
        }
        winner = next((side for side in ours if len(ours[side]) > len(ours[foe(side)])), None)
        if any(ours.values()):
            change = events.track(f"superiority:{theater}", winner)
            units = {side: names(units) for side, units in ours.items()}
            board.emit(
                "superiority",
                "Air Superiority Allocation",
                [change],
                theater=theater,
                side=winner,
                units=units,
            )


def has_superiority(board: Board, side: str, theater: str) -> bool:
    return bool(board.track(f"superiority:{theater}") == side)


def flight_size(board: Board, side: str, theater: str) -> int:
    return 2 if has_superiority(board, side, theater) else 1


def order_transfer(board: Board, side: str, order: Transfer) -> None:
    for name in order.units:
        with board.judging(order):
            check_theater(board, order.theater)
            aircraft = board.aircraft(unit := board.own(side, name, air=True))
            if unit.place in (WAITING, order.theater):
                raise IllegalOrderError(
                    "Transfer", f"{name} is there already, or has not arrived", _OUT
                )
            if aircraft.bases and order.theater not in aircraft.bases:
                raise IllegalOrderError(
                    "Special Air Units", f"{name} cannot be based in {order.theater}", _OUT
                )
            if (
                borders.AREAS in board.options
                and aircraft.area
                and order.theater not in board.scenario.areas[aircraft.area]
            ):
                raise IllegalOrderError(
                    "Restrictions on Operations", f"{name} belongs to {aircraft.area}", _OUT
                )
            board.mark([unit], BOUND, order.theater)


def _transfer(board: Board, unit: Unit) -> bool:
    there = unit.marks.get(BOUND)
    if not there or weather.SEVERE in (weather.in_theater(board, t) for t in (unit.place, there)):
        return False
    changes = [events.place(unit.id, there), events.mark(unit.id, BOUND, None)]
    board.emit("transferred", "Transfer", changes, unit=unit.id, theater=there)
    return True


def land(board: Board, units: Sequence[Unit]) -> None:
    """After a mission, or an abort."""
    for unit in board.surviving(names(units)):
        is_down = not {"SH", "SX"}.isdisjoint(unit.marks.get(HITS, ()))
        for mark in (PATROL, TASKED, HITS):
            board.mark([unit], mark, None)
        put(board, [unit], SHOT_DOWN if is_down else FLOWN)
        reach = _TRANSFER_REACH[board.aircraft(unit).range]
        if not is_down and _apart(board, unit.place, unit.marks.get(BOUND, unit.place)) <= reach:
            _transfer(board, unit)


def land_all(board: Board) -> None:
    """The Aircraft Landing Phase. The Pact transfers first."""
    for side in (PACT, NATO):
        put(board, in_box(board, side, SUPERIORITY), FLOWN)
        put(
            board,
            [unit for unit in in_box(board, side, AVAILABLE) if _transfer(board, unit)],
            FLOWN,
        )
    board.unmark(PATROL, TASKED, BOUND)
    for theater in board.scenario.theaters:
        board.set_track(f"superiority:{theater}", None)
