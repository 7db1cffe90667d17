"""12.5 The Nuclear Capabilities Chart."""

from pbm.engine.position import Unit
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Counter, Mark

OPTION = "nuclear"
POINTS_FOR_THE_GAME = {"Soviet": 303, "US": 472, "Chinese": 10}

_SOVIET_DIVISIONS = {("I", False): 2, ("II", True): 2, ("II", False): 1, ("III", True): 1}
"""By Readiness Class, and whether at wartime strength."""
_US_BOMBERS = {82: 3, 55: 2, 27: 1}
"""By ground attack strength."""
_HEAVY_FIGHTER_BOMBER = 21
_OTHERS = {
    ("SU", "bomber"): 1,
    ("SU", "army HQ"): 2,
    ("US", "corps HQ"): 2,
    ("US", "army HQ"): 2,
    ("UK", "corps HQ"): 1,
    ("UK", "bomber"): 1,
    ("FR", "corps HQ"): 1,
    ("FR", "army HQ"): 1,
    ("FR", "bomber"): 1,
    ("PRC", "bomber"): 1,
}
_OUTSIDE_NATO = ("IR", "SK")


def points_of(board: Board, unit: Unit) -> int:
    counter = board.counter(unit)
    if Mark.REBEL in unit.marks:
        return 0
    if counter.nation == "SU" and counter.readiness:
        return _SOVIET_DIVISIONS.get((counter.readiness, counter.is_mobilized), 0)
    if counter.nation == "US" and counter.kind == "bomber":
        return _US_BOMBERS.get(counter.attack, 0)
    if counter.nation == "US" and counter.is_land and not counter.is_hq:
        return 3
    if counter.kind == "fighter-bomber" and _is_nato(board, counter):
        return int(counter.attack >= _HEAVY_FIGHTER_BOMBER)
    return _OTHERS.get((counter.nation, counter.kind), 0)


def _is_nato(board: Board, counter: Counter) -> bool:
    is_allied = counter.nation == "US" or board.scenario.nations[counter.nation].alliance == "US"
    return is_allied and counter.nation not in _OUTSIDE_NATO


def points_left(board: Board, side: str) -> int:
    at_the_start = POINTS_FOR_THE_GAME[board.alliance(side)]
    return int(board.position.tracks.get(f"warheads:{side}", at_the_start))


def is_armed(board: Board, unit: Unit) -> bool:
    return OPTION in board.options and 0 < points_of(board, unit) <= points_left(board, unit.side)
