"""A simulated player's attacks."""

from fractions import Fraction

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.red_star import airstrikes, stacking, weapons
from pbm.games.red_star.board import Board, Piece, foe, ids, points
from pbm.games.red_star.fire import Gunnery
from pbm.games.red_star.orders import Bombard, Fire, Nuke, Triple
from pbm.wargame.odds import total

WORTH_IT, ENOUGH = 2, 7
"""Odds."""


def attacks(board: Board, side: str, chance: Chance, eagerness: float) -> list[Order]:
    """`eagerness` is the share of direct firers that would rather fire than move."""
    orders: list[Order] = []
    free = {
        piece.code
        for piece in board.on_map(side)
        if piece.counter.weapon == "HE"
        or piece.counter.is_helicopter
        or chance.random() < eagerness
    }
    chances, strikes = list(Gunnery(board, side).chances()), airstrikes.left(board, side)
    chance.shuffle(chances)
    chances.sort(key=lambda pair: points(board.at(pair[0], foe(side))) < stacking.LIMIT)
    for hex_, able in chances:
        stack, firers = board.at(hex_, foe(side)), [piece for piece in able if piece.code in free]
        targets = stack if hex_ in board.ground.covering else [chance.choice(stack)]
        guns = [p for p in firers if p.counter.weapon != "HE"]
        guns = [p for p in guns if weapons.is_hard(targets) or not p.counter.is_missile]
        if units := _battery(board, guns, targets):
            orders.append(Fire(targets=tuple(ids(targets)), units=units))
            free.difference_update(units)
        parts = [part for piece in stack for part in weapons.as_parts(board, piece)]
        shells = [piece for piece in firers if piece.counter.weapon == "HE"]
        air = int(strikes > 0 and chance.random() < 0.4)
        units = _battery(board, shells, parts[:1])
        if len(parts) > stacking.LIMIT:  # any shell will overstack it
            units = units or tuple(piece.code for piece in shells[:1])
        if units or air:
            orders.append(_bombard(board, stack[0], units, air, chance))
            free.difference_update(units)
            strikes -= air
    return orders


def _battery(board: Board, firers: list[Piece], targets: list[Piece]) -> tuple[str, ...]:
    defense, attack, codes = total(weapons.defense(board, t) for t in targets), Fraction(), []
    for firer, term in zip(firers, weapons.volley(board, firers, targets), strict=True):
        if attack < ENOUGH * defense:
            attack += term.strength
            codes.append(firer.code)
    return tuple(codes) if attack >= WORTH_IT * defense else ()


def _bombard(
    board: Board, target: Piece, units: tuple[str, ...], air: int, chance: Chance
) -> Bombard:
    is_late = chance.random() < board.turn / 40
    return Bombard(
        hex="" if (follows := chance.random() < 0.5) else target.place,
        target=target.id if follows else "",
        units=units,
        strikes=air,
        how="combined" if chance.random() < 0.1 else "",
        clauses=(Triple(units=units[:1]),) if units and is_late else (),
    )


def nukes(board: Board, side: str, chance: Chance, *, is_reply: bool) -> list[Order]:
    sizes = board.track("nukes", []) if is_reply else ["1kt", chance.choice(["1kt", "10kt"])]
    targets = board.on_map(foe(side))
    return [Nuke(hex=chance.choice(targets).place, weapon=size) for size in sizes if targets]
