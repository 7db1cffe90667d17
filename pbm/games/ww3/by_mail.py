"""The three letters of a turn: one for each of its stages (4.2)."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import order_steps
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order, of_type
from pbm.engine.steps import Orders, Phase
from pbm.games.ww3 import (
    alerts,
    combat,
    forces,
    forms,
    industry,
    kinds,
    overruns,
    phases,
    production,
    reinforcements,
    stacking,
    stations,
    strategic,
    strikes,
)
from pbm.games.ww3.amphibious import Assaulting
from pbm.games.ww3.board import DUE, Board
from pbm.games.ww3.escorts import Escorting
from pbm.games.ww3.kinds import FLEETS, NAVAL, SUPPLY, TROOPS, WEAPONS, Mark
from pbm.games.ww3.movement import Marching
from pbm.games.ww3.naval_combat import Engaging
from pbm.games.ww3.naval_movement import Sailing
from pbm.games.ww3.naval_supply import TracingRoutes
from pbm.games.ww3.orders import (
    Assault,
    Attack,
    Base,
    Bomb,
    Build,
    Engage,
    Enter,
    Escort,
    Move,
    Nuke,
    Overrun,
    Raid,
    Rail,
    Rebuild,
    Refit,
    Restore,
    Run,
    Sail,
    Ship,
)


class Letter(Phase[Board]):
    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        """Who is in the hex is settled when the order's turn comes."""
        return [f"{forces.ALL}-{hex_}"]


class Naval(Letter):
    """4.2.1: supply, movement and combat, in that order, however the letter lists them."""

    name, rule = "naval", "4.2.1"
    accepts = (Run, Base, Sail, Escort, Engage, Raid)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.on_map(side, *NAVAL))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        voyages = of_type(Sail, orders)
        moves: list[OrderStep[Board]] = [
            phases.StartOfNavalSupply(side=side),
            *(stations.Running(side=side, order=order) for order in of_type(Run, orders)),
            *(stations.Basing(side=side, order=order) for order in of_type(Base, orders)),
            TracingRoutes(side=side),
            phases.StartOfNavalMovement(side=side),
            *(Sailing(side=side, order=order) for order in voyages),
            *(Escorting(side=side, order=order) for order in of_type(Escort, orders)),
        ]
        listed = enumerate((order for order in orders if isinstance(order, Engage | Raid)), start=1)
        attacks = [Engaging(side=side, number=number, order=order) for number, order in listed]
        if board.strict:
            with board.dry_run() as trial:
                order_steps.try_out(trial, moves)
                _check_ratios(trial, side, voyages)
                alerts.after_voyages(board, trial, side)
                order_steps.try_out(trial, attacks)
        board.then(*moves, *attacks, phases.EndOfNavalCombat(side=side))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.naval(board, side)


def _check_ratios(board: Board, side: str, voyages: Sequence[Sail]) -> None:
    """12.1. A fleet that is out of supply already may make for anywhere."""
    adrift = [u for u in stations.allot(board, side)[1] if Mark.ADRIFT not in u.marks]
    last_to = {order.hex: order for order in voyages}
    for hex_, units in forces.by_place(kinds.of(adrift, *FLEETS)).items() if voyages else ():
        with board.judging(last_to.get(hex_, voyages[-1])):
            raise stations.why_unsupported(board, units)


class Land(Letter):
    """4.2.2: movement, combat, strikes and strategic movement, each in the order listed."""

    name, rule = "land", "4.2.2"
    accepts = (Move, Overrun, Assault, Attack, Nuke, Bomb, Rail, Ship)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.on_map(side, *TROOPS, SUPPLY, *WEAPONS))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        moves = [phases.StartOfLandMovement(side=side), *_moves(board, side, orders)]
        shifts = list(enumerate((o for o in orders if isinstance(o, Rail | Ship)), start=1))
        attacks = enumerate(of_type(Attack, orders), start=1)
        fighting: list[OrderStep[Board]] = [
            *(strategic.TurningDown(side=side, number=n, order=order) for n, order in shifts),
            phases.StartOfLandCombat(side=side),
            *(combat.Attacking(side=side, number=n, order=order) for n, order in attacks),
        ]
        afterward: list[OrderStep[Board]] = [
            phases.EndOfLandCombat(side=side),
            *_strikes(side, orders),
            *(strategic.Redeploying(side=side, number=n, order=order) for n, order in shifts),
        ]
        if board.strict:
            with board.dry_run() as trial:
                order_steps.try_out(trial, moves)
                _check_stacking(trial, side, of_type(Move, orders))
                alerts.after_marches(trial, side)
                order_steps.try_out(trial, fighting)
                alerts.after_attacks(trial, side)
                order_steps.try_out(trial, afterward)
                alerts.after_land_stage(trial, side)
        board.then(*moves, phases.EndOfLandMovement(side=side))
        board.then(*fighting, *afterward, phases.EndOfLandStage(side=side))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.land(board, side)


def _moves(board: Board, side: str, orders: Orders) -> Iterator[OrderStep[Board]]:
    victims = overruns.victims(board, side, of_type(Overrun, orders))
    for order in orders:
        if isinstance(order, Move):
            yield Marching(side=side, order=order)
        elif isinstance(order, Overrun):
            yield overruns.Overrunning(side=side, order=order, victims=victims)
        elif isinstance(order, Assault):
            yield Assaulting(side=side, order=order)


def _strikes(side: str, orders: Orders) -> Iterator[OrderStep[Board]]:
    for order in orders:
        if isinstance(order, Nuke):
            yield strikes.Nuking(side=side, order=order)
        elif isinstance(order, Bomb):
            yield strikes.Bombing(side=side, order=order)


def _check_stacking(board: Board, side: str, moves: Sequence[Move]) -> None:
    """5.2.3, 7.0: a letter that overstacks a hex is returned, and costs its writer nothing."""
    last_to = {order.goal or order.path[-1]: order for order in moves if order.goal or order.path}
    for hex_ in stacking.overstacked(board, side):
        if hex_ in last_to:
            with board.judging(last_to[hex_]):
                raise stacking.too_many(hex_, len(board.at(hex_, side, *TROOPS)))
        else:
            board.alert(None, "7.0", f"{hex_} is still overstacked, and will lose the excess")


class Production(Letter):
    """4.2.3: all the sides' letters are sealed, and open together (17.2.2)."""

    name, rule = "production", "4.2.3"
    accepts = (Enter, Build, Rebuild, Refit, Restore)

    def has_business(self, board: Board, side: str) -> bool:
        can_build = board.scenario.has_production and industry.points(board, side)
        return bool(can_build or reinforcements.waiting(board, side))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for order in of_type(Enter, orders):
            with board.judging(order):
                reinforcements.enter(board, side, order)
        if board.at(DUE, side) and not (board.strict and board.faults):
            reinforcements.place_the_rest(board, side)
        if board.scenario.has_production:
            production.Plan(board, side).carry_out(orders)
            return
        for other in (order for order in orders if not isinstance(order, Enter)):
            with board.judging(other):
                message = "nothing is built in this scenario"
                raise IllegalOrderError("24.3.1", message, "drop this line")

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.production(board, side)
