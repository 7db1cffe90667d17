"""Tactical Advantage, an option. Every die of the game is a `Throw`, so any can be re-rolled."""

from abc import abstractmethod
from typing import ClassVar

from pbm.engine import events, standing
from pbm.engine.steps import DiceStep, Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board
from pbm.games.gulf.model.orders import StandingReroll
from pbm.games.gulf.model.scenario import PACT, foe

OPTION = "advantage"
_USED = "advantage-used"


def holder(board: Board) -> str | None:
    """It changes hands every turn, used or not, and so goes by the war turn."""
    if OPTION not in board.options or not board.war_turn or board.track(_USED) == board.turn:
        return None
    return PACT if board.war_turn % 2 else foe(PACT)


class Throw(DiceStep[Board]):
    topic: ClassVar[str] = "other"
    label: ClassVar[str]
    """For the proof, with the step's fields in braces."""

    side: str = ""
    """Who rolls, if the roll is not both players' alike."""
    is_final: bool = False

    @abstractmethod
    def settle(self, board: Board, roll: Roll) -> None: ...

    def purpose(self) -> str:
        return self.label.format_map(vars(self))

    def resolve(self, board: Board, roll: Roll) -> bool:
        side = None if self.is_final else holder(board)
        if side and self._is_unwanted(board, side, roll.die):
            used = events.track(_USED, board.turn)
            board.emit(told.Rerolled(side=side, roll=roll.number), "Tactical Advantage", [used])
            board.then(self.model_copy(update={"is_final": True}))
        else:
            self.settle(board, roll)
        return True

    def _is_unwanted(self, board: Board, side: str, die: int) -> bool:
        whose = "enemy" if self.side == foe(side) else "my"
        orders = standing.of_kind(board, side, StandingReroll)
        return any((o.whose, o.kind) == (whose, self.topic) and str(die) in o.faces for o in orders)


class DiceTotal(Throw):
    """Several dice for one theater, of which only the total matters."""

    theater: str
    dice: int
    total: int = 0
    rolls: tuple[int, ...] = ()

    @abstractmethod
    def count(self, board: Board, total: int, rolls: tuple[int, ...]) -> None: ...

    def settle(self, board: Board, roll: Roll) -> None:
        total, rolls = self.total + roll.die, (*self.rolls, roll.number)
        if len(rolls) < self.dice:
            board.then(self.model_copy(update={"total": total, "rolls": rolls, "is_final": False}))
        else:
            self.count(board, total, rolls)
