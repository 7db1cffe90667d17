"""7.0 Zones of control."""

from pbm.engine.position import Unit
from pbm.games.moscow.board import Board


def exerts_zone(board: Board, unit: Unit) -> bool:
    counter = board.counter(unit)
    return not counter.is_air and not counter.is_hq  # 7.0, 10.11


def zone_around(board: Board, hex_: str) -> list[str]:
    """7.13: a zone stops at blocked hexsides and major rivers."""
    exits = board.ground.exits[hex_]
    return [there for there in exits if "major-river" not in board.map.between(hex_, there)]


def enemy_zones(board: Board, side: str) -> set[str]:
    """Every enemy-controlled hex. A second zone in a hex adds nothing (7.14)."""
    foes = board.land_units(board.foe(side))  # 7.12
    sources = {unit.place for unit in foes if exerts_zone(board, unit)}
    return {hex_ for source in sources for hex_ in zone_around(board, source)}


def is_enemy_controlled(board: Board, hex_: str, side: str) -> bool:
    near = (unit for there in zone_around(board, hex_) for unit in board.enemies_at(there, side))
    return any(exerts_zone(board, unit) for unit in near)
