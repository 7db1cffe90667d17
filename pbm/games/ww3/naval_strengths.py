"""13.1, 15.4, 16.1.1 and 21.1 The two sides of a naval combat, and its depletion."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import Literal

from pbm.engine.position import Unit
from pbm.games.ww3 import escorts, forces, kinds, losses, stations, surprise
from pbm.games.ww3.board import Board, label
from pbm.games.ww3.charts import Result
from pbm.games.ww3.kinds import ASW, CD, LAND, MS, SUBS, SURFACE, Mark
from pbm.games.ww3.strengths import HALF
from pbm.wargame.odds import Strengths, Term, term, total

Manner = Literal["attack", "transit", "counterattack"]


def attack_of(board: Board, unit: Unit) -> int:
    """6.5: a land point counts one."""
    if Mark.ADRIFT in unit.marks:  # 16.1.1
        return 0
    return 1 if kinds.kind(unit) == LAND else board.charts.attack[kinds.face(unit)]


def _defense(board: Board, defenders: Sequence[Unit], manner: Manner) -> list[Term]:
    alike: dict[tuple[str, bool, int], list[Unit]] = {}
    for unit in defenders:
        is_halved = Mark.ADRIFT in unit.marks and manner != "counterattack"  # 15.6.6
        multiple = board.charts.transit[stations.column(unit)] if manner == "transit" else 1
        alike.setdefault((label(unit), is_halved, multiple), []).append(unit)
    return [
        term(
            f"{len(units)}x{name}",
            len(units) * board.charts.defense[kinds.face(units[0])],
            ("unsupplied", HALF if is_halved else Fraction(1)),
            ("transit", Fraction(multiple)),
        )
        for (name, is_halved, multiple), units in sorted(alike.items())
    ]


def add_up(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], hex_: str, manner: Manner
) -> Strengths[int]:
    """`hex_` is where the defenders are caught. The surprise counts even in a counterattack."""
    is_narrow = hex_ in board.ground.restricted and manner != "counterattack"  # 15.4.1
    factors = [("restricted-passage", Fraction(2 if is_narrow else 1))]
    if attackers:
        factors.append(("surprise", Fraction(surprise.attack_multiple(board, attackers[0].side))))
    ours = [
        term(f"{len(units)}x{name}", sum(attack_of(board, unit) for unit in units), *factors)
        for name, units in forces.grouped(attackers).items()
    ]
    terms = _defense(board, defenders, manner)
    doubled = surprise.defense_multiple(board, defenders[0].side)
    theirs = [term(t.unit, t.printed, *t.factors, ("surprise", Fraction(doubled))) for t in terms]
    return Strengths(ours, theirs, int(total(ours)), ceil(total(terms)) * doubled)


def vulnerable(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Unit]:
    """15.3.6: aircraft can sink an ASW. One that is escorting falls to any ship but a sub."""
    has_aircraft = any(map(kinds.has_aircraft, attackers))
    has_ships = any(kinds.kind(unit) not in SUBS for unit in attackers)
    is_convoy = bool(kinds.of(defenders, MS))

    def is_exposed(asw: Unit) -> bool:
        return has_aircraft or (has_ships and is_convoy and bool(escorts.charge_of(board, asw)))

    return [unit for unit in defenders if kinds.kind(unit) != ASW or is_exposed(unit)]


def at_risk(attackers: Sequence[Unit], defenders: Sequence[Unit]) -> list[Unit]:
    """15.4.2: the attackers that a result could deplete."""
    can_deplete = kinds.of(defenders, *SURFACE, CD, ASW)
    return list(filter(kinds.has_aircraft, attackers)) if can_deplete else []


def deplete(
    board: Board, result: Result, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> None:
    if result.depletes:
        losses.inflict(board, at_risk(attackers, defenders), 1, "depletion")
