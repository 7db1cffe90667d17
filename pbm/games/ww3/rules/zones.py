"""6.0 and 13.1 Zones of control: on land, in the air and at sea."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from pbm.engine.grid.paths import spread
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import Board, Ground, HexSet
from pbm.games.ww3.model.counters import ASW, CD, FLEETS, LAND, SD, TROOPS, Mark
from pbm.games.ww3.model.scenario import NEUTRAL
from pbm.wargame.zones import Stopping, covered

STOPPING = Stopping(on_entering="5.2.4", zone_to_zone="5.2.2")
AIRCRAFT_REACH = 2  # 13.1
_WATCHERS = (*FLEETS, CD, ASW, LAND)


def land_zone(board: Board, unit: Unit) -> list[str]:
    """6.0. A neutral's is felt only by one who has crossed its border (6.6.2)."""
    if Mark.ZONELESS in unit.marks:
        return []
    around, country = board.ground.open_exits(unit.place), board.ground.country
    if counters.kind(unit) == SD or unit.side == NEUTRAL:  # 6.6.1
        return [hex_ for hex_ in around if country[hex_] in board.nation(unit).countries]
    return around


@cached
def enemy_zones(board: Board, side: str, ignoring: Collection[str] = ()) -> HexSet:
    """`ignoring` holds the hexes of units that are to be overrun (5.6.3)."""
    units = (u for other in (*board.foes(side), NEUTRAL) for u in board.on_map(other, *TROOPS))
    zoneless = Mark.ZONELESS
    alike = {(u.place, u.counter, zoneless in u.marks): u for u in units if u.place not in ignoring}
    return covered(alike.values(), lambda unit: land_zone(board, unit))


def unopposed_zones(board: Board, side: str) -> HexSet:
    """6.3.2, 6.4.2: for retreats and supply, a friendly land unit cancels the zone in its hex."""
    return enemy_zones(board, side) - board.troop_hexes(side)


def sea_zone(board: Board, unit: Unit) -> HexSet:
    """The hexes in which a unit bears on ships. For mobile land points, their Air Zone (6.5)."""
    face = counters.face(unit)
    if face == "ASWD" or Mark.ZONELESS in unit.marks or counters.kind(unit) not in _WATCHERS:
        return frozenset()  # 13.1, 15.4.2
    return _sea_zone(board.ground, unit.place, "air" if counters.has_aircraft(unit) else face)


@lru_cache(maxsize=4096)
def _sea_zone(ground: Ground, hex_: str, face: str) -> HexSet:
    around = ground.neighbours
    if face == LAND:  # 6.5.2
        return ground.water & {hex_, *(t for t in around[hex_] if not ground.is_mountain(hex_, t))}
    if face == "air":
        return frozenset(spread([hex_], lambda h: ground.water & set(around[h]), AIRCRAFT_REACH))
    return frozenset((hex_, *ground.lanes[hex_]))


def sea_zones(board: Board, units: Iterable[Unit]) -> HexSet:
    return frozenset[str]().union(*{sea_zone(board, unit) for unit in units})


def watchers(board: Board, side: str) -> list[Unit]:
    """The side's units that could have a zone at sea."""
    return board.on_map(side, *_WATCHERS)


def is_airborne(unit: Unit) -> bool:
    """Whether its zone at sea is an Air Zone (5.5.2)."""
    return counters.kind(unit) == LAND or counters.has_aircraft(unit)
