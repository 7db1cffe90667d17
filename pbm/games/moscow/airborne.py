"""13.2 Airborne units. One in the air keeps its room at its base, as an air unit does."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import airbases, arrival, missions, restrictions, stacking, zero_strength
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.marches import March
from pbm.games.moscow.orders import Drop

RANGES, SOVIET_ALLIED_RANGE = {"US": 97, "WG": 75, "PRC": 40}, 57  # 13.24
DROPS_A_TURN = {"Soviet": 3, "Chinese": 1}  # 13.25


def range_of(board: Board, unit: Unit) -> int:
    """A Pact division that has gone over to the US Player still has Soviet aircraft."""
    return RANGES.get(board.nation(unit), SOVIET_ALLIED_RANGE)


def is_ready(board: Board, unit: Unit) -> bool:
    box = board.scenario.grid.get(unit.place)
    if box and box.drops_on and board.nation(unit) == "US":  # 13.26
        return board.kind(unit) == "airborne"
    return board.kind(unit) == "airborne" and unit.place in board.ground.airbases


def can_reach(board: Board, unit: Unit, hex_: str) -> bool:
    if box := board.scenario.grid.get(unit.place):  # 13.26
        return board.ground.sheet_of(hex_) in box.drops_on
    return board.map.distance(unit.place, hex_) <= range_of(board, unit)


def dropping(board: Board, side: str) -> list[Unit]:
    return [unit for unit in missions.flying(board, side) if not board.is_air(unit)]


def drop(march: March, order: Drop, *, airlifted: bool) -> None:
    board, side = march.board, march.marching.side
    for name in order.units:
        with board.judging(order):
            unit = march.take(name)
            _check_start(board, unit, is_supplied=march.marching.is_supplied(name))
            _check_aircraft(board, unit, airlifted=airlifted)
            _check_target(board, unit, order.hex)
            missions.take_off(board, side, order, {name: range_of(board, unit)})
    # 11.94: a division that takes off no longer guards an HQ.
    zero_strength.warn_of_exposed(board, side, {})
    zero_strength.sweep(board)


def _check_start(board: Board, unit: Unit, *, is_supplied: bool) -> None:
    if board.counter(unit).kind != "airborne":
        raise IllegalOrderError("13.21", f"{unit.id} is not an airborne unit", "use `move`")
    if not is_ready(board, unit):
        message = f"{unit.id} at {unit.place} is not on an airbase"
        raise IllegalOrderError("13.21", message, "march it to one, and drop it next turn")
    if not is_supplied:
        raise IllegalOrderError("13.21", f"{unit.id} is out of supply", "it can only march")


def _check_aircraft(board: Board, unit: Unit, *, airlifted: bool) -> None:
    alliance = board.alliance(unit.side)
    if alliance == "Soviet" and airlifted:
        message = "the Soviet Player cannot drop in a turn in which he uses air transport"
        raise IllegalOrderError("13.25", message, "keep `drop` or `airlift`")
    if len(dropping(board, unit.side)) == DROPS_A_TURN.get(alliance):
        message = f"{unit.id} is one more than the {DROPS_A_TURN[alliance]} that may drop in a turn"
        raise IllegalOrderError("13.25", message, "leave it for the next turn")


def _check_target(board: Board, unit: Unit, hex_: str) -> None:
    board.ground.check_land(hex_, "13.21")
    restrictions.check_may_enter(board, unit, hex_)
    restrictions.check_may_stop(board, unit, hex_)
    if hex_ in board.hexes_at_peace(unit.side):
        raise IllegalOrderError(
            "20.4", f"the units in {hex_} have sued for peace", "drop beside them"
        )
    if board.strangers_at(hex_, unit.side):
        restrictions.check_may_attack(board, unit)
    if hex_ == unit.place:
        raise IllegalOrderError("13.21", f"{unit.id} is in {hex_} already", "drop this line")
    if not can_reach(board, unit, hex_):
        raise _too_far(board, unit, hex_)
    others = [other for other in dropping(board, unit.side) if board.mission(other) == hex_]
    stacking.check_room(board, hex_, [*others, unit])


def _too_far(board: Board, unit: Unit, hex_: str) -> IllegalOrderError:
    if box := board.scenario.grid.get(unit.place):
        way_out = f"it can drop on the {listing(box.drops_on, 'or')} map"
        return IllegalOrderError(
            "13.26", f"{unit.id} cannot reach {hex_} from {unit.place}", way_out
        )
    message = (
        f"{hex_} is {board.map.distance(unit.place, hex_)} hexes from {unit.id} at {unit.place}"
    )
    return IllegalOrderError("13.24", message, f"its range is {range_of(board, unit)}")


def land_unopposed(board: Board, units: Sequence[Unit]) -> None:
    """13.22, 13.23: those over a hex without enemy units come down, with no zone as yet."""
    for unit in units:
        hex_ = board.mission(board.unit(unit.id))
        if not hex_ or board.strangers_at(hex_, unit.side):
            continue
        if stacking.has_room(board, hex_, [unit]):
            changes = [events.mark(unit.id, mark, None) for mark in (Mark.MISSION, Mark.TIER)]
            board.change(*changes, events.mark(unit.id, Mark.DROPPED), rule="13.23")
            arrival.go(board, [board.unit(unit.id)], (hex_,), "dropped", "13.22")
        else:
            airbases.return_to_base(board, [unit], "idle")


class Touchdown(Action[Board]):
    """13.22: airborne units that attacked a hex land in it, or are lost if it is still held."""

    name = "touchdown"
    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        land_unopposed(board, board.surviving(self.units))
        aloft = [unit for unit in board.surviving(self.units) if board.mission(unit)]
        board.eliminate(aloft, "13.22", "failed-drop")


def end_drops(board: Board, side: str) -> None:
    """As the Combat Phase ends. A unit that made no attack lands if it can, or flies home."""
    land_unopposed(board, dropping(board, side))
    airbases.return_to_base(board, dropping(board, side), "idle")
    if landed := [unit for unit in board.land_units(side) if Mark.DROPPED in unit.marks]:
        board.change(*(events.mark(unit.id, Mark.DROPPED, None) for unit in landed), rule="13.23")
