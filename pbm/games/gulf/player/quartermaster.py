"""The simulated player's new units, and its moves by air and sea."""

from collections.abc import Iterator

from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.gulf import air_transport, impulses, neutrals, new_units, sea_lanes
from pbm.games.gulf.board import WAITING, names
from pbm.games.gulf.orders import Airlift, Drop, Enter, Exit, Expedition, Land, Organize, Ship
from pbm.games.gulf.player.draft import Draft
from pbm.games.gulf.scenario import PACT, foe
from pbm.wargame.bot import until_one_works

_TRIES = 3


class Quartermaster:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._board, self._side = draft, draft.board, draft.side
        enemies = sorted(draft.board.hexes_of(foe(draft.side)))
        self._front = draft.chance.choice(enemies or [draft.board.home(foe(draft.side))])

    def write(self) -> None:
        draft, board = self._draft, self._board
        self._borrow()
        for unit in (
            *new_units.arriving(board, self._side),
            *impulses.operating(board, self._side),
        ):
            if new_units.can_organize(board, unit) and draft.whim(0.4):
                draft.attempt(Organize(units=(unit.id,)))
            is_off_the_map = unit.place not in board.map.hexes
            ways = self._ways_on(unit) if is_off_the_map else self._ways_round(unit)
            until_one_works(draft.attempt, ways)

    def _borrow(self) -> None:
        code, side = self._board.track(neutrals.LOAN, ["", ""])
        if side == self._side:
            units = names(self._board.of_nation(code))
            self._draft.attempt(Expedition(units=(*units[:3], units[-1])))

    def _nearest(self, hexes: list[str] | frozenset[str]) -> list[str]:
        return self._board.map.nearest(hexes, self._front)[:_TRIES]

    def _ways_on(self, unit: Unit) -> Iterator[Order]:
        board, units = self._board, (unit.id,)
        gate = new_units.gate_of(board, unit)
        if unit.place == WAITING and self._draft.whim(0.3):
            yield from self._assaults(unit)
        if gate.by_air and board.counter(unit).points == 1:
            airfields = self._nearest(air_transport.destinations(board, self._side))
            yield from (Airlift(units=units, hex=hex_) for hex_ in airfields)
        places = self._nearest(list(new_units.entry_places(board, unit)))
        yield from (Enter(units=units, hex=hex_) for hex_ in places)
        if gate.by_sea:
            ports = self._nearest(sea_lanes.source_ports(board, self._side))
            yield from (Ship(units=units, hex=port) for port in ports)
            yield from self._assaults(unit)

    def _ways_round(self, unit: Unit) -> Iterator[Order]:
        board, draft, units = self._board, self._draft, (unit.id,)
        if draft.whim(0.3):
            yield from self._assaults(unit)
        if unit.place in board.ground.ports and draft.whim(0.1):
            ports = self._nearest(sea_lanes.source_ports(board, self._side))
            yield from (Ship(units=units, hex=port) for port in ports)
        if self._side == PACT and unit.place in board.ground.having("edge") and draft.whim(0.2):
            yield Exit(units=units)

    def _assaults(self, unit: Unit) -> Iterator[Order]:
        """On objectives that the enemy has left empty."""
        board, units = self._board, (unit.id,)
        if not board.counter(unit).can("airborne", "amphibious"):
            return
        empty = [hex_ for hex_ in self._draft.prizes() if not board.enemies_at(hex_, self._side)]
        if board.counter(unit).can("airborne"):
            yield from (Drop(units=units, hex=hex_) for hex_ in self._nearest(empty))
        else:
            beaches = [hex_ for hex_ in empty if sea_lanes.group_at(board, self._side, hex_)]
            yield from (Land(units=units, hex=hex_) for hex_ in self._nearest(beaches))
