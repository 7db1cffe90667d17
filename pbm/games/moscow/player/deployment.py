"""How a simulated player sets up, and brings in reinforcements."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.moscow import (
    headquarters,
    mobilization,
    neutral_setup,
    quotas,
    reinforcements,
    replacements,
    setup,
    space_marines,
)
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.korea import DIVISIONS_ON_THE_BORDER
from pbm.games.moscow.orders import (
    Emergency,
    Enlist,
    Enter,
    Mobilize,
    PlaceUnits,
    Rebuild,
    Replace,
    Swap,
)
from pbm.games.moscow.player.aims import FAR, Aims
from pbm.games.moscow.player.manoeuvre import Manoeuvre
from pbm.games.moscow.player.stacks import Stacks
from pbm.games.moscow.railroads import Railroads
from pbm.games.moscow.supply import Supply


def set_up(board: Board, side: str, chance: Chance) -> list[Order]:
    stacks, units = Stacks(board, side), setup.free_to_place(board, side)
    chance.shuffle(units)
    infantry = [unit for unit in units if board.counter(unit).kind == "infantry"]
    guards = [] if not board.scenario.is_for_capitals else infantry[:DIVISIONS_ON_THE_BORDER]
    away = Aims(board, side, chance).distances()

    def dislike(hex_: str) -> float:
        """Forward, unless there is a capital to guard."""
        rear = board.map.distance(hex_, board.home(side))
        return (
            away.get(hex_, FAR) if not board.scenario.is_for_capitals else rear
        ) + 3 * chance.random()

    placed: dict[str, list[str]] = {}
    forces = board.scenario.force_of
    units.sort(key=lambda u: (u not in guards, not board.is_air(u), -forces[u.id].moves))
    for unit in units:
        if unit in guards:
            hexes = setup.border(board, side)
        elif board.is_air(unit):
            hexes = setup.bases_open_to(board, unit)
        else:
            hexes = setup.hexes_open_to(board, unit)
        hex_ = min((hex_ for hex_ in hexes if stacks.fits(hex_, unit)), key=dislike)
        stacks.send(unit, hex_)
        placed.setdefault(hex_, []).append(unit.id)
    own = [PlaceUnits(units=tuple(sorted(placed[hex_])), hex=hex_) for hex_ in sorted(placed)]
    marines = [Enlist()] if space_marines.on_offer(board, side) and chance.random() < 0.5 else []
    return [*own, *marines, *_wishes(board, side, chance)]


def _wishes(board: Board, side: str, chance: Chance) -> list[Order]:
    """For some of the neutral's units."""
    return [
        PlaceUnits(units=(unit.id,), hex=chance.choice(neutral_setup.hexes_for(board, unit)))
        for unit in neutral_setup.waiting(board, side)
        if chance.random() < 0.6
    ]


def reinforce(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    orders: list[Order] = []
    stacks, away = march.stacks, march.aims.distances()
    for unit in reinforcements.due(board, side):
        places = reinforcements.entry_places(board, unit)
        if places and reinforcements.comes_by_rail(board, unit) and chance.random() < 0.4:
            places = list(Railroads(board, side).reach(unit, places[0]).cost)
        places = [place for place in places if stacks.fits(place, unit)]
        if places and chance.random() < 0.8:
            place = min(places, key=lambda place: max(away.get(place, 0), 3) + 8 * chance.random())
            stacks.send(unit, place)
            orders.append(Enter(units=(unit.id,), place=place))
    rated = names(headquarters.rated(board, side))
    if len(rated) > 1 and chance.random() < 0.2:
        chance.shuffle(rated)
        orders.append(Swap(first=rated[0], second=rated[1]))
    return orders


def replace(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    orders: list[Order] = [Rebuild(units=(unit.id,)) for unit in replacements.rested(board, side)]
    dead = replacements.replaceable(board, side)
    dead = [unit for unit in dead if replacements.can_pay(board, unit, reduced=True)]
    chance.shuffle(dead)
    for unit in dead[: chance.choice((1, 1, 3))]:
        cities = replacements.cities_for(board, unit, Supply(board, side, "combat"))
        if cities := [city for city in cities if march.stacks.fits(city, unit)]:
            march.stacks.send(unit, city := chance.choice(cities))
            strength = "reduced" if board.counter(unit).reduced and chance.random() < 0.7 else ""
            orders.append(Replace(units=(unit.id,), hex=city, strength=strength))
    orders += _fill_quotas(board, side, chance, march)
    if (rolling := mobilization.to_roll_for(board, side)) and chance.random() < 0.5:
        orders.append(Mobilize(units=(chance.choice(rolling).id,)))
    return orders


def _fill_quotas(board: Board, side: str, chance: Chance, march: Manoeuvre) -> list[Order]:
    is_dire = quotas.may_declare_emergency(board, side) and chance.random() < 0.1
    orders: list[Order] = [Emergency()] if is_dire else []
    allowance, away = quotas.allowance(board, side), march.aims.distances()
    for quota, dead in quotas.replaceable(board, side).items():
        chance.shuffle(dead)
        for unit in dead[: allowance[quota] * (quotas.EMERGENCY_RATE if is_dire else 1)]:
            if places := [p for p in quotas.places_for(board, unit) if march.stacks.fits(p, unit)]:
                place = min(places, key=lambda p: max(away.get(p, FAR), 3) + 8 * chance.random())
                march.stacks.send(unit, place)
                orders.append(Replace(units=(unit.id,), hex=place))
    return orders
