"""23.2 The five letters of a player-turn."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing, of_type
from pbm.engine.steps import Orders, Phase
from pbm.games.moscow.model import orders as kinds
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.rules import (
    camouflage,
    headquarters,
    landings,
    neutrals,
    reinforcements,
    replacements,
    special_units,
    stack_orders,
    stacking,
    supply,
)
from pbm.games.moscow.rules.air import airbases, interception, missions
from pbm.games.moscow.rules.combat import advance, attack_list, compulsion, untried
from pbm.games.moscow.rules.movement import land_movement, strategic
from pbm.games.moscow.rules.movement.land_movement import March, Marching
from pbm.games.moscow.views import forms
from pbm.wargame.stacking import check_arrivals


class Letter(Phase[Board]):
    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        return stack_orders.members(board, side, order, hex_, full=isinstance(self, Movement))

    def has_business(self, board: Board, side: str) -> bool:
        return not board.is_at_peace(side) and self._has_choices(board, side)  # 20.4

    def _has_choices(self, board: Board, side: str) -> bool:
        """In fog this must go by public facts alone, since everyone sees a letter skipped."""
        return True

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        if not board.is_at_peace(side):
            special_units.convert(board, side, of_type(kinds.Convert, orders))  # 13.4: at any time
            self._carry_out(board, side, orders)
            camouflage.put_on_top(board, side, of_type(kinds.Top, orders))

    @abstractmethod
    def _carry_out(self, board: Board, side: str, orders: Orders) -> None: ...


class Movement(Letter):
    """Strategic movement, then land movement, then air missions, however the letter lists them."""

    name = "movement"
    rule = "23.21"
    accepts = (
        *(kinds.Ferry, kinds.Rail, kinds.Ship, kinds.Airlift, kinds.Mobilize, kinds.Favour),
        *(kinds.Move, kinds.Sail, kinds.Drop, kinds.Fly, kinds.Land, kinds.Convert, kinds.Top),
    )

    def check_in_advance(self, board: Board, side: str) -> None:
        if board.special.must_close and board.special.must_attack(board, side):
            message = "your compulsory attacks depend on where the enemy ends his turn"
            raise IllegalOrderError("19.16", message, "write your movement when it is asked for")

    def _carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for order in of_type(kinds.Favour, orders):
            supply.favour(board, side, order)
        special_units.sail_ships(board, side, of_type(kinds.Sail, orders))
        transport = strategic.Transport(board, side)
        transport.carry_out(orders)
        moving = {
            name for o in orders if isinstance(o, kinds.Move | kinds.Drop) for name in o.units
        }
        reinforcements.declare_mobilization(board, side, of_type(kinds.Mobilize, orders), moving)
        supplied_air = missions.supplied_air(board, side)
        self._land_movement(board, side, orders, airlifted=bool(transport.airlifted))
        landings.land_from_orbit(board, side, of_type(kinds.Land, orders), self.name)
        for flight in of_type(kinds.Fly, orders):
            missions.fly(board, side, flight, supplied_air)
        stacking.eliminate_excess(board, side)
        airbases.land_the_rest(board, side)
        neutrals.warn_of_lingering(board, side)
        supply.note_the_cut_off(board, side)

    def _land_movement(self, board: Board, side: str, orders: Orders, *, airlifted: bool) -> None:
        voyages = {unit.id: landings.voyages(board, unit) for unit in board.land_units(side)}
        march = March(Marching(board, side, full=True))
        bound = compulsion.bind(march.marching)
        for order in orders:
            if isinstance(order, kinds.Move):
                march.move(order)
            elif isinstance(order, kinds.Sail):
                landings.sail(march, order, voyages)
        halted = board.as_of_now()
        march.finish()
        for drop in of_type(kinds.Drop, orders):
            landings.drop(march, drop, airlifted=airlifted)
        compulsion.check_closed(march.marching, bound, halted)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.movement(board, side)


class Interception(Letter):
    name = "interception"
    rule = "23.22"
    accepts = (kinds.Intercept, kinds.Ferry, kinds.Convert)

    def _has_choices(self, board: Board, side: str) -> bool:
        return any(interception.chances(board, side, supply_counts=not board.has_fog))

    def _carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        if attacks := of_type(kinds.Intercept, orders):
            scramble = interception.Scramble(board, side)
            for number, order in enumerate(attacks, start=1):
                scramble.intercept(number, order)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.interceptions(board, side)


class Combat(Letter):
    name = "combat"
    rule = "23.23"
    accepts = (kinds.Attack, kinds.Nuke, kinds.Strike, kinds.Abort, kinds.Ferry, kinds.Convert)

    def _has_choices(self, board: Board, side: str) -> bool:
        if board.has_fog:
            return attack_list.is_in_contact(board, side)
        return bool(attack_list.possible_attacks(board, side))

    def _carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        attacks = [
            order for order in orders if isinstance(order, kinds.Attack | kinds.Nuke | kinds.Strike)
        ]
        attack_list.declare(board, side, attacks)
        checker = attack_list.AttackList(board, side)
        for order in of_type(kinds.Abort, orders):
            missions.abort(board, side, order)
        # A list that was written in advance keeps its numbering: each attack lapses in its turn.
        if board.strict:
            checker.check_all(attacks)
        attack_list.launch(board, side, attacks)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.combat(board, side)


class Reaction(Letter):
    """The defender's advances, then the moves that his army HQs allow."""

    name = "reaction"
    rule = "23.24"
    accepts = (kinds.Advance, kinds.Move, kinds.Ferry, kinds.Convert, kinds.Top)

    def _has_choices(self, board: Board, side: str) -> bool:
        return bool(advance.owed(board, side) or headquarters.Command(board, side).ratings)

    def is_waived(self, board: Board, side: str, waivers: Mapping[str, Standing]) -> bool:
        return self.name in waivers and not advance.owed(board, side)

    def _carry_out(self, board: Board, side: str, orders: Orders) -> None:
        airbases.ferry(board, side, orders, voluntary=False)
        advance.settle_owed(board, side, orders)
        untried.warn_of_exposed(board, side, {})
        untried.sweep(board)
        if moves := of_type(kinds.Move, orders):
            command = headquarters.Command(board, side)
            march = March(Marching(board, side, full=False), command.admit)
            for order in moves:
                march.move(order)
            march.finish()
            command.note_the_moved()
            supply.note_the_cut_off(board, side)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.reaction(board, side)


