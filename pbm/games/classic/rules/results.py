"""What a result does: losses, then retreats, then the advance."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.classic.model.board import Board, names
from pbm.games.classic.model.orders import Lose, StandingLose
from pbm.games.classic.model.settings import Result
from pbm.games.classic.rules import victory
from pbm.games.classic.rules.advance import Pursuit
from pbm.games.classic.rules.casualties import eliminate, lose_step
from pbm.games.classic.rules.fight import Fight
from pbm.games.classic.rules.retreat import FallingBack
from pbm.wargame.losses import Debt


def effects(board: Board, result: str) -> Result:
    return board.rules.results.get(result) or Result()


def apply(board: Board, fight: Fight) -> None:
    result, side, foe = effects(board, fight.result), fight.side, board.foe(fight.side)
    if result.defender_loses == "all":
        defenders = fight.standing(board, foe)
        eliminate(board, defenders, result.rule)
        _exchange(board, fight, sum(board.face(unit).defense for unit in defenders))
    elif result.defender_loses == "step":
        board.then(Losses(owner=foe, fight=fight))
    if result.attacker_loses == "all":
        eliminate(board, fight.standing(board, side), result.rule)
    elif result.attacker_loses == "step":
        board.then(Losses(owner=side, fight=fight))
    for loser, length in ((foe, result.defender_retreats), (side, result.attacker_retreats)):
        units = sorted(fight.places_of(loser)) if length else ()
        board.then(*(FallingBack(unit=name, length=length, fight=fight) for name in units))
    board.then(Pursuit(fight=fight), victory.Reckoning())


def _exchange(board: Board, fight: Fight, lost: int) -> None:
    if effects(board, fight.result).attacker_loses == "as-much" and lost:
        board.then(Losses(owner=fight.side, fight=fight, owed=lost))


class Losses(Choice[Board]):
    name, rule, accepts, is_ranked = "losses", "", (Lose,), True
    fight: Fight
    owed: int = 0
    """Printed strength. With none, any one step."""

    def _units(self, board: Board) -> list[Unit]:
        """Those that lose least by a step come first, and of those the ones that survive it."""
        units = self.fight.standing(board, self.owner)
        return sorted(units, key=lambda u: (not board.steps_left(u)[1:], self._steps(board, u)[0]))

    def _steps(self, board: Board, unit: Unit) -> list[int]:
        """What each is worth: a flip loses the difference."""
        is_attacker = self.owner == self.fight.side
        strengths = [f.attack if is_attacker else f.defense for f in board.steps_left(unit)]
        return [before - after for before, after in pairwise([*strengths, 0])]

    def _debt(self, board: Board) -> Debt:
        """One who cannot pay it loses all."""
        steps = {unit.id: self._steps(board, unit) for unit in self._units(board)}
        if not self.owed or sum(map(sum, steps.values())) < self.owed:
            ones = {name: [1] * len(some) for name, some in steps.items()}
            return Debt(sum(map(sum, ones.values())) if self.owed else 1, ones)
        return Debt(self.owed, steps)

    def answers(self, board: Board) -> Iterator[Orders]:
        debt = self._debt(board)
        tolls = [t for t, _ in zip(debt.tolls(list(debt.steps)), range(200), strict=False) if t]
        tolls.sort(key=lambda toll: sum(sum(debt.steps[n][:count]) for n, count in toll.items()))
        return ([Lose(units=tuple(toll.elements()))] for toll in tolls)

    def _by_wishes(self, board: Board, wishes: Sequence[str]) -> Orders | None:
        toll = self._debt(board).toll(wishes)
        return [Lose(units=tuple(toll.elements()))] if toll else None

    def contingency(self, board: Board) -> Orders | None:
        clauses = of_type(Lose, self.fight.order.clauses) if self.owner == self.fight.side else ()
        return self._by_wishes(board, [name for clause in clauses for name in clause.units])

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("lose"), StandingLose):
            return None
        units = sorted(self._units(board), key=lambda unit: sum(self._steps(board, unit)))
        return self._by_wishes(board, names(units[:: -1 if order.which == "strongest" else 1]))

    def carry_out(self, board: Board, answer: Orders) -> None:
        debt, rule = self._debt(board), effects(board, self.fight.result).rule
        toll = Counter(name for order in of_type(Lose, answer) for name in order.units)
        if any(count > len(debt.steps.get(name, ())) for name, count in toll.items()):
            way_out = f"name {listing(debt.steps, 'or')}, once for each step"
            raise IllegalOrderError(rule, "not all of those steps are in this battle", way_out)
        if (paid := sum(sum(debt.steps[name][:count]) for name, count in toll.items())) < debt.owed:
            raise IllegalOrderError(rule, f"that pays {paid} of {debt.owed}", "add another step")
        lost = sum(sum(self._steps(board, board.unit(n))[:count]) for n, count in toll.items())
        for name in toll.elements():
            lose_step(board, board.unit(name), rule)
        if self.owner != self.fight.side:
            _exchange(board, self.fight, lost)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"units": names(self._units(board)), "owed": self.owed, "result": self.fight.result}
