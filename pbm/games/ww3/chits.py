"""A chit drawn at random from 0 to 9, made from the page's dice.

One die gives 0 to 4, and is rolled again on a 6. A second adds 5 if it is 4 or more.
"""

from abc import abstractmethod

from pbm.engine.steps import DiceStep, Roll
from pbm.games.ww3.board import Board


class ChitDraw(DiceStep[Board]):
    low: int | None = None
    rolls: tuple[int, ...] = ()

    @abstractmethod
    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None: ...

    def resolve(self, board: Board, roll: Roll) -> bool:
        rolls = (*self.rolls, roll.number)
        if self.low is None:
            low = roll.die - 1 if roll.die < 6 else None
            board.then(self.model_copy(update={"low": low, "rolls": rolls}))
        else:
            self.drawn(board, self.low + 5 * (roll.die > 3), rolls)
        return True
