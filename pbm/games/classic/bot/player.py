"""The random player, who goes for the enemy and tries every kind of order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.classic.model.board import OFF_MAP, UNPLACED, Board, names
from pbm.games.classic.model.orders import Advance, Agree, Attack, Lose, Move, PlaceUnits, Replace
from pbm.games.classic.rules import combat, duties, odds, replacements, sequence
from pbm.games.classic.rules.movement import Movement
from pbm.games.classic.rules.proposals import Consent

Liking = Callable[[Unit, str], float]


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    goals = board.enemy_hexes(side) | board.setting.objectives

    def liking(_: Unit, hex_: str) -> float:
        near = (board.map.distance(hex_, goal) for goal in goals if hex_ != OFF_MAP)
        return 3 * chance.random() - min(near, default=1)

    if isinstance(phase, Movement):
        return list(_moves(board, side, phase, liking))
    if isinstance(phase, combat.Combat):
        return [with_clauses(board, a, a.units) for a in _attacks(board, side, chance)]
    if isinstance(phase, Consent):
        return [Agree()]
    return placings(board, side, phase, liking)


class _Room:
    """What the orders so far leave of each hex."""

    def __init__(self, board: Board) -> None:
        self._board, self._added = board, Counter[str]()

    def take(self, unit: Unit, places: Sequence[str], liking: Liking) -> str | None:
        free = (
            h for h in places if h in (OFF_MAP, unit.place) or self._board.room(h) > self._added[h]
        )
        if best := max(free, key=lambda hex_: liking(unit, hex_), default=None):
            self._added.update({best: 1})
            self._added.subtract({unit.place: 1})
        return best


def placings(board: Board, side: str, phase: Phase[Board], liking: Liking) -> list[Order]:
    """For a set-up, or for replacements, which go first to the strongest."""
    room, orders = _Room(board), list[Order]()
    if isinstance(phase, sequence.Setup):
        for unit in sorted(board.at(UNPLACED, side), key=lambda u: len(board.counter(u).places)):
            if hex_ := room.take(unit, sequence.places_for(board, unit), liking):
                orders.append(PlaceUnits(units=(unit.id,), hex=hex_))
        return orders
    needy = [*replacements.weakened(board, side), *replacements.lost(board, side)]
    for unit in sorted(needy, key=lambda unit: -board.counter(unit).faces[0].attack):
        if board.is_on_map(unit):
            orders.append(Replace(units=(unit.id,)))
        elif hex_ := room.take(unit, replacements.depots(board, side), liking):
            orders.append(Replace(units=(unit.id,), hex=hex_))
    return orders[: replacements.steps_for(board, side)]


def _moves(board: Board, side: str, phase: Movement, liking: Liking) -> Iterator[Move]:
    room = _Room(board)
    for unit in phase.movers(board, side):
        reach = phase.reach(board, unit)
        goal = room.take(unit, [*reach, *[unit.place] * board.is_on_map(unit)], liking)
        if goal and goal != unit.place:
            is_spelt_out = goal != OFF_MAP and len(reach[goal]) % 2
            yield Move(
                units=(unit.id,), **{"path": reach[goal]} if is_spelt_out else {"goal": goal}
            )


def _attacks(board: Board, side: str, chance: Chance) -> list[Attack]:
    contacts = duties.contacts(board, side)
    chance.shuffle(contacts)
    attacks = duties.covering(contacts)
    if not board.rules.combat.compulsory:
        attacks = [attack for attack in attacks if not attack.hexes[1:] and chance.random() < 0.8]
    return with_guns(board, side, attacks, lambda _, __: chance.random())


def with_guns(
    board: Board, side: str, attacks: Sequence[Attack], gain: Callable[[Attack, Attack], float]
) -> list[Attack]:
    """Each idle gun goes where it gains most. `gain` is given an attack without it, and with it."""
    listed = {attack.hexes: attack for attack in attacks}
    engaged = {name for attack in attacks for name in attack.units}
    for gun in (u for u in board.on_map(side) if board.counter(u).range and u.id not in engaged):
        spared = board.enemy_hexes(side).difference(*listed)
        before = [*listed.values(), *(Attack(hexes=(hex_,), units=()) for hex_ in sorted(spared))]
        in_range = (a for a in before if odds.can_join(board, gun, a.hexes))
        far = (attack for attack in in_range if not odds.touches(board, gun, attack.hexes))
        pairs = [(a, a.model_copy(update={"units": (*a.units, gun.id)})) for a in far]
        if pairs:
            _, best = max(pairs, key=lambda pair: gain(*pair))
            listed[best.hexes] = best
    return list(listed.values())


def with_clauses(board: Board, attack: Attack, leaders: Sequence[str]) -> Attack:
    """`leaders` are to advance."""
    close = [u for u in map(board.unit, attack.units) if odds.touches(board, u, attack.hexes)]
    clauses: list[Advance | Lose] = []
    if going := tuple(name for name in leaders if name in names(close)):
        clauses += (Advance(units=going, hex=hex_) for hex_ in attack.hexes)
    return attack.model_copy(update={"clauses": tuple(clauses)})


def broken_invariants(board: Board) -> Iterator[str]:
    for hex_ in {unit.place for side in board.sides for unit in board.on_map(side)}:
        stack = board.position.at(hex_)
        is_displacing = any(step["step"] == "displacement" for step in board.position.steps)
        if len({unit.side for unit in stack}) > 1 or not board.ground.is_open(hex_):
            yield f"{names(stack)} cannot stand in {hex_}"
        if board.room(hex_) < 0 and not (is_displacing or board.next_steps):
            yield f"{hex_} is overstacked"
