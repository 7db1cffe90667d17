"""Combat Resolution: air missions, nuclear attacks, air combat, and then the die."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pbm.engine.event_kinds import OrderLapsed
from pbm.engine.events import Json
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf import (
    air_combat,
    artillery,
    attacks,
    contingencies,
    naps,
    odds,
    results,
    sorties,
    strengths,
)
from pbm.games.gulf import events as told
from pbm.games.gulf.advance import Advancing
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.air_combat import AirDefense, Flight, Landing
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.orders import Attack, Nukes, Support
from pbm.games.gulf.scenario import foe
from pbm.wargame.odds import read_result

_MISSION = "ground attack"


@contextmanager
def _or_lapse(board: Board, side: str, clause: Order) -> Iterator[None]:
    """Once a letter is accepted, an attack goes on without a line that has become impossible."""
    try:
        yield
    except IllegalOrderError as error:
        if board.strict:
            raise
        lapse = OrderLapsed(audience=None, side=side, order=clause.text(), why=error.message)
        board.tell(lapse, error.rule)


def _check_is_alone(clauses: Sequence[Support]) -> None:
    if clauses[1:]:
        message = f"an attack has one `{clauses[0].order}` line"
        raise IllegalOrderError("Missions", message, "keep one")


@dataclass(frozen=True)
class _Plan:
    attackers: list[Unit]
    defenders: list[Unit]
    target: sorties.Target
    flight: Flight
    barrage: artillery.Barrage


class Attacking(OrderStep[Board]):
    name = "attacking"

    number: int
    order: Attack

    def _support(self, board: Board, target: sorties.Target) -> tuple[str, ...]:
        _check_is_alone(clauses := of_type(Support, self.order.clauses))
        for clause in clauses:
            with _or_lapse(board, self.side, clause):
                return (sorties.task(board, self.side, clause.unit, target, _MISSION).id,)
        return ()

    def _barrage(self, board: Board, ours: list[Unit], theirs: list[Unit]) -> artillery.Barrage:
        barrage: artillery.Barrage = Counter()
        for clause in of_type(Nukes, self.order.clauses):
            with _or_lapse(board, self.side, clause):
                barrage += artillery.aim(board, clause, ours, theirs)
        artillery.check_level(board, barrage)
        return barrage

    def _plan(self, board: Board) -> _Plan:
        order, side = self.order, self.side
        attackers = attacks.declare(board, side, order)
        defenders = board.enemies_at(order.hex, side)
        target = sorties.over(board, "battles", order.hex, [*attackers, *defenders])
        support = self._support(board, target)
        barrage = self._barrage(board, attackers, defenders)
        cover = sorties.task_escorts(board, side, order.clauses, target)
        return _Plan(attackers, defenders, target, Flight(fighters=cover, load=support), barrage)

    def foresee(self, board: Board) -> None:
        """All attacks are declared before any is fought, so none counts on another's success."""
        attackers = self._plan(board).attackers
        attacks.check_clauses(board, self.order)
        contingencies.of_attack(board, self.order, attackers)
        board.note(self.order, attacks.prospects(board, attackers, self.order.hex))

    def _defenders_flight(self, board: Board, plan: _Plan) -> Flight:
        """Top cover goes up only if there is a ground attack to protect or to meet."""
        enemy = foe(self.side)
        support = sorties.defensive_support(board, enemy, plan.target)
        is_wanted = plan.flight.load or support
        cover = sorties.interceptors(board, enemy, plan.target) if is_wanted else ()
        return Flight(fighters=cover, load=support)

    def _exchange_fire(self, board: Board, plan: _Plan) -> None:
        """Both sides choose in secret, so the defender goes only by earlier nuclear attacks."""
        is_provoked = bool(plan.barrage) if board.predates(2) else naps.has_struck(board, self.side)
        reply = artillery.reply(board, plan.defenders, plan.attackers, is_provoked=is_provoked)
        artillery.fire(board, self.side, plan.barrage)
        artillery.fire(board, foe(self.side), reply)

    def do(self, board: Board) -> None:
        plan, side, order = self._plan(board), self.side, self.order
        theirs = self._defenders_flight(board, plan)
        ours = air_combat.held_back(board, plan.flight, theirs)
        units, bombers = names(plan.attackers), (*ours.load, *theirs.load)
        air = {side: ours.model_dump(), foe(side): theirs.model_dump()}
        event = told.Attack(side=side, number=self.number, hex=order.hex, units=units, air=air)
        board.tell(event, "Ground Combat")
        self._exchange_fire(board, plan)
        board.then(
            *air_combat.steps(plan.target.theater, ours, theirs),
            *(AirDefense(unit=name, column=_MISSION) for name in bombers),
            Showdown(side=side, number=self.number, order=order, units=units, air=bombers),
            Advancing(side=side, order=order, units=units),
        )


class Showdown(Action[Board]):
    """Nuclear weapons may have left nothing to roll for."""

    name = "showdown"

    side: str
    number: int
    order: Attack
    units: tuple[str, ...]
    air: tuple[str, ...]

    def _shift(self, board: Board, unit: Unit) -> int:
        if not air_combat.gets_through(unit):
            return 0
        hex_ = self.order.hex
        is_wooded = "air" in board.ground.terrain(hex_).halves
        rating = sorties.rating(board, unit, _MISSION, board.ground.theater[hex_], is_wooded)
        return rating if unit.side == self.side else -rating

    def run(self, board: Board) -> None:
        side, order, units = self.side, self.order, self.units
        shift = sum(self._shift(board, unit) for unit in board.surviving(self.air))
        board.then(Landing(units=self.air))
        if board.surviving(units) and board.enemies_at(order.hex, side):
            board.then(Battle(side=side, number=self.number, order=order, units=units, shift=shift))


class Battle(Throw):
    name, topic = "battle", "combat"

    number: int
    order: Attack
    units: tuple[str, ...]
    shift: int

    def purpose(self) -> str:
        return f"attack {self.number} on {self.order.hex}"

    def settle(self, board: Board, roll: Roll) -> None:
        attackers = board.surviving(self.units)
        defenders = board.enemies_at(self.order.hex, self.side)
        sum_ = strengths.add_up(board, attackers, defenders, self.shift)
        result, read = read_result(board.charts.results.column(sum_.level), roll)
        starts = sorted({unit.place for unit in attackers})
        facts: dict[str, Json] = read | sum_.facts()
        event = told.Battle(side=self.side, hex=self.order.hex, starts=starts, **facts)
        board.tell(event, "Combat Resolution")
        results.apply(board, odds.result_of(result), attackers, defenders, self.order)
