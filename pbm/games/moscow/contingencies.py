"""23.12 and 23.13 Sensible lines to go under an attack, for a player to edit."""

from collections.abc import Sequence

from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.games.moscow import doctrine
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.retreat_paths import rear_of
from pbm.wargame.retreat import Party, Plan, Withdrawal

LONGEST_RETREAT = 3


def _withdrawal(board: Board, party: Sequence[Unit], length: int, chooser: str) -> Withdrawal:
    side, origin = party[0].side, party[0].place
    ranking = doctrine.falling_back(board, board.home(chooser), own_units=side == chooser)
    rear = rear_of(board, side, ranking)
    return Withdrawal(rear, origin, tuple(names(party)), length, mates=rear.stack_at(origin))


def making_way(
    board: Board, party: Sequence[Unit], path: Path, chooser: str
) -> dict[Party, list[str]]:
    """11.7: the units that a retreat would displace, with where they could go, the best first."""
    withdrawal = _withdrawal(board, party, len(path), chooser)
    ways: dict[Party, list[str]] = {}
    for shove in next(withdrawal.plans(path), Plan()).shoves:
        others = withdrawal.rear.ways_out(board.unit(shove.units[0]).place, shove.units)
        ways.setdefault(shove.units, [shove.to, *(h for h in others if h != shove.to)])
    return ways


def ways_back(board: Board, party: Sequence[Unit], chooser: str) -> list[Path]:
    """Each path by which units in one hex could now retreat, as far as it goes.

    The best is first: the least crowded at each length (11.63), and then as the doctrine has it.
    """
    ways = _withdrawal(board, party, LONGEST_RETREAT, chooser)
    return sorted(
        ways.away(), key=lambda path: (-len(path), ways.crowding(path), ways.liking(path))
    )
