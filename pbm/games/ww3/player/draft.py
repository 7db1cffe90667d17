"""A letter in the making, with a survey of the position in which it was begun."""

from pbm.engine.game import Chance
from pbm.engine.order_steps import OrderStep
from pbm.games.ww3.board import Board
from pbm.games.ww3.player.survey import Survey
from pbm.wargame import bot


class Draft(bot.Draft[Board]):
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        super().__init__(board, side, chance)
        self.survey = Survey(board, side)

    def attempt(self, *steps: OrderStep[Board]) -> bool:
        """Keep the first step's order, if all of them can be done."""
        if not (trial := self.after(*steps)) or not self.is_sound(trial):
            return False
        self.keep(steps[0].source, trial)
        return True

    def is_sound(self, trial: Board) -> bool:
        return True
