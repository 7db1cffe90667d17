"""The letters of a turn, and the moves that the rules demand if a letter leaves them out."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import due, order_steps, standing
from pbm.engine.letter import allows
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order, of_type
from pbm.engine.play import Play
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Orders, Phase
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.orders import (
    Airlift,
    Attack,
    DeepStrike,
    Discard,
    Drop,
    Enter,
    Exit,
    Expedition,
    Invade,
    Land,
    Move,
    Operate,
    Organize,
    PlayCard,
    Restrain,
    Reveal,
    Ship,
    StandingAsk,
    Strike,
    Superiority,
    Transfer,
)
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import (
    advice,
    air_transport,
    impulses,
    movement,
    naval_transport,
    new_units,
    nuclear,
    stacking,
    zones,
)
from pbm.games.gulf.rules.air import strikes, theaters
from pbm.games.gulf.rules.air.theaters import AVAILABLE
from pbm.games.gulf.rules.combat import attacks
from pbm.games.gulf.rules.combat.attacks import Attacking
from pbm.games.gulf.rules.diplomacy import cards, nations, neutrals
from pbm.games.gulf.rules.movement import Marching
from pbm.games.gulf.views import forms


class Opening(Phase[Board]):
    """It only names the day on whose page a card of each deck is set aside."""

    name, rule, accepts = "opening", "Diplomacy Game Options", ()

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        return


class Diplomacy(Phase[Board]):
    """Sealed. It also holds what a side announces in the rest of the Initial Segment."""

    name, rule = "diplomacy", "Diplomacy Phase"
    accepts = (PlayCard, Discard, Operate, Invade, Reveal, Restrain)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        advice.give_alerts(board, side, orders)
        cards.choose(board, side, [o for o in orders if isinstance(o, PlayCard | Discard)])
        if of_type(Operate, orders):
            nations.activate(board, side)
        for order in of_type(Restrain, orders)[:1]:
            with board.judging(order):
                nuclear.restrain(board, side)
        declared = list(_declarations(side, orders))
        if board.strict:
            with board.dry_run() as trial:
                order_steps.try_out(trial, declared)
        pending = [*board.track("declarations", ()), *(step.to_json() for step in declared)]
        board.set_track("declarations", pending or None)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.diplomacy(board, side)


def _declarations(side: str, orders: Orders) -> Iterator[OrderStep[Board]]:
    yield from (neutrals.Invading(side=side, order=order) for order in of_type(Invade, orders))
    yield from (neutrals.Revealing(side=side, order=order) for order in of_type(Reveal, orders))


def _can_go_deep(board: Board, side: str) -> bool:
    has_missiles = nuclear.has_missiles(board, side, nuclear.DEEP_STRIKES_FROM)
    return board.war_turn > (side == NATO) and (has_missiles or _has_bombers(board, side))


def _has_bombers(board: Board, side: str) -> bool:
    available = map(board.aircraft, theaters.in_box(board, side, AVAILABLE))
    return any(aircraft.ratings["strike"].value for aircraft in available)


class _Flying(Phase[Board]):
    """A letter that may hold what the enemy is not to know yet. Its events tell him the rest."""

    def is_secret(self, board: Board) -> bool:
        return nuclear.hides_bombs(board)

    def viewer(self, play: Play, side: str) -> str | None:
        return side if isinstance(play, Board) and self.is_secret(play) else None


class Air(_Flying):
    """Air superiority. Deep strikes that come with it are held until both sides have allocated."""

    name, rule = "air", "Air Superiority Allocation"
    accepts = (Superiority, DeepStrike, Transfer)

    def is_secret(self, board: Board) -> bool:
        return bool(board.war_turn) and not board.predates(2)

    def has_business(self, board: Board, side: str) -> bool:
        has_missiles = nuclear.has_missiles(board, side, nuclear.DEEP_STRIKES_FROM)
        has_means = has_missiles or bool(theaters.in_box(board, side, AVAILABLE))
        return has_means and nations.is_active(board, side)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for commitment in of_type(Superiority, orders):
            theaters.commit(board, side, commitment)
        if side == NATO:
            theaters.settle_superiority(board)
        for transfer in of_type(Transfer, orders):
            theaters.order_transfer(board, side, transfer)
        if board.predates(2):
            _declare_deep(board, side, orders)
            return
        _hold_deep(board, side, orders)
        if side == NATO and board.war_turn:
            board.then(Deep(sides=(PACT,)), Deep(sides=(NATO,)))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.air(board, side)


def _declare_deep(board: Board, side: str, orders: Orders) -> None:
    for order in of_type(DeepStrike, orders):
        with board.judging(order):
            strikes.declare(board, side, order)


def _hold_deep(board: Board, side: str, orders: Orders) -> None:
    """The Pact's are checked as if NATO will not contest the air."""
    if board.strict:
        with board.dry_run() as trial:
            theaters.settle_superiority(trial)
            _declare_deep(trial, side, orders)
            advice.warn_of_transfers(trial, of_type(Transfer, orders))
    if board.war_turn and (raids := of_type(DeepStrike, orders)):
        due.hold(board, side, Deep.name, raids)


