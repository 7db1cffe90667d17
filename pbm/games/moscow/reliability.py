"""16.4 Warsaw Pact reliability, an optional rule."""

from pbm.engine import events
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.moscow import allegiance, collapse, neutrals
from pbm.games.moscow.board import Board
from pbm.games.moscow.event_kinds import Reliability, SecondRolled
from pbm.games.moscow.scenario import NEUTRAL

OPTION = "reliability"


def stance_for(board: Board, nation: str, die: int) -> tuple[int, str]:
    """16.42: the modified roll, and its result."""
    roll = die + board.scenario.nations[nation].reliability
    results = {4: "self-defense", 5: "self-defense", 6: "neutrality", 7: "rebellion"}
    return roll, results.get(roll, "alliance")


def first_rolls(board: Board, side: str) -> list["ReliabilityRoll"]:
    """16.41: those that come before this side's player-turn."""
    if OPTION not in board.options or board.turn > 1 or board.alliance(side) != "Soviet":
        return []
    return [ReliabilityRoll(nation=nation) for nation in sorted(collapse.capitals(board))]


class ReliabilityRoll(DiceStep[Board]):
    name = "reliability-roll"
    nation: str

    def purpose(self) -> str:
        return f"reliability of {self.nation}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        nation, (total, stance) = self.nation, stance_for(board, self.nation, roll.die)
        changes = [events.track(f"stance:{nation}", stance)]
        if stance == "neutrality":
            changes += allegiance.hand_over(board, nation, NEUTRAL)
        board.tell(
            Reliability(nation=nation, roll=roll.number, total=total, result=stance),
            "16.42",
            changes,
        )
        if stance == "rebellion":
            allegiance.join(board, nation, board.side_for("US"), "16.42", "rebelled")
        return True


class EndOfGrace(Action[Board]):
    name = "end-of-grace"
    side: str

    def run(self, board: Board) -> None:
        neutrals.end_grace(board, self.side)


class SecondThoughts(Action[Board]):
    """16.43. The rolls wait for the end of a phase, so that each attack keeps its own stock."""

    name = "second-thoughts"

    def run(self, board: Board) -> None:
        if nations := board.position.tracks.get(collapse.WAVERING):
            board.change(events.track(collapse.WAVERING, None), rule="16.43")
            board.then(*(SecondRoll(nation=nation) for nation in nations))


class SecondRoll(DiceStep[Board]):
    name = "second-roll"
    nation: str

    def purpose(self) -> str:
        return f"reliability of {self.nation}, whose capital has fallen"

    def resolve(self, board: Board, roll: Roll) -> bool:
        total, stance = stance_for(board, self.nation, roll.die)
        change = events.track(f"fallen:{self.nation}", "loyal")  # there is never a third roll
        board.tell(
            SecondRolled(nation=self.nation, roll=roll.number, total=total, result=stance),
            "16.43",
            [change],
        )
        if stance != "alliance":
            collapse.collapse(board, self.nation)
        return True
