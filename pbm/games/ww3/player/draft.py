"""A letter in the making, with the position that its orders so far would give."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.ww3 import deeds
from pbm.games.ww3.board import Board


class Draft:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self.board, self.side, self.chance = board.scratch(), side, chance
        self.orders: list[Order] = []

    def whim(self, odds: float) -> bool:
        return self.chance.random() < odds

    def attempt(self, *steps: deeds.Deed) -> bool:
        """Keep the first step's order, if all of them can be done."""
        trial = self.board.scratch()
        deeds.try_out(trial, steps)
        if trial.faults or not self.is_sound(trial):
            return False
        self.board.position = trial.position
        self.orders += filter(None, [steps[0].source])
        return True

    def is_sound(self, trial: Board) -> bool:
        return True
