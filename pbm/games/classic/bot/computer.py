"""The computer player. It reads the settings for how the game is won, and what its table does."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

from pbm.engine.game import Chance
from pbm.engine.grid.paths import spread
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.classic.bot import player
from pbm.games.classic.model.board import OFF_MAP, WAITING, Board, names
from pbm.games.classic.model.ground import POINT
from pbm.games.classic.model.orders import Agree, Attack, Move, ProposeRoll
from pbm.games.classic.rules import combat, duties, odds, results, retreat, victory
from pbm.games.classic.rules.movement import Movement
from pbm.games.classic.rules.proposals import Consent
from pbm.wargame.bot.appraisal import (
    Chances,
    Outcome,
    expected,
    marches,
    price_of_lives,
    threats,
    with_approaches,
)
from pbm.wargame.bot.plan import Attacker, Piece, Plan, Target, Values, concentrate

_HASTE, _ANY_GROUND, _CAUTION, _WHIM = 0.35, 1.0, 0.6, 0.15
"""In points of strength: for each movement point nearer a goal; for a hex won; and so on."""
_FORCED = 0.35
"""The share of its worth that a unit can expect to lose in an attack that it is forced to make."""
_TRIES = 40


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    if isinstance(phase, Consent):  # it cannot judge a correction
        return [Agree()] * all(isinstance(each, ProposeRoll) for each in phase.proposals)
    appraisal = Appraisal(board, side, chance)
    if isinstance(phase, Movement):
        return list(_moves(board, side, phase, appraisal))
    if isinstance(phase, combat.Combat):
        return list(_attacks(board, side, appraisal, chance))
    return player.placings(board, side, phase, appraisal.pull)


class Appraisal:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._foe, terms = board.foe(side), board.rules.victory
        self._turns_left = board.rules.turns - board.turn
        self._is_last_move = not self._turns_left and side == board.sides[-1]
        counts_dead = any(terms.for_losses.values()) or any(t.destroyed for t in terms.thresholds)
        self._life = 1 if counts_dead else price_of_lives(board.turn, board.rules.turns)
        self._chances = cache(self._chances_with)
        self._ways_to = cache(
            lambda goals: marches(goals, lambda h: board.ground.steps[h].items()).cost
        )
        self.values = Values(self._liking, self._safety, self._fits)

    def worth(self, unit: Unit) -> float:
        face = self._board.face(unit)
        return 1 + (face.attack + face.defense) / 2

    @cached_property
    def _point(self) -> float:
        """A victory point, in points of strength."""
        board, terms = self._board, self._board.rules.victory
        if rate := max(terms.for_losses.values(), default=0):
            return 1 / rate
        army = sum(counter.faces[0].attack for counter in board.setting.counters.values())
        total = sum(prize.points * len(board.ground.hexes(prize.at)) for prize in terms.hexes)
        return 0.8 * army / max(total, 1)

    @cached_property
    def _prizes(self) -> dict[str, float]:
        """What changes hands with each hex, for both sides."""
        board, found = self._board, defaultdict[str, float](float)
        for prize in board.rules.victory.hexes:
            times = min(self._turns_left + 1, 3) if prize.each_turn else 1
            for hex_ in board.ground.hexes(prize.at):
                found[hex_] += prize.points * self._point * times * len(prize.only_for or "ab") / 2
        for threshold in board.rules.victory.thresholds:
            for hex_ in board.ground.hexes(threshold.holds):
                found[hex_] += 30
        return dict(found)

    @cached_property
    def _exit_rate(self) -> float:
        """What leaving gains for each point of strength, by the side that may."""
        terms = self._board.rules.victory
        rate = max((exit_.points for exit_ in terms.exits), default=0) * self._point
        return max(rate, 1.0 * any(threshold.exited for threshold in terms.thresholds))

    @cached_property
    def _enemies(self) -> list[Unit]:
        return self._board.on_map(self._foe)

    @cached_property
    def _away(self) -> dict[str, int]:
        return spread(
            sorted({u.place for u in self._enemies}), self._board.ground.steps.__getitem__
        )

    @cached_property
    def _stakes(self) -> dict[str, float]:
        held = {
            h: worth for h, worth in self._prizes.items() if self._board.holder(h) == self._side
        }
        return (
            with_approaches(held, self._away, self._board.ground.steps.__getitem__) | self._prizes
        )

    @cached_property
    def _threats(self) -> dict[str, float]:
        board = self._board
        strengths = ((unit.place, board.face(unit).attack) for unit in self._enemies)
        reach = max((board.counter(unit).movement for unit in self._enemies), default=0)
        return (
            {} if self._is_last_move else threats(strengths, board.ground.steps.__getitem__, reach)
        )

    def _outcome(self, code: str, steps: int) -> Outcome:
        """Against a unit that has so many steps left."""
        result = results.effects(self._board, code)
        share = {"nothing": 0, "step": 1 / steps, "all": 1}[result.defender_loses]
        costs = {"step": 0.2, "all": 1}.get(result.attacker_loses, 0)
        clears = share == 1 or bool(result.defender_retreats)
        swaps = share * (result.attacker_loses == "as-much")
        return Outcome(clears, share, costs, swaps, bool(result.attacker_retreats))

    def _chances_with(self, steps: int, shift: int) -> Chances:
        table = self._board.setting.table
        columns = (table.column(least, shift) for least in (0, *table.least))
        outcomes = (expected(c, lambda code: self._outcome(code, steps)) for c in columns)
        return Chances(map(float, (0, *table.least)), outcomes)

    def _defense(
        self, hex_: str, stack: Sequence[Unit], posts: Sequence[str]
    ) -> tuple[float, Chances]:
        cover, board = odds.cover(self._board, hex_, stack[0].side, posts), self._board
        strength = float(sum(board.face(unit).defense for unit in stack))
        for _, factor in odds.factors(cover):
            strength *= factor
        steps = sum(len(board.steps_left(unit)) for unit in stack)
        return max(strength, 0.1), self._chances(steps, -sum(ground.shift for _, ground in cover))

    def _fits(self, hex_: str, stack: Sequence[Piece]) -> bool:
        return hex_ in (OFF_MAP, WAITING) or len(stack) <= self._board.rules.stacking.limit

    def _safety(self, hex_: str, stack: Sequence[Piece]) -> float:
        board, stake, threat = self._board, self._stakes.get(hex_, 0), self._threats.get(hex_, 0)
        if not stack:
            is_ours = hex_ not in self._prizes or board.holder(hex_) == self._side
            return -stake * (min(threat / 3, 0.8) if is_ours else 1)
        if not threat:
            return 0
        defense, chances = self._defense(hex_, [board.unit(piece.id) for piece in stack], ())
        outcome, worth = chances.about(threat / defense), sum(piece.worth for piece in stack)
        dead = outcome.kills - outcome.exchanges / 2 + 0.15 * outcome.clears
        return -_CAUTION * (stake * outcome.clears + self._life * worth * dead)

    @cached_property
    def _goals(self) -> dict[str, tuple[str, ...]]:
        """Each unit makes for what is worth most for the march, until enough are bound for it."""
        board, wanted = self._board, self._aims()
        needs = {aim: 2 + 2.5 * self._strength_near(aim) for aim in wanted}
        units = [u for u in board.position.units.values() if u.side == self._side]
        starts = {
            u.id: u.place if board.is_on_map(u) else min(board.counter(u).places, default="")
            for u in units
        }
        pace = {unit.id: max(board.counter(unit).movement, 1) * POINT for unit in units}
        goals = {}

        def lure(unit: Unit, aim: tuple[str, ...]) -> float:
            turns = self._ways_to(aim).get(starts[unit.id], 999 * POINT) / pace[unit.id]
            is_in_time = turns <= self._turns_left + 1.3
            return (
                wanted[aim]
                * (1 if needs[aim] > 0 else 0.15)
                * (0.1 + is_in_time)
                / (1 + turns) ** 2
            )

        while units and wanted:
            unit, aim = max(
                ((u, aim) for u in units for aim in wanted), key=lambda pair: lure(*pair)
            )
            units.remove(unit)
            goals[unit.id] = aim
            needs[aim] -= board.face(unit).attack * board.is_on_map(unit)
        return goals

    def _aims(self) -> dict[tuple[str, ...], float]:
        board, aims = self._board, dict[tuple[str, ...], float]()
        for hex_, worth in sorted(self._prizes.items()):
            is_ours = board.holder(hex_) == self._side
            aims[hex_,] = worth * (1 / (1 + self._away.get(hex_, 99) / 4) if is_ours else 1)
        if exits := victory.exits(board, self._side):
            aims[tuple(sorted(exits))] = 25 * self._exit_rate
        if self._enemies and (not aims or board.rules.victory.for_losses.get(self._side)):
            aims[tuple(sorted({unit.place for unit in self._enemies}))] = 4
        return aims

    def _strength_near(self, aim: tuple[str, ...]) -> int:
        ways, board = self._ways_to(aim), self._board
        near = (unit for unit in self._enemies if ways.get(unit.place, 99 * POINT) <= 3 * POINT)
        return 99 if aim[1:] else sum(board.face(unit).defense for unit in near)

    def pull(self, unit: Unit, hex_: str) -> float:
        way = self._ways_to(self._goals[unit.id]).get(hex_, 0) if unit.id in self._goals else 0
        return _WHIM * self._chance.random() - _HASTE * way / POINT

    def _liking(self, piece: Piece, hex_: str) -> float:
        if hex_ in (WAITING, OFF_MAP):
            return (
                -99
                if hex_ == WAITING
                else (self._exit_rate - 0.15 * self._turns_left) * piece.worth
            )
        return self.pull(self._board.unit(piece.id), hex_) - self._duty(piece, hex_)

    def _duty(self, piece: Piece, hex_: str, but: int = 0) -> float:
        """The cost of the attacks that standing there would force, but for so many."""
        board = self._board
        if not board.rules.combat.compulsory:
            return 0
        touched = len(board.enemy_hexes(self._side).intersection(board.ground.contact[hex_]))
        return _FORCED * piece.worth * max(touched - but, 0)

    def gain(
        self, hexes: Sequence[str], attackers: Sequence[Unit], *, is_sealed: bool = False
    ) -> float:
        """`attackers` stand where they would. A defender who `is_sealed` has no retreat."""
        board = self._board
        if not attackers:
            return 0
        close = [unit for unit in attackers if odds.touches(board, unit, hexes)]
        stacks = {hex_: board.at(hex_, self._foe) for hex_ in hexes}
        defenses = [
            self._defense(h, stack, [u.place for u in close]) for h, stack in stacks.items()
        ]
        attack = float(sum(odds.attack_term(board, unit).strength for unit in attackers))
        outcome = defenses[0][1].at(attack / sum(strength for strength, _ in defenses) + 1e-9)
        theirs = self._life * sum(self.worth(unit) for stack in stacks.values() for unit in stack)
        ours = self._life * sum(map(self.worth, close))
        stake = sum(self._prizes.get(hex_, 0) * bool(close) + _ANY_GROUND for hex_ in hexes)
        trapped = theirs * (outcome.clears - outcome.kills) * is_sealed
        lost = min(theirs * outcome.exchanges * 1.2, ours) + 0.15 * ours * outcome.recoils
        return outcome.gain(stake, theirs, ours) + trapped - lost

    def target(self, hex_: str, posts: Mapping[Piece, Sequence[str]], *, moving: bool) -> Target:
        board, ground = self._board, self._board.ground
        ways = (
            set(retreat.ways_out(board, self._foe, hex_)) if not moving else set(ground.steps[hex_])
        )

        def gain(some: Sequence[Attacker]) -> float:
            units = [replace(board.unit(each.piece.id), place=each.hex) for each in some]
            covered = {h for each in some for h in (each.hex, *ground.contact[each.hex])}
            excused = sum(self._duty(a.piece, a.hex) - self._duty(a.piece, a.hex, 1) for a in some)
            return self.gain([hex_], units, is_sealed=ways <= covered) + excused * moving

        strengths = {piece: board.face(board.unit(piece.id)).attack for piece in posts}
        return Target(hex_, [Attacker(p, h, strengths[p]) for p in posts for h in posts[p]], gain)

    def leaders(self, attack: Attack) -> list[str]:
        """Those that are better off in the hex that they would win, the best first."""
        board, hex_ = self._board, max(attack.hexes, key=lambda h: self._prizes.get(h, 0))

        def gain(unit: Unit) -> float:
            piece, here = Piece(unit.id, unit.place, self.worth(unit)), unit.place
            mates = [
                Piece(u.id, here, self.worth(u)) for u in board.at(here, self._side) if u != unit
            ]
            left = self._safety(here, [*mates, piece]) - self._safety(here, mates)
            won = self._safety(hex_, [piece]) - self._safety(hex_, [])
            return won - left + self.pull(unit, hex_) - self.pull(unit, here) + _ANY_GROUND

        gains = {unit.id: gain(unit) for unit in map(board.unit, attack.units)}
        return sorted((name for name in gains if gains[name] > 0), key=lambda name: -gains[name])


def _targets(
    board: Board,
    side: str,
    appraisal: Appraisal,
    reaches: Mapping[Piece, Sequence[str]],
    *,
    moving: bool,
) -> Iterator[Target]:
    posts: dict[str, dict[Piece, list[str]]] = defaultdict(lambda: defaultdict(list))
    for piece, reach in reaches.items():
        for post in reach:
            for hex_ in board.enemy_hexes(side).intersection(board.ground.contact.get(post, ())):
                posts[hex_][piece].append(post)
    return (appraisal.target(hex_, posts[hex_], moving=moving) for hex_ in sorted(posts))


def _moves(board: Board, side: str, phase: Movement, appraisal: Appraisal) -> Iterator[Move]:
    reaches = {unit.id: phase.reach(board, unit) for unit in phase.movers(board, side)}
    units = [*board.on_map(side), *phase.due(board, side)]
    pieces = [
        Piece(u.id, u.place, appraisal.worth(u), (u.place, *reaches.get(u.id, ()))) for u in units
    ]
    plan, kinds = Plan(pieces, appraisal.values), [each.do for each in board.rules.phases[side]]
    if "combat" in kinds[kinds.index(phase.terms(board).do) :] and not combat.is_quiet(board):
        plan.attack(_targets(board, side, appraisal, {p: p.reach for p in pieces}, moving=True))
    return (Move(units=(piece.id,), goal=hex_) for piece, hex_ in plan.moves.items())


def _attacks(board: Board, side: str, appraisal: Appraisal, chance: Chance) -> Iterator[Attack]:
    @cache
    def gain(hexes: tuple[str, ...], units: tuple[str, ...]) -> float:
        is_sealed = not any(retreat.ways_out(board, board.foe(side), hex_) for hex_ in hexes)
        return appraisal.gain(hexes, [*map(board.unit, units)], is_sealed=is_sealed)

    def of(attack: Attack) -> float:
        return gain(attack.hexes, attack.units)

    if board.rules.combat.compulsory:
        attacks = [a for part in _fronts(board, side) for a in _best_cover(part, of, chance)]
    else:
        attacks = _worth_making(board, side, appraisal)
    attacks = player.with_guns(board, side, attacks, lambda old, new: of(new) - of(old))
    for attack in sorted(attacks, key=of, reverse=True):
        yield player.with_clauses(board, attack, appraisal.leaders(attack))


def _worth_making(board: Board, side: str, appraisal: Appraisal) -> list[Attack]:
    posts = {Piece(u.id, u.place, appraisal.worth(u)): [u.place] for u in board.on_map(side)}
    attacks, used = [], set[str]()
    for target, some in concentrate(_targets(board, side, appraisal, posts, moving=False)).items():
        units = {each.piece.id for each in some}
        if board.rules.combat.stacks_fight_as_one:
            units = {name for each in some for name in names(board.at(each.hex, side))}
        if units := units - used:
            attacks.append(Attack(hexes=(target.hex,), units=tuple(sorted(units))))
            used |= units
    return attacks


def _fronts(board: Board, side: str) -> list[list[duties.Contact]]:
    """The contacts, in groups that share no unit and no enemy."""
    fronts: list[list[duties.Contact]] = []
    for contact in duties.contacts(board, side):
        joined = [f for f in fronts if any(set(contact) & set(other) for other in f)]
        fronts = [*(f for f in fronts if f not in joined), [*sum(joined, []), contact]]  # noqa: RUF017
    return fronts


def _best_cover(
    contacts: list[duties.Contact], gain: Callable[[Attack], float], chance: Chance
) -> list[Attack]:
    def shuffled() -> list[Attack]:
        chance.shuffle(contacts)
        return duties.covering(contacts)

    covers = (shuffled() for _ in range(min(_TRIES, len(contacts) ** 2)))
    return max(covers, key=lambda attacks: sum(map(gain, attacks)))
