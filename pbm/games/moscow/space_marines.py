"""13.7 Space Marines."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import arrival, restrictions, stacking
from pbm.games.moscow.board import COUNTERMIX, Board, names
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import Enlisted
from pbm.games.moscow.orders import Enlist, Land

BASE = "Eastern-USA"  # 13.71
FIRST_TURN = 14
TURNS_WITHOUT_AIR = range(2, 7)

_TRACK = "space-marines"


def on_offer(board: Board, side: str) -> list[Unit]:
    spare = board.position.at(COUNTERMIX)
    return [unit for unit in spare if unit.side == side and board.kind(unit) == "space marine"]


def enlist(board: Board, side: str, orders: Sequence[Enlist]) -> None:
    for order in orders[:1]:
        with board.judging(order):
            if not (units := on_offer(board, side)):
                raise IllegalOrderError("13.71", "you have no Space Marines", "drop this line")
            changes = [events.track(_TRACK, side)]
            for unit in units:
                changes += [events.place(unit.id, BASE), events.mark(unit.id, Mark.ORBITAL)]
            board.tell(Enlisted(side=side, units=names(units)), "13.71", changes)


def cost_air_replacements(board: Board, side: str) -> bool:
    """13.71"""
    return board.position.tracks.get(_TRACK) == side and board.turn in TURNS_WITHOUT_AIR


def ready(board: Board, side: str) -> list[Unit]:
    units = board.boxed(side) if board.turn >= FIRST_TURN else ()
    return [unit for unit in units if Mark.ORBITAL in unit.marks]


def land(board: Board, side: str, orders: Sequence[Land], phase: str) -> None:
    """13.72. Landing is their whole move, and comes after those of the other units."""
    for order in orders:
        for name in order.units:
            with board.judging(order):
                unit = board.in_play(side, name, "13.72")
                _check_landing(board, unit, order.hex)
                changes = [
                    events.mark(name, Mark.ORBITAL, None),
                    events.mark(name, Mark.STOCKED, phase),
                ]
                board.change(*changes, rule="13.73")
                arrival.go(board, [board.unit(name)], (order.hex,), "landed", "13.72", order)


def _check_landing(board: Board, unit: Unit, hex_: str) -> None:
    if Mark.ORBITAL not in unit.marks:
        message = f"{unit.id} is not a brigade of Space Marines that has yet to land"
        raise IllegalOrderError("13.72", message, "leave it out")
    if board.turn < FIRST_TURN:
        raise IllegalOrderError("13.71", f"{unit.id} is not ready", f"wait until turn {FIRST_TURN}")
    board.ground.check_land(hex_, "13.72")
    restrictions.check_may_enter(board, unit, hex_)
    if board.strangers_at(hex_, unit.side):
        message = f"{unit.id} cannot land in {hex_}, which holds units that are not yours"
        raise IllegalOrderError("5.12", message, "land next to it")
    stacking.check_room(board, hex_, [unit])


def use_up_stocks(board: Board, side: str, phase: str) -> None:
    """13.73: their own supply lasts until the same phase of the next game-turn."""
    units = [unit for unit in board.land_units(side) if unit.marks.get(Mark.STOCKED) == phase]
    if units:
        board.change(*(events.mark(unit.id, Mark.STOCKED, None) for unit in units), rule="13.73")
