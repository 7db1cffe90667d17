"""What can be attacked, by the units where they stand or wherever a unit order could take them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from pbm.engine.letter import allows
from pbm.engine.offers import Alert, AttackClause, Shifts, Sum, Table, Target, UnitOrder, posted
from pbm.engine.position import Unit
from pbm.games.gulf import (
    advance,
    artillery,
    attacks,
    doctrine,
    impulses,
    naps,
    odds,
    results,
    sorties,
    strengths,
    theaters,
)
from pbm.games.gulf.board import SLOTS_IN_A_TURN, Board, Mark, names
from pbm.games.gulf.offers.unit_orders import can, costs
from pbm.games.gulf.orders import Attack, Escort, Nukes
from pbm.games.gulf.scenario import foe
from pbm.wargame.odds import total

_MARGIN = 20
"""Odds beyond the table's ends still count, since a shift may bring them back."""
_HAIR = Fraction(1, 1000)
"""Less than any two averages of proficiency can differ by."""
_DOUBTS = "The enemy's air units, the stacking limit, and whom your moves isolate are not counted."


def of(board: Board, side: str, unit_orders: Sequence[UnitOrder]) -> Iterator[Target]:
    table = _table(board)
    goals = [(_after(board, e), frozenset(e.places)) for e in unit_orders if not e.spends]
    for hex_ in sorted(board.hexes_of(foe(side))):
        around = board.map.neighbours[hex_]
        near = {unit.id: unit for unit in impulses.operating(board, side) if unit.place in around}
        for unit, places in (goal for goal in goals if goal[0].side == side):
            near |= {posted(unit.id, h): replace(unit, place=h) for h in around if h in places}
            if hex_ in places:
                near[posted(unit.id, hex_)] = replace(
                    unit, marks={**unit.marks, Mark.LANDING: hex_}
                )
        able = {n: u for n, u in near.items() if allows(attacks.check_may_attack, board, u, hex_)}
        if able:
            yield _target(board, hex_, able, table)


def _after(board: Board, unit_order: UnitOrder) -> Unit:
    """A unit that has come by air or sea is not isolated."""
    unit = board.unit(unit_order.unit)
    if unit_order.verb not in ("drop", "land"):
        return unit
    return replace(unit, marks={**unit.marks, Mark.SUSTAINED: board.clock + SLOTS_IN_A_TURN})


def _table(board: Board) -> Table:
    def least(level: int) -> Fraction:
        return Fraction(1, 1 - level) if level <= 0 else max(Fraction(level), Fraction(3, 2))

    first, *levels = range(odds.LOWEST - _MARGIN, odds.HIGHEST + _MARGIN)
    column = board.charts.results.column
    return Table([(Fraction(0), column(first)), *((least(n), column(n)) for n in levels)])


def _target(board: Board, hex_: str, able: Mapping[str, Unit], table: Table) -> Target:
    units = list({unit.id: board.unit(unit.id) for unit in able.values()}.values())
    defenders = board.enemies_at(hex_, units[0].side)
    sum_ = strengths.add_up(board, list(able.values()), defenders)
    attackers = {name: term.strength for name, term in zip(able, sum_.attackers, strict=True)}
    return Target(
        hex_,
        f"Attack {hex_}",
        f"attack {hex_} with {{units}}",
        [Sum(attackers, [("", total(sum_.defenders))])],
        table,
        [*_from_the_air(board, units, defenders), *_on_the_ground(board, able, defenders)],
        estimate=_DOUBTS,
        shifts=_shifts(board, able, sum_),
        alerts=[_hopeless(table)],
    )


def _hopeless(table: Table) -> Alert:
    cells = {cell.value for _, column in table.columns for cell in column.cells}
    fatal = sorted(cell for cell in cells if odds.result_of(cell).attacker.eliminates)
    return Alert(f"at these odds every roll eliminates {{units}} ({results.RULE})", results=fatal)


def _shifts(board: Board, able: Mapping[str, Unit], sum_: strengths.Sum) -> Shifts:
    """That for proficiency depends on who attacks, so the pad is given its bands."""
    fixed = {c.replace("-", " "): by for c, by in sum_.shifts.items() if c != "proficiency"}
    ratings = {name: strengths.proficiency(board, unit) for name, unit in able.items()}
    gaps = (whole + hair for whole in range(-_MARGIN, _MARGIN) for hair in (0, _HAIR))
    bands: dict[int, Fraction] = {}
    for gap in map(Fraction, gaps):
        bands.setdefault(odds.proficiency_shift(gap), sum_.proficiencies[1] + gap)
    return Shifts(fixed, "proficiency", ratings, [(least, by) for by, least in bands.items()])


def _from_the_air(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    side, hex_ = attackers[0].side, defenders[0].place
    target = sorties.over(board, "battles", hex_, [*attackers, *defenders])
    is_wooded = "air" in board.ground.terrain(hex_).halves
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        if can(board, sorties.task, side, unit.id, target, "ground attack"):
            by = sorties.rating(board, unit, "ground attack", target.theater, is_wooded)
            yield AttackClause(
                f"Support: {unit.id} ({by})", f"support {unit.id}", shift=by, pool="air"
            )
    room = theaters.flight_size(board, side, target.theater)
    for name in names(theaters.patrols(board, side, target.theater)):
        if can(board, sorties.task_escorts, side, [Escort(units=(name,))], target):
            yield AttackClause(f"Escort: {name}", f"escort {name}", pool="top cover", room=room)


def _on_the_ground(
    board: Board, able: Mapping[str, Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    units, hex_ = doctrine.by_worth(board, able.values(), strongest=True), defenders[0].place
    ranked = list(dict.fromkeys(names(units)))
    for count in range(1, naps.level(board) * len(defenders) + 1):
        if can(board, artillery.aim, Nukes(count=count), units, defenders):
            shelling = Attack(hex=hex_, units=tuple(ranked), clauses=(Nukes(count=count),))
            told = [Alert(message) for message in costs(board, units[0].side, shelling)]
            yield AttackClause(f"NAPs: {count}", f"naps {count}", alerts=told)
    yield AttackClause("Advance", "advance {units}", ranked, suggested=1, sole="advance")
    if onward := _onward(board, units, hex_):
        yield AttackClause(
            "Advance beyond",
            "advance {units} to {path}",
            list(dict.fromkeys(name for name, _ in onward)),
            sorted({(goal,) for _, goal in onward}),
            sole="advance",
            note=f"One attacker must stay in {hex_}. A major river may stop another there.",
        )
    yield AttackClause("Lose in an exchange", "lose {units}", ranked[::-1])


def _onward(board: Board, units: Sequence[Unit], hex_: str) -> list[tuple[str, str]]:
    """Each attacker with each second hex that it could enter."""
    around = [h for h in board.map.neighbours[hex_] if not board.enemies_at(h, units[0].side)]
    return [
        (unit.id, goal)
        for unit in units
        if Mark.LANDING not in unit.marks and not advance.must_stop(board, unit.place, hex_)
        for goal in around
        if goal != unit.place and advance.is_passable(board, unit, hex_, goal)
    ]
