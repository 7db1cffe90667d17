"""4.2 What happens, with no order, as a side's phases begin and end."""

from pbm.engine import events
from pbm.engine.order_steps import OrderStep
from pbm.games.ww3 import (
    links,
    losses,
    stacking,
    stations,
    strategic,
    strikes,
    supply,
    transit,
)
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, TROOPS, Mark
from pbm.games.ww3.model.events import Stage


class StartOfNavalSupply(OrderStep[Board]):
    name = "start-of-naval-supply"

    def do(self, board: Board) -> None:
        board.tell(Stage(side=self.side, stage="naval"), "4.2.1")
        board.unmark(Mark.SAILED, Mark.MET, side=self.side)


class StartOfNavalMovement(OrderStep[Board]):
    name = "start-of-naval-movement"

    def do(self, board: Board) -> None:
        transit.forget(board, self.side)


class EndOfNavalCombat(OrderStep[Board]):
    name = "end-of-naval-combat"

    def do(self, board: Board) -> None:
        board.unmark(Mark.FOUGHT, Mark.ATTACKED, Mark.MET, Mark.OFFERED)
        stations.scuttle(board, self.side)


class BeforeLandStage(OrderStep[Board]):
    """5.5.8. It comes before the letter is asked for, so that the form shows the true zones."""

    name = "before-land-stage"

    def do(self, board: Board) -> None:
        theirs = (unit for foe in board.foes(self.side) for unit in board.on_map(foe, LAND))
        board.mark([unit for unit in theirs if Mark.LANDED in unit.marks], Mark.ZONELESS)


class StartOfLandMovement(OrderStep[Board]):
    name = "start-of-land-movement"

    def do(self, board: Board) -> None:
        board.tell(Stage(side=self.side, stage="land"), "4.2.2")
        board.unmark(Mark.LANDED, side=self.side)
        if self.side == board.sides[0]:
            links.begin_land_stage(board)


class EndOfLandMovement(OrderStep[Board]):
    """A retreat may overstack a hex (8.7), until its owner has had the chance to move."""

    name = "end-of-land-movement"

    def do(self, board: Board) -> None:
        links.end_land_movement(board, self.side)
        for hex_ in stacking.overstacked(board, self.side):
            stack = board.at(hex_, self.side, *TROOPS)
            losses.inflict(board, stack, len(stack) - stacking.LIMIT, "overstacked")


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
        strikes.clear_the_damage(board, self.side)


class EndOfLandStage(OrderStep[Board]):
    name = "end-of-land-stage"

    def do(self, board: Board) -> None:
        fought = Mark.FOUGHT, Mark.ATTACKED, Mark.ADVANCED
        board.unmark(Mark.MOVED, Mark.RETREATED, Mark.FACE_DOWN, *fought)
        board.change(events.track(strategic.TRAFFIC, None), rule="5.4")
