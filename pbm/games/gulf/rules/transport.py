"""What air and naval transport share."""

from collections.abc import Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import HEIGHTS, SLOTS_IN_A_TURN, WAITING, Board, Mark
from pbm.games.gulf.rules import borders, impulses, movement, new_units, weather
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air import interdiction

_DROP = "drop this line"


def _check_cards(board: Board, side: str, *, is_assault: bool) -> None:
    """Before the war."""
    rule = "Pre-war Turns"
    if board.since(f"alert:{side}") is None:
        raise IllegalOrderError(rule, "you have no transport until you play card 9", _DROP)
    if is_assault and board.since(f"invade:{side}") is None:
        raise IllegalOrderError(rule, "you make no assault until you play card 10", _DROP)


def check_is_allowed(board: Board, side: str, rule: str, hex_: str, *, is_assault: bool) -> None:
    if impulses.now(board).number == impulses.RESERVE:
        raise IllegalOrderError(rule, "nothing is transported in the reserve impulse", _DROP)
    if not board.war_turn:
        _check_cards(board, side, is_assault=is_assault)
    terrain = board.ground.terrain_name(hex_)
    if hex_ not in board.ground.land or (is_assault and terrain in HEIGHTS):
        raise IllegalOrderError(rule, f"{hex_} is {terrain}", "choose another hex")
    if is_assault and weather.at(board, hex_) == weather.SEVERE:
        raise IllegalOrderError("Weather Effects", f"there are severe storms over {hex_}", _DROP)


def passengers(board: Board, side: str, written: Sequence[str], hex_: str) -> list[Unit]:
    """Once a letter is accepted, those that can no longer go are left behind."""
    units, refusals = [], []
    for name in dict.fromkeys(written):
        try:
            units.append(_passenger(board, side, name, hex_))
        except IllegalOrderError as error:
            refusals.append(error)
    if refusals and (board.strict or not units):
        raise refusals[0]
    return units


def _passenger(board: Board, side: str, name: str, hex_: str) -> Unit:
    if (unit := board.own(side, name)).place == WAITING:
        new_units.check_is_due(board, side, unit)
    if unit.place == hex_:
        raise IllegalOrderError("Movement", f"{name} is in {hex_} already", "leave it out")
    impulses.check_operates(board, unit)
    borders.check_may_enter(board, unit, hex_)
    movement.check_heads_home(board, unit, hex_)
    return unit


def embark(board: Board, units: Sequence[Unit], *, may_attack: bool) -> None:
    for mark in (Mark.EMBARKED, Mark.MOVED, Mark.BUSY):
        board.mark(units, mark)
    board.mark(units, Mark.REARGUARD, None)
    board.mark(units, Mark.LEFT, 0)
    board.mark(units, Mark.CARRIED, not may_attack or None)


def arrive(board: Board, units: Sequence[Unit], hex_: str, how: str, rule: str) -> None:
    """They are not isolated for one full turn."""
    board.mark(units, Mark.SUSTAINED, board.clock + SLOTS_IN_A_TURN)
    board.mark(units, Mark.AWAY, None)
    for unit in units:
        movement.go(board, [unit], (hex_,), how, rule)
    board.then(*interdiction.strikes_on_entry(board, units, (hex_,)))


def storm_rolls(board: Board, units: Sequence[Unit], hex_: str) -> list["StormRoll"]:
    is_stormy = weather.at(board, hex_) == weather.STORMS
    return [StormRoll(side=unit.side, unit=unit.id) for unit in units if is_stormy]


def still_going(board: Board, names: Sequence[str]) -> list[Unit]:
    return [unit for unit in board.surviving(names) if Mark.TURNED_BACK not in unit.marks]


class StormRoll(Throw):
    name, topic = "storm-roll", "weather"
    label = "{unit} in the storm"

    unit: str

    def settle(self, board: Board, roll: Roll) -> None:
        turns_back = roll.die <= weather.HIGHEST_TURNED_BACK
        event = told.Storm(unit=self.unit, roll=roll.number, turns_back=turns_back)
        board.emit(event, "Weather Effects")
        board.mark([board.unit(self.unit)], Mark.TURNED_BACK, turns_back or None)
