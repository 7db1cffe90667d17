"""Combat Resolution: air missions, nuclear attacks, air combat, and then the die."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from pbm.engine.deeds import Deed
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf import air_combat, artillery, attacks, odds, results, sorties, strengths
from pbm.games.gulf.advance import Advancing
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.air_combat import AirDefense, Flight, Landing
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.orders import Attack, Nukes, Support
from pbm.games.gulf.scenario import foe


@contextmanager
def _or_lapse(board: Board, side: str, clause: Order) -> Iterator[None]:
    """Once a letter is accepted, an attack goes on without a line that has become impossible."""
    try:
        yield
    except IllegalOrderError as error:
        if board.strict:
            raise
        board.emit("order-lapsed", error.rule, side=side, order=clause.text(), why=error.message)


class Attacking(Deed[Board]):
    name = "attacking"

    number: int
    order: Attack

    def _plan(self, board: Board) -> tuple[list[Unit], sorties.Target, Flight, artillery.Barrage]:
        order, side = self.order, self.side
        attackers, defenders = (
            attacks.declare(board, side, order),
            board.enemies_at(order.hex, side),
        )
        target = sorties.over(board, "battles", order.hex, [*attackers, *defenders])
        support, barrage = tuple[str, ...](), Counter[str]()
        for clause in order.clauses:
            with _or_lapse(board, side, clause):
                if (isinstance(clause, Support) and support) or (
                    isinstance(clause, Nukes) and barrage
                ):
                    raise IllegalOrderError(
                        "Missions", f"an attack has one `{clause.order}` line", "keep one"
                    )
                if isinstance(clause, Support):
                    support = (sorties.task(board, side, clause.unit, target, "ground attack").id,)
                elif isinstance(clause, Nukes):
                    barrage = artillery.aim(board, clause, attackers, defenders)
        return (
            attackers,
            target,
            Flight(fighters=sorties.task_escorts(board, side, order.clauses, target), load=support),
            barrage,
        )

    def foresee(self, board: Board) -> None:
        """All attacks are declared before any is fought, so none counts on another's success."""
        attackers = self._plan(board)[0]
        attacks.check_clauses(board, self.order)
        board.note(self.order, attacks.prospects(board, attackers, self.order.hex))

    def do(self, board: Board) -> None:
        (attackers, target, ours, barrage), enemy = self._plan(board), foe(self.side)
        defenders, support = (
            board.enemies_at(target.hex, self.side),
            sorties.defensive_support(board, enemy, target),
        )
        theirs = Flight(
            fighters=sorties.interceptors(board, enemy, target) if ours.load or support else (),
            load=support,
        )
        ours = air_combat.held_back(board, ours, theirs)
        air = {self.side: ours.model_dump(), enemy: theirs.model_dump()}
        board.emit(
            "attack",
            "Ground Combat",
            side=self.side,
            number=self.number,
            hex=target.hex,
            units=names(attackers),
            air=air,
        )
        reply = artillery.reply(board, defenders, attackers, is_shelled=bool(barrage))
        artillery.fire(board, self.side, barrage)
        artillery.fire(board, enemy, reply)
        board.then(*air_combat.steps(target.theater, ours, theirs))
        board.then(
            *(AirDefense(unit=name, column="ground attack") for name in (*ours.load, *support))
        )
        board.then(
            Showdown(
                side=self.side,
                number=self.number,
                order=self.order,
                units=names(attackers),
                air=(*ours.load, *support),
            )
        )
        board.then(Advancing(side=self.side, order=self.order, units=names(attackers)))


class Showdown(Action[Board]):
    """Nuclear weapons may have left nothing to roll for."""

    name = "showdown"

    side: str
    number: int
    order: Attack
    units: tuple[str, ...]
    air: tuple[str, ...]

    def _shift(self, board: Board, unit: Unit) -> int:
        hex_ = self.order.hex
        is_wooded = "air" in board.ground.terrain(hex_).halves
        rating = sorties.rating(board, unit, "ground attack", board.ground.theater[hex_], is_wooded)
        return rating * air_combat.gets_through(unit) * (1 if unit.side == self.side else -1)

    def run(self, board: Board) -> None:
        shift = sum(self._shift(board, unit) for unit in board.surviving(self.air))
        board.then(Landing(units=self.air))
        if board.surviving(self.units) and board.enemies_at(self.order.hex, self.side):
            board.then(
                Battle(
                    side=self.side,
                    number=self.number,
                    order=self.order,
                    units=self.units,
                    shift=shift,
                )
            )


class Battle(Throw):
    name, topic = "battle", "combat"

    number: int
    order: Attack
    units: tuple[str, ...]
    shift: int

    def purpose(self) -> str:
        return f"attack {self.number} on {self.order.hex}"

    def settle(self, board: Board, roll: Roll) -> None:
        attackers, defenders = (
            board.surviving(self.units),
            board.enemies_at(self.order.hex, self.side),
        )
        sum_ = strengths.add_up(board, attackers, defenders, self.shift)
        column = board.charts.results.column(sum_.level)
        cell, starts = column.cells[roll.die - 1], sorted({unit.place for unit in attackers})
        read = {
            "column": column.label,
            "roll": roll.number,
            "result": cell.value,
            "source": cell.source,
        }
        board.emit(
            "battle",
            "Combat Resolution",
            (),
            None,
            side=self.side,
            hex=self.order.hex,
            starts=starts,
            **sum_.facts(),
            **read,
        )
        results.apply(board, odds.result_of(cell.value), attackers, defenders, self.order)
