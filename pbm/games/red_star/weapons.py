"""Weapons Effectiveness, with terrain and entrenchment: the sum of a fire attack."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.games.red_star.board import Board, Mark, Piece
from pbm.games.red_star.forces import PARTS
from pbm.games.red_star.orders import Triple
from pbm.wargame.odds import Factor, Term, term

TRIPLED: Factor = "tripled", Fraction(3)


def is_hard(targets: Sequence[Piece]) -> bool:
    """Weapons B: one hard unit makes a group hard."""
    return any(target.counter.is_hard for target in targets)


def volley(
    board: Board, firers: Iterable[Piece], targets: Sequence[Piece], triples: Container[str] = ()
) -> list[Term]:
    terms = []
    for firer in firers:
        distance = board.map.distance(firer.place, targets[0].place)
        factors = _effectiveness(firer.counter.weapon, distance, hard=is_hard(targets))
        factors += [TRIPLED] if firer.code in triples else []
        terms.append(term(firer.id, firer.counter.attack, *factors))
    return terms


def _effectiveness(weapon: str, distance: int, *, hard: bool) -> list[Factor]:
    if weapon == "AP" and not hard:
        return [("soft target", Fraction(1, 10))]  # C
    if distance > 1 and (weapon == "LG" or (weapon == "MX" and not hard)):
        return [("range", Fraction(1, 2))]  # D, and the first E
    return []  # the second E: HE is never reduced


def defense(board: Board, target: Piece) -> Term:
    """Entrenchment A: its multiple is added to that of woods."""
    causes = [board.map.hexes[target.place].terrain]
    causes += ["entrenched"] if Mark.ENTRENCHED in target.marks else []
    multiples = {c: board.charts.terrain[c].defense[target.counter.is_infantry] for c in causes}
    multiples = {cause: multiple for cause, multiple in multiples.items() if multiple > 1}
    factor = " and ".join(multiples), Fraction(sum(multiples.values()) or 1)
    return term(target.id, target.counter.defense, factor)


def cover(board: Board, piece: Piece, hex_: str) -> int:
    """The multiple that a hex would give a unit."""
    return board.charts.terrain[board.map.hexes[hex_].terrain].defense[piece.counter.is_infantry]


def as_parts(board: Board, piece: Piece) -> list[Piece]:
    """The one-point units that HE fire would find a unit to be."""
    if piece.counter.points == 1:
        return [piece]
    part = board.charts.counters[board.scenario.parts[piece.counter.name]]
    return [replace(piece, counter=part)] * PARTS


def can_triple(piece: Piece) -> bool:
    return piece.counter.weapon != "AP" and not piece.counter.is_helicopter


def tripling(board: Board, side: str, attackers: Sequence[str], hex_: str) -> list[str]:
    """What `triple stack` means."""
    named = (p for p in board.at(hex_, side) if p.id in attackers or p.code in attackers)
    return [piece.code for piece in named if can_triple(piece)]


def tripled(clauses: Iterable[Order], attackers: Sequence[Piece]) -> tuple[str, ...]:
    """Weapons G, and Combat C: the codes of the attackers that a `triple` line names."""
    by_name = {name: piece for piece in attackers for name in (piece.id, piece.code)}
    names = [name for clause in of_type(Triple, clauses) for name in clause.units]
    for name in names:
        if name not in by_name:
            raise IllegalOrderError("Weapons G", f"{name} is not in this attack", "add it")
        if not can_triple(by_name[name]):
            what = "a helicopter" if by_name[name].counter.is_helicopter else "an AP unit"
            raise IllegalOrderError("Weapons G", f"{name} is {what}", "it cannot triple")
    return tuple(by_name[name].code for name in names)
