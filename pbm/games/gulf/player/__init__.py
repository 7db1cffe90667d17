"""A simulated player. It proposes orders; the engine drops any that the rules would return."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.steps import Phase
from pbm.games.gulf import diplomacy, forms, movement, new_units, orders, stacking, theaters
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.scenario import foe


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    if phase.name == "diplomacy":
        able = [
            n
            for n in diplomacy.playable(board, side)
            if not diplomacy.why_not(board, side, n) and n != 12
        ]
        return (
            [
                orders.PlayCard(
                    card=max(able)
                    if max(able) > 8 and board.turn > 5
                    else chance.choice([n for n in able if n < 9] or able)
                )
            ]
            if able
            else []
        )
    available = theaters.in_box(board, side, theaters.AVAILABLE)
    if phase.name == "air":
        return [
            orders.Superiority(units=(u.id,))
            if chance.random() < 0.4
            else orders.DeepStrike(
                target=chance.choice(("logistics", "runways")), theater=u.place, unit=u.id
            )
            for u in available
            if chance.random() < 0.6
        ]
    enemies = sorted(board.hexes_of(foe(side)))
    if phase.name == "strikes":
        return [
            orders.Strike(hex=chance.choice(enemies), unit=u.id)
            for u in available
            if chance.random() < 0.3
        ]
    if phase.name == "opening":
        return []
    written: list[Order] = []
    for unit in forms.arriving(board, side):
        written += [
            orders.Enter(units=(unit.id,), hex=chance.choice(places))
            for places in [list(new_units.entry_places(board, unit))]
            if places
        ]
    for unit in forms.operating(board, side):
        target = board.ground.nearest(enemies or [board.home(foe(side))], unit.place)[0]
        ways = [
            h
            for h in movement.March(board, unit).destinations()
            if stacking.has_room(board, h, [unit])
        ]
        if board.map.distance(unit.place, target) > 1 and ways:
            written.append(
                orders.Move(units=(unit.id,), goal=board.ground.nearest(ways, target)[0])
            )
    for hex_ in enemies:
        if near := [
            u for u in forms.operating(board, side) if board.map.distance(u.place, hex_) == 1
        ]:
            support = (orders.Support(unit=chance.choice(available).id),) if available else ()
            written.append(orders.Attack(hex=hex_, units=names(near), clauses=support))
    return written


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    return [orders.StandingRetreat(hex=board.home(side)), orders.StandingLose(which="weakest")]
