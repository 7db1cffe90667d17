"""5.6 Overruns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.orders import Order
from pbm.engine.paths import Path
from pbm.engine.position import Unit
from pbm.engine.steps import Step
from pbm.games.ww3 import confrontation, control, forces, neutrals, stacking, strengths, withdrawal
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import LAND, TROOPS, Mark
from pbm.games.ww3.movement import March, check_is_fresh, parties
from pbm.games.ww3.orders import Overrun

DIFFERENTIAL = 7


def check_can_overrun(board: Board, attackers: Sequence[Unit], hex_: str) -> None:
    """5.6.1. Supply does not matter (9.4.2)."""
    defenders = board.others_at(hex_, attackers[0].side, *TROOPS)
    if len(defenders) > 1:
        message = f"{hex_} holds {len(defenders)} land points, and only one can be overrun"
        raise IllegalOrderError("5.6.1", message, "attack it")
    sum_ = strengths.add_up(board, attackers, defenders, overrun=True)
    if sum_.differential < DIFFERENTIAL:
        message = f"{sum_.attack} against the {sum_.defense} of {hex_} is less than +{DIFFERENTIAL}"
        raise IllegalOrderError("5.6.1", message, "add points from the same hex, or attack it")


def crush(board: Board, side: str, hex_: str, order: Order | None) -> None:
    neutrals.invade(board, side, [hex_], order)
    board.eliminate(board.others_at(hex_, side, *TROOPS), "5.6.1", "overrun")


def challenge(board: Board, side: str, hex_: str) -> list[Step[Any]]:
    """23.3.2: the steps by which the victim's owner may contest an overrun."""
    neutrals.invade(board, side, [hex_], None)
    foe = board.others_at(hex_, side, *TROOPS)[0].side
    return confrontation.if_contested(board, side, foe, hex_)


def victims(board: Board, side: str, orders: Sequence[Overrun]) -> tuple[str, ...]:
    """5.6.3: all that a letter declares."""
    hexes = {hex_ for order in orders for hex_ in order.path}
    return tuple(sorted(hex_ for hex_ in hexes if len(board.others_at(hex_, side, *TROOPS)) == 1))


def _check_is_mobile(unit: Unit) -> None:
    forces.only("8.1.5", "a mobile land unit", LAND)(unit)
    check_is_fresh(unit)


class Overrunning(OrderStep[Board]):
    name = "overrunning"

    order: Overrun
    victims: tuple[str, ...]

    def _plan(self, board: Board) -> tuple[list[Unit], Path]:
        units = forces.pick(board, self.side, self.order.units, _check_is_mobile, (LAND,))
        if len(forces.by_place(units)) > 1:
            raise IllegalOrderError("5.6.1", "these units do not start in one hex", "use one stack")
        occupied = [hex_ for hex_ in self.order.path if board.others_at(hex_, self.side, *TROOPS)]
        for party in parties(units):
            march = March(board, party[0], (*self.victims, *occupied))
            path = march.path_for(self.order.path)
        if board.strict and not occupied:
            raise IllegalOrderError("5.6.1", "this path meets no enemy land unit", "use `move`")
        for here, hex_ in zip((units[0].place, *path), path, strict=False):
            if hex_ in occupied:
                check_can_overrun(board, [replace(unit, place=here) for unit in units], hex_)
        units = stacking.fitting(board, units, path[-1]) if path[-1] != units[0].place else units
        board.mark(units, Mark.MOVED, march.left_after(path))  # 5.6.2
        return units, path

    def do(self, board: Board) -> None:
        units, path = self._plan(board)
        board.then(Onrush(side=self.side, units=ids(units), path=path))

    def foresee(self, board: Board) -> None:
        units, path = self._plan(board)
        for hex_ in path:
            crush(board, self.side, hex_, self.order)
        control.go(board, units, path, "overran", "5.6", self.order)
        withdrawal.foresee_sailings(board)


class Onrush(OrderStep[Board]):
    """As far as the next victim, whose owner may contest the overrun (23.3.2)."""

    name = "onrush"

    units: tuple[str, ...]
    path: Path
    is_settled: bool = False
    """Any contest for the first hex has been decided."""

    def do(self, board: Board) -> None:
        if self.is_settled:
            board.then(*confrontation.aftermath(board))
            if confrontation.is_held_back(board):
                return
            crush(board, self.side, self.path[0], None)
        clear = tuple(takewhile(lambda h: not board.others_at(h, self.side, *TROOPS), self.path))
        if clear:
            control.go(board, board.surviving(self.units), clear, "overran", "5.6")
        if rest := self.path[len(clear) :]:
            board.then(*challenge(board, self.side, rest[0]))
            board.then(Onrush(side=self.side, units=self.units, path=rest, is_settled=True))
