"""A letter covers a whole stage, with dice between its orders. So each order becomes a step.

The letter is first tried out as if every attack succeeds, and comes back if that shows a fault.
Then each step is judged again in its turn, and lapses if the dice have made it impossible.
"""

from abc import abstractmethod
from collections.abc import Iterable

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.steps import Action, DiceStep
from pbm.games.ww3.board import Board


class Deed(Action[Board]):
    """A subclass that carries out an order has it in a field `order`."""

    side: str

    @property
    def source(self) -> Order | None:
        return getattr(self, "order", None)

    @abstractmethod
    def do(self, board: Board) -> None:
        """Raise IllegalOrderError if it cannot be done."""

    def foresee(self, board: Board) -> None:
        """What to assume while the letter is being tried."""
        self.do(board)
        for step in list(board.next_steps):
            if isinstance(step, DiceStep):
                step.rehearse(board)

    def run(self, board: Board) -> None:
        trial = board.scratch()
        trial.strict = False
        try:
            self.do(trial)
        except IllegalOrderError as error:
            text = self.source.text() if self.source else ""
            board.emit("order-lapsed", error.rule, side=self.side, order=text, why=error.message)
        else:
            board.adopt(trial)


def try_out(board: Board, deeds: Iterable[Deed]) -> None:
    """`board` is a dry run. A deed that fails leaves it as it was."""
    for deed in deeds:
        attempt = board.scratch()
        with board.judging(deed.source):
            deed.foresee(attempt)
            board.position = attempt.position
            board.advice += attempt.advice
