"""Nuclear Warfare: nuclear attack points (NAPs), escalation, and the strategic exchange."""

from fractions import Fraction

from pbm.engine import events, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import REMOVED, WAITING, Board, Mark
from pbm.games.gulf.model.orders import StandingDevastate
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import morale
from pbm.games.gulf.rules.advantage import Throw

OPTION = "nuclear"
RULE = "Types of Nuclear Attacks"
ARTILLERY_FROM, INTERDICTION_FROM, DEEP_STRIKES_FROM, STRATEGIC = 1, 2, 3, 5
_DROP = "drop this line"
_BOMBS = "bombs"
"""A side's secret: for each air unit that it has sent, the NAPs aboard and their victims."""

Load = tuple[int, tuple[str, ...]]


def level(board: Board) -> int:
    return int(board.track("nuclear-level", 0))


def has_gone_strategic(board: Board) -> bool:
    """Most of its effects outlast level 5."""
    return bool(board.track("strategic"))


def restrained(board: Board) -> list[str]:
    """The sides that show restraint on this turn."""
    return list(board.track("restraint", ()))


def has_struck(board: Board, side: str) -> bool:
    """Whether any nuclear weapon of the side's has fallen in this game."""
    return bool(board.track(f"gone-nuclear:{side}"))


def note_use(board: Board, side: str) -> None:
    if not board.predates(2):
        board.set_track(f"gone-nuclear:{side}", True)


def hides_bombs(board: Board) -> bool:
    """Every mission has a marker under it, so that the enemy cannot tell which are armed."""
    return level(board) >= INTERDICTION_FROM and not board.predates(2)


def _loads(board: Board, side: str) -> dict[str, Load]:
    bays = board.secret(side, _BOMBS) or {}
    return {name: (count, tuple(victims)) for name, (count, victims) in bays.items()}


def stow(board: Board, side: str, name: str, load: Load) -> None:
    bays = _loads(board, side) | {name: load}
    board.change_in_secret(side, events.secret(side, _BOMBS, bays), rule=RULE)


def show_bombs(board: Board, side: str) -> dict[str, Load]:
    """Once both sides have declared their missions. All are used up, whatever arrives."""
    if loads := _loads(board, side):
        board.change_in_secret(side, events.secret(side, _BOMBS, None), rule=RULE)
    for name, (count, _) in loads.items():
        if count:
            board.emit(told.Armed(unit=name, count=count), RULE)
            _use_up(board, side, "air", count)
    return loads


def _used(board: Board, side: str, kind: str) -> int:
    return int(board.track("naps", {}).get(f"{side} {kind}", 0))


def _use_up(board: Board, side: str, kind: str, count: int) -> None:
    spent = {f"{side} {kind}": _used(board, side, kind) + count}
    board.set_track("naps", board.track("naps", {}) | spent)


def left(board: Board, side: str, kind: str) -> int:
    if side in restrained(board):
        return 0
    aboard = sum(count for count, _ in _loads(board, side).values()) if kind == "air" else 0
    allowed = board.charts.nuclear_points[f"{side} {kind}"][str(level(board))]
    return allowed - _used(board, side, kind) - aboard


def has_missiles(board: Board, side: str, from_level: int) -> bool:
    return level(board) >= from_level and bool(left(board, side, "missile"))


def is_spared(board: Board, side: str, hex_: str) -> bool:
    """Limits on Use"""
    if hex_ not in board.cities():
        return False
    country = board.ground.country[hex_]
    has_surrendered = morale.has_surrendered(board, board.scenario.government.get(country, ""))
    return has_surrendered or board.side_of_country(country) == side


def check(board: Board, side: str, kind: str, count: int, hex_: str, least_level: int) -> None:
    if OPTION not in board.options:
        raise IllegalOrderError(RULE, "this game is played without nuclear weapons", _DROP)
    if level(board) < least_level:
        message = f"this needs conflict level {least_level}, and the level is {level(board)}"
        raise IllegalOrderError(RULE, message, _DROP)
    if side in restrained(board):
        message = "you have announced restraint for this turn"
        raise IllegalOrderError("Escalation and Restraint", message, _DROP)
    if is_spared(board, side, hex_):
        message = f"{hex_} is a city of a friendly nation, or of one that has surrendered"
        raise IllegalOrderError("Limits on Use", message, _DROP)
    if count > left(board, side, kind):
        message = f"you have {left(board, side, kind)} {kind} NAPs left for this turn"
        raise IllegalOrderError(RULE, message, "use fewer")


