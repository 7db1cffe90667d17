"""20.4 The victory conditions of the Contemporary Campaign: a tally for each invader."""

from dataclasses import asdict

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.steps import Action
from pbm.games.moscow import peace, victory
from pbm.games.moscow.board import Board
from pbm.games.moscow.charts import Levels
from pbm.games.moscow.event_kinds import Achieved, Sued, VictoryChecked

LOSS_OF_AN_ALLY = 100


def invaders(board: Board) -> tuple[str, ...]:
    return board.opposed(board.side_for("Soviet"))


def level(board: Board, side: str) -> int:
    """Its points, less those that the Soviet Player has scored against it alone."""
    lost = victory.points(board, board.foe(side), against=side)
    deserted = sum(map(board.is_at_peace, board.allies(side)))
    return victory.points(board, side) - lost - LOSS_OF_AN_ALLY * deserted


def has_achieved(board: Board, side: str) -> bool:
    """With one player for both invaders: it has reached its level, and waits for the other."""
    return f"achieved:{side}" in board.position.tracks


def next_check(board: Board) -> int:
    return min(turn for turn in board.charts.levels if turn >= board.turn)


def bounds(board: Board, side: str) -> Levels:
    """At the next check."""
    return board.charts.levels[next_check(board)][board.alliance(side)]


def standing(board: Board) -> dict[str, Json]:
    tallies = [
        {
            "side": side,
            "points": victory.points(board, side),
            "against": victory.points(board, board.foe(side), against=side),
            "level": level(board, side),
            **asdict(bounds(board, side)),
            "achieved": has_achieved(board, side),
        }
        for side in invaders(board)
        if not board.is_at_peace(side)
    ]
    return {"tallies": tallies, "check": next_check(board)}


class VictoryCheck(Action[Board]):
    """Victories are looked for first, so that one is not lost to an ally's suing at that check."""

    name = "victory-check"

    def run(self, board: Board) -> None:
        soviet, facts = board.side_for("Soviet"), standing(board)
        board.tell(VictoryChecked(**facts), "20.4")
        contenders = [side for side in board.foes(soviet) if not has_achieved(board, side)]
        winners = [side for side in contenders if level(board, side) >= bounds(board, side).wins]
        is_one_player = peace.ONE_INVADER in board.options
        if winners and (not is_one_player or winners == contenders):
            board.end(invaders(board) if is_one_player else winners, "20.4", reached=True)
            return
        for side in winners:
            board.tell(Achieved(side=side), "20.4", [events.track(f"achieved:{side}", True)])
        if self._sue(board, [side for side in contenders if side not in winners]) and (
            is_one_player or not board.foes(soviet)
        ):
            board.end(soviet, "20.4", sued=True)

    def _sue(self, board: Board, sides: list[str]) -> bool:
        """Whether any did. The first may bring down the second."""
        beaten = [side for side in sides if level(board, side) <= bounds(board, side).sues]
        levels = {side: level(board, side) for side in beaten}
        for side in beaten:
            peace.sue(board, Sued(side=side, level=levels[side]))
        if beaten:
            self._sue(board, [side for side in sides if side not in beaten])
        return bool(beaten)
