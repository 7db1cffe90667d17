"""Escalation and Restraint, and the Strategic Nuclear Exchange."""

from fractions import Fraction

from pbm.engine import events, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Roll
from pbm.games.gulf import events as told
from pbm.games.gulf import naps
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import REMOVED, WAITING, Board, Mark
from pbm.games.gulf.orders import StandingDevastate
from pbm.games.gulf.scenario import NATO, PACT, foe

RULE, EXCHANGE = "Escalation and Restraint", "Strategic Nuclear Exchange"
DE_ESCALATES_ON = 7
B52, B52_RECALLED_AT = "B-52", 3
_HISTORY = "nuclear-turns"
"""The track with the conflict level at which each war turn was fought."""
_TARGETS = "targets"
"""A side's secret: the cities that it has written down."""

_STOPS_AT_ONE = Fraction(-2)
_EACH_TURN_AT = {2: Fraction(1, 2), 3: Fraction(1, 2), 4: Fraction(-1, 2), 5: Fraction(-1, 2)}


def adjustment(board: Board) -> Fraction:
    """Victory Point Adjustments"""
    levels = board.track(_HISTORY, [])
    if max([*levels, naps.level(board)]) == 1:
        return _STOPS_AT_ONE
    return Fraction(sum(_EACH_TURN_AT.get(level, 0) for level in levels))


def restrain(board: Board, side: str) -> None:
    if naps.OPTION not in board.options or not board.war_turn:
        message = "there is no nuclear escalation before the war, or without that option"
        raise IllegalOrderError(RULE, message, "drop this line")
    board.set_track("restraint", [*board.track("restraint", ()), side])
    board.tell(told.Restraint(side=side), RULE)


def _next_level(board: Board, total: int) -> int:
    level = naps.level(board)
    if total <= board.charts.escalation[str(level)]:
        return min(level + 1, naps.STRATEGIC)
    return max(level - 1, 0) if total >= DE_ESCALATES_ON else level


class Escalation(Throw):
    name, topic = "escalation", "escalation"

    def purpose(self) -> str:
        return "nuclear escalation"

    def settle(self, board: Board, roll: Roll) -> None:
        was = naps.level(board)
        total = roll.die + board.charts.restraint[str(was)] * len(naps.restrained(board))
        now = _next_level(board, total)
        history = [*board.track(_HISTORY, []), was]
        move = [events.track("nuclear-level", now), events.track(_HISTORY, history)]
        event = told.Escalation(roll=roll.number, total=total, before=was, level=now)
        board.tell(event, RULE, move)
        if now >= B52_RECALLED_AT:
            _recall_bombers(board)
        for side in (PACT, NATO):
            _devastate(board, side)
        if now == naps.STRATEGIC:
            _exchange(board)


def _recall_bombers(board: Board) -> None:
    aircraft = filter(board.is_air, board.position.units.values())
    bombers = [unit for unit in aircraft if board.aircraft(unit).model == B52]
    board.eliminate(bombers, "Special Air Units", REMOVED)


def _exchange(board: Board) -> None:
    if not naps.has_gone_strategic(board):
        board.tell(told.StrategicExchange(), EXCHANGE, [events.track("strategic", True)])
        reinforcements = [
            unit for unit in board.position.at(WAITING) if Mark.AWAY not in unit.marks
        ]
        board.eliminate(reinforcements, EXCHANGE)
    if count := board.scenario.strategic_strikes:
        for side in (PACT, NATO):
            _write_down(board, side, _targets(board, side)[:count])


def _is_fair_game(board: Board, side: str, city: str) -> bool:
    is_hostile = board.side_of_country(board.ground.country[city]) == foe(side)
    return is_hostile and not naps.is_spared(board, side, city)


def _targets(board: Board, side: str) -> list[str]:
    """Those of its standing order, and then the largest, since the strikes are not optional."""
    cities = [city for city in board.cities() if _is_fair_game(board, side, city)]
    orders = standing.of_kind(board, side, StandingDevastate)
    listed = [hex_ for order in orders for hex_ in order.hexes if hex_ in cities]
    largest = sorted(cities, key=lambda city: (not board.is_major_city(city), city))
    return list(dict.fromkeys([*listed, *largest]))


def _write_down(board: Board, side: str, cities: list[str]) -> None:
    board.change_under(EXCHANGE, events.secret(side, _TARGETS, cities or None), audience=side)


def _devastate(board: Board, side: str) -> None:
    """The cities that were written down a turn ago."""
    if cities := board.secret(side, _TARGETS):
        _write_down(board, side, [])
        for city in cities:
            changes = [events.track(f"devastated:{city}", board.turn)]
            board.tell(told.Devastated(side=side, hex=city), EXCHANGE, changes)
            board.eliminate(board.position.at(city), EXCHANGE)
