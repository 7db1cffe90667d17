"""What the order pad offers in each letter, and the limits that it counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from pbm.engine.figures import listing
from pbm.engine.offers import AttackClause, Offers, Pick, Shifts, Sum, Table, Target, UnitOrder
from pbm.engine.order_limits import OPENED, Limit, budget, capacity, duty, ordered, standing
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.classic.model.board import UNPLACED, Board, names
from pbm.games.classic.rules import combat, duties, odds, replacements, retreat, sequence
from pbm.games.classic.rules.movement import Movement
from pbm.games.classic.rules.proposals import Consent


def offers(board: Board, side: str, phase: Phase[Board]) -> Offers:
    if isinstance(phase, Movement):
        return _moves(board, side, phase)
    if isinstance(phase, combat.Combat):
        return _attacks(board, side)
    if isinstance(phase, Consent):
        return Offers(picks=[Pick("Your answer", "agree", "Without it, you refuse.")])
    return (_placings if isinstance(phase, sequence.Setup) else _replacements)(board, side)


def _stacking(board: Board, side: str) -> Limit:
    own = (unit.id for unit in board.position.units.values() if unit.side == side)
    limit = board.rules.stacking.limit
    return capacity(
        f"{{hex}} holds only {limit} {'unit' if limit == 1 else 'units'}", standing(own), limit
    )


def _placings(board: Board, side: str) -> Offers:
    units, line = board.at(UNPLACED, side), "place {units} {hex}"
    orders = [UnitOrder(u.id, "place", line, sequence.places_for(board, u)) for u in units]
    owed = duty("{short} more must be set up", len(units), ordered("place", names(units)))
    return Offers(orders, limits=[_stacking(board, side), owed])


def _moves(board: Board, side: str, phase: Movement) -> Offers:
    reaches = {unit.id: phase.reach(board, unit) for unit in phase.movers(board, side)}
    line = "move {units} to {hex}"
    orders = [
        UnitOrder(name, "move", line, sorted(reach)) for name, reach in reaches.items() if reach
    ]
    due = () if board.rules.arrivals.may_wait else names(phase.due(board, side))
    owed = (duty(f"{name} must come on", 1, ordered("move", [name]), if_able=True) for name in due)
    return Offers(orders, limits=[_stacking(board, side), *owed])


def _replacements(board: Board, side: str) -> Offers:
    depots, steps = replacements.depots(board, side), replacements.steps_for(board, side)
    lost = replacements.lost(board, side) if depots else []
    orders = [
        *(UnitOrder(unit.id, "replace", "replace {units} at {hex}", depots) for unit in lost),
        *(
            UnitOrder(u.id, "replace", "replace {units}")
            for u in replacements.weakened(board, side)
        ),
    ]
    counted = ordered("replace", (order.unit for order in orders))
    spent = budget(f"You have only {steps} steps", steps, counted, meter="Steps")
    return Offers(orders, limits=[_stacking(board, side), spent])


def _attacks(board: Board, side: str) -> Offers:
    groups: dict[tuple[str, ...], None] = dict.fromkeys(
        (hex_,) for hex_ in combat.chances(board, side)
    )
    for hexes in (
        duties.in_contact(board, side).values() if board.rules.combat.several_hexes else ()
    ):
        groups |= dict.fromkeys(c for n in range(2, len(hexes) + 1) for c in combinations(hexes, n))
    own = board.on_map(side)
    able = {hexes: [unit for unit in own if odds.can_join(board, unit, hexes)] for hexes in groups}
    targets = [_target(board, hexes, units) for hexes, units in able.items()]
    typed = "Lower odds are typed, as in `at 2:1`." * board.rules.combat.lower_odds
    return Offers(targets=targets, typed=typed, limits=list(_limits(board, side, able)))


def _label(hexes: Sequence[str]) -> str:
    return f"Attack {listing(hexes)}"


def _limits(board: Board, side: str, able: dict[tuple[str, ...], list[Unit]]) -> Iterator[Limit]:
    owed = duties.in_contact(board, side) if board.rules.combat.compulsory else {}
    for hex_ in (hexes[0] for hexes in able if len(hexes) == 1):
        labels = [_label(hexes) for hexes in able if hex_ in hexes]
        yield budget(f"{hex_} is attacked already", 1, ordered(OPENED, labels))
        if any(hex_ in hexes for hexes in owed.values()):
            yield duty(f"{hex_} must be attacked", 1, ordered(labels, names(able[hex_,])))
    yield from (duty(f"{name} must attack", 1, ordered("attack", [name])) for name in owed)
    for hexes, units in able.items():
        label, close = _label(hexes), [unit for unit in units if odds.touches(board, unit, hexes)]
        if hexes[1:] and (guns := set(names(units)) - set(names(close))):
            message = "Guns alone bombard only one hex"
            yield duty(message, 1, ordered(label, names(close)), when=ordered(label, sorted(guns)))
        for place in (
            sorted({u.place for u in close}) if board.rules.combat.stacks_fight_as_one else ()
        ):
            stack = ordered(label, names(board.at(place, side)))
            if len(stack.amounts) > 1:
                yield duty(
                    f"The stack in {place} fights as one", len(stack.amounts), stack, when=stack
                )


def _target(board: Board, hexes: tuple[str, ...], units: Sequence[Unit]) -> Target:
    side, table = units[0].side, board.setting.table
    defenders = combat.defenders_of(board, side, hexes)
    close = [unit for unit in units if odds.touches(board, unit, hexes)]
    guns = [unit for unit in units if unit not in close]
    in_the_open = odds.work_out(board, guns, defenders)

    def is_across(unit: Unit) -> bool:
        alone = odds.work_out(board, [unit], defenders)
        return (alone.shifts, alone.strengths.defense) != (
            in_the_open.shifts,
            in_the_open.strengths.defense,
        )

    across = list(filter(is_across, close))
    found = [odds.work_out(board, some, defenders) for some in (guns, guns + across, units) if some]
    sums = [
        Sum({t.unit: t.strength for t in f.strengths.attackers}, [("", f.strengths.defense)])
        for f in found
    ]
    crossing = [
        s for s in odds.work_out(board, across, defenders).shifts if s not in in_the_open.shifts
    ]
    cause, by = crossing[0] if crossing else ("", 0)
    # A unit that is not across the hexside has a rating, and any rating at all cancels the shift.
    ratings = {unit.id: int(unit in close and unit not in across) for unit in units}
    shifts = Shifts(
        dict(in_the_open.shifts), cause, ratings, [(Fraction(0), by), (Fraction(1, 99), 0)]
    )
    return Target(
        hexes[0],
        _label(hexes),
        f"attack {' '.join(hexes)} with {{units}}",
        sums,
        Table([(Fraction(least), table.column(least)) for least in (0, *table.least)]),
        list(_clauses(board, hexes, close, defenders)),
        shifts=shifts,
    )


def _clauses(
    board: Board, hexes: Sequence[str], close: Sequence[Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    side, results = board.foe(defenders[0].side), board.rules.results
    for who, units in (("defender", defenders), ("attacker", close)):
        lengths = {code: getattr(result, f"{who}_retreats") for code, result in results.items()}
        if units and retreat.chooser(board, units[0].side) == side and any(lengths.values()):
            yield from _retreats(board, who, units, lengths)
    by_strength = sorted(close, key=lambda unit: board.face(unit).attack)
    for hex_ in hexes if board.rules.advance.who != "nobody" else ():
        if able := [unit for unit in by_strength[::-1] if hex_ in board.ground.steps[unit.place]]:
            line, most = (
                f"advance {{units}} to {hex_}",
                board.rules.advance.units * (hex_ == hexes[0]),
            )
            yield AttackClause(f"Advance into {hex_}", line, names(able), suggested=most)
    if close and any(result.attacker_loses in ("step", "as-much") for result in results.values()):
        yield AttackClause(
            "Losses, in order", "lose {units}", names(by_strength), suggested=len(close)
        )


def _retreats(
    board: Board, who: str, units: Sequence[Unit], lengths: dict[str, int]
) -> Iterator[AttackClause]:
    for place in sorted({unit.place for unit in units}):
        stack = [unit for unit in units if unit.place == place]
        if paths := retreat.ranked(board, stack[0], max(lengths.values())):
            covers = [
                [code for code in lengths if lengths[code] == n + 1] for n in range(len(paths[0]))
            ]
            line = f"{who} retreats {' '.join(names(stack))} {{path}}"
            clause = AttackClause(
                f"Retreat from {place}", line, paths=paths, covers=covers, start=place
            )
            if who == "attacker":
                clause = replace(
                    clause, line="attacker retreats {party} {path}", units=names(stack)
                )
            yield replace(clause, suggested=1, shuns=True)
