"""Nuclear Warfare: the conflict level, and the nuclear attack points that it allows."""

from pbm.engine.letter import IllegalOrderError
from pbm.games.gulf import morale
from pbm.games.gulf.board import Board

OPTION = "nuclear"
RULE = "Types of Nuclear Attacks"
ARTILLERY_FROM, INTERDICTION_FROM, DEEP_STRIKES_FROM, STRATEGIC = 1, 2, 3, 5
_DROP = "drop this line"


def level(board: Board) -> int:
    return int(board.track("nuclear-level", 0))


def has_gone_strategic(board: Board) -> bool:
    """Most of its effects outlast level 5."""
    return bool(board.track("strategic"))


def restrained(board: Board) -> list[str]:
    """The sides that show restraint on this turn."""
    return list(board.track("restraint", ()))


def _used(board: Board, side: str, kind: str) -> int:
    return int(board.track("naps", {}).get(f"{side} {kind}", 0))


def left(board: Board, side: str, kind: str) -> int:
    if side in restrained(board):
        return 0
    return board.charts.naps[side, kind][str(level(board))] - _used(board, side, kind)


def has_missiles(board: Board, side: str, from_level: int) -> bool:
    return level(board) >= from_level and bool(left(board, side, "missile"))


def is_spared(board: Board, side: str, hex_: str) -> bool:
    """Limits on Use"""
    if hex_ not in board.cities():
        return False
    country = board.ground.country[hex_]
    has_surrendered = morale.has_surrendered(board, board.scenario.government.get(country, ""))
    return has_surrendered or board.side_of_country(country) == side


def spend(board: Board, side: str, kind: str, count: int, hex_: str, least_level: int) -> None:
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
    spent = {f"{side} {kind}": _used(board, side, kind) + count}
    board.set_track("naps", board.track("naps", {}) | spent)
