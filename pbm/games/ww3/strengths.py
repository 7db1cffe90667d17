"""8.3, 9.2, 10.2.3 and 21.1 The two sides of a land combat."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from pbm.engine.position import Unit
from pbm.games.ww3 import forces, supply, surprise, weather
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import Mark
from pbm.wargame.odds import Strengths, Term, term, total

HALF = Fraction(1, 2)


def _terrain(board: Board, hex_: str, attackers: Sequence[Unit]) -> list[tuple[str, Fraction]]:
    chart, terrain = board.charts.terrain, board.map.hexes[hex_].terrain
    factors = [] if hex_ in board.ground.canals else [(terrain, chart[terrain].defense)]  # 21.6.3
    if all(board.ground.is_mountain(unit.place, hex_) for unit in attackers):
        factors.append(("mountains", chart["mountain"].defense))
    return factors


def _defense(
    board: Board, stack: Sequence[Unit], attackers: Sequence[Unit], *, overrun: bool
) -> list[Term]:
    hex_ = stack[0].place
    standing = [unit for unit in stack if Mark.RETREATED not in unit.marks]  # 7.1.2
    spring = "spring", Fraction(weather.defense_multiple(board, hex_))
    terms = []
    for name, units in forces.grouped(standing).items():
        for is_fed in (True, False):
            if alike := [u for u in units if (overrun or supply.is_supplied(board, u)) == is_fed]:
                fed = "unsupplied", Fraction(1) if is_fed else HALF  # 9.2, 9.4.2
                terms.append(term(name, len(alike), spring, *_terrain(board, hex_, attackers), fed))
    return terms


def add_up(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], *, overrun: bool = False
) -> Strengths[int]:
    """7.1.1, 8.2.1: all the points in a hex defend as one. The surprise comes after rounding."""
    theirs, defense = [], 0
    for stack in forces.by_place(defenders).values():
        terms = _defense(board, stack, attackers, overrun=overrun)
        doubled = surprise.defense_multiple(board, stack[0].side)
        defense += ceil(total(terms)) * doubled
        theirs += [
            term(t.unit, t.printed, *t.factors, ("surprise", Fraction(doubled))) for t in terms
        ]
    bonus = "surprise", Fraction(surprise.attack_multiple(board, attackers[0].side))
    ours = [term(name, len(units), bonus) for name, units in forces.grouped(attackers).items()]
    return Strengths(ours, theirs, int(total(ours)), defense)
