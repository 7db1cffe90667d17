"""7.0 Land unit stacking. Naval units have no limit (14.0), and do not count (7.3.1)."""

from collections.abc import Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.counters import TROOPS
from pbm.wargame.stacking import over_limit

LIMIT = 10


def room(board: Board, side: str, hex_: str) -> int:
    return LIMIT - len(board.at(hex_, side, *TROOPS))


def too_many(hex_: str, points: int) -> IllegalOrderError:
    return over_limit("7.0", hex_, f"{points} land points", f"the limit is {LIMIT}")


def with_room(board: Board, units: Sequence[Unit], hex_: str) -> list[Unit]:
    """As many of them as could enter the hex."""
    troops = counters.of(units, *TROOPS)
    excess = troops[max(room(board, troops[0].side, hex_), 0) :] if troops else []
    return [unit for unit in units if unit not in excess]


def fitting(board: Board, units: Sequence[Unit], hex_: str) -> list[Unit]:
    """Those that have room. While a letter is being tried, all must."""
    going = with_room(board, units, hex_)
    if len(going) < len(units) and (board.strict or not going):
        troops = [*board.at(hex_, units[0].side, *TROOPS), *counters.of(units, *TROOPS)]
        raise too_many(hex_, len(troops))
    return going


def overstacked(board: Board, side: str) -> list[str]:
    return [hex_ for hex_ in sorted(board.troop_hexes(side)) if room(board, side, hex_) < 0]
