"""Combat Results, and the Chemical Warfare Abilities that change them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders, Roll
from pbm.games.gulf import disruption, doctrine
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.odds import Result
from pbm.games.gulf.orders import Attack, Lose
from pbm.games.gulf.retreats import Retreating

CHEMICAL = "chemical"
HIGHEST_REPRIEVE = 3
RULE = "Combat Results"


def apply(
    board: Board,
    result: Result,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    order: Attack,
) -> None:
    if result.is_exchange:
        owed = sum(board.counter(unit).defense for unit in defenders)
        wishes = tuple(name for clause in of_type(Lose, order.clauses) for name in clause.units)
        board.then(
            Exchange(owner=attackers[0].side, units=names(attackers), owed=owed, wishes=wishes)
        )
    for effect, ours, theirs in (
        (result.attacker, attackers, defenders),
        (result.defender, defenders, attackers),
    ):
        if effect.eliminates:
            board.eliminate(ours, RULE)
        else:
            _disrupt(board, ours, theirs, effect.disruptions)
    if result.defender.retreats:
        board.then(Retreating(owner=defenders[0].side, units=names(defenders), hex=order.hex))


def _disrupt(board: Board, ours: Sequence[Unit], theirs: Sequence[Unit], count: int) -> None:
    if CHEMICAL not in board.options:
        board.then(Disrupting(units=names(ours), count=count))
    elif any("C" in board.counter(unit).letters for unit in theirs):
        exposed = names(unit for unit in ours if "C" not in board.counter(unit).letters)
        board.then(
            Disrupting(units=names(ours), count=count),
            Disrupting(units=exposed, count=1, is_gas=True),
        )
    elif count == 1:
        board.then(Reprieve(side=ours[0].side, units=names(ours)))
    else:
        board.then(Disrupting(units=names(ours), count=max(count - 1, 0)))


class Disrupting(Action[Board]):
    name = "disrupting"

    units: tuple[str, ...]
    count: int
    is_gas: bool = False

    def run(self, board: Board) -> None:
        rule = "Chemical Warfare Combat Effects" if self.is_gas else RULE
        disruption.inflict(board, board.surviving(self.units), self.count, rule)


class Reprieve(Throw):
    """Against an enemy without chemical weapons, a single disruption may be shaken off."""

    name = "reprieve"

    units: tuple[str, ...]

    def purpose(self) -> str:
        return "a single disruption, from an enemy without chemical weapons"

    def settle(self, board: Board, roll: Roll) -> None:
        is_spared = roll.die <= HIGHEST_REPRIEVE
        board.emit(
            "reprieve", "Chemical Warfare Combat Effects", roll=roll.number, is_spared=is_spared
        )
        disruption.inflict(board, board.surviving(self.units), not is_spared, RULE)


class Exchange(Choice[Board]):
    """The attacker pays in printed attack strength."""

    name, rule, accepts = "exchange", RULE, (Lose,)

    units: tuple[str, ...]
    owed: int
    wishes: tuple[str, ...]

    def _paid(self, board: Board, units: Sequence[Unit]) -> int:
        return sum(board.counter(unit).attack for unit in units)

    def _toll(self, board: Board, ranked: Sequence[Unit]) -> list[Unit] | None:
        """The first that cover the debt, less any that can be spared. All pay if that is too few."""
        everyone = board.surviving(self.units)
        if self._paid(board, everyone) < self.owed:
            return everyone
        toll = next(
            (
                list(ranked[:n])
                for n in range(len(ranked) + 1)
                if self._paid(board, ranked[:n]) >= self.owed
            ),
            None,
        )
        for unit in reversed(toll or []):
            if (
                toll
                and self._paid(board, rest := [other for other in toll if other != unit])
                >= self.owed
            ):
                toll = rest
        return toll

    def _as_orders(self, toll: list[Unit] | None) -> Orders | None:
        return None if toll is None else [Lose(units=names(toll))] if toll else []

    def contingency(self, board: Board) -> Orders | None:
        wished = board.surviving(name for name in dict.fromkeys(self.wishes) if name in self.units)
        return self._as_orders(self._toll(board, wished)) if wished else None

    def answers(self, board: Board) -> Iterator[Orders]:
        ranked, seen = doctrine.by_worth(board, board.surviving(self.units)), []
        for units in chain(
            [ranked], *(combinations(ranked, n) for n in range(1, min(len(ranked), 4) + 1))
        ):
            if (toll := self._toll(board, units)) and set(names(toll)) not in seen:
                seen.append(set(names(toll)))
                yield [Lose(units=names(toll))]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (strongest := doctrine.loses_strongest(orders)) is None:
            return None
        return self._as_orders(
            self._toll(
                board, doctrine.by_worth(board, board.surviving(self.units), strongest=strongest)
            )
        )

    def carry_out(self, board: Board, answer: Orders) -> None:
        named = dict.fromkeys(name for order in of_type(Lose, answer) for name in order.units)
        if (
            not named.keys() <= set(self.units)
            or (toll := self._toll(board, board.surviving(named))) is None
        ):
            message = f"you owe {self.owed} in attack strength, from the units that attacked"
            raise IllegalOrderError(self.rule, message, f"choose among {listing(self.units)}")
        board.eliminate(toll, self.rule)

    def question(self, board: Board) -> Mapping[str, object]:
        return {
            "owed": self.owed,
            "units": {u.id: board.counter(u).attack for u in board.surviving(self.units)},
        }
