"""What follows whenever land units enter hexes, by whatever rule they came."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import airbases, collapse, neutrals, victory, zero_strength
from pbm.games.moscow.board import Board, names


def go(
    board: Board,
    units: Sequence[Unit],
    path: Sequence[str],
    how: str,
    rule: str,
    order: Order | None = None,
) -> None:
    """Take units from one place along a path that has been found legal."""
    side = units[0].side
    if any(board.home_side(hex_) != side for hex_ in path):
        board.special.hostile_act(board, side, order)
    neutrals.cross(board, side, (units[0].place, *path), order)
    start, units = units[0].place, board.surviving(names(units))  # 16.42: crossing may cost lives
    if not units:
        return
    changes = [events.mark(unit.id, "resting", None) for unit in units if "resting" in unit.marks]
    changes += [events.place(unit.id, path[-1]) for unit in units]
    board.emit("moved", rule, changes, units=names(units), start=start, path=path, how=how)
    for hex_ in path:
        victory.capture(board, side, hex_)
    airbases.flee_from(board, side, path)
    zero_strength.overrun(board, units, path)
    collapse.check_capitals(board)
