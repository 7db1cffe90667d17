"""Nuclear Warfare: the conflict level, and the nuclear attack points that it allows."""

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.games.gulf import events as told
from pbm.games.gulf import morale
from pbm.games.gulf.board import Board

OPTION = "nuclear"
RULE = "Types of Nuclear Attacks"
ARTILLERY_FROM, INTERDICTION_FROM, DEEP_STRIKES_FROM, STRATEGIC = 1, 2, 3, 5
_DROP = "drop this line"
_BAYS = "bombs"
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
    bays = board.secret(side, _BAYS) or {}
    return {name: (count, tuple(victims)) for name, (count, victims) in bays.items()}


def stow(board: Board, side: str, name: str, load: Load) -> None:
    bays = _loads(board, side) | {name: load}
    board.change_under(RULE, events.secret(side, _BAYS, bays), audience=side)


def show_bombs(board: Board, side: str) -> dict[str, Load]:
    """Once both sides have declared their missions. All are used up, whatever arrives."""
    if loads := _loads(board, side):
        board.change_under(RULE, events.secret(side, _BAYS, None), audience=side)
    for name, (count, _) in loads.items():
        if count:
            board.tell(told.Armed(unit=name, count=count), RULE)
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
    return board.charts.naps[side, kind][str(level(board))] - _used(board, side, kind) - aboard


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