class Deep(_Flying):
    """The Deep Strike Phase. It takes a letter only from a side that has asked for one."""

    name, rule, accepts = "deep", "Sequencing", (DeepStrike,)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(standing.of_kind(board, side, StandingAsk)) and _can_go_deep(board, side)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        _declare_deep(board, side, orders)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.air(board, side)


class Strikes(_Flying):
    name, rule, accepts = "strikes", "Sequencing", (Strike,)

    segment: str

    def has_business(self, board: Board, side: str) -> bool:
        has_missiles = nuclear.has_missiles(board, side, nuclear.INTERDICTION_FROM)
        has_means = has_missiles or _has_bombers(board, side)
        return has_means and nations.is_active(board, side) and bool(board.troops(foe(side)))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for order in of_type(Strike, orders):
            with board.judging(order):
                strikes.declare(board, side, order, self.segment)
                advice.give_alerts(board, side, [order])

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return {**forms.air(board, side), "segment": self.segment}


class Operations(Phase[Board]):
    """A movement phase and its combat phase: all moves in the order listed, then the attacks."""

    name, rule = "operations", "When Units Move"
    accepts = (Organize, Expedition, Enter, Move, Exit, Airlift, Drop, Ship, Land, Attack)

    def has_business(self, board: Board, side: str) -> bool:
        has_units = impulses.operating(board, side) or new_units.arriving(board, side)
        return bool(has_units) and nations.is_active(board, side)

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        """Those that are in the hex as the phase begins."""
        return [unit.id for unit in board.stack(side, hex_) if not impulses.why_idle(board, unit)]

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        moves = [step for order in orders for step in moves_of(side, order)]
        numbered = enumerate(of_type(Attack, orders), start=1)
        fights = [Attacking(side=side, number=n, order=order) for n, order in numbered]
        if orders:
            board.emit(told.Phase(side=side, title=impulses.now(board).title), self.rule)
        if board.strict:
            with board.dry_run() as trial:
                for order in orders:
                    if not isinstance(order, Attack):
                        advice.give_alerts(trial, side, [order])
                        order_steps.try_out(trial, moves_of(side, order))
                _warn_of_compulsory_moves(trial, side)
                order_steps.try_out(trial, [EndOfMovement(side=side)])
                _check_stacking(trial, side, orders)
                advice.give_alerts(trial, side, of_type(Attack, orders))
                order_steps.try_out(trial, fights)
                attacks.check_landings(trial, of_type(Land, orders))
        board.then(*moves, EndOfMovement(side=side), *fights, EndOfCombat(side=side))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.operations(board, side)


class Exploitation(Operations):
    """A second echelon sub-impulse, or the reserve impulse: for units out of enemy zones."""

    name = "exploitation"


def moves_of(side: str, order: Order) -> Iterator[OrderStep[Board]]:
    match order:
        case Organize():
            yield new_units.Organizing(side=side, order=order)
        case Expedition():
            yield neutrals.Borrowing(side=side, order=order)
        case Enter():
            yield from (new_units.Entering(side=side, unit=u, order=order) for u in order.units)
        case Move():
            yield from (movement.Marching(side=side, unit=u, order=order) for u in order.units)
        case Exit():
            yield from (new_units.Exiting(side=side, unit=u, order=order) for u in order.units)
        case Airlift() | Drop():
            yield air_transport.Airlifting(side=side, order=order)
        case Ship():
            yield naval_transport.Shipping(side=side, order=order)
        case Land():
            yield naval_transport.Assaulting(side=side, order=order)


