"""Restrictions on Combat: the attacks that a letter may declare."""

from collections.abc import Sequence

from pbm.engine.figures import figure, listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.strengths import chances, written_out
from pbm.games.gulf import (
    borders,
    impulses,
    morale,
    odds,
    rivalry,
    stacking,
    strengths,
    transport,
    zones,
)
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.control import BUSY
from pbm.games.gulf.ground import HEIGHTS
from pbm.games.gulf.orders import Advance, Attack, Lose

FOUGHT = "fought"
RULE = "Restrictions on Combat"
_OUT = "leave it out"
_BINDING = (
    "Neutrals",
    "Invasion",
    "Diplomacy Phase",
    "Pre-war Turns",
    "Restrictions on Operations",
)
"""The bans on entering a hex that forbid attacking it too."""


def _check_terrain(board: Board, unit: Unit, hex_: str) -> None:
    counter, ground, side = board.counter(unit), board.ground, board.map.between(unit.place, hex_)
    if ground.is_across_water(unit.place, hex_) and "strait" not in side:
        if not (counter.is_airmobile or counter.can("amphibious")):
            raise IllegalOrderError(RULE, f"{unit.id} cannot attack across the water", _OUT)
    is_hard = ground.terrain_name(hex_) in HEIGHTS or ground.is_wilderness(hex_)
    if is_hard and ground.entry_cost(counter.kind, hex_, by_pass="pass" in side) is None:
        raise IllegalOrderError(
            RULE,
            f"{unit.id} cannot attack into the {ground.terrain_name(hex_)} of {hex_} from there",
            _OUT,
        )


def check_may_attack(board: Board, unit: Unit, hex_: str) -> None:
    impulses.check_operates(board, unit)
    morale.check_will_attack(board, unit, hex_)
    if FOUGHT in unit.marks:
        raise IllegalOrderError(RULE, f"{unit.id} attacks twice", "give it one attack")
    if transport.CARRIED in unit.marks or transport.TURNED_BACK in unit.marks:
        raise IllegalOrderError(
            "Special Movement", f"{unit.id} has been transported, or turned back", _OUT
        )
    if unit.marks.get(borders.EXPEDITION) is False:
        raise IllegalOrderError(
            "Iraq Neutral Reaction Chits", f"{unit.id} has not entered Iran yet", _OUT
        )
    if ban := next(
        (b for b in borders.bans(board, unit) if b.rule in _BINDING and hex_ in b.hexes), None
    ):
        raise IllegalOrderError(
            ban.rule, f"{unit.id} may not attack into {hex_}: {ban.reason}", _OUT
        )
    if unit.marks.get(zones.LANDING) == hex_:
        return
    if zones.LANDING in unit.marks or hex_ not in board.map.neighbours.get(unit.place, ()):
        raise IllegalOrderError(RULE, f"{unit.id} is not next to {hex_}", _OUT)
    _check_terrain(board, unit, hex_)


def _check_frontage(board: Board, unit: Unit, others: Sequence[Unit], hex_: str) -> None:
    if pair := rivalry.among(board, [*others, unit]):
        raise IllegalOrderError(
            "Rivalry", f"{listing(names(pair))} are rivals, and cannot attack together", _OUT
        )
    beside = [
        u
        for u in (*others, unit)
        if u.marks.get(zones.LANDING, u.place) == unit.marks.get(zones.LANDING, unit.place)
    ]
    if board.points(beside) > (most := stacking.limit(board, hex_, beside)):
        message = f"only {max(most, 0)} stacking points can attack {hex_} from one hex, and {unit.id} is too many"
        raise IllegalOrderError(RULE, message, _OUT)


def declare(board: Board, side: str, order: Attack) -> list[Unit]:
    """Once a letter is accepted, a unit that can no longer attack drops out."""
    if not board.enemies_at(order.hex, side):
        raise IllegalOrderError(
            RULE, f"there is no enemy unit in {order.hex}", "attack a hex that holds one"
        )
    if impulses.spent(board, target := f"attacked:{board.clock}:{order.hex}"):
        raise IllegalOrderError(RULE, f"{order.hex} is attacked twice", "join the two attacks")
    attackers: list[Unit] = []
    for name in dict.fromkeys(order.units):
        try:
            check_may_attack(board, unit := board.own(side, name), order.hex)
            _check_frontage(board, unit, attackers, order.hex)
            attackers.append(unit)
        except IllegalOrderError as error:
            if board.strict:
                raise
            board.emit("dropped-out", error.rule, unit=name, hex=order.hex, why=error.message)
    if not attackers:
        raise IllegalOrderError(RULE, "none of its units can still attack")
    impulses.spend(board, target, 1)
    board.mark(attackers, FOUGHT)
    board.mark(attackers, BUSY)
    return attackers


def check_clauses(board: Board, order: Attack) -> None:
    for clause in order.clauses:
        if isinstance(clause, Advance | Lose) and (strays := set(clause.units) - set(order.units)):
            raise IllegalOrderError(clause.rule, f"{min(strays)} is not in this attack", _OUT)
    for clause in of_type(Advance, order.clauses):
        if clause.hex and board.map.distance(clause.hex, order.hex) > 1:
            message = f"{clause.hex} is neither {order.hex} nor next to it"
            raise IllegalOrderError(clause.rule, message, "an advance is two hexes at most")


def prospects(board: Board, attackers: Sequence[Unit], hex_: str) -> str:
    sum_ = strengths.add_up(board, attackers, board.enemies_at(hex_, attackers[0].side))
    column, shifts = board.charts.results.column(sum_.level), sum_.shifts.items()
    shifted = (
        f", shifted by {listing(f'{n:+} for {cause}' for cause, n in shifts)} to {column.label}"
        if shifts
        else ""
    )
    ours, theirs = map(figure, sum_.proficiencies)
    return (
        f"before air and nuclear weapons it is {odds.label(sum_.initial)}{shifted}\n"
        f"chances: {chances(column.cells)}\n"
        f"sum: {written_out(sum_.attackers)}, against {written_out(sum_.defenders)}; proficiency {ours} to {theirs}"
    )
