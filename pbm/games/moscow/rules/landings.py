"""13.2, 13.7 and 13.8 The units that land: airborne units, Space Marines and marines.

An airborne unit in flight keeps its room at its base, as an air unit does.
"""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow.model.board import COUNTERMIX, Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Enlisted
from pbm.games.moscow.model.orders import Drop, Enlist, Land, Sail
from pbm.games.moscow.rules import restrictions, stacking
from pbm.games.moscow.rules.air import airbases, missions
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.movement import arrival, land_movement
from pbm.games.moscow.rules.supply import Supply, is_marine_on_coast, is_us_marine

RANGES, SOVIET_ALLIED_RANGE = {"US": 97, "WG": 75, "PRC": 40}, 57  # 13.24
DROPS_A_TURN = {"Soviet": 3, "Chinese": 1}  # 13.25

SPACE_BASE = "Eastern-USA"  # 13.71
FIRST_SPACE_TURN = 14
TURNS_WITHOUT_AIR = range(2, 7)

_TRACK = "space-marines"

NO_LANDING = ("broken", "rough", "urban")  # 13.81


def drop_range(board: Board, unit: Unit) -> int:
    """A Pact division that has gone over to the US Player still has Soviet aircraft."""
    return RANGES.get(board.nation(unit), SOVIET_ALLIED_RANGE)


def is_ready_to_drop(board: Board, unit: Unit) -> bool:
    box = board.scenario.grid.get(unit.place)
    if box and box.drops_on and board.nation(unit) == "US":  # 13.26
        return board.kind(unit) == "airborne"
    return board.kind(unit) == "airborne" and unit.place in board.ground.airbases


def can_reach(board: Board, unit: Unit, hex_: str) -> bool:
    if box := board.scenario.grid.get(unit.place):  # 13.26
        return board.ground.sheet_of(hex_) in box.drops_on
    return board.map.distance(unit.place, hex_) <= drop_range(board, unit)


def dropping(board: Board, side: str) -> list[Unit]:
    return [unit for unit in missions.flying(board, side) if not board.is_air(unit)]


def drop(march: land_movement.March, order: Drop, *, airlifted: bool) -> None:
    board, side = march.board, march.marching.side
    for name in order.units:
        with board.judging(order):
            unit = march.take(name)
            _check_start(board, unit, is_supplied=march.marching.is_supplied(name))
            _check_aircraft(board, unit, airlifted=airlifted)
            _check_target(board, unit, order.hex)
            missions.take_off(board, side, order, {name: drop_range(board, unit)})
    # 11.94: a division that takes off no longer guards an HQ.
    untried.warn_of_exposed(board, side, {})
    untried.sweep(board)


def _check_start(board: Board, unit: Unit, *, is_supplied: bool) -> None:
    if board.counter(unit).kind != "airborne":
        raise IllegalOrderError("13.21", f"{unit.id} is not an airborne unit", "use `move`")
    if not is_ready_to_drop(board, unit):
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
        message = f"the units in {hex_} have sued for peace"
        raise IllegalOrderError("20.4", message, "drop beside them")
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
        message = f"{unit.id} cannot reach {hex_} from {unit.place}"
        return IllegalOrderError("13.26", message, way_out)
    distance = board.map.distance(unit.place, hex_)
    message = f"{hex_} is {distance} hexes from {unit.id} at {unit.place}"
    return IllegalOrderError("13.24", message, f"its range is {drop_range(board, unit)}")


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
    board.unmark(board.land_units(side), Mark.DROPPED, "13.23")


def can_enlist(board: Board, side: str) -> list[Unit]:
    spare = board.position.at(COUNTERMIX)
    return [unit for unit in spare if unit.side == side and board.kind(unit) == "space marine"]


def enlist(board: Board, side: str, orders: Sequence[Enlist]) -> None:
    for order in orders[:1]:
        with board.judging(order):
            if not (units := can_enlist(board, side)):
                raise IllegalOrderError("13.71", "you have no Space Marines", "drop this line")
            changes = [events.track(_TRACK, side)]
            for unit in units:
                changes += [events.place(unit.id, SPACE_BASE), events.mark(unit.id, Mark.ORBITAL)]
            board.emit(Enlisted(side=side, units=names(units)), "13.71", changes)


def cost_air_replacements(board: Board, side: str) -> bool:
    """13.71"""
    return board.track(_TRACK) == side and board.turn in TURNS_WITHOUT_AIR