class Mechanized(Letter):
    """Mechanized movement, then the Replacement, Reinforcement and Mobilization Phase (15.0)."""

    name = "mechanized"
    rule = "23.25"
    accepts = (
        *(kinds.Move, kinds.Enter, kinds.Replace, kinds.Rebuild, kinds.Mobilize, kinds.Favour),
        *(kinds.Swap, kinds.Ferry, kinds.Sail, kinds.Land, kinds.Emergency),
        *(kinds.Convert, kinds.Top),
    )

    def _has_choices(self, board: Board, side: str) -> bool:
        return bool(
            board.has_fog
            or land_movement.mechanized_units(board, side)
            or board.ships(side)
            or landings.in_orbit(board, side)
            or any(replacements.replaceable_by_quota(board, side))
            or airbases.aloft(board, side)
            or reinforcements.due(board, side)
            or any(replacements.points(board, side).values())
            or reinforcements.to_roll_for(board, side)
        )

    def _carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for favour in of_type(kinds.Favour, orders):
            supply.favour(board, side, favour)
        airbases.ferry(board, side, orders, voluntary=False)
        special_units.sail_ships(board, side, of_type(kinds.Sail, orders), alone=True)
        if moves := of_type(kinds.Move, orders):
            march = March(Marching(board, side, full=False))
            for order in moves:
                march.move(order)
            march.finish()
        landings.land_from_orbit(board, side, of_type(kinds.Land, orders), self.name)
        stacking.eliminate_excess(board, side)
        self._replacement_phase(board, side, orders)
        untried.sweep(board)
        airbases.land_the_rest(board, side)
        neutrals.warn_of_lingering(board, side)
        supply.note_the_cut_off(board, side)

    def _replacement_phase(self, board: Board, side: str, orders: Orders) -> None:
        replacements.rebuild(board, side, of_type(kinds.Rebuild, orders))
        replacements.declare_emergency(board, side, of_type(kinds.Emergency, orders))
        replace = replacements.replace_by_quota if board.scenario.quotas else replacements.replace
        last_arrival: dict[str, Order] = {
            **reinforcements.enter(board, side, of_type(kinds.Enter, orders)),
            **replace(board, side, of_type(kinds.Replace, orders)),
        }
        reinforcements.send_home(board, side)
        check_arrivals(board, stacking.breach, side, last_arrival)
        untried.warn_of_exposed(board, side, last_arrival)
        replacements.begin_rest(board, side)
        for swap in of_type(kinds.Swap, orders):
            headquarters.swap(board, side, swap)
        reinforcements.complete_mobilization(board, side, of_type(kinds.Mobilize, orders))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.mechanized(board, side)
