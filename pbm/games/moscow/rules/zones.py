"""7.0 Zones of control."""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from functools import partial

from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import weather
from pbm.wargame.zones import covered

_WITHOUT_A_ZONE = ("hovercraft", "cruise missile", "unseen")
"""13.51, 13.62; and the units beneath a camouflaged stack that has no zone."""


def exerts_zone(board: Board, unit: Unit) -> bool:
    counter = board.counter(unit)
    has_just_dropped = Mark.DROPPED in unit.marks  # 13.23
    has_none = counter.is_hq or counter.kind in _WITHOUT_A_ZONE  # 7.0, 10.11
    return counter.is_land and not (has_none or has_just_dropped)


@cached(reads="side")
def _holders(board: Board, side: str) -> Set[str]:
    return {unit.place for unit in board.land_units(side) if exerts_zone(board, unit)}


def zone_around(board: Board, hex_: str) -> Sequence[str]:
    return _zones(board)(hex_)


def along(board: Board, hexes: Iterable[str]) -> frozenset[str]:
    """The zones around all of some hexes."""
    return covered(hexes, _zones(board))


def _zones(board: Board) -> Callable[[str], Sequence[str]]:
    """7.13: a zone stops at blocked hexsides and major rivers, unless they are frozen (17.21)."""
    if weather.forecast(board) or board.predates(2):
        return partial(_zone_in_weather, board)
    return board.ground.zones.__getitem__


def _zone_in_weather(board: Board, hex_: str) -> Sequence[str]:
    ground = board.ground
    most = (ground.exits if board.predates(2) else ground.frozen_zones)[hex_]
    zone = ground.zones[hex_]
    if zone == most or weather.is_frozen(board, hex_):
        return most
    return [there for there in most if there in zone or weather.is_frozen(board, there)]


@cached
def enemy_zones(board: Board, side: str) -> Set[str]:
    """Every enemy-controlled hex (7.12). A second zone in a hex adds nothing (7.14).

    A neutral's zones stop at its border (16.11), and whoever crosses that is its enemy.
    """
    holders = (hex_ for other in board.opposed(side) for hex_ in _holders(board, other))  # 20.4
    zones = set(along(board, holders))
    country, neutral = board.ground.country, board.neutral_countries()
    for unit in board.land_units(NEUTRAL) if neutral else ():
        if (home := country[unit.place]) in neutral and exerts_zone(board, unit):
            zones.update(h for h in zone_around(board, unit.place) if country[h] == home)
    return zones


def is_enemy_controlled(board: Board, hex_: str, side: str) -> bool:
    return is_controlled_by(board, hex_, board.opposed(side))


def is_controlled_by(board: Board, hex_: str, sides: Collection[str]) -> bool:
    near = zone_around(board, hex_)
    return any(not _holders(board, side).isdisjoint(near) for side in sides)
