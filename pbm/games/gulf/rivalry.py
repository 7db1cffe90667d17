"""Rivalry."""

from collections.abc import Sequence
from itertools import combinations

from pbm.engine.position import Unit
from pbm.games.gulf.board import Board, Mark


def party(board: Board, unit: Unit) -> str:
    """The rebels of the Iranian Army are not the Islamic Republic's."""
    return f"{board.code(unit)}-{Mark.REBEL}" if Mark.REBEL in unit.marks else board.code(unit)


def _are_rivals(board: Board, one: str, other: str) -> bool:
    nations = board.scenario.nations
    return any(a in nations and b in nations[a].rivals for a, b in ((one, other), (other, one)))


def among(board: Board, units: Sequence[Unit]) -> tuple[Unit, Unit] | None:
    """Two of these that are rivals."""
    for one, other in combinations(units, 2):
        if _are_rivals(board, party(board, one), party(board, other)):
            return one, other
    return None


def countries_of_rivals(board: Board, unit: Unit) -> frozenset[str]:
    """Rivalry binds only nations on one side, and keeps nobody from his own country."""
    ours, home = party(board, unit), board.nation(unit).country
    return frozenset(
        country
        for country, nation in board.scenario.government.items()
        if country != home and _are_rivals(board, ours, nation)
        if board.side_of(nation) == unit.side
    )


def is_unwelcome(board: Board, unit: Unit) -> bool:
    """Whether it is in a rival's country."""
    return board.ground.country.get(unit.place) in countries_of_rivals(board, unit)
