"""What follows whenever land units enter hexes, by whatever rule they came."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board, clearing, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Moved
from pbm.games.moscow.rules import neutrals, special_units, victory
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.combat import untried


def goes_abroad(board: Board, side: str, path: Sequence[str]) -> bool:
    return any(board.home_side(place) != side for place in path if place in board.map.hexes)


def go(
    board: Board,
    units: Sequence[Unit],
    path: Sequence[str],
    how: str,
    rule: str,
    order: Order | None = None,
) -> None:
    """Take units from one place along a path that has been found legal."""
    side, hexes = units[0].side, [place for place in path if place in board.map.hexes]
    if goes_abroad(board, side, path):
        board.special.hostile_act(board, side, order)
    neutrals.cross(board, side, (units[0].place, *path), order)
    start, units = units[0].place, board.surviving(names(units))  # 16.42: crossing may cost lives
    if not units:
        return
    changes = clearing(units, Mark.RESTING) + [events.place(unit.id, path[-1]) for unit in units]
    board.emit(Moved(units=names(units), start=start, path=path, how=how), rule, changes)
    for hex_ in hexes:
        victory.capture(board, side, hex_)
    airbases.flee_from(board, side, hexes)
    untried.overrun(board, units, hexes)
    neutrals.check_capitals(board)
    board.special.note_entry(board, side, hexes)


def appear(board: Board, unit: Unit, path: Sequence[str], rule: str, order: Order) -> None:
    """Bring a unit of any kind into play."""
    if board.counter(unit).is_land:
        go(board, [unit], path, "entered", rule, order)
        return
    units = special_units.with_air(board, unit)
    changes = [events.place(name, path[-1]) for name in units]
    board.emit(Moved(units=units, start=unit.place, path=path, how="entered"), rule, changes)
