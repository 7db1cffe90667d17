"""11.6 How to retreat, and 11.7 displacement: which paths are legal."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise

from pbm.engine.letter import IllegalOrderError
from pbm.engine.paths import Links, Path
from pbm.engine.play import cached
from pbm.games.moscow import airbases, hovercraft, restrictions, zones
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.counters import Mark
from pbm.wargame.retreat import Party, Ranking, Rear, Withdrawal


def check_shape(board: Board, origin: str, path: Sequence[str], exits: Links) -> None:
    """What no turn of the battle could make legal."""
    for length, (here, there) in enumerate(pairwise((origin, *path)), start=1):
        board.ground.check_step(here, there, "11.62", exits)
        if board.map.distance(origin, there) != length:
            away = [t for t in exits[here] if board.map.distance(origin, t) == length]
            way_out = f"after {here} it can go to {' '.join(away)}" if away else f"stop at {here}"
            raise IllegalOrderError("11.64", f"{there} leads no further from {origin}", way_out)


def rear_of(board: Board, side: str, ranking: Ranking, *, cornered: bool = False) -> Rear:
    """If a side's units are `cornered`, neutrals are part of the ground behind them."""
    return Rear(
        board.map,
        ways_out=cache(partial(_ways_out, board, side, cornered)),
        stack_at=cache(lambda hex_: tuple(names(board.land_at(hex_)))),
        ranking=cache(ranking),
        has_air=cache(lambda hex_: any(unit.side == side for unit in board.grounded_at(hex_))),
        air_can_leave=partial(_air_can_leave, board),
    )


@cached
def _air_can_leave(board: Board, bases: tuple[str, ...]) -> bool:
    """11.72"""
    air = [unit for base in bases for unit in board.grounded_at(base)]
    return airbases.can_all_rebase(board, air, bases)


def _ways_out(board: Board, side: str, cornered: bool, hex_: str, party: Party) -> list[str]:
    """11.61, 11.62, 7.2: no enemy unit, no enemy zone, no closed hexside or border."""
    units = [board.unit(name) for name in party]
    if any(Mark.MOBILIZING in unit.marks for unit in units):  # 15.32
        return []
    closed = {c for u in units for c in restrictions.closed_to_retreat(board, u, cornered=cornered)}
    held, controlled = _held_against(board, side), zones.enemy_zones(board, side)
    return [
        there
        for there in hovercraft.exits(board, *units)[hex_]
        if not (there in held or there in controlled or board.ground.country[there] in closed)
        and not hovercraft.bars(board, units, there)
    ]


@cached
def _held_against(board: Board, side: str) -> set[str]:
    return board.closed_hexes(side) | board.allied_hexes(side)


def check_path(board: Board, ways: Withdrawal, path: Path, *, cornered: bool) -> None:
    if path in ways.paths:
        return
    way_out = f"a legal path is {' '.join(ways.paths[0])}" if ways.paths else "there is none"
    if len(path) != ways.length:
        hexes = "hex" if ways.length == 1 else "hexes"
        message = f"the retreat is of {ways.length} {hexes}, and the path has {len(path)}"
        raise IllegalOrderError("11.64", message, way_out)
    units = [board.unit(name) for name in ways.party]
    check_shape(board, ways.origin, path, hovercraft.exits(board, *units))
    for hex_ in path:
        if hex_ in _held_against(board, units[0].side):
            raise IllegalOrderError("5.12", f"{hex_} holds units that are not yours", way_out)
        if hex_ in zones.enemy_zones(board, units[0].side):
            raise IllegalOrderError("11.61", f"{hex_} is in an enemy zone of control", way_out)
    restrictions.check_may_retreat(board, units, path, way_out, cornered=cornered)
    if not any(ways.plans(path)):
        raise IllegalOrderError("11.72", "the units in its way cannot be displaced", way_out)
    raise IllegalOrderError("11.63", "another path displaces fewer stacks, or none", way_out)
