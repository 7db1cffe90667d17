"""How a simulated player uses his air units, and writes an attack list with its contingencies."""

from itertools import islice

from pbm.engine.game import Chance
from pbm.engine.grid.paths import Path
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow.bot.manoeuvre import FAR, Manoeuvre, RandomAims
from pbm.games.moscow.model import orders as kinds
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.rules import doctrine, neutrals, restrictions, special_units, weather
from pbm.games.moscow.rules.air import airbases, interception, missions
from pbm.games.moscow.rules.combat import battle, compulsion, nuclear, retreat
from pbm.games.moscow.rules.combat.attack_list import possible_attacks
from pbm.games.moscow.rules.supply import for_combat
from pbm.wargame.retreat import Rear

Clause = kinds.Retreats | kinds.Displace | kinds.Advance | kinds.Lose

_NUCLEAR_RISK = 0.04
"""Low, or Armageddon would cut most games short."""


def find_bases(board: Board, side: str, chance: Chance) -> list[Order]:
    """For most of the units that have been driven from theirs."""
    return [
        kinds.Ferry(units=(unit.id,), base=chance.choice(bases))
        for unit in airbases.aloft(board, side)
        if (bases := airbases.bases_with_room(board, unit)) and chance.random() < 0.8
    ]


def missions_and_ferries(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    if board.special.hexes_to_avoid(board, side) and chance.random() < 0.4:
        return []
    stacks, away = march.stacks, march.aims.distances()
    supplied, neutral = missions.supplied_air(board, side), board.neutral_countries()

    def can_reach(unit: Unit, hex_: str) -> bool:
        reach = board.counter(unit).range
        if weather.grounding(board, unit, hex_):
            return False
        is_rash = not march.aims.neutral or unit.place not in board.map.hexes
        return is_rash or neutrals.can_fly_round(board, unit.place, hex_, reach, neutral)

    def dislike(hex_: str) -> float:
        support = sum(bool(stacks.land_at(there)) for there in board.ground.exits[hex_])
        return away.get(hex_, 0) - 2 * min(support, 2) + 2 * chance.random()

    held = board.enemy_hexes(side) | special_units.hostile_ships(board, side)
    targets = sorted(sorted(held), key=dislike)
    spread = min(max(2, len(targets) // 5), 12)
    orders: list[Order] = []
    flights: dict[str, list[Unit]] = {}
    for unit in (unit for unit in board.air_units(side) if unit.id not in march.ordered):
        near = (hex_ for hex_ in targets if missions.is_in_range(board, unit, hex_))
        in_range = list(islice(near, spread))
        if in_range and supplied(unit.id) and chance.random() < 0.75:
            if can_reach(unit, target := chance.choice(in_range)):
                flights.setdefault(target, []).append(unit)
        elif chance.random() < 0.5:
            bases = [b for b in airbases.bases_with_room(board, unit) if stacks.fits(b, unit)]
            if bases:
                far = {b: away.get(b, FAR if b in board.scenario.grid else 4) for b in bases}
                base = min(bases, key=lambda b: max(far[b], 4) + 6 * chance.random())
                stacks.send(unit, base)
                orders.append(kinds.Ferry(units=(unit.id,), base=base))
    return orders + [kinds.Fly(units=tuple(names(us)), hex=h) for h, us in flights.items()]


def interceptions(board: Board, side: str, chance: Chance) -> list[Order]:
    orders: list[Order] = []
    stacks, sent = interception.raids(board, side), set[str]()
    for hex_, able in interception.able_to_intercept(board, side).items():
        for target in stacks[hex_]:
            flight: list[Unit] = []
            needed = board.air_to_air(target)
            for unit in able:
                if unit.id not in sent and interception.air_strength(board, flight) < needed:
                    flight.append(unit)
            outmatched = interception.air_strength(board, flight) < needed
            if not flight or chance.random() < (0.7 if outmatched else 0.2):
                break
            sent.update(units := tuple(names(flight)))
            losses = (kinds.Lose(units=units),) if chance.random() < 0.6 else ()
            orders.append(kinds.Intercept(targets=(target.id,), units=units, clauses=losses))
            if outmatched:
                break
    return orders


def attack_list(board: Board, side: str, chance: Chance) -> list[Order]:
    if board.special.hexes_to_avoid(board, side) and chance.random() < 0.4:
        return []
    able, away = possible_attacks(board, side), RandomAims(board, side, chance).distances()
    strikes = [
        kinds.Strike(targets=(chance.choice(ships).id,), units=tuple(names(units)))
        for hex_, units in able.items()
        if (ships := special_units.ships_at(board, hex_))
    ]
    able = {hex_: units for hex_, units in able.items() if board.enemies_at(hex_, side)}
    supply, bound = for_combat(board), compulsion.duties(board, side)
    planner = Planner(board, side, chance)
    committed = {name for strike in strikes for name in strike.units}
    attacks: list[Order] = [*strikes]
    for hex_ in sorted(able, key=lambda hex_: away.get(hex_, FAR) + 2 * chance.random()):
        free = [unit for unit in able[hex_] if unit.id not in committed]
        armed = tuple(unit.id for unit in free if nuclear.is_armed(board, unit))[:4]
        if armed and not bound and chance.random() < _NUCLEAR_RISK:
            committed.update(armed)
            follow_up = (kinds.Advance(units=armed[:1], hex=hex_),) * (chance.random() < 0.5)
            attacks.append(kinds.Nuke(hex=hex_, units=armed, clauses=follow_up))
            continue
        if not (attackers := [unit for unit in free if board.counter(unit).attack]):
            continue
        hexes = {unit.place for unit in attackers if not board.mission(unit)}
        attackers += [
            u for u in free if special_units.is_missile_brigade(board, u) and u.place in hexes
        ]
        sum_ = battle.add_up(board, attackers, board.enemies_at(hex_, side), supply)
        ours, theirs = sum_.attack, sum_.defense
        nerve = 0.95 if ours >= 2 * theirs else 0.5 if ours >= theirs else 0.1
        if chance.random() < nerve or any(unit.id in bound for unit in attackers):
            committed.update(units := tuple(names(attackers)))
            clauses = planner.clauses(hex_, attackers)
            attacks.append(kinds.Attack(hex=hex_, units=units, clauses=clauses))
    idle = tuple(unit.id for unit in missions.flying(board, side) if unit.id not in committed)
    return [kinds.Abort(units=idle), *attacks] if idle else attacks


class Planner:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._rears = {
            either: retreat.rear_of(
                board, either, doctrine.falling_back(board, board.home(either), own_units=True)
            )
            for either in board.sides
        }

    def clauses(self, target: str, attackers: list[Unit]) -> tuple[Clause, ...]:
        board, chance = self._board, self._chance
        land = battle.on_the_ground(board, attackers)
        theirs = self._paths(self._defender(target), [target, target])
        ours = self._paths(self._side, sorted({unit.place for unit in land}))
        clauses: list[Clause] = [
            *([kinds.Retreats(who="defender", paths=theirs)] if theirs else []),
            *([kinds.Retreats(who="attacker", paths=ours)] if ours else []),
            *self._displacements(target, theirs),
            *self._advances(target, land, theirs),
            kinds.Lose(units=tuple(names(doctrine.by_worth(board, attackers)))),
        ]
        return tuple(clause for clause in clauses if chance.random() < 0.9)

    def _paths(self, side: str, origins: list[str]) -> tuple[Path, ...]:
        paths = (self._path(self._rears[side], origin) for origin in origins)
        return tuple(dict.fromkeys(path for path in paths if path))

    def _path(self, rear: Rear, origin: str) -> Path:
        board, trail = self._board, [origin]
        for length in (1, 2, 3):
            ways = rear.ways_out(trail[-1], ())
            ways = [there for there in ways if board.map.distance(origin, there) == length]
            if not ways:
                break
            trail.append(self._chance.choice([t for t in ways if not board.land_at(t)] or ways))
        return tuple(trail[1:])

    def _defender(self, target: str) -> str:
        return self._board.enemies_at(target, self._side)[0].side

    def _displacements(self, target: str, paths: tuple[Path, ...]) -> list[kinds.Displace]:
        rear = self._rears[self._defender(target)]
        return [
            kinds.Displace(units=tuple(names(stack)), hex=self._chance.choice(ways))
            for path in paths[: not self._board.has_fog]
            if (stack := self._board.land_at(path[0])) and (ways := rear.ways_out(path[0], ()))
        ]

    def _advances(
        self, target: str, land: list[Unit], paths: tuple[Path, ...]
    ) -> list[kinds.Advance]:
        board = self._board
        ahead = {board.ground.country[hex_] for hex_ in (target, *(path[0] for path in paths))}
        land = [u for u in land if ahead.isdisjoint(restrictions.closed_countries(board, u))]
        land = [u for u in land if not special_units.barred_to_hovercraft(board, [u], target)]
        leaders = doctrine.by_worth(board, land, strongest=True)[: self._chance.choice((2, 3))]
        lines = [kinds.Advance(units=tuple(names(leaders)), hex=target)] if leaders else []
        fast = tuple(unit.id for unit in leaders if board.counter(unit).is_mechanized)
        can_pursue = paths and not special_units.barred_to_hovercraft(board, leaders, paths[0][0])
        if fast and can_pursue and self._chance.random() < 0.5:
            lines.append(kinds.Advance(results=("D2", "D3"), units=fast, hex=paths[0][0]))
        return lines
