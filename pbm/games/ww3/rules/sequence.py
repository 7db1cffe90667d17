"""4.0 The sequence of play: a turn, its three letters, and what happens between their orders.

The alerts tell a writer that his letter will cost him units. They read only what all can see.
"""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import events, order_steps
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order, Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Orders, Phase
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import DUE, Board, ids
from pbm.games.ww3.model.counters import FLEETS, LAND, NAVAL, SUPPLY, TROOPS, WEAPONS, Mark
from pbm.games.ww3.model.events import PlayerTurn, Stage
from pbm.games.ww3.model.orders import (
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
    StandingContest,
    StandingRetaliation,
)
from pbm.games.ww3.rules import (
    armageddon,
    combat,
    control,
    movement,
    naval_movement,
    naval_supply,
    neutrals,
    production,
    results,
    setup,
    stacking,
    supply,
    transport,
)
from pbm.games.ww3.rules.movement import Marching
from pbm.games.ww3.rules.naval_combat import Engaging, Escorting
from pbm.games.ww3.rules.naval_movement import Sailing, TracingRoutes
from pbm.games.ww3.rules.transport import Assaulting
from pbm.games.ww3.rules.victory import Verdict
from pbm.games.ww3.views import forms


class GameTurn(Action[Board]):
    """4.1, 4.2"""

    name = "game-turn"

    def run(self, board: Board) -> None:
        scenario = board.scenario
        turn = max(board.turn + 1, scenario.first_turn)
        change, season = events.track("turn", turn), board.charts.season[turn]
        board.emit(PlayerTurn(turn=turn, season=season), "4.1", [change])
        board.then(neutrals.Entries())
        board.then(*(Naval(sides=(side,)) for side in board.sides if side not in scenario.no_navy))
        for side in board.sides if scenario.has_land_stage else ():
            board.then(BeforeLandStage(side=side), Land(sides=(side,)))
        board.then(StartOfProduction(), Production(sides=board.sides), EndOfTurn())


class StartOfProduction(Action[Board]):
    name = "start-of-production"

    def run(self, board: Board) -> None:
        production.come_due(board)


class EndOfTurn(Action[Board]):
    """4.2.3.3, 4.3"""

    name = "end-of-turn"

    def run(self, board: Board) -> None:
        control.settle_countries(board)
        setup.conquer(board, board.turn)
        board.then(GameTurn() if board.turn < board.scenario.last_turn else Verdict())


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
            StartOfNavalSupply(side=side),
            *(naval_supply.Running(side=side, order=order) for order in of_type(Run, orders)),
            *(naval_supply.Basing(side=side, order=order) for order in of_type(Base, orders)),
            TracingRoutes(side=side),
            StartOfNavalMovement(side=side),
            *(Sailing(side=side, order=order) for order in voyages),
            *(Escorting(side=side, order=order) for order in of_type(Escort, orders)),
        ]
        listed = enumerate((order for order in orders if isinstance(order, Engage | Raid)), start=1)
        attacks = [Engaging(side=side, number=number, order=order) for number, order in listed]
        if board.strict:
            with board.dry_run() as trial:
                order_steps.try_out(trial, moves)
                _check_ratios(trial, side, voyages)
                _alert_after_voyages(board, trial, side)
                order_steps.try_out(trial, attacks)
        board.then(*moves, *attacks, EndOfNavalCombat(side=side))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.of_naval(board, side)


def _check_ratios(board: Board, side: str, voyages: Sequence[Sail]) -> None:
    """12.1. A fleet that is out of supply already may make for anywhere."""
    adrift = [u for u in naval_supply.allot(board, side)[1] if Mark.ADRIFT not in u.marks]
    last_to = {order.hex: order for order in voyages}
    for hex_, units in forces.by_place(counters.of(adrift, *FLEETS)).items() if voyages else ():
        with board.judging(last_to.get(hex_, voyages[-1])):
            raise naval_supply.why_unsupported(board, units)


