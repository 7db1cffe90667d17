"""Escalation and Restraint, and the Strategic Nuclear Exchange."""

from fractions import Fraction

from pbm.engine import events, standing
from pbm.engine.steps import Roll
from pbm.games.gulf import naps
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import REMOVED, WAITING, Board
from pbm.games.gulf.new_units import AWAY
from pbm.games.gulf.orders import StandingDevastate
from pbm.games.gulf.scenario import NATO, PACT

RULE, EXCHANGE = "Escalation and Restraint", "Strategic Nuclear Exchange"
DE_ESCALATES_ON, B52_RECALLED_AT = 7, 3
_HISTORY = "nuclear-turns"
"""The track with the conflict level of each war turn, and last of all the one reached."""


def adjustment(board: Board) -> Fraction:
    """Victory Point Adjustments"""
    levels = board.track(_HISTORY, [])
    if max([*levels, naps.level(board)]) == 1:
        return Fraction(-2)
    return Fraction(
        sum(level in (2, 3) for level in levels) - sum(level >= 4 for level in levels), 2
    )


class Escalation(Throw):
    name, topic = "escalation", "escalation"

    def purpose(self) -> str:
        return "nuclear escalation"

    def settle(self, board: Board, roll: Roll) -> None:
        level, charts = naps.level(board), board.charts
        total = roll.die + charts.restraint[str(level)] * len(board.track("restraint", ()))
        step = (
            1 if total <= charts.escalation[str(level)] else -1 if total >= DE_ESCALATES_ON else 0
        )
        now = min(max(level + step, 0), naps.STRATEGIC)
        changes = [
            events.track("nuclear-level", now),
            events.track(_HISTORY, [*board.track(_HISTORY, []), level]),
        ]
        board.emit(
            "escalation", RULE, changes, roll=roll.number, total=total, before=level, level=now
        )
        if now >= B52_RECALLED_AT:
            bombers = [
                u
                for u in board.position.units.values()
                if board.is_air(u) and board.aircraft(u).model == "B-52"
            ]
            board.eliminate(bombers, "Special Air Units", REMOVED)
        _devastate(board)
        if now == naps.STRATEGIC:
            _exchange(board)


def _exchange(board: Board) -> None:
    if not naps.has_gone_strategic(board):
        board.emit("strategic-exchange", EXCHANGE, [events.track("strategic", True)])
        board.eliminate(
            [unit for unit in board.position.at(WAITING) if AWAY not in unit.marks], EXCHANGE
        )
    for side in (PACT, NATO) if board.scenario.strategic_strikes else ():
        wanted = (
            hex_
            for order in standing.of_kind(board, side, StandingDevastate)
            for hex_ in order.hexes
        )
        cities = [
            hex_
            for hex_ in dict.fromkeys(wanted)
            if hex_ in board.cities() and not naps.is_spared(board, side, hex_)
        ]
        change = events.secret(side, "targets", cities[: board.scenario.strategic_strikes] or None)
        board.emit("step", EXCHANGE, [change], audience=side)


def _devastate(board: Board) -> None:
    """The cities that were written down a turn ago."""
    for side in (PACT, NATO):
        if cities := board.secret(side, "targets"):
            board.emit("step", EXCHANGE, [events.secret(side, "targets", None)], audience=side)
            for city in cities:
                board.emit(
                    "devastated",
                    EXCHANGE,
                    [events.track(f"devastated:{city}", board.turn)],
                    side=side,
                    hex=city,
                )
                board.eliminate(board.position.at(city), EXCHANGE)
