"""How a simulated player meets 19.16, which dropping an order cannot mend."""

from collections import Counter
from collections.abc import Iterator

from pbm.engine.orders import Order
from pbm.engine.steps import Phase
from pbm.games.moscow import compulsion, restrictions
from pbm.games.moscow.board import Board
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.movement import Marching
from pbm.games.moscow.orders import Move
from pbm.games.moscow.player.stacks import Stacks

_MOST_DRAFTS = 40


def close_with_the_enemy(
    board: Board, side: str, phase: Phase[Board], orders: list[Order]
) -> list[Order]:
    """Try the letter, and send each unit that hangs back to a hex with room, until none do."""
    marching, tries = Marching(board, side, full=True), Counter[tuple[str, str]]()
    for _ in range(_MOST_DRAFTS):
        trial = board.scratch()
        phase.carry_out(trial, side, orders)
        if not trial.faults:
            break
        if faulty := {id(fault.order) for fault in trial.faults if fault.order}:
            orders = [
                o for o in orders if faulty.isdisjoint(map(id, (o, *getattr(o, "clauses", ()))))
            ]
            continue
        marching.board = trial
        marching.survey()
        bound = [board.unit(unit.id) for unit in trial.units_of(side) if Mark.BOUND in unit.marks]
        stacks, moves = Stacks(trial, side), list[Move]()
        for unit, hexes in compulsion.shirkers(marching, bound):
            now = trial.unit(unit.id)
            # A hex can seem to have room only because the HQ that stood there alone was lost.
            if free := [hex_ for hex_ in hexes if stacks.fits(hex_, now)]:
                goal = min(free, key=lambda hex_: tries[now.id, hex_])
                tries[now.id, goal] += 1
                stacks.send(now, goal)
                moves.append(Move(units=(unit.id,), goal=goal))
        if not moves:
            break
        for left in dict.fromkeys(trial.unit(move.units[0]).place for move in moves):
            moves += _thin_out(board, marching, stacks, left)
        sent = {move.units for move in moves}
        orders = [order for order in orders if getattr(order, "units", None) not in sent]
        orders += [move for move in moves if move.goal != board.unit(move.units[0]).place]
    return orders


def _thin_out(board: Board, marching: Marching, stacks: Stacks, hex_: str) -> Iterator[Move]:
    """8.11: an HQ that is called away leaves room for one unit fewer."""
    for now in stacks.land_at(hex_):
        if stacks.is_within_limit(hex_):
            return
        if not restrictions.why_tied(unit := board.unit(now.id)) and now.place == hex_:
            reach = marching.destinations(unit, board.neutral_hexes_for(unit))
            if goal := next((h for h in reach if h != hex_ and stacks.fits(h, now)), None):
                stacks.send(now, goal)
                yield Move(units=(unit.id,), goal=goal)
