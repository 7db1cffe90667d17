"""A simulated player's letter in the making, in a game whose orders are `OrderStep`s."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from pbm.engine.game import Chance
from pbm.engine.order_steps import OrderStep, try_out
from pbm.engine.orders import Order
from pbm.engine.steps import PlayT

T = TypeVar("T")


class Draft(Generic[PlayT]):
    """`board` has the position that the orders so far would give."""

    def __init__(self, board: PlayT, side: str, chance: Chance) -> None:
        self.board, self.side, self.chance = board.scratch(), side, chance
        self.orders: list[Order] = []

    def whim(self, odds: float) -> bool:
        return self.chance.random() < odds

    def after(self, *steps: OrderStep[PlayT]) -> PlayT | None:
        """What the board would be; None if any of them cannot be done."""
        trial = self.board.scratch()
        try_out(trial, steps)
        return None if trial.faults else trial

    def keep(self, order: Order | None, trial: PlayT) -> None:
        self.board.position = trial.position
        if order:
            self.orders.append(order)


def until_one_works(attempt: Callable[[T], bool], choices: Iterable[T]) -> bool:
    """Try the choices in turn, and say whether one was taken."""
    return any(map(attempt, choices))


def in_any_order(attempt: Callable[[T], bool], orders: Iterable[T]) -> None:
    """Go round the orders until no more can be given, since one may make room for another."""
    waiting = list(orders)
    while len(left := [order for order in waiting if not attempt(order)]) < len(waiting):
        waiting = left
