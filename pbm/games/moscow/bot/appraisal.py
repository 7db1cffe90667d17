"""What the computer thinks that hexes, units and battles are worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

from pbm.engine import events
from pbm.engine.grid.paths import spread
from pbm.engine.position import Unit
from pbm.games.moscow.bot.manoeuvre import FAR, Aims
from pbm.games.moscow.model.board import UNPLACED, Board
from pbm.games.moscow.rules import restrictions, setup, stacking, victory, zones
from pbm.games.moscow.rules.combat import battle, results
from pbm.games.moscow.rules.supply import Supply, for_combat
from pbm.wargame.bot.appraisal import (
    Chances,
    Outcome,
    expected,
    price_of_lives,
    threats,
    with_approaches,
)
from pbm.wargame.bot.plan import Attacker, Piece, Target, Values

_CAPITAL, _POINT, _ANY_GROUND = 80, 4, 0.5
"""What each is worth, in points of strength."""
_ENEMY_REACH = 4
_CAUTION = 0.3
"""The enemy cannot attack every stack that he threatens."""
_HASTE, _HUNGER = 0.08, 0.25
"""The share of its worth that a unit gives for one hex of progress, and for being in supply."""
USUAL_RETREAT = (0.1, 0.2, 0.3)
"""The share of a stack that is lost in a retreat of each length, where the paths are not known."""


def war_would_hurt(board: Board, side: str) -> bool:
    """21.4: whether starting it would leave the side without supply."""
    if not board.special.price_of_war(board, side):
        return False
    trial = board.scratch()
    trial.special.hostile_act(trial, side, None)
    trial.change(events.track("turn", board.scenario.turns))
    return any(trial.special.is_denied_supply(trial, unit) for unit in trial.units_of(side))


def worth(board: Board, unit: Unit) -> float:
    counter = board.counter(unit)
    return (counter.attack / 2 if counter.is_air else counter.attack) + counter.defense + 0.5


def chances(board: Board, side: str, retreats: Sequence[float] = USUAL_RETREAT) -> Chances:
    """11.52, for the side's attacks."""

    def outcome(result: str) -> Outcome:
        if length := results.retreat_length(result):
            lost = retreats[min(length, len(retreats)) - 1]
            return Outcome(1, lost) if result[0] == "D" else Outcome(recoils=1)
        return {"De": Outcome(1, 1), "Ae": Outcome(costs=1)}.get(result, Outcome(exchanges=1))

    table, shift = board.charts.results, board.special.column_shift(board, side)
    least = [0, *table.least]
    return Chances(map(float, least), (expected(table.column(n, shift), outcome) for n in least))


