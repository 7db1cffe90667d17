"""How the computer and the random player use helicopters and airdrops."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.red_star.bot.aims import goals
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import WAITING, Board, Piece
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import arrivals, helicopters

_STAND_OFF = 3


def deploy(board: Board, side: str, chance: Chance) -> list[Order]:
    orders: list[Order] = []
    flying = [] if board.scenario.helicopters_from else arrivals.waiting(board, side, "air")
    chance.shuffle(flying)
    for piece in flying:
        if board.piece(piece.id).place == WAITING:
            hex_ = chance.choice(board.troops(side)).place
            helicopters.bring_on(board, piece, hex_)
            orders.append(kinds.Place(units=(piece.code,), hex=hex_))
    return orders


def after_the_fire(board: Board, side: str, attacks: list[Order], chance: Chance) -> list[Order]:
    firers = {code for order in attacks for code in getattr(order, "units", ())}
    idle = (piece for piece in board.helicopters(side) if piece.code not in firers)
    perches = ((p, _perch(board, p, helicopters.points_left(p, final=True), chance)) for p in idle)
    return [kinds.Relocate(units=(p.code,), path=(h,)) for p, h in perches if h != p.place]


def before_the_fire(board: Board, chance: Chance, drops: list[Order]) -> list[Order]:
    orders: list[Order] = []
    if helicopters.can_call_support(board, US) and chance.random() < board.turn / 8:
        helicopters.call_support(board, US)
        orders.append(kinds.Support())
    empties = [piece.code for piece in helicopters.empties(board, US)][-board.scenario.resupply :]
    chosen = [kinds.Resupply(units=tuple(empties))] if empties and chance.random() < 0.5 else []
    helicopters.resupply(board, US, chosen)
    flying = [*board.helicopters(), *helicopters.on_call(board)]
    chance.shuffle(flying)
    sorties = list(drops)
    helicopters.plan_initial(board, US, sorties)
    for piece in flying:
        sortie = _sortie(board, board.piece(piece.id), chance)
        helicopters.plan_initial(board, US, sortie)
        sorties += sortie
    return [*orders, *chosen, *sorties]


def random_drops(board: Board, chance: Chance) -> list[Order]:
    pieces, ground = helicopters.droppable(board, US), board.ground
    away = ground.around(goals(board, US), 7) if pieces else {}
    sites = [h for h, far in away.items() if far > 1 and h not in ground.covering | ground.lakes]
    chance.shuffle(sites)
    return [kinds.Drop(unit=p.code, hex=hex_) for p, hex_ in zip(pieces, sites, strict=False)]


def _sortie(board: Board, piece: Piece, chance: Chance) -> list[Order]:
    edge, orders = board.scenario.helicopters_from, list[Order]()
    if piece.place == WAITING and edge:
        gate = chance.choice(board.ground.edge(edge))
        orders.append(kinds.Fly(units=(piece.code,), path=(gate,)))
    elif not board.find(piece.id):
        return []
    elif (hex_ := _perch(board, piece, helicopters.INITIAL_HEXES, chance)) != piece.place:
        orders.append(kinds.Fly(units=(piece.code,), path=(hex_,)))
    if piece.counter.kind == "observer" and chance.random() < 0.7:
        orders.append(kinds.Observe(units=(piece.code,)))
    return orders


def _perch(board: Board, piece: Piece, hexes: int, chance: Chance) -> str:
    """Near the enemy, and as a rule clear of his air defense."""
    away = board.ground.around(enemy.place for enemy in board.troops(USSR))
    danger = helicopters.air_defense_zone(board) if chance.random() < 0.8 else set()
    within = (h for h in board.ground.around([piece.place], hexes) if h in board.ground.area)
    off = {hex_: abs(away.get(hex_, 0) - _STAND_OFF) for hex_ in within}
    return min(off, key=lambda hex_: (hex_ in danger, off[hex_], chance.random()))
