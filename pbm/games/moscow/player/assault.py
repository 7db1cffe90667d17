"""How a simulated player writes an attack list, with most of its contingencies."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import battle, doctrine, missions
from pbm.games.moscow.attack_list import possible_attacks
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.displacement import Rear
from pbm.games.moscow.movement import Path
from pbm.games.moscow.orders import Abort, Advance, Attack, Displace, Lose, Retreats
from pbm.games.moscow.player.manoeuvre import distances
from pbm.games.moscow.supply import Supply

Clause = Retreats | Displace | Advance | Lose


def attack_list(board: Board, side: str, chance: Chance) -> list[Order]:
    if board.special.hexes_to_avoid(board, side) and chance.random() < 0.4:
        return []
    able, away = possible_attacks(board, side), distances(board, side)
    supply = {either: Supply(board, either) for either in board.sides}
    planner, committed = Planner(board, side, chance), set[str]()
    attacks: list[Order] = []
    for hex_ in sorted(able, key=lambda hex_: away.get(hex_, len(away)) + 2 * chance.random()):
        attackers = [unit for unit in able[hex_] if unit.id not in committed]
        if not attackers:
            continue
        sum_ = battle.add_up(board, attackers, board.land_at(hex_), supply)
        nerve = (
            0.95 if sum_.attack >= 2 * sum_.defense else 0.5 if sum_.attack >= sum_.defense else 0.1
        )
        if chance.random() < nerve:
            committed.update(units := tuple(names(attackers)))
            attacks.append(Attack(hex=hex_, units=units, clauses=planner.clauses(hex_, attackers)))
    idle = tuple(unit.id for unit in missions.flying(board, side) if unit.id not in committed)
    return [Abort(units=idle), *attacks] if idle else attacks


class Planner:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._rears = {
            either: Rear(
                board, either, doctrine.falling_back(board, board.home(either), own_units=True)
            )
            for either in board.sides
        }

    def clauses(self, target: str, attackers: list[Unit]) -> tuple[Clause, ...]:
        board, chance = self._board, self._chance
        land = [unit for unit in attackers if not board.is_air(unit)]
        theirs = self._paths(board.foe(self._side), [target, target])
        ours = self._paths(self._side, sorted({unit.place for unit in land}))
        clauses: list[Clause] = [
            *([Retreats(who="defender", paths=theirs)] if theirs else []),
            *([Retreats(who="attacker", paths=ours)] if ours else []),
            *self._displacements(theirs),
            *self._advances(target, land, theirs),
            Lose(units=tuple(names(doctrine.by_worth(board, attackers)))),
        ]
        return tuple(clause for clause in clauses if chance.random() < 0.9)

    def _paths(self, side: str, origins: list[str]) -> tuple[Path, ...]:
        paths = (self._path(self._rears[side], origin) for origin in origins)
        return tuple(dict.fromkeys(path for path in paths if path))

    def _path(self, rear: Rear, origin: str) -> Path:
        board, trail = self._board, [origin]
        for length in (1, 2, 3):
            ways = [t for t in rear.ways_out(trail[-1]) if board.map.distance(origin, t) == length]
            if not ways:
                break
            trail.append(self._chance.choice([t for t in ways if not board.land_at(t)] or ways))
        return tuple(trail[1:])

    def _displacements(self, paths: tuple[Path, ...]) -> list[Displace]:
        rear = self._rears[self._board.foe(self._side)]
        return [
            Displace(units=tuple(names(stack)), hex=self._chance.choice(ways))
            for path in paths[:1]
            if (stack := self._board.land_at(path[0])) and (ways := rear.ways_out(path[0]))
        ]

    def _advances(self, target: str, land: list[Unit], paths: tuple[Path, ...]) -> list[Advance]:
        board = self._board
        leaders = doctrine.by_worth(board, land, strongest=True)[: self._chance.choice((2, 3))]
        lines = [Advance(units=tuple(names(leaders)), hex=target)] if leaders else []
        fast = tuple(unit.id for unit in leaders if board.counter(unit).is_mechanized)
        if fast and paths and self._chance.random() < 0.5:
            lines.append(Advance(results=("D2", "D3"), units=fast, hex=paths[0][0]))
        return lines
