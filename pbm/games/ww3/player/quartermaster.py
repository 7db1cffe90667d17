"""Where a simulated player puts his forces: at the set-up, and as they are built."""

from collections.abc import Iterator, Sequence
from functools import partial

from pbm.engine import events
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import forces, kinds, reinforcements, setup, stacking, supply
from pbm.games.ww3.board import POOL
from pbm.games.ww3.kinds import AMPH, FLEETS, LAND, MS, PORT, SSBN, TROOPS, Mark
from pbm.games.ww3.orders import Enter, Place
from pbm.games.ww3.player import admiral, merchants
from pbm.games.ww3.player.draft import Draft
from pbm.games.ww3.player.survey import FAR, REAR


class Quartermaster(Draft):
    def set_up(self) -> list[Order]:
        """Ports stay in stock. Merchant ships come first, for the supply that they carry."""
        groups = forces.grouped(self.board.at(POOL, self.side)).values()
        for units in sorted(groups, key=lambda units: kinds.kind(units[0]) != MS):
            if kinds.kind(units[0]) != PORT:
                shares = self._share_out(units, setup.places_for(self.board, units[0]))
                self.orders += [Place(units=names, hex=hex_) for names, hex_ in shares]
        return [*self.orders, *self._put_on_station()]

    def _put_on_station(self) -> Iterator[Place]:
        """23.1: one fleet of each force starts next to the enemy's merchant ships."""
        board = self.board
        fleets = [u for u in board.on_map(self.side, *FLEETS) if setup.may_go_on_station(board, u)]
        convoys = admiral.convoys(board, self.side)
        for first, *others in forces.grouped(fleets).values():
            if others and kinds.kind(first) != SSBN:
                for hex_ in admiral.stations_near(board, first, convoys, self.chance)[:1]:
                    yield Place(units=forces.names([first]), hex=hex_)

    def bring_in(self) -> list[Order]:
        """Now and then a force is left out, to go where the referee puts it."""
        for units in forces.grouped(reinforcements.waiting(self.board, self.side)).values():
            places = reinforcements.places_for(self.board, units[0])
            if kinds.kind(units[0]) == PORT:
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
        kind = kinds.kind(units[0])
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
            wanted = [*merchants.gaps(board, self.side), *merchants.troop_lane(board)]
            return board.map.nearest(places, wanted[0])[0]
        if kind == AMPH and survey.is_surprised:
            return board.map.nearest(places, board.home(self.side))[0]
        if kind == AMPH and survey.staging:
            return board.map.nearest(places, survey.staging)[0]
        posts = (post for post in survey.short_posts(board) if kind in TROOPS and post in places)
        supplied = supply.network(board, self.side)
        return next(posts, None) or min(places, key=partial(self._drawback, supplied))

    def _drawback(self, supplied: frozenset[str], hex_: str) -> float:
        """Forward, but in supply. The staging port comes first."""
        survey = self.survey
        lure = (
            2 * REAR * (hex_ == survey.staging and survey.away(self.board.home(self.side)) == FAR)
        )
        return survey.pull(hex_) - lure + FAR * (hex_ not in supplied) + 3 * self.chance.random()
