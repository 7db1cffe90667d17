"""13.2 Airborne units. One in the air keeps its room at its base, as an air unit does."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import airbases, arrival, missions, restrictions, stacking
from pbm.games.moscow.board import Board
from pbm.games.moscow.marches import March
from pbm.games.moscow.orders import Drop

RANGE_BY_NATION, RANGE_BY_ALLIANCE = {"US": 97, "WG": 75}, {"Soviet": 57, "Chinese": 40}  # 13.24
DROPS_A_TURN = {"Soviet": 3, "Chinese": 1}  # 13.25


def range_of(board: Board, unit: Unit) -> int:
    """A Pact division that has gone over to the US Player still has Soviet aircraft."""
    nation = board.nation(unit)
    return RANGE_BY_NATION.get(nation) or RANGE_BY_ALLIANCE[board.scenario.nations[nation].alliance]


def is_ready(board: Board, unit: Unit) -> bool:
    return board.counter(unit).kind == "airborne" and unit.place in board.ground.airbases


def dropping(board: Board, side: str) -> list[Unit]:
    return [unit for unit in missions.flying(board, side) if not board.is_air(unit)]


def drop(march: March, order: Drop, *, airlifted: bool) -> None:
    board, side = march.board, march.marching.side
    for name in order.units:
        with board.judging(order):
            unit = march.take(name)
            if not is_ready(board, unit) or name not in march.marching.supplied:
                message = f"{name} is not an airborne unit that starts in supply on an airbase"
                raise IllegalOrderError("13.21", message, "use `move`")
            _check_aircraft(board, unit, airlifted=airlifted)
            _check_target(board, unit, order.hex)
            missions.take_off(board, side, order, {name: range_of(board, unit)})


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
    if board.strangers_at(hex_, unit.side):
        restrictions.check_may_attack(board, unit)
    if hex_ == unit.place:
        raise IllegalOrderError("13.21", f"{unit.id} is in {hex_} already", "drop this line")
    if (distance := board.map.distance(unit.place, hex_)) > range_of(board, unit):
        message = f"{hex_} is {distance} hexes from {unit.id} at {unit.place}"
        raise IllegalOrderError("13.24", message, f"its range is {range_of(board, unit)}")
    others = [other for other in dropping(board, unit.side) if board.mission(other) == hex_]
    stacking.check_room(board, hex_, [*others, unit])


def land_unopposed(board: Board, units: Sequence[Unit]) -> None:
    """13.22, 13.23: those over a hex without enemy units come down, with no zone as yet."""
    for name in (unit.id for unit in units):
        unit = board.unit(name)
        if (hex_ := board.mission(unit)) and not board.strangers_at(hex_, unit.side):
            changes = [events.mark(name, mark, None) for mark in ("mission", "tier")]
            board.emit("step", "13.23", [*changes, events.mark(name, "dropped")])
            if stacking.has_room(board, hex_, [unit]):
                arrival.go(board, [board.unit(name)], (hex_,), "dropped", "13.22")
            else:
                board.eliminate([board.unit(name)], "8.0", "overstacked")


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
    if landed := [unit for unit in board.land_units(side) if "dropped" in unit.marks]:
        board.emit("step", "13.23", [events.mark(unit.id, "dropped", None) for unit in landed])
