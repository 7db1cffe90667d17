"""Regrouping. No unit is ever the worse for it, so all that can, do."""

from pbm.engine import events, standing
from pbm.engine.position import Unit
from pbm.games.gulf import disruption, impulses, isolation, naps, rivalry, zones
from pbm.games.gulf.board import DISRUPTED, Board, names
from pbm.games.gulf.control import BUSY
from pbm.games.gulf.orders import StandingRegroup
from pbm.games.gulf.scenario import PACT

AFTER_AN_EXCHANGE = 2
"""Units in a theater, in a phase."""
_FIRST_IMPULSES = (2, 6)


def can_regroup(board: Board, unit: Unit) -> bool:
    if disruption.level(unit) <= (unit.side == PACT) or BUSY in unit.marks:
        return False
    if board.nation(unit).is_limited and impulses.now(board).number not in _FIRST_IMPULSES:
        return False
    is_unwelcome = board.ground.country.get(unit.place) in rivalry.countries_of_rivals(board, unit)
    is_in_rubble = unit.place in board.ground.cities - board.cities()
    if is_unwelcome or is_in_rubble or unit.place in zones.against(board, unit.side):
        return False
    return not isolation.is_isolated(board, unit)


def _rationed(board: Board, side: str, able: list[Unit]) -> list[Unit]:
    """Those that a standing order names, and then the most disrupted."""
    first = [
        name for order in standing.of_kind(board, side, StandingRegroup) for name in order.units
    ]
    able = sorted(
        able,
        key=lambda u: (
            first.index(u.id) if u.id in first else len(first),
            -disruption.level(u),
            u.id,
        ),
    )
    theater = board.ground.theater
    return [
        u
        for name in board.scenario.theaters
        for u in [u for u in able if theater[u.place] == name][:AFTER_AN_EXCHANGE]
    ]


def regroup(board: Board, side: str) -> None:
    able = [unit for unit in board.troops(side) if can_regroup(board, unit)]
    if units := _rationed(board, side, able) if naps.has_gone_strategic(board) else able:
        changes = [
            events.mark(unit.id, DISRUPTED, disruption.level(unit) - 1 or None) for unit in units
        ]
        board.emit("regrouped", "Regrouping", changes, units=names(units))
