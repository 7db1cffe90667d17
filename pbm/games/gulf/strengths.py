"""Declaring Attacks and Determining Odds: the sum of a battle."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pbm.engine.position import Unit
from pbm.engine.strengths import Term, term, total
from pbm.games.gulf import disruption, isolation, morale, odds, zones
from pbm.games.gulf.board import Board
from pbm.games.gulf.ground import CITIES

RETREATED = "retreated"
HALF = Fraction(1, 2)


def proficiency(board: Board, unit: Unit) -> int:
    worn = (
        disruption.level(unit)
        + isolation.is_isolated(board, unit)
        + (morale.of(board, unit) == morale.DEMORALIZED)
    )
    return board.counter(unit).proficiency - worn


def _average(board: Board, units: Sequence[Unit]) -> Fraction:
    return Fraction(sum(proficiency(board, unit) for unit in units), len(units))


def _terrain_of(board: Board, hex_: str) -> list[str]:
    features = board.map.hexes[hex_].features if hex_ in board.cities() else ()
    return [board.ground.terrain_name(hex_), *(city for city in CITIES if city in features)]


def attack_term(board: Board, unit: Unit, hex_: str) -> Term:
    counter, causes = board.counter(unit), _terrain_of(board, hex_)
    if zones.LANDING not in unit.marks:
        crossing = board.ground.river(unit.place, hex_) or (
            "sea" if board.ground.is_across_water(unit.place, hex_) else ""
        )
        causes += [crossing] * bool(crossing)
    halved = [
        cause for cause in causes if counter.kind.mobility in board.charts.terrain[cause].halves
    ]
    halved += [mark for mark in ("unsupplied", zones.LANDING) if mark in unit.marks]
    return term(unit.id, counter.attack, *((cause, HALF) for cause in halved))


@dataclass(frozen=True)
class Sum:
    attackers: list[Term]
    defenders: list[Term]
    shifts: dict[str, int]
    """By cause. Those that are 0 are left out."""
    proficiencies: tuple[Fraction, Fraction]

    @property
    def initial(self) -> int:
        return odds.level_of(total(self.attackers), total(self.defenders))

    @property
    def level(self) -> int:
        return self.initial + sum(self.shifts.values())

    def facts(self) -> dict[str, object]:
        return {
            "attackers": [each.facts() for each in self.attackers],
            "defenders": [each.facts() for each in self.defenders],
            "attack": total(self.attackers),
            "defense": total(self.defenders),
            "initial": odds.label(self.initial),
            "shifts": self.shifts,
            "proficiencies": self.proficiencies,
        }


def add_up(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], air: int = 0) -> Sum:
    """A unit that has retreated into the hex adds nothing, not even its proficiency."""
    hex_, fresh = defenders[0].place, [unit for unit in defenders if RETREATED not in unit.marks]
    averages = _average(board, attackers), _average(board, fresh or defenders)
    shifts = {name: -board.charts.terrain[name].shift for name in _terrain_of(board, hex_)}
    shifts |= {"proficiency": odds.proficiency_shift(averages[0] - averages[1]), "air": air}
    return Sum(
        [attack_term(board, unit, hex_) for unit in attackers],
        [Term(unit.id, board.counter(unit).defense) for unit in fresh],
        {cause: levels for cause, levels in shifts.items() if levels},
        averages,
    )
