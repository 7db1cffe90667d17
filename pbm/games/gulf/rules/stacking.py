"""Stacking, and the Rivalry that keeps units apart."""

from collections.abc import Sequence
from itertools import combinations

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf.model.board import Board, Mark, names
from pbm.games.gulf.model.scenario import NATO, PACT
from pbm.wargame.stacking import over_limit, stack_with


def party(board: Board, unit: Unit) -> str:
    """The rebels of the Iranian Army are not the Islamic Republic's."""
    return f"{board.code(unit)}-{Mark.REBEL}" if Mark.REBEL in unit.marks else board.code(unit)


def _are_rivals(board: Board, one: str, other: str) -> bool:
    nations = board.scenario.nations
    return any(a in nations and b in nations[a].rivals for a, b in ((one, other), (other, one)))


def rivals_among(board: Board, units: Sequence[Unit]) -> tuple[Unit, Unit] | None:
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


LOSS_OF_INTEGRITY = 3


def formation(board: Board, unit: Unit) -> str:
    """Its Pact army or NATO country. A Pact unit with no army fits in with any."""
    is_regular = unit.side != NATO and board.nation(unit).side == PACT
    return board.counter(unit).army if is_regular else party(board, unit)


def limit(board: Board, hex_: str, units: Sequence[Unit]) -> int:
    terrain = board.ground.terrain(hex_)
    most = terrain.arctic_stacking if hex_ in board.ground.having("arctic") else terrain.stacking
    is_mixed = len({formation(board, unit) for unit in units} - {""}) > 1
    return max(most - LOSS_OF_INTEGRITY, 0) if is_mixed else most


def breach(board: Board, hex_: str, units: Sequence[Unit]) -> IllegalOrderError | None:
    if pair := rivals_among(board, units):
        message = f"{listing(names(pair))} are rivals, and would share {hex_}"
        return IllegalOrderError("Rivalry", message, "keep them apart")
    if (points := board.points(units)) > (most := limit(board, hex_, units)):
        way_out = f"the limit for them is {most}"
        return over_limit("Stacking Limits", hex_, f"{points} stacking points", way_out, units)
    return None


def has_room(board: Board, hex_: str, arrivals: Sequence[Unit]) -> bool:
    return breach(board, hex_, stack_with(board, hex_, arrivals)) is None
