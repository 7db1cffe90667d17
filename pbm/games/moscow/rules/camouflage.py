"""14.0 Camouflage: which units of a stack the other sides cannot see."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.orders import Top
from pbm.games.moscow.model.scenario import UNKNOWN
from pbm.games.moscow.rules import zones
from pbm.games.moscow.rules.combat import untried

TERRAIN = ("forest", "heavy-forest", "rough", "urban")


@dataclass(frozen=True)
class Cover:
    """A stack that hides some of its units."""

    top: Unit
    hidden: Sequence[Unit]
    has_zone: bool
    """The enemy must know that, to move."""


def is_unseen(board: Board, unit: Unit) -> bool:
    """On a side's view: one of the blanks that stand for an enemy's hidden units."""
    return board.nation(unit) == UNKNOWN


def seen(board: Board, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if not is_unseen(board, unit)]


def drop_blanks(board: Board, hex_: str) -> None:
    """For a rehearsal, which takes a battle as won."""
    if blanks := [unit for unit in board.position.at(hex_) if is_unseen(board, unit)]:
        board.change(*(events.remove(unit.id) for unit in blanks), rule="14.0")


def covers(board: Board, side: str) -> Iterator[Cover]:
    """A stack that would fall to a zone of control has no defense to hide."""
    stacks: dict[str, list[Unit]] = {}
    for unit in board.land_units(side):
        if board.map.hexes[unit.place].terrain in TERRAIN:
            stacks.setdefault(unit.place, []).append(unit)
    for stack in stacks.values():
        if len(stack) == 1 or untried.is_helpless(board, stack):
            continue
        if len(seen(board, stack)) < len(stack):  # it is on a view, and masked already
            continue
        top, *beneath = sorted(stack, key=lambda unit: _height(board, unit))
        hidden = [u for u in beneath if Mark.SHOWN not in u.marks and not board.counter(u).is_hq]
        if hidden:
            yield Cover(top, hidden, any(zones.exerts_zone(board, unit) for unit in stack))


def _height(board: Board, unit: Unit) -> tuple[bool, bool, str]:
    """On top is the HQ (10.3), or else the owner's choice, or else the first by name."""
    return not board.counter(unit).is_hq, Mark.TOP not in unit.marks, unit.id


def show(board: Board, units: Iterable[Unit]) -> None:
    if not board.has_fog:
        return
    able = [u for u in seen(board, units) if u.place in board.ground.land and not board.is_air(u)]
    if fresh := sorted({unit.id for unit in able if Mark.SHOWN not in board.unit(unit.id).marks}):
        board.change(*(events.mark(name, Mark.SHOWN) for name in fresh), rule="14.0")


def take_cover(board: Board) -> None:
    board.unmark(board.position.units.values() if board.has_fog else (), Mark.SHOWN, "14.0")


def put_on_top(board: Board, side: str, orders: Sequence[Top]) -> None:
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(side, name, "14.0")
                _check_can_be_top(board, unit)
                stack = board.land_at(unit.place)
                if any(board.counter(other).is_hq for other in stack if other != unit):
                    board.warn(order, "14.0", f"{name} stays beneath the HQ in {unit.place}")
                changes = [
                    events.mark(other.id, Mark.TOP, other == unit or None) for other in stack
                ]
                board.change(*changes, rule="14.0")


def _check_can_be_top(board: Board, unit: Unit) -> None:
    if not board.has_fog:
        raise IllegalOrderError("14.0", "this game is played without fog", "drop this line")
    if unit.place not in board.ground.land or unit not in board.land_at(unit.place):
        raise IllegalOrderError("14.0", f"{unit.id} is not a land unit on the map", "leave it out")
