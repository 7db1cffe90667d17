"""4.0 The sequence of play."""

from pbm.engine import events
from pbm.engine.steps import Action
from pbm.games.moscow import airbases, missions
from pbm.games.moscow.board import Board
from pbm.games.moscow.by_mail import Combat, Interception, Mechanized, Movement, Reaction
from pbm.games.moscow.headquarters import RateHeadquarters

PASSING_MARKS = ("advanced", "attacked", "chased", "ferried")
"""Marks that last for one player-turn."""


class GameTurn(Action[Board]):
    """4.1"""

    name = "game-turn"

    def run(self, board: Board) -> None:
        turn = board.turn + 1
        board.emit("step", "4.1", [events.track("turn", turn)])
        board.then(*(PlayerTurn(side=side) for side in board.sides))
        board.then(GameTurn() if turn < board.scenario.turns else Verdict())  # 4.4


class PlayerTurn(Action[Board]):
    """4.2, in the five letters of 23.2."""

    name = "player-turn"
    side: str

    def run(self, board: Board) -> None:
        units = board.position.units.values()
        stale = [events.mark(u.id, m, None) for u in units for m in PASSING_MARKS if m in u.marks]
        board.emit("player-turn", "4.2", stale, side=self.side, turn=board.turn)
        phasing, other = self.side, board.foe(self.side)
        board.then(
            Movement(sides=(phasing,)),
            Interception(sides=(other,)),
            missions.EscortsReturn(side=phasing),
            Combat(sides=(phasing,)),
            EndOfCombat(side=phasing),
            RateHeadquarters(side=other),
            Reaction(sides=(other,)),
            Mechanized(sides=(phasing,)),
        )


class EndOfCombat(Action[Board]):
    """6.43: no air unit stays over its target."""

    name = "end-of-combat"
    side: str

    def run(self, board: Board) -> None:
        airbases.return_to_base(board, missions.flying(board, self.side), "idle")


class Verdict(Action[Board]):
    """4.4"""

    name = "verdict"

    def run(self, board: Board) -> None:
        winner, facts = board.special.winner(board)
        change = events.track("verdict", {"winner": winner})
        board.emit("verdict", "4.4", [change], winner=winner, grounds=facts)
