"""How the computer bases its air units, flies them, and meets the enemy's."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import events
from pbm.engine.letter import allows
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow.bot.appraisal import chances, worth
from pbm.games.moscow.bot.manoeuvre import FAR, Stacks
from pbm.games.moscow.model import orders as kinds
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.rules import doctrine, neutrals, setup, stacking
from pbm.games.moscow.rules.air import airbases, interception, missions
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.supply import IsSupplied
from pbm.wargame.bot.plan import Attacker, Piece, Target, concentrate

_SAFE = 3
"""Hexes from the enemy."""


def first_bases(board: Board, side: str, units: Sequence[Unit]) -> dict[str, str]:
    """In range of the enemy's capital, and if possible not filling its own. It places them."""
    goal, home, places = board.home(board.foe(side)), board.home(side), {}
    for unit in sorted(units, key=lambda unit: board.counter(unit).range):
        reach = board.counter(unit).range
        roomy = (b for b in setup.bases_open_to(board, unit) if stacking.has_room(board, b, [unit]))
        distances = {base: board.map.distance(base, goal) for base in roomy}
        base = min(distances, key=lambda b: (distances[b] > reach, b == home, -distances[b]))
        board.change(events.place(unit.id, base))
        places[unit.id] = base
    return places


def rebase(board: Board, side: str) -> list[Order]:
    """11.31: for those that have been driven off."""
    orders, stacks = list[Order](), Stacks(board, side)
    for unit in airbases.aloft(board, side):
        roomy = [base for base in airbases.bases_with_room(board, unit) if stacks.fits(base, unit)]
        for base in doctrine.safest_bases(board, side, roomy)[:1]:
            stacks.send(unit, base)
            orders.append(kinds.Ferry(units=(unit.id,), base=base))
    return orders


def _can_fly(board: Board, unit: Unit, hex_: str, supplied: IsSupplied) -> bool:
    """Without violating a neutral."""
    return (
        missions.is_in_range(board, unit, hex_)
        and allows(missions.check_can_reach, board, unit, hex_, supplied)
        and not neutrals.overflown(board, unit.place, hex_, board.counter(unit).range)
    )


def strikes(board: Board, side: str, hexes: Sequence[str]) -> dict[str, list[str]]:
    """Those of some hexes that each air unit could attack."""
    supplied = missions.supplied_air(board, side)
    hexes = [hex_ for hex_ in hexes if not untried.is_helpless(board, board.land_at(hex_))]
    return {
        unit.id: [hex_ for hex_ in hexes if _can_fly(board, unit, hex_, supplied)]
        for unit in board.air_units(side)
        if board.counter(unit).attack and allows(board.special.check_may_attack, board, unit)
    }


def sorties(
    board: Board,
    side: str,
    flights: Mapping[str, list[Unit]],
    stacks: Stacks,
    from_enemy: Mapping[str, int],
) -> Iterator[Order]:
    """Idle fighters escort the flights, and units that are out of range move up."""
    supplied, flying = (
        missions.supplied_air(board, side),
        {u.id for us in flights.values() for u in us},
    )

    def exposure(hex_: str) -> float:
        load = sum(board.counter(unit).attack for unit in flights[hex_])
        return load / (1 + interception.air_strength(board, flights[hex_]))

    for unit in (unit for unit in board.air_units(side) if unit.id not in flying):
        neediest = sorted(filter(flights.get, flights), key=exposure, reverse=True)
        is_fighter = board.kind(unit) != "bomber" and board.air_to_air(unit) > 1
        escorted = (h for h in neediest if is_fighter and _can_fly(board, unit, h, supplied))
        if hex_ := next(escorted, None):
            flights[hex_].append(unit)
        elif base := _base_in_range(board, unit, stacks, from_enemy):
            stacks.send(unit, base)
            yield kinds.Ferry(units=(unit.id,), base=base)
    for hex_, units in flights.items():
        if units:
            top_first = sorted(units, key=lambda unit: -board.air_to_air(unit))
            yield kinds.Fly(units=tuple(names(top_first)), hex=hex_)


def _base_in_range(
    board: Board, unit: Unit, stacks: Stacks, from_enemy: Mapping[str, int]
) -> str | None:
    if any(missions.is_in_range(board, unit, hex_) for hex_ in board.enemy_hexes(unit.side)):
        return None
    bases = [base for base in airbases.bases_with_room(board, unit) if stacks.fits(base, unit)]
    drawbacks = {base: abs(from_enemy.get(base, FAR) - _SAFE) for base in [unit.place, *bases]}
    best = min(drawbacks, key=drawbacks.__getitem__)
    return None if best == unit.place else best


def interceptions(board: Board, side: str) -> list[Order]:
    """8.22, 11.32: a raid is met whole, or else only its top unit is."""
    raids, able = interception.raids(board, side), interception.able_to_intercept(board, side)
    pieces = {u.id: Piece(u.id, u.place, worth(board, u)) for us in able.values() for u in us}
    orders: list[Order] = []
    for is_whole in (True, False):
        groups = {hex_: raids[hex_] if is_whole else raids[hex_][:1] for hex_ in able}
        targets = (_raid(board, side, hex_, groups[hex_], able[hex_], pieces) for hex_ in able)
        for target, flight in concentrate(targets).items():
            units = doctrine.by_worth(board, (board.unit(each.piece.id) for each in flight))
            losses, raiders = kinds.Lose(units=tuple(names(units))), names(groups[target.hex])
            orders.append(
                kinds.Intercept(targets=tuple(raiders), units=losses.units, clauses=(losses,))
            )
            able = {
                h: [u for u in us if u not in units] for h, us in able.items() if h != target.hex
            }
    return orders


def _raid(
    board: Board,
    side: str,
    hex_: str,
    raiders: Sequence[Unit],
    able: Sequence[Unit],
    pieces: Mapping[str, Piece],
) -> Target:
    fighters = [
        Attacker(pieces[unit.id], hex_, board.air_to_air(unit))
        for unit in able
        if not neutrals.overflown(board, unit.place, hex_, board.counter(unit).range)
    ]
    table = chances(board, side, (0, 0, 0))
    defense = max(interception.air_strength(board, raiders), 1)
    theirs = sum(worth(board, unit) for unit in raiders)
    load = sum(board.counter(unit).attack for unit in raiders) / 2

    def gain(flight: Sequence[Attacker]) -> float:
        attack, ours = sum(each.strength for each in flight), sum(e.piece.worth for e in flight)
        if raiders[1:] and attack < defense:
            return -1
        outcome = table.at(attack / defense)
        toll = min(attack, defense)
        exchange = toll * ((theirs + load) / defense - ours / max(attack, 1))
        return outcome.gain(load, theirs, ours) + outcome.exchanges * exchange

    return Target(hex_, fighters, gain)
