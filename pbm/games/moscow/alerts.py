"""Whether an order would start the war or violate a neutral, asked before it is given.

The rules raise the same alerts, in the same words, as they carry the order out.
"""

from collections.abc import Iterable, Sequence

from pbm.engine.position import Unit
from pbm.games.moscow import arrival, neutrals
from pbm.games.moscow.board import Board


def for_move(board: Board, unit: Unit, path: Sequence[str]) -> list[str]:
    """For a land unit that enters these hexes."""
    crossed = neutrals.crossed(board, (unit.place, *path))
    is_hostile = arrival.goes_abroad(board, unit.side, path)
    return _war(board, unit.side) * is_hostile + _violations(board, crossed)


def for_attack(board: Board, side: str, hex_: str) -> list[str]:
    return _war(board, side) + _violations(board, neutrals.struck(board, side, hex_))


def for_flight(board: Board, unit: Unit, hex_: str, reach: int) -> list[str]:
    """For a mission or a drop, by a unit with that range."""
    overflown = neutrals.overflown(board, unit.place, hex_, reach)
    nations = [*overflown, *neutrals.struck(board, unit.side, hex_)]
    return _war(board, unit.side) + _violations(board, nations)


def for_interception(board: Board, unit: Unit, hex_: str) -> list[str]:
    reach = board.counter(unit).range
    return _violations(board, neutrals.overflown(board, unit.place, hex_, reach))


def _war(board: Board, side: str) -> list[str]:
    price = board.special.price_of_war(board, side)
    return [f"{price[1]} ({price[0]})"] if price else []


def _violations(board: Board, nations: Iterable[str]) -> list[str]:
    wronged = (nation for nation in dict.fromkeys(nations) if board.is_neutral(nation))
    return [f"{neutrals.price_of_violation(board, nation)} (16.12)" for nation in wronged]
