"""Fire Combat, Weapons Effectiveness and Airstrikes: who can fire at what, and how strongly."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.games.red_star.model.board import Board, Mark, Piece, foe
from pbm.games.red_star.model.counters import PARTS
from pbm.games.red_star.model.ground import FARTHEST
from pbm.games.red_star.model.orders import Triple
from pbm.games.red_star.model.scenario import USSR
from pbm.games.red_star.rules.spotting import Spotters
from pbm.wargame.odds import Factor, Term, term


class Objection(NamedTuple):
    rule: str
    reason: str
    """It follows the firer's name, and may speak of {hex}, {distance} and the {counter}."""


def unready(firer: Piece) -> Objection | None:
    """Why a unit cannot fire at anything."""
    if not firer.counter.weapon:
        return Objection("Combat H", "has no attack strength")
    if not firer.is_fit:
        return Objection("Results", "is crippled" if firer.is_crippled else "is disrupted")
    if Mark.FIRED in firer.marks:
        return Objection("Combat D", "has already fired in this player-turn")  # and E, and Zones E
    if Mark.EMPTY in firer.marks:
        return Objection("Scenario Six", "has fired its missile, and is not yet resupplied")
    return None


class Gunnery:
    """One side's chances to fire, in one position."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side, self._watch = board, side, Spotters(board, side)
        self._spotted: dict[str, bool] = {}

    def objection(self, firer: Piece, hex_: str) -> Objection | None:
        counter, distance = firer.counter, self._board.map.distance(firer.place, hex_)
        if objection := unready(firer):
            return objection
        if distance > counter.range:
            reason = "reaches {counter.range} hexes, and {hex} is at {distance}"
            return Objection("Combat K", reason)
        if distance < counter.least:
            return Objection("Combat", "cannot fire at less than {counter.least} hexes")
        if firer.place in self._board.sight.view(hex_):
            return None  # J: direct fire never needs spotting
        if not counter.is_he:  # H
            if distance > FARTHEST:
                return Objection("Combat J", "cannot fire directly at more than ten hexes")
            return Objection("Combat M", "has no line of sight to {hex}")
        if firer.side == USSR and Mark.SHIFTED in firer.marks:
            return Objection("Combat Q", "cannot see {hex}, and has moved since it was deployed")
        if not self.spots(hex_):
            return Objection("Combat Q", "cannot see {hex}, and no friendly unit spots it")
        return None

    def check(self, firer: Piece, hex_: str) -> None:
        if objection := self.objection(firer, hex_):
            distance = self._board.map.distance(firer.place, hex_)
            reason = objection.reason.format(hex=hex_, distance=distance, counter=firer.counter)
            raise IllegalOrderError(objection.rule, f"{firer.code} {reason}", "leave it out")

    def spots(self, hex_: str) -> bool:
        if hex_ not in self._spotted:
            self._spotted[hex_] = self._watch.spots(hex_)
        return self._spotted[hex_]

    def can_strike(self, hex_: str) -> bool:
        """Airstrikes E: only a target in cover has to be spotted."""
        return hex_ not in self._board.ground.covering or self._watch.guides_a_strike(hex_)

    def firers(self, hex_: str) -> list[Piece]:
        return [p for p in self._board.on_map(self._side) if not self.objection(p, hex_)]

    def chances(self) -> Iterator[tuple[str, list[Piece]]]:
        """Each enemy hex at which some unit can fire, with those that can."""
        enemy = foe(self._side)
        for hex_ in sorted({piece.place for piece in self._board.troops(enemy)}):
            has_armor = any(target.counter.is_hard for target in self._board.at(hex_, enemy))
            if firers := [p for p in self.firers(hex_) if has_armor or not p.counter.is_missile]:
                yield hex_, firers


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


def effectiveness(weapon: str, distance: int, *, hard: bool) -> Fraction:
    return term("", 1, *_effectiveness(weapon, distance, hard=hard)).strength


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


STRIKE_STRENGTH = 40


def strikes_left(board: Board, side: str) -> int:
    return board.scenario.strikes.get(side, 0) - int(board.track(f"strikes:{side}", 0))


def expend_strikes(board: Board, side: str, strikes: int) -> list[Term]:
    """Airstrikes A and B: each strike adds its whole strength to one attack."""
    if strikes:
        used = board.track(f"strikes:{side}", 0) + strikes
        board.change(events.track(f"strikes:{side}", used), rule="Airstrikes B")
    return [Term("air strike", STRIKE_STRENGTH)] * strikes
