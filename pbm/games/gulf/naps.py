"""Nuclear Warfare: the conflict level, and the nuclear attack points that it allows."""

from pbm.engine.letter import IllegalOrderError
from pbm.games.gulf import morale
from pbm.games.gulf.board import Board

OPTION = "nuclear"
RULE = "Types of Nuclear Attacks"
INTERDICTION_FROM, DEEP_STRIKES_FROM, STRATEGIC = 2, 3, 5


def level(board: Board) -> int:
    return int(board.track("nuclear-level", 0))


def has_gone_strategic(board: Board) -> bool:
    """Most of its effects outlast level 5."""
    return bool(board.track("strategic"))


def left(board: Board, side: str, kind: str) -> int:
    if side in board.track("restraint", ()):
        return 0
    return board.charts.naps[side, kind][str(level(board))] - int(
        board.track("naps", {}).get(f"{side} {kind}", 0)
    )


def is_spared(board: Board, side: str, hex_: str) -> bool:
    """Limits on Use"""
    nation = board.scenario.government.get(board.ground.country.get(hex_, ""))
    is_ours = nation and (board.side_of(nation) == side or morale.has_surrendered(board, nation))
    return bool(is_ours) and hex_ in board.cities()


def spend(board: Board, side: str, kind: str, count: int, hex_: str, least_level: int) -> None:
    if OPTION not in board.options:
        raise IllegalOrderError(
            RULE, "this game is played without nuclear weapons", "drop this line"
        )
    if level(board) < least_level:
        message = f"this needs conflict level {least_level}, and the level is {level(board)}"
        raise IllegalOrderError(RULE, message, "drop this line")
    if is_spared(board, side, hex_):
        message = f"{hex_} is a city of a friendly nation, or of one that has surrendered"
        raise IllegalOrderError("Limits on Use", message, "drop this line")
    if count > left(board, side, kind):
        message = f"you have {left(board, side, kind)} {kind} NAPs left for this turn"
        raise IllegalOrderError(RULE, message, "use fewer")
    used = board.track("naps", {})
    board.set_track("naps", {**used, f"{side} {kind}": used.get(f"{side} {kind}", 0) + count})