def spend(board: Board, side: str, kind: str, count: int, hex_: str, least_level: int) -> None:
    check(board, side, kind, count, hex_, least_level)
    _use_up(board, side, kind, count)


ESCALATION, EXCHANGE = "Escalation and Restraint", "Strategic Nuclear Exchange"
DE_ESCALATES_ON = 7
B52, B52_RECALLED_AT = "B-52", 3
_HISTORY = "nuclear-turns"
"""The track with the conflict level at which each war turn was fought."""
_TARGETS = "targets"
"""A side's secret: the cities that it has written down."""

_STOPS_AT_ONE = Fraction(-2)
_EACH_TURN_AT = {2: Fraction(1, 2), 3: Fraction(1, 2), 4: Fraction(-1, 2), 5: Fraction(-1, 2)}


def victory_adjustment(board: Board) -> Fraction:
    """Victory Point Adjustments"""
    levels = board.track(_HISTORY, [])
    if max([*levels, level(board)]) == 1:
        return _STOPS_AT_ONE
    return Fraction(sum(_EACH_TURN_AT.get(each, 0) for each in levels))


def restrain(board: Board, side: str) -> None:
    if OPTION not in board.options or not board.war_turn:
        message = "there is no nuclear escalation before the war, or without that option"
        raise IllegalOrderError(ESCALATION, message, "drop this line")
    board.set_track("restraint", [*board.track("restraint", ()), side])
    board.emit(told.Restraint(side=side), ESCALATION)


def _next_level(board: Board, total: int) -> int:
    now = level(board)
    if total <= board.charts.escalation[str(now)]:
        return min(now + 1, STRATEGIC)
    return max(now - 1, 0) if total >= DE_ESCALATES_ON else now


class Escalation(Throw):
    name, topic = "escalation", "escalation"
    label = "nuclear escalation"

    def settle(self, board: Board, roll: Roll) -> None:
        was = level(board)
        total = roll.die + board.charts.restraint[str(was)] * len(restrained(board))
        now = _next_level(board, total)
        history = [*board.track(_HISTORY, []), was]
        move = [events.track("nuclear-level", now), events.track(_HISTORY, history)]
        event = told.Escalation(roll=roll.number, total=total, before=was, level=now)
        board.emit(event, ESCALATION, move)
        if now >= B52_RECALLED_AT:
            _recall_bombers(board)
        for side in (PACT, NATO):
            _devastate(board, side)
        if now == STRATEGIC:
            _exchange(board)


def _recall_bombers(board: Board) -> None:
    aircraft = filter(board.is_air, board.position.units.values())
    bombers = [unit for unit in aircraft if board.aircraft(unit).model == B52]
    board.eliminate(bombers, "Special Air Units", REMOVED)


def _exchange(board: Board) -> None:
    if not has_gone_strategic(board):
        board.emit(told.StrategicExchange(), EXCHANGE, [events.track("strategic", True)])
        reinforcements = [u for u in board.position.at(WAITING) if Mark.AWAY not in u.marks]
        board.eliminate(reinforcements, EXCHANGE)
    if count := board.scenario.strategic_strikes:
        for side in (PACT, NATO):
            _write_down(board, side, _targets(board, side)[:count])


def _is_fair_game(board: Board, side: str, city: str) -> bool:
    is_hostile = board.side_of_country(board.ground.country[city]) == foe(side)
    return is_hostile and not is_spared(board, side, city)


def _targets(board: Board, side: str) -> list[str]:
    """Those of its standing order, and then the largest, since the strikes are not optional."""
    cities = [city for city in board.cities() if _is_fair_game(board, side, city)]
    orders = standing.of_kind(board, side, StandingDevastate)
    listed = [hex_ for order in orders for hex_ in order.hexes if hex_ in cities]
    largest = sorted(cities, key=lambda city: (not board.is_major_city(city), city))
    return list(dict.fromkeys([*listed, *largest]))


def _write_down(board: Board, side: str, cities: list[str]) -> None:
    board.change_in_secret(side, events.secret(side, _TARGETS, cities or None), rule=EXCHANGE)


def _devastate(board: Board, side: str) -> None:
    """The cities that were written down a turn ago."""
    if cities := board.secret(side, _TARGETS):
        _write_down(board, side, [])
        for city in cities:
            changes = [events.track(f"devastated:{city}", board.turn)]
            board.emit(told.Devastated(side=side, hex=city), EXCHANGE, changes)
            board.eliminate(board.position.at(city), EXCHANGE)