class Appraisal:
    """Of the position as a letter begins."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side, self._exits = board, side, board.ground.exits.__getitem__
        self.aims, self._supply = Aims(board, side), for_combat(board)
        self.keeps_the_peace = war_would_hurt(board, side)
        self._life = price_of_lives(board.turn, board.scenario.turns)
        self._ours, self._theirs = chances(board, side), chances(board, board.opposed(side)[0])
        self._defense, self._is_fed = cache(self._defense_in), cache(self._own_supply.reaches_hex)
        self._away = cache(lambda name: self.aims.distances(board.unit(name)))
        self._recoil = cache(self._cost_of_recoil)
        self.values = Values(self._liking, self._safety, self._fits)

    @property
    def _own_supply(self) -> Supply:
        return self._supply[self._side]

    def piece(self, unit: Unit, reach: Iterable[str] = ()) -> Piece:
        return Piece(unit.id, unit.place, worth(self._board, unit), tuple(reach))

    @cached_property
    def _enemies(self) -> list[tuple[str, float]]:
        """Those who have yet to set up are taken to be on their border."""
        board, found = self._board, list[tuple[str, float]]()
        for foe in board.foes(self._side):
            found += ((unit.place, board.counter(unit).attack) for unit in board.land_units(foe))
            if coming := [unit for unit in board.land_at(UNPLACED) if unit.side == foe]:
                border, all_ = (
                    setup.border(board, foe),
                    sum(board.counter(u).attack for u in coming),
                )
                found += ((hex_, all_ / len(border)) for hex_ in border)
        return found

    @cached_property
    def from_enemy(self) -> dict[str, int]:
        return spread(sorted({hex_ for hex_, _ in self._enemies}), self._exits)

    @cached_property
    def _threats(self) -> dict[str, float]:
        """With as much of the enemy's air force as one battle is likely to get."""
        board = self._board
        air = (unit for foe in board.foes(self._side) for unit in board.air_units(foe))
        support = sum(sorted(board.counter(unit).attack for unit in air)[-4:]) / 2
        by_land = threats(self._enemies, self._exits, _ENEMY_REACH)
        return {hex_: 0.7 * land + support for hex_, land in by_land.items()}

    @cached_property
    def objectives(self) -> dict[str, float]:
        """18.4, 21.4: the hexes that score, for either side."""
        board, side = self._board, self._side
        if board.scenario.is_for_capitals:
            return {board.home(either): _CAPITAL for either in board.sides}
        theirs = (h for foe in board.foes(side) for h in victory.objectives(board, foe, side))
        hexes = (*victory.objectives(board, side), *theirs)
        return {hex_: _POINT * max(victory.worth(board, [hex_]), 0.3) for hex_ in hexes}

    def _held(self, *, by_us: bool) -> dict[str, float]:
        hexes = self.objectives.items()
        return {h: n for h, n in hexes if self._board.is_friendly(h, self._side) == by_us}

    @cached_property
    def _to_hold(self) -> dict[str, float]:
        return with_approaches(self._held(by_us=True), self.from_enemy, self._exits)

    @cached_property
    def _to_take(self) -> dict[str, float]:
        starts = sorted({unit.place for unit in self._board.land_units(self._side)})
        return with_approaches(self._held(by_us=False), spread(starts, self._exits, 6), self._exits)

    def stake(self, hex_: str) -> float:
        return self._to_hold.get(hex_, 0) + self._to_take.get(hex_, 0)

    def _defense_in(self, name: str, hex_: str) -> float:
        board, unit = self._board, self._board.unit(name)
        ground = battle.terrain_factor(board, replace(unit, place=hex_))[1]
        is_fed = self._is_fed(hex_, board.nation(unit))
        return board.counter(unit).defense * float(ground) * (1 if is_fed else 0.5)

    def _safety(self, hex_: str, stack: Sequence[Piece]) -> float:
        threat, stake = self._threats.get(hex_, 0), self.stake(hex_)
        if not stack:
            is_open = hex_ in self.objectives and not self._board.is_friendly(hex_, self._side)
            return -stake * (1 if is_open else min(threat / 4, 1))
        if not threat:
            return 0
        defense = sum(self._defense(piece.id, hex_) for piece in stack)
        outcome = self._theirs.about(threat / max(defense, 0.1))
        lives = _CAUTION * self._life * sum(piece.worth for piece in stack)
        return -stake * (outcome.clears + outcome.exchanges) - lives * outcome.kills

    def _liking(self, piece: Piece, hex_: str) -> float:
        board, unit = self._board, self._board.unit(piece.id)
        away = min(self._away(piece.id).get(hex_, FAR), FAR)
        hunger = _HUNGER * (not self._is_fed(hex_, board.nation(unit)))
        return -piece.worth * (_HASTE * away + hunger)

    def _fits(self, hex_: str, stack: Sequence[Piece]) -> bool:
        board = self._board
        air = (unit for unit in board.air_at(hex_) if unit.side == self._side)
        return not stacking.breach(board, hex_, [*(board.unit(p.id) for p in stack), *air])

    def is_better(self, hex_: str, than: str, unit: Unit) -> bool:
        """For an advance."""
        away = self._away(unit.id)
        is_onward = away.get(hex_, FAR) <= away.get(than, FAR) and than not in self.objectives
        return is_onward or self.stake(hex_) >= self.stake(than) > 0

    def target(
        self, hex_: str, posts: Mapping[Piece, Iterable[str]], retreats: Sequence[float] = ()
    ) -> Target:
        """`posts` holds the hexes from which each piece could attack."""
        board, defenders = self._board, self._board.enemies_at(hex_, self._side)
        attackers = [
            Attacker(piece, post, self._strength(board.unit(piece.id), post, hex_))
            for piece, hexes in posts.items()
            for post in hexes
        ]
        table = chances(board, self._side, retreats) if retreats else self._ours
        return Target(hex_, attackers, self._gain(defenders, table))

    def _strength(self, unit: Unit, post: str, hex_: str) -> float:
        board, printed = self._board, self._board.counter(unit).attack
        if post == hex_:
            return printed
        if post == unit.place:
            return float(battle.attack_terms(board, hex_, [unit], self._own_supply)[0].strength)
        factor = board.ground.river_factor(post, hex_) * restrictions.discontent_factor(board, unit)
        return printed * float(factor) * (1 if self._is_fed(post, board.nation(unit)) else 0.5)

    def _cost_of_recoil(self, post: str) -> float:
        """11.61: the share of a stack that is lost if it must retreat from there."""
        board, shut = self._board, zones.enemy_zones(self._board, self._side)
        ways = spread([post], self._exits, 2, avoid={*shut, *board.closed_hexes(self._side)})
        return (1, 0.5, 0.15)[max(ways.values())]

    def _gain(self, defenders: list[Unit], table: Chances) -> Callable[[Sequence[Attacker]], float]:
        board, hex_, supply = self._board, defenders[0].place, self._supply[defenders[0].side]
        terms = battle.defense_terms(board, defenders, supply, air_alone=False)
        defense, stake = sum(float(t.strength) for t in terms), self.stake(hex_) + _ANY_GROUND
        theirs = sum(worth(board, unit) for unit in defenders)
        men = max(results.total_by(board, defenders, "personnel"), 1)
        size = cache(lambda name: results.total_by(board, [board.unit(name)], "personnel"))

        def gain(attackers: Sequence[Attacker]) -> float:
            by_land = any(each.hex != hex_ for each in attackers)
            attack = sum(each.strength for each in attackers) * (1 if by_land else 0.5)  # 11.33
            outcome = table.at(attack / max(defense, 0.01 if by_land else 1))
            ours = sum(each.piece.worth for each in attackers)
            our_men = max(sum(size(each.piece.id) for each in attackers), 1)
            ground = stake * (1 if by_land else 0.1)
            toll = min(men, our_men)  # 11.52
            exchange = self._life * toll * (theirs / men - ours / our_men) + ground * (
                our_men > men
            )
            fought = outcome.gain(ground, *(self._life * n for n in (theirs, ours)))
            recoil = sum(
                each.piece.worth * self._recoil(each.hex) for each in attackers if each.hex != hex_
            )
            return fought + outcome.exchanges * exchange - outcome.recoils * self._life * recoil

        return gain
