"""4.2 and 11.1 Air missions against land units."""

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import airbases
from pbm.games.moscow.board import Board
from pbm.games.moscow.orders import Abort, Fly
from pbm.games.moscow.supply import Supply


def flying(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.air_units(side) if board.mission(unit)]


def stacks(board: Board, side: str) -> dict[str, list[Unit]]:
    """The side's air units over each hex, top first. Bombers fly beneath their escorts (8.22)."""

    def height(unit: Unit) -> tuple[str, bool, int]:
        return unit.marks["mission"], board.counter(unit).kind == "bomber", unit.marks["tier"]

    over: dict[str, list[Unit]] = {}
    for unit in sorted(flying(board, side), key=height):
        over.setdefault(unit.marks["mission"], []).append(unit)
    return over


def supplied_air(board: Board, side: str) -> set[str]:
    supply = Supply(board, side)
    return {unit.id for unit in board.air_units(side) if supply.reaches(unit)}


def is_in_range(board: Board, unit: Unit, hex_: str) -> bool:
    return airbases.flight_distance(board, unit.place, hex_) <= board.counter(unit).range


def check_can_reach(board: Board, unit: Unit, hex_: str, supplied: set[str]) -> None:
    """What a mission and an interception both need."""
    if not board.is_air(unit):
        raise IllegalOrderError("4.2", f"{unit.id} is not an air unit", "leave it out")
    if unit.id not in supplied:
        raise IllegalOrderError("6.32", f"{unit.id} is out of supply", "it can only ferry")
    if not is_in_range(board, unit, hex_):
        distance = airbases.flight_distance(board, unit.place, hex_)
        message = f"{hex_} is {distance} hexes from {unit.id} at {unit.place}"
        raise IllegalOrderError("3.34", message, f"its range is {board.counter(unit).range}")


def fly(board: Board, side: str, order: Fly, supplied: set[str]) -> None:
    """`supplied` is as the Land Movement Phase began (4.2)."""
    with board.judging(order):
        if not board.enemies_at(order.hex, side):
            message = f"there is no enemy land unit in {order.hex} to attack"
            raise IllegalOrderError("4.2", message, "fly to a hex that holds one")
        flight: list[str] = []
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(side, name, "4.2")
                _check_is_ready(board, unit, flight)
                check_can_reach(board, unit, order.hex, supplied)
                flight.append(name)
        if flight:
            _take_off(board, side, order, flight)


def _check_is_ready(board: Board, unit: Unit, flight: list[str]) -> None:
    if "ferried" in unit.marks:
        raise IllegalOrderError("9.4", f"{unit.id} has ferried this turn", "it can fly next turn")
    if board.mission(unit) or unit.id in flight:
        raise IllegalOrderError("11.14", f"{unit.id} has two missions", "choose one")


def _take_off(board: Board, side: str, order: Fly, flight: list[str]) -> None:
    board.special.hostile_act(board, side, order)
    above = len(stacks(board, side).get(order.hex, []))
    changes = []
    for tier, name in enumerate(flight, start=above + 1):  # 8.12: any number may stack
        changes += [events.mark(name, "mission", order.hex), events.mark(name, "tier", tier)]
    board.emit("flown", "4.2", changes, units=flight, hex=order.hex)


def abort(board: Board, side: str, order: Abort) -> None:
    for name in order.units:
        with board.judging(order):
            unit = board.in_play(side, name, "4.2")
            if not board.mission(unit):
                others = listing(u.id for u in flying(board, side))
                way_out = f"you can abort {others}" if others else "drop this line"
                raise IllegalOrderError("4.2", f"{name} is not flying a mission", way_out)
            airbases.return_to_base(board, [unit], "aborted")


class EscortsReturn(Action[Board]):
    """11.15: when the Interception Phase ends, only units that can bomb stay over the target."""

    name = "escorts-return"
    side: str

    def run(self, board: Board) -> None:
        escorts = [unit for unit in flying(board, self.side) if not board.counter(unit).attack]
        airbases.return_to_base(board, escorts, "escort")
