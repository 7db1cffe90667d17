"""11.9 Units with no strength."""

from collections.abc import Iterable, Mapping, Sequence

from pbm.engine.figures import listing
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import zones
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.counters import Counter


def is_hollow(board: Board, unit: Unit) -> bool:
    """11.91: a 0-0 unit falls apart in its first combat. An HQ does not (11.94)."""
    counter = board.counter(unit)
    has_strength = counter.attack or counter.defense or counter.is_unknown
    return not (has_strength or _has_other_work(counter) or counter.is_air)


def _has_other_work(counter: Counter) -> bool:
    return counter.is_hq or counter.kind == "cruise missile"


def is_helpless(board: Board, stack: Sequence[Unit]) -> bool:
    """11.93, 11.94, 13.61: only artillery, HQs and missiles, and none with a defense strength."""
    counters = [board.counter(unit) for unit in stack]
    return bool(stack) and all(not c.defense and (_has_other_work(c) or c.attack) for c in counters)


def fall(board: Board, stack: Sequence[Unit], cause: str) -> None:
    rules = {"cruise missile": "13.61", "corps HQ": "11.94", "army HQ": "11.94"}
    board.eliminate(stack, rules.get(board.kind(stack[0]), "11.93"), cause)


def overrun(board: Board, units: Sequence[Unit], entered: Iterable[str]) -> None:
    """Helpless enemies fall as a moving zone of control reaches them."""
    if not any(zones.exerts_zone(board, unit) for unit in units):
        return
    near = {there for here in entered for there in zones.zone_around(board, here)}
    for hex_ in sorted(board.position.held_against(units[0].side, near)):
        if is_helpless(board, stack := board.enemies_at(hex_, units[0].side)):
            fall(board, stack, "overrun")


def exposed(board: Board, side: str) -> list[list[Unit]]:
    """A side's helpless stacks that stand in an enemy zone of control."""
    weak = {unit.place for unit in board.land_units(side) if not board.counter(unit).defense}
    faced = (h for h in sorted(weak) if board.position.held_against(side, board.map.neighbours[h]))
    stacks = ([unit for unit in board.land_at(hex_) if unit.side == side] for hex_ in faced)
    return [
        stack
        for stack in stacks
        if is_helpless(board, stack)
        and zones.is_controlled_by(board, stack[0].place, board.foes(side))
    ]


def warn_of_exposed(board: Board, side: str, last_arrival: Mapping[str, Order]) -> None:
    for stack in exposed(board, side) if board.advises else ():
        where = stack[0].place
        message = f"{listing(names(stack))} will be lost, alone in an enemy zone of control"
        board.alert(last_arrival.get(where), "11.94", f"{message} at {where}")


def sweep(board: Board) -> None:
    """Once a phase or a battle is done, helpless units that were left exposed fall too."""
    for stack in [stack for side in board.sides for stack in exposed(board, side)]:
        fall(board, stack, "overrun")
