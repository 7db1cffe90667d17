"""What a referee can do to a position outside the sequence of play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbm.engine import differences, events
from pbm.engine.event_kinds import Conceded, DrawAgreed, Verdict
from pbm.engine.events import Change, Json
from pbm.engine.play import Play, verdict_for
from pbm.engine.position import Position


@dataclass(frozen=True)
class Ruling:
    verb: Literal["move", "remove", "restore"]
    unit: str
    place: str = ""


def go_back(play: Play, earlier: Position) -> None:
    """Letter numbers go on counting, so whatever was due then has to be asked for again."""
    goal = earlier.copy()
    goal.apply(events.track("asked", play.position.tracks.get("asked")))
    goal.apply(events.track("due", None))
    for event in differences.between(play.position, goal):
        play.repeat(event)


def concede(play: Play, side: str, *winners: str) -> None:
    verdict = verdict_for(winners)
    play.emit(Conceded(side=side, **verdict), "", _ending(play, verdict))


def agree_draw(play: Play) -> None:
    play.emit(DrawAgreed(), "", _ending(play, verdict_for(())))


def agree_result(play: Play, winners: Sequence[str]) -> None:
    verdict = verdict_for(winners)
    play.emit(Verdict(grounds={}, **verdict), "", _ending(play, verdict))


def _ending(play: Play, verdict: Json) -> list[Change]:
    pops = (events.pop() for _ in play.position.steps)
    return [*pops, events.track("due", None), events.track("verdict", verdict)]
