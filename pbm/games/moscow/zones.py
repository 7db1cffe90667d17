"""7.0 Zones of control."""

from pbm.engine.position import Unit
from pbm.games.moscow.board import Board
from pbm.games.moscow.scenario import NEUTRAL


def exerts_zone(board: Board, unit: Unit) -> bool:
    counter = board.counter(unit)
    has_just_dropped = "dropped" in unit.marks  # 13.23
    return not (counter.is_air or counter.is_hq or has_just_dropped)  # 7.0, 10.11


def zone_around(board: Board, hex_: str) -> list[str]:
    """7.13: a zone stops at blocked hexsides and major rivers."""
    exits = board.ground.exits[hex_]
    return [there for there in exits if "major-river" not in board.map.between(hex_, there)]


def _zones_of(board: Board, side: str) -> set[str]:
    sources = {unit.place for unit in board.land_units(side) if exerts_zone(board, unit)}
    return {hex_ for source in sources for hex_ in zone_around(board, source)}


def enemy_zones(board: Board, side: str) -> set[str]:
    """Every enemy-controlled hex (7.12). A second zone in a hex adds nothing (7.14).

    A neutral's zones stop at its border (16.11), and whoever crosses that is its enemy.
    """
    zones = _zones_of(board, board.foe(side))
    country, neutral = board.ground.country, board.neutral_countries()
    for unit in board.land_units(NEUTRAL) if neutral else ():
        if (home := country[unit.place]) in neutral and exerts_zone(board, unit):
            zones.update(h for h in zone_around(board, unit.place) if country[h] == home)
    return zones


def is_enemy_controlled(board: Board, hex_: str, side: str) -> bool:
    near = (unit for there in zone_around(board, hex_) for unit in board.enemies_at(there, side))
    return any(exerts_zone(board, unit) for unit in near)
