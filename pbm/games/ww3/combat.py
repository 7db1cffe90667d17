"""8.0 Land combat, and 8.5 the advance after it."""

from collections.abc import Sequence

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.ww3 import (
    confrontation,
    control,
    forces,
    kinds,
    losses,
    neutrals,
    restrictions,
    results,
    stacking,
    strengths,
    supply,
)
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.control import DEFENSELESS
from pbm.games.ww3.deeds import Deed
from pbm.games.ww3.kinds import LAND, SD, TROOPS
from pbm.games.ww3.orders import Advance, Attack
from pbm.games.ww3.retreats import FallBack

FOUGHT, ATTACKED, ADVANCED, FACE_DOWN = "fought", "attacked", "advanced", "face-down"
_OUT = "leave it out"


def check_may_attack(board: Board, unit: Unit, hexes: Sequence[str]) -> None:
    name = forces.name_of(unit)
    if kinds.kind(unit) == SD:
        raise IllegalOrderError("8.1.5", f"{name} is self-defense, and cannot attack", _OUT)
    forces.only("15.5.2", "a mobile land unit", LAND)(unit)
    if FOUGHT in unit.marks:
        raise IllegalOrderError(
            "8.1.4", f"{name} has attacked already", "split it: `3x` names three"
        )
    if FACE_DOWN in unit.marks:
        raise IllegalOrderError("5.4", f"{name} is to make a strategic move", _OUT)
    for hex_ in hexes:  # 8.1.1, 8.2.3
        board.ground.check_step(unit.place, hex_, "8.1.1")
        restrictions.check_may_attack(board, unit, hex_)
    if not supply.is_supplied(board, unit):
        raise IllegalOrderError("9.3.1", f"{name} is out of supply, and cannot attack", _OUT)


def defenders_of(board: Board, side: str, hexes: Sequence[str]) -> list[Unit]:
    """8.2.1, 8.2.4: all the land points, and no ships."""
    defenders: list[Unit] = []
    for hex_ in hexes:
        stack = board.others_at(hex_, side, *TROOPS)
        if not stack and not board.enemies_at(hex_, side, *DEFENSELESS):
            raise IllegalOrderError(
                "8.1.1", f"there is no enemy land unit in {hex_}", "choose another"
            )
        if stack and all(ATTACKED in unit.marks for unit in stack):
            raise IllegalOrderError(
                "8.1.4", f"the units in {hex_} have been attacked already", _OUT
            )
        defenders += stack
    return defenders


class Attacking(Deed):
    name = "attacking"

    number: int
    order: Attack

    def do(self, board: Board) -> None:
        order, hexes = self.order, tuple(dict.fromkeys(self.order.hexes))
        defenders_of(board, self.side, hexes)
        attackers = forces.pick(
            board, self.side, order.units, lambda u: check_may_attack(board, u, hexes), (LAND,)
        )
        neutrals.invade(board, self.side, hexes, order)
        defenders = defenders_of(board, self.side, hexes)
        if len({unit.side for unit in defenders}) > 1:
            raise IllegalOrderError(
                "8.2.3", "these hexes hold two different enemies", "make two attacks"
            )
        if defenders:
            sum_ = strengths.add_up(board, attackers, defenders)
            results.check_differential(sum_, "8.6.2")
            board.note(order, results.prospects(board.charts.land, sum_))
        if not order.clauses:
            board.warn(order, "8.5.1", "there is no `advance` line, so no unit will advance")
        for clause in order.clauses if board.strict else ():
            _advancing(board, clause, attackers, hexes)
        board.mark(attackers, FOUGHT)
        foe = (defenders or board.enemies_at(hexes[0], self.side, *DEFENSELESS))[0].side
        pursuit = Pursuit(side=self.side, foe=foe, units=ids(attackers), order=order)
        if defenders:
            board.then(Battle(number=self.number, pursuit=pursuit))
        else:
            board.then(pursuit)


def _advancing(
    board: Board, clause: Advance, attackers: Sequence[Unit], hexes: Sequence[str]
) -> tuple[list[Unit], str]:
    hex_ = clause.hex or hexes[0]
    if hex_ not in hexes or (hexes[1:] and not clause.hex):
        way_out = f"end the line with `to {hexes[0]}`"
        raise IllegalOrderError("8.5.1", "an advance must name a hex of its attack", way_out)
    units = forces.pick_among(board, clause.units, attackers, "8.5.1")
    for unit in units:
        restrictions.check_may_enter(board, unit, hex_)
    return stacking.fitting(board, units, hex_), hex_


class Pursuit(Action[Board]):
    """Once losses and retreats are settled."""

    name = "pursuit"

    side: str
    foe: str
    units: tuple[str, ...]
    order: Attack

    def run(self, board: Board) -> None:
        for hex_ in self.order.hexes:
            if board.others_at(hex_, self.side, *TROOPS):
                continue
            board.eliminate(board.enemies_at(hex_, self.side, *DEFENSELESS), "9.2.3", "captured")
            if clauses := tuple(c for c in self.order.clauses if c.hex in ("", hex_)):
                steps = [
                    Advancing(side=self.side, units=self.units, hex=hex_, order=c) for c in clauses
                ]
                board.then(*confrontation.if_contested(board, self.side, self.foe, hex_), *steps)
                board.then(*confrontation.aftermath(board))


class Advancing(Deed):
    """8.5.2: zones of control do not matter."""

    name = "advancing"

    units: tuple[str, ...]
    hex: str
    order: Advance

    def do(self, board: Board) -> None:
        if confrontation.is_held_back(board):
            return
        if not (waiting := [u for u in board.surviving(self.units) if ADVANCED not in u.marks]):
            raise IllegalOrderError("8.5.1", "every attacker has advanced already")
        units, _ = _advancing(board, self.order, waiting, [self.hex])
        board.mark(units, ADVANCED)
        for party in forces.by_place(units).values():
            control.go(board, party, (self.hex,), "advanced", "8.5.1", self.order)


class Battle(DiceStep[Board]):
    name = "battle"

    number: int
    pursuit: Pursuit

    @property
    def _hexes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.pursuit.order.hexes))

    def purpose(self) -> str:
        return f"attack {self.number} on {' '.join(self._hexes)}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        side, attackers = self.pursuit.side, board.surviving(self.pursuit.units)
        defenders = defenders_of(board, side, self._hexes)
        result, facts = results.read(
            board.charts.land, strengths.add_up(board, attackers, defenders), roll
        )
        starts = list(forces.by_place(attackers))
        board.emit(
            "battle",
            "8.0",
            (),
            None,
            side=side,
            number=self.number,
            hexes=self._hexes,
            starts=starts,
            **facts,
        )
        board.mark(defenders, ATTACKED)
        if result.losses:  # 8.4.1: the attacker never has any
            losses.inflict(board, defenders, result.losses, "combat")
            board.then(FallBack(units=ids(defenders), hexes=self._hexes), self.pursuit)
        return True

    def rehearse(self, board: Board) -> None:
        pursuit = self.pursuit
        board.eliminate(defenders_of(board, pursuit.side, self._hexes), "", "combat")
        for clause in pursuit.order.clauses:
            hex_ = clause.hex or self._hexes[0]
            Advancing(side=pursuit.side, units=pursuit.units, hex=hex_, order=clause).run(board)
