"""What follows whenever land units enter hexes, by whatever rule they came."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import airbases, zero_strength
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
    changes = [events.place(unit.id, path[-1]) for unit in units]
    board.emit("moved", rule, changes, units=names(units), start=units[0].place, path=path, how=how)
    for hex_ in path:
        _capture(board, side, hex_)
    airbases.flee_from(board, side, path)
    zero_strength.overrun(board, units, path)


def _capture(board: Board, side: str, hex_: str) -> None:
    if hex_ in board.ground.prizes and board.holder(hex_) != side:  # 6.22, 18.4
        captor = None if board.home_side(hex_) == side else side
        change = events.track(f"captured:{hex_}", captor)
        board.emit("captured", "18.4", [change], side=side, hex=hex_)
