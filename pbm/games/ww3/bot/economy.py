"""What a simulated player builds, by the advice of 25.1, and where he puts his forces."""

from collections.abc import Iterator, Sequence
from functools import partial

from pbm.engine import events
from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3.bot import admiral
from pbm.games.ww3.bot.survey import FAR, REAR, Draft
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import LOST, POOL, Board, HexSet
from pbm.games.ww3.model.charts import Price
from pbm.games.ww3.model.counters import AMPH, CD, FLEETS, LAND, MS, PORT, SUPPLY, TROOPS, Mark
from pbm.games.ww3.model.orders import Build, Enter, Place, Rebuild, Refit, Restore
from pbm.games.ww3.model.scenario import WEST
from pbm.games.ww3.rules import pipelines, production, setup, stacking, supply

_BOATS, _BOATS_A_TURN = 10, 2
_TROOPSHIPS = 6
"""The merchant ships that the West wants beyond those of its pipelines."""


class Planner(Draft):
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        super().__init__(board, side, chance)
        self._left = production.points_of(board, side)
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
            price = board.charts.prices[counters.kind(units[0]), "refit"]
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
        units = counters.of(self.board.position.units.values(), kind)
        return sum(unit.side == self.side and unit.place != LOST for unit in units)

    def _merchants_wanted(self) -> int:
        return admiral.berths(self.board, self.side).total() + _TROOPSHIPS - self._owned(MS)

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
        lost = [unit for unit in self._lost if unit.counter == counters.counter(nation, kind)]
        if not lost or not self._can_appear(nation, kind):
            return 0
        if count := self._buy(self.board.charts.prices[kind, "rebuild"], min(most, len(lost))):
            self.orders.append(Rebuild(units=forces.names(lost[:count])))
            self._lost = [unit for unit in self._lost if unit not in lost[:count]]
        return count

    def _can_appear(self, nation: str, kind: str) -> bool:
        sample = Unit("", self.side, counters.counter(nation, kind), LOST)
        return bool(production.places_for(self.board, sample))


class Quartermaster(Draft):
    def set_up(self) -> list[Order]:
        """Ports stay in stock. Merchant ships come first, for the supply that they carry."""
        groups = forces.grouped(self.board.at(POOL, self.side)).values()
        for units in sorted(groups, key=lambda units: counters.kind(units[0]) != MS):
            if counters.kind(units[0]) != PORT:
                shares = self._share_out(units, setup.places_for(self.board, units[0]))
                self.orders += [Place(units=names, hex=hex_) for names, hex_ in shares]
        return [*self.orders, *self._put_on_station()]

    def _put_on_station(self) -> Iterator[Place]:
        """23.1: one fleet of each force starts next to the enemy's merchant ships."""
        board = self.board
        fleets = [u for u in board.on_map(self.side, *FLEETS) if setup.may_go_on_station(board, u)]
        convoys = pipelines.enemy_areas(board, self.side)
        for first, *others in forces.grouped(fleets).values():
            if others and counters.kind(first) != counters.SSBN:
                for hex_ in admiral.stations_near(board, first, convoys, self.chance)[:1]:
                    yield Place(units=forces.names([first]), hex=hex_)

    def bring_in(self) -> list[Order]:
        """Now and then a force is left out, to go where the referee puts it."""
        for units in forces.grouped(production.waiting(self.board, self.side)).values():
            places = production.places_for(self.board, units[0])
            if counters.kind(units[0]) == PORT:
                sites = zip(units, filter(self._needs_a_port, places), strict=False)
                self.orders += [Enter(units=forces.names([u]), hex=hex_) for u, hex_ in sites]
            elif self.whim(0.95):
                shares = self._share_out(units, places)
                self.orders += [Enter(units=names, hex=hex_) for names, hex_ in shares]
        return self.orders

    def _needs_a_port(self, hex_: str) -> bool:
        """A beachhead does (5.5.5), and so does any coast on which troops are out of supply."""
        troops = self.board.at(hex_, self.side, LAND)
        return any(Mark.LANDED in u.marks or not supply.is_supplied(self.board, u) for u in troops)

    def _share_out(
        self, units: list[Unit], places: Sequence[str]
    ) -> Iterator[tuple[tuple[str, ...], str]]:
        """A few at a time, each to the best place that has room. It moves them on the board."""
        kind = counters.kind(units[0])
        while units and (free := [hex_ for hex_ in places if self._room(kind, hex_) > 0]):
            hex_ = self._best(kind, free)
            count = min(self._share(kind, hex_), self._room(kind, hex_))
            party, units = units[:count], units[count:]
            yield forces.names(party), hex_
            self.board.change(*(events.place(unit.id, hex_) for unit in party))

    def _room(self, kind: str, hex_: str) -> int:
        return stacking.room(self.board, self.side, hex_) if kind in TROOPS else FAR

    def _share(self, kind: str, hex_: str) -> int:
        if kind in TROOPS and (lack := self.survey.lack(self.board, hex_)) > 0:
            return lack
        return {MS: 1, AMPH: FAR}.get(kind) or self.chance.choice((2, 3, 4))

    def _best(self, kind: str, places: Sequence[str]) -> str:
        board, survey = self.board, self.survey
        if kind == MS:
            wanted = [*admiral.gaps(board, self.side), *admiral.troop_lane(board)]
            return board.map.nearest(places, wanted[0])[0]
        if kind == AMPH and survey.is_surprised:
            return board.map.nearest(places, board.home(self.side))[0]
        if kind == AMPH and survey.staging:
            return board.map.nearest(places, survey.staging)[0]
        posts = (post for post in survey.short_posts(board) if kind in TROOPS and post in places)
        supplied = supply.network(board, self.side)
        return next(posts, None) or min(places, key=partial(self._drawback, supplied))

    def _drawback(self, supplied: HexSet, hex_: str) -> float:
        """Forward, but in supply. The staging port comes first."""
        survey = self.survey
        is_staging = hex_ == survey.staging and survey.away(self.board.home(self.side)) == FAR
        lure = 2 * REAR * is_staging
        return survey.pull(hex_) - lure + FAR * (hex_ not in supplied) + 3 * self.chance.random()
