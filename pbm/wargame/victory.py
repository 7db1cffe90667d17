"""Victory by places and points: who holds a hex, what each side has lost, and who has won."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from pbm.engine import events
from pbm.engine.events import Change, Public
from pbm.engine.play import Play

Level = TypeVar("Level")
Score = Fraction | int


class Captured(Public):
    side: str
    hex: str


@dataclass(frozen=True)
class Control:
    """A hex belongs to its owner until another side's units enter it, and then to the last."""

    track: str
    """Each captor is on the track of this name, a colon and the hex."""
    rule: str

    def captor(self, play: Play, hex_: str) -> str | None:
        """None while its owner holds it."""
        return play.position.tracks.get(f"{self.track}:{hex_}")

    def captors(self, play: Play) -> dict[str, str]:
        prefix, tracks = f"{self.track}:", play.position.tracks.items()
        return {name.removeprefix(prefix): side for name, side in tracks if name.startswith(prefix)}

    def handing_over(self, hex_: str, side: str, owner: str | None) -> Change:
        return events.track(f"{self.track}:{hex_}", None if side == owner else side)

    def capture(self, play: Play, hex_: str, side: str, owner: str | None, *also: Change) -> None:
        changes = [self.handing_over(hex_, side, owner), *also]
        play.emit(Captured(side=side, hex=hex_), self.rule, changes)


def losses(play: Play, sides: Iterable[str], box: str) -> dict[str, int]:
    """How many units each side has in the box of the fallen."""
    fallen = [unit.side for unit in play.position.at(box)]
    return {side: fallen.count(side) for side in sides}


def leader(scores: Mapping[str, Score]) -> str | None:
    """A tie at the top is a draw."""
    best = [side for side, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def level_reached(levels: Iterable[Level], floor: Callable[[Level], Score], score: Score) -> Level:
    """The highest whose floor the score has reached. The lowest has no floor."""
    lowest, *others = sorted(levels, key=floor)
    return next((level for level in reversed(others) if floor(level) <= score), lowest)
