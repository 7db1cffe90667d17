"""A referee's ruling. It needs no movement points, but must leave a position that could arise."""

from pbm.engine import events
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import LOST, POOL, Board, label
from pbm.games.ww3.model.counters import ASW, MS, NAVAL, TROOPS
from pbm.games.ww3.rules import control, restrictions, stacking, waters
from pbm.wargame.rulings import check_set_up


def _check_is_between_letters(board: Board) -> None:
    check_set_up(is_over=not board.position.at(POOL))
    if board.position.steps[-1]["step"] not in ("naval", "land", "production"):
        message = "a letter is still being carried out"
        raise IllegalOrderError("", message, "wait until it is done, or rewind")


def _meant(board: Board, ruling: Ruling) -> list[Unit]:
    force = forces.parse(ruling.unit)
    units = [unit for unit in board.position.at(force.place) if label(unit) == force.label]
    if len(units) < max(force.count, 1):
        raise IllegalOrderError("", f"there is no {ruling.unit}", "see `pbm show`")
    if (force.place == LOST) != (ruling.verb == "restore"):
        message = "only lost units are restored, and they cannot be moved or removed"
        raise IllegalOrderError("", message)
    return units[: force.count or None]


def apply(board: Board, ruling: Ruling) -> None:
    units = _meant(board, ruling)
    _check_is_between_letters(board)
    if ruling.verb == "remove":
        board.eliminate(units, "", "ruling")
        return
    _check_place(board, units, ruling.place)
    board.change(*(events.place(unit.id, ruling.place) for unit in units))
    if counters.of(units, *TROOPS):
        control.occupy(board, units[0].side, ruling.place)


def _check_place(board: Board, units: list[Unit], hex_: str) -> None:
    first, kind = units[0], counters.kind(units[0])
    if hex_ not in board.map.hexes:
        raise IllegalOrderError("", f"{hex_} is off the map", "name a hex")
    if kind in NAVAL and hex_ not in (board.ground.land if kind == ASW else board.ground.water):
        raise IllegalOrderError("12.6", f"{label(first)} cannot be in {hex_}", "name another hex")
    if kind not in NAVAL:
        restrictions.check_may_enter(board, first, hex_)
        if (hex_ in board.neutral_land()) != (first.place in board.neutral_land()):
            message = "this would cross a neutral's border"
            raise IllegalOrderError("21.5", message, "only a letter can")
        stacking.fitting(board, units, hex_)
    if kind != MS and hex_ in waters.blocked(board, first.side):
        raise IllegalOrderError("5.2", f"{hex_} holds enemy units", "move those first")
