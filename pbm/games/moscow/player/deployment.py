"""How a simulated player sets up, and brings in reinforcements."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.moscow import headquarters, reinforcements, setup
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.korea import DIVISIONS_ON_THE_BORDER
from pbm.games.moscow.orders import Enter, PlaceUnits, Swap
from pbm.games.moscow.player.stacks import Stacks


def set_up(board: Board, side: str, chance: Chance) -> list[Order]:
    stacks, units = Stacks(board, side), setup.unplaced(board, side)
    chance.shuffle(units)
    infantry = [unit for unit in units if board.counter(unit).kind == "infantry"]
    guards, home = infantry[:DIVISIONS_ON_THE_BORDER], board.home(side)
    placed: dict[str, list[str]] = {}
    for unit in sorted(units, key=lambda unit: (unit not in guards, not board.is_air(unit))):
        if unit in guards:
            hexes = setup.border(board, side)
        elif board.is_air(unit):
            hexes = setup.home_bases(board, side)
        else:
            hexes = setup.home_hexes(board, side)
        free = [hex_ for hex_ in hexes if stacks.fits(hex_, unit)]
        hex_ = min(free, key=lambda hex_: board.map.distance(hex_, home) + 3 * chance.random())
        stacks.send(unit, hex_)
        placed.setdefault(hex_, []).append(unit.id)
    return [PlaceUnits(units=tuple(sorted(placed[hex_])), hex=hex_) for hex_ in sorted(placed)]


def reinforce(board: Board, side: str, chance: Chance, stacks: Stacks) -> list[Order]:
    orders: list[Order] = []
    for unit in reinforcements.due(board, side):
        places = [p for p in board.special.entry_places(board, unit) if stacks.fits(p, unit)]
        if places and chance.random() < 0.8:
            stacks.send(unit, place := chance.choice(places))
            orders.append(Enter(units=(unit.id,), place=place))
    rated = names(headquarters.rated(board, side))
    if len(rated) > 1 and chance.random() < 0.2:
        chance.shuffle(rated)
        orders.append(Swap(first=rated[0], second=rated[1]))
    return orders
