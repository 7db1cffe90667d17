"""Restrictions on Combat: the attacks that a letter may declare."""

from collections.abc import Sequence

from pbm.engine.figures import figure, listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.games.gulf import borders, impulses, morale, odds, rivalry, stacking, strengths
from pbm.games.gulf import events as told
from pbm.games.gulf.board import Board, Mark, names
from pbm.games.gulf.ground import HEIGHTS
from pbm.games.gulf.orders import Advance, Attack, Land, Lose
from pbm.wargame.odds import chances, working

RULE = "Restrictions on Combat"
_OUT = "leave it out"


def _check_is_fit(board: Board, unit: Unit) -> None:
    impulses.check_operates(board, unit)
    if Mark.FOUGHT in unit.marks:
        raise IllegalOrderError(RULE, f"{unit.id} attacks twice", "give it one attack")
    if Mark.CARRIED in unit.marks or Mark.TURNED_BACK in unit.marks:
        message = f"{unit.id} has been transported, or turned back"
        raise IllegalOrderError("Special Movement", message, _OUT)
    if unit.marks.get(Mark.EXPEDITION) is False:
        message = f"{unit.id} has not entered Iran yet"
        raise IllegalOrderError("Iraq Neutral Reaction Chits", message, _OUT)


def _check_borders(board: Board, unit: Unit, hex_: str) -> None:
    for ban in borders.bans(board, unit):
        if ban.bars_attack and hex_ in ban.hexes:
            message = f"{unit.id} may not attack into {hex_}: {ban.reason}"
            raise IllegalOrderError(ban.rule, message, _OUT)


def _check_terrain(board: Board, unit: Unit, hex_: str) -> None:
    counter, ground, side = board.counter(unit), board.ground, board.map.between(unit.place, hex_)
    can_cross = counter.is_airmobile or counter.can("amphibious") or "strait" in side
    if ground.is_across_water(unit.place, hex_) and not can_cross:
        raise IllegalOrderError(RULE, f"{unit.id} cannot attack across the water", _OUT)
    terrain = ground.terrain_name(hex_)
    is_hard = terrain in HEIGHTS or ground.is_wilderness(hex_)
    if is_hard and ground.entry_cost(counter.kind, hex_, by_pass="pass" in side) is None:
        message = f"{unit.id} cannot attack into the {terrain} of {hex_} from there"
        raise IllegalOrderError(RULE, message, _OUT)


def check_may_attack(board: Board, unit: Unit, hex_: str) -> None:
    _check_is_fit(board, unit)
    morale.check_will_attack(board, unit, hex_)
    _check_borders(board, unit, hex_)
    if unit.marks.get(Mark.LANDING) == hex_:
        return
    if Mark.LANDING in unit.marks or hex_ not in board.map.neighbours.get(unit.place, ()):
        raise IllegalOrderError(RULE, f"{unit.id} is not next to {hex_}", _OUT)
    _check_terrain(board, unit, hex_)


def _start_line(unit: Unit) -> str:
    """Those that land in a hex count as attacking it from one hex."""
    return str(unit.marks.get(Mark.LANDING, unit.place))


def _check_frontage(board: Board, unit: Unit, others: Sequence[Unit], hex_: str) -> None:
    if pair := rivalry.among(board, [*others, unit]):
        message = f"{listing(names(pair))} are rivals, and cannot attack together"
        raise IllegalOrderError("Rivalry", message, _OUT)
    beside = [other for other in (*others, unit) if _start_line(other) == _start_line(unit)]
    if board.points(beside) > (most := stacking.limit(board, hex_, beside)):
        limit = f"only {most} stacking points can attack {hex_} from one hex"
        raise IllegalOrderError(RULE, f"{limit}, and {unit.id} is too many", _OUT)


def _muster(board: Board, side: str, order: Attack) -> list[Unit]:
    """Once a letter is accepted, a unit that can no longer attack drops out."""
    attackers: list[Unit] = []
    for name in dict.fromkeys(order.units):
        try:
            check_may_attack(board, unit := board.own(side, name), order.hex)
            _check_frontage(board, unit, attackers, order.hex)
            attackers.append(unit)
        except IllegalOrderError as error:
            if board.strict:
                raise
            board.tell(told.DroppedOut(unit=name, hex=order.hex, why=error.message), error.rule)
    return attackers


def declare(board: Board, side: str, order: Attack) -> list[Unit]:
    if not board.enemies_at(order.hex, side):
        message = f"there is no enemy unit in {order.hex}"
        raise IllegalOrderError(RULE, message, "attack a hex that holds one")
    if impulses.spent(board, target := f"attacked:{board.clock}:{order.hex}"):
        raise IllegalOrderError(RULE, f"{order.hex} is attacked twice", "join the two attacks")
    if not (attackers := _muster(board, side, order)):
        raise IllegalOrderError(RULE, "none of its units can still attack")
    impulses.spend(board, target, 1)
    board.mark(attackers, Mark.FOUGHT)
    board.mark(attackers, Mark.BUSY)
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
    column = board.charts.results.column(sum_.level)
    shifts = listing(f"{levels:+} for {cause}" for cause, levels in sum_.shifts.items())
    shifted = f", shifted by {shifts} to {column.label}" if sum_.shifts else ""
    ours, theirs = map(figure, sum_.proficiencies)
    return (
        f"before air and nuclear weapons it is {odds.label(sum_.initial)}{shifted}\n"
        f"chances: {chances(column.cells)}\n"
        f"{working(sum_.attackers, sum_.defenders)}; proficiency {ours} to {theirs}"
    )


def check_landings(board: Board, landings: Sequence[Land]) -> None:
    for order in landings:
        opposed = (unit for unit in map(board.unit, order.units) if Mark.LANDING in unit.marks)
        if idle := [unit.id for unit in opposed if Mark.FOUGHT not in unit.marks]:
            with board.judging(order):
                message = f"{idle[0]} lands against the enemy, and must attack"
                raise IllegalOrderError(order.rule, message, f"add it to an attack on {order.hex}")