def _last_to_arrive(orders: Orders, stack: Sequence[Unit]) -> Order | None:
    arrivals = {unit.id for unit in stack if Mark.LEFT in unit.marks}
    kinds = (Enter, Move, Airlift, Drop, Ship, Land)
    moves = (order for order in reversed(orders) if isinstance(order, kinds))
    return next((order for order in moves if arrivals.intersection(order.units)), None)


def _check_stacking(board: Board, side: str, orders: Orders) -> None:
    """A letter that overstacks a hex is returned. One that the dice overstacked may stay so."""
    for hex_ in sorted(board.hexes_of(side)):
        stack = board.stack(side, hex_)
        error = stacking.breach(board, hex_, stack)
        if error and (culprit := _last_to_arrive(orders, stack)):
            with board.judging(culprit):
                raise error


class EndOfMovement(OrderStep[Board]):
    name = "end-of-movement"

    def do(self, board: Board) -> None:
        board.set_track(zones.OPENING_MOVE, None)
        board.then(*_compulsory_moves(board, self.side))


class EndOfCombat(OrderStep[Board]):
    name = "end-of-combat"

    def do(self, board: Board) -> None:
        naval_transport.settle_landings(board, list(board.position.units.values()))
        board.unmark(Mark.MOVED, Mark.REARGUARD, Mark.LEFT, Mark.ENGAGED)
        board.unmark(Mark.EMBARKED, Mark.CARRIED, Mark.TURNED_BACK)
        board.unmark(Mark.FOUGHT, Mark.RETREATED)


def _way_back(board: Board, unit: Unit) -> Iterator[tuple[str, OrderStep[Board]]]:
    """A unit on the off-map net is back after one turn: here, as near its side's home as fits."""
    gates = (h for h in new_units.entry_places(board, unit) if stacking.has_room(board, h, [unit]))
    for hex_ in board.map.nearest(list(gates), board.home(unit.side))[:1]:
        order = Enter(units=(unit.id,), hex=hex_)
        yield Exit.rule, new_units.Entering(side=unit.side, unit=unit.id, order=order)


def _way_home(board: Board, unit: Unit) -> Iterator[tuple[str, OrderStep[Board]]]:
    is_free = allows(movement.check_is_not_the_rearguard, board, unit)
    if is_free and Mark.MOVED not in unit.marks and (path := movement.quickest_march(board, unit)):
        order = Move(units=(unit.id,), path=path)
        yield movement.GOING_HOME, Marching(side=unit.side, unit=unit.id, order=order)


def _duties(board: Board, side: str) -> Iterator[tuple[str, str, OrderStep[Board]]]:
    """Each with its unit and its rule."""
    for unit in new_units.due(board, side):
        if new_units.is_on_the_net(unit) and not impulses.why_idle(board, unit):
            yield from ((unit.id, *duty) for duty in _way_back(board, unit))
    for unit in impulses.operating(board, side):
        yield from ((unit.id, *duty) for duty in _way_home(board, unit))


def _warn_of_compulsory_moves(board: Board, side: str) -> None:
    """`board` is a dry run, on which the letter's moves have been made."""
    for name, rule, _ in _duties(board, side):
        message = f"{name} must move and has no order, so it will be moved for you"
        board.warn(None, rule, message, "give it an order to choose its way")


def _compulsory_moves(board: Board, side: str) -> list["Compelling"]:
    if board.predates(2):
        return []
    return [Compelling(side=side, unit=name) for name, _, _ in _duties(board, side)]


class Compelling(Action[Board]):
    """The way is found only now, since the units before it have taken up room."""

    name = "compelling"

    side: str
    unit: str

    def run(self, board: Board) -> None:
        unit = board.unit(self.unit)
        way = _way_back if new_units.is_on_the_net(unit) else _way_home
        for rule, step in way(board, unit):
            board.emit(told.Compelled(side=self.side, unit=self.unit), rule)
            board.then(step)