class Land(Letter):
    """4.2.2: movement, combat, strikes and strategic movement, each in the order listed."""

    name, rule = "land", "4.2.2"
    accepts = (Move, Overrun, Assault, Attack, Nuke, Bomb, Rail, Ship)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.on_map(side, *TROOPS, SUPPLY, *WEAPONS))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        moves = [StartOfLandMovement(side=side), *_moves(board, side, orders)]
        shifts = list(enumerate((o for o in orders if isinstance(o, Rail | Ship)), start=1))
        attacks = enumerate(of_type(Attack, orders), start=1)
        fighting: list[OrderStep[Board]] = [
            *(transport.TurningFaceDown(side=side, number=n, order=order) for n, order in shifts),
            StartOfLandCombat(side=side),
            *(combat.Attacking(side=side, number=n, order=order) for n, order in attacks),
        ]
        afterward: list[OrderStep[Board]] = [
            EndOfLandCombat(side=side),
            *_strikes(side, orders),
            *(transport.Redeploying(side=side, number=n, order=order) for n, order in shifts),
        ]
        if board.strict:
            with board.dry_run() as trial:
                order_steps.try_out(trial, moves)
                _check_stacking(trial, side, of_type(Move, orders))
                how = "as your movement ends: their link with the US is broken"
                _alert_of_loss(trial, supply.stranded(trial, side), "18.0", how)
                order_steps.try_out(trial, fighting)
                last = [u for u in supply.starving(trial, side) if u.marks[Mark.UNSUPPLIED]]
                how = "as your attacks end, after two phases without supply"
                _alert_of_loss(trial, last, "9.3.2", how)
                order_steps.try_out(trial, afterward)
                _alert_after_land_stage(trial, side)
        board.then(*moves, EndOfLandMovement(side=side))
        board.then(*fighting, *afterward, EndOfLandStage(side=side))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.of_land(board, side)


def _moves(board: Board, side: str, orders: Orders) -> Iterator[OrderStep[Board]]:
    victims = movement.overrun_victims(board, side, of_type(Overrun, orders))
    for order in orders:
        if isinstance(order, Move):
            yield Marching(side=side, order=order)
        elif isinstance(order, Overrun):
            yield movement.Overrunning(side=side, order=order, victims=victims)
        elif isinstance(order, Assault):
            yield Assaulting(side=side, order=order)


def _strikes(side: str, orders: Orders) -> Iterator[OrderStep[Board]]:
    for order in orders:
        if isinstance(order, Nuke):
            yield armageddon.Nuking(side=side, order=order)
        elif isinstance(order, Bomb):
            yield armageddon.Bombing(side=side, order=order)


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
        can_build = board.scenario.has_production and production.points_of(board, side)
        return bool(can_build or production.waiting(board, side))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for order in of_type(Enter, orders):
            with board.judging(order):
                production.enter(board, side, order)
        if board.at(DUE, side) and not (board.strict and board.faults):
            production.place_the_rest(board, side)
        if board.scenario.has_production:
            production.Plan(board, side).carry_out(orders)
            return
        for other in (order for order in orders if not isinstance(order, Enter)):
            with board.judging(other):
                message = "nothing is built in this scenario"
                raise IllegalOrderError("24.3.1", message, "drop this line")

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.of_production(board, side)


class StartOfNavalSupply(OrderStep[Board]):
    name = "start-of-naval-supply"

    def do(self, board: Board) -> None:
        board.emit(Stage(side=self.side, stage="naval"), "4.2.1")
        board.unmark(Mark.SAILED, Mark.MET, side=self.side)


class StartOfNavalMovement(OrderStep[Board]):
    name = "start-of-naval-movement"

    def do(self, board: Board) -> None:
        naval_movement.forget_transit_attacks(board, self.side)


class EndOfNavalCombat(OrderStep[Board]):
    name = "end-of-naval-combat"

    def do(self, board: Board) -> None:
        board.unmark(Mark.FOUGHT, Mark.ATTACKED, Mark.MET, Mark.OFFERED)
        board.eliminate(naval_supply.due_to_sink(board, self.side), "16.1.2", "starved")


