"""12.6 and 21.6 Which waters are open to a ship, and its route through them."""

from collections.abc import Sequence
from functools import lru_cache

from pbm.engine.grid.paths import Path, Reach
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import Board, Ground, HexSet
from pbm.games.ww3.model.counters import SURF_A
from pbm.games.ww3.model.scenario import EAST, WEST
from pbm.games.ww3.rules import surprise, zones

_DETOUR = 4
"""How many hexes a route will go out of its way to leave out one that the enemy watches."""


def shut_canals(board: Board, side: str) -> HexSet:
    """21.6.1, 21.6.2: only Suez is ever shut to ships, and only to the East's, after turn 1."""
    if board.predates(2):
        return _shut_at_first(board, side)
    if side != EAST or board.turn <= 1:
        return frozenset()
    return frozenset(canal for canal in unfriendly_canals(board, side) if _is_suez(board, canal))


def unfriendly_canals(board: Board, side: str) -> HexSet:
    """21.6.4: no pipeline runs through them."""
    if board.predates(2):
        return _shut_at_first(board, side)
    return frozenset(canal for canal in board.ground.canals if board.holder(canal) != side)


def _is_suez(board: Board, canal: str) -> bool:
    return board.map.hexes[canal].name == "Suez"


def _shut_at_first(board: Board, side: str) -> HexSet:
    """Revision 1 had one rule for ships and pipelines, and gave the West a neutral canal."""

    def is_open(canal: str) -> bool:
        if _is_suez(board, canal) and surprise.is_first_strike(board, side):
            return True
        return board.holder(canal) == side or (side == WEST and canal in board.neutral_land())

    return frozenset(canal for canal in board.ground.canals if not is_open(canal))


def blocked(board: Board, side: str) -> HexSet:
    """12.6: the hexes in which a ship cannot stop."""
    return board.enemy_ship_hexes(side) | board.troop_hexes(*board.foes(side))


def canals_closed_to(board: Board, units: Sequence[Unit]) -> HexSet:
    if counters.of(units, SURF_A):  # 21.6.1
        return board.ground.canals
    return shut_canals(board, units[0].side)


def closed_to(board: Board, units: Sequence[Unit]) -> HexSet:
    """The hexes that ships cannot pass through."""
    side = units[0].side
    guarded = blocked(board, side) - surprise.unguarded_straits(board, side)
    return guarded | canals_closed_to(board, units)


@cached
def watched(board: Board, side: str) -> HexSet:
    units = (unit for foe in board.foes(side) for unit in zones.watchers(board, foe))
    return zones.sea_zones(board, units)


def route(board: Board, side: str, start: str, goal: str, closed: HexSet, most: int) -> Path | None:
    """The safest of at most so many hexes: round the enemy's zones if it can, or the shortest."""
    return _route(board.ground, watched(board, side), start, goal, closed, most)


@lru_cache(maxsize=256)
def _route(
    ground: Ground, dangers: HexSet, start: str, goal: str, closed: HexSet, most: int
) -> Path | None:
    def cheapest(step: int, danger: int) -> Path | None:
        def onward(here: str) -> list[tuple[str, int]]:
            ways = (there for there in ground.lanes[here] if there not in closed)
            return [(there, step + danger * (there in dangers)) for there in ways]

        return Reach(start, onward, goal=goal).found()

    path = cheapest(step=1, danger=_DETOUR)
    if path and len(path) > most:
        path = cheapest(step=most + 1, danger=1)
    return path if path is not None and len(path) <= most else None
