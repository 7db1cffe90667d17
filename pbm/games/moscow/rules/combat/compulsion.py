"""19.16 and 20.2 Compulsory attacks. On the NATO Front a unit must first close with the enemy."""

from collections.abc import Collection, Iterator

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.grid.paths import spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.charts import POINT
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Bound
from pbm.games.moscow.model.orders import Drop, Move
from pbm.games.moscow.rules import restrictions, stacking
from pbm.games.moscow.rules.movement.land_movement import Marching

NEAR = 2 * POINT


def bound_units(marching: Marching) -> list[Unit]:
    """Those that could attack, and are next to an enemy unit or within two points of its hex."""
    board, side = marching.board, marching.side
    if not (board.special.must_close and board.special.must_attack(board, side)):
        return []
    enemies = board.enemy_hexes(side)
    steps = max(NEAR // board.ground.cheapest_step, 1)
    front = spread(enemies, board.map.neighbours.__getitem__, steps)
    able = (u for u in board.land_units(side) if u.place in front and board.counter(u).attack)
    return [
        unit
        for unit in able
        if not restrictions.why_tied(unit)
        and (_targets(board, unit.place, enemies) or marching.could_reach(unit, enemies, NEAR))
    ]


def _targets(board: Board, hex_: str, enemies: Collection[str]) -> list[str]:
    return [there for there in board.ground.exits[hex_] if there in enemies]


def bind(marching: Marching) -> list[Unit]:
    """At the start of the Land Movement Phase."""
    if units := bound_units(marching):
        changes = [events.mark(unit.id, Mark.BOUND) for unit in units]
        marching.board.emit(Bound(units=names(units)), "19.16", changes)
    return units


def shirkers(marching: Marching, bound: list[Unit]) -> Iterator[tuple[Unit, list[str]]]:
    """Each bound unit, as it began, that has not closed, with the hexes that had room for it."""
    board = marching.board
    enemies = board.enemy_hexes(marching.side)
    for unit in bound:
        now = board.unit(unit.id)
        if now.place not in board.ground.land or board.mission(now) in enemies:
            continue
        if _is_needed_in_place(board, unit):
            continue
        if board.mission(now) or not _targets(board, now.place, enemies):
            reach = [unit.place, *marching.destinations(unit, board.neutral_hexes_for(unit))]
            front = [hex_ for hex_ in reach if _targets(board, hex_, enemies)]
            if free := [hex_ for hex_ in front if stacking.has_room(board, hex_, [now])]:
                yield unit, sorted(free, key=lambda h: (board.map.distance(unit.place, h), h))


def _is_needed_in_place(board: Board, unit: Unit) -> bool:
    """8.11: an HQ cannot leave a fourth unit behind, and these have no way to follow it."""
    tied = [other for other in board.land_at(unit.place) if restrictions.why_tied(other)]
    return board.counter(unit).is_hq and len(tied) > board.scenario.stacking


def check_closed(marching: Marching, bound: list[Unit], halted: Board) -> None:
    """A unit is excused only if every hex from which it could attack is out of reach, or full.

    `halted` is the board before helpless units fell (11.94), whose room nobody could have used.
    """
    board = marching.board
    faulty = (fault.order for fault in board.faults if not fault.carried_out)
    # A unit whose own move was faulty has stayed behind only for that reason.
    stuck = {name for order in faulty if isinstance(order, Move | Drop) for name in order.units}
    for unit, hexes in shirkers(marching, [unit for unit in bound if unit.id not in stuck]):
        with board.judging(None):
            if free := [hex_ for hex_ in hexes if stacking.has_room(halted, hex_, [unit])]:
                message = f"{unit.id} starts near the enemy, and must end next to him to attack"
                way_out = f"there is room at {listing(free[:3], 'or')}"
                raise IllegalOrderError("19.16", message, way_out)


def duties(board: Board, side: str) -> dict[str, list[str]]:
    """The hexes that each bound unit could attack now."""
    enemies = board.enemy_hexes(side)
    found = {}
    for unit in board.units_of(side) if board.special.must_attack(board, side) else ():
        can_fight = board.counter(unit).attack and not board.is_air(unit)
        is_bound = can_fight and board.special.is_compelled(board, unit)
        if is_bound and restrictions.may_attack(board, unit):
            over = board.mission(unit)
            hexes = [over] if over else _targets(board, unit.place, enemies)
            found[unit.id] = [hex_ for hex_ in hexes if hex_ in enemies]
    return {name: hexes for name, hexes in found.items() if hexes}


def check_attacking(
    board: Board, owed: dict[str, list[str]], committed: Collection[str], bombed: Collection[str]
) -> None:
    """A hex under nuclear attack cannot be attacked again (12.0), so it binds nobody."""
    for name, hexes in owed.items():
        with board.judging(None):
            if name not in committed and (free := [h for h in hexes if h not in bombed]):
                way_out = f"add it to an attack on {listing(free, 'or')}"
                message = f"{name} must attack this turn"
                raise IllegalOrderError(board.special.compulsion, message, way_out)
