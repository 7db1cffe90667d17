"""How a simulated player moves: toward the enemy capital, with an eye on his own."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.moscow import advance, headquarters, marches, marines
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.movement import Marching, Path
from pbm.games.moscow.orders import Advance, Carry, Move, Sail
from pbm.games.moscow.player.stacks import Stacks
from pbm.games.moscow.supply import Supply


def objectives(board: Board, side: str) -> list[str]:
    """A lost capital, and the enemy's."""
    home = board.home(side)
    return [board.home(board.foe(side)), *([home] if board.holder(home) != side else [])]


def distances(board: Board, side: str) -> dict[str, int]:
    return spread(objectives(board, side), board.ground.exits.__getitem__)


class Manoeuvre:
    def __init__(self, board: Board, side: str, chance: Chance, *, full: bool) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._marching = Marching(board, side, full=full)
        self._supply, self._distance = Supply(board, side), distances(board, side)
        self._ordered: set[str] = set()
        self.stacks = Stacks(board, side)
        wary = chance.random() < 0.5
        self._avoid = board.special.hexes_to_avoid(board, side) if wary else ()

    def everyone(self) -> list[Order]:
        board = self._board
        units = board.land_units(self._side)
        self._chance.shuffle(units)
        # HQs pick up their riders first, and the front makes room for the rear.
        units.sort(key=lambda unit: (not marches.seats(board, unit), self._away(unit.place)))
        able = [u for u in units if self._marching.full or board.counter(u).is_mechanized]
        return [order for unit in able if (order := self.order_for(unit))]

    def order_for(self, unit: Unit) -> Order | None:
        board, chance = self._board, self._chance
        if unit.id in self._ordered or self._stays(unit):
            return None
        voyages = marines.voyages(board, unit) if self._marching.full else []
        paths = self._marching.destinations(unit, self._avoid)
        sails = bool(voyages) and chance.random() < 0.5
        open_ = [hex_ for hex_ in (voyages if sails else paths) if self.stacks.fits(hex_, unit)]
        goal = min([unit.place, *open_], key=lambda hex_: self._dislike(unit, hex_))
        if goal == unit.place:
            return None
        self._send(unit, goal)
        if sails:
            return Sail(units=(unit.id,), hex=goal)
        riders = self._riders(unit, paths[goal])
        if chance.random() < 0.5:
            return Move(units=(unit.id,), goal=goal, clauses=riders)
        return Move(units=(unit.id,), path=paths[goal], clauses=riders)

    def _away(self, hex_: str) -> int:
        return self._distance.get(hex_, len(self._distance))

    def _stays(self, unit: Unit) -> bool:
        capitals = [self._board.home(side) for side in self._board.sides]
        on_guard = unit.place in capitals and len(self.stacks.land_at(unit.place)) <= 2
        needed = on_guard or not self.stacks.can_spare(unit)
        return self._chance.random() < (0.9 if needed else 0.1)

    def _dislike(self, unit: Unit, hex_: str) -> float:
        counter = self._board.counter(unit)
        unsupplied = not self._supply.reaches_hex(hex_, counter.nation)
        exposed = not counter.defense and hex_ in self._marching.zones
        return self._away(hex_) + unsupplied + 3 * exposed + 1.5 * self._chance.random()

    def _send(self, unit: Unit, hex_: str) -> None:
        self.stacks.send(unit, hex_)
        self._ordered.add(unit.id)

    def _riders(self, hq: Unit, path: Path) -> tuple[Carry, ...]:
        board, riders = self._board, list[Unit]()
        for unit in board.land_at(hq.place):
            free = marches.is_foot(board, unit) and unit.id not in self._ordered
            if free and len(riders) < marches.seats(board, hq) and self.stacks.fits(path[-1], unit):
                self._send(unit, path[-1])
                riders.append(unit)
        return (Carry(units=tuple(names(riders))),) if riders else ()


def react(board: Board, side: str, chance: Chance) -> list[Order]:
    orders: list[Order] = []
    for name, trails in advance.owed(board).items():
        if chance.random() < 0.4:
            hex_ = chance.choice(list(advance.open_hexes(board, board.unit(name), trails)))
            orders.append(Advance(units=(name,), hex=hex_))
    command, march = headquarters.Command(board, side), Manoeuvre(board, side, chance, full=False)
    able = [u for u in board.land_units(side) if board.counter(u).is_mechanized]
    chosen = [unit for unit in able if command.reaches(unit)][: sum(command.ratings.values())]
    return orders + [order for unit in chosen if (order := march.order_for(unit))]
