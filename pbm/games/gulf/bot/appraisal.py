"""What the computer thinks that hexes, units and battles are worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from statistics import fmean

from pbm.engine.grid.paths import spread
from pbm.engine.position import Unit
from pbm.games.gulf.model import charts
from pbm.games.gulf.model.board import Board, disruptions_of
from pbm.games.gulf.model.charts import Effect, result_of
from pbm.games.gulf.model.counters import Kind
from pbm.games.gulf.model.scenario import PACT, foe
from pbm.games.gulf.rules import borders, stacking, victory, zones
from pbm.games.gulf.rules.combat import results
from pbm.wargame.bot.appraisal import Chances, Outcome, expected, marches, threats
from pbm.wargame.bot.plan import Attacker, Piece, Target, Values

_POINT, _ANY_GROUND = 6, 0.5
"""What each is worth, in points of strength."""
_ENEMY_REACH, _FAR = 4, 60
_CAUTION, _HASTE = 0.3, 0.03
_DISRUPTION = 0.15
"""The share of its worth that one costs a unit."""


def _share_lost(effect: Effect) -> float:
    return 1 if effect.eliminates else _DISRUPTION * effect.disruptions + 0.05 * effect.retreats


def _outcome(cell: str) -> Outcome:
    if (result := result_of(cell)).is_exchange:
        return Outcome(1, 1, 0.3)
    theirs = result.defender
    return Outcome(
        theirs.retreats or theirs.eliminates, _share_lost(theirs), _share_lost(result.attacker)
    )


def worth(board: Board, unit: Unit) -> float:
    return (board.counter(unit).attack + board.counter(unit).defense) / 2 + 1


class Appraisal:
    """Of the position as a letter begins. `air` is the shift that its support can hope for."""

    def __init__(self, board: Board, side: str, air: int) -> None:
        self._board, self._side, self._air = board.as_of_now(), side, air
        levels = range(charts.LOWEST_ODDS, charts.HIGHEST_ODDS + 1)
        columns = map(board.charts.results.column, levels)
        self._table = Chances(levels, (expected(column, _outcome) for column in columns))
        self._away, self._field = cache(self._points_to_a_goal), cache(self._field_of)
        self._skill = cache(lambda name: results.proficiency(self._board, board.unit(name)))
        self.values = Values(self._liking, self._safety, self._fits)

    def piece(self, unit: Unit, reach: Iterable[str] = ()) -> Piece:
        return Piece(unit.id, unit.place, worth(self._board, unit), tuple(reach))

    @cached_property
    def _stakes(self) -> dict[str, float]:
        """Victory Points. A neutral's towns are nobody's to take."""
        board, oil = self._board, self._board.ground.having("oilfield")
        neutral = board.ground.within(*sorted(board.neutral_countries() - {borders.IRAN}))
        prizes = sorted(board.ground.prizes - neutral)
        return {
            hex_: _POINT * n for hex_ in prizes if (n := victory.worth(board, hex_) + (hex_ in oil))
        }

    def _is_to_take(self, hex_: str) -> bool:
        """NATO gains only what it takes from the Pact."""
        holder = self._board.holder(hex_)
        return hex_ in self._stakes and (holder != PACT if self._side == PACT else holder == PACT)

    @cached_property
    def _threats(self) -> dict[str, float]:
        board = self._board
        enemies = ((u.place, board.counter(u).attack) for u in board.troops(foe(self._side)))
        return threats(enemies, board.map.neighbours.__getitem__, _ENEMY_REACH)

    @cached_property
    def _goals(self) -> list[str]:
        """The Pact's are the prizes. NATO goes to those that it has lost, or soon could."""
        board = self._board
        enemies = sorted(board.hexes_of(foe(self._side)))
        exposed = spread(enemies, board.map.neighbours.__getitem__, 2 * _ENEMY_REACH)
        is_home = board.ground.within("USSR").__contains__
        return [
            hex_
            for hex_ in self._stakes
            if (self._is_to_take(hex_) or (self._side != PACT and hex_ in exposed))
            and (self._side == PACT or not is_home(hex_))
        ]

    def _field_of(self, kind: Kind, closed: frozenset[str]) -> dict[str, int]:
        steps = self._board.ground.steps
        goals = [goal for goal in self._goals if goal not in closed]
        return marches(goals, lambda here: steps(kind, here).items(), closed).cost

    def _points_to_a_goal(self, name: str) -> dict[str, int]:
        board, unit = self._board, self._board.unit(name)
        return self._field(board.counter(unit).kind, borders.closed_to(board, unit))

    def _liking(self, piece: Piece, hex_: str) -> float:
        """A worn unit wants to regroup: to stay still, and out of contact."""
        unit = self._board.unit(piece.id)
        wear = max(disruptions_of(unit) - (self._side == PACT), 0)
        is_busy = hex_ != piece.hex or hex_ in zones.against(self._board, self._side)
        away = self._away(piece.id).get(hex_, _FAR)
        return -piece.worth * (_HASTE * away + _DISRUPTION * is_busy * min(wear, 2))

    def _safety(self, hex_: str, stack: Sequence[Piece]) -> float:
        board, threat, stake = self._board, self._threats.get(hex_, 0), self._stakes.get(hex_, 0)
        if not stack:
            return -stake * (1 if self._is_to_take(hex_) else min(threat / 6, 1))
        if not threat:
            return 0
        defense = sum(board.counter(board.unit(piece.id)).defense for piece in stack)
        shift = sum(board.charts.terrain[name].shift for name in board.terrain_of(hex_))
        outcome = self._table.about(_level(0.7 * threat / max(defense, 0.1)) - shift)
        lives = _CAUTION * sum(piece.worth for piece in stack)
        return -stake * outcome.clears * min(threat / 6, 1) - lives * outcome.kills

    def _fits(self, hex_: str, stack: Sequence[Piece]) -> bool:
        return not stacking.breach(self._board, hex_, [self._board.unit(p.id) for p in stack])

    def is_better(self, hex_: str, than: str, unit: Unit) -> bool:
        """For an advance."""
        away = self._away(unit.id)
        return self._is_to_take(hex_) or away.get(hex_, _FAR) < away.get(than, _FAR)

    def target(self, hex_: str, posts: Mapping[Piece, Iterable[str]]) -> Target:
        """`posts` holds the hexes from which each piece could attack."""
        board = self._board

        def attacker(piece: Piece, post: str) -> Attacker:
            term = results.attack_term(board, replace(board.unit(piece.id), place=post), hex_)
            return Attacker(piece, post, float(term.strength))

        attackers = [attacker(piece, post) for piece, hexes in posts.items() for post in hexes]
        return Target(hex_, attackers, self._gain(hex_))

    def _gain(self, hex_: str) -> Callable[[Sequence[Attacker]], float]:
        board, defenders = self._board, self._board.enemies_at(hex_, self._side)
        defense = Fraction(sum(board.counter(unit).defense for unit in defenders))
        skill = fmean(results.proficiency(board, unit) for unit in defenders)
        shift = self._air - sum(board.charts.terrain[name].shift for name in board.terrain_of(hex_))
        theirs = sum(worth(board, unit) for unit in defenders)
        stake = self._stakes.get(hex_, 0) + _ANY_GROUND

        def gain(attackers: Sequence[Attacker]) -> float:
            level = charts.odds_level(Fraction(sum(each.strength for each in attackers)), defense)
            edge = fmean(self._skill(each.piece.id) for each in attackers) - skill
            outcome = self._table.at(level + shift + charts.proficiency_shift(Fraction(edge)))
            return outcome.gain(stake, theirs, sum(each.piece.worth for each in attackers))

        return gain


def _level(odds: float) -> float:
    """As `charts.odds_level`, without its rounding."""
    return 1 - 1 / odds if odds < 1 else 2 * (odds - 1) if odds < 2 else odds
