"""Before the war, a side with nothing afoot writes only its diplomacy letter."""

from pbm.games.gulf import new_units
from pbm.games.gulf.board import WAITING, Board
from pbm.games.gulf.scenario import NATO, PACT

_TRACK = "stirred"
"""The sides that operate on this turn. One that has just gained forces, or has asked to, does."""


def stir(board: Board, side: str) -> None:
    board.set_track(_TRACK, sorted({*board.track(_TRACK, ()), side}))


def is_astir(board: Board, side: str) -> bool:
    return side in board.track(_TRACK, ())


def settle(board: Board) -> bool:
    """Whether either side operates. Both do at war, or with forces in one country."""
    pact, nato = (
        {board.ground.country.get(hex_) for hex_ in board.hexes_of(side)} for side in (PACT, NATO)
    )
    for side in (PACT, NATO):
        waiting = (u for u in board.position.at(WAITING) if u.side == side and not board.is_air(u))
        has_arrivals = any(
            new_units.turns_overdue(board, unit) == 0 or new_units.AWAY in unit.marks
            for unit in waiting
        )
        if board.war_turn or pact & nato or has_arrivals or board.since(f"invade:{side}") == 0:
            stir(board, side)
    return bool(board.track(_TRACK))
