"""What a simulated player builds. He follows the advice of 25.1."""

from collections.abc import Iterator

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, industry, kinds, production, reinforcements
from pbm.games.ww3.board import LOST, Board
from pbm.games.ww3.charts import Price
from pbm.games.ww3.kinds import AMPH, CD, LAND, MS, PORT, SUPPLY
from pbm.games.ww3.orders import Build, Rebuild, Refit, Restore
from pbm.games.ww3.player import merchants
from pbm.games.ww3.player.draft import Draft
from pbm.games.ww3.player.survey import FAR
from pbm.games.ww3.scenario import WEST

_BOATS, _BOATS_A_TURN = 10, 2
_TROOPSHIPS = 6
"""The merchant ships that the West wants beyond those of its pipelines."""


class Minister(Draft):
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        super().__init__(board, side, chance)
        self._left = industry.points(board, side)
        self._leader = board.leader(side)
        self._lost = board.at(LOST, side)

    def write(self) -> list[Order]:
        self._restore()
        for nation in self._armies_short_of_garrisons():
            self._raise(nation, LAND, 1)
        if self.side == WEST:
            self._rebuild(self._leader, MS, min(self._merchants_wanted(), self._left // 4))
            self._refit()
            self._prepare_the_invasion()
        elif self.whim(0.2):
            self._refit()
        self._raise(self._leader, LAND, FAR)
        self._spend_the_rest()
        return self.orders

    def _buy(self, price: Price, most: int) -> int:
        """Pay for as many as he can, up to `most`. None that would come too late to be used."""
        if self.board.turn + price.turns >= self.board.scenario.last_turn:
            return 0
        count = max(min(most, self._left // price.points), 0)
        self._left -= count * price.points
        return count

    def _restore(self) -> None:
        price = self.board.charts.prices[production.INDUSTRY, "rebuild"]
        for hex_ in production.restorable(self.board, self.side):
            if self._buy(price, 1):
                self.orders.append(Restore(hex=hex_))

    def _refit(self) -> None:
        board = self.board
        for units in forces.grouped(production.refittable(board, self.side)).values():
            price = board.charts.prices[kinds.kind(units[0]), "refit"]
            if count := self._buy(price, len(units)):
                self.orders.append(Refit(units=forces.names(units[:count])))

    def _armies_short_of_garrisons(self) -> Iterator[str]:
        """The nations that can raise troops at a post that lacks them, out of the enemy's reach."""
        board, survey = self.board, self.survey
        for post in survey.short_posts(board):
            nation = board.scenario.nation_of(board.ground.country[post])
            is_ours = nation in production.catalogue(board, self.side)
            if is_ours and post in survey.own_industry and survey.is_safe(post):
                yield nation

    def _owned(self, kind: str) -> int:
        """With those that are being built."""
        units = kinds.of(self.board.position.units.values(), kind)
        return sum(unit.side == self.side and unit.place != LOST for unit in units)

    def _merchants_wanted(self) -> int:
        return merchants.berths(self.board, self.side).total() + _TROOPSHIPS - self._owned(MS)

    def _prepare_the_invasion(self) -> None:
        """Boats first; and when he has them, what a beachhead needs."""
        if self.survey.is_surprised:
            return
        if (missing := _BOATS - self._owned(AMPH)) > 0:
            self._raise(self._leader, AMPH, min(missing, _BOATS_A_TURN))
            return
        for kind in (PORT, SUPPLY):
            self._raise(self._leader, kind, 1 - self._owned(kind))

    def _spend_the_rest(self) -> None:
        if self.side == WEST:
            self._rebuild(self._leader, MS, FAR)
        elif self.whim(0.3):
            self._raise(self._leader, self.chance.choice((CD, SUPPLY)), 1)

    def _raise(self, nation: str, kind: str, most: int) -> None:
        """Rebuilding is the cheaper, so it comes first."""
        most -= self._rebuild(nation, kind, most)
        what = nation if kind == LAND else f"{nation}-{kind}"
        price = production.catalogue(self.board, self.side)[what]
        if self._can_appear(nation, kind) and (count := self._buy(price, most)):
            self.orders.append(Build(count=count, what=what.lower()))

    def _rebuild(self, nation: str, kind: str, most: int) -> int:
        lost = [unit for unit in self._lost if unit.counter == kinds.counter(nation, kind)]
        if not lost or not self._can_appear(nation, kind):
            return 0
        if count := self._buy(self.board.charts.prices[kind, "rebuild"], min(most, len(lost))):
            self.orders.append(Rebuild(units=forces.names(lost[:count])))
            self._lost = [unit for unit in self._lost if unit not in lost[:count]]
        return count

    def _can_appear(self, nation: str, kind: str) -> bool:
        sample = Unit("", self.side, kinds.counter(nation, kind), LOST)
        return bool(reinforcements.places_for(self.board, sample))
