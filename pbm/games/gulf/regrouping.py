"""Regrouping. No unit is ever the worse for it, so all that can, do."""

from collections.abc import Iterator

from pbm.engine import events, standing
from pbm.engine.position import Unit
from pbm.games.gulf import disruption, impulses, isolation, naps, rivalry, zones
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board, Mark, names
from pbm.games.gulf.orders import StandingRegroup
from pbm.games.gulf.scenario import PACT

PACT_SCAR = 1
"""The disruption that a Pact unit never sheds."""
AFTER_AN_EXCHANGE = 2
"""Units in a theater, in a phase."""
_ENDS_OF_FIRST_IMPULSES = (2, 6)


def _is_rested(board: Board, unit: Unit) -> bool:
    is_first = impulses.now(board).number in _ENDS_OF_FIRST_IMPULSES
    return Mark.BUSY not in unit.marks and (is_first or not board.nation(unit).is_limited)


def _is_safe(board: Board, unit: Unit) -> bool:
    if unit.place in board.ruins() or rivalry.is_unwelcome(board, unit):
        return False
    return not zones.is_in_contact(board, unit) and not isolation.is_isolated(board, unit)


def can_regroup(board: Board, unit: Unit) -> bool:
    least = PACT_SCAR if unit.side == PACT else 0
    return disruption.level(unit) > least and _is_rested(board, unit) and _is_safe(board, unit)


def _rationed(board: Board, side: str, able: list[Unit]) -> Iterator[Unit]:
    """Those that a standing order names, and then the most disrupted."""
    orders = standing.of_kind(board, side, StandingRegroup)
    first = [name for order in orders for name in order.units]

    def claim(unit: Unit) -> tuple[int, int, str]:
        return [*first, unit.id].index(unit.id), -disruption.level(unit), unit.id

    for theater in board.scenario.theaters:
        present = (unit for unit in able if board.ground.theater[unit.place] == theater)
        yield from sorted(present, key=claim)[:AFTER_AN_EXCHANGE]


def regroup(board: Board, side: str) -> None:
    units = [unit for unit in board.troops(side) if can_regroup(board, unit)]
    if naps.has_gone_strategic(board):
        units = list(_rationed(board, side, units))
    if changes := [
        events.mark(u.id, Mark.DISRUPTED, disruption.level(u) - 1 or None) for u in units
    ]:
        board.tell(told.Regrouped(units=names(units)), "Regrouping", changes)
