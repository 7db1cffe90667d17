"""A letter in the making, with the position that its orders so far would give."""

from pbm.engine import deeds
from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.gulf import by_mail, stacking
from pbm.games.gulf.battle import Attacking
from pbm.games.gulf.board import Board
from pbm.games.gulf.orders import Attack
from pbm.games.gulf.scenario import foe


class Draft:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self.board, self.side, self.chance = board.scratch(), side, chance
        self.orders: list[Order] = []

    def whim(self, odds: float) -> bool:
        return self.chance.random() < odds

    def _try(self, order: Order) -> Board:
        trial = self.board.scratch()
        if isinstance(order, Attack):
            deeds.try_out(trial, [Attacking(side=self.side, number=1, order=order)])
        else:
            deeds.try_out(trial, by_mail.moves_of(self.side, order))
        return trial

    def is_legal(self, order: Order) -> bool:
        return not self._try(order).faults

    def attempt(self, order: Order) -> bool:
        """Keep the order if it can be done, and leaves no hex overstacked."""
        trial = self._try(order)
        places = {trial.unit(name).place for name in getattr(order, "units", ())}
        stacks = ((hex_, trial.stack(self.side, hex_)) for hex_ in places & trial.ground.land)
        if trial.faults or any(stacking.breach(trial, *stack) for stack in stacks):
            return False
        self.board.position = trial.position
        self.orders.append(order)
        return True

    def prizes(self) -> list[str]:
        """The objectives that the enemy holds."""
        board = self.board
        return sorted(h for h in board.ground.prizes if board.holder(h) == foe(self.side))
