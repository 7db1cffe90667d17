"""How a simulated player uses his air units."""

from itertools import islice

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import airbases, carriers, interception, missions, neutrals, weather
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.orders import Ferry, Fly, Intercept, Lose
from pbm.games.moscow.player.aims import FAR
from pbm.games.moscow.player.manoeuvre import Manoeuvre


def find_bases(board: Board, side: str, chance: Chance) -> list[Order]:
    """For most of the units that have been driven from theirs."""
    return [
        Ferry(units=(unit.id,), base=chance.choice(bases))
        for unit in airbases.aloft(board, side)
        if (bases := airbases.bases_with_room(board, unit)) and chance.random() < 0.8
    ]


def missions_and_ferries(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    if board.special.hexes_to_avoid(board, side) and chance.random() < 0.4:
        return []
    stacks, away = march.stacks, march.aims.distances()
    supplied, neutral = missions.supplied_air(board, side), board.neutral_countries()

    def can_reach(unit: Unit, hex_: str) -> bool:
        reach = board.counter(unit).range
        if weather.grounding(board, unit, hex_):
            return False
        is_rash = not march.aims.neutral or unit.place not in board.map.hexes
        return is_rash or neutrals.can_fly_round(board, unit.place, hex_, reach, neutral)

    def dislike(hex_: str) -> float:
        support = sum(bool(stacks.land_at(there)) for there in board.ground.exits[hex_])
        return away.get(hex_, 0) - 2 * min(support, 2) + 2 * chance.random()

    targets = sorted(sorted(board.enemy_hexes(side) | carriers.hostile(board, side)), key=dislike)
    spread = min(max(2, len(targets) // 5), 12)
    orders: list[Order] = []
    flights: dict[str, list[Unit]] = {}
    for unit in (unit for unit in board.air_units(side) if unit.id not in march.ordered):
        near = (hex_ for hex_ in targets if missions.is_in_range(board, unit, hex_))
        in_range = list(islice(near, spread))
        if in_range and unit.id in supplied and chance.random() < 0.75:
            if can_reach(unit, target := chance.choice(in_range)):
                flights.setdefault(target, []).append(unit)
        elif chance.random() < 0.5:
            bases = [b for b in airbases.bases_with_room(board, unit) if stacks.fits(b, unit)]
            if bases:
                base = min(
                    bases,
                    key=lambda b: (
                        max(away.get(b, FAR if b in board.scenario.grid else 4), 4)
                        + 6 * chance.random()
                    ),
                )
                stacks.send(unit, base)
                orders.append(Ferry(units=(unit.id,), base=base))
    return orders + [Fly(units=tuple(names(units)), hex=hex_) for hex_, units in flights.items()]


def interceptions(board: Board, side: str, chance: Chance) -> list[Order]:
    orders: list[Order] = []
    stacks, sent = interception.raids(board, side), set[str]()
    for hex_, able in interception.able_to_intercept(board, side).items():
        for target in stacks[hex_]:
            flight: list[Unit] = []
            needed = board.air_to_air(target)
            for unit in able:
                if unit.id not in sent and interception.air_strength(board, flight) < needed:
                    flight.append(unit)
            outmatched = interception.air_strength(board, flight) < needed
            if not flight or chance.random() < (0.7 if outmatched else 0.2):
                break
            sent.update(units := tuple(names(flight)))
            losses = (Lose(units=units),) if chance.random() < 0.6 else ()
            orders.append(Intercept(targets=(target.id,), units=units, clauses=losses))
            if outmatched:
                break
    return orders
