"""18.0 Merchant ship pipelines."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache

from pbm.engine.grid.paths import Reach, spread
from pbm.engine.play import cached
from pbm.games.ww3.model.board import Board, Ground, HexSet
from pbm.games.ww3.model.counters import MS
from pbm.games.ww3.model.scenario import WEST, Pipeline
from pbm.games.ww3.rules import waters
from pbm.wargame.supply import networks

REACH, LINK = 3, 7  # 18.0: from a Holding Area to a port, and to the next area


@cached
def areas(board: Board, side: str) -> Counter[str]:
    """A Holding Area is any hex with merchant ships (18.3)."""
    return Counter(unit.place for unit in board.on_map(side, MS))


def enemy_areas(board: Board, side: str) -> list[str]:
    return sorted({area for foe in board.foes(side) for area in areas(board, foe)})


def is_holding_area(board: Board, hex_: str) -> bool:
    """Anyone's: one that the map marks, or that merchant ships have made."""
    return hex_ in board.ground.having("holding") or any(areas(board, s)[hex_] for s in board.sides)


@cached
def _near(board: Board, side: str, area: str) -> Mapping[str, int]:
    """Enemy ships do not cut a pipeline (18.0), but another's canal does (21.6.4)."""
    return board.ground.by_sea(area, LINK, waters.unfriendly_canals(board, side))


@cached
def shores(board: Board, side: str) -> list[HexSet]:
    """For each unbroken chain, the coastal hexes that it serves."""
    shut = waters.unfriendly_canals(board, side)
    return _shores(board.ground, frozenset(areas(board, side)), shut)


@lru_cache(maxsize=64)
def _shores(ground: Ground, everywhere: HexSet, shut: HexSet) -> list[HexSet]:
    near = {area: ground.by_sea(area, LINK, shut) for area in everywhere}
    links = {area: everywhere & near[area].keys() for area in everywhere}
    return [
        ground.coast & {h for area in chain for h, far in near[area].items() if far <= REACH}
        for chain in networks(everywhere, lambda area: spread([area], links.__getitem__))
    ]


def voyage(
    board: Board, side: str, ends: tuple[str, str], open_areas: Collection[str], most: int
) -> list[str] | None:
    """The Holding Areas on the shortest way from one coast to another, within so many hexes."""
    start, goal = ends

    def onward(node: str) -> list[tuple[str, int]]:
        if node == "start":
            first = ((area, _near(board, side, area).get(start, LINK)) for area in open_areas)
            return [(area, far) for area, far in first if far <= REACH]
        near = _near(board, side, node)
        last = [("goal", near[goal])] if near.get(goal, LINK) <= REACH else []
        return last + [(area, near[area]) for area in open_areas if area in near]

    path = Reach("start", onward, most, "goal").found()
    return list(path[:-1]) if path else None


def source_of(board: Board, line: Pipeline) -> HexSet:
    """Its oil port, or the developed part of its country: Hawaii and Alaska are not enough."""
    ground = board.ground
    return ground.having(line.source) or ground.within(line.source) & ground.communications


def is_intact(board: Board, line: Pipeline) -> bool:
    """Along its printed areas, or any others (18.3)."""
    if all(areas(board, WEST)[area] for area in line.areas):
        return True
    ends = source_of(board, line), board.ground.within(*board.scenario.markets[line.market])
    return any(all(shore & end for end in ends) for shore in shores(board, WEST))


def has_lost_its_wells(board: Board, line: Pipeline) -> bool:
    return any(board.holder(hex_) in board.foes(WEST) for hex_ in board.ground.having(line.source))


def shortfall(board: Board, line: Pipeline) -> int:
    """18.1: how many industrial hexes stop for want of this pipeline's oil."""
    all_of_them = len(line.totals) or 1
    if has_lost_its_wells(board, line):  # 18.1.4
        return all_of_them
    if line.needs and not is_intact(board, board.scenario.pipelines[line.needs]):  # 18.1.2
        return all_of_them
    if line.totals:
        ships = sum(areas(board, WEST)[area] for area in line.areas)
        return sum(ships < total for total in line.totals)
    return int(not is_intact(board, line))


@cached
def cut_off_countries(board: Board) -> frozenset[str]:
    """18.2: those in which US land units have lost their link with home."""
    lines = (line for line in board.scenario.pipelines.values() if line.links)
    return frozenset(c for line in lines if not is_intact(board, line) for c in line.links)
