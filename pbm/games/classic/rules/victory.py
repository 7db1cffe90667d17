"""Victory: points for losses, hexes and exits; thresholds; and tracing a line."""

from collections.abc import Iterable
from fractions import Fraction

from pbm.engine import events
from pbm.engine.events import Public
from pbm.engine.steps import Action
from pbm.games.classic.model.board import OFF_MAP, Board
from pbm.games.classic.model.settings import Places, Prize, Threshold, exact
from pbm.wargame import supply
from pbm.wargame.victory import leader


class ThresholdReached(Public):
    name: str
    side: str


def can_trace(board: Board, side: str, start: str, goal: Places) -> bool:
    """Any distance, through no enemy and no enemy zone. With no goal, any hex can."""
    closed = board.enemy_hexes(side) | board.enemy_zones(side)

    def onward(here: str) -> Iterable[str]:
        return (there for there in board.ground.steps[here] if there not in closed)

    return not goal or supply.can_trace(start, board.ground.hexes(goal), onward)


def exits(board: Board, side: str) -> frozenset[str]:
    own = (exit_.at for exit_ in board.rules.victory.exits if exit_.side == side)
    return frozenset[str]().union(*map(board.ground.hexes, own))


def destroyed(board: Board, side: str) -> int:
    """The enemy's strength, by this side."""
    return int(board.track(f"destroyed:{side}", 0))


def held(board: Board, side: str, prize: Prize) -> list[str]:
    hexes = sorted(board.ground.hexes(prize.at)) if side in (prize.only_for or (side,)) else ()
    return [
        h for h in hexes if board.holder(h) == side and can_trace(board, side, h, prize.trace_to)
    ]


def _for_hexes(board: Board, side: str, *, each_turn: bool) -> int:
    prizes = (prize for prize in board.rules.victory.hexes if prize.each_turn == each_turn)
    return sum(prize.points * len(held(board, side, prize)) for prize in prizes)


def _for_exits(board: Board, side: str) -> Fraction:
    """A side with several exits scores at the best rate that is still open."""
    rates = (
        exact(exit_.points)
        for exit_ in board.rules.victory.exits
        if exit_.side == side
        and any(can_trace(board, side, h, exit_.trace_to) for h in board.ground.hexes(exit_.at))
    )
    gone = sum(board.face(unit).attack for unit in board.at(OFF_MAP, side))
    return max(rates, default=Fraction()) * gone if gone else Fraction()


def points(board: Board, side: str) -> Fraction:
    kills = exact(board.rules.victory.for_losses.get(side, 0)) * destroyed(board, side)
    banked: int = board.track(f"banked:{side}", 0)
    return kills + _for_exits(board, side) + _for_hexes(board, side, each_turn=False) + banked


def winner(board: Board) -> str | None:
    tie = board.rules.victory.tie
    ahead = leader({side: points(board, side) for side in board.sides})
    return ahead or (tie if tie in board.sides else None)


def reached(board: Board) -> list[Threshold]:
    return [t for t in board.rules.victory.thresholds if t.name in board.track("reached", ())]


def shift_for(board: Board, side: str) -> list[tuple[str, int]]:
    return [(each.name, each.shifts[side]) for each in reached(board) if each.shifts.get(side)]


def _is_met(board: Board, threshold: Threshold) -> bool:
    side = threshold.side
    return (
        destroyed(board, side) >= threshold.destroyed
        and len(board.at(OFF_MAP, side)) >= threshold.exited
        and all(board.holder(hex_) == side for hex_ in board.ground.hexes(threshold.holds))
        and (not threshold.points or points(board, side) >= threshold.points)
    )


class Reckoning(Action[Board]):
    """After each movement phase and each battle. Of two that are met together, the first counts."""

    name = "reckoning"

    def run(self, board: Board) -> None:
        for threshold in board.rules.victory.thresholds:
            before = board.track("reached", [])
            if {threshold.name, threshold.unless}.isdisjoint(before) and _is_met(board, threshold):
                noted = events.track("reached", [*before, threshold.name])
                told = ThresholdReached(name=threshold.name, side=threshold.side)
                board.emit(told, threshold.rule, [noted])
                if threshold.wins:
                    board.end(threshold.side, threshold.rule, threshold=threshold.name)
                    return


def end_turn(board: Board) -> None:
    for side in board.sides:
        if earned := _for_hexes(board, side, each_turn=True):
            board.change(events.track(f"banked:{side}", board.track(f"banked:{side}", 0) + earned))


def give_verdict(board: Board) -> None:
    scores = {side: points(board, side) for side in board.sides}
    board.end(winner(board), board.rules.victory.rule, points=scores)
