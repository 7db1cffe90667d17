"""Determining Odds, Combat Results, and the Chemical Warfare Abilities that change them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders, Roll
from pbm.games.gulf.model import charts
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark, disruptions_of, names
from pbm.games.gulf.model.charts import Effect, Result
from pbm.games.gulf.model.orders import Attack, Lose
from pbm.games.gulf.rules import doctrine, isolation, morale
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.combat.retreats import Retreating
from pbm.wargame.losses import Debt
from pbm.wargame.odds import Strengths, Term, term, total

HALF = Fraction(1, 2)


def proficiency(board: Board, unit: Unit) -> int:
    is_demoralized = morale.of(board, unit) == morale.DEMORALIZED
    worn = disruptions_of(unit) + isolation.is_isolated(board, unit) + is_demoralized
    return board.counter(unit).proficiency - worn


def _average(board: Board, units: Sequence[Unit]) -> Fraction:
    return Fraction(sum(proficiency(board, unit) for unit in units), len(units))


def _crossing(board: Board, unit: Unit, hex_: str) -> list[str]:
    """The river or sea hexside that it attacks across."""
    if Mark.LANDING in unit.marks:
        return []
    if river := board.ground.river(unit.place, hex_):
        return [river]
    return ["sea"] if board.ground.is_across_water(unit.place, hex_) else []


def _crossed_by_all(board: Board, attackers: Sequence[Unit], hex_: str) -> list[str]:
    """A hexside shifts the odds only if every attacker crosses one; then the easiest does."""
    crossings = [_crossing(board, unit, hex_) for unit in attackers]
    return min(crossings, key=lambda names: [board.charts.terrain[name].shift for name in names])


def attack_term(board: Board, unit: Unit, hex_: str) -> Term:
    counter, chart = board.counter(unit), board.charts.terrain
    obstacles = (*board.terrain_of(hex_), *_crossing(board, unit, hex_))
    halved = [name for name in obstacles if counter.kind.mobility in chart[name].halves]
    halved += [mark.value for mark in (Mark.UNSUPPLIED, Mark.LANDING) if mark in unit.marks]
    return term(unit.id, counter.attack, *((cause, HALF) for cause in halved))


@dataclass(frozen=True)
class Sum(Strengths[Fraction]):
    shifts: dict[str, int]
    """By cause. Those that are 0 are left out."""
    proficiencies: tuple[Fraction, Fraction]

    @property
    def initial(self) -> int:
        return charts.odds_level(self.attack, self.defense)

    @property
    def level(self) -> int:
        return self.initial + sum(self.shifts.values())

    def facts(self) -> dict[str, object]:
        shifting = {"shifts": self.shifts, "proficiencies": self.proficiencies}
        return {**super().facts(), "initial": charts.odds_label(self.initial), **shifting}


def add_up(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], air: int = 0) -> Sum:
    """A unit that has retreated into the hex adds nothing, not even its proficiency."""
    hex_, fresh = defenders[0].place, [u for u in defenders if Mark.RETREATED not in u.marks]
    averages = _average(board, attackers), _average(board, fresh or defenders)
    obstacles = (*board.terrain_of(hex_), *_crossed_by_all(board, attackers, hex_))
    shifts = {name: -board.charts.terrain[name].shift for name in obstacles}
    shifts |= {"proficiency": charts.proficiency_shift(averages[0] - averages[1]), "air": air}
    shifts = {cause: levels for cause, levels in shifts.items() if levels}
    ours = [attack_term(board, unit, hex_) for unit in attackers]
    theirs = [Term(unit.id, board.counter(unit).defense) for unit in fresh]
    return Sum(ours, theirs, total(ours), total(theirs), shifts, averages)


CHEMICAL = "chemical"
HIGHEST_REPRIEVE = 3
LARGEST_TOLL_LISTED = 4
"""Units in an answer that a question offers. The attacker may write any other."""
RULE, CHEMICAL_RULE = "Combat Results", "Chemical Warfare Combat Effects"

Force = Sequence[Unit]


def apply_result(
    board: Board, result: Result, attackers: Force, defenders: Force, order: Attack
) -> None:
    if result.is_exchange:
        board.then(_exchange(board, attackers, defenders, order))
    sides = (result.attacker, attackers, defenders), (result.defender, defenders, attackers)
    grazed: list[Unit] = []
    for effect, ours, theirs in sides:
        if effect.eliminates:
            board.eliminate(ours, RULE)
        elif effect.disruptions == 1 and _has_no_gas(board, theirs):
            grazed += ours
        else:
            board.then(*_disruptions(board, ours, theirs, effect.disruptions))
    if grazed:
        board.then(Grazing(units=names(grazed)))
    if result.defender.retreats:
        board.then(Retreating(owner=defenders[0].side, units=names(defenders), hex=order.hex))


def _exchange(board: Board, attackers: Force, defenders: Force, order: Attack) -> "Exchange":
    owed = sum(board.counter(unit).defense for unit in defenders)
    wishes = tuple(name for clause in of_type(Lose, order.clauses) for name in clause.units)
    return Exchange(owner=attackers[0].side, units=names(attackers), owed=owed, wishes=wishes)


def _has_no_gas(board: Board, units: Force) -> bool:
    """Without the option, everyone has."""
    return CHEMICAL in board.options and not any(board.counter(u).is_chemical for u in units)


def fewest_disruptions(board: Board, unit: Unit, enemies: Force, effect: Effect) -> int:
    """The disruptions that an effect is sure to inflict on a unit."""
    if _has_no_gas(board, enemies):
        return max(effect.disruptions - 1, 0)
    return effect.disruptions + _has_no_gas(board, [unit])


def _disruptions(board: Board, ours: Force, theirs: Force, count: int) -> Iterator["Disrupting"]:
    if _has_no_gas(board, theirs):
        yield Disrupting(units=names(ours), count=max(count - 1, 0))
        return
    yield Disrupting(units=names(ours), count=count)
    if CHEMICAL in board.options:
        exposed = names(unit for unit in ours if not board.counter(unit).is_chemical)
        yield Disrupting(units=exposed, count=1, is_gas=True)


class Disrupting(Action[Board]):
    name = "disrupting"

    units: tuple[str, ...]
    count: int
    is_gas: bool = False

    def run(self, board: Board) -> None:
        rule = CHEMICAL_RULE if self.is_gas else RULE
        board.disrupt(board.surviving(self.units), self.count, rule)


class Grazing(Action[Board]):
    """An exchange may have left nobody to roll for."""

    name = "grazing"

    units: tuple[str, ...]

    def run(self, board: Board) -> None:
        if units := board.surviving(self.units):
            board.then(Reprieve(side=units[0].side, units=names(units)))


class Reprieve(Throw):
    """A single disruption from an enemy without gas may be shaken off. A battle has one roll."""

    name = "reprieve"
    label = "a single disruption, from an enemy without chemical weapons"

    units: tuple[str, ...]

    def settle(self, board: Board, roll: Roll) -> None:
        is_spared = roll.die <= HIGHEST_REPRIEVE
        board.emit(told.Reprieve(roll=roll.number, is_spared=is_spared), CHEMICAL_RULE)
        if not is_spared:
            board.disrupt(board.surviving(self.units), 1, RULE)


class Exchange(Choice[Board]):
    """The attacker pays in printed attack strength."""

    name, rule, accepts = "exchange", RULE, (Lose,)

    units: tuple[str, ...]
    owed: int
    wishes: tuple[str, ...]

    def _toll(self, board: Board, ranked: Force) -> list[Unit] | None:
        """The first that cover the debt, less any that can be spared. All go if none would do."""
        everyone = board.surviving(self.units)
        if sum(board.counter(unit).attack for unit in everyone) < self.owed:
            return everyone
        debt = Debt(self.owed, {unit.id: [board.counter(unit).attack] for unit in ranked})
        return None if (toll := debt.toll(names(ranked))) is None else board.surviving(toll)

    def _answer(self, board: Board, ranked: Force) -> Orders | None:
        if (toll := self._toll(board, ranked)) is None:
            return None
        return [Lose(units=names(toll))] if toll else []

    def contingency(self, board: Board) -> Orders | None:
        wished = board.surviving(name for name in dict.fromkeys(self.wishes) if name in self.units)
        return self._answer(board, wished) if wished else None

    def answers(self, board: Board) -> Iterator[Orders]:
        ranked, seen = doctrine.by_worth(board, board.surviving(self.units)), []
        groups = (combinations(ranked, n) for n in range(1, LARGEST_TOLL_LISTED + 1))
        for units in chain([ranked], *groups):
            if (toll := self._toll(board, units)) and set(names(toll)) not in seen:
                seen.append(set(names(toll)))
                yield [Lose(units=names(toll))]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (strongest := doctrine.loses_strongest(orders)) is None:
            return None
        ranked = doctrine.by_worth(board, board.surviving(self.units), strongest=strongest)
        return self._answer(board, ranked)

    def carry_out(self, board: Board, answer: Orders) -> None:
        named = dict.fromkeys(name for order in of_type(Lose, answer) for name in order.units)
        all_attacked = named.keys() <= set(self.units)
        if not all_attacked or (toll := self._toll(board, board.surviving(named))) is None:
            message = f"you owe {self.owed} in attack strength, from the units that attacked"
            raise IllegalOrderError(self.rule, message, f"choose among {listing(self.units)}")
        board.eliminate(toll, self.rule)

    def question(self, board: Board) -> Mapping[str, object]:
        units = {unit.id: board.counter(unit).attack for unit in board.surviving(self.units)}
        return {"owed": self.owed, "units": units}
