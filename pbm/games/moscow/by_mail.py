"""23.2 The five letters of a player-turn."""

from collections.abc import Mapping

from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Orders, Phase
from pbm.games.moscow import (
    advance,
    airbases,
    attack_list,
    headquarters,
    interception,
    marines,
    missions,
    reinforcements,
    stacking,
    zero_strength,
)
from pbm.games.moscow.battle import Battle
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.marches import March
from pbm.games.moscow.movement import Marching, points
from pbm.games.moscow.orders import (
    Abort,
    Advance,
    Attack,
    Enter,
    Ferry,
    Fly,
    Intercept,
    Move,
    Sail,
    Swap,
)


def _movers(marching: Marching, units: list[Unit]) -> list[dict[str, object]]:
    return [
        {"id": u.id, "points": points(marching.allowance(u)), "bonus": points(marching.bonus(u))}
        for u in units
    ]


def _mechanized(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.land_units(side) if board.counter(unit).is_mechanized]


def _baseless(board: Board, side: str) -> dict[str, list[str]]:
    return {u.id: airbases.bases_with_room(board, u) for u in airbases.aloft(board, side)}


class Movement(Phase[Board]):
    """Strategic movement, then land movement, then air missions, however the letter lists them."""

    name = "movement"
    rule = "23.21"
    accepts = (Ferry, Move, Sail, Fly)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=True)
        supplied_air = missions.supplied_air(board, side)
        voyages = {unit.id: marines.voyages(board, unit) for unit in board.land_units(side)}
        march = March(Marching(board, side, full=True))
        for order in orders:
            if isinstance(order, Move):
                march.move(order)
            elif isinstance(order, Sail):
                marines.sail(march, order, voyages)
        march.finish()
        for flight in of_type(Fly, orders):
            missions.fly(board, side, flight, supplied_air)
        stacking.eliminate_excess(board, side)
        airbases.land_the_rest(board, side)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        land = board.land_units(side)
        return {
            "baseless": _baseless(board, side),
            "movers": _movers(Marching(board, side, full=True), land),
            "voyages": {u.id: hexes for u in land if (hexes := marines.voyages(board, u))},
            "air": names(board.air_units(side)),
        }


class Interception(Phase[Board]):
    name = "interception"
    rule = "23.22"
    accepts = (Intercept, Ferry)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(interception.able_to_intercept(board, side))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        if attacks := of_type(Intercept, orders):
            scramble = interception.Scramble(board, side)
            for number, order in enumerate(attacks, start=1):
                scramble.intercept(number, order)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        stacks = missions.stacks(board, board.foe(side))
        able = interception.able_to_intercept(board, side)
        return {
            "baseless": _baseless(board, side),
            "stacks": {hex_: names(stack) for hex_, stack in stacks.items()},
            "able": {hex_: names(units) for hex_, units in able.items()},
        }


class Combat(Phase[Board]):
    name = "combat"
    rule = "23.23"
    accepts = (Attack, Abort, Ferry)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(attack_list.possible_attacks(board, side))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        for order in of_type(Abort, orders):
            missions.abort(board, side, order)
        attacks = of_type(Attack, orders)
        # A list that was written in advance keeps its numbering: each attack lapses in its turn.
        if board.strict:
            checker = attack_list.AttackList(board, side)
            for attack in attacks:
                checker.check(attack)
            checker.warn_of_idle_air()
        board.then(*(Battle(side=side, number=n, attack=a) for n, a in enumerate(attacks, start=1)))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        able = attack_list.possible_attacks(board, side)
        return {
            "baseless": _baseless(board, side),
            "able": {hex_: names(units) for hex_, units in able.items()},
            "defenders": {hex_: names(board.land_at(hex_)) for hex_ in able},
        }


class Reaction(Phase[Board]):
    """The defender's advances, then the moves that his army HQs allow."""

    name = "reaction"
    rule = "23.24"
    accepts = (Advance, Move, Ferry)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(advance.owed(board) or headquarters.Command(board, side).ratings)

    def is_waived(self, board: Board, side: str, waivers: Mapping[str, Standing]) -> bool:
        return self.name in waivers and not advance.owed(board)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        advance.settle_owed(board, orders)
        zero_strength.warn_of_exposed(board, side, {})
        zero_strength.sweep(board)
        if moves := of_type(Move, orders):
            command = headquarters.Command(board, side)
            march = March(Marching(board, side, full=False), command.admit)
            for order in moves:
                march.move(order)
            march.finish()

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        command = headquarters.Command(board, side)
        able = [unit for unit in _mechanized(board, side) if command.reaches(unit)]
        owed = advance.owed(board).items()
        return {
            "baseless": _baseless(board, side),
            "advances": {n: list(advance.open_hexes(board, board.unit(n), t)) for n, t in owed},
            "ratings": command.ratings,
            "movers": _movers(Marching(board, side, full=False), able),
        }


class Mechanized(Phase[Board]):
    """Mechanized movement, then the Replacement and Reinforcement Phase (15.0)."""

    name = "mechanized"
    rule = "23.25"
    accepts = (Move, Enter, Swap, Ferry)

    def has_business(self, board: Board, side: str) -> bool:
        units = _mechanized(board, side) or airbases.aloft(board, side)
        return bool(units or reinforcements.due(board, side))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        if moves := of_type(Move, orders):
            march = March(Marching(board, side, full=False))
            for order in moves:
                march.move(order)
            march.finish()
        stacking.eliminate_excess(board, side)
        reinforcements.enter(board, side, of_type(Enter, orders))
        for swap in of_type(Swap, orders):
            headquarters.swap(board, side, swap)
        zero_strength.sweep(board)
        airbases.land_the_rest(board, side)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        due = reinforcements.due(board, side)
        return {
            "baseless": _baseless(board, side),
            "movers": _movers(Marching(board, side, full=False), _mechanized(board, side)),
            "arrivals": {unit.id: board.special.entry_places(board, unit) for unit in due},
        }
