"""What can be attacked, by the forces where they stand or wherever a unit order could take them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pbm.engine.letter import allows
from pbm.engine.offers import Alert, AttackClause, Sum, Table, Target, UnitOrder, uncounted
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    combat,
    forces,
    kinds,
    naval_combat,
    naval_strengths,
    pipelines,
    restrictions,
    strengths,
    zones,
)
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import ASW, LAND, NAVAL, TROOPS
from pbm.games.ww3.offers.unit_orders import invasions
from pbm.games.ww3.orders import Engage, Raid
from pbm.wargame.odds import ResultsTable

_FARTHEST = max(pipelines.REACH, zones.AIRCRAFT_REACH)


def _table(table: ResultsTable) -> Table:
    columns = zip(map(Fraction, table.least), table.columns, strict=True)
    return Table(list(columns), by_difference=True)


def _prospective(units: Sequence[Unit], unit_orders: Sequence[UnitOrder]) -> list[Unit]:
    """One unit for each name that these could have after their moves; the largest force first."""
    groups = forces.grouped(units)
    found = {name: groups[name][0] for name in sorted(groups, key=lambda n: -len(groups[n]))}
    for unit_order in (e for e in unit_orders if e.unit in groups and not e.spends):
        for hex_ in unit_order.places:
            moved = replace(groups[unit_order.unit][0], place=hex_)
            found.setdefault(forces.name_of(moved), moved)
    return list(found.values())


def on_land(board: Board, side: str, unit_orders: Sequence[UnitOrder]) -> Iterator[Target]:
    troops = _prospective(board.on_map(side, LAND), unit_orders)
    for hex_ in sorted({there for unit in troops for there in board.ground.exits[unit.place]}):
        if not allows(combat.defenders_of, board, side, [hex_]):
            continue
        near = (unit for unit in troops if hex_ in board.ground.exits[unit.place])
        if not (able := [u for u in near if allows(combat.check_may_attack, board, u, [hex_])]):
            continue
        defenders = board.others_at(hex_, side, *TROOPS)
        climbing = [unit for unit in able if board.ground.is_mountain(unit.place, hex_)]
        sums = [_land_sum(board, some, defenders) for some in (climbing, able) if some]
        free = [unit for unit in able if allows(restrictions.check_may_enter, board, unit, hex_)]
        names = [forces.name_of(unit) for unit in free]
        names += [f"{forces.ALL}-{place}" for place in forces.by_place(free)]
        advance = AttackClause("Advance", "advance {units}", names, suggested=1, sole="advance")
        yield Target(
            hex_,
            f"Attack {hex_}",
            f"attack {hex_} with {{units}}",
            sums,
            _table(board.charts.land) if defenders else None,
            [advance] if free else [],
            alerts=[Alert(message) for message in invasions(board, [hex_])],
        )


def _land_sum(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> Sum:
    sum_ = strengths.add_up(board, attackers, defenders)
    return Sum({t.unit: t.strength for t in sum_.attackers}, [("", Fraction(sum_.defense))])


def at_sea(board: Board, side: str, unit_orders: Sequence[UnitOrder]) -> Iterator[Target]:
    fighters = _prospective(board.on_map(side, *naval_combat.FIGHTERS), unit_orders)
    held = {unit.place for foe in board.foes(side) for unit in board.on_map(foe, *NAVAL)}
    posted = forces.by_place(fighters)
    for hex_ in sorted(held):
        around = spread([hex_], board.map.neighbours.__getitem__, _FARTHEST)
        near = [unit for place in sorted(around) for unit in posted.get(place, ())]
        for order in (Engage(hex=hex_, units=()), Raid(hex=hex_, units=())):
            if allows(naval_combat.defenders_of, board, side, order):
                yield from _sea_target(board, side, order, near)


def _sea_target(
    board: Board, side: str, order: Engage | Raid, near: Sequence[Unit]
) -> Iterator[Target]:
    hex_, defenders = order.hex, naval_combat.defenders_of(board, side, order)
    if len(kinds.of(defenders, ASW)) == len(defenders):  # 15.3.6
        near = list(filter(kinds.has_aircraft, near))
    if able := [unit for unit in near if allows(naval_combat.check_can_reach, board, unit, order)]:
        sum_ = naval_strengths.add_up(board, able, defenders, hex_, "attack")
        attackers = {uncounted(term.unit): term.strength for term in sum_.attackers}
        yield Target(
            hex_,
            f"{order.order.capitalize()} {hex_}",
            f"{order.order} {hex_} with {{units}}",
            [Sum(attackers, [("", Fraction(sum_.defense))])],
            _table(board.charts.naval),
        )
