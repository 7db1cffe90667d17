"""4.2 and 11.1 Air missions against land units."""

from collections.abc import Mapping

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import ALOFT, ELIMINATED, Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Airborne, Flown
from pbm.games.moscow.model.orders import Abort, Drop, Fly
from pbm.games.moscow.rules import neutrals, restrictions, special_units, supply, weather
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.supply import IsSupplied


def flying(board: Board, side: str) -> list[Unit]:
    mission = Mark.MISSION
    return [unit for unit in board.units_of(side) if mission in unit.marks]


def stacks(board: Board, side: str) -> dict[str, list[Unit]]:
    """The side's units over each hex, top first. Escorts fly above the rest (8.22, 13.21)."""

    def height(unit: Unit) -> tuple[str, bool, int]:
        is_escorted = board.counter(unit).kind == "bomber" or not board.is_air(unit)
        return unit.marks[Mark.MISSION], is_escorted, unit.marks[Mark.TIER]

    over: dict[str, list[Unit]] = {}
    for unit in sorted(flying(board, side), key=height):
        over.setdefault(unit.marks[Mark.MISSION], []).append(unit)
    return over


def supplied_air(board: Board, side: str) -> IsSupplied:
    return supply.as_of_now(board, side, board.air_units(side))


def is_in_range(board: Board, unit: Unit, hex_: str) -> bool:
    return airbases.flight_distance(board, unit.place, hex_) <= board.counter(unit).range


def check_can_reach(board: Board, unit: Unit, hex_: str, supplied: IsSupplied) -> None:
    """What a mission and an interception both need."""
    if not board.is_air(unit):
        raise IllegalOrderError("4.2", f"{unit.id} is not an air unit", "leave it out")
    if not supplied(unit.id):
        raise IllegalOrderError("6.32", f"{unit.id} is out of supply", "it can only ferry")
    if airbases.flight_distance(board, unit.place, hex_) >= airbases.OUT_OF_REACH:
        message = f"{unit.id} is in {unit.place}, from which no mission is flown"
        raise IllegalOrderError("9.6", message, "ferry it to the map")
    if not is_in_range(board, unit, hex_):
        distance = airbases.flight_distance(board, unit.place, hex_)
        message = f"{hex_} is {distance} hexes from {unit.id} at {unit.place}"
        raise IllegalOrderError("3.34", message, f"its range is {board.counter(unit).range}")
    restrictions.check_may_enter(board, unit, hex_)
    weather.check_can_fly(board, unit, hex_)
    neutrals.check_airspace(board, unit, hex_, board.counter(unit).range)


def has_target(board: Board, side: str, hex_: str) -> bool:
    return bool(board.targets_at(hex_, side)) or hex_ in special_units.hostile_ships(board, side)


def fly(board: Board, side: str, order: Fly, supplied: IsSupplied) -> None:
    """`supplied` is as the Land Movement Phase began (4.2)."""
    with board.judging(order):
        is_drop_zone = any(board.is_dropping(u) for u in stacks(board, side).get(order.hex, ()))
        if not has_target(board, side, order.hex) and not is_drop_zone:
            message = f"there is no enemy land unit in {order.hex} to attack"
            raise IllegalOrderError("4.2", message, "fly to a hex that holds one, or to a drop")
        flight: dict[str, int] = {}
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(side, name, "4.2")
                _check_is_ready(board, unit, flight)
                check_can_reach(board, unit, order.hex, supplied)
                board.special.check_may_attack(board, unit)
                flight[name] = board.counter(unit).range
        if flight:
            take_off(board, side, order, flight)


def _check_is_ready(board: Board, unit: Unit, flight: Mapping[str, int]) -> None:
    if board.counter(unit).kind == "airborne":
        raise IllegalOrderError("4.2", f"{unit.id} is not an air unit", "use `drop`")
    if Mark.FERRIED in unit.marks:
        raise IllegalOrderError("9.4", f"{unit.id} has ferried this turn", "it can fly next turn")
    if board.mission(unit) or unit.id in flight:
        raise IllegalOrderError("11.14", f"{unit.id} has two missions", "choose one")


def take_off(board: Board, side: str, order: Fly | Drop, ranges: Mapping[str, int]) -> None:
    board.special.hostile_act(board, side, order)
    for name, reach in ranges.items():
        if (base := board.unit(name).place) in board.map.hexes:
            neutrals.fly_over(board, side, base, order.hex, reach, order)
            neutrals.strike(board, side, order.hex, order)
    # 16.42: a violation can catch a unit on its base.
    flight = [name for name in ranges if board.unit(name).place not in (ALOFT, ELIMINATED)]
    above = len(stacks(board, side).get(order.hex, []))
    changes = []
    for tier, name in enumerate(flight, start=above + 1):  # 8.12: any number may stack
        changes += [events.mark(name, Mark.MISSION, order.hex), events.mark(name, Mark.TIER, tier)]
    kind = Flown if isinstance(order, Fly) else Airborne
    if flight:
        board.emit(kind(units=flight, hex=order.hex), order.rule, changes)


def abort(board: Board, side: str, order: Abort) -> None:
    for name in order.units:
        with board.judging(order):
            unit = board.in_play(side, name, "4.2")
            if not board.mission(unit):
                others = listing(u.id for u in flying(board, side))
                way_out = f"you can abort {others}" if others else "drop this line"
                raise IllegalOrderError("4.2", f"{name} is not flying a mission", way_out)
            airbases.return_to_base(board, [unit], "aborted")


def escorts_return(board: Board, side: str) -> None:
    """11.15: when the Interception Phase ends, only units that can bomb stay over a target."""
    air = [unit for unit in flying(board, side) if board.is_air(unit)]
    over_land = {unit.id for unit in air if has_target(board, side, unit.marks[Mark.MISSION])}
    escorts = [unit for unit in air if not board.counter(unit).attack or unit.id not in over_land]
    airbases.return_to_base(board, escorts, "escort")
