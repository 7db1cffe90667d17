"""When Units Move, When Units May Attack, and Limited Military Abilities."""

from dataclasses import dataclass

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf.model.board import SLOTS_IN_A_TURN, Board, Mark
from pbm.games.gulf.model.scenario import NATO, PACT
from pbm.games.gulf.rules import zones


@dataclass(frozen=True)
class Slot:
    """One of the seven movement and combat phases."""

    number: int
    side: str
    title: str
    is_first: bool = False
    """New units arrive in it, and those of limited abilities operate."""
    is_exploitation: bool = False
    ends_impulse: bool = True


SLOTS = {
    slot.number: slot
    for slot in (
        Slot(1, PACT, "first impulse, first echelon", is_first=True, ends_impulse=False),
        Slot(2, PACT, "first impulse, second echelon", is_exploitation=True),
        Slot(3, NATO, "reserve impulse", is_exploitation=True),
        Slot(4, PACT, "second impulse, first echelon", ends_impulse=False),
        Slot(5, PACT, "second impulse, second echelon", is_exploitation=True),
        Slot(6, NATO, "first impulse", is_first=True),
        Slot(7, NATO, "second impulse"),
    )
}
RESERVE = 3


def now(board: Board) -> Slot:
    return SLOTS[board.clock % SLOTS_IN_A_TURN]


def why_idle(board: Board, unit: Unit) -> IllegalOrderError | None:
    """What keeps a unit out of this phase."""
    if board.nation(unit).is_limited and not now(board).is_first:
        message = f"{unit.id} operates only in its side's first movement and combat phases"
        return IllegalOrderError("Limited Military Abilities", message, "leave it out")
    if Mark.ENGAGED in unit.marks:
        message = f"{unit.id} began this phase in an enemy zone"
        return IllegalOrderError("When Units Move", message, "leave it out")
    return None


def operating(board: Board, side: str) -> list[Unit]:
    """The units on the map that can move and attack in this phase."""
    return [unit for unit in board.troops(side) if not why_idle(board, unit)]


def check_operates(board: Board, unit: Unit) -> None:
    if error := why_idle(board, unit):
        raise error


def begin(board: Board, slot: Slot) -> None:
    board.set_track("clock", board.turn * SLOTS_IN_A_TURN + slot.number)
    if slot.number == RESERVE or not slot.is_exploitation:
        board.set_track("impulse", board.clock)
        board.set_track("spent", None)
    board.set_track(zones.OPENING_MOVE, (board.war_turn == 1 and slot.number == 1) or None)
    if slot.is_exploitation:
        engaged = [unit for unit in board.troops(slot.side) if zones.is_in_contact(board, unit)]
        board.mark(engaged, Mark.ENGAGED)


def spend(board: Board, what: str, amount: int) -> None:
    """Of an allowance that lasts for an impulse."""
    board.set_track("spent", {**board.track("spent", {}), what: spent(board, what) + amount})


def spent(board: Board, what: str) -> int:
    return int(board.track("spent", {}).get(what, 0))
