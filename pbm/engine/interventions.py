"""What a referee can do to a position outside the sequence of play."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pbm.engine import events
from pbm.engine.events import Change, Json
from pbm.engine.play import Play
from pbm.engine.position import Position, Unit


@dataclass(frozen=True)
class Ruling:
    verb: Literal["move", "remove", "restore"]
    unit: str
    place: str = ""


def go_back(play: Play, earlier: Position) -> None:
    """Letter numbers go on counting, so whatever was due then has to be asked for again."""
    now = play.position
    tracks = {**earlier.tracks, "asked": now.tracks.get("asked"), "due": None}
    changes = [events.remove(name) for name in now.units if name not in earlier.units]
    for unit in earlier.units.values():
        changes += _unit_changes(now.units.get(unit.id), unit)
    changes += [events.track(name, value) for name, value in _differences(now.tracks, tracks)]
    changes += [*(events.pop() for _ in now.steps), *map(events.push, earlier.steps)]
    play.emit("step", "", changes)
    for side in sorted({*now.secrets, *earlier.secrets}):
        differences = _differences(now.secrets.get(side, {}), earlier.secrets.get(side, {}))
        if secrets := [events.secret(side, name, value) for name, value in differences]:
            play.emit("step", "", secrets, audience=side)


def _unit_changes(now: Unit | None, then: Unit) -> Iterator[Change]:
    if now and now.counter != then.counter:
        yield events.remove(now.id)
    if now is None or now.counter != then.counter:
        now = Unit(then.id, then.side, then.counter, then.place)
        yield events.create(then.id, then.side, then.counter, then.place)
    if now.side != then.side:
        yield events.side(then.id, then.side)
    if now.place != then.place:
        yield events.place(then.id, then.place)
    for name, value in _differences(now.marks, then.marks):
        yield events.mark(then.id, name, value)


def _differences(now: Mapping[str, Json], then: Mapping[str, Json]) -> list[tuple[str, Json]]:
    names = sorted({*now, *then})
    return [(name, then.get(name)) for name in names if now.get(name) != then.get(name)]


def concede(play: Play, side: str, winner: str | None) -> None:
    changes = [events.pop() for _ in play.position.steps]
    changes += [events.track("due", None), events.track("verdict", {"winner": winner})]
    play.emit("conceded", "", changes, side=side, winner=winner)
