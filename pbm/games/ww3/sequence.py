"""4.0 The sequence of play."""

from pbm.engine import events
from pbm.engine.steps import Action
from pbm.games.ww3 import control, neutrals, order_of_battle, reinforcements
from pbm.games.ww3.board import Board
from pbm.games.ww3.by_mail import Land, Naval, Production
from pbm.games.ww3.model.events import PlayerTurn
from pbm.games.ww3.phases import BeforeLandStage
from pbm.games.ww3.victory import Verdict


class GameTurn(Action[Board]):
    """4.1, 4.2"""

    name = "game-turn"

    def run(self, board: Board) -> None:
        scenario = board.scenario
        turn = max(board.turn + 1, scenario.first_turn)
        change, season = events.track("turn", turn), board.charts.season[turn]
        board.tell(PlayerTurn(turn=turn, season=season), "4.1", [change])
        board.then(neutrals.Entries())
        board.then(*(Naval(sides=(side,)) for side in board.sides if side not in scenario.no_navy))
        for side in board.sides if scenario.has_land_stage else ():
            board.then(BeforeLandStage(side=side), Land(sides=(side,)))
        board.then(StartOfProduction(), Production(sides=board.sides), EndOfTurn())


class StartOfProduction(Action[Board]):
    name = "start-of-production"

    def run(self, board: Board) -> None:
        reinforcements.come_due(board)


class EndOfTurn(Action[Board]):
    """4.2.3.3, 4.3"""

    name = "end-of-turn"

    def run(self, board: Board) -> None:
        control.settle_countries(board)
        order_of_battle.conquer(board, board.turn)
        board.then(GameTurn() if board.turn < board.scenario.last_turn else Verdict())
