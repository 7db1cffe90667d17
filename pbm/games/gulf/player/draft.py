"""A letter in the making, to which orders are added as they prove legal."""

from pbm.engine.orders import Order
from pbm.games.gulf import by_mail, stacking
from pbm.games.gulf.battle import Attacking
from pbm.games.gulf.board import Board
from pbm.games.gulf.orders import Attack
from pbm.games.gulf.scenario import foe
from pbm.wargame import bot


class Draft(bot.Draft[Board]):
    def _try(self, order: Order) -> Board | None:
        if isinstance(order, Attack):
            return self.after(Attacking(side=self.side, number=1, order=order))
        return self.after(*by_mail.moves_of(self.side, order))

    def is_legal(self, order: Order) -> bool:
        return self._try(order) is not None

    def attempt(self, order: Order) -> bool:
        """Keep the order if it can be done, and leaves no hex overstacked."""
        if not (trial := self._try(order)) or self._overstacks(trial, order):
            return False
        self.keep(order, trial)
        return True

    def _overstacks(self, trial: Board, order: Order) -> bool:
        hexes = {trial.unit(name).place for name in getattr(order, "units", ())} & trial.ground.land
        return any(stacking.breach(trial, hex_, trial.stack(self.side, hex_)) for hex_ in hexes)

    def prizes(self) -> list[str]:
        """The objectives that the enemy holds."""
        board = self.board
        return sorted(h for h in board.ground.prizes if board.holder(h) == foe(self.side))
