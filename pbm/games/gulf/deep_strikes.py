"""Logistical Strike Missions, and Runway Cratering Missions."""

from pbm.engine import events
from pbm.engine.steps import Roll
from pbm.games.gulf import events as told
from pbm.games.gulf import naps
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import foe
from pbm.games.gulf.shortages import Handful

CRATERS, WRECKS, SHORTAGE = "craters", "wrecks", "shortage"

_BY_BOMBS = ("nil", "nil", "nil", CRATERS, CRATERS, WRECKS)
_BY_NAPS = (CRATERS, CRATERS, CRATERS, CRATERS, WRECKS, WRECKS)
"""What each face of the die does to runways."""


def tally(board: Board, what: str, side: str, theater: str) -> int:
    return int(board.track(f"{what}:{side}:{theater}", 0))


def add(board: Board, what: str, side: str, theater: str, count: int) -> events.Change:
    total = max(tally(board, what, side, theater) + count, 0)
    return events.track(f"{what}:{side}:{theater}", total or None)


def hit(board: Board, side: str, target: str, theater: str, rating: int, bombs: int) -> None:
    """A nuclear strike comes on top of the conventional one."""
    if target == "runways":
        board.then(*[RunwayRoll(side=side, theater=theater)] * rating)
        board.then(*[RunwayBlast(side=side, theater=theater)] * bombs)
        return
    for dice, is_nuclear in ((rating, False), (bombs, True)):
        if dice:
            board.then(LogisticsRoll(side=side, theater=theater, dice=dice, is_nuclear=is_nuclear))


class LogisticsRoll(Handful):
    name, topic = "logistics-roll", "strike"

    is_nuclear: bool

    def purpose(self) -> str:
        return f"logistical strike in {self.theater}"

    def count(self, board: Board, total: int, rolls: tuple[int, ...]) -> None:
        # Half, rounded down; or one and a half times, rounded up.
        points = (3 * total + 1) // 2 if self.is_nuclear else total // 2
        event = told.LogisticsHit(
            theater=self.theater, rolls=rolls, points=points, is_nuclear=self.is_nuclear
        )
        board.tell(event, "Missions", [add(board, SHORTAGE, foe(self.side), self.theater, points)])


class RunwayRoll(Throw):
    name, topic = "runway-roll", "strike"

    theater: str
    is_nuclear: bool = False

    def purpose(self) -> str:
        return f"runway cratering in {self.theater}"

    def settle(self, board: Board, roll: Roll) -> None:
        theater, what = self.theater, (_BY_NAPS if self.is_nuclear else _BY_BOMBS)[roll.die - 1]
        damage = [] if what == "nil" else [add(board, what, foe(self.side), theater, 1)]
        event = told.RunwayHit(theater=theater, roll=roll.number, result=what)
        board.tell(event, "Missions", damage)


class RunwayBlast(Throw):
    name, topic = "runway-blast", "strike"

    theater: str

    def purpose(self) -> str:
        return f"hits of a nuclear strike on runways in {self.theater}"

    def settle(self, board: Board, roll: Roll) -> None:
        board.tell(told.RunwayBlast(theater=self.theater, roll=roll.number), naps.RULE)
        board.then(*[RunwayRoll(side=self.side, theater=self.theater, is_nuclear=True)] * roll.die)
