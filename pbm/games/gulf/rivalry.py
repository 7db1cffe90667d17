"""Rivalry."""

from collections.abc import Sequence
from itertools import combinations

from pbm.engine.position import Unit
from pbm.games.gulf.board import REBEL, Board


def party(board: Board, unit: Unit) -> str:
    """The rebels of the Iranian Army are not the Islamic Republic's."""
    return f"{board.code(unit)}-{REBEL}" if REBEL in unit.marks else board.code(unit)


def _are_rivals(board: Board, one: str, other: str) -> bool:
    nations = board.scenario.nations
    return any(a in nations and b in nations[a].rivals for a, b in ((one, other), (other, one)))


def among(board: Board, units: Sequence[Unit]) -> tuple[Unit, Unit] | None:
    """Two of these that are rivals."""
    pairs = combinations(units, 2)
    return next(
        ((a, b) for a, b in pairs if _are_rivals(board, party(board, a), party(board, b))), None
    )


def countries_of_rivals(board: Board, unit: Unit) -> frozenset[str]:
    """Rivalry binds only nations on one side, and keeps nobody from his own country."""
    ours, governments = party(board, unit), board.scenario.government.items()
    friends = (
        (country, nation) for country, nation in governments if board.side_of(nation) == unit.side
    )
    return frozenset(c for c, nation in friends if _are_rivals(board, ours, nation)) - {
        board.nation(unit).country
    }
