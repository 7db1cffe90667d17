"""A letter covers a whole stage, with dice between its orders. So each order becomes a step.

The letter is first tried out as if every attack succeeds, and comes back if that shows a fault.
Then each step is judged again in its turn, and lapses if the dice have made it impossible.
"""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Generic

from pbm.engine.event_kinds import OrderLapsed
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.steps import Action, DiceStep, PlayT


class OrderStep(Action[PlayT], Generic[PlayT]):
    """A subclass that carries out an order has it in a field `order`."""

    side: str

    @property
    def source(self) -> Order | None:
        return getattr(self, "order", None)

    @abstractmethod
    def do(self, play: PlayT, /) -> None:
        """Raise IllegalOrderError if it cannot be done."""

    def foresee(self, play: PlayT, /) -> None:
        """What to assume while the letter is being tried."""
        self.do(play)
        for step in list(play.next_steps):
            if isinstance(step, DiceStep):
                step.rehearse(play)

    def run(self, play: PlayT, /) -> None:
        trial = play.scratch()
        trial.strict = False
        try:
            self.do(trial)
        except IllegalOrderError as error:
            text = self.source.text() if self.source else ""
            lapse = OrderLapsed(audience=None, side=self.side, order=text, why=error.message)
            play.emit(lapse, error.rule)
        else:
            play.adopt(trial)


def try_out(play: PlayT, steps: Iterable[OrderStep[PlayT]]) -> None:
    """`play` is a dry run. A step that fails leaves it as it was."""
    for step in steps:
        attempt = play.scratch()
        with play.judging(step.source):
            step.foresee(attempt)
            play.position = attempt.position
            play.advice += attempt.advice