class BeforeLandStage(OrderStep[Board]):
    """5.5.8. It comes before the letter is asked for, so that the form shows the true zones."""

    name = "before-land-stage"

    def do(self, board: Board) -> None:
        theirs = (unit for foe in board.foes(self.side) for unit in board.on_map(foe, LAND))
        board.mark([unit for unit in theirs if Mark.LANDED in unit.marks], Mark.ZONELESS)


class StartOfLandMovement(OrderStep[Board]):
    name = "start-of-land-movement"

    def do(self, board: Board) -> None:
        board.emit(Stage(side=self.side, stage="land"), "4.2.2")
        board.unmark(Mark.LANDED, side=self.side)
        if self.side == board.sides[0] and not board.predates(2):
            board.mark(supply.cut_off_units(board), Mark.UNLINKED)


class EndOfLandMovement(OrderStep[Board]):
    """A retreat may overstack a hex (8.7), until its owner has had the chance to move."""

    name = "end-of-land-movement"

    def do(self, board: Board) -> None:
        board.eliminate(supply.stranded(board, self.side), "18.0", "starved")
        board.unmark(Mark.UNLINKED, side=self.side)
        for hex_ in stacking.overstacked(board, self.side):
            stack = board.at(hex_, self.side, *TROOPS)
            results.inflict_losses(board, stack, len(stack) - stacking.LIMIT, "overstacked")


class StartOfLandCombat(OrderStep[Board]):
    name = "start-of-land-combat"

    def do(self, board: Board) -> None:
        supply.begin_combat_phase(board)


class EndOfLandCombat(OrderStep[Board]):
    name = "end-of-land-combat"

    def do(self, board: Board) -> None:
        supply.end_combat_phase(board)
        self.foresee(board)

    def foresee(self, board: Board) -> None:
        board.unmark(Mark.ZONELESS)  # 5.5.8
        armageddon.clear_the_damage(board, self.side)


class EndOfLandStage(OrderStep[Board]):
    name = "end-of-land-stage"

    def do(self, board: Board) -> None:
        fought = Mark.FOUGHT, Mark.ATTACKED, Mark.ADVANCED
        board.unmark(Mark.MOVED, Mark.RETREATED, Mark.FACE_DOWN, *fought)
        board.change(events.track(transport.TRAFFIC, None), rule="5.4")


def _alert_of_loss(board: Board, units: Sequence[Unit], rule: str, how: str) -> None:
    if units:
        board.alert(None, rule, f"you will lose {listing(forces.names(units))} {how}")


def _alert_after_voyages(before: Board, trial: Board, side: str) -> None:
    how = "as this stage ends, after two turns without supply"
    _alert_of_loss(trial, naval_supply.due_to_sink(trial, side), "16.1.2", how)
    already = ids(supply.cut_off_units(before))
    severed = [unit for unit in supply.cut_off_units(trial) if unit.id not in already]
    how = "unless they march out in this turn: your voyages break their link with the US"
    _alert_of_loss(trial, severed, "18.0", how)


def _alert_after_land_stage(trial: Board, side: str) -> None:
    """The next Land Combat Phase is an enemy's, so the writer has no move left to save them."""
    first = [unit for unit in supply.starving(trial, side) if not unit.marks[Mark.UNSUPPLIED]]
    how = "as the next Land Combat Phase ends, unless supply reaches them first"
    _alert_of_loss(trial, first, "9.3.2", how)
    if hungry := [unit for unit in trial.on_map(side, LAND) if not supply.is_supplied(trial, unit)]:
        trial.warn(None, "9.3.2", f"left out of supply: {' '.join(forces.names(hungry))}")


def warn_if_idle(board: Board, order: Standing) -> None:
    if isinstance(order, StandingContest):
        for hex_ in sorted(set(order.hexes) - board.ground.land):
            board.warn(order, order.rule, f"{hex_} is sea, so nobody can ever advance into it")
    if isinstance(order, StandingRetaliation):
        for hex_ in sorted(board.ground.having("holding").intersection(order.hexes)):
            board.warn(order, order.rule, f"{hex_} is a Holding Area, so it can never be struck")
