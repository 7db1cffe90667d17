"""What a simulated player goes for, and how he marches: downhill, with an eye on his supply."""

from collections import Counter
from collections.abc import Collection, Iterator

from pbm.engine.game import Chance
from pbm.engine.grid.paths import Path, spread
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.orders import Advance, Carry, Move, Sail
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules import campaigns, headquarters, restrictions, stacking, victory
from pbm.games.moscow.rules.combat import advance, compulsion
from pbm.games.moscow.rules.landings import is_ready_to_drop, voyages
from pbm.games.moscow.rules.movement import land_movement
from pbm.games.moscow.rules.movement.land_movement import Marching
from pbm.games.moscow.rules.special_units import is_hovercraft
from pbm.games.moscow.rules.supply import Supply

_LAGGING, _COASTING = 0.7, 0.8
"""As parts of the way from the level that sues to the level that wins."""

FAR = 199
_WIDE_BERTH = 12

_MOST_DRAFTS = 40


# Players who only rush at each other end the Contemporary Campaign at the first or second check of
# 20.4. So the Soviet player gives ground to an invader who lags, and an invader who is near his
# Victory Level stands still.
def _progress(board: Board, invader: str) -> float:
    levels = campaigns.bounds(board, invader)
    return (campaigns.level(board, invader) - levels.sues) / (levels.wins - levels.sues)


def _is_paced(board: Board) -> bool:
    """After the last check but one, the game is played out."""
    return bool(board.charts.levels) and campaigns.next_check(board) < board.scenario.turns


def yields_to(board: Board, side: str) -> list[str]:
    if not _is_paced(board) or board.alliance(side) != "Soviet":
        return []
    return [foe for foe in board.foes(side) if _progress(board, foe) < _LAGGING]


def is_coasting(board: Board, side: str) -> bool:
    is_invader = _is_paced(board) and board.alliance(side) != "Soviet"
    return is_invader and _progress(board, side) > _COASTING


def objectives(board: Board, side: str) -> list[str]:
    """Where a capital decides the game, that and a lost one. Else cities, and the enemy's army."""
    if board.scenario.is_for_capitals:
        home = board.home(side)
        return [board.home(board.foe(side)), *([home] if board.holder(home) != side else [])]
    foes = board.foes(side)
    worthy = [*victory.objectives(board, side)]
    worthy += (hex_ for foe in foes for hex_ in victory.objectives(board, foe, against=side))
    cities = {hex_ for hex_ in worthy if victory.worth(board, [hex_]) > 1}
    cities = {hex_ for hex_ in cities if board.holder(hex_) in (*foes, NEUTRAL)}
    # In the Contemporary Campaign an invader has no time to hunt the enemy down.
    is_raiding = board.charts.levels and board.alliance(side) != "Soviet"
    return sorted(cities if is_raiding else cities | board.enemy_hexes(side))


