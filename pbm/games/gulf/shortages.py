"""Pact Logistical Breakdown, and the shortages that follow a Strategic Nuclear Exchange."""

from abc import abstractmethod
from typing import NamedTuple

from pbm.engine.steps import Roll
from pbm.games.gulf import events as told
from pbm.games.gulf import naps
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import PACT


class _Dice(NamedTuple):
    air: int
    ground: int


EXTENDED, EXTENDED_WAR_TURNS = "extended", 12
_BREAKDOWN = {0: _Dice(0, 0), 6: _Dice(1, 1), 8: _Dice(1, 2), 10: _Dice(2, 2), 12: _Dice(2, 3)}
"""From each war turn."""


def _breakdown(board: Board, side: str) -> _Dice:
    strain = board.war_turn if side == PACT and EXTENDED in board.options else 0
    return _BREAKDOWN[max(turn for turn in _BREAKDOWN if turn <= strain)]


def air_dice(board: Board, side: str) -> int:
    """In each theater."""
    return _breakdown(board, side).air + naps.has_gone_strategic(board)


def ground_dice(board: Board, side: str) -> int:
    return _breakdown(board, side).ground + naps.has_gone_strategic(board)


class Handful(Throw):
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


class ShortageRoll(Handful):
    """The enemy of the side that goes short rolls."""

    @abstractmethod
    def apply(self, board: Board, total: int) -> None: ...

    def count(self, board: Board, total: int, rolls: tuple[int, ...]) -> None:
        event = told.Shortage(
            side=self.side, theater=self.theater, rolls=rolls, total=total, how=self.name
        )
        board.tell(event, "Supply")
        self.apply(board, total)
