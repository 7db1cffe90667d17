"""4.0 The sequence of play."""

from pbm.engine import events
from pbm.engine.steps import Action
from pbm.games.moscow import (
    airbases,
    airborne,
    missions,
    nuclear,
    railroads,
    reliability,
    warheads,
    zero_strength,
)
from pbm.games.moscow.board import Board
from pbm.games.moscow.by_mail import Combat, Interception, Mechanized, Movement, Reaction
from pbm.games.moscow.headquarters import RateHeadquarters

PASSING_MARKS = ("advanced", "attacked", "bound", "chased", "ferried", "transported")
"""Marks that last for one player-turn."""


class GameTurn(Action[Board]):
    """4.1"""

    name = "game-turn"

    def run(self, board: Board) -> None:
        turn = board.turn + 1
        board.emit("step", "4.1", [events.track("turn", turn)])
        for side in board.sides:
            board.then(*reliability.first_rolls(board, side), PlayerTurn(side=side))
        board.then(GameTurn() if turn < board.scenario.turns else Verdict())  # 4.4


class PlayerTurn(Action[Board]):
    """4.2, in the five letters of 23.2."""

    name = "player-turn"
    side: str

    def run(self, board: Board) -> None:
        units = board.position.units.values()
        stale = [events.mark(u.id, m, None) for u in units for m in PASSING_MARKS if m in u.marks]
        if railroads.TRAINS in board.position.tracks:
            stale.append(events.track(railroads.TRAINS, None))
        board.emit("player-turn", "4.2", stale, side=self.side, turn=board.turn)
        phasing, other = self.side, board.foe(self.side)
        escalation = [nuclear.Escalation(side=phasing)] if warheads.OPTION in board.options else []
        # 16.43: a capital can fall in any phase.
        doubts = [reliability.SecondThoughts()] if reliability.OPTION in board.options else []
        board.then(Movement(sides=(phasing,)), *doubts)
        board.then(Interception(sides=(other,)), EndOfInterception(side=phasing), *doubts)
        board.then(Combat(sides=(phasing,)), EndOfCombat(side=phasing), *escalation)
        board.then(RateHeadquarters(side=other), *doubts)
        board.then(Reaction(sides=(other,)), *doubts)
        board.then(Mechanized(sides=(phasing,)))
        if board.nations_being_left():
            board.then(reliability.EndOfGrace(side=phasing))
        board.then(*doubts)


class EndOfInterception(Action[Board]):
    name = "end-of-interception"
    side: str

    def run(self, board: Board) -> None:
        missions.escorts_return(board, self.side)
        airborne.land_unopposed(board, airborne.dropping(board, self.side))


class EndOfCombat(Action[Board]):
    """6.43: no unit stays over its target."""

    name = "end-of-combat"
    side: str

    def run(self, board: Board) -> None:
        airborne.end_drops(board, self.side)
        airbases.return_to_base(board, missions.flying(board, self.side), "idle")
        zero_strength.sweep(board)


class Verdict(Action[Board]):
    """4.4"""

    name = "verdict"

    def run(self, board: Board) -> None:
        winner, grounds = board.special.winner(board)
        board.end(winner, "4.4", **grounds)