class Aims:
    """For one letter."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._goals = board, objectives(board, side)
        self.neutral = board.ground.within(board.inviolate_countries())
        self.is_coasting = False
        self.yielded: dict[str, int] = {}
        """The ground that he is giving up, with how far each hex is from the enemy."""
        self._fields: dict[frozenset[str], dict[str, int]] = {}

    def distances(self, unit: Unit | None = None) -> dict[str, int]:
        """By the ways that are open to a unit."""
        board = self._board
        closed = restrictions.closed_to_retreat(board, unit) if unit else frozenset()
        closed -= board.inviolate_countries()
        if closed not in self._fields:
            neutral = board.neutral_countries() if self.neutral else ()
            avoid = board.ground.within(closed.union(neutral))
            goals = (goal for goal in self._goals if goal not in avoid)
            field = spread(goals, board.ground.exits.__getitem__, avoid=avoid)
            field |= {hex_: FAR - away for hex_, away in self.yielded.items()}
            self._fields[closed] = field
        return self._fields[closed]


class RandomAims(Aims):
    """He paces a campaign, and now and then is rash, and marches on a neutral too."""

    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        super().__init__(board, side)
        if self.neutral and chance.random() < 0.03:
            self._goals += [city for city in board.ground.cities if city in self.neutral]
            self.neutral = frozenset()
        self.is_coasting = is_coasting(board, side)
        shunned = (u.place for foe in yields_to(board, side) for u in board.land_units(foe))
        self.yielded = spread(sorted(shunned), board.ground.exits.__getitem__, _WIDE_BERTH)


class Stacks:
    def __init__(self, board: Board, side: str) -> None:
        self._board = board
        self._at: dict[str, list[Unit]] = {}
        for unit in board.units_of(side):
            self._at.setdefault(unit.place, []).append(unit)

    def land_at(self, hex_: str) -> list[Unit]:
        return [unit for unit in self._at.get(hex_, []) if not self._board.is_air(unit)]

    def fits(self, place: str, *units: Unit) -> bool:
        if place not in self._at and len(units) == 1 and not self._board.is_air(units[0]):
            return True
        stack = [*(unit for unit in self._at.get(place, []) if unit not in units), *units]
        return stacking.breach(self._board, place, stack) is None

    def is_within_limit(self, place: str) -> bool:
        return stacking.breach(self._board, place, self._at[place]) is None

    def can_spare(self, unit: Unit) -> bool:
        """An HQ that leaves lowers the stacking limit for those that stay."""
        rest = [other for other in self._at[unit.place] if other != unit]
        return stacking.breach(self._board, unit.place, rest) is None

    def send(self, unit: Unit, place: str) -> None:
        self._at[unit.place].remove(unit)
        self._at.setdefault(place, []).append(unit)


class Manoeuvre:
    def __init__(
        self,
        board: Board,
        side: str,
        chance: Chance,
        aims: Aims,
        avoid: Collection[str],
        *,
        full: bool,
    ) -> None:
        self._board, self._side, self._chance = board, side, chance
        self.marching = Marching(board, side, full=full)
        self._supply = Supply(board, side, "combat")
        self.aims, self.stacks = aims, Stacks(board, side)
        self.ordered: set[str] = set()
        self.avoid = aims.neutral.union(avoid)

    def everyone(self) -> list[Order]:
        board, away = self._board, self.aims.distances()
        free = land_movement.free_units(board, self._side)
        units = [unit for unit in free if land_movement.can_march(board, unit)]
        self._chance.shuffle(units)
        # HQs pick up their riders first, and the front makes room for the rear.
        units.sort(key=lambda u: (not land_movement.seats(board, u), away.get(u.place, FAR)))
        able = [u for u in units if self.marching.full or board.counter(u).is_mechanized]
        return [order for unit in able if (order := self.order_for(unit))]

    def order_for(self, unit: Unit) -> Order | None:
        board, chance = self._board, self._chance
        if unit.id in self.ordered or self._stays(unit):
            return None
        by_sea = voyages(board, unit) if self.marching.full else []
        away = self.aims.distances(unit)
        paths = self._walk(unit, away) | self._walk(unit, away)
        if is_hovercraft(board, unit):
            paths = self.marching.destinations(unit, self.avoid)
        paths = {h: path for h, path in paths.items() if h not in self.marching.no_stopping}
        sails = bool(by_sea) and chance.random() < 0.5
        hexes = [unit.place, *(by_sea if sails else paths)]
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
        inside = unit.place in self.avoid
        while True:
            ways = steps((unit.place, *path)[-1])
            ahead = [t for t in ways if t not in found and (inside or t not in self.avoid)]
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
        waits = Mark.RESTING in unit.marks or is_ready_to_drop(board, unit)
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
        board, riders, seats = self._board, list[Unit](), land_movement.seats(self._board, hq)
        for unit in board.land_at(hq.place) if seats else ():
            free = land_movement.is_foot(board, unit) and unit.id not in self.ordered
            if free and len(riders) < seats and self.stacks.fits(path[-1], unit):
                self.send(unit, path[-1])
                riders.append(unit)
        return (Carry(units=tuple(names(riders))),) if riders else ()


def at_random(board: Board, side: str, chance: Chance, *, full: bool) -> Manoeuvre:
    aims, is_wary = RandomAims(board, side, chance), chance.random() < 0.5
    avoid = board.special.hexes_to_avoid(board, side) if is_wary else ()
    return Manoeuvre(board, side, chance, aims, avoid, full=full)


def react(board: Board, side: str, chance: Chance) -> list[Order]:
    orders: list[Order] = []
    for name, trails in advance.owed(board, side).items():
        if chance.random() < 0.4:
            hex_ = chance.choice(list(advance.open_hexes(board, board.unit(name), trails)))
            orders.append(Advance(units=(name,), hex=hex_))
    command, march = headquarters.Command(board, side), at_random(board, side, chance, full=False)
    able = land_movement.mechanized_units(board, side)
    chosen = [unit for unit in able if command.reaches(unit)][: sum(command.ratings.values())]
    return orders + [order for unit in chosen if (order := march.order_for(unit))]


def close_with_the_enemy(
    board: Board, side: str, phase: Phase[Board], orders: list[Order]
) -> list[Order]:
    """Try the letter, and send each unit that hangs back to a hex with room, until none do."""
    marching, tries = Marching(board, side, full=True), Counter[tuple[str, str]]()
    for _ in range(_MOST_DRAFTS):
        trial = board.scratch()
        phase.carry_out(trial, side, orders)
        if not trial.faults:
            break
        if faulty := {id(fault.order) for fault in trial.faults if fault.order}:
            orders = [
                o for o in orders if faulty.isdisjoint(map(id, (o, *getattr(o, "clauses", ()))))
            ]
            continue
        marching.board = trial
        marching.survey()
        bound = [board.unit(unit.id) for unit in trial.units_of(side) if Mark.BOUND in unit.marks]
        stacks, moves = Stacks(trial, side), list[Move]()
        for unit, hexes in compulsion.shirkers(marching, bound):
            now = trial.unit(unit.id)
            # A hex can seem to have room only because the HQ that stood there alone was lost.
            if free := [hex_ for hex_ in hexes if stacks.fits(hex_, now)]:
                goal = min(free, key=lambda hex_: tries[now.id, hex_])
                tries[now.id, goal] += 1
                stacks.send(now, goal)
                moves.append(Move(units=(unit.id,), goal=goal))
        if not moves:
            break
        for left in dict.fromkeys(trial.unit(move.units[0]).place for move in moves):
            moves += _thin_out(board, marching, stacks, left)
        sent = {move.units for move in moves}
        orders = [order for order in orders if getattr(order, "units", None) not in sent]
        orders += [move for move in moves if move.goal != board.unit(move.units[0]).place]
    return orders


def _thin_out(board: Board, marching: Marching, stacks: Stacks, hex_: str) -> Iterator[Move]:
    """8.11: an HQ that is called away leaves room for one unit fewer."""
    for now in stacks.land_at(hex_):
        if stacks.is_within_limit(hex_):
            return
        if not restrictions.why_tied(unit := board.unit(now.id)) and now.place == hex_:
            reach = marching.destinations(unit, board.neutral_hexes_for(unit))
            if goal := next((h for h in reach if h != hex_ and stacks.fits(h, now)), None):
                stacks.send(now, goal)
                yield Move(units=(unit.id,), goal=goal)
