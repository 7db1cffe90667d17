"""Sequence of Play."""

from pbm.engine import events
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.red_star import helicopters, hidden, nuclear, spotting
from pbm.games.red_star.air_defense import FlakAtHovering
from pbm.games.red_star.assault import CloseAssaults
from pbm.games.red_star.board import Board, Mark, foe
from pbm.games.red_star.by_mail import Defensive, Movement, Offensive
from pbm.games.red_star.events import InitiativeRolled, PlayerTurnBegun
from pbm.games.red_star.flights import Flights
from pbm.games.red_star.marches import March
from pbm.games.red_star.results import DisruptionRecord
from pbm.games.red_star.scenario import US, USSR
from pbm.games.red_star.victory import Verdict
from pbm.games.red_star.volleys import FireSegment


class Initiative(DiceStep[Board]):
    """Scenario One: the US rolls, then the USSR. The higher moves first; a tie is rolled again."""

    name = "initiative"
    to_beat: int = 0

    def purpose(self) -> str:
        return f"initiative of {USSR if self.to_beat else US}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        side = USSR if self.to_beat else US
        board.tell(InitiativeRolled(side=side, roll=roll.number), "Scenario One")
        if self.to_beat in (0, roll.die):
            board.then(Initiative(to_beat=0 if self.to_beat else roll.die))
        else:
            board.then(Opening(first=USSR if roll.die > self.to_beat else US))
        return True


class Opening(Action[Board]):
    name = "opening"
    first: str

    def run(self, board: Board) -> None:
        armed = [s for s in (self.first, foe(self.first)) if nuclear.is_armed(board.options, s)]
        for side in armed:
            board.then(nuclear.NuclearExchange(sides=(side,), is_reply=side != armed[0]))
        board.then(GameTurn(first=self.first))


class GameTurn(Action[Board]):
    name = "game-turn"
    first: str

    def run(self, board: Board) -> None:
        board.change_under("Sequence", events.track("turn", board.turn + 1))
        if board.track("support") == board.turn - spotting.SUPPORT_TURNS:
            spotting.lose_contact(board, US)  # what only air superiority kept spotted
        board.then(PlayerTurn(side=self.first), PlayerTurn(side=foe(self.first)), EndOfTurn())
        board.then(self if board.turn < board.scenario.turns else Verdict())


class EndOfTurn(Action[Board]):
    name = "end-of-turn"

    def run(self, board: Board) -> None:
        helicopters.end_support(board)


class PlayerTurn(Action[Board]):
    name = "player-turn"
    side: str

    def run(self, board: Board) -> None:
        side, other = self.side, foe(self.side)
        board.tell(PlayerTurnBegun(side=side, turn=board.turn), "Sequence")
        board.unmark(
            [*board.on_map(US), *board.on_map(USSR)],
            Mark.FIRED,
            Mark.SHAKEN,
            Mark.GUEST,
            Mark.BURST,
        )
        if side == US:
            board.unmark(board.helicopters(), Mark.FLOWN, Mark.FLEW)
            spotting.end_observation(board)
        hidden.look(board)
        board.then(Offensive(sides=(side,)), Flights(side=side) if side == US else FlakAtHovering())
        board.then(*_fire(side), Flights(side=side, final=True))
        board.then(StartOfMovement(side=side), Movement(sides=(side,)), March(side=side))
        board.then(EndOfMovement(side=side), CloseAssaults(side=side), DisruptionRecord(side=side))
        board.then(Defensive(sides=(other,)), *_fire(other))


def _fire(side: str) -> list[FireSegment]:
    return [FireSegment(side=side, segment="fire"), FireSegment(side=side, segment="bombard")]


class StartOfMovement(Action[Board]):
    """Last turn's marks are kept until now, because resupply asks who moved."""

    name = "start-of-movement"
    side: str

    def run(self, board: Board) -> None:
        board.unmark(board.troops(self.side), Mark.SPENT, Mark.HALTED)


class EndOfMovement(Action[Board]):
    name = "end-of-movement"
    side: str

    def run(self, board: Board) -> None:
        board.unmark(board.troops(foe(self.side)), Mark.BRUSHED)
        spotting.lose_contact(board, self.side)
        hidden.look(board)