def in_orbit(board: Board, side: str) -> list[Unit]:
    units = board.boxed(side) if board.turn >= FIRST_SPACE_TURN else ()
    return [unit for unit in units if Mark.ORBITAL in unit.marks]


def land_from_orbit(board: Board, side: str, orders: Sequence[Land], phase: str) -> None:
    """13.72. Landing is their whole move, and comes after those of the other units."""
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(side, name, "13.72")
                _check_landing(board, unit, order.hex)
                stocked = events.mark(name, Mark.STOCKED, phase)
                board.change(events.mark(name, Mark.ORBITAL, None), stocked, rule="13.73")
                arrival.go(board, [board.unit(name)], (order.hex,), "landed", "13.72", order)


def _check_landing(board: Board, unit: Unit, hex_: str) -> None:
    if Mark.ORBITAL not in unit.marks:
        message = f"{unit.id} is not a brigade of Space Marines that has yet to land"
        raise IllegalOrderError("13.72", message, "leave it out")
    if board.turn < FIRST_SPACE_TURN:
        message = f"{unit.id} is not ready"
        raise IllegalOrderError("13.71", message, f"wait until turn {FIRST_SPACE_TURN}")
    board.ground.check_land(hex_, "13.72")
    restrictions.check_may_enter(board, unit, hex_)
    if board.strangers_at(hex_, unit.side):
        message = f"{unit.id} cannot land in {hex_}, which holds units that are not yours"
        raise IllegalOrderError("5.12", message, "land next to it")
    stacking.check_room(board, hex_, [unit])


def use_up_stocks(board: Board, side: str, phase: str) -> None:
    """13.73: their own supply lasts until the same phase of the next game-turn."""
    units = [unit for unit in board.land_units(side) if unit.marks.get(Mark.STOCKED) == phase]
    board.unmark(units, Mark.STOCKED, "13.73")


def supplied_ports(board: Board, side: str) -> list[str]:
    """6.22: a friendly port is itself a source, unless the scenario names others (21.4)."""
    friendly = [port for port in board.ground.ports if board.is_friendly(port, side)]
    if "US" not in board.scenario.supply:
        return friendly
    supply = Supply(board, side, "movement")
    return [port for port in friendly if supply.reaches_hex(port, "US")]


def beaches(board: Board, side: str) -> list[str]:
    coast = board.ground.having("coast")
    open_ground = [hex_ for hex_ in coast if board.map.hexes[hex_].terrain not in NO_LANDING]
    return [hex_ for hex_ in open_ground if not board.enemies_at(hex_, side)]


def voyages(board: Board, unit: Unit) -> list[str]:
    """Where a unit could sail to."""
    if not is_marine_on_coast(board, unit):
        return []
    ports = supplied_ports(board, unit.side)  # 13.82
    landings = beaches(board, unit.side) if unit.place in ports else []  # 13.81
    eastern = filter(board.ground.is_eastern, {*ports, *landings} - {unit.place})  # 13.83
    barred = board.ground.within(restrictions.closed_countries(board, unit))
    held = board.allied_hexes(unit.side) | board.hexes_at_peace(unit.side)
    return sorted(set(eastern) - barred - held)


def sail(march: land_movement.March, order: Sail, open_to: dict[str, list[str]]) -> None:
    """`open_to` holds each unit's voyages as they stood when the phase began."""
    board = march.board
    for name in (name for name in order.units if board.kind(board.unit(name)) != "naval"):
        with board.judging(order):
            unit = march.take(name)
            if not is_us_marine(board, unit):
                message = f"{name} is not a US Marine unit on an eastern map"
                raise IllegalOrderError("13.83", message, "use `move`")
            if order.hex not in (legal := open_to.get(name, [])):
                raise _no_voyage(board, unit, order.hex, legal)
            march.go([unit], (order.hex,), "sailed", "13.8", order)


def _no_voyage(board: Board, unit: Unit, hex_: str, legal: list[str]) -> IllegalOrderError:
    way_out = f"it can sail to {some_of(legal)}" if legal else "it cannot sail from there"
    if unit.place in supplied_ports(board, unit.side):
        message = (
            f"{hex_} is neither an open coast free of enemy units nor a friendly port in supply"
        )
        return IllegalOrderError("13.81", message, way_out)
    message = (
        f"{unit.id} is not in a supplied port, so it can sail only from a coast to such a port"
    )
    return IllegalOrderError("13.82", message, way_out)
