"""Pact Logistical Breakdown, and the shortages that follow a Strategic Nuclear Exchange."""

from abc import abstractmethod

from pbm.engine.steps import Roll
from pbm.games.gulf import naps
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import PACT

EXTENDED, EXTENDED_WAR_TURNS = "extended", 12
_BREAKDOWN = {6: (1, 1), 8: (1, 2), 10: (2, 2), 12: (2, 3)}
"""From each war turn, the dice for air units and for ground units."""


def _dice(board: Board, side: str, which: int) -> int:
    begun = [
        turn
        for turn in _BREAKDOWN
        if turn <= board.war_turn and side == PACT and EXTENDED in board.options
    ]
    return (_BREAKDOWN[max(begun)][which] if begun else 0) + naps.has_gone_strategic(board)


def air_dice(board: Board, side: str) -> int:
    """In each theater."""
    return _dice(board, side, 0)


def ground_dice(board: Board, side: str) -> int:
    return _dice(board, side, 1)


class ShortageRoll(Throw):
    """The enemy of the side that goes short rolls."""

    theater: str
    dice: int
    total: int = 0
    rolls: tuple[int, ...] = ()

    @abstractmethod
    def apply(self, board: Board, total: int) -> None: ...

    def settle(self, board: Board, roll: Roll) -> None:
        total, rolls = self.total + roll.die, (*self.rolls, roll.number)
        if len(rolls) < self.dice:
            board.then(self.model_copy(update={"total": total, "rolls": rolls, "is_final": False}))
            return
        board.emit(
            "shortage",
            "Supply",
            side=self.side,
            theater=self.theater,
            rolls=rolls,
            total=total,
            how=self.name,
        )
        self.apply(board, total)
