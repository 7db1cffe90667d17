"""What the computer expects of a shot, and how it shares out a phase's fire."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from pbm.engine.orders import Order
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import Board, Piece, foe, ids
from pbm.games.red_star.model.charts import CRIPPLED, NO_EFFECT
from pbm.games.red_star.model.scenario import USSR
from pbm.games.red_star.rules.combat import fire
from pbm.games.red_star.rules.combat.fire import Gunnery
from pbm.wargame.bot import plan
from pbm.wargame.bot.appraisal import Chances, Outcome, expected

_UNSEEN_WORTH, _UNSEEN_DEFENSE = 25, 6
"""Of a counter that is face down."""
_SCORER = 25
"""What each stacking point adds to the worth of a unit that counts toward victory."""
_SHOT = 0.15
"""The share of its worth that a missile must gain, for it has only one shot."""
_STRIKE = "strike"


def worth(board: Board, piece: Piece) -> float:
    if not piece.code:
        return _UNSEEN_WORTH
    counter, terms = piece.counter, board.scenario.victory
    if terms.measure == "points":
        return counter.attack + 2
    kind = board.scenario.parts.get(counter.name, counter.name)
    scores = piece.side != USSR or terms.counter in ("", kind)
    guns = counter.attack * (0.5 if counter.fires_once else 1)
    return max(1, guns + _SCORER * scores * (4 * counter.points - 3))


def defense(board: Board, piece: Piece) -> float:
    return float(fire.defense(board, piece).strength) * (1 if piece.code else _UNSEEN_DEFENSE)


class Harm:
    """Results: the share of its worth that a unit can expect to lose, by its state."""

    def __init__(self, board: Board) -> None:
        self._results = board.charts.results
        self._table = cache(self._read)

    def _read(self, is_disrupted: bool, is_crippled: bool) -> Chances:
        def outcome(result: str) -> Outcome:
            if result == NO_EFFECT:
                return Outcome()
            if is_crippled or is_disrupted:
                return Outcome(kills=0.03 if is_crippled else 0.8)
            return Outcome(kills=1 if result == CRIPPLED else 0.3 + 0.1 * int(result[1:]))

        least = [0, *self._results.least]
        return Chances(
            map(float, least), (expected(self._results.column(n), outcome) for n in least)
        )

    def to(self, piece: Piece, odds: float) -> float:
        return self._table(bool(piece.disrupted), piece.is_crippled).at(odds).kills

    def about(self, piece: Piece, odds: float) -> float:
        return self._table(bool(piece.disrupted), piece.is_crippled).about(odds).kills


class FirePlan:
    """`prices` holds what each unit gives up by firing, such as its move."""

    def __init__(self, board: Board, side: str, prices: Mapping[str, float]) -> None:
        self._board, self._side, self._harm = board, side, Harm(board)
        self._gunnery, self._prices = Gunnery(board, side), dict(prices)
        self._pieces = {p.code: plan.Piece(p.code, p.place, 0) for p in board.on_map(side)}
        for piece in (piece for piece in board.on_map(side) if piece.counter.fires_once):
            is_scarce = board.turn < board.scenario.turns and not board.scenario.resupply
            hoard = _SHOT * piece.counter.attack * (1 if is_scarce else 0.2)
            self._prices[piece.code] = self._prices.get(piece.code, 0) + hoard
        left = fire.strikes_left(board, side)
        self._strikes = [plan.Piece(f"{_STRIKE} {n}", "", 0) for n in range(left)]
        self._prices |= {strike.id: board.scenario.turns - board.turn for strike in self._strikes}
        self._victims: dict[plan.Target, list[Piece]] = {}

    def orders(self) -> list[Order]:
        orders: list[Order] = []
        for target, attackers in plan.concentrate(self._targets()).items():
            units = tuple(each.piece.id for each in attackers if each.piece.id in self._pieces)
            if victims := self._victims.get(target):
                orders.append(kinds.Fire(targets=tuple(ids(victims)), units=units))
            else:
                quarry, strikes = self._stack(target.hex)[0], len(attackers) - len(units)
                orders.append(kinds.Bombard(target=quarry.id, units=units, strikes=strikes))
        return orders

    def _stack(self, hex_: str) -> list[Piece]:
        stack = self._board.at(hex_, foe(self._side))
        return sorted(stack, key=lambda piece: (piece.is_crippled, -worth(self._board, piece)))

    def _targets(self) -> Iterator[plan.Target]:
        board = self._board
        for hex_ in sorted({piece.place for piece in board.troops(foe(self._side))}):
            stack, firers = self._stack(hex_), self._gunnery.firers(hex_)
            for group in [stack] if hex_ in board.ground.covering else [[p] for p in stack]:  # R
                guns = [p for p in firers if not p.counter.is_he]
                guns = [p for p in guns if fire.is_hard(group) or not p.counter.is_missile]
                target = plan.Target(hex_, self._volley(guns, group), self._gain([group]))
                self._victims[target] = group
                yield target
            shells = self._volley([piece for piece in firers if piece.counter.is_he], stack)
            if self._strikes and self._gunnery.can_strike(hex_):
                shells += (plan.Attacker(each, "", fire.STRIKE_STRENGTH) for each in self._strikes)
            parts = [[part] for piece in stack for part in fire.as_parts(board, piece)]
            yield plan.Target(hex_, shells, self._gain(parts))

    def _volley(self, firers: Sequence[Piece], group: Sequence[Piece]) -> list[plan.Attacker]:
        terms = zip(firers, fire.volley(self._board, firers, group), strict=True)
        return [plan.Attacker(self._pieces[p.code], p.place, float(t.strength)) for p, t in terms]

    def _gain(self, groups: list[list[Piece]]) -> Callable[[Sequence[plan.Attacker]], float]:
        """Each group is rolled for by itself."""
        defenses = [sum(defense(self._board, piece) for piece in group) for group in groups]

        def gain(attackers: Sequence[plan.Attacker]) -> float:
            attack = sum(each.strength for each in attackers)
            harm = (
                worth(self._board, piece) * self._harm.to(piece, attack / total)
                for group, total in zip(groups, defenses, strict=True)
                for piece in group
            )
            # Units in cover fall only to patient fire, so a poor shot is better than none.
            return 4 * (sum(harm) - sum(self._prices.get(each.piece.id, 0) for each in attackers))

        return gain
