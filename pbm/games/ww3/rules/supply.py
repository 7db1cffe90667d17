"""9.0 Land supply, and 18.2 the US points whose link with home is broken."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from pbm.engine.grid.paths import spread
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters
from pbm.games.ww3.model.board import Board, Ground, HexSet, ids
from pbm.games.ww3.model.counters import LAND, SD, SUPPLY, Mark
from pbm.games.ww3.model.scenario import NEUTRAL, WEST
from pbm.games.ww3.rules import pipelines, zones

LEAP = 3  # 9.2.2, 9.2.3
PHASES_OF_GRACE = 2  # 9.3.2: whichever sides' they are


def is_ruined(board: Board, hex_: str) -> bool:
    return f"ruined:{hex_}" in board.position.tracks  # 23.3.3


def sources(board: Board, side: str) -> list[str]:
    """9.1. Industry that has no oil still supplies (18.1.5)."""
    held = (hex_ for hex_ in sorted(board.ground.industry) if board.holder(hex_) == side)
    return [hex_ for hex_ in held if not (board.is_struck(hex_) or is_ruined(board, hex_))]


def _blocked(board: Board, side: str) -> HexSet:
    """9.4.1"""
    enemies = board.troop_hexes(*board.foes(side)) if board.predates(2) else board.enemy_hexes(side)
    return enemies | zones.unopposed_zones(board, side) | board.neutral_land()


def reached_from(board: Board, side: str, starts: Iterable[str]) -> HexSet:
    ground, blocked, ports = board.ground, _blocked(board, side), board.ports(side)
    depots = {hex_ for hex_ in ground.communications if not board.is_struck(hex_)}
    depots |= {unit.place for unit in board.on_map(side, SUPPLY)}  # 9.2.3
    crossings = frozenset(ports & shore for shore in pipelines.shores(board, side))
    return _trace(ground, frozenset(starts), blocked, frozenset(depots), crossings)


@lru_cache(maxsize=64)
def _trace(
    ground: Ground, starts: HexSet, blocked: HexSet, depots: HexSet, crossings: frozenset[HexSet]
) -> HexSet:
    """9.2.5: a route leaps up to three hexes at a time, and one Blocked hexside in a leap.

    Each of the `crossings` holds the ports that one pipeline joins.
    """

    def onward(state: tuple[str, int, bool]) -> Iterator[tuple[str, int, bool]]:
        here, leapt, climbed = state
        joined = (port for ports in crossings if here in ports for port in ports - blocked)
        yield from ((port, 0, False) for port in joined)  # 9.2.4
        for there in ground.exits[here] if leapt < LEAP else ():
            climbs = ground.is_mountain(here, there)
            if there in blocked or (climbs and climbed):  # 9.4.1
                continue
            yield (there, 0, False) if there in depots else (there, leapt + 1, climbs or climbed)

    reached = spread(((hex_, 0, False) for hex_ in starts - blocked), onward)
    return frozenset(hex_ for hex_, _, _ in reached)


@cached
def network(board: Board, side: str) -> HexSet:
    return reached_from(board, side, sources(board, side))


def is_supplied(board: Board, unit: Unit) -> bool:
    """For land units, CDs and ASWs (16.0)."""
    return has_route(board, unit) and not is_cut_off(board, unit)  # 18.2


def has_route(board: Board, unit: Unit) -> bool:
    """Or needs none."""
    if unit.side == NEUTRAL or counters.kind(unit) == SD:  # 9.1.3, 11.3
        return True
    if board.nation(unit).home_supply and board.is_at_home(unit):  # 9.1.4, 9.1.5, 11.2
        return True
    if unit.marks.get(Mark.LANDED) == board.turn:  # 5.5.5
        return True
    return unit.place in network(board, unit.side)


def _unsupplied(board: Board) -> list[Unit]:
    """A broken link with the US has a time limit of its own (18.0)."""
    is_fed = is_supplied if board.predates(2) else has_route
    units = (unit for side in board.sides for unit in board.on_map(side, LAND))
    return [unit for unit in units if not is_fed(board, unit)]


def starving(board: Board, side: str) -> list[Unit]:
    """Those that have been out of supply since this Land Combat Phase began."""
    return [u for u in _unsupplied(board) if u.side == side and Mark.UNSUPPLIED in u.marks]


def _forget_hunger(board: Board, still_hungry: Sequence[Unit]) -> None:
    marked = [unit for unit in board.position.units.values() if Mark.UNSUPPLIED in unit.marks]
    board.mark([unit for unit in marked if unit not in still_hungry], Mark.UNSUPPLIED, None)


def begin_combat_phase(board: Board) -> None:
    hungry = _unsupplied(board)
    _forget_hunger(board, hungry)
    board.mark((unit for unit in hungry if Mark.UNSUPPLIED not in unit.marks), Mark.UNSUPPLIED, 0)


def end_combat_phase(board: Board) -> None:
    """9.3.2: only a phase counts through the whole of which a unit was out of supply."""
    hungry = [unit for unit in _unsupplied(board) if Mark.UNSUPPLIED in unit.marks]
    _forget_hunger(board, hungry)
    for unit in hungry:
        board.mark([unit], Mark.UNSUPPLIED, unit.marks[Mark.UNSUPPLIED] + 1)
    limit = len(board.sides) if board.predates(2) else PHASES_OF_GRACE
    starved = [u for u in board.surviving(ids(hungry)) if u.marks[Mark.UNSUPPLIED] >= limit]
    board.eliminate(starved, "9.3.2", "starved")


def is_cut_off(board: Board, unit: Unit) -> bool:
    if unit.counter != counters.counter("US", LAND) or unit.marks.get(Mark.LANDED) == board.turn:
        return False  # 5.5.5
    return board.ground.country[unit.place] in pipelines.cut_off_countries(board)


def cut_off_units(board: Board) -> list[Unit]:
    return [unit for unit in board.on_map(WEST, LAND) if is_cut_off(board, unit)]


def stranded(board: Board, side: str) -> list[Unit]:
    """Those that the side's Land Movement Phase has not brought out."""
    return [u for u in cut_off_units(board) if u.side == side and Mark.UNLINKED in u.marks]
