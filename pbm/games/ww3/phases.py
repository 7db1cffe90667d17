"""4.2 What happens, with no order, as a side's phases begin and end."""

from pbm.engine import events
from pbm.engine.order_steps import OrderStep
from pbm.games.ww3 import (
    combat,
    links,
    losses,
    stacking,
    stations,
    strategic,
    strikes,
    supply,
    transit,
    zones,
)
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, TROOPS
from pbm.games.ww3.movement import MOVED
from pbm.games.ww3.strengths import RETREATED


class StartOfNavalSupply(OrderStep[Board]):
    name = "start-of-naval-supply"

    def do(self, board: Board) -> None:
        board.emit("stage", "4.2.1", side=self.side, stage="naval")
        board.unmark(transit.SAILED, transit.MET, side=self.side)


class StartOfNavalMovement(OrderStep[Board]):
    name = "start-of-naval-movement"

    def do(self, board: Board) -> None:
        transit.forget(board, self.side)


class EndOfNavalCombat(OrderStep[Board]):
    name = "end-of-naval-combat"

    def do(self, board: Board) -> None:
        board.unmark(combat.FOUGHT, combat.ATTACKED, transit.MET, transit.OFFERED)
        stations.scuttle(board, self.side)


class BeforeLandStage(OrderStep[Board]):
    """5.5.8. It comes before the letter is asked for, so that the form shows the true zones."""

    name = "before-land-stage"

    def do(self, board: Board) -> None:
        theirs = (unit for foe in board.foes(self.side) for unit in board.on_map(foe, LAND))
        board.mark([unit for unit in theirs if zones.LANDED in unit.marks], zones.ZONELESS)


class StartOfLandMovement(OrderStep[Board]):
    name = "start-of-land-movement"

    def do(self, board: Board) -> None:
        board.emit("stage", "4.2.2", side=self.side, stage="land")
        board.unmark(zones.LANDED, side=self.side)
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
        board.unmark(zones.ZONELESS)  # 5.5.8
        strikes.clear_the_damage(board, self.side)


class EndOfLandStage(OrderStep[Board]):
    name = "end-of-land-stage"

    def do(self, board: Board) -> None:
        fought = combat.FOUGHT, combat.ATTACKED, combat.ADVANCED
        board.unmark(MOVED, RETREATED, combat.FACE_DOWN, *fought)
        board.emit("step", "5.4", [events.track(strategic.TRAFFIC, None)])
