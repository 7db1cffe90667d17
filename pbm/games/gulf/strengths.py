"""Declaring Attacks and Determining Odds: the sum of a battle."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pbm.engine.position import Unit
from pbm.games.gulf import disruption, isolation, morale, odds
from pbm.games.gulf.board import Board, Mark
from pbm.wargame.odds import Strengths, Term, term, total

HALF = Fraction(1, 2)


def proficiency(board: Board, unit: Unit) -> int:
    is_demoralized = morale.of(board, unit) == morale.DEMORALIZED
    worn = disruption.level(unit) + isolation.is_isolated(board, unit) + is_demoralized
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
        return odds.level_of(self.attack, self.defense)

    @property
    def level(self) -> int:
        return self.initial + sum(self.shifts.values())

    def facts(self) -> dict[str, object]:
        shifting = {"shifts": self.shifts, "proficiencies": self.proficiencies}
        return {**super().facts(), "initial": odds.label(self.initial), **shifting}


def add_up(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], air: int = 0) -> Sum:
    """A unit that has retreated into the hex adds nothing, not even its proficiency."""
    hex_, fresh = (
        defenders[0].place,
        [unit for unit in defenders if Mark.RETREATED not in unit.marks],
    )
    averages = _average(board, attackers), _average(board, fresh or defenders)
    obstacles = (*board.terrain_of(hex_), *_crossed_by_all(board, attackers, hex_))
    shifts = {name: -board.charts.terrain[name].shift for name in obstacles}
    shifts |= {"proficiency": odds.proficiency_shift(averages[0] - averages[1]), "air": air}
    shifts = {cause: levels for cause, levels in shifts.items() if levels}
    ours = [attack_term(board, unit, hex_) for unit in attackers]
    theirs = [Term(unit.id, board.counter(unit).defense) for unit in fresh]
    return Sum(ours, theirs, total(ours), total(theirs), shifts, averages)
