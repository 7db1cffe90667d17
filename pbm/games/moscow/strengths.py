"""11.0 and 11.4 The sum of a battle: each unit's strength, as supply and terrain change it.

Fractions are kept (6.31, 11.33, 11.42).
"""

from collections.abc import Sequence
from fractions import Fraction

from pbm.engine.position import Unit
from pbm.games.moscow import camouflage, discontent
from pbm.games.moscow.board import Board
from pbm.games.moscow.supply import Supply
from pbm.wargame.odds import Term, term

HALF = Fraction(1, 2)
MOUNTAIN_DEFENSE = Fraction(3)  # 13.9


def _supply_factor(supply: Supply, unit: Unit) -> tuple[str, Fraction]:
    return "unsupplied", Fraction(1) if supply.reaches(unit) else HALF  # 6.31


def has_land_support(board: Board, attackers: Sequence[Unit]) -> bool:
    return any(not board.is_air(unit) and board.counter(unit).attack for unit in attackers)


def attack_terms(board: Board, hex_: str, attackers: Sequence[Unit], supply: Supply) -> list[Term]:
    alone = Fraction(1) if has_land_support(board, attackers) else HALF  # 11.33
    terms = []
    for unit in attackers:
        printed = board.counter(unit).attack
        if board.is_air(unit):
            terms.append(term(unit.id, printed, ("air-alone", alone)))
        elif board.is_dropping(unit):  # 13.23: it is supplied, and crosses no river
            terms.append(term(unit.id, printed))
        else:
            river = "river", board.ground.river_factor(unit.place, hex_)
            mood = "discontent", discontent.attack_factor(board, unit)  # 16.52
            terms.append(term(unit.id, printed, _supply_factor(supply, unit), river, mood))
    return terms


def defense_terms(
    board: Board, defenders: Sequence[Unit], supply: Supply, *, air_alone: bool
) -> list[Term]:
    least = 1 if air_alone else 0  # 11.34
    return [
        term(
            unit.id,
            max(board.counter(unit).defense, least),
            _supply_factor(supply, unit),
            _terrain_factor(board, unit),
        )
        for unit in camouflage.seen(board, defenders)
    ]


def _is_mountain(board: Board, unit: Unit) -> bool:
    """13.9"""
    counter = board.counter(unit)
    is_chinese_infantry = (counter.nation, counter.kind) == ("PRC", "infantry")
    return (
        counter.kind == "mountain" or is_chinese_infantry or board.special.is_mountain(board, unit)
    )


def _terrain_factor(board: Board, unit: Unit) -> tuple[str, Fraction]:
    terrain = board.map.hexes[unit.place].terrain
    if _is_mountain(board, unit) and terrain in ("rough", "broken"):
        return "mountain", MOUNTAIN_DEFENSE
    if terrain == "urban" and (factor := board.special.urban_defense(board, unit)):
        return "home-city", factor
    return terrain, board.ground.terrain(unit.place).defense  # 11.41
