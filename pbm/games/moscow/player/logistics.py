"""How a simulated player mobilizes, and brings units to the front by rail, sea and air."""

from collections.abc import Iterable, Iterator

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import (
    airborne,
    carriers,
    grid,
    mobilization,
    movers,
    railroads,
    samurai,
    space_marines,
    strategic,
    victory,
)
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.orders import Airlift, Convert, Drop, Favour, Land, Mobilize, Rail, Sail, Ship
from pbm.games.moscow.player.aims import FAR
from pbm.games.moscow.player.manoeuvre import Manoeuvre

_REAR = 8
"""From this many hexes behind the front, a train is better than a march."""


class Logistics:
    def __init__(self, board: Board, side: str, chance: Chance, march: Manoeuvre) -> None:
        self._board, self._side, self._chance, self._march = board, side, chance, march

    def orders(self) -> list[Order]:
        return [
            *self._mobilize(), *self._favour(), *self._airlift(), *self._ships(), *self._trains(),
            *self._drops(), *self._fleet(), *self._wonders(),
        ]  # fmt: skip

    def _free(self) -> list[Unit]:
        march = self._march
        units = [u for u in movers.free_units(self._board, self._side) if u.id not in march.ordered]
        self._chance.shuffle(units)
        return [u for u in units if march.stacks.can_spare(u)]

    def _nearest_the_front(self, unit: Unit, hexes: Iterable[str]) -> str | None:
        """Among some hexes with room, one near the front; the unit is sent there."""
        march, away = self._march, self._march.aims.distances(unit)
        ranked = sorted(hexes, key=lambda h: max(away.get(h, FAR), 2) + 2 * self._chance.random())
        for hex_ in ranked:
            if hex_ == unit.place:
                return None
            if hex_ not in march.aims.neutral and march.stacks.fits(hex_, unit):
                march.send(unit, hex_)
                return hex_
        return None

    def _mobilize(self) -> Iterator[Order]:
        able = [u for u in mobilization.candidates(self._board, self._side) if self._whim(0.7)]
        able = [unit for unit in able if unit.id not in self._march.ordered]
        if able:
            self._march.ordered.update(names(able))
            yield Mobilize(units=tuple(names(able)))

    def _whim(self, odds: float) -> bool:
        return self._chance.random() < odds

    def _favour(self) -> Iterator[Order]:
        board = self._board
        has_ports = board.alliance(self._side) == "US" and not board.scenario.is_for_capitals
        if has_ports and self._whim(0.15):
            yield Favour(units=tuple(names(self._free()[:3])))

    def _airlift(self) -> Iterator[Order]:
        board, lift = self._board, self._board.scenario.sides[self._side].airlift
        bases = strategic.guarded_bases(board, self._side) if lift and self._whim(0.4) else []
        for unit in (unit for unit in self._free() if unit.place in bases):
            fits = strategic.load(board, unit) <= lift and board.counter(unit).kind != "armor"
            if fits and (base := self._nearest_the_front(unit, bases)):
                yield Airlift(units=(unit.id,), hex=base)
                return

    def _ships(self) -> Iterator[Order]:
        board = self._board
        for unit in self._free() if not board.scenario.is_for_capitals else ():
            is_boxed = not movers.can_march(board, unit) or (
                unit.place == "Alaska" and self._whim(0.2)
            )
            places = grid.sailings(board, unit) if is_boxed or self._whim(0.4) else []
            ports = [place for place in places if place in board.map.hexes]
            if port := self._nearest_the_front(unit, ports):
                yield Ship(units=(unit.id,), hex=port)
            elif is_boxed and (boxes := [*grid.overland(board, unit), *places]):
                self._march.ordered.add(unit.id)
                yield Ship(units=(unit.id,), hex=self._chance.choice(boxes))

    def _trains(self) -> Iterator[Order]:
        board, march = self._board, self._march
        lines, away = railroads.Railroads(board, self._side), march.aims.distances()
        rear = [unit for unit in self._free() if away.get(unit.place, FAR) >= _REAR]
        rear = [unit for unit in rear if unit.place in board.map.hexes]
        waiting = [
            u for u in rear if lines.is_station(u.place) and march.marching.is_supplied(u.id)
        ]
        for unit in waiting[: railroads.UNITS_A_TURN.get(board.alliance(self._side))]:
            reach = lines.reach(unit, unit.place, march.aims.neutral)
            if goal := self._nearest_the_front(unit, reach.cost):
                yield Rail(units=(unit.id,), hex=goal)

    def _drops(self) -> Iterator[Order]:
        board, march = self._board, self._march
        for unit in self._free():
            if airborne.is_ready(board, unit) and self._whim(0.3):
                away = march.aims.distances(unit)
                near = [h for h, n in away.items() if n <= 1 and h not in march.aims.neutral]
                near = [h for h in near if airborne.can_reach(board, unit, h)]
                if near and (hex_ := self._chance.choice(near)) != unit.place:
                    march.ordered.add(unit.id)
                    yield Drop(units=(unit.id,), hex=hex_)

    def _fleet(self) -> Iterator[Order]:
        """To within a flight of some enemy."""
        board, chance = self._board, self._chance
        enemies = sorted(filter(board.ground.is_eastern, board.enemy_hexes(self._side)))
        for ship in board.ships(self._side) if enemies else ():
            target, waters = chance.choice(enemies), carriers.waters(board, ship.place)
            station = min(
                waters, key=lambda h: max(board.map.distance(h, target), 6) + chance.random()
            )
            if self._whim(0.4):
                self._march.ordered.update(carriers.with_air(board, ship))
                yield Sail(units=(ship.id,), hex=station)

    def _wonders(self) -> Iterator[Order]:
        board, side = self._board, self._side
        for unit in board.land_units(side):
            if samurai.can_convert(board, unit) and self._whim(0.02):
                yield Convert(units=(unit.id,))
        for unit in space_marines.ready(board, side):
            if open_ := [h for h in victory.objectives(board, side) if not board.land_at(h)]:
                yield Land(units=(unit.id,), hex=self._chance.choice(open_))
