"""How a simulated player marches: downhill toward his aims, with an eye on his supply."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.games.moscow import (
    advance,
    airborne,
    headquarters,
    hovercraft,
    marches,
    marines,
    movers,
)
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.movement import Marching
from pbm.games.moscow.orders import Advance, Carry, Move, Sail
from pbm.games.moscow.player.aims import FAR, Aims
from pbm.games.moscow.player.stacks import Stacks
from pbm.games.moscow.supply import Supply


class Manoeuvre:
    def __init__(self, board: Board, side: str, chance: Chance, *, full: bool) -> None:
        self._board, self._side, self._chance = board, side, chance
        self.marching = Marching(board, side, full=full)
        self._supply = Supply(board, side, "combat")
        self.aims, self.stacks = Aims(board, side, chance), Stacks(board, side)
        self.ordered: set[str] = set()
        wary = chance.random() < 0.5
        peaceful = board.special.hexes_to_avoid(board, side) if wary else ()
        self._avoid = self.aims.neutral.union(peaceful)

    def everyone(self) -> list[Order]:
        board, away = self._board, self.aims.distances()
        units = [u for u in movers.free_units(board, self._side) if movers.can_march(board, u)]
        self._chance.shuffle(units)
        # HQs pick up their riders first, and the front makes room for the rear.
        units.sort(key=lambda unit: (not marches.seats(board, unit), away.get(unit.place, FAR)))
        able = [u for u in units if self.marching.full or board.counter(u).is_mechanized]
        return [order for unit in able if (order := self.order_for(unit))]

    def order_for(self, unit: Unit) -> Order | None:
        board, chance = self._board, self._chance
        if unit.id in self.ordered or self._stays(unit):
            return None
        voyages = marines.voyages(board, unit) if self.marching.full else []
        away = self.aims.distances(unit)
        paths = self._walk(unit, away) | self._walk(unit, away)
        if hovercraft.is_one(board, unit):
            paths = self.marching.destinations(unit, self._avoid)
        paths = {h: path for h, path in paths.items() if h not in self.marching.no_stopping}
        sails = bool(voyages) and chance.random() < 0.5
        hexes = [unit.place, *(voyages if sails else paths)]
        hexes.sort(key=lambda hex_: self._dislike(unit, hex_, away))
        goal = next(h for h in hexes if h == unit.place or self.stacks.fits(h, unit))
        if goal == unit.place:
            return None
        self.send(unit, goal)
        if sails:
            return Sail(units=(unit.id,), hex=goal)
        riders = self._riders(unit, paths[goal])
        if chance.random() < 0.5:
            return Move(units=(unit.id,), goal=goal, clauses=riders)
        return Move(units=(unit.id,), path=paths[goal], clauses=riders)

    def _walk(self, unit: Unit, away: dict[str, int]) -> dict[str, Path]:
        """The hexes of one path that the unit can afford. A full search would be too slow."""
        marching, steps = self.marching, self.marching.steps(unit)
        found: dict[str, Path] = {}
        path, cost, allowance = tuple[str, ...](), 0, marching.allowance(unit)
        inside = unit.place in self._avoid
        while True:
            ways = steps((unit.place, *path)[-1])
            ahead = [t for t in ways if t not in found and (inside or t not in self._avoid)]
            ahead = [there for there in ahead if there in self._board.map.hexes]
            if not (ahead := [there for there in ahead if there != unit.place]):
                return found
            there = min(
                ahead, key=lambda t: 24 * (away.get(t, FAR) + self._chance.random()) + ways[t]
            )
            path, cost = (*path, there), cost + ways[there]
            is_first_hex = marching.full and len(path) == 1
            if cost > allowance + marching.bonus(unit, path) and not is_first_hex:
                return found
            found[there] = path

    def _stays(self, unit: Unit) -> bool:
        board = self._board
        capitals = [board.home(side) for side in board.sides if board.scenario.is_for_capitals]
        on_guard = unit.place in capitals and len(self.stacks.land_at(unit.place)) <= 2
        if self.aims.is_coasting:
            return True
        waits = Mark.RESTING in unit.marks or airborne.is_ready(board, unit)
        needed = on_guard or waits or not self.stacks.can_spare(unit)
        return self._chance.random() < (0.9 if needed else 0.1)

    def _dislike(self, unit: Unit, hex_: str, away: dict[str, int]) -> float:
        if hex_ not in self._board.map.hexes:
            return 2 * FAR
        counter = self._board.counter(unit)
        unsupplied = not self._supply.reaches_hex(hex_, counter.nation)
        exposed = not counter.defense and hex_ in self.marching.zones
        return away.get(hex_, FAR) + unsupplied + 3 * exposed + 1.5 * self._chance.random()

    def send(self, unit: Unit, hex_: str) -> None:
        self.stacks.send(unit, hex_)
        self.ordered.add(unit.id)

    def _riders(self, hq: Unit, path: Path) -> tuple[Carry, ...]:
        board, riders = self._board, list[Unit]()
        for unit in board.land_at(hq.place) if marches.seats(board, hq) else ():
            free = marches.is_foot(board, unit) and unit.id not in self.ordered
            if free and len(riders) < marches.seats(board, hq) and self.stacks.fits(path[-1], unit):
                self.send(unit, path[-1])
                riders.append(unit)
        return (Carry(units=tuple(names(riders))),) if riders else ()


def react(board: Board, side: str, chance: Chance) -> list[Order]:
    orders: list[Order] = []
    for name, trails in advance.owed(board, side).items():
        if chance.random() < 0.4:
            hex_ = chance.choice(list(advance.open_hexes(board, board.unit(name), trails)))
            orders.append(Advance(units=(name,), hex=hex_))
    command, march = headquarters.Command(board, side), Manoeuvre(board, side, chance, full=False)
    able = movers.mechanized_units(board, side)
    chosen = [unit for unit in able if command.reaches(unit)][: sum(command.ratings.values())]
    return orders + [order for unit in chosen if (order := march.order_for(unit))]
