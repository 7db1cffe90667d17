"""Where a simulated West wants its merchant ships."""

from collections import Counter
from math import ceil

from pbm.games.ww3 import pipelines
from pbm.games.ww3.board import Board
from pbm.games.ww3.scenario import WEST, Line


def _has_lost_its_wells(board: Board, line: Line) -> bool:
    return any(board.holder(hex_) in board.foes(WEST) for hex_ in board.ground.having(line.source))


def links(board: Board) -> set[str]:
    """18.2: the areas without which US troops overseas starve."""
    return {area for line in board.scenario.pipelines.values() if line.links for area in line.areas}


def berths(board: Board, side: str) -> Counter[str]:
    """The ships that each printed Holding Area needs. The links and the short lines come first."""
    printed = board.scenario.pipelines.values() if side == WEST else ()
    lines = (line for line in printed if not _has_lost_its_wells(board, line))
    wanted: Counter[str] = Counter()
    for line in sorted(lines, key=lambda line: (not line.links, len(line.areas))):
        each = ceil(max(line.totals, default=1) / len(line.areas))
        wanted.update(dict.fromkeys(line.areas, each))
    return wanted


def gaps(board: Board, side: str) -> list[str]:
    """An area for each ship that is missing."""
    return list((berths(board, side) - pipelines.areas(board, side)).elements())


def troop_lane(board: Board) -> list[str]:
    """The areas that carry no oil, the emptiest first. Spare ships go there to carry the army."""
    lines = board.scenario.pipelines.values()
    areas = (area for line in lines if not line.oil for area in line.areas)
    return sorted(areas, key=pipelines.areas(board, WEST).__getitem__)
