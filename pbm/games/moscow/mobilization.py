"""15.3 Soviet mobilization."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import DiceStep, Roll
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import MobilizationRolled, Mobilized, Mobilizing
from pbm.games.moscow.orders import Mobilize

DECLARED_ON = 1  # 15.31
READY_ON = {"II": 2, "III": 7}  # 15.33, 15.34
ROLLS_FROM, HIGHEST_SUCCESS = 5, 2  # 15.34


def candidates(board: Board, side: str) -> list[Unit]:
    """The units that may begin to mobilize now."""
    units = board.land_units(side) if board.turn == DECLARED_ON else ()
    return [unit for unit in units if board.counter(unit).wartime]


def mobilizing(board: Board, side: str) -> list[Unit]:
    units = (unit for unit in board.land_units(side) if Mark.MOBILIZING in unit.marks)
    # The order of the rolls is public, and in fog it must not tell where the units are.
    return sorted(units, key=lambda unit: ("" if board.is_veiled else unit.place, unit.id))


def to_roll_for(board: Board, side: str) -> list[Unit]:
    return mobilizing(board, side) if ROLLS_FROM <= board.turn < READY_ON["III"] else []


def _meant(board: Board, side: str, order: Mobilize, able: Sequence[Unit]) -> list[str]:
    classes = {unit.id: f"class-{board.counter(unit).readiness}" for unit in able}
    whole = [name for name, class_ in classes.items() if order.which in ("all", class_)]
    if meant := [*whole, *(board.in_play(side, name, "15.3").id for name in order.units)]:
        return meant
    if order.which:
        message = f"`{order.which}` means no unit: none is free to mobilize"
        raise IllegalOrderError("15.3", message, "drop this line")
    way_out = "name the units, or write `mobilize all`, `class-II` or `class-III`"
    raise IllegalOrderError("15.3", "the order names no unit", way_out)


def declare(board: Board, side: str, orders: Sequence[Mobilize], moving: set[str]) -> None:
    """15.3, 15.31. `all` and a class leave out the units that are `moving`, or have ridden."""
    able = candidates(board, side)
    staying = [
        unit for unit in able if unit.id not in moving and Mark.TRANSPORTED not in unit.marks
    ]
    for order in orders:
        with board.judging(order):
            _begin(board, _declared(board, side, order, staying))
    if not orders and able:
        message = "no unit mobilizes, and none can after this letter"
        board.warn(None, "15.31", message, "add `mobilize all`, or name some units")
    elif rest := [unit.id for unit in able if Mark.MOBILIZING not in board.unit(unit.id).marks]:
        board.note(orders[-1], f"these keep their peacetime strength for good: {listing(rest)}")


def _declared(board: Board, side: str, order: Mobilize, staying: Sequence[Unit]) -> list[str]:
    if board.turn != DECLARED_ON:
        rolls = "the order of the rolls goes in your mechanized letter"
        way_out = rolls if to_roll_for(board, side) else "drop this line"
        raise IllegalOrderError("15.31", "mobilization begins on turn 1 or never", way_out)
    meant = _meant(board, side, order, staying)
    if unfit := [name for name in meant if not board.counter(board.unit(name)).wartime]:
        message = f"only Soviet peacetime units of Class II or III mobilize, not {listing(unfit)}"
        raise IllegalOrderError("15.3", message, "name those alone")
    return meant


def _begin(board: Board, units: Sequence[str]) -> None:
    if fresh := [n for n in dict.fromkeys(units) if Mark.MOBILIZING not in board.unit(n).marks]:
        changes = [events.mark(name, Mark.MOBILIZING) for name in fresh]
        board.tell(Mobilizing(units=fresh), "15.3", changes)


def complete(board: Board, side: str, orders: Sequence[Mobilize]) -> None:
    """15.33, 15.34. The letter may list the order of the rolls (23.25); the rest go by hex."""
    waiting, listed = to_roll_for(board, side), list[str]()
    for order in orders:
        with board.judging(order):
            if not waiting:
                way_out = "mobilization is declared in the movement letter of turn 1"
                raise IllegalOrderError("15.34", "no unit rolls for mobilization now", way_out)
            meant = _meant(board, side, order, waiting)
            if unfit := [name for name in meant if name not in names(waiting)]:
                raise IllegalOrderError("15.34", f"{unfit[0]} is not mobilizing", "leave it out")
            listed += meant
    board.then(*(MobilizationRoll(unit=name) for name in dict.fromkeys(listed + names(waiting))))
    units = mobilizing(board, side)
    ready = [unit.id for unit in units if board.turn >= READY_ON[board.counter(unit).readiness]]
    _make_ready(board, ready, "15.33" if board.turn == READY_ON["II"] else "15.34")


def _make_ready(board: Board, units: list[str], rule: str) -> None:
    if units:
        changes = [events.mark(name, Mark.MOBILIZING, None) for name in units]
        changes += [events.mark(name, Mark.WARTIME) for name in units]
        tried = (name for name in units if Mark.FACE in board.unit(name).marks)
        changes += [events.mark(name, Mark.FACE, None) for name in tried]  # it is a new counter
        board.tell(Mobilized(units=units), rule, changes)


class MobilizationRoll(DiceStep[Board]):
    name = "mobilization-roll"
    unit: str

    def purpose(self) -> str:
        return f"mobilization of {self.unit}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        if Mark.MOBILIZING not in board.unit(self.unit).marks:  # given up from an overstacked hex
            return False
        is_ready = roll.die <= HIGHEST_SUCCESS
        board.tell(MobilizationRolled(unit=self.unit, roll=roll.number, ready=is_ready), "15.34")
        _make_ready(board, [self.unit] if is_ready else [], "15.34")
        return True
