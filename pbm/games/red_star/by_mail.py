"""A player-turn by mail: three letters. Each is judged whole, and then played order by order."""

from collections.abc import Mapping, Sequence

from pbm.engine.orders import Order, of_type
from pbm.engine.steps import Orders, Phase
from pbm.games.red_star import (
    airmobile,
    airstrikes,
    arrivals,
    entrenchment,
    flights,
    forms,
    helicopters,
    plans,
    weapons,
)
from pbm.games.red_star import orders as kinds
from pbm.games.red_star.attack_list import AttackList
from pbm.games.red_star.board import Board, Mark, foe
from pbm.games.red_star.fire import Gunnery, unready
from pbm.games.red_star.move_list import MoveList
from pbm.games.red_star.scenario import US


class _FirePhase(Phase[Board]):
    rule = "Sequence"
    private = True

    def has_business(self, board: Board, side: str) -> bool:
        """Under hidden movement a skipped letter would show what the face-down counters are not."""
        if not board.troops(foe(side)):
            return False
        if airstrikes.left(board, side) or (board.is_hidden and board.on_map(side)):
            return True
        return any(Gunnery(board, side).chances())

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        if isinstance(order, kinds.Fire | kinds.Bombard) and order.clauses:
            return weapons.tripling(board, side, order.units, hex_)
        if isinstance(order, kinds.Fire) and order.targets:
            return [piece.id for piece in board.at(hex_, foe(side))]
        here = [piece for piece in board.on_map(side) if piece.place == hex_]
        if isinstance(order, kinds.Fire | kinds.Bombard):
            is_he = isinstance(order, kinds.Bombard)
            return [p.code for p in here if not unready(p) and (p.counter.weapon == "HE") == is_he]
        if isinstance(order, kinds.Resupply):
            return [piece.code for piece in airmobile.empties(board, side) if piece.place == hex_]
        if isinstance(order, kinds.Observe):
            return [piece.code for piece in here if piece.counter.kind == "observer"]
        return [piece.code for piece in here if piece.counter.is_helicopter]


class Offensive(_FirePhase):
    """Phase A. Its orders are played segment by segment, however the letter arranges them."""

    name = "offensive"
    accepts = (
        *(kinds.Support, kinds.Resupply, kinds.Drop, kinds.Fly, kinds.Observe),
        *(kinds.Fire, kinds.Bombard, kinds.Relocate),
    )

    def has_business(self, board: Board, side: str) -> bool:
        aloft = side == US and (board.helicopters() or helicopters.on_call(board))
        by_air = airmobile.droppable(board, side) or airmobile.empties(board, side)
        has_more = aloft or by_air or helicopters.can_call_support(board, side)
        return bool(has_more) or super().has_business(board, side)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for order in of_type(kinds.Support, orders):
            with board.judging(order):
                helicopters.call_support(board, side)
        airmobile.resupply(board, side, of_type(kinds.Resupply, orders))
        with board.dry_run() as trial:
            initial = flights.plan_initial(trial, side, orders)
            attacks = AttackList(trial, side, orders)
            final = flights.plan_final(trial, side, orders, attacks.firers)
        plans.flights(board, side, final=False).write(initial)
        attacks.file(board)
        plans.flights(board, side, final=True).write(final)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.offensive(board, side)


class Movement(Phase[Board]):
    """Phase B, with the close assaults of phase C."""

    name = "movement"
    rule = "Movement"
    private = True
    accepts = (
        *(kinds.Move, kinds.Assault, kinds.Exit, kinds.Split, kinds.Combine),
        *(kinds.Entrench, kinds.Unentrench, kinds.Lose),
    )

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.troops(side) or arrivals.waiting(board, side, "entry", "column"))

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        stack = board.at(hex_, side)
        if isinstance(order, kinds.Assault) and order.clauses:
            return weapons.tripling(board, side, order.units, hex_)
        if isinstance(order, kinds.Move | kinds.Assault | kinds.Exit):
            stack = [p for p in stack if p.marks.keys().isdisjoint((Mark.FIRED, Mark.ENTRENCHED))]
            stack.sort(key=lambda piece: not piece.counter.is_infantry)  # Combat S
        elif isinstance(order, kinds.Split):
            stack = [piece for piece in stack if piece.counter.points > 1]
        elif isinstance(order, kinds.Entrench):
            stack = [piece for piece in stack if piece.code in entrenchment.diggers(board, side)]
        elif isinstance(order, kinds.Unentrench):
            stack = [piece for piece in stack if Mark.ENTRENCHED in piece.marks]
        return [piece.code for piece in stack]

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        with board.dry_run() as trial:
            moves = MoveList(trial, side)
            moves.judge(orders)
        plans.legs(board, side).write(moves.legs)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.movement(board, side)


class Defensive(_FirePhase):
    """Phase E, for the side that is not phasing."""

    name = "defensive"
    accepts = (kinds.Fire, kinds.Bombard)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        with board.dry_run() as trial:
            attacks = AttackList(trial, side, orders)
        attacks.file(board)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.fire(board, side)
