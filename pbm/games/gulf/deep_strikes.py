"""Logistical Strike Missions, and Runway Cratering Missions."""

from pbm.engine import events
from pbm.engine.steps import Roll
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import foe

CRATERS, WRECKS, SHORTAGE = "craters", "wrecks", "shortage"


def tally(board: Board, what: str, side: str, theater: str) -> int:
    return int(board.track(f"{what}:{side}:{theater}", 0))


def add(board: Board, what: str, side: str, theater: str, count: int) -> events.Change:
    return events.track(
        f"{what}:{side}:{theater}", max(tally(board, what, side, theater) + count, 0) or None
    )


def hit(board: Board, side: str, target: str, theater: str, rating: int, bombs: int) -> None:
    """A nuclear strike comes on top of the conventional one."""
    if target == "logistics":
        dice = ((rating, False), (bombs, True))
        board.then(
            *(
                LogisticsRoll(side=side, theater=theater, dice=n, is_nuclear=big)
                for n, big in dice
                if n
            )
        )
    else:
        board.then(
            *[RunwayRoll(side=side, theater=theater)] * rating,
            *[RunwayBlast(side=side, theater=theater)] * bombs,
        )


class LogisticsRoll(Throw):
    name, topic = "logistics-roll", "strike"

    theater: str
    dice: int
    is_nuclear: bool
    total: int = 0
    rolls: tuple[int, ...] = ()

    def purpose(self) -> str:
        return f"logistical strike in {self.theater}"

    def settle(self, board: Board, roll: Roll) -> None:
        total, rolls = self.total + roll.die, (*self.rolls, roll.number)
        if len(rolls) < self.dice:
            board.then(self.model_copy(update={"total": total, "rolls": rolls, "is_final": False}))
            return
        points = (3 * total + 1) // 2 if self.is_nuclear else total // 2
        change = add(board, SHORTAGE, foe(self.side), self.theater, points)
        facts = {
            "theater": self.theater,
            "rolls": rolls,
            "points": points,
            "is_nuclear": self.is_nuclear,
        }
        board.emit("logistics-hit", "Missions", [change], None, **facts)


class RunwayRoll(Throw):
    name, topic = "runway-roll", "strike"

    theater: str
    is_nuclear: bool = False

    def purpose(self) -> str:
        return f"runway cratering in {self.theater}"

    def settle(self, board: Board, roll: Roll) -> None:
        crater_from, wreck_from = (1, 5) if self.is_nuclear else (4, 6)
        what = WRECKS if roll.die >= wreck_from else CRATERS if roll.die >= crater_from else None
        changes = [add(board, what, foe(self.side), self.theater, 1)] if what else []
        board.emit(
            "runway-hit",
            "Missions",
            changes,
            theater=self.theater,
            roll=roll.number,
            result=what or "nil",
        )


class RunwayBlast(Throw):
    name, topic = "runway-blast", "strike"

    theater: str

    def purpose(self) -> str:
        return f"hits of a nuclear strike on runways in {self.theater}"

    def settle(self, board: Board, roll: Roll) -> None:
        board.emit(
            "runway-blast", "Types of Nuclear Attacks", theater=self.theater, roll=roll.number
        )
        board.then(*[RunwayRoll(side=self.side, theater=self.theater, is_nuclear=True)] * roll.die)
