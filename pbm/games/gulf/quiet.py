"""Before the war, a turn in which nothing is afoot has only its two diplomacy letters."""

from pbm.games.gulf import morale, new_units
from pbm.games.gulf.board import WAITING, Board, Mark
from pbm.games.gulf.scenario import NATO, PACT

_TRACK = "stirred"
"""The sides that have a reason to operate on this turn, such as new forces or their own wish."""


def stir(board: Board, side: str) -> None:
    board.set_track(_TRACK, sorted({*board.track(_TRACK, ()), side}))


def is_astir(board: Board, side: str) -> bool:
    return side in board.track(_TRACK, ())


def _countries(board: Board, side: str) -> set[str]:
    return {board.ground.country.get(hex_, "") for hex_ in board.hexes_of(side)}


def _has_arrivals(board: Board, side: str) -> bool:
    troops = (unit for unit in board.stack(side, WAITING) if not board.is_air(unit))
    return any(new_units.turns_overdue(board, u) == 0 or Mark.AWAY in u.marks for u in troops)


def _has_reason(board: Board, side: str) -> bool:
    enters_iran = board.since(f"invade:{side}") == 0
    if is_astir(board, side) or enters_iran or _has_arrivals(board, side):
        return True
    return not board.predates(2) and any(morale.must_go_home(board, u) for u in board.troops(side))


def settle(board: Board) -> bool:
    """Whether the turn is played out. If one side operates both do, so none is caught idle."""
    is_contested = bool(board.war_turn or _countries(board, PACT) & _countries(board, NATO))
    is_played = is_contested or any(_has_reason(board, side) for side in (PACT, NATO))
    if is_played:
        board.set_track(_TRACK, [NATO, PACT])
    return is_played
