"""The set-up, and the sequence of play."""

from collections.abc import Mapping

from pbm.engine import events
from pbm.engine.dice import Throwing
from pbm.engine.events import Public
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Orders, Phase
from pbm.games.classic.model.board import UNPLACED, WAITING, Board, Mark, names
from pbm.games.classic.model.counters import Counter
from pbm.games.classic.model.orders import PlaceUnits
from pbm.games.classic.rules import advance, combat, proposals, results, retreat, victory
from pbm.games.classic.rules.movement import ExtraMovement, Movement
from pbm.games.classic.rules.replacements import Replacements
from pbm.wargame import stacking

_PHASES = Replacements, ExtraMovement, Movement, combat.Combat


class TurnOfSide(Public, stored_as="player-turn"):
    turn: int
    side: str
    conditions: list[str]


def start(board: Board) -> None:
    for name, counter in board.setting.counters.items():
        board.change(events.create(name, counter.side, name, _first_place(counter)))
        board.mark([board.unit(name)], Mark.REDUCED, counter.starts_reduced or None)
        board.occupy(board.unit(name), [board.unit(name).place])
    board.then(*[Setup(sides=board.sides)] * bool(board.position.at(UNPLACED)), GameTurn())


def _first_place(counter: Counter) -> str:
    if counter.turn or not counter.places:
        return WAITING
    return UNPLACED if len(counter.places) > 1 else min(counter.places)


def places_for(board: Board, unit: Unit) -> list[str]:
    return sorted(
        filter(board.ground.is_open, board.counter(unit).places - board.enemy_hexes(unit.side))
    )


class Setup(Phase[Board]):
    name, rule, accepts = "setup", "", (PlaceUnits,)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.at(UNPLACED, side))

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        arrivals: dict[str, Order] = {}
        for order, name in ((o, name) for o in of_type(PlaceUnits, orders) for name in o.units):
            with board.judging(order):
                if (unit := board.own(side, name)).place != UNPLACED:
                    raise IllegalOrderError("", f"{name} has its place already", "leave it out")
                if order.hex not in (open_ := places_for(board, unit)):
                    message = f"{name} cannot set up in {order.hex}"
                    raise IllegalOrderError("", message, f"it can in {some_of(open_)}")
                board.go(unit, [order.hex], "placed", "")
                arrivals[order.hex] = order
        limit = stacking.at_most(board.rules.stacking.limit, board.rules.stacking.rule)
        stacking.check_arrivals(board, limit, side, arrivals)
        with board.judging(None):
            if left := names(board.at(UNPLACED, side)):
                raise IllegalOrderError("", f"{listing(left)} must be set up", "add `place` orders")

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        groups: dict[str, list[str]] = {}
        for unit in board.at(UNPLACED, side):
            groups.setdefault(some_of(places_for(board, unit), 40), []).append(unit.id)
        return {"groups": groups}


class GameTurn(Action[Board]):
    name = "game-turn"

    def run(self, board: Board) -> None:
        if board.turn:
            victory.end_turn(board)
        if board.turn == board.rules.turns:
            victory.give_verdict(board)
            return
        board.change(events.track("turn", board.turn + 1))
        board.then(*(PlayerTurn(side=side) for side in board.sides), GameTurn())


class PlayerTurn(Action[Board]):
    name = "player-turn"
    side: str

    def run(self, board: Board) -> None:
        conditions = [condition.name for condition in board.conditions]
        board.emit(TurnOfSide(turn=board.turn, side=self.side, conditions=conditions))
        kinds = {kind.name: kind for kind in _PHASES}
        board.then(
            *(kinds[phase.do](sides=(self.side,)) for phase in board.rules.phases[self.side])
        )


STEPS = (
    *(Setup, *_PHASES, proposals.Consent, Throwing, GameTurn, PlayerTurn),
    *(combat.Battle, results.Losses, retreat.FallingBack, retreat.Retreating, retreat.Displacing),
    *(advance.Pursuit, advance.Advancing, combat.EndOfCombat, victory.Reckoning),
)
