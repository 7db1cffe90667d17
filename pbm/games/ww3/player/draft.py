"""A letter in the making, with the position that its orders so far would give."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pbm.engine import deeds
from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.ww3.board import Board
from pbm.games.ww3.player.survey import Survey

T = TypeVar("T")


def until_one_works(attempt: Callable[[T], bool], choices: Iterable[T]) -> bool:
    """Try the choices in turn, and say whether one was taken."""
    return any(map(attempt, choices))


class Draft:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self.board, self.side, self.chance = board.scratch(), side, chance
        self.survey = Survey(board, side)
        self.orders: list[Order] = []

    def whim(self, odds: float) -> bool:
        return self.chance.random() < odds

    def attempt(self, *steps: deeds.Deed[Board]) -> bool:
        """Keep the first step's order, if all of them can be done."""
        trial = self.board.scratch()
        deeds.try_out(trial, steps)
        if trial.faults or not self.is_sound(trial):
            return False
        self.board.position = trial.position
        if order := steps[0].source:
            self.orders.append(order)
        return True

    def is_sound(self, trial: Board) -> bool:
        return True
